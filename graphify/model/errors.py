"""Failures that are told to the user in one line, each with its exit status."""

from collections.abc import Iterable


class GraphifyError(Exception):
    """Bad input or set-up. The message names the cause and the way out."""

    exit_status = 2


class UnresolvedName(GraphifyError):
    def __init__(self, message: str, candidates: Iterable[str] = ()) -> None:
        super().__init__(message)
        # The ids of the nodes that may have been meant.
        self.candidates = tuple(candidates)


class AmbiguousName(UnresolvedName):
    """A name matches several things."""

    exit_status = 3


class NoMatch(UnresolvedName):
    """A name matches nothing."""

    exit_status = 4


class WriteError(GraphifyError):
    """The output could not be written, or the wait for the lock timed out."""

    exit_status = 5


def cannot_write(what: str, error: OSError) -> WriteError:
    """Returns the error for a failed write. `what` completes "cannot write", as a path does."""
    return WriteError(f"cannot write {what}: {error.strerror}; put that right and run again")


class Skip(Exception):
    """Raised by an extractor, with the reason, for content that should not be parsed."""
