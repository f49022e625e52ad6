"""Forks, and the messages that pass between processes."""

import os
import signal
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import BinaryIO

from msgspec import msgpack

PIPE_BYTES = 1 << 20

_ENCODER = msgpack.Encoder()


def roomy_pipe() -> tuple[int, int]:
    """So that a child works on while its parent is busy with the store."""
    ends = os.pipe()
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(ends[1], fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    return ends


def send(pipe: BinaryIO, message: object, flush: bool = True) -> None:
    data = bytearray(8)
    _ENCODER.encode_into(message, data, 8)
    data[:8] = (len(data) - 8).to_bytes(8, "big")
    pipe.write(data)
    if flush:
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


def kill(child: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(child, signal.SIGKILL)


def wait(child: int) -> int:
    """The exit status of a forked process: minus the signal, if one ended it."""
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def end_all(children: Collection[int]) -> None:
    """A large process takes a while to go, so all are told before any is waited for."""
    for child in children:
        kill(child)
    for child in children:
        wait(child)
