"""The manual's plug-in, through every way in."""

import re
from contextlib import closing

import pytest

import graphify
from graphify import plugin
from graphify.engine.live import Request, update_graph
from graphify.engine.pool import Pool
from graphify.sources.root import find_root
from tests.plugins.conftest import PAGE
from tests.scenario import Project
from tests.server.test_serve import session
from tests.watch.process import WatchProcess

INCLUDE = ("views/item.tpl", "views/header.tpl")


def test_the_page_lists_the_whole_surface():
    table = PAGE.partition("| For | Names |")[2].partition("\n\n")[0]
    assert set(re.findall(r"`(\w+)`", table)) - {"returns", "attributes"} == set(plugin.__all__)


def test_the_graph_stays_exact_through_edits(packages, shop):
    shop.update()
    assert shop.routes() == {"GET /items/{}": {"item"}}
    assert shop.edge("app.py::item", "views/item.tpl", "references")["via"] == "bottle"
    assert INCLUDE in shop.edges("references")
    assert shop.write({"views/footer.tpl": "Bye\n"}).relinked == 1
    shop.move("views/header.tpl", "views/top.tpl")
    assert shop.uses("views/item.tpl") == {"header.tpl": set()}
    shop.edit("app.py", "/items/", "/goods/")
    assert shop.routes() == {"GET /goods/{}": {"item"}}
    shop.write({"graphify.toml": ""})
    assert shop.routes() == {} and "views/top.tpl" not in shop.nodes


def test_commands(packages, shop):
    shown = re.search(r"\$ graphify routes\n(.*\n)", PAGE)[1]
    assert shop.run("routes").stdout.startswith(shown)
    assert "views/item.tpl" in shop.run("path", "GET /items/7", "views/header.tpl").stdout
    assert shop.json("status")["state"] == "fresh"
    shop.run("verify")
    shop.run("check")


def test_commands_on_revisions(packages, shop):
    base = shop.commit()
    shop.git("mv", "views/header.tpl", "views/top.tpl")
    shop.commit()
    assert "views/top.tpl" in shop.run("diff", base, "HEAD").stdout
    assert "app.py" in shop.run("affected", "--since", base).stdout
    assert "views/top.tpl" in shop.run("history", "views/top.tpl").stdout
    assert "views/item.tpl:1" in shop.run("review", "--dry-run", "--base", base, status=1).stdout


@pytest.mark.parametrize("host", ["command", "library"])
def test_workers_whether_forked_or_spawned(packages, shop, monkeypatch, host):
    monkeypatch.setattr("graphify.engine.extraction._BYTES_PER_WORKER", 1)
    monkeypatch.setattr("graphify.engine.link_batch.link_workers", lambda pool, count: 2)
    monkeypatch.setattr("graphify.engine.update.link_workers", lambda pool, count: 2)
    ran, run = set(), Pool.run
    monkeypatch.setattr(Pool, "run", lambda *given, **more: ran.add(given[1].__name__) or run(*given, **more))
    update_graph(find_root(shop.root), Request("api"), Pool(host, workers=2))
    assert ran == {"parse", "link_in_worker"}
    shop.check()
    assert INCLUDE in shop.edges("references") and shop.routes()


def test_two_roots_in_one_process(packages, shop, tmp_path):
    plain = Project(tmp_path / "plain")
    plain.put({path: (shop.root / path).read_text() for path in ("app.py", *INCLUDE)})
    for project in (shop, plain):
        project.put({"README.md": "[Gone](views/gone.tpl)"})
    with closing(Pool("watcher")) as pool:
        for project in (shop, plain, shop):
            update_graph(find_root(project.root), Request("api", full=True, use_cache=False), pool)
            project.check()
    assert shop.routes() and not plain.routes()
    assert INCLUDE[0] in shop.nodes and INCLUDE[0] not in plain.nodes
    assert [one.nodes["views/gone.tpl"].get("language", "") for one in (shop, plain)] == ["stpl", ""]
    with_it, without = graphify.Queries(shop.root), graphify.Queries(plain.root)
    assert [len(queries.routes().routes) for queries in (with_it, without, with_it)] == [1, 0, 1]


def test_the_hook(environment, shop):
    from tests.hooks.hooked import Hooked

    hooked = Hooked(shop.root)
    hooked.run("hook", "install")
    hooked.commit()
    hooked.settle()
    assert "GET /items/{}" in (shop.output / "graph.json").read_text()
    hooked.run("verify")


def test_the_watcher_sees_its_files_and_its_upgrade(packages, shop):
    def has(text):
        return lambda: text in (shop.output / "graph.json").read_text()

    with closing(WatchProcess(shop)) as watcher:
        watcher.until(lambda: watcher.lines)
        shop.put({"views/header.tpl": "\n" * 76})
        watcher.until(has('"end_line":76'))
        source = packages.root / "graphify_bottle/apps.py"
        source.write_text(source.read_text().replace("method.upper()", '"PUT"'))
        shop.put({"views/header.tpl": "Shop\n"})
        watcher.until(has("PUT /items/{}"))


def test_the_server(packages, shop):
    async def talk(client, call):
        assert "views/item.tpl" in await call("explain", name="views/header.tpl")
        packages.put({"graphify_bottle/more.py": ""})
        shop.put({"views/header.tpl": "New\n"})
        assert "restart it" in await call("explain", True, name="views/header.tpl")

    session(shop, talk)
