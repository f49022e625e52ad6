"""Paths inside the scan root: `/`-separated, relative, and the root itself is the empty string.

They are UTF-8 whatever the locale, with other bytes carried as surrogates.
"""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase


def encode(path: str) -> bytes:
    return path.encode("utf-8", "surrogateescape")


def decode(path: bytes) -> str:
    return path.decode("utf-8", "surrogateescape")


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def name(path: str) -> str:
    return path.rpartition("/")[2]


def suffix(path: str) -> str:
    """Returns the name from its last dot, in lower case, or nothing if it has no dot."""
    _, dot, ending = name(path).rpartition(".")
    return dot and dot + ending.lower()


def child(folder: str, entry: str) -> str:
    return f"{folder}/{entry}" if folder else entry


def ancestors(path: str) -> Iterator[str]:
    """Yields the folders above `path`, nearest first, ending with the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def nearest_holding(path: str, is_file: Callable[[str], bool], *names: str) -> str | None:
    """Returns the nearest folder above `path` that holds a file of one of the names."""
    for folder in ancestors(path):
        for entry in names:
            if is_file(child(folder, entry)):
                return folder
    return None


def closest(path: str, others: Sequence[str]) -> list[str]:
    """Returns those of `others` that share the most folders with `path`, in their order."""
    for folder in ancestors(path):
        prefix = child(folder, "")
        if below := [other for other in others if other.startswith(prefix)]:
            return below
    return []


def join(folder: str, relative: str) -> str:
    """Returns `relative` as seen from `folder`, normalised. It starts with `..` if it leaves the root."""
    joined = posixpath.normpath(child(folder, relative.lstrip("/")))
    return "" if joined == "." else joined


def leaves_root(path: str) -> bool:
    return path == ".." or path.startswith("../")


def fits(path: str, globs: Iterable[str]) -> bool:
    """Tells whether a path fits one of the globs.

    A glob with a slash is tried on the end of the path, and one without on the file's name.
    """
    return any(
        fnmatchcase(f"/{path}", f"*/{glob}") if "/" in glob else fnmatchcase(name(path), glob)
        for glob in globs
    )
