"""Failures that are told to the user in one line, each with its exit status."""


class GraphifyError(Exception):
    """Bad input or set-up. The message names the cause and the way out."""

    exit_status = 2


class AmbiguousName(GraphifyError):
    """A name matches several things."""

    exit_status = 3


class NoMatch(GraphifyError):
    """A name matches nothing."""

    exit_status = 4


class WriteError(GraphifyError):
    """The output could not be written, or the wait for the lock timed out."""

    exit_status = 5
