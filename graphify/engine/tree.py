"""The visible paths as folders and files."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from functools import cached_property

from graphify.languages.registry import format_of
from graphify.model import paths
from graphify.model.settings import Extensions

# An index of all names costs about as much as this many searches for one.
_SEARCHES_PER_INDEX = 24


class Tree:
    def __init__(self, files: Collection[str], extensions: Extensions = ()) -> None:
        self.extensions = extensions
        self._files = files
        self._names_asked = 0

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._files)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return _index_by_name(self._files)

    def _span(self, folder: str) -> range:
        """Where the files below a folder are among the sorted ones. `0` is the character after `/`."""
        if not folder:
            return range(len(self._sorted))
        return range(bisect_left(self._sorted, folder + "/"), bisect_left(self._sorted, folder + "0"))

    def _below(self, folder: str) -> Iterator[str]:
        return map(self._sorted.__getitem__, self._span(folder))

    def is_file(self, path: str) -> bool:
        return path in self._files

    def is_folder(self, path: str) -> bool:
        return bool(self._span(path))

    def holds(self, folder: str, language: str) -> bool:
        return any(source_language(path, self.extensions) == language for path in self._below(folder))

    def children(self, folder: str) -> tuple[str, ...]:
        start = len(folder) + 1 if folder else 0
        return tuple(sorted({path[start:].partition("/")[0] for path in self._below(folder)}))

    def with_suffix(self, folder: str, suffix: str) -> tuple[str, ...]:
        start = len(folder) + 1 if folder else 0
        direct = (path for path in self._below(folder) if path.find("/", start) < 0)
        return tuple([path for path in direct if paths.suffix(path) == suffix])

    def named(self, name: str) -> tuple[str, ...]:
        self._names_asked += 1
        if self._names_asked > _SEARCHES_PER_INDEX:
            return tuple(sorted(self._by_name.get(name, ())))
        # Each path is cut after the last part that holds the name, so that few are left to index.
        holding = [path for path in self._files if name in path]
        near = {path[: path.find("/", path.rfind(name)) + 1] or path for path in holding}
        return tuple(sorted(_index_by_name(near).get(name, ()))) if name else ()


def _index_by_name(files: Collection[str]) -> dict[str, list[str]]:
    """The files, and the folders above them."""
    found = set(files)
    level = found
    while level := {path.rpartition("/")[0] for path in level} - found - {""}:
        found |= level
    index: dict[str, list[str]] = {}
    for path in found:
        index.setdefault(path.rpartition("/")[2], []).append(path)
    return index


def source_language(path: str, extensions: Extensions) -> str | None:
    """None unless the file is one that has a node and edges of its own."""
    format = format_of(path, extensions)
    return format.language if format and format.linker else None
