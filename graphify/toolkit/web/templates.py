"""Finds templates by name as a loader does, and links the code that renders them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from graphify.model import paths
from graphify.model.code import HOLE, Expression, Invocation, SourceFile
from graphify.model.ids import Target
from graphify.model.links import Links
from graphify.model.lookup import Lookup

# A text that looks like the name of a template, such as `shop/cart.html`.
FILE_NAME = re.compile(rf"[\w@./{HOLE}-]*[\w{HOLE}]\.[a-z][a-z\d]{{1,7}}")
_USUAL_FOLDERS = ("templates", "jinja2")
# A name with holes that fits more templates than this says too little.
_MAX_FITS = 40
# The calls that make a path of their parts, and those that only hand one on.
_JOINING = (
    "__truediv__",
    "Path",
    "abspath",
    "absolute",
    "join",
    "joinpath",
    "normpath",
    "realpath",
    "resolve",
)
_MAX_PATH_DEPTH = 8


class SearchPath(Struct, array_like=True, frozen=True):
    """Where one application's loaders look."""

    # The folders that its settings give, in order.
    folders: tuple[str, ...] = ()
    # Below this one, any folder with a usual name is tried next, since not all settings can be read.
    home: str = ""


class Finder(NamedTuple):
    """Finds the templates that one file names."""

    lookup: Lookup
    path: str
    search: SearchPath
    # Matches the start of the names that an installed package may supply.
    supplied: str

    def link(
        self,
        source: str,
        names: Sequence[str],
        line: int,
        links: Links,
        inferred: bool = False,
        doubt: str = "",
    ) -> list[Target]:
        """Links one site, which may give any of the names. Returns the templates."""
        linked: list[Target] = []
        for name in filter(_says_enough, names):
            found, is_sure = self._find(name)
            targets = list(map(self.lookup.file_target, found))
            why = doubt or self._doubt(name)
            shown = name.replace(HOLE, "{}")
            links.use(source, "template", shown, line, targets, inferred=inferred or not is_sure, doubt=why)
            linked += targets
        return linked

    def _doubt(self, name: str) -> str:
        if re.match(self.supplied, name):
            return "an installed package may supply it"
        return "its name is not wholly known" if HOLE in name else ""

    def _find(self, name: str) -> tuple[list[str], bool]:
        """Returns the files that a name stands for, and whether the settings say so."""
        if name.startswith(("./", "../")) and HOLE not in name:
            beside = paths.join(paths.parent(self.path), name)
            if self.lookup.is_file(beside):
                return [beside], True
        name = name.removeprefix("./").lstrip("/")
        if HOLE in name:
            fits: dict[str, str] = {}
            for folder in (*self.search.folders, *self._in_order(self._usual_folders())):
                for path in files_fitting(self.lookup, folder, name.split("/")):
                    fits.setdefault(path.removeprefix(folder).lstrip("/"), path)
            return list(fits.values()) if len(fits) <= _MAX_FITS else [], False
        namesakes = set(self.lookup.named(paths.name(name)))
        if found := self._first(name, self.search.folders, namesakes):
            return found, True
        usual = self._usual_folders() if namesakes else []
        holding = [folder for folder in usual if paths.child(folder, name) in namesakes]
        return self._first(name, self._in_order(holding), namesakes), False

    def _first(self, name: str, folders: Iterable[str], namesakes: set[str]) -> list[str]:
        found = [path for folder in folders if (path := paths.child(folder, name)) in namesakes]
        # A template that names itself means the one that it overrides.
        found = found[found.index(self.path) + 1 :] if self.path in found else found
        return [path for path in found if self.lookup.is_file(path)][:1]

    def _usual_folders(self) -> list[str]:
        return [folder for name in _USUAL_FOLDERS for folder in self.lookup.named(name)]

    def _in_order(self, usual: list[str]) -> list[str]:
        """Returns those of the folders that are tried after the ones in the settings, the nearest first."""
        others = [
            one
            for one in usual
            if self.search.home in paths.ancestors(one) and one not in self.search.folders
        ]
        return sorted(others, key=lambda folder: (-nearness(folder, self.path), folder.count("/")))


def nearness(folder: str, path: str) -> int:
    """Returns how many folders, from the root down, a folder shares with a file."""
    return len({folder, *paths.ancestors(folder)}.intersection(paths.ancestors(path)))


def _says_enough(name: str) -> bool:
    """Tells whether more of a name is known than its suffix."""
    return bool(re.sub(rf"\.\w*$|[{HOLE}/]", "", name))


def files_fitting(lookup: Lookup, folder: str, parts: list[str]) -> Iterator[str]:
    """Yields the files at a path with holes. A hole stands for no slash."""
    if not parts:
        yield from (folder,) if lookup.is_file(folder) else ()
        return
    pattern = ".*".join(map(re.escape, re.split(f"{HOLE}+", parts[0])))
    for entry in lookup.children(folder) if HOLE in parts[0] else parts[:1]:
        if re.fullmatch(pattern, entry):
            yield from files_fitting(lookup, paths.child(folder, entry), parts[1:])


def folders_meant(lookup: Lookup, expression: Expression, path: str) -> list[str]:
    """Returns the folders that the file at `path` may mean by an expression such as `BASE / "templates"`.

    Its written end is looked for in each folder above the file, nearest first. With none, as in
    `Path(__file__).parent`, it is the file's own folder.
    """
    endings = [ending for one in expression.as_list() for ending in _endings(one, 0)]
    above = list(paths.ancestors(path))
    tried = [paths.join(one, ending) for ending in endings for one in (above[:1] if ending == "." else above)]
    return list(filter(lookup.is_folder, dict.fromkeys(tried)))


def _endings(expression: Expression, depth: int) -> list[str]:
    found = [text.rpartition(HOLE)[2] for text in expression.texts()]
    found += ["." for _, name in expression.selections() if name == "parent"]
    for call in expression.invocations() if depth < _MAX_PATH_DEPTH else ():
        if call.name == "dirname":
            found.append(".")
        elif call.name in _JOINING:
            parts = [_endings(part, depth + 1)[:1] for part in (call.receiver(), *call.arguments())]
            found.append("/".join([ending for part in parts for ending in part]))
    return [ending for ending in found if ending.strip("/")]


def names_in(expression: Expression) -> list[str]:
    """Returns the names that an expression may be, or that it lists."""
    return list(dict.fromkeys([text for one in (expression, *expression.items()) for text in one.texts()]))


# Where a call that renders takes the template's name: the positions at which it may stand, and its keyword.
Renderers = Mapping[str, tuple[tuple[int, ...], str]]


def rendered_names(
    file: SourceFile, renderers: Renderers, is_meant: Callable[[Invocation], bool]
) -> Iterator[tuple[Invocation, list[str]]]:
    """Yields each call that renders a template, itself or through a function of the project, with the names.

    `is_meant` tells a call of the framework's function from one that only has its name.
    """

    def names_of(call: Invocation, name: str) -> list[str]:
        positions, keyword = renderers[name]
        return list(dict.fromkeys([one for at in positions for one in names_in(call.argument(at, keyword))]))

    by_name = file.invocations(*renderers)
    for call in by_name:
        if is_meant(call):
            yield call, names_of(call, call.name)
    for call in (*by_name, *file.invocations_passing(FILE_NAME)):
        for wrapper in call.project_callees():
            for name in renderers:
                for inner in file.code.invocations(name, wrapper.path):
                    if inner.holder == wrapper.name and is_meant(inner):
                        own = names_of(inner, name)
                        yield call, [one for one in names_of(inner.called_from(call), name) if one not in own]
