"""Keeps events coming: restarts their source when it dies, and falls back to polling when it cannot work."""

import time
from collections import deque
from collections.abc import Callable, Container, Iterable

from graphify.triggers.watch.events import Events, NoEvents, open_events
from graphify.triggers.watch.inbox import Inbox

# This many deaths within this time, and a restart is no cure.
_DEATHS, _WITHIN_SECONDS = 3, 60


class Sentry:
    """It polls until it is opened."""

    def __init__(self, root: str, inbox: Inbox, notice: Callable[[str], None]) -> None:
        self._root = root
        self._inbox = inbox
        self._notice = notice
        self._events: Events | None = None
        self._deaths: deque[float] = deque(maxlen=_DEATHS)

    @property
    def polls(self) -> bool:
        return self._events is None

    @property
    def folders(self) -> Container[str]:
        return self._events.folders if self._events else ()

    def open(self) -> None:
        try:
            self._events = open_events(self._root, self._inbox)
        except NoEvents as cause:
            self._give_up(str(cause))

    def cover(self, folders: Iterable[str]) -> bool:
        """True if something may have changed unseen while a folder had no watch."""
        try:
            return self._events is not None and self._events.cover(folders)
        except NoEvents as cause:
            self._give_up(str(cause))
            return True

    def revive(self) -> bool:
        """True if the source of events was dead."""
        if self._events is None or self._events.is_alive():
            return False
        self._deaths.append(time.monotonic())
        if len(self._deaths) == _DEATHS and self._deaths[-1] - self._deaths[0] < _WITHIN_SECONDS:
            self._give_up("the watching thread keeps dying")
        else:
            self._notice("the watching thread died; starting it again")
            self.close()
            self.open()
        return True

    def _give_up(self, cause: str) -> None:
        # The watches are of no use now, and other programs share the limit.
        self.close()
        self._notice(f"{cause}; polling instead")

    def close(self) -> None:
        events, self._events = self._events, None
        if events:
            events.close()
