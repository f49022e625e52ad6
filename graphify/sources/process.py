"""The one way to run a child process with a timeout."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

# Git sets these for its hooks. Inherited, they would point a command at another tree or index.
_HOOK_VARIABLES = frozenset(
    {
        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
        "GIT_COMMON_DIR",
        "GIT_DIR",
        "GIT_GRAFT_FILE",
        "GIT_IMPLICIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_INTERNAL_SUPER_PREFIX",
        "GIT_NAMESPACE",
        "GIT_OBJECT_DIRECTORY",
        "GIT_PREFIX",
        "GIT_QUARANTINE_PATH",
        "GIT_SHALLOW_FILE",
        "GIT_WORK_TREE",
    }
)
# The time between SIGTERM and SIGKILL.
_GRACE_SECONDS = 2
_STDERR_BYTES = 16 << 10


class Outcome(NamedTuple):
    """How a child process ended, and what it printed."""

    # None if it timed out, and negative if a signal ended it.
    status: int | None
    timeout: float
    seconds: float
    stdout: bytes
    # Only the last 16 KiB are kept.
    stderr: str

    def failure(self) -> str:
        """Describes the ending, in words that follow the command's name."""
        if self.status is None:
            return f"was stopped at its ceiling of {self.timeout:g} s, after {self.seconds:.1f} s"
        if self.status < 0:
            return f"was ended by signal {-self.status}"
        return f"exited with status {self.status}"

    def last_stderr_line(self) -> str:
        return self.stderr.strip().rpartition("\n")[2].removeprefix("graphify: error: ")


def environment() -> dict[str, str]:
    """Returns the environment for a child process. Git run in it neither locks nor refreshes its index."""
    kept = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    return {**kept, "GIT_OPTIONAL_LOCKS": "0"}


def run_process(
    command: str | Sequence[str | bytes],
    timeout: float,
    *,
    folder: str | None = None,
    feed: bytes = b"",
    env: Mapping[str, str] | None = None,
    stdout_to_stderr: bool = False,
    low_priority: bool = False,
) -> Outcome:
    """Runs a command, through the shell if it is a string. Its whole process group is gone afterwards.

    A `low_priority` child stays in the caller's session, and so shares the priority that the session has.
    """
    from tempfile import TemporaryFile

    flags = 0
    if sys.platform == "win32" and low_priority:
        flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
    # Files, not pipes: a process that has left the group could hold a pipe open for ever.
    with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
        stdin.write(feed)
        stdin.seek(0)
        started = time.monotonic()
        process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env=env or environment(),
            stdin=stdin,
            stdout=stderr if stdout_to_stderr else stdout,
            stderr=stderr,
            start_new_session=not low_priority,
            process_group=0 if low_priority and sys.platform != "win32" else None,
            creationflags=flags,
        )
        try:
            # `process.wait(timeout)` polls, and would notice the end up to 50 ms late.
            waiter = threading.Thread(target=process.wait, daemon=True)
            waiter.start()
            waiter.join(min(timeout, threading.TIMEOUT_MAX))
            status = process.returncode
        finally:
            _end_group(process)
        stdout.seek(0)
        stderr.seek(max(0, stderr.seek(0, os.SEEK_END) - _STDERR_BYTES))
        seconds = time.monotonic() - started
        return Outcome(status, timeout, seconds, stdout.read(), stderr.read().decode(errors="replace"))


def _end_group(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            try:
                os.killpg(process.pid, signal.SIGTERM)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_GRACE_SECONDS)
            finally:
                os.killpg(process.pid, signal.SIGKILL)
    process.wait()
