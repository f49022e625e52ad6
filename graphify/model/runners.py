"""What passes between test selection and the code in languages and frameworks that knows test runners.

That code runs for a query, and opens no file itself: it learns all through a `Codebase`.
"""

from collections.abc import Collection, Mapping, Sequence, Set
from typing import NamedTuple, Protocol

from graphify.model import ids, paths
from graphify.model.facts import Definition


class Codebase(Protocol):
    """The files of a repository, as they are now."""

    # The user's folder, below the root.
    start: str
    # The visible files, parsed or not.
    files: Set[str]

    def below(self, folder: str) -> Sequence[str]:
        """Returns the visible files in a folder, at any depth, in order."""

    def text(self, path: str) -> str:
        """Returns the text of a visible file, or an empty string."""

    def definitions(self, path: str) -> list[Definition]: ...

    def interface(self, path: str) -> dict[str, bytes]: ...


class RunnerSetup(NamedTuple):
    """One runner, as the settings of one project set it up."""

    runner: str
    # Where it is started.
    folder: str
    # The files that it collects.
    tests: Set[str]
    # The files that it loads for each of them.
    loads: Set[str] = frozenset()
    # The command before any test is named, and its environment as `NAME=value`.
    words: tuple[str, ...] = ()
    environment: tuple[str, ...] = ()
    # The option that goes before each test file, if any.
    file_option: str = ""
    # In place of those of `SuiteConventions`.
    functions: str = ""
    classes: str = ""


class Discovery(NamedTuple):
    """What the runners' settings say of the tests in one language."""

    # The test files, whether or not a runner looks where they are.
    tests: Set[str]
    # Those of them that the settings leave out.
    elsewhere: Set[str] = frozenset()
    # Where several collect a file, the first is the one to run it with.
    setups: Sequence[RunnerSetup] = ()
    # The folders that the runner puts on the search path for imports.
    import_roots: Collection[str] = ()
    # Maps each file that tests in documentation may run to the test file that stands for those tests.
    doc_tests: Mapping[str, str] = {}


class WantedTest(NamedTuple):
    path: str
    # As `SuiteConventions.id` spells it. Empty for the whole file.
    id: str = ""

    @property
    def names(self) -> list[str]:
        """Returns the classes around a single test and its own name, where ids have the usual form."""
        return self.id[len(ids.source_file(self.path)) :].split("::")[1:]


class Command(NamedTuple):
    """One process to start."""

    folder: str
    words: tuple[str, ...]
    tests: Sequence[WantedTest]
    # As `NAME=value`.
    environment: tuple[str, ...] = ()


def nearest_folder(codebase: Codebase, path: str, *names: str) -> str | None:
    """Returns the nearest folder above a path that holds a file of one of the names."""
    return paths.nearest_holding(path, codebase.files.__contains__, *names)


def is_below(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def relative(path: str, folder: str) -> str:
    """Returns a path as it is seen from a folder."""
    ups = 0
    while not is_below(f"{path}/", folder):
        folder, ups = paths.parent(folder), ups + 1
    return ("../" * ups + path[len(folder) + bool(folder) :]).rstrip("/") or "."


def argument(path: str, folder: str) -> str:
    """Returns a path from a folder, spelled so that no program takes it for an option."""
    seen = relative(path, folder)
    return seen if seen[0].isalnum() or seen[0] in "._" else f"./{seen}"
