"""Which plug-ins are loaded, what their versions decide, and what is said of a bad one."""

import subprocess
import sys

import pytest

import graphify
from graphify.engine.live import Request, update_graph
from graphify.engine.pool import Pool
from graphify.sources.root import find_root

TRAP = "raise SystemExit('this was imported')\n"


def package(code, name="other", target="other:PLUGIN"):
    """Returns the files of an installed plug-in that is one module."""
    return {
        "other.py": f"from graphify.plugin import *\n{code}\n",
        "other-2.dist-info/METADATA": "Name: other\nVersion: 2\n",
        "other-2.dist-info/entry_points.txt": f"[graphify.plugins]\n{name} = {target}\n",
    }


def error_of(project):
    with pytest.raises(graphify.GraphifyError) as raised:
        graphify.update(project.root)
    return str(raised.value)


def test_a_project_that_names_none_loads_nothing(packages, shop):
    shop.put({"graphify.toml": ""})
    code = "import graphify, sys; graphify.update('.'); graphify.Queries().routes(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=shop.root, capture_output=True, check=True)
    unwanted = {"importlib.metadata", "graphify_bottle", "graphify.registry.plugins.finding"}
    assert "graphify.engine.update" in (loaded := done.stdout.decode().split()) and not unwanted & set(loaded)


@pytest.mark.parametrize("name", ["os", "os:getcwd", "graphify_bottle:PLUGIN", "app", "./app.py"])
def test_a_name_is_only_that_of_an_entry_point(packages, shop, name):
    shop.put({"graphify.toml": f'plugins = ["{name}"]'})
    said = shop.run("update", status=2).stderr
    assert f"names {name!r}, which is not installed" in said and "there are bottle" in said


def test_the_repository_cannot_offer_a_plugin(packages, shop, monkeypatch):
    shop.put({**package(TRAP), "graphify.toml": 'plugins = ["other"]'})
    shop.put({"inner/graphify.toml": 'plugins = ["other"]'})
    monkeypatch.syspath_prepend(shop.root)
    assert "not installed" in error_of(shop)
    with pytest.raises(graphify.GraphifyError, match="not installed"):
        graphify.update(shop.root / "inner")


def test_the_repository_cannot_stand_in_for_a_plugin(packages, shop, monkeypatch):
    shop.put({"graphify_bottle/__init__.py": TRAP})
    monkeypatch.syspath_prepend(shop.root)
    assert "graphify runs no code of the repository" in error_of(shop)


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import gone", "'other' 2 is broken: cannot load other:PLUGIN (ModuleNotFoundError"),
        ("raise SystemExit(3)", "is broken: cannot load other:PLUGIN (SystemExit"),
        ("PLUGIN = 1", "other:PLUGIN is no graphify.plugin.Plugin"),
        ("PLUGIN = Plugin(99)", "is written for version 99 of graphify.plugin"),
        ("PLUGIN = Plugin(1, (Format('x', 'x', 'other:f', suffixes='.x'),))", "Format.suffixes is '.x'"),
        ("PLUGIN = Plugin(1, (Format('x', 'x', 'other:f'),))", "cannot load other:f (AttributeError"),
        ("PLUGIN = Plugin(1, (), (Framework('x', ('cobol',), ()),))", "cannot read the language 'cobol'"),
        (
            "PLUGIN = Plugin(1, (), (Framework('pytest', (), ()),))",
            "itself: both have the framework 'pytest'",
        ),
        ("PLUGIN = Plugin(1, (Format('go', 'x', 'other:f'),))", "both have the format 'go'"),
        (
            "PLUGIN = Plugin(1, (Format('x', 'x', 'other:f', suffixes=('.tpl',)),))",
            "'other' clashes with the plug-in 'bottle': both have the suffix .tpl",
        ),
    ],
)
def test_a_plugin_that_cannot_be_used(packages, shop, code, said):
    packages.put(package(code))
    shop.put({"graphify.toml": 'plugins = ["other", "bottle"]'})
    assert said in error_of(shop)


def test_a_plugin_takes_the_place_of_an_outline(packages, shop):
    code = """
def extract(source, limits): return Facts([Definition("theirs", "theirs", "function", 1, 1)])
def link(path, body, lookup, links): ...
PLUGIN = Plugin(1, (Format("moon", "lua", "other:extract", "other:link", (".lua",)),))"""
    packages.put(package(code))
    shop.put({"graphify.toml": 'plugins = ["other"]', "a.lua": "function ours() end"})
    found = graphify.Queries(shop.root).find("theirs")
    assert ([node.id for node in found.matches], found.outlined) == (["a.lua::theirs"], ())


def test_a_build_counts_a_plugins_settings_files_as_status_does(packages, shop):
    code = """
def extract(source, limits): return Facts([])
PLUGIN = Plugin(1, (Format("knobs", "knobs", "other:extract", suffixes=(".knobs",)),))"""
    packages.put(package(code))
    shop.put({"graphify.toml": 'plugins = ["other"]', "a.knobs": ""})
    assert shop.json("update")["share_read"] == shop.json("status")["share_read"]


def test_an_entry_point_with_no_module_or_with_a_rival(packages, shop):
    packages.put(package("", name="bottle"))
    assert "two packages offer the plug-in 'bottle'" in error_of(shop)
    packages.put(package("", target="gone.away:PLUGIN"))
    shop.put({"graphify.toml": 'plugins = ["other"]'})
    assert "there is no module gone.away" in error_of(shop)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("graphify_bottle-1.0.dist-info/METADATA", "\nVersion: 1.0", "\nVersion: 1.1"),
        ("graphify_bottle/templates.py", "import re", "import re  # Changed."),
    ],
)
def test_an_upgrade_links_everything_and_parses_what_the_plugin_reads(packages, shop, path, old, new):
    shop.put({"README.md": "# Shop"})
    shop.run("update")
    packages.put({path: (packages.root / path).read_text().replace(old, new)})
    assert "another version of graphify, a plug-in" in shop.run("status").stdout
    step = shop.json("update")
    assert (step["full"], step["parsed"]) == (True, 3) and step["cached"]


def test_a_worker_refuses_code_that_its_parent_has_not_loaded(packages, shop):
    shop.update()
    packages.put({"graphify_bottle/more.py": ""})
    shop.put({"views/item.tpl": "New\n"})
    with pytest.raises(graphify.GraphifyError, match="has changed since this process loaded it"):
        update_graph(find_root(shop.root), Request("api"), Pool("watcher"))


def test_a_plugin_says_what_its_tests_are(packages, shop):
    code = """
from graphify.model.runners import Command
def commands(codebase, found, wanted): return [Command("", ("verify", *[one.path for one in wanted]), wanted)]
TESTS = SuiteConventions(files=("check_*.py",), runners=(("verify", "other:commands"),))
PLUGIN = Plugin(1, frameworks=(Framework("verify", ("python",), (), tests=TESTS),))
"""
    packages.put(package(code))
    shop.put({"graphify.toml": 'plugins = ["other"]', "check_app.py": "import app"})
    assert shop.run("affected", "app.py", "--runner", "verify").stdout == "verify check_app.py\n"
