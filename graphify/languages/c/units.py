"""Works out what a file sees through its includes: other files, namespaces and `using` lines.

What lies behind an umbrella header is worked out once, as a derived table. Its includers ask that table only
about the files that declare the names which they use, so a new header relinks few of them. A header that is
included as `<name>` counts as an umbrella too, since many files go through it.
"""

from collections.abc import Sequence
from sys import intern
from typing import NamedTuple

from msgspec import msgpack

from graphify.model.lookup import Lookup, derived_table
from graphify.model.paths import name as file_name
from graphify.toolkit.typed.interface import Index
from graphify.toolkit.typed.records import Import

from .includes import compile_options, find_include
from .records import LOCAL_USINGS, SUMMARY, UMBRELLA, FileSummary, UmbrellaOverview, include_key

_FILE_SUMMARY = msgpack.Decoder(FileSummary)
_USINGS = msgpack.Decoder(tuple[Import, ...])
_MARK = msgpack.Decoder(bool)
_NO_SUMMARY = FileSummary()
_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++")
# A project may add to this namespace, but does not own it.
_STD = "std"

# The keys of an umbrella's table: one overview, and one key for each header and for each namespace.
_OVERVIEW = ""
_HEADER = "h "
_NAMESPACE = "n "
# Beyond these numbers, one question about a whole table is cheaper than one for each key.
_MAX_UMBRELLAS = 4
_MAX_HEADERS = 16

# The arguments of an umbrella's table: its path, and then the folders that includes are searched in.
_Umbrella = tuple[str, ...]


class _Reach(NamedTuple):
    """What a file sees. The headers and namespaces behind `umbrellas` are left to their tables."""

    files: frozenset[str] = frozenset()
    # The headers behind each umbrella whose whole table was read. Its includers share the one set.
    behind: tuple[frozenset[str], ...] = ()
    namespaces: frozenset[str] = frozenset()
    usings: tuple[Import, ...] = ()
    umbrellas: tuple[_Umbrella, ...] = ()
    umbrellas_have_namespaces: bool = False


class _Includes(NamedTuple):
    """One file's summary, with the files that its includes lead to."""

    summary: FileSummary = _NO_SUMMARY
    files: tuple[str, ...] = ()
    # Those that are written in angle brackets.
    public: frozenset[str] = frozenset()


class _ManyFiles(NamedTuple):
    """Files that a unit has few of, such as all the sources that have a `static` function `init`."""

    sources: frozenset[str] = frozenset()
    headers: frozenset[str] = frozenset()


_NO_INCLUDES = _Includes()


class Unit:
    """A file with all that it includes, as a compiler's translation unit."""

    def __init__(self, lookup: Lookup, index: Index, path: str) -> None:
        self._lookup = lookup
        self._index = index
        self._reach = lookup.memo(_reach_of_file, path, fallback=_Reach())
        # The file's own usings come first, and then those of the nearest includes.
        self.usings = self._reach.usings

    def has_file(self, path: str) -> bool:
        if path in self._reach.files:
            return True
        for headers in self._reach.behind:
            if path in headers:
                return True
        return bool(self._reach.umbrellas) and not path.endswith(_SOURCES) and self._in_tables(_HEADER + path)

    def has_namespace(self, name: str) -> bool:
        if name in self._reach.namespaces:
            return True
        return self._reach.umbrellas_have_namespaces and self._in_tables(_NAMESPACE + name)

    def visible(self, paths: Sequence[str]) -> list[str]:
        """Returns those of the paths that are part of the unit, in their order."""
        if len(paths) <= _MAX_HEADERS:
            return [each for each in paths if self.has_file(each)]
        seen = self.among(_split(paths))
        return [each for each in paths if each in seen]

    def declarers(self, key: str) -> list[str]:
        """Returns the files of the unit that declare a key, sorted."""
        paths = self._index.declarers(key)
        if len(paths) <= _MAX_HEADERS:
            return [each for each in paths if self.has_file(each)] if paths else []
        return sorted(self.among(self._lookup.memo(_split_declarers, key, fallback=_ManyFiles())))

    def among(self, many: _ManyFiles) -> frozenset[str]:
        """Returns those of the files that are part of the unit, at a cost that its size bounds."""
        reach = self._reach
        sources = many.sources & reach.files
        if len(many.headers) <= _MAX_HEADERS:
            return sources.union(filter(self.has_file, many.headers))
        behind = reach.behind or [_whole_table(self._lookup, each).files for each in reach.umbrellas]
        return sources.union(*[many.headers & each for each in (reach.files, *behind)])

    def _in_tables(self, key: str) -> bool:
        return any(self._lookup.derived(behind_umbrella, each, key) for each in self._reach.umbrellas)


def _split(paths: Sequence[str]) -> _ManyFiles:
    sources = frozenset([each for each in paths if each.endswith(_SOURCES)])
    return _ManyFiles(sources, frozenset(paths) - sources)


def _split_declarers(lookup: Lookup, key: str) -> _ManyFiles:
    return _split(Index(lookup, "c").declarers(key))


