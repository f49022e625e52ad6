"""Finds the file that an `#include` names, and the folders in which a compiler would search for it."""

from typing import NamedTuple

from msgspec import msgpack

from graphify.model import paths
from graphify.model.lookup import Lookup

from .commands import SUMMARY, Command
from .records import Include

_COMMANDS = msgpack.Decoder(tuple[Command, ...])
_DATABASE = "compile_commands.json"


class Build(NamedTuple):
    """How a file is compiled."""

    folders: tuple[str, ...] = ()
    is_listed: bool = False


class Included(NamedTuple):
    path: str
    # It was found in a customary place, which no setting or command names.
    inferred: bool


def build_of(lookup: Lookup, path: str) -> Build:
    return lookup.memo(_build, path, fallback=Build())


def find_include(lookup: Lookup, path: str, include: Include, folders: tuple[str, ...]) -> Included | None:
    return lookup.memo(_find, paths.parent(path), include, folders, fallback=None)


def _find(lookup: Lookup, home: str, include: Include, folders: tuple[str, ...]) -> Included | None:
    name = include.name
    # One question stands for all the folders, and for most system headers it is the only one.
    namesakes = lookup.named(paths.name(name))
    if not namesakes or name.startswith("/"):
        return None

    def first(tried: list[str]) -> str | None:
        joined = (paths.join(folder, name) for folder in tried)
        return next((each for each in joined if each in namesakes and lookup.is_file(each)), None)

    if found := first([home, *folders] if include.quoted else [*folders]):
        return Included(found, False)
    if name.startswith(".") or include.is_standard:
        return None
    inside = ("", "include", "inc", "src") if include.quoted or "/" in name else ("include", "inc")
    found = first([paths.join(above, each) for above in (home, *paths.ancestors(home)) for each in inside])
    public = [each for each in namesakes if each.endswith(f"/include/{name}") and lookup.is_file(each)]
    found = found or (public[0] if len(public) == 1 else None)
    return Included(found, True) if found else None


def _build(lookup: Lookup, path: str) -> Build:
    configured = lookup.settings.include_dirs
    databases = lookup.named(_DATABASE)
    for database in databases:
        for command in lookup.entry(database, paths.name(path), _COMMANDS) or ():
            if _visible_file(lookup, database, command.files[0]) == path:
                return Build((*_folders(lookup, database, command), *configured), True)
    pooled = [lookup.memo(_pooled, database, fallback=Build()) for database in databases]
    return Build((*configured, *(folder for each in pooled for folder in each.folders)))


def _pooled(lookup: Lookup, database: str) -> Build:
    summary = lookup.entry(database, SUMMARY, _COMMANDS)
    return Build(tuple(_folders(lookup, database, summary[0])) if summary else ())


def _visible_file(lookup: Lookup, database: str, written: str) -> str | None:
    """Where the root lies is not known, so an absolute path means its longest tail that is visible."""
    if not written.startswith("/"):
        path = paths.join(paths.parent(database), written)
        return path if lookup.is_file(path) else None
    tails = [each for each in lookup.named(paths.name(written)) if written.endswith(f"/{each}")]
    return max(tails, key=len, default=None)


def _folders(lookup: Lookup, database: str, command: Command) -> list[str]:
    roots = [
        file.removesuffix(visible)
        for file in command.files
        if file.startswith("/") and (visible := _visible_file(lookup, database, file))
    ]
    root = max(roots, key=roots.count, default=None)
    folders = []
    for folder in command.folders:
        if not folder.startswith("/"):
            folders.append(paths.join(paths.parent(database), folder))
        elif root and f"{folder}/".startswith(root):
            folders.append(folder[len(root) :])
    return folders
