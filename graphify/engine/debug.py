"""What `--debug` adds on stderr: the time of each phase, tracebacks, and the evaluations that were cut short.

The switch is an environment variable, so that it reaches workers, hooks and programs that use the API.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from graphify.model.cuts import take_cuts
from graphify.model.printing import counted, printable

VARIABLE = "GRAPHIFY_DEBUG"


def is_on() -> bool:
    return os.environ.get(VARIABLE, "") not in ("", "0")


def say(*lines: str) -> None:
    """Prints the lines if debugging is on. One write keeps them together when several workers print."""
    if is_on() and sys.stderr is not None:
        with suppress(OSError):
            sys.stderr.write("".join(f"graphify: debug: {printable(line)}\n" for line in lines))
            sys.stderr.flush()


@contextmanager
def phase(name: str) -> Iterator[None]:
    started = time.monotonic()
    yield
    say(f"{name} took {(time.monotonic() - started) * 1000:.0f} ms")


def print_limits_reached(step: str, path: str) -> None:
    """Prints the limits that were reached since the last call. `step` is "parsing" or "linking"."""
    for limit, count in sorted(take_cuts().items()):
        say(f"{step} {path}: cut short {counted(count, 'time')} by the limit on {limit}")


def describe_failure(step: str, path: str, error: BaseException) -> str:
    """Returns one line about an exception, and prints its traceback if debugging is on."""
    if is_on():
        import traceback

        say(f"{step} {path} failed", *"".join(traceback.format_exception(error)).splitlines())
    return f"{step} failed with {ascii(error)[:200]}"
