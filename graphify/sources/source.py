"""What the reconciler reads from: the working tree, or a commit."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from graphify.model.records import FileRecord


class Content(NamedTuple):
    """A file that has been examined, and the way to its bytes."""

    # The status `parsed` here stands for "read, and fit to be parsed".
    record: FileRecord
    # Gives the bytes that were hashed. A source that knows hashes reads only when this is called.
    load: Callable[[], bytes] = bytes
    # How many bytes `load` keeps in memory.
    size: int = 0


class Source(Protocol):
    def listing(self, stored: Mapping[str, FileRecord]) -> dict[str, bytes]:
        """Returns every visible path with its stamp. `stored` are the files as of the last update."""

    def examine(self, path: str, stamp: bytes) -> Content:
        """Returns the hash of a listed file, or why it is not to be parsed."""


def content_hash(data: bytes) -> str:
    """Returns the id that git gives the bytes under SHA-1, so that a commit's files need no hashing."""
    from hashlib import sha1

    return sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def too_large(stamp: bytes, limit: int) -> Content:
    return Content(FileRecord(stamp, "", "skipped", f"larger than max_file_bytes ({limit})"))


def symbolic_link(stamp: bytes) -> Content:
    return Content(FileRecord(stamp, "", "skipped", "symbolic link"))
