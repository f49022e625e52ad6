"""Which folders can hold a visible file, and which new paths are ignored. Git decides wherever it can."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from graphify.model import paths
from graphify.sources.git import GitFailed, check_ignore
from graphify.sources.ignore import IGNORE_FILE, RESERVED, IgnoreRules
from graphify.sources.listing import Folder
from graphify.sources.root import Root


class Visibility:
    """The ignore rules of a working tree. It caches the ignore files, so make a new one for each use."""

    def __init__(self, root: Root, submodules: bool) -> None:
        self._root = root
        self._submodules = submodules
        self._disk = Folder(root.path)
        self._own_rules = IgnoreRules(IGNORE_FILE, self._read_own_rules)
        self._rules_outside_git = IgnoreRules(".gitignore", self._disk.read)
        self._repositories = {"": ""}
        # What `folders` has passed over: nested repositories, and each `.git` that may become one's.
        self.nested: list[str] = []

    def folders(self, visible: Iterable[str]) -> Iterator[str]:
        """Yields the folders that are not ignored, empty ones too.

        Each is yielded before it is read, so that a watch set on it misses no new subfolder.
        """
        in_use = {""}
        for folder in set(map(paths.parent, visible)):
            in_use.update((folder, *paths.ancestors(folder)))
        level = [""]
        while level:
            yield from level
            found = [path for folder in level for path in self._subfolders(folder)]
            # With its index, git would search it once for each folder. `in_use` has the tracked ones.
            ignored = self._ignored({path: True for path in found if path not in in_use}, "--no-index")
            level = [
                path
                for path in found
                if path in in_use or not (path in ignored or self._is_unscanned_repository(path))
            ]

    def brought_in(self, visible: Collection[str]) -> list[str]:
        """Lists the files beyond `visible` that a `!` rule of a `.graphifyignore` brings in."""
        rules = self._own_rules
        return [
            path
            for folder in self.folders(visible)
            for path, entry in self._disk.entries(folder)
            if path not in visible and not entry.is_dir(follow_symlinks=False)
            if paths.name(path) not in RESERVED and rules.brings_in(path) and not rules.ignores(path)
        ]

    def ignored(self, new: dict[str, bool]) -> set[str]:
        """Returns the ignored ones among `new`, which maps a path to whether it is a folder."""
        try:
            return self._ignored(new)
        except GitFailed:  # Git refuses a path below a link, or in a submodule that is not checked out.
            return set()

    def _subfolders(self, folder: str) -> list[str]:
        try:
            found = [
                path for path, entry in self._disk.entries(folder) if entry.is_dir(follow_symlinks=False)
            ]
        except OSError:  # Such as a path that is too long. Git passes over it too.
            return []
        self.nested += [path for path in found if folder and paths.name(path) == ".git"]
        return [path for path in found if paths.name(path) not in RESERVED]

    def _is_unscanned_repository(self, folder: str) -> bool:
        if is_unscanned := not self._submodules and self._disk.is_repository(folder):
            self.nested.append(folder)
        return is_unscanned

    def _read_own_rules(self, path: str) -> bytes | None:
        """Reads a `.graphifyignore`. Below the root, one counts only if git would list it."""
        rules = self._disk.read(path)
        return None if rules and path != IGNORE_FILE and self._ignored_by_git({path: False}) else rules

    def _ignored(self, asked: dict[str, bool], *options: str) -> set[str]:
        rest = {path: folder for path, folder in asked.items() if not self._own_rules.ignores(path, folder)}
        for_git = {path: folder for path, folder in rest.items() if not self._overrides_git(path, folder)}
        return (asked.keys() - rest.keys()) | self._ignored_by_git(for_git, *options)

    def _overrides_git(self, path: str, is_folder: bool) -> bool:
        return self._own_rules.brings_in(path, is_folder) or (is_folder and self._own_rules.leads_in(path))

    def _ignored_by_git(self, asked: dict[str, bool], *options: str) -> set[str]:
        ignored = set()
        for_git = defaultdict(list)
        for path, is_folder in asked.items():
            owner = self._repository_of(paths.parent(path))
            if owner or self._root.repository:
                for_git[owner].append(path[len(owner) :].lstrip("/"))
            elif self._rules_outside_git.ignores(path, is_folder):
                ignored.add(path)
        for owner, below in for_git.items():
            repository = os.fsdecode(self._disk.locate(owner))
            ignored.update(paths.child(owner, path) for path in check_ignore(repository, below, *options))
        return ignored

    def _repository_of(self, folder: str) -> str:
        """Returns the nested repository whose rules hold in the folder, or else the root."""
        if folder not in self._repositories:
            nested = self._submodules and self._disk.is_repository(folder)
            self._repositories[folder] = folder if nested else self._repository_of(paths.parent(folder))
        return self._repositories[folder]
