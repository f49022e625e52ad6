"""Forks, and the messages that pass between processes."""

import os
import signal
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import BinaryIO

from msgspec import msgpack


def send(pipe: BinaryIO, message: object) -> None:
    data = msgpack.encode(message)
    pipe.write(len(data).to_bytes(8, "big"))
    pipe.write(data)
    pipe.flush()


def receive(pipe: BinaryIO) -> bytes | None:
    """None once the other end has gone."""
    size = int.from_bytes(_read(pipe, 8), "big")
    data = _read(pipe, size)
    return data if data and len(data) == size else None


def _read(pipe: BinaryIO, size: int) -> bytes:
    pieces = []
    while size and (piece := pipe.read(size)):
        pieces.append(piece)
        size -= len(piece)
    return b"".join(pieces)


def fork(work: Callable[[], None], descriptors: Collection[int]) -> int:
    """Runs `work` in a copy of this process that has only those `descriptors`. Returns its process id."""
    if child := os.fork():
        return child
    try:
        # Ctrl-C is the parent's to handle. When it ends, however it ends, the pipes close.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        # Copies of the lock and of other workers' pipes would keep them open after the parent's end.
        start = 3
        for kept in sorted(descriptors):
            if kept >= start:
                os.closerange(start, kept)
                start = kept + 1
        os.closerange(start, max(start, min(os.sysconf("SC_OPEN_MAX"), 4096)))
        work()
    finally:
        os._exit(0)


def end(child: int) -> int:
    """Ends a forked process, and gives its exit status: minus the signal, if one ended it."""
    with suppress(ProcessLookupError):
        os.kill(child, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
