"""Finds what the repository's published packages offer to their users."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from graphify.model import ids, paths
from graphify.model.closure import closure
from graphify.model.graph import Node
from graphify.model.paths import fits
from graphify.model.usage import Packaging
from graphify.registry.conventions import is_test_code
from graphify.registry.usage import usage_of
from graphify.unseen.code import CodeTexts
from graphify.unseen.usage.edges import Uses, is_entry_point

# A program in one of these does not make an application of the library beside it.
_SIDE_PROGRAMS = re.compile(
    r"(^|[/._-])(bench(marks?|es)?|demos?|docs?|examples?|fuzz\w*|hack|samples?|scripts?|tests?|tools?|xtask)/"
    r"|(^|/)build\.\w+$",
    re.IGNORECASE,
)


class Packages:
    """The packages of one language, each known by its folder."""

    def __init__(
        self, rules: Packaging, files: list[str], visible: Collection[str], sources: CodeTexts
    ) -> None:
        self._rules = rules
        self._manifests: dict[str, str] = defaultdict(str)
        # The files that a manifest names as the way into its package.
        self.entries: set[str] = set()
        for path in visible:
            if fits(path, rules.manifests):
                text = sources.data(path).decode()
                self._manifests[paths.parent(path)] += text
                if not re.search(rules.private, text):
                    self.entries.update(rules.entry_files(path, text, files))
        self._of_file = {path: folder for path in files if (folder := self._package(path)) is not None}

    def _top(self, path: str) -> str | None:
        """Returns the folder of the nearest manifest above a file."""
        return next((folder for folder in paths.ancestors(path) if folder in self._manifests), None)

    def _package(self, path: str) -> str | None:
        top = self._top(path)
        return paths.parent(path) if top is not None and self._rules.by_folder else top

    def _says(self, pattern: str, package: str) -> bool:
        return bool(re.search(pattern, self._manifests.get(package, "")))

    def library_files(self, uses: Uses) -> set[str]:
        """Returns the files whose public definitions are there for others."""
        packages = set(self._of_file.values())
        libraries = {each for each in packages if self._says(self._rules.published, each)}
        if self._rules.library_by_default:
            libraries |= packages - self._in_programs(uses)
        libraries -= {each for each in packages if self._says(self._rules.private, each)}
        internal = re.compile(self._rules.internal)
        return {path for path, its in self._of_file.items() if its in libraries and not internal.search(path)}

    def _in_programs(self, uses: Uses) -> set[str]:
        """Returns the packages that are programs, and those that are only there for a program."""
        starts = [ids.path_of(node.id) for node in uses.nodes.values() if _starts_a_program(node)]
        programs = {self._of_file[path] for path in starts if path in self._of_file and not _is_aside(path)}
        programs |= {
            folder
            for folder in self._manifests
            if self._says(self._rules.program, folder) and not _is_aside(folder + "/")
        }
        if self._is_published_from_the_top():
            return programs
        needs = defaultdict(list)
        for user, used in {(edge.file, ids.file_of(edge.target)) for edge in uses.edges}:
            if user in self._of_file and used in self._of_file and user not in uses.test_files:
                needs[self._of_file[user]].append(self._of_file[used])
        # A module with code to import at its top is a library, even if it comes with a program.
        tops = self._manifests.keys() & self._of_file.values() if self._rules.by_folder else set()
        libraries = tops - programs
        needed = closure(programs, needs)
        return programs | {each for each in needed if self._top(paths.child(each, "_")) not in libraries}

    def _is_published_from_the_top(self) -> bool:
        """Tells whether a manifest at the root, with no code of its own, publishes the packages below it."""
        return "" not in self._of_file.values() and self._says(self._rules.published, "")


def _starts_a_program(node: Node) -> bool:
    return node.label.lower() == "main" and is_entry_point(node)


def _is_aside(path: str) -> bool:
    # The folders below `src` are named after the code in them, as in `src/com/example/`.
    return bool(_SIDE_PROGRAMS.search(re.sub(r"(^|/)src/.*", r"\1", path))) or is_test_code(path)


class Offered(NamedTuple):
    """Code whose public parts are there for others."""

    # The paths of the files whose public functions and types are.
    files: set[str]
    # The ids of the types whose public methods are.
    types: set[str]


def offered(uses: Uses, sources: CodeTexts, visible: Collection[str]) -> Offered:
    by_language = defaultdict(list)
    for path, node in sources.nodes.items():
        by_language[usage_of(node).packaging].append(path)
    files: set[str] = set()
    entries: set[str] = set()
    for rules, its_files in by_language.items():
        if rules.manifests:
            packages = Packages(rules, its_files, visible, sources)
            files |= packages.library_files(uses)
            entries |= packages.entries
    exported = exported_from(map(ids.file_id, entries), uses)
    files |= {ids.path_of(id) for id in exported if ids.is_file_id(id)}
    types = [
        node.id
        for node in uses.nodes.values()
        if node.kind in ("class", "type") and (node.id in exported or ids.path_of(node.id) in files)
    ]
    return Offered(files, uses.with_ancestors(types))


def exported_from(files: Iterable[str], uses: Uses) -> set[str]:
    """Returns the ids of the files, and of the files and definitions that they pass on."""
    by_name = {
        (edge.source, ids.file_of(edge.target))
        for edge in uses.edges
        if edge.relation == "re_exports" and not ids.is_file_id(edge.target)
    }
    passed_on = defaultdict(list)
    for edge in uses.edges:
        if edge.relation == "re_exports" and (edge.source, edge.target) not in by_name:
            passed_on[edge.source].append(edge.target)
    return closure(files, passed_on)
