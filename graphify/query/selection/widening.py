"""Tells where a change can be reached in a way that cannot be followed, so that all tests have to run."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphify.model import ids
from graphify.query.graph import Graph
from graphify.query.selection.dependencies import Dependencies
from graphify.query.selection.file_roles import Files, built_with, is_lock, is_manifest
from graphify.sources.ignore import IGNORE_FILE
from graphify.unseen.files import kind_of, purpose_of


class Widening(NamedTuple):
    """A reason for which all the tests of some projects are selected."""

    # Their folders, with `.` for the root.
    projects: list[str]
    reason: str
    # The files by which the change gets to the one that the reason is about, starting with that one.
    chain: tuple[str, ...]


class Doubt(NamedTuple):
    """A file that may be run unseen, and why."""

    path: str
    reason: str


class Doubts:
    """Finds the files that any test may run."""

    def __init__(self, graph: Graph, files: Files, dependencies: Dependencies) -> None:
        self._graph = graph
        self._files = files
        self._dependencies = dependencies
        # The languages that have tests.
        self._tested = set(map(files.reach, files.tests))

    def is_harmless(self, path: str) -> bool:
        """Tells whether a file is for people alone, and no code names it."""
        users = self._dependencies.users.get(path, ())
        return self._files.is_for_people(path) and not any(map(self._may_run, users))

    def about_change(self, path: str) -> Iterator[Doubt]:
        """Yields the reason, if there is one, not to rely on the links to a changed file."""
        files, dependencies = self._files, self._dependencies
        if path in files.tests or files.is_for_people(path):
            return
        if path not in files.known:
            yield Doubt(path, f"is left out by {IGNORE_FILE}")
        elif is_manifest(path) or is_lock(path) or built_with(path) is not None:
            yield Doubt(path, "says how the project is built")
        elif path in files.code and files.reach(path).is_schema:
            yield Doubt(path, "is a schema, whose generated code may also be used unseen")
        elif path in self._graph.unlinked.outlined:
            yield Doubt(path, f"is of a kind that is only outlined ({kind_of(path)})")
        elif path in files.loose_templates:
            yield Doubt(path, "is a template, which may also be rendered unseen")
        elif (
            path not in files.code
            and path not in self._graph.unlinked.templates
            and purpose_of(path) == "code"
        ):
            yield Doubt(path, f"is of a kind that is not read ({kind_of(path)})")
        elif path in files.gone and (path not in files.code or files.reach(path).scans_classes):
            yield Doubt(path, "is gone, and may have been loaded unseen")
        elif path not in dependencies.tested:
            yield Doubt(path, "is not seen to be used by any test, and may be loaded unseen")

    def about_use(self, path: str) -> Iterator[Doubt]:
        """Yields the reasons to think that something unseen runs a file which the change affects."""
        files, dependencies = self._files, self._dependencies
        if path in files.tests:
            return
        for namer in sorted(dependencies.namers.get(path, set()) - dependencies.imported, key=_shortest):
            if self._may_run(namer) and not files.is_for_tests(namer):
                yield Doubt(namer, f"is loaded unseen, and names {ids.source_file(path)} or its package")
        if path not in files.code or files.is_apart(path):
            return
        is_imported = path in dependencies.imported
        if (
            files.is_for_tests(path)
            and not dependencies.users.get(path)
            and files.reach(path) in self._tested
        ):
            yield Doubt(path, "lies among the tests, and may be loaded by their runner")
        elif kind_of(path) in files.reach(path).markup:
            yield Doubt(path, "is markup, which its framework may also load unseen")
        elif files.reach(path).scans_classes or (files.reach(path).loads_by_path and not is_imported):
            yield from self._registrations(path)

    def _registrations(self, path: str) -> Iterator[Doubt]:
        standard = self._files.reach(path).standard_bases
        for node in self._graph.nodes_in(path):
            for caller in self._graph.hidden_callers.of(node):
                if not re.fullmatch(standard, caller.name):
                    yield Doubt(path, f"may be found by a library, through the {caller.kind} {caller.name}")
                    return

    def _may_run(self, path: str) -> bool:
        return path in self._dependencies.tested or not self._files.is_apart(path)


def _shortest(path: str) -> tuple[int, str]:
    return len(path), path
