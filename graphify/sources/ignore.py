"""Which paths are never scanned, and ignore files in gitignore syntax."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from graphify.model import paths, text
from graphify.model.wildcards import without_backtracking

IGNORE_FILE = ".graphifyignore"
RECORDS = ".graphify-reviews"

# Git's folder, our output, our users' review records, and the output of the tool that shares our name.
# Jupyter keeps a copy of each file that it has open.
RESERVED = frozenset({".git", ".graphify", RECORDS, "graphify-out", ".ipynb_checkpoints"})

# What git's `[[:digit:]]` and its like stand for. pathspec does not know them.
_CLASSES = {
    "alnum": "0-9A-Za-z", "alpha": "A-Za-z", "blank": " \t", "cntrl": "\1-\37\177", "digit": "0-9",
    "graph": "0-~!-.", "lower": "a-z", "print": "0-~ -.", "punct": ":-@!-.[-`{-~", "space": " \t\n\r",
    "upper": "A-Z", "xdigit": "0-9A-Fa-f",
}  # fmt: skip
_CLASS = re.compile(rf"\[:({'|'.join(_CLASSES)}):\](?=[^\]/]{{0,100}}\])")
# A `!` rule leads into this many folders at most.
_MAX_FOLDERS = 100

# Gives the content of the file at a path, or None if there is no such file.
Reader = Callable[[str], bytes | None]


class _Rule(NamedTuple):
    pattern: re.Pattern[str]
    ignores: bool
    folders_only: bool
    # For a `!` rule with a path, the patterns of the folders on the way: `a` and `a/b` for `!a/b/c`.
    above: tuple[re.Pattern[str], ...] = ()


class IgnoreRules:
    """The ignore files of one name, in every folder. The last rule of the nearest one decides."""

    def __init__(self, name: str, read: Reader) -> None:
        self._name = name
        self._read = read
        self._rules: dict[str, tuple[_Rule, ...]] = {}
        self._folders = {"": False}
        self._brought_folders = {"": False}

    def ignores(self, path: str, is_folder: bool = False) -> bool:
        if is_folder and path in self._folders:
            return self._folders[path]
        ignored = self.ignores(paths.parent(path), True) or next(self._verdicts(path, is_folder), False)
        if is_folder:
            self._folders[path] = ignored
        return ignored

    def brings_in(self, path: str, is_folder: bool = False) -> bool:
        """Tells whether a `!` rule names the path or a folder above it, and so overrides git.

        One that is an exception to another rule of these files is only that. So `*`, `!*/` and `!*.py` mean
        the project's Python files, and not those of a virtual environment too.
        """
        if is_folder and path in self._brought_folders:
            return self._brought_folders[path]
        brought = self.brings_in(paths.parent(path), True) or set(self._verdicts(path, is_folder)) == {False}
        if is_folder:
            self._brought_folders[path] = brought
        return brought

    def leads_in(self, folder: str) -> bool:
        """Tells whether the folder is on the way to what a `!` rule names, as `a` is for `!a/b/`."""
        return any(way.search(below) for rule, below in self._rules_above(folder) for way in rule.above)

    def _verdicts(self, path: str, is_folder: bool) -> Iterator[bool]:
        """Yields for each rule that matches the path whether it ignores it. The first decides."""
        for rule, below in self._rules_above(path):
            if (is_folder or not rule.folders_only) and rule.pattern.search(below):
                yield rule.ignores

    def _rules_above(self, path: str) -> Iterator[tuple[_Rule, str]]:
        """Yields the rules that bear on a path, each with the part of the path that it is matched against."""
        for folder in paths.ancestors(path):
            if folder not in self._rules:
                self._rules[folder] = _rules(self._read(paths.child(folder, self._name)))
            below = (path[len(folder) + 1 :] if folder else path) + "\0"
            for rule in self._rules[folder]:
                yield rule, below


def drop_ignored(listed: Iterable[str], read: Reader) -> list[str]:
    """Returns the paths that are neither reserved nor named by a `.graphifyignore`."""
    kept = [
        path
        for path in listed
        if ("graphify" not in path and ".ipynb_" not in path) or RESERVED.isdisjoint(path.split("/")[:-1])
    ]
    ignore_files = {path for path in kept if path.endswith(IGNORE_FILE)}
    # The one at the root counts even where git ignores it, so that it can be kept private.
    if not ignore_files and read(IGNORE_FILE) is None:
        return kept
    ignore_files.add(IGNORE_FILE)
    rules = IgnoreRules(IGNORE_FILE, lambda path: read(path) if path in ignore_files else None)
    return [path for path in kept if not rules.ignores(path)]


def has_negation(listed: Iterable[str], read: Reader) -> bool:
    """Tells whether the root's `.graphifyignore`, or one among the paths, has a `!` rule."""
    ignore_files = {IGNORE_FILE, *(path for path in listed if path.endswith(IGNORE_FILE))}
    return any(not rule.ignores for path in ignore_files for rule in _rules(read(path)))


@lru_cache(maxsize=256)
def _rules(data: bytes | None) -> tuple[_Rule, ...]:
    """Parses an ignore file into its rules, the last line first."""
    if not data:
        return ()
    try:
        # As in paths, bytes that are not UTF-8 become surrogates, so a rule can name such a file.
        content = text.decode(data, errors="surrogateescape")
    except UnicodeDecodeError:  # Broken UTF-16 cannot be escaped in that way.
        content = text.decode(data, errors="replace")
    return tuple(filter(None, map(_rule, reversed(re.split("[\r\n]", content)))))


def _rule(line: str) -> _Rule | None:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    if not line.endswith("\\ "):
        line = line.rstrip(" ")
    if not line.strip("!/") or line.endswith("\\"):
        return None
    # pathspec's patterns also match all that lies below a match, which lets `!folder` bring back files
    # that git would not. Ending both pattern and path with NUL makes a rule match the path itself only.
    glob = _CLASS.sub(lambda found: _CLASSES[found[1]], line.removesuffix("/"))
    if glob.lstrip("!") == "**" or glob.endswith("/**"):
        glob += "/*"
    try:
        source, ignores = GitIgnoreSpecPattern.pattern_to_regex(glob + "\0")
        if not source:
            return None
        above = (
            () if ignores else tuple(rule.pattern for rule in map(_rule, _folders_above(glob[1:])) if rule)
        )
        # Python warns of classes such as `[a&&b]`, which it may one day read in another way.
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            pattern = re.compile(without_backtracking(source), re.DOTALL)
        return _Rule(pattern, bool(ignores), line.endswith("/"), above)
    except (ValueError, re.error):
        return None  # As in git, a malformed pattern matches nothing.


def _folders_above(glob: str) -> list[str]:
    """Returns a pattern for each folder that a glob spells out. A leading `**` spells out none."""
    steps = glob.lstrip("/").split("/")[: _MAX_FOLDERS + 1]
    return ["/" + folder for folder in paths.ancestors("/".join(steps)) if folder not in ("", "**")]
