"""Finds files by their paths, by the ends of their paths, and by their folders."""

from collections import defaultdict
from collections.abc import Iterator

from graphify.model import paths
from graphify.query.selection.file_roles import Files
from graphify.registry.conventions import conventions_of


class PathIndex:
    """The files of a repository, by each path that a string may give for them."""

    def __init__(self, files: Files) -> None:
        # With and without the suffix, as `require` and most template loaders take it.
        self._whole: dict[str, list[str]] = defaultdict(list)
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        self._below: dict[str, list[str]] = defaultdict(list)
        self._folders: dict[str, list[str]] = defaultdict(list)
        for path in files.all:
            self._whole[path].append(path)
            for ending in endings(path, "/"):
                self._by_ending[ending].append(path)
            for folder in paths.ancestors(path):
                self._below[folder].append(path)
            if path not in files.code or files.reach(path).loads_by_path:
                stem = path[: len(path) - len(paths.suffix(path))]
                self._whole[stem].append(path)
                if paths.name(stem) in conventions_of(path).folder_modules:
                    self._whole[paths.parent(path)].append(path)
                for ending in endings(stem, "/"):
                    self._by_stem[ending].append(path)
        for folder in self._below:
            for ending in endings(folder, "/"):
                self._folders[ending].append(folder)

    def at(self, path: str) -> list[str]:
        """Returns the files at a path from the root, which may lack its suffix."""
        return self._whole.get(path, [])

    def ending_in(self, ending: str) -> list[str]:
        return self._by_ending.get(ending, [])

    def with_stem(self, ending: str) -> list[str]:
        """Returns the files whose paths end so once their suffix is taken off."""
        return self._by_stem.get(ending, [])

    def below(self, folder: str) -> list[str]:
        return self._below.get(folder, [])

    def folders_ending_in(self, ending: str) -> list[str]:
        return self._folders.get(ending, [])


def endings(name: str, separator: str) -> Iterator[str]:
    """Yields `a/b/c`, `b/c` and `c`."""
    while name:
        yield name
        name = name.partition(separator)[2]
