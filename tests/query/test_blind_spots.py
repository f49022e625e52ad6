"""No answer is a bare "none" where something may use a node unseen."""

import json

import pytest

from graphify import NoMatch, Queries

SITE = """
    #- store/urls.py
    from store import views
    patterns = [views.home]
    #- store/settings.py
    ROOT = "store.urls"
    PATCHED = "store.views.home"
    #- store/views.py
    import web
    from store.prices import net

    def home(anything):
        anything.refund()
        return web.render("shop/cart.html", net(anything.subtotal))

    @web.filter
    def as_money(): ...

    def forgotten():
        forgotten()
        raise ValueError("forgotten failed")
    #- store/prices.py
    def net(amount): ...
    def linked(order: "Order"): order.pay()

    class Order:
        def __len__(self): ...
        def refund(self): ...
        @property
        def subtotal(self): ...
        @property
        def known(self): ...
        def spare(self):
            return self.known
        def pay(self): ...
    #- store/test_views.py
    from store.views import as_money
    def test_money(): as_money()
    #- templates/shop/cart.html
    <script src="/static/js/cart.js"></script>
    {{ total|as_money }} key=hunter2
    #- js/cart.js
    import {
      format,
    } from "./format"
    #- js/format.js
    export function format() {}
    #- style.css
    .forgotten {}
    #- notes.rst
    forgotten
    #- app/story.pl
    class Story; end
"""


@pytest.fixture(scope="module")
def site(built_project):
    return built_project(SITE)


def places(found):
    return [f"{spot.kind} {spot.name} {spot.file}:{spot.line}" for spot in found.blind_spots.places]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "as_money",
            ["decorator web.filter store/views.py:9", "unread_file as_money templates/shop/cart.html:2"],
        ),
        ("refund", ["unresolved_call home store/views.py:5"]),
        ("subtotal", ["unresolved_use subtotal store/views.py:6"]),
        ("__len__", ["language __len__ store/prices.py:5"]),
        ("test_money", ["test_runner test_money store/test_views.py:2"]),
        ("home", ["string store.views.home store/settings.py:2"]),
        ("store/urls.py", ["string store.urls store/settings.py:1"]),
        ("patterns", ["module_name store.urls store/settings.py:1"]),
        ("js/cart.js", ["unread_file /static/js/cart.js templates/shop/cart.html:1"]),
        ("forgotten", []),
        ("known", []),
        ("Order", []),
        ("js/format.js", []),
        ("js/format.js::format", []),
    ],
)
def test_the_places_that_may_use_a_node(site, name, expected):
    ask = Queries(site.root)
    assert places(ask.callers(name, possible=True)) == expected
    assert places(ask.explain(name, possible=True)) == expected


def test_one_line_counts_them_and_the_option_lists_them(site):
    line = "It may be used unseen, through 1 decorator and 1 line in unread files"
    for command in ("callers", "explain"):
        assert site.run(command, "as_money").stdout.endswith(f"{line}; --possible lists them\n")
        assert site.run(command, "as_money", "--possible").stdout.splitlines()[-3:] == [
            f"{line}:",
            "  store/views.py:9: decorator web.filter",
            "  templates/shop/cart.html:2: unread file names as_money",
        ]
    counts = {"decorator": 1, "unread_file": 1}
    assert site.json("callers", "as_money")["blind_spots"] == {"counts": counts, "places": []}


def test_none_means_none(site):
    assert site.run("callers", "spare").stdout == "store/prices.py:11: method Order.spare has 0 callers\n"
    assert site.run("affected", "spare").stdout.endswith("Nothing depends on this.\n")
    assert site.json("callers", "spare")["blind_spots"] == {"counts": {}, "places": []}
    assert site.json("callers", "net")["blind_spots"] is None


def test_affected_looks_past_the_end_of_its_walk(site):
    ask = Queries(site.root)
    found = ask.affected("net", possible=True)
    assert [(spot.target, spot.name) for spot in found.blind_spots.places] == [
        ("store/views.py::home", "store.views.home"),
        ("store/urls.py::patterns", "store.urls"),
    ]
    assert ask.affected("net", depth=1).blind_spots.counts == {}
    assert "This or what it affects may be used unseen" in site.run("affected", "net").stdout
    assert "--possible" in site.run("affected", "net", "--tests", "--possible", status=2).stderr


