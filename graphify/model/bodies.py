"""Which lines of a file run when a function is called, as opposed to when the file is loaded."""

from typing import NamedTuple


class Body(NamedTuple):
    """The statements of one function."""

    # The function's qualified name, as in its id.
    name: str
    # Empty if a trace cannot show the call: the body is only a docstring, or stands on the line of its `def`.
    lines: range
    # A fingerprint of its decorators and signature. Empty if it has no decorator that may register it.
    head: str
    # A test runner runs it once for several tests, as it does a session's fixture.
    is_shared_set_up: bool
    # A test runner runs it for tests that do not ask for it.
    is_automatic: bool
    # It keeps a result for later calls, which then run less of it or none.
    is_cached: bool


class Bodies(NamedTuple):
    """What a trace of one file's lines is read with."""

    # A function comes before those that are nested in it.
    functions: list[Body]
    # A line that runs when the file is loaded, and at no other time. It is 0 if there is none.
    loading_line: int
    # A fingerprint of the code outside classes and functions, less the imports whose names the file uses.
    top_level: str
    # The lines that a trace can name: all but blank lines and comments.
    code_lines: frozenset[int]

    def owners(self) -> dict[int, Body]:
        """Maps each line of a body to the innermost function that it belongs to."""
        return {line: body for body in self.functions for line in body.lines}

    def heads(self) -> dict[str, str]:
        """Maps each function's name to its head, or to the heads of all the functions of that name."""
        found: dict[str, str] = {}
        for body in self.functions:
            found[body.name] = found.get(body.name, "") + body.head
        return found
