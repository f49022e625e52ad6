"""What is known of each file, and what a run reports. Light to import: a run with no work needs no more."""

from collections.abc import Callable, Mapping
from operator import attrgetter, countOf
from typing import Literal, NamedTuple

# `listed` is a visible file that was not read: only its presence counts.
FileStatus = Literal["listed", "parsed", "partial", "skipped", "unreadable", "crashed"]

HAS_FACTS: tuple[FileStatus, ...] = ("parsed", "partial")
# These make the graph incomplete, and are tried again by every run.
FAILED: tuple[FileStatus, ...] = ("unreadable", "crashed")

# The one reason for which linking, and not extraction, skips a file.
FOREIGN_MARKUP = "a template of a framework that the project is not seen to use"
# The `reason` of an outlined file starts with this and its language.
OUTLINED_AS = "only outlined as "

# Told the phase, how many files are done and how many there are.
Progress = Callable[[str, int, int], None]


class FileRecord(NamedTuple):
    # While the source gives the same stamp, the content is the same. Empty promises nothing.
    stamp: bytes = b""
    # Git's SHA-1 blob id of the bytes that were read. Empty if none were.
    hash: str = ""
    status: FileStatus = "listed"
    reason: str = ""

    @property
    def outlined_as(self) -> str:
        """Returns the file's language if it is only outlined, and else nothing."""
        is_outlined = self.reason.startswith(OUTLINED_AS)
        return self.reason.removeprefix(OUTLINED_AS).partition(";")[0] if is_outlined else ""

    def is_same_but_for_stamp(self, other: "FileRecord") -> bool:
        return (self.hash, self.status, self.reason) == (other.hash, other.status, other.reason)


LISTED = FileRecord()
# The hash of a listed file with no suffix, whose first line is no script's. Its stamp is kept.
NO_SCRIPT = "-"


def count_read(files: Mapping[str, FileRecord]) -> int:
    return len(files) - countOf(map(attrgetter("status"), files.values()), "listed")


class Problem(NamedTuple):
    """A file that is not wholly in the graph."""

    path: str
    # `partial`, `skipped`, `unreadable` or `crashed`.
    status: FileStatus
    reason: str


class Summary(NamedTuple):
    """What one update did. Read its fields by name: later releases may add some."""

    # The graph was built from nothing.
    full: bool
    # Numbers of files.
    parsed: int
    cached: int
    relinked: int
    removed: int
    # The size of the graph afterwards.
    files: int
    nodes: int
    edges: int
    # The source and configuration files that were added, changed or removed.
    changed: tuple[str, ...]
    problems: tuple[Problem, ...]
    # Repairs and other things that the user should hear of, one line each.
    notices: tuple[str, ...]
    generation: int
    git_head: str | None
    seconds: float

    @property
    def incomplete(self) -> bool:
        return any(problem.status in FAILED for problem in self.problems)