def test_a_file_that_is_not_read(site):
    assert site.run("affected", "cart.html", "--possible").stdout.splitlines() == [
        "not read, or not wholly: templates/shop/cart.html",
        "Nothing in the graph depends on this.",
        "It may be used unseen, through 1 string:",
        "  store/views.py:6: string shop/cart.html",
    ]
    assert Queries(site.root).explain("cart.html").blind_spots.counts == {"string": 1}
    for ask in (Queries(site.root).callers, Queries(site.root).find):
        with pytest.raises(NoMatch, match=r"Story is in 1 unread file of code, first at app/story\.pl:1"):
            ask("Story")


def test_changes_since_a_revision(repo):
    repo.commit({"a.py": "def gone(): ...", "page.html": "{{ gone }}", "job.pl": "1", "NEWS": "1"})
    repo.put({"a.py": "", "job.pl": "2", "NEWS": "2"})
    found = Queries(repo.root).affected(since="HEAD", possible=True)
    assert (found.unread, places(found)) == (["job.pl"], ["unread_file gone page.html:1"])


def test_no_path_says_where_one_may_lead(site):
    ask = Queries(site.root)
    with pytest.raises(NoMatch, match=r"Order\.refund may be reached unseen, through 1 unresolved call"):
        ask.path("home", "refund")
    assert "home may be reached unseen" in site.run("path", "net", "home").stdout
    assert ask.path("net", "home").blind_spots.counts["string"] == 1


def test_no_callees_or_callers_says_where_they_are(project):
    project.write("""
        #- a.py
        import json
        class Base:
            def run(self): ...
        class Job(Base):
            def run(self): json.loads("")
        def start(job: Base): job.run()
        #- half.py
        def broken():
            x = = 1
    """)
    ask = Queries(project.root)
    assert ask.callees("Job").notes == ("1 call in what it holds; ask about those definitions",)
    assert ask.callees("Base.run").notes == ("a call of it may run 1 override; explain lists them",)
    assert "outside the project" in ask.callees("json.loads").notes[0]
    assert "half.py is partial" in project.run("callees", "broken").stdout
    assert [note.partition(";")[0] for note in ask.callers("Base").notes] == [
        "2 references to what it holds",
        "1 subtype",
    ]


def test_a_member_shares_what_is_handed_its_class(project):
    project.write("""
        #- a.py
        import orm
        @orm.register
        class Page(orm.Model):
            def __init__(self): ...
            class Meta:
                ordering = 1
        #- settings.yml
        model: Page
    """)
    ask = Queries(project.root)
    shared = ["decorator orm.register a.py:3", "outside_base ext:python:orm.Model a.py:3"]
    assert places(ask.callers("ordering", possible=True)) == shared
    assert places(ask.callers("__init__", possible=True)) == [*shared, "unread_file Page settings.yml:1"]


def test_a_class_or_object_that_is_handed_on(project):
    project.write("""
        #- a.py
        import web
        class Converter:
            def to_url(self): ...
        class Tool:
            def used(self): ...
            def spare(self): ...
        web.register(Converter)
        Tool().used()
        #- Shop.cs
        class Sender { public Sender(int n) {} }
        class Setup { void Run(Services all) { all.Add<Sender>(); } }
        #- b.js
        connect({ afterCreate() {} })
    """)
    ask = Queries(project.root)
    assert places(ask.callers("to_url", possible=True)) == ["class_use Converter a.py:7"]
    assert places(ask.callers("spare", possible=True)) == []
    assert places(ask.callers("Shop.cs::Sender.Sender(int)", possible=True)) == ["class_use Sender Shop.cs:2"]
    assert ask.callers("afterCreate").blind_spots.counts == {"object": 1}


def test_settings_may_name_code_in_any_language_and_translations_do_not(project):
    project.write("""
        #- jobs.py
        def nightly_report(): ...
        #- schedule.json
        {"task": "nightly_report"}
        #- web/locales/pt-BR.json
        {"nightly_report": "Relatorio"}
        #- tox.ini
        commands = invoke nightly_report
    """)
    assert places(Queries(project.root).callers("nightly_report", possible=True)) == [
        "unread_file nightly_report schedule.json:1",
        "unread_file nightly_report tox.ini:1",
    ]


