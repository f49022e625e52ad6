"""Answers questions about the visible paths, as a tree of folders and files."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

from graphify.model import paths
from graphify.model.settings import Extensions
from graphify.registry.formats import format_of


class Tree:
    def __init__(self, files: Collection[str], extensions: Extensions = ()) -> None:
        self.extensions = extensions
        self._files = files

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._files)

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        """Maps each name to the folders that hold a file or a folder of that name."""
        index: defaultdict[str, list[str]] = defaultdict(list)
        pending, seen = list(self._files), {""}
        for path in pending:
            folder, _, name = path.rpartition("/")
            index[name].append(folder)
            if folder not in seen:
                seen.add(folder)
                pending.append(folder)
        return index

    def _span(self, folder: str) -> range:
        """Finds the files below a folder among the sorted ones. `0` is the character after `/`."""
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
        formats = (format_of(path, self.extensions) for path in self._below(folder))
        return any(one and one.linker and one.language == language and not one.is_program for one in formats)

    def children(self, folder: str) -> tuple[str, ...]:
        start = len(folder) + 1 if folder else 0
        return tuple(sorted({path[start:].partition("/")[0] for path in self._below(folder)}))

    def with_suffix(self, folder: str, suffix: str) -> tuple[str, ...]:
        start = len(folder) + 1 if folder else 0
        direct = (path for path in self._below(folder) if path.find("/", start) < 0)
        return tuple([path for path in direct if paths.suffix(path) == suffix])

    def named(self, name: str) -> tuple[str, ...]:
        return tuple(sorted({paths.child(folder, name) for folder in self._folders_by_name.get(name, ())}))


def source_language(path: str, extensions: Extensions) -> str | None:
    """Returns the language of a file that has a node and edges of its own, and None for any other."""
    format = format_of(path, extensions)
    return format.language if format and format.linker else None
