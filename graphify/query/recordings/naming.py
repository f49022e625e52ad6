"""Translates coverage.py's names for files and contexts into the project's paths and tests."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from graphify.model import ids, paths
from graphify.query.graph import Graph
from graphify.query.selection.single_tests import runner_ids
from graphify.query.selection.suite import Suite

# pytest-cov's `FILE::Class::test[parameters]|phase`. A static context may stand before it, with a `|`.
_PYTEST_CONTEXT = re.compile(r"(?:[^|:]*\|)?(.+?)::([^\[]+)(?:\[.*\])?\|(setup|run|teardown)", re.DOTALL)
_INSTALLED = re.compile(r".*/(?:site|dist)-packages/")


class Context(NamedTuple):
    """What was running while some lines ran."""

    # More than one for an inherited test, which coverage.py names after its base. None outside all tests.
    tests: tuple[str, ...] = ()
    # Whether this is the tests' set-up or teardown.
    is_set_up: bool = False


def tests_in(graph: Graph, suite: Suite, files: Iterable[str]) -> dict[str, list[str]]:
    """Maps each of the test files to the runner's ids of its tests."""
    found: dict[str, list[str]] = {}
    for path in files:
        listed = (each for node in graph.nodes_in(path) for each in runner_ids(graph, suite, node))
        found[path] = sorted({test for test, file in listed if file == ids.source_file(path)})
    return found


def _endings(path: str) -> Iterator[str]:
    """Yields `a/b/c`, `b/c` and `c`."""
    while path:
        yield path
        path = path.partition("/")[2]


def _by_ending(files: Iterable[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in files:
        for ending in _endings(path):
            found[ending].append(path)
    return found


def locate(names: Collection[str], files: Collection[str]) -> dict[str, str]:
    """Maps the names that a run gave to files, from another folder or machine, to the project's paths.

    The names of one run differ from the paths in one way, such as `/ci/work/` in place of the root, and the
    way that explains the most names is taken. An installed package is matched by its path below
    `site-packages`.
    """
    by_ending = _by_ending(files)
    ways: dict[str, dict[tuple[str, str], str]] = {}
    found = {}
    for name in names:
        spelled = name.replace("\\", "/").removeprefix("./")
        if installed := _INSTALLED.match(spelled):
            inside = spelled[installed.end() :]
            # Only the top of a package will do: the project's `app/json/tool.py` is not that of `json`.
            fitting = [
                path
                for path in by_ending.get(inside, ())
                if f"{path[: -len(inside)]}__init__.py" not in files
            ]
            if len(fitting) == 1:
                found[name] = fitting[0]
        else:
            ways[name] = {
                (spelled[: -len(ending)], path[: -len(ending)]): path
                for ending in _endings(spelled.lstrip("/"))
                for path in by_ending.get(ending, ())
            }
    votes = Counter(way for each in ways.values() for way in each)
    best = max(votes, key=lambda way: (votes[way], -len(way[1]), -len(way[0])), default=("", ""))
    found |= {name: each[best] for name, each in ways.items() if best in each}
    # Data that was combined from several machines has several starts.
    for (start, folder), count in votes.most_common():
        if folder == best[1] and 2 * count > votes[best]:
            found = {
                name: each[start, folder] for name, each in ways.items() if (start, folder) in each
            } | found
    return found


def read_contexts(graph: Graph, suite: Suite, names: Collection[str], files: set[str]) -> dict[str, Context]:
    """Tells which tests each context stands for. `files` are the project's files in the traced language."""
    matches = {name: match for name in names if (match := _PYTEST_CONTEXT.fullmatch(name))}
    located = locate({match[1] for match in matches.values()}, files)
    tests = {path: set(each) for path, each in tests_in(graph, suite, files & suite.files).items()}
    by_ending = _by_ending(files)
    found = {}
    for name in names:
        if (match := matches.get(name)) is None:
            found[name] = Context(_tests_of_function(graph, suite, name.rpartition("|")[2], by_ending))
        elif (path := located.get(match[1], "")) in tests:
            file = ids.source_file(path)
            test = f"{file}::{match[2]}"
            found[name] = Context((test if test in tests[path] else file,), match[3] != "run")
        else:
            found[name] = Context()
    return found


def _tests_of_function(
    graph: Graph, suite: Suite, dotted: str, by_ending: dict[str, list[str]]
) -> tuple[str, ...]:
    """Returns the tests that `package.module.Class.test` stands for, as `dynamic_context` names one."""
    words = dotted.split(".")
    candidates = (
        ids.symbol_id(path, ".".join(words[at:]))
        for at in range(1, len(words))
        for module in ["/".join(words[:at])]
        for file in (f"{module}.py", paths.child(module, "__init__.py"))
        for path in by_ending.get(file, ())
    )
    return tuple(test for node in graph.nodes(candidates) for test, _ in runner_ids(graph, suite, node))
