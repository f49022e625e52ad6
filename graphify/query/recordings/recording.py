"""A recording, and the one file in which it is kept."""

import gzip
import os
import zlib
from collections.abc import Iterator
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from graphify.model import ids
from graphify.model.errors import GraphifyError
from graphify.revisions.snapshot import write_file
from graphify.sources.root import OUTPUT
from graphify.store import folder

FORMAT = 1
FILE = f"{OUTPUT}/recording.json.gz"


class Symbol(Struct, omit_defaults=True):
    """A definition or a file as it was in the recorded run."""

    fingerprint: str
    # Hashes of the ids that it had edges to, and of the names in its unresolved calls.
    links: list[int] = []
    # As in `Body`.
    head: str = ""
    # The tests that ran it, as a hexadecimal number. Bit `n` stands for `Recording.tests[n]`.
    tests: str = "0"
    # Why `tests` may not be all the tests that depend on it. Empty if they are.
    doubt: str = ""


class Recording(Struct):
    format: int
    # The commit that was checked out, and the time of the run in seconds since 1970.
    commit: str | None
    time: Annotated[int, Meta(ge=0, lt=2**34)]
    # As the runner names them, without parameters. A file stands for tests in it that have no definition.
    tests: list[str]
    # Those that got no further than their set-up.
    skipped: set[str]
    # Every node of the traced language, whether or not it was measured.
    symbols: dict[str, Symbol]
    # The content hash of each file of that language, and of each file of unread code, by id.
    hashes: dict[str, str]
    # The ids of the files in which something ran.
    measured: set[str]
    # The ids of those that were watched, and in which nothing ran.
    idle: set[str]

    def tests_of(self, symbol_id: str) -> list[str]:
        symbol = self.symbols.get(symbol_id)
        return [self.tests[at] for at in set_bits(int(symbol.tests, 16))] if symbol else []

    def covers(self, node_id: str) -> bool:
        return ids.file_of(node_id) in self.measured


class _Version(Struct):
    format: int


class UnusableRecording(GraphifyError):
    """The file is there, and cannot be read."""


def set_bits(number: int) -> Iterator[int]:
    """Yields the positions of a number's ones, lowest first."""
    while number:
        lowest = number & -number
        yield lowest.bit_length() - 1
        number ^= lowest


def load(root: str) -> Recording | None:
    """Returns the root's recording, or None if it has none."""
    again = "import one again with `graphify coverage import`"
    try:
        with open(os.path.join(root, FILE), "rb") as file:
            data = gzip.decompress(file.read())
        if msgspec.json.decode(data, type=_Version).format > FORMAT:
            raise UnusableRecording(f"{FILE} is from a newer release; upgrade graphify, or {again}")
        recording = msgspec.json.decode(data, type=Recording)
        if any(int(each.tests, 16) >> len(recording.tests) for each in recording.symbols.values()):
            raise ValueError("it refers to a test that it does not list")
    except FileNotFoundError:
        return None
    except (OSError, EOFError, zlib.error, msgspec.MsgspecError, RecursionError, ValueError) as error:
        raise UnusableRecording(f"{FILE} is damaged ({error}); {again}") from None
    return recording


def save(root: str, recording: Recording) -> None:
    """Replaces the root's recording in one step."""
    folder.prepare(os.path.join(root, OUTPUT))
    data = msgspec.json.encode(recording, order="deterministic")
    write_file(os.path.join(root, FILE), [gzip.compress(data, compresslevel=6, mtime=0)])


def forget(root: str) -> bool:
    """Deletes the root's recording, and tells whether there was one."""
    folder.refuse_links(os.path.join(root, OUTPUT))
    existed = os.path.exists(path := os.path.join(root, FILE))
    folder.remove(path)
    return existed
