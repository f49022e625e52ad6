"""Leaves the terminal, yields the processor, and runs a command within a time limit."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import NamedTuple

from graphify.sources.process import environment

_NICENESS = 10


class Ended(NamedTuple):
    # None if the time ran out.
    status: int | None
    said: str


if sys.platform == "win32":

    def detach() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)

    _FLAGS = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
    _GROUP = None

    def _kill(process: "subprocess.Popen[bytes]") -> None:
        process.kill()  # Its parsers end when their pipes close.
else:

    def detach() -> None:
        with suppress(OSError):
            os.nice(max(0, _NICENESS - os.nice(0)))
        with suppress(OSError):
            os.setsid()
            if sys.platform == "linux":
                # Linux shares the processor between sessions first, whatever their processes' niceness.
                with open("/proc/self/autogroup", "w") as file:
                    file.write(str(_NICENESS))

    _FLAGS = 0
    _GROUP = 0

    def _kill(process: "subprocess.Popen[bytes]") -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


def run(command: list[str], seconds: float) -> Ended:
    """The command and all that it started are gone when this returns or raises."""
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=environment(),
        creationflags=_FLAGS,
        process_group=_GROUP,
    ) as process:
        try:
            said = process.communicate(timeout=seconds)[0]
            return Ended(process.returncode, said.decode(errors="replace"))
        except subprocess.TimeoutExpired as expired:
            return Ended(None, (expired.output or b"").decode(errors="replace"))
        finally:
            if process.returncode is None:
                _kill(process)
