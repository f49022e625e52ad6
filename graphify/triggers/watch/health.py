"""Whether a watcher runs on a root. The watcher holds a lock for life, so its death cannot be missed."""

import json
import os
from typing import NamedTuple

from graphify.sources.root import Root
from graphify.store import folder
from graphify.store.lock import is_locked

WATCHER_LOCK = "watch.lock"
# What the watcher last said of itself. A watcher that is asked to stop removes it.
WATCHER_STATE = "watch.json"


class WatcherHealth(NamedTuple):
    running: bool
    # `events` or `polling`, while it runs.
    mode: str | None
    # Why its latest update failed, until one succeeds; or why it ended, if it was not asked to.
    last_failure: str | None


def watcher_health(root: Root) -> WatcherHealth:
    """Writes nothing."""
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