def test_a_member_may_be_used_from_a_related_language(project):
    cell = {"cell_type": "code", "source": ["def f(job): return job.last_run"]}
    project.put({"a.ipynb": json.dumps({"nbformat": 4, "cells": [cell]})})
    project.write("""
        #- jobs.py
        class Job:
            last_run = 0
        #- Cart.java
        public class Cart { public int total; }
        #- Pay.kt
        fun pay() = outside().total
        #- pay.js
        export const pay = (cart) => cart.total
    """)
    ask = Queries(project.root)
    assert places(ask.callers("Cart.total", possible=True)) == ["unresolved_use total Pay.kt:1"]
    assert places(ask.callers("last_run", possible=True)) == ["unresolved_use last_run a.ipynb:2"]


def test_a_name_that_is_put_together(project):
    project.write("""
        #- a.py
        def on_start(): ...
        def stop_hook(): ...
        def other(): ...
        def fire(module, event):
            getattr(module, f"on_{event}", "%s_hook" % event)()
    """)
    ask = Queries(project.root)
    assert places(ask.callers("on_start", possible=True)) == ["computed_name on_* a.py:5"]
    assert places(ask.callers("stop_hook", possible=True)) == ["computed_name *_hook a.py:5"]
    assert places(ask.callers("other", possible=True)) == []


def test_a_reference_that_ends_at_a_namesake(project):
    project.write("""
        #- package.json
        {"workspaces": ["packages/*"], "dependencies": {"chart.js": "4"}}
        #- packages/a/package.json
        {"name": "@x/a", "main": "dist/index.js"}
        #- packages/a/src/index.ts
        export const unbuilt = () => 1
        #- .gitignore
        dist
        #- src/u.js
        export function aliased() {}
        export function moved() {}
        export function join() {}
        export function draw() {}
        #- src/Cart.js
        export default function Cart() {}
        #- src/main.js
        import { aliased } from "@/u"; aliased()
        import { unbuilt } from "@x/a"; unbuilt()
        import { moved } from "./gone"; moved()
        import Cart from "@/Cart"; Cart()
        import { join } from "path"; join()
        import { draw } from "chart.js"; draw()
        #- tools/lib/money.py
        def rounded(): ...
        def get(): ...
        #- tools/lib/json.py
        def loads(): ...
        #- run.py
        import json, money, requests
        money.rounded(), requests.get(), json.loads()
    """)
    ask = Queries(project.root)

    def lines(name):
        found = ask.callers(name, possible=True).blind_spots.places
        return [f"{spot.file}:{spot.line}" for spot in found if spot.kind == "namesake"]

    for at, name in enumerate(("u.js::aliased", "index.ts::unbuilt", "u.js::moved", "Cart.js::Cart"), 1):
        assert lines(name) == [f"src/main.js:{at}"]
    assert lines("money.py::rounded") == ["run.py:2"]
    for name in ("u.js::join", "u.js::draw", "money.py::get", "json.py::loads"):
        assert lines(name) == []
    assert "1 reference that could not be followed" in project.run("affected", "u.js::aliased").stdout


def test_the_signs_of_use_that_check_knows(project):
    project.write("""
        #- commands.py
        def deploy(): ...
        def _spare(): ...
        #- main.py
        import commands
        getattr(commands, input())()
        #- tee.py
        class Tee:
            def isatty(self): ...
            def __init__(self): ...
        #- conftest.py
        def pytest_addoption(parser): ...
        #- a.ts
        class Clicks {
          handleEvent() {}
          private heading(item) { this[item.type](item) }
        }
        #- Bag.cs
        class Bag { public Bag Select(int f) => this; }
        #- State.java
        enum State { OPEN, PAID, LOST }
        #- Till.java
        class Till { void ring(State state) { switch (state) { case OPEN, PAID -> {} } } }
    """)
    ask = Queries(project.root)
    for name, expected in {
        "deploy": ["module_use commands.py main.py:2"],
        "_spare": [],
        "Tee.__init__": [],
        "isatty": ["convention isatty tee.py:2"],
        "pytest_addoption": ["test_runner pytest_addoption conftest.py:1"],
        "handleEvent": ["convention handleEvent a.ts:2", "computed_name * a.ts:3"],
        "Select": ["convention Select Bag.cs:1"],
        "PAID": ["unresolved_use PAID Till.java:1"],
        "LOST": [],
    }.items():
        assert places(ask.callers(name, possible=True)) == expected, name


def test_our_own_output_uses_nothing(project):
    project.write({"a.py": "def lonely(): ..."})
    project.run("view", "-o", "page.html")
    project.run("snapshot", "-o", "old.json")
    for name in ("g.graphml", "g.dot", "g.mmd", "g.csv"):
        project.run("export", "-o", name)
    assert places(Queries(project.root).callers("lonely", possible=True)) == []
