"""Finds the folders that code adds to `sys.path`, and those over which a package is spread."""

from graphify.languages.python import records
from graphify.languages.python.records import Folder, SearchPath
from graphify.languages.python.resolution import entries
from graphify.model import paths
from graphify.model.lookup import Lookup

_UNCHANGED = SearchPath()


def of_file(lookup: Lookup, path: str) -> SearchPath:
    return lookup.entry(path, records.SEARCH_PATH, entries.SEARCH_PATH) or _UNCHANGED


def folders(path: str, added: list[Folder]) -> tuple[str, ...]:
    """Returns the folders that a file means. It may be run from its own folder or from the top."""
    found: list[str] = []
    for folder in added:
        starts = (path,) if folder.is_anchored else (paths.parent(path), "")
        found += [paths.join(start, folder.path or ".") for start in starts]
    return tuple([folder for folder in dict.fromkeys(found) if not paths.leaves_root(folder)])


def added_around(lookup: Lookup, folder: str) -> tuple[str, ...]:
    """Returns the folders that other files add for those in `folder`, those of the nearest file first.

    A file's additions hold in its folder and below, and in all of the package that it is part of.
    """
    reaching = [(_reach(lookup, path), path) for path in lookup.declarers(records.CHANGES_PATH)]
    found: list[str] = []
    for above in (folder, *paths.ancestors(folder)):
        for path in [path for reach, path in reaching if reach == above]:
            changes = of_file(lookup, path)
            found += folders(path, changes.first + changes.last)
    return tuple(dict.fromkeys(found))


def _reach(lookup: Lookup, path: str) -> str:
    folder = paths.parent(path)
    while folder and all(
        lookup.is_file(paths.child(one, "__init__.py")) for one in (folder, paths.parent(folder))
    ):
        folder = paths.parent(folder)
    return folder
