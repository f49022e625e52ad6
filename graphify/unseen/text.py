"""Searches the text that may name code and has no edges: strings, markup and files that were not parsed."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from graphify.model.frameworks import TEMPLATE
from graphify.model.records import FileRecord
from graphify.registry.formats import format_of
from graphify.registry.loading import read_text
from graphify.store.database import Store
from graphify.unseen.files import purpose_of

# Returns the bytes of a visible file, or None if it cannot be read.
Reader = Callable[[str], bytes | None]
# A `string` is a literal or markup in a parsed file. Any other text is a whole `unread` file.
Place = Literal["string", "unread"]

# Lists of dependencies name only other people's code.
_LOCK_FILE = re.compile(r"(\.lock|-lock\.json|-lock\.yaml|\.lock\.json|(^|/)go\.sum)$")
# A snapshot, page or export that was saved in the project names everything, and uses nothing.
_OWN_OUTPUT = re.compile(
    rb'\A\{\s*"directed": ?true,\s*"multigraph"|<title>graphify</title>|\Adigraph graphify|\Aflowchart LR'
    rb'|<key id="n\.label"|\Aid:ID,:LABEL|\A:START_ID,'
)
_WORD = re.compile(r"[\w$]+", re.ASCII)
# Turns all but words and line ends into spaces.
_ONLY_WORDS = bytes(byte if byte == 10 or _WORD.match(chr(byte)) else 32 for byte in range(256))


class Passage(NamedTuple):
    """The unlinked text of one file, in UTF-8. Each line has the number that it has in the file."""

    path: str
    place: Place
    text: bytes


class Mention(NamedTuple):
    """A line of unlinked text that holds a name."""

    path: str
    line: int
    place: Place
    # The whole line.
    text: bytes = b""


class UnlinkedText:
    """The unlinked text of a project. Unread files are opened on the first search, and then kept."""

    def __init__(self, store: Store, read: Reader) -> None:
        self._store = store
        self.read = read

    @cached_property
    def strings(self) -> list[Passage]:
        return [Passage(path, "string", data) for path, data in self._store.all_strings().items()]

    @cached_property
    def templates(self) -> frozenset[str]:
        """The paths of the templates that were read. Their attributes and scripts still have no edges."""
        return frozenset(self._store.declarers(TEMPLATE))

    @cached_property
    def outlined(self) -> frozenset[str]:
        """The paths of the files that are only outlined. None of their text has an edge."""
        return frozenset(path for path, record in self._files.items() if record.outlined_as)

    @cached_property
    def _files(self) -> dict[str, FileRecord]:
        return self._store.files()

    @cached_property
    def unread(self) -> list[Passage]:
        """The code and data that was not parsed, or only in part, as templates and outlines are."""
        passages = []
        for path, record in self._files.items():
            if (path in self.templates or _may_name_code(path, record)) and (data := self.read(path)):
                source = read_text(format_of(path), data)
                if source and not _OWN_OUTPUT.search(source, 0, 1000):
                    passages.append(Passage(path, "unread", source))
        return passages

    def mentions(self, name: str) -> Iterator[Mention]:
        """Yields the lines that hold the name as a whole word, strings first."""
        wanted = name.encode("utf-8", "replace")
        pattern = re.compile(rb"%b(?<![\w$]%b)(?![\w$])" % ((re.escape(wanted),) * 2))
        for passage in (*self.strings, *self.unread):
            if wanted in passage.text:
                lines = enumerate(passage.text.split(b"\n"), 1)
                yield from (
                    Mention(passage.path, at, passage.place, line)
                    for at, line in lines
                    if pattern.search(line)
                )

    def mentions_of(self, names: Collection[str]) -> dict[str, list[Mention]]:
        """Returns the `mentions` of each name. Plain words, however many, take one pass over the text."""
        found = {name: [] if _WORD.fullmatch(name) else list(self.mentions(name)) for name in names}
        words = {name.encode() for name in names if _WORD.fullmatch(name)}
        for passage in (*self.strings, *self.unread) if words else ():
            for at, line, name in _lines_with(words, passage.text):
                found[name].append(Mention(passage.path, at, passage.place, line))
        return found


def _lines_with(words: set[bytes], source: bytes) -> Iterator[tuple[int, bytes, str]]:
    """Yields the number and the text of each line that holds one of the words, with that word."""
    spaced = source.translate(_ONLY_WORDS)
    if present := words.intersection(spaced.split()):
        lines = source.split(b"\n")
        for at, own in enumerate(spaced.split(b"\n")):
            if own and (found := present.intersection(own.split())):
                for word in sorted(found):
                    yield at + 1, lines[at], word.decode()


def _may_name_code(path: str, record: FileRecord) -> bool:
    if record.outlined_as:
        return True
    format = format_of(path)
    # A file with no format of its own was parsed because the settings add its suffix.
    if record.status == "parsed" and (format is None or format.linker):
        return False
    return purpose_of(path) in ("code", "data") and not _LOCK_FILE.search(path)
