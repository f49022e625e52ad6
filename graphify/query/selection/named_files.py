"""Finds the files that strings, templates and settings name, by their paths or by dotted names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto

from graphify.model import paths
from graphify.query.graph import Graph
from graphify.query.selection.file_roles import Files, is_lock, is_manifest
from graphify.query.selection.module_index import ModuleIndex
from graphify.query.selection.path_index import PathIndex, endings
from graphify.query.selection.projects import Projects
from graphify.unseen.files import purpose_of

# A run of the characters of paths, globs and dotted names, with a dot or a slash in it.
_PATH = re.compile(r"(?<![\w@*-])[\w@*-]*+[./][\w@*./-]*")
# All of a string, less the `:attribute` of an entry point.
_WHOLE_STRING = re.compile(r"""["'`]([\w. /-]+)(?::[\w.]+)?(?=["'`])""")
_ENTRY_POINT = re.compile(r"\b(\w+):[A-Za-z_]")
_SETTING_VALUE = re.compile(r"(?:=|-p)\s*(\w+)")
_LOADED_WORDS = re.compile(r"\b(?:load|import|from|require|use)((?: +\w+)+)")
_CLASS_NAME = re.compile(r"\b[A-Z]\w+")
_EXCLUDED = re.compile(r"(exclude|ignore)\w{0,80}\W{1,4}\[([^][]|\[[^][]*\])*", re.IGNORECASE)
# What stands just before a word that is meant as a folder: `join(here, `, `here / ` or `DIR = `.
_PATH_BUILDING = re.compile(
    r"((combine|context|dir|files|glob|join|load|path|read|resolve|resource|walk)\w*\(([^(){]|\([^()]*\))*"
    r"|(dir|file|folder|path|root)\w*\W{1,8}| / )$",
    re.IGNORECASE,
)
_LOOK_BACK = 120
_RELATIVE = re.compile(r"\.\.?(/|$)")
_LEAD = re.compile(r"^(\.*/|@/?)+")
_SECTION = re.compile(r"^(?=\[)", re.MULTILINE)
_SECTION_THAT_LOADS = re.compile(r"\[.*(test|entry.points|plugin)")


class Naming(Enum):
    """How a text names a file."""

    PATH = auto()
    # By the dotted name of its module or class, or of something in it.
    MODULE = auto()
    # By the dotted name of a package that it lies in.
    PACKAGE = auto()
    # By its folder, a glob, or a part of its path.
    LOOSE = auto()


Named = Iterator[tuple[str, Naming]]


class NamedFiles:
    """Reads all the unlinked text of a repository once, and looks each name up."""

    def __init__(self, graph: Graph, files: Files, projects: Projects, index: PathIndex) -> None:
        self._graph = graph
        self._files = files
        self._projects = projects
        self._paths = index
        self._modules = ModuleIndex(files)

    def all(self) -> Iterator[tuple[str, str, Naming]]:
        """Yields each file that names another, the other, and how."""
        files = self._files
        for user, text in self._texts().items():
            if files.is_settings(user):
                found = self._in_settings(user)
            elif user in files.code:
                found = self._in_code(user, text)
            elif files.is_apart(user) or is_lock(user):
                continue
            else:
                found = self._in_unread(user, text)
            yield from ((user, used, how) for used, how in set(found) if self._can_load(user, used, how))

    def _texts(self) -> dict[str, str]:
        texts: dict[str, str] = defaultdict(str)
        # The strings come last, and so stand for a file that was parsed in part.
        for passage in (*self._graph.unlinked.unread, *self._graph.unlinked.strings):
            texts[passage.path] = passage.text.decode("utf-8", "replace")
        for path in self._files.code:
            for pattern in self._files.reach(path).directives:
                names = " ".join(re.findall(pattern, self._files.text(path))).split()
                texts[path] += "".join(f' "./{name.rpartition(":")[2]}"' for name in names)
        return texts

    def _can_load(self, user: str, used: str, how: Naming) -> bool:
        files = self._files
        if used in files.tests:
            # A test is run by its runner, whatever lists it. Only another test loads it, by its very name.
            return user != used and user in files.tests and how in (Naming.PATH, Naming.MODULE)
        if files.is_for_people(used):
            return user in files.code and (how is Naming.PATH or not files.is_about_project(used))
        return user != used

    def _in_code(self, user: str, text: str) -> Named:
        for name in {*_PATH.findall(text), *_WHOLE_STRING.findall(text)}:
            yield from self._at_path(user, name)
            yield from self._at_module(user, name)

    def _in_unread(self, user: str, text: str) -> Named:
        """Yields what a template, data or unread code names. There most words name nothing."""
        names = set(_PATH.findall(text))
        words = _ENTRY_POINT.findall(text)
        if purpose_of(user) == "code":
            words += _CLASS_NAME.findall(text)
            for name in set(_WHOLE_STRING.findall(text)):
                partials = (
                    each for each in self._paths.with_stem(name) if paths.suffix(each) == paths.suffix(user)
                )
                yield from self._meant(user, partials, Naming.LOOSE)
            for stem in set(" ".join(_LOADED_WORDS.findall(text)).split()):
                modules = (
                    each for each in self._paths.with_stem(stem) if self._files.reach(each).loads_by_name
                )
                yield from self._meant(user, modules, Naming.MODULE)
        for name in names:
            yield from self._at_path(user, name)
        for name in names.union(words):
            yield from self._at_module(user, name)

    def _in_settings(self, user: str) -> Named:
        """Yields what settings load. They name much else: what to build, to publish, to lint or to cover."""
        words, text = [], _EXCLUDED.sub("", self._files.text(user))
        if paths.suffix(user) in (".toml", ".ini", ".cfg"):
            text = "".join(filter(_SECTION_THAT_LOADS.match, _SECTION.split(text)))
            words = [*_WHOLE_STRING.findall(text), *_SETTING_VALUE.findall(text)]
        runs = user in self._files.code and not is_manifest(user)
        for name in {*_PATH.findall(text), *words}:
            yield from self._meant(user, self._modules.defining(name), Naming.MODULE)
            for used, how in self._at_path(user, name):
                if how is Naming.PATH and (runs or self._files.is_for_tests(used)):
                    yield used, how

    def _at_module(self, user: str, name: str) -> Named:
        if "/" not in name:
            name = name.strip(".*")
            yield from self._meant(user, self._modules.in_package(name), Naming.PACKAGE)
            yield from self._meant(user, self._modules.defining(name), Naming.MODULE)

    def _at_path(self, user: str, name: str) -> Named:
        """Yields the files at a path, as seen from the file that holds it or from any other folder."""
        index, files = self._paths, self._files
        # A URL, or no more than punctuation.
        if name.startswith("//") or (not name.strip("./*") and not name.startswith(("./", "../"))):
            return
        if "*" in name:
            folder, suffix = paths.parent(name.partition("*")[0]), paths.suffix(name.rpartition("*")[2])
            if folder or (suffix and user in files.code):
                inside = self._in_folder(user, folder or ".")
                yield from (each for each in inside if each[0].endswith(suffix.rstrip(".")))
            return
        is_path = "/" in name
        beside = index.at(paths.join(paths.parent(user), name)) if is_path and name[-1] != "/" else []
        yield from ((each, Naming.PATH) for each in beside)
        if beside and _RELATIVE.match(name):
            return
        ending = _LEAD.sub("", name)
        yield from self._meant(user, index.ending_in(ending), Naming.PATH)
        # One word with no suffix may name a fixture. For code, a template or prose it is too little.
        stems = (
            each
            for each in index.with_stem(ending)
            if "/" in ending or (each not in files.code and purpose_of(each) == "data")
        )
        yield from self._meant(user, stems, Naming.LOOSE)
        yield from self._in_folder(user, name)
        if is_path and not index.ending_in(ending):
            # The start may be a variable, or the address under which files are served.
            shorter = (index.ending_in(each) for each in endings(ending, "/") if "." in each)
            yield from self._meant(user, next(filter(None, shorter), []), Naming.LOOSE)

    def _in_folder(self, user: str, name: str) -> Named:
        """Yields the files in a folder. Code and prose count if the folder is beside the user or above it."""
        files = self._files
        loads_code = files.reach(user).loads_by_path or user not in files.code

        def is_read(path: str) -> bool:
            return path not in files.code or (loads_code and files.reach(path).loads_by_path)

        if _RELATIVE.match(name) and (inside := self._paths.below(paths.join(paths.parent(user), name))):
            yield from ((each, Naming.LOOSE) for each in inside if is_read(each))
            return
        ending = _LEAD.sub("", name).rstrip("/")
        for folder in self._paths.folders_ending_in(ending):
            inside = self._paths.below(folder)
            if folder.removesuffix(ending).rstrip("/") in paths.ancestors(user):
                if "/" in ending or self._is_in_path(user, ending):
                    yield from self._meant(user, filter(is_read, inside), Naming.LOOSE)
            elif files.is_for_tests(user):
                data = (each for each in inside if each not in files.code and files.is_for_tests(each))
                yield from self._meant(user, data, Naming.LOOSE)

    def _is_in_path(self, user: str, word: str) -> bool:
        """Tells whether a file makes a path of a word, which may else be any name, key or title."""
        text = self._files.text(user)
        places = re.finditer(rf"""["'`}}]/?{re.escape(word)}(["'`]|/(?!\w))""", text)
        return any(
            each[0].endswith("/")
            or _PATH_BUILDING.search(text, max(each.start() - _LOOK_BACK, 0), each.start())
            for each in places
        )

    def _meant(self, user: str, found: Iterable[str], how: Naming) -> Named:
        return ((each, how) for each in found if self._projects.may_name(user, each))
