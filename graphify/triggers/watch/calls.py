"""The watcher's end of `client.py`: a thread accepts commands, and the watcher's loop answers them."""

import marshal
import socket
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from graphify.triggers.watch.client import BEGUN, Answer, address_of, identity, is_own_user

# How long a client may keep the watcher waiting for its words, or for room to write the answer.
_PATIENCE_SECONDS = 2.0


class Call(NamedTuple):
    """A command that another process hands over."""

    # That process's current folder.
    folder: str
    words: list[str]
    # For the ledger, if a hook calls. Otherwise empty.
    trigger: str


class CallQueue:
    """The commands that wait for an answer."""

    def __init__(self, arrived: Callable[[], None]) -> None:
        self._arrived = arrived
        self._identity = identity()
        self._socket: socket.socket | None = None
        self._waiting: deque[tuple[socket.socket, Call]] = deque()

    def open(self, root: str) -> None:
        """Starts to accept commands. Where that cannot be done, each does its own work."""
        if sys.platform == "linux":
            with suppress(OSError):
                self._socket = socket.create_server(address_of(root), family=socket.AF_UNIX)
                threading.Thread(target=self._accept, args=[self._socket], daemon=True).start()

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def answer_next(self, answer: Callable[[Call], Answer | None]) -> None:
        """Answers the oldest command. None tells its process to do the work itself."""
        connection, call = self._waiting.popleft()
        with connection:
            if _send(connection, BEGUN):
                _send(connection, marshal.dumps(answer(call)))

    def close(self) -> None:
        if self._socket:
            self._socket.shutdown(socket.SHUT_RDWR)  # This ends the thread's wait.
            self._socket.close()
        while self._waiting:
            self._waiting.pop()[0].close()

    def _accept(self, listening: socket.socket) -> None:
        with suppress(OSError):
            while True:
                connection, _ = listening.accept()
                if call := self._read(connection):
                    self._waiting.append((connection, call))
                    self._arrived()
                else:
                    connection.close()

    def _read(self, connection: socket.socket) -> Call | None:
        with suppress(OSError, EOFError, TypeError, ValueError):
            if is_own_user(connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)):
                connection.settimeout(_PATIENCE_SECONDS)
                theirs, *call = marshal.loads(b"".join(iter(lambda: connection.recv(1 << 16), b"")))
                return Call(*call) if theirs == self._identity else None
        return None


def _send(connection: socket.socket, data: bytes) -> bool:
    """Returns False if the client has gone, as it does when it tires of waiting."""
    with suppress(OSError):
        connection.sendall(data)
        return True
    return False
