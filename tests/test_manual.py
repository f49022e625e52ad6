"""Checks the README and the manual against the product: links, paths, commands, options and settings."""

import argparse
import re
import shlex
from itertools import takewhile
from pathlib import Path

import pytest

import graphify
from graphify.cli.commands import COMMANDS, Parser, configure_command, parse
from graphify.model.errors import GraphifyError
from graphify.model.settings import Limits, Settings

TOP = Path(__file__).parent.parent
PAGES = {
    path.relative_to(TOP).as_posix(): path.read_text(encoding="utf-8")
    for path in [TOP / "README.md", *sorted(TOP.glob("docs/**/*.md"))]
}
FLAGS = {flag for text in PAGES.values() for flag in re.findall(r"(?<![\w-])--?\w[\w-]*", text)}
SHELL_BLOCK = re.compile(r"^```(?:sh|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def shown_commands():
    """Yields each page with the words of a graphify command in one of its blocks of shell."""
    for page, text in PAGES.items():
        for block in SHELL_BLOCK.findall(text):
            for line in re.findall(r"^(?:\$ |exec )?graphify (.*)", block, re.MULTILINE):
                yield page, list(takewhile(lambda word: word not in "|>", shlex.split(line, comments=True)))


def options_of(parser):
    """Yields the spellings of each option, those of subcommands included."""
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for subcommand in action.choices.values():
                yield from options_of(subcommand)
        elif action.option_strings and action.help != argparse.SUPPRESS:
            yield action.option_strings


def test_every_link_leads_somewhere_and_every_page_is_listed(project):
    project.put({**PAGES, **{f"docs/{path.name}": b"\0" for path in TOP.glob("docs/*.png")}})
    graph = graphify.load(project.root, refresh=True)
    assert [node for node, kind in graph.nodes(data="kind") if kind == "placeholder"] == []
    lists = ("README.md", "docs/languages/README.md", "docs/frameworks/README.md")
    listed = {target.partition("#")[0] for source, target in graph.edges() if source.startswith(lists)}
    assert set(PAGES) - listed == set()


def test_every_source_that_the_pages_for_contributors_name_exists():
    paths = "\n".join(path.as_posix() for top in ("graphify", "tests") for path in (TOP / top).rglob("*.py"))
    pages = " ".join(PAGES[f"docs/{name}.md"] for name in ("architecture", "contributing", "extending"))
    named = set(re.findall(r"`(\w+/[\w/]+\.py)`", pages))
    assert named and {name for name in named if f"/{name}" not in paths} == set()


def test_every_command_that_is_shown_parses():
    shown = list(shown_commands())
    for page, words in shown:
        try:
            parse(words)
        except GraphifyError as error:
            pytest.fail(f"{page}: graphify {shlex.join(words)}: {error}")
    assert {words[0] for _, words in shown} >= set(COMMANDS) - {"serve", "completion"}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_in_the_manual(command):
    parser = Parser()
    configure_command(parser, command)
    assert [spellings for spellings in options_of(parser) if FLAGS.isdisjoint(spellings)] == []


def test_every_setting_is_in_the_table_of_settings():
    table = PAGES["docs/building.md"].partition("\n## Settings\n")[2]
    listed = set(re.findall(r"^\| `(\w+)` \|", table, re.MULTILINE))
    assert listed == {*Settings._fields, *Limits._fields, "format"} - {"limits"}
