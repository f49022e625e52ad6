"""The watcher's lock and state file. It holds the lock for life, so `status` cannot miss its death."""

import json
import os
from contextlib import suppress
from typing import NamedTuple

from graphify.model.errors import GraphifyError, WriteError
from graphify.sources.root import Root
from graphify.store import folder
from graphify.store.lock import Lock, is_locked

WATCHER_LOCK = "watch.lock"
# What the watcher last said of itself. A watcher that is asked to stop removes it.
WATCHER_STATE = "watch.json"

# Someone who only asks whether a watcher runs holds the lock for a moment.
_LOCK_TIMEOUT_SECONDS = 1.0
# The state is overwritten in place and never grows, so that it can still tell of a full disk.
_STATE_BYTES = 4096
_FAILURE_CHARACTERS = 300


class AlreadyWatched(GraphifyError):
    def __init__(self, root: str) -> None:
        super().__init__(f"another `graphify watch` already keeps {root} current; use that one, or stop it")


class WatcherLock:
    """Makes a process the one watcher of a root, and records its state."""

    def __init__(self, output: str) -> None:
        self._output = output
        self._state_file = os.path.join(output, WATCHER_STATE)
        self._lock = Lock(os.path.join(output, WATCHER_LOCK))
        self._recorded: bytes | None = None

    def acquire(self) -> None:
        self._lock.release()
        self._recorded = None
        try:
            folder.prepare(self._output)
            self._lock.acquire(_LOCK_TIMEOUT_SECONDS)
        except WriteError:
            raise AlreadyWatched(os.path.dirname(self._output)) from None
        except OSError as error:
            raise WriteError(f"cannot write to {self._output}: {error.strerror}; put that right") from error

    def is_held(self) -> bool:
        return self._lock.is_held()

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
        """Releases the lock. Unless the watcher stopped `as_asked`, the state file stays as a record."""
        if as_asked and self.is_held():
            with suppress(OSError):
                os.unlink(self._state_file)
        self._lock.release()


class WatcherHealth(NamedTuple):
    running: bool
    # `events` or `polling`, while it runs.
    mode: str | None
    # Why its latest update failed, until one succeeds; or why it ended, if it was not asked to.
    last_failure: str | None


def watcher_health(root: Root) -> WatcherHealth:
    """Reads whether a watcher runs on the root, and how it fares. Writes nothing."""
    running = is_locked(os.path.join(root.output, WATCHER_LOCK))
    state = _state(os.path.join(root.output, WATCHER_STATE))
    if running:
        return WatcherHealth(True, state.get("mode"), state.get("failure"))
    return WatcherHealth(False, None, state.get("failure", "it was killed, or crashed") if state else None)


def _state(path: str) -> dict[str, str]:
    try:
        state = json.loads(folder.read(path) or b"{}")
    except (ValueError, RecursionError):
        return {}
    fields = state.items() if isinstance(state, dict) else ()
    return {key: value for key, value in fields if isinstance(value, str)}
