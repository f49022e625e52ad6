"""One worker process, as its parent sees it."""

import os
import signal
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, cast

from msgspec import msgpack

from graphify.engine import extract, processes
from graphify.engine.launch import python_command
from graphify.model.extracted import Extracted
from graphify.model.settings import Limits

_decode_reply = msgpack.Decoder(list[Extracted]).decode


class Worker(ABC):
    requests: BinaryIO
    replies: BinaryIO

    def run(
        self, jobs: list[extract.Job], limits: Limits, meanwhile: Callable[[], None]
    ) -> list[Extracted] | None:
        """None if the process died."""
        try:
            processes.send(self.requests, (limits, jobs))
        except OSError:
            return None
        meanwhile()
        reply = processes.receive(self.replies)
        return None if reply is None else _decode_reply(reply)

    def close(self) -> int:
        """Ends the process, and gives its exit status: minus the signal, if one ended it."""
        self.kill()
        status = self._wait()
        for pipe in (self.requests, self.replies):
            with suppress(OSError):
                pipe.close()
        return status

    @abstractmethod
    def kill(self) -> None: ...

    @abstractmethod
    def _wait(self) -> int: ...


class SpawnedWorker(Worker):
    """A new interpreter: works everywhere, and in any host."""

    def __init__(self) -> None:
        with _interrupts_held():
            self._process = subprocess.Popen(
                python_command("graphify.engine.extract:serve_standard_streams"),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        self.requests = cast(BinaryIO, self._process.stdin)
        self.replies = cast(BinaryIO, self._process.stdout)

    def kill(self) -> None:
        self._process.kill()

    def _wait(self) -> int:
        return self._process.wait()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A child inherits this, so Ctrl-C cannot make it print a traceback before it has learnt to ignore it."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


class ForkedWorker(Worker):
    """A copy of this process: starts at once, but is safe only on Linux and with no other thread."""

    def __init__(self) -> None:
        (their_requests, requests), (replies, their_replies) = processes.roomy_pipe(), processes.roomy_pipe()
        self._child = processes.fork(
            lambda: extract.serve(os.fdopen(their_requests, "rb"), os.fdopen(their_replies, "wb")),
            (their_requests, their_replies),
        )
        os.close(their_requests)
        os.close(their_replies)
        self.requests, self.replies = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")

    def kill(self) -> None:
        processes.kill(self._child)

    def _wait(self) -> int:
        return processes.wait(self._child)
