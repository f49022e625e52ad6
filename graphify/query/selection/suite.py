"""Tells which files are tests, and which files depend on others with no edge between them."""

from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase

from graphify.model import ids, paths
from graphify.model.formats import Conventions
from graphify.model.suites import Discovery
from graphify.query.graph import Graph
from graphify.registry import loading
from graphify.registry.conventions import conventions_of, fits, is_test_file, module_parts
from graphify.registry.formats import FORMATS
from graphify.sources.listing import Folder

_SETUP = tuple({glob for format in FORMATS.values() for glob in format.conventions.tests.setup})


class Suite:
    """The test files of a project, as each language's conventions and its runner's settings define them."""

    def __init__(self, graph: Graph, globs: Collection[str]) -> None:
        self._graph = graph
        self._languages = {path: graph.language(path) for path in graph.index.sources()}
        self._conventions = {path: conventions_of(path, each) for path, each in self._languages.items()}
        self.sources = set(self._languages)
        self._packages = {
            paths.parent(path)
            for path in self.sources
            if paths.name(path).rpartition(".")[0] in self._conventions[path].folder_modules
        }
        self.files: set[str] = set()
        # The test files in which the runner would not look by itself, as `ids.source_file` spells them.
        self.elsewhere: set[str] = set()
        for conventions in set(self._conventions.values()):
            found = Discovery(tuple(globs)) if globs else _discovery(graph, conventions)
            own = (path for path in self.sources if self._conventions[path] == conventions)
            tests = {path for path in own if self._is_test(path, found)}
            if conventions.tests.marks and not globs:
                tests.update(ids.path_of(edge.source) for edge in graph.incoming(conventions.tests.marks))
            self.files |= tests
            if searched := {path for path in tests if _is_within(path, found.places)}:
                self.elsewhere.update(map(ids.source_file, tests - searched))

    def set_up_by(self, path: str) -> list[str]:
        """Returns the test files that a set-up file, such as `conftest.py`, applies to."""
        if not fits(path, _SETUP):
            return []
        below = sorted(_below(paths.parent(path), self.files))
        return [test for test in below if fits(path, self._conventions[test].tests.setup)]

    def loading(self, path: str) -> list[str]:
        """Returns the files that load this one with no import."""
        conventions, folder = self._conventions_of(path), paths.parent(path)
        if fits(path, conventions.loaded_from_below):
            near = _below(folder, self.sources)
        elif fits(path, conventions.loaded_from_beside):
            # A test file is loaded only when its folder is tested.
            loaders = self.files if path in self.files else self.sources
            near = [each for each in loaders if paths.parent(each) == folder]
        else:
            near = []
        stubs = (path.rpartition(".")[0] + suffix for suffix in conventions.stub_suffixes)
        near += self.sources.intersection(stubs)
        return [each for each in sorted(near) if self._conventions[each] == conventions]

    def aliases(self, path: str) -> list[str]:
        """Returns the externals that stand for this file if its top package is on the search path."""
        if not (prefix := self._conventions_of(path).external_prefix):
            return []
        top = next((folder for folder in paths.ancestors(path) if folder not in self._packages), "")
        module = prefix + ".".join(module_parts(ids.source_file(path[len(top) :].lstrip("/"))))
        return [module, *self._graph.index.ids_starting(f"{module}.")]

    def _conventions_of(self, path: str) -> Conventions:
        """Returns the conventions of a file, which may be gone."""
        return self._conventions.get(path) or conventions_of(path)

    def _is_test(self, path: str, found: Discovery) -> bool:
        return fits(path, found.files) if found.files else is_test_file(path, self._languages[path])


def _discovery(graph: Graph, conventions: Conventions) -> Discovery:
    if not (conventions.tests.discovery and graph.root):
        return Discovery()
    found: Discovery = loading.function(conventions.tests.discovery)(graph.start, Folder(graph.root).read)
    return found


def _is_within(path: str, places: Iterable[str]) -> bool:
    # `**/` may stand for no folder at all.
    globs = [glob for place in places for glob in (place, place.replace("**/", ""))]
    return any(fnmatchcase(each, glob) for each in (path, *paths.ancestors(path)) for glob in globs)


def _below(folder: str, files: Iterable[str]) -> list[str]:
    return [path for path in files if not folder or path.startswith(f"{folder}/")]
