"""Makes a process the one watcher of a root, and records how it fares for `health` to read."""

import json
import os
from contextlib import suppress

from graphify.model.errors import GraphifyError, WriteError
from graphify.store import folder
from graphify.store.lock import Lock
from graphify.triggers.watch.health import WATCHER_LOCK, WATCHER_STATE

# Someone who only asks whether a watcher runs holds the lock for a moment.
_PATIENCE_SECONDS = 1.0
# The state is overwritten in place and never grows, so that it can still tell of a full disk.
_STATE_BYTES = 4096
_FAILURE_CHARACTERS = 300


class AlreadyWatched(GraphifyError):
    def __init__(self, root: str) -> None:
        super().__init__(f"another `graphify watch` already keeps {root} current; use that one, or stop it")


class Claim:
    def __init__(self, output: str) -> None:
        self._output = output
        self._lock_file = os.path.join(output, WATCHER_LOCK)
        self._state_file = os.path.join(output, WATCHER_STATE)
        self._lock = Lock(self._lock_file)
        self._locked: os.stat_result | None = None
        self._recorded: bytes | None = None

    def take(self) -> None:
        self._lock.release()
        self._locked = self._recorded = None
        try:
            folder.prepare(self._output)
            self._lock.acquire(_PATIENCE_SECONDS)
            self._locked = os.stat(self._lock_file)
        except WriteError:
            raise AlreadyWatched(os.path.dirname(self._output)) from None
        except OSError as error:
            raise WriteError(f"cannot write to {self._output}: {error.strerror}; put that right") from error

    def is_held(self) -> bool:
        """It is lost when the output folder is deleted."""
        try:
            return self._locked is not None and os.path.samestat(self._locked, os.stat(self._lock_file))
        except OSError:
            return False

    def record(self, mode: str, failure: str | None) -> None:
        state = {"pid": os.getpid(), "mode": mode, "failure": failure and failure[:_FAILURE_CHARACTERS]}
        data = json.dumps(state).encode().ljust(_STATE_BYTES - 1) + b"\n"
        if data != self._recorded and self.is_held():
            flags = os.O_WRONLY | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
            with suppress(OSError), open(os.open(self._state_file, flags, 0o666), "wb", buffering=0) as file:
                file.write(data)
                file.truncate()
                self._recorded = data

    def release(self, *, as_asked: bool) -> None:
        if as_asked and self.is_held():
            with suppress(OSError):
                os.unlink(self._state_file)
        self._lock.release()
        self._locked = None
