"""Which paths are never scanned, and ignore files in gitignore syntax."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from graphify.model import paths, text

IGNORE_FILE = ".graphifyignore"

# Git's folder, our output, our users' review records, and the output of the tool that shares our name.
RESERVED = frozenset({".git", ".graphify", ".graphify-reviews", "graphify-out"})

# Gives the content of the file at a path, or None if there is no such file.
Reader = Callable[[str], bytes | None]


class _Rule(NamedTuple):
    pattern: re.Pattern[str]
    ignores: bool
    folders_only: bool


class IgnoreRules:
    """The ignore files of one name, in every folder. The last rule of the nearest one decides."""

    def __init__(self, name: str, read: Reader) -> None:
        self._name = name
        self._read = read
        self._rules: dict[str, list[_Rule]] = {}
        self._folders = {"": False}

    def ignores(self, path: str, is_folder: bool = False) -> bool:
        if is_folder and path in self._folders:
            return self._folders[path]
        ignored = self.ignores(paths.parent(path), True) or self._matches(path, is_folder)
        if is_folder:
            self._folders[path] = ignored
        return ignored

    def _matches(self, path: str, is_folder: bool) -> bool:
        for folder in paths.ancestors(path):
            if folder not in self._rules:
                self._rules[folder] = _rules(self._read(paths.child(folder, self._name)))
            below = path[len(folder) + 1 :] if folder else path
            for rule in self._rules[folder]:
                if (is_folder or not rule.folders_only) and rule.pattern.search(below + "\0"):
                    return rule.ignores
        return False


def drop_ignored(listed: Iterable[str], read: Reader) -> list[str]:
    """Returns the paths that are neither reserved nor named by a `.graphifyignore`."""
    kept = [path for path in listed if "graphify" not in path or RESERVED.isdisjoint(path.split("/")[:-1])]
    ignore_files = {path for path in kept if path.endswith(IGNORE_FILE)}
    # The one at the root counts even where git ignores it, so that it can be kept private.
    if not ignore_files and read(IGNORE_FILE) is None:
        return kept
    ignore_files.add(IGNORE_FILE)
    rules = IgnoreRules(IGNORE_FILE, lambda path: read(path) if path in ignore_files else None)
    return [path for path in kept if not rules.ignores(path)]


def _rules(data: bytes | None) -> list[_Rule]:
    """Parses an ignore file into its rules, the last line first."""
    if not data:
        return []
    try:
        # As in paths, bytes that are not UTF-8 become surrogates, so a rule can name such a file.
        content = text.decode(data, errors="surrogateescape")
    except UnicodeDecodeError:  # Broken UTF-16 cannot be escaped in that way.
        content = text.decode(data, errors="replace")
    return [rule for line in reversed(re.split("[\r\n]", content)) if (rule := _rule(line))]


def _rule(line: str) -> _Rule | None:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    if not line.endswith("\\ "):
        line = line.rstrip(" ")
    if not line.strip("!/") or line.endswith("\\"):
        return None
    # pathspec's patterns also match all that lies below a match, which lets `!folder` bring back files
    # that git would not. Ending both pattern and path with NUL makes a rule match the path itself only.
    glob = line.removesuffix("/")
    if glob.lstrip("!") == "**" or glob.endswith("/**"):
        glob += "/*"
    try:
        source, ignores = GitIgnoreSpecPattern.pattern_to_regex(glob + "\0")
        return _Rule(re.compile(source, re.DOTALL), bool(ignores), line.endswith("/")) if source else None
    except (ValueError, re.error):
        return None  # As in git, a malformed pattern matches nothing.
