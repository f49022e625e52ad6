"""What queries and gates say of outlined code, with the grammars and without them."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import graphify
from graphify.cli.main import main
from graphify.registry.formats import KNOWN_FORMATS
from tests.scenario import Project, full_build

_GRAMMARS = tuple(parser for format in KNOWN_FORMATS if format.extra for parser in format.parsers)
_FILES = """
    #- lib/cart.ex
    defmodule Shop.Cart do
      def add(cart), do: cart
      def add(cart, item), do: save_item(cart, item)
      defp save_item(cart, _), do: cart
      defp never_called, do: 1
    end
    #- native/sum.c
    int native_sum(void) { return 1; }
    static int forgotten(void) { return 2; }
    int main(void) { return 0; }
    #- native/sum.lua
    local function native_sum() return ffi.C.native_sum() end
    #- native/plot.m
    function plot_all()
    end
    #- app.py
    def run(): ...
    #- tests/test_app.py
    from app import run
    def test_run(): run()
    #- test/cart_test.exs
    Shop.Cart.add(1)
    #- README.md
    [The cart](lib/cart.ex) and [a plot](native/plot.m)
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    made = Project(tmp_path_factory.mktemp("shop"))
    made.git("init")
    made.commit(_FILES)
    made.update()
    assert made.edit("lib/cart.ex", "defp save_item(cart, _)", "defp store(cart, _)").relinked == 1
    made.commit()
    return made


@pytest.fixture
def say(shop, capsys):
    """Runs a command in this process, and returns all that it printed."""

    def say(*words):
        capsys.readouterr()
        main([*words, "--root", str(shop.root)])
        return "".join(capsys.readouterr())

    return say


@pytest.fixture(scope="module")
def without_grammars(tmp_path_factory):
    """Returns a function that runs the command line with every package but the extras' grammars."""
    packages = tmp_path_factory.mktemp("packages")
    for each in Path(sysconfig.get_path("purelib")).iterdir():
        if not each.name.startswith(_GRAMMARS):
            (packages / each.name).symlink_to(each)
    search = os.pathsep.join([str(packages), str(Path(graphify.__file__).parent.parent)])

    def run(project, *words):
        command = [sys.executable, "-S", "-m", "graphify", *words]
        options = {"cwd": project.root, "env": {**os.environ, "PYTHONPATH": search}, "text": True}
        return subprocess.run(command, capture_output=True, check=True, **options).stdout

    return run


@pytest.mark.parametrize(
    "words",
    [
        "find add",
        "show Cart.add/2",
        "explain add/1",
        "callers never_called",
        "callees Shop.Cart.add/2",
        "callers lib",
        "path Shop.Cart add/1",
        "affected add/1",
        "affected add/1 --tests",
        "query cart",
        "diff HEAD~1",
        "history add/1",
    ],
)
def test_every_answer_says_that_it_is_an_outline(say, words):
    assert "Elixir is only outlined" in say(*words.split())
    assert json.JSONDecoder().raw_decode(say(*words.split(), "--json"))[0]["outlined"] == ["elixir"]


def test_an_answer_about_other_code_does_not(say):
    assert "outlined" not in say("callers", "app.run")


@pytest.mark.parametrize("words", ["update", "status", "report -o -", "view -o -"])
def test_summaries_count_outlines_apart(say, words):
    said = say(*words.split())
    assert "Read 3 of 7 code files" in said
    assert "Only outlined, with no call or import resolved: 2 Elixir, 1 Lua" in said


def test_callers_never_says_none(say):
    assert "has 0 known callers\nIt may be used unseen, through code that is only" in say(
        "callers", "never_called"
    )
    assert "test/cart_test.exs:1: unresolved call" in say("callers", "add/1", "--possible")
    assert "native/sum.lua:1: unresolved call" in say("callers", "sum.c::native_sum", "--possible")
    assert "Lua is only outlined" in say("affected", "sum.c::native_sum")


def test_matlab_has_a_bare_node_of_no_language(shop):
    assert shop.nodes["native/plot.m"]["language"] == "unknown"
    assert shop.problems == {"native/plot.m": "it does not look like Objective-C"}


def test_history_follows_a_rename(say):
    assert "Shop.Cart.save_item/2 => lib/cart.ex::Shop.Cart.store/2" in say("history", "store")


def test_review_warns_and_neither_fails_nor_clears(shop):
    found = shop.json("review", "--dry-run", "--base", "HEAD~1")
    assert (found["verdict"], found["outlined"]) == ("pass", ["elixir", "lua"])
    first, second = found["findings"]
    assert "Elixir is only outlined, so references from and to this file were not checked" in first["message"]
    assert (second["severity"], second["file"], second["line"]) == ("warning", "lib/cart.ex", 3)


def test_a_definition_that_moves_to_an_outlined_language_is_not_taken_for_missing(repo, capsys):
    def ask(*words):
        main([*words, "--json", "--root", str(repo.root)])
        return json.loads(capsys.readouterr().out)

    caller = "int sum(void);\nint gone(void);\nint main(void) {\n  sum();\n  gone();\n}\n"
    repo.commit({"main.c": caller, "sum.c": "int sum(void) { return 1; }\nint gone(void) { return 2; }\n"})
    repo.put({"sum.c": "", "sum.zig": "export fn sum() c_int { return 1; }", "a.lua": "function gone() end"})
    found = [one for one in ask("review", "--working-tree")["findings"] if one["gate"] == "stale_references"]
    severities = {one["line"]: one["severity"] for one in found if one["file"] == "main.c"}
    assert severities == {4: "warning", 5: "error"}
    assert [one["name"] for one in ask("check")["warnings"]] == ["main.c::gone"]


def test_check_and_test_selection_conclude_what_they_do_without_the_grammars(shop, say, without_grammars):
    asked = ["check", *(f"affected --tests {each}" for each in ("--since HEAD~1", "--narrow native/sum.lua"))]
    outlined = [json.JSONDecoder().raw_decode(say(*each.split(), "--json"))[0] for each in asked]
    unread = [json.loads(without_grammars(shop, *each.split(), "--json")) for each in asked]
    assert outlined[0] == unread[0] | {"outlined": ["elixir", "lua"]}
    assert [each["name"] for each in outlined[0]["warnings"]] == ["forgotten"]
    for one, other in zip(outlined[1:], unread[1:], strict=True):
        assert [each["test"] for each in one["tests"]] == ["tests/test_app.py"]
        assert (one["tests"], one["unread_tests"]) == (other["tests"], other["unread_tests"])


def test_installing_and_removing_the_grammars(project, without_grammars):
    project.put({"a.lua": "function f() end", "a.h": "@interface A\n@end", "b.luau": "function g() end"})
    project.put({"graphify.toml": '[extensions]\n".luau" = "lua"'})
    said = without_grammars(project, "rebuild")
    assert 'To outline Lua, run `pip install ".[outlines]"` in a clone of graphify.' in said
    unread = (project.output / "graph.json").read_bytes()
    assert b"a.lua" not in unread
    project.update()
    assert {"a.lua::f", "b.luau::g", "a.h::A"} <= project.nodes.keys()
    assert project.nodes["a.h"]["language"] == "objc"
    assert not json.loads(without_grammars(project, "update", "--json"))["incomplete"]
    assert (project.output / "graph.json").read_bytes() == unread != full_build(project.root)


def test_a_run_with_no_work_loads_no_grammar(shop):
    shop.update()
    imported = shop.run("update", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "outlines.formats" in imported
    assert "tree_sitter" not in imported
    assert "outlines.extract" not in imported
