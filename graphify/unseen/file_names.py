"""Finds the unlinked text that names a file: by its path, or by the dotted name of its module."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from graphify.model import paths
from graphify.registry.conventions import conventions_of, module_parts
from graphify.unseen.text import Mention, UnlinkedText

_PATH_OR_DOTTED_NAME = re.compile(r"[\w$@+./:\[\]-]+")
_QUOTED = re.compile(r"""["']([\w.-]+)(?=["'])""")
_SEPARATOR = re.compile(r"[./:]")
_WORD = re.compile(r"[\w$]+")


class FileMention(NamedTuple):
    """A line that names a file."""

    file: str
    mention: Mention
    written: str
    # False where it goes on to name something inside the module, as `shop.prices.total` does.
    is_whole: bool


def file_mentions(unlinked: UnlinkedText, files: Collection[str]) -> Iterator[FileMention]:
    """Yields the lines that may name one of the files. A short name, such as `main.py`, may fit several."""
    spellings = _Spellings(files)
    lines = {
        (each.path, each.line): each
        for found in unlinked.mentions_of(spellings.words).values()
        for each in found
    }
    for _, mention in sorted(lines.items()):
        line = mention.text.decode(errors="replace").replace("\\\\", "/").replace("\\", "/")
        quoted = set(_QUOTED.findall(line))
        for written in dict.fromkeys(each.strip("[]") for each in _PATH_OR_DOTTED_NAME.findall(line)):
            written = written.rstrip(".:")
            if written not in quoted and not _SEPARATOR.search(written):
                continue
            for file, is_whole in spellings.named_by(written, paths.parent(mention.path)):
                if file != mention.path:
                    yield FileMention(file, mention, written, is_whole)


class _Spellings:
    """The ways in which some files may be named."""

    def __init__(self, files: Collection[str]) -> None:
        # Every spelling holds one of these.
        self.words: set[str] = set()
        self._by_path_end: dict[str, list[str]] = {}
        self._by_dotted_name: dict[str, list[str]] = {}
        # Whole paths, also without the suffix or the name of an index file, as a relative import has them.
        self._by_module_path: dict[str, list[str]] = {}
        for file in files:
            folders, parts = file.split("/"), module_parts(file)
            self.words.update(_WORD.findall(folders[-1])[:1], _WORD.findall("".join(parts[-1:]))[:1])
            for start in range(len(folders)):
                self._by_path_end.setdefault("/".join(folders[start:]), []).append(file)
            for spelling in {file, file.rpartition(".")[0], "/".join(parts)}:
                self._by_module_path.setdefault(spelling, []).append(file)
            for name in _dotted_names(file, parts):
                self._by_dotted_name.setdefault(name, []).append(file)

    def named_by(self, written: str, folder: str) -> list[tuple[str, bool]]:
        """Returns the files that a word in a file of `folder` may name, each with `is_whole`."""
        if found := self._by_path(written, folder):
            return [(file, True) for file in found]
        if "/" in written:
            return []
        parts = re.split(r"[.:]+", written)
        for end in range(len(parts), 0, -1):
            if found := self._by_dotted_name.get(".".join(parts[:end]), []):
                return [(file, end == len(parts)) for file in found]
        return []

    def _by_path(self, written: str, folder: str) -> list[str]:
        if written.startswith(("./", "../")) and (
            found := self._by_module_path.get(paths.join(folder, written))
        ):
            return found
        # The start may be a URL or a variable, and `:12` or `:main` may follow.
        steps = written.split("/")
        steps[-1] = steps[-1].partition(":")[0]
        named = [step for step in steps if step not in ("", ".", "..")]
        for start in range(max(len(named) - 1, 1)):
            if found := self._by_path_end.get("/".join(named[start:])):
                return found
        # A folder that is served or copied under another name.
        at_top = self._by_path_end.get(steps[-1], [])
        return [file for file in at_top if "/" not in file]


def _dotted_names(file: str, parts: list[str]) -> list[str]:
    """Returns the ends of a module's name. One word alone is too common, unless it is a top-level module."""
    if not conventions_of(file).reach.loads_by_name:
        return []
    is_top_level = parts[:-1] in ([], ["src"])
    return [".".join(parts[start:]) for start in range(len(parts) - (not is_top_level))]
