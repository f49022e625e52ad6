"""Finds the files that run code which they do not name: computed imports, and tests that start a program."""

from functools import cache
from typing import NamedTuple

from graphify.model import ids, paths
from graphify.model.records import FAILED
from graphify.query.graph import Graph
from graphify.query.selection.file_roles import Files, is_lock
from graphify.query.selection.projects import Projects
from graphify.registry.conventions import is_folder_module


class _Loader(NamedTuple):
    path: str
    # How the paths of the files that it may load start.
    folders: tuple[str, ...]


class Loaders:
    """Tells which files may run a file without naming it.

    A test that starts a program, and code that scans classes, may run anything that its project can reach.
    A computed import that no string accounts for is taken to load what lies in its own folder or in a
    package that it imports, and whatever no test is seen to import.
    """

    def __init__(
        self, graph: Graph, files: Files, projects: Projects, black_boxes: set[str], imported: set[str]
    ) -> None:
        """`black_boxes` are the tests that import no code, and `imported` is all that the others import."""
        self._graph = graph
        self._files = files
        self._projects = projects
        self._imported = imported
        unparsed = {each.path for each in graph.store.problems() if each.status in ("skipped", *FAILED)}
        # Examples in a document are tests with no edges.
        self._all = [_Loader(path, ("",)) for path in sorted(files.tests - files.code - files.gone)]
        for path in sorted(files.code - files.gone):
            reach = files.reach(path)
            is_test = path in imported and files.is_for_tests(path) and not is_lock(path)
            if path in black_boxes or (is_test and files.holds(path, reach.starts_programs)):
                self._all.append(_Loader(path, ("",)))
            elif path in unparsed or files.holds(path, reach.computed_loads):
                is_anywhere = reach.scans_classes or is_test
                self._all.append(_Loader(path, ("",) if is_anywhere else self._folders_of(path)))
        self._within_reach = cache(self._reaching)

    def of(self, path: str) -> list[str]:
        files = self._files
        if path not in files.code or path in files.tests or files.is_apart(path):
            return []
        loaders = self._within_reach(self._projects.of(path))
        return [each.path for each in loaders if path not in self._imported or path.startswith(each.folders)]

    def _reaching(self, project: str) -> list[_Loader]:
        return [
            each for each in self._all if self._projects.of(each.path) in self._projects.reaching(project)
        ]

    def _folders_of(self, path: str) -> tuple[str, ...]:
        used = (ids.path_of(each) for each in self._graph.targets_in(path))
        packages = {paths.parent(each) for each in used if is_folder_module(each)}
        folders = packages.difference(paths.ancestors(path), [""]) | {paths.parent(path)}
        return tuple(paths.child(folder, "") for folder in folders)
