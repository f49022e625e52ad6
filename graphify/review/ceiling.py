"""Runs a command under a time limit, and leaves none of its processes behind."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, NamedTuple

from graphify.engine.launch import python_command
from graphify.sources.process import environment

# Between asking a group to end and ending it.
_GRACE_SECONDS = 2
_TAIL_BYTES = 8000


class Ended(NamedTuple):
    # None if it ran into the ceiling.
    status: int | None
    ceiling: float
    seconds: float
    output: bytes
    # The end of what it wrote to stderr.
    complaint: str

    def failure(self) -> str:
        if self.status is None:
            return f"was stopped at its ceiling of {self.ceiling:g} s, after {self.seconds:.1f} s"
        return (
            f"was ended by signal {-self.status}" if self.status < 0 else f"exited with status {self.status}"
        )

    def last_words(self) -> str:
        return self.complaint.strip().rpartition("\n")[2].removeprefix("graphify: error: ")


def run_command(command: str, folder: str, ceiling: float) -> Ended:
    """Through the shell. All that it prints counts as its complaint."""
    with tempfile.TemporaryFile() as log:
        status, seconds = _run(command, folder, ceiling, log, log)
        return Ended(status, ceiling, seconds, b"", _tail(log))


def run_function(function: str, arguments: Sequence[str], ceiling: float) -> Ended:
    """One of ours, named as `module:function`."""
    command = python_command(function, *arguments)
    # Files, not pipes: a process that left the group could hold a pipe open for ever.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as log:
        status, seconds = _run(command, None, ceiling, output, log)
        output.seek(0)
        return Ended(status, ceiling, seconds, output.read(), _tail(log))


def _run(
    command: str | list[str], folder: str | None, ceiling: float, output: IO[bytes], log: IO[bytes]
) -> tuple[int | None, float]:
    started = time.monotonic()
    process = subprocess.Popen(
        command,
        shell=isinstance(command, str),
        cwd=folder,
        env=environment(),
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=log,
        start_new_session=True,
    )
    try:
        status = process.wait(ceiling)
    except subprocess.TimeoutExpired:
        status = None
    finally:
        _end_group(process)
    return status, time.monotonic() - started


def _end_group(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(
                ["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False
            )
    else:
        with suppress(ProcessLookupError, PermissionError):
            try:
                os.killpg(process.pid, signal.SIGTERM)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_GRACE_SECONDS)
            finally:
                os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _tail(log: IO[bytes]) -> str:
    log.seek(max(0, log.seek(0, os.SEEK_END) - _TAIL_BYTES))
    return log.read().decode(errors="replace")
