"""Turns a tree of route records, as the routers of front ends take them, into pages."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from graphify.model import urls
from graphify.model.code import HOLE, Expression, Symbol
from graphify.model.cuts import note_cut
from graphify.toolkit.web import colon_paths
from graphify.toolkit.web.routes import Route

Source = TypeVar("Source")

# Lists that hold each other could make any number of pages.
_MAX_DEPTH = 16
_MAX_RECORDS = 10_000


class Record(NamedTuple):
    """What one record of the tree says."""

    # The file and the key of its declaration. Without one, it stands where its parent does.
    place: tuple[str, str] | None
    # As they are written. With none, it only groups its children.
    paths: Sequence[str]
    shows: Sequence[Symbol] = ()
    # Its guards and loaders. They run for its children too, as does what it shows.
    runs: Sequence[Symbol] = ()
    name: str = ""


def paths_in(written: Expression | None) -> list[str]:
    """Returns the paths that a record gives, alone or in a list. One that cannot be read is a hole."""
    return [text for one in written.as_list() for text in one.texts() or [HOLE]] if written else []


def pages_of(
    roots: Sequence[Source],
    read: Callable[[Source], tuple[Record, Sequence[Source]]],
    place: tuple[str, str],
    base: str = "",
) -> Iterator[Route]:
    """Yields the pages of a tree. `read` gives the record and the children of each of its parts."""
    pending = [(root, Record(place, ["/"]), 0) for root in reversed(roots)]
    for _ in range(_MAX_RECORDS):
        if not pending:
            return
        source, outer, depth = pending.pop()
        record, children = read(source)
        whole = [_joined(before, path) for before in outer.paths for path in record.paths]
        path, key = record.place or outer.place or place
        runs = [*outer.runs, *record.runs]
        for pattern in [one for each in whole for one in _patterns(base.rstrip("/") + each)]:
            if record.shows or not children:
                trimmed = pattern.rstrip("/") or "/"
                yield Route(path, key, "GET", trimmed, record.shows, record.name, runs, is_page=True)
        inner = Record((path, key), whole[:_MAX_DEPTH] or outer.paths, runs=[*runs, *record.shows])
        pending += [(child, inner, depth + 1) for child in reversed(children) if depth < _MAX_DEPTH]
    note_cut("routes: records of one router")


def _patterns(path: str) -> list[str]:
    """Returns the patterns of a path. A page for all that is not found is not the front page too."""
    found = colon_paths.patterns_of(path)
    return found[:1] if found[:1] == [f"/{urls.REST}"] else found


def _joined(before: str, path: str) -> str:
    """Returns the whole path of a child. One that starts with a slash is whole, unless it is below `/*`."""
    if path.startswith("/") and not before.endswith("*"):
        return path
    return f"{before.rstrip('/*')}/{path.lstrip('/')}"