def includers(lookup: Lookup, path: str) -> tuple[str, ...]:
    """Returns the files that include some file of this name, and that see this one."""
    if not Index(lookup, "c").is_declared(include_key(path)):
        return ()
    return lookup.derived(_includers, (file_name(path),), path) or ()


@derived_table(tuple[str, ...])
def _includers(lookup: Lookup, name: str) -> dict[str, tuple[str, ...]]:
    """Lists the `includers` of every file with a name. Many headers may be called `types.h`."""
    index, named = Index(lookup, "c"), _split(lookup.named(name))
    table: dict[str, list[str]] = {}
    for includer in index.declarers(include_key(name)):
        for path in Unit(lookup, index, includer).among(named):
            table.setdefault(path, []).append(includer)
    return {path: tuple(found) for path, found in table.items()}


@derived_table(UmbrellaOverview, is_basic=True)
def behind_umbrella(lookup: Lookup, umbrella: str, *folders: str) -> dict[str, UmbrellaOverview]:
    """Lists all that an umbrella header makes visible. Headers and namespaces have an empty value."""
    files, level = {umbrella}, [umbrella]
    namespaces: set[str] = set()
    usings: list[tuple[Import, ...]] = []
    while level:
        listed = [lookup.memo(_includes, file, folders, fallback=_NO_INCLUDES) for file in level]
        namespaces.update([name for own in listed for name in own.summary.namespaces if name != _STD])
        usings.append(tuple(dict.fromkeys([each for own in listed for each in own.summary.usings])))
        level = list(dict.fromkeys([each for own in listed for each in own.files if each not in files]))
        files.update(level)
    while usings and not usings[-1]:
        usings.pop()
    sources = sorted(file for file in files if file.endswith(_SOURCES))
    keys = [_HEADER + file for file in files.difference(sources)] + [_NAMESPACE + each for each in namespaces]
    overview = UmbrellaOverview(tuple(sources), bool(namespaces), tuple(usings))
    return dict.fromkeys(sorted(keys), UmbrellaOverview()) | {_OVERVIEW: overview}


def _includes(lookup: Lookup, file: str, folders: tuple[str, ...]) -> _Includes:
    summary = lookup.entry(file, SUMMARY, _FILE_SUMMARY) or _NO_SUMMARY
    found = [
        (included.path, include.quoted)
        for include in summary.includes
        if (included := find_include(lookup, file, include, folders))
    ]
    public = frozenset([path for path, quoted in found if not quoted])
    return _Includes(summary, tuple(dict.fromkeys([path for path, _ in found])), public)


def _reach_of_file(lookup: Lookup, path: str) -> _Reach:
    """Follows includes breadth first, and stops at each umbrella."""
    folders, has_own_folders = compile_options(lookup, path)
    files = {path}
    public: set[str] = set()
    namespaces: set[str] = set()
    usings = list(lookup.entry(path, LOCAL_USINGS, _USINGS) or ())
    overviews: dict[_Umbrella, UmbrellaOverview] = {}
    # An umbrella's usings are queued one depth at a time, which keeps the order of a full search.
    pending: list[str | tuple[tuple[Import, ...], ...]] = [path]
    for step in pending:
        if isinstance(step, str):
            if step.endswith(_SOURCES) or not (step in public or lookup.entry(step, UMBRELLA, _MARK)):
                own = lookup.memo(_includes, step, folders, fallback=_NO_INCLUDES)
                namespaces.update(own.summary.namespaces)
                usings += own.summary.usings
                pending += [each for each in own.files if each not in files]
                files.update(own.files)
                # A table is made for one list of folders, and repays only if many files have that list.
                public.update(() if has_own_folders else own.public)
                continue
            umbrella = (step, *folders)
            overviews[umbrella] = lookup.derived(behind_umbrella, umbrella, _OVERVIEW) or UmbrellaOverview()
            step = overviews[umbrella].usings
        if step:
            usings += step[0]
            pending.append(step[1:])
    files.update(source for overview in overviews.values() for source in overview.sources)
    wholes = []
    if len(overviews) > _MAX_UMBRELLAS:
        wholes = [_whole_table(lookup, umbrella) for umbrella in overviews]
        overviews.clear()
    return _Reach(
        frozenset(files),
        tuple(sorted([whole.files for whole in wholes], key=len, reverse=True)),
        frozenset(namespaces.union(*[whole.namespaces for whole in wholes]) - {_STD}),
        tuple(dict.fromkeys(usings)),
        tuple(overviews),
        any(overview.has_namespaces for overview in overviews.values()),
    )


def _whole_table(lookup: Lookup, umbrella: _Umbrella) -> _Reach:
    """Returns all the headers and namespaces behind an umbrella. Any new one relinks the asker."""
    return lookup.memo(_read_whole_table, umbrella, fallback=_Reach())


def _read_whole_table(lookup: Lookup, umbrella: _Umbrella) -> _Reach:
    keys = lookup.derived_keys(behind_umbrella, umbrella)
    return _Reach(
        frozenset([intern(key.removeprefix(_HEADER)) for key in keys if key.startswith(_HEADER)]),
        namespaces=frozenset([key.removeprefix(_NAMESPACE) for key in keys if key.startswith(_NAMESPACE)]),
    )
