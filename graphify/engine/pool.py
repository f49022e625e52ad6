"""Decides where a batch of files is parsed, and finds the file that crashes a parser."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Literal, NamedTuple

from graphify.model.settings import Limits

if TYPE_CHECKING:
    from graphify.engine.extract import Job
    from graphify.engine.worker import Worker
    from graphify.model.extracted import Extracted

# Who calls, which decides how a small batch is parsed. A `library` does it in its host's process. A
# `command` forks where that is safe, so a parser's crash costs one file. A `watcher` keeps a worker.
Host = Literal["library", "command", "watcher"]

# Less than this is parsed before another process has paid for its start.
_BYTES_PER_WORKER = 150_000
_BYTES_PER_REQUEST = 100_000


def nothing() -> None:
    """For a caller with no other work."""


class Batch(NamedTuple):
    jobs: "list[Job]"
    limits: Limits
    # Told how many jobs are done.
    done: Callable[[int], None]
    # Called, perhaps more than once, while this process would only wait for a worker.
    meanwhile: Callable[[], None] = nothing


class Pool:
    def __init__(self, host: Host = "library", workers: int | None = None) -> None:
        self._host = host
        self._most = workers or _cores()
        self._workers: list[Worker] = []
        # A file that exists while this process parses. One found there tells of a crash.
        self.marker: str | None = None

    def extract(self, batch: Batch, distrust: bool = False) -> "list[Extracted]":
        """Results in the order of the jobs. With `distrust`, none is parsed in this process."""
        size = sum(len(data) for _, data in batch.jobs)
        wanted = max(1, min(self._most, len(batch.jobs), size // _BYTES_PER_WORKER))
        distrust = distrust or (self.marker is not None and os.path.exists(self.marker))
        with self._marked():
            if wanted == 1 and not (distrust or self._host == "watcher" or self.forks):
                return _in_process(batch)
            try:
                return self._in_workers(batch, wanted)
            except BaseException:
                self.close()
                raise

    def rest(self) -> None:
        """Ends the workers that are not to be kept between updates."""
        self.close(keep=self._host == "watcher")

    def close(self, keep: int = 0) -> None:
        while len(self._workers) > keep:
            self._workers.pop().close()

    @property
    def forks(self) -> int:
        """How many copies of this process may work at once. None where a fork is not safe."""
        return self._most if self._host == "command" and sys.platform == "linux" else 0

    @contextmanager
    def _marked(self) -> Iterator[None]:
        if self.marker:
            with open(self.marker, "wb"):
                pass
        yield
        if self.marker:
            with suppress(FileNotFoundError):
                os.unlink(self.marker)

    def _in_workers(self, batch: Batch, wanted: int) -> "list[Extracted]":
        from graphify.engine.worker import ForkedWorker, SpawnedWorker

        while len(self._workers) < wanted:
            self._workers.append(ForkedWorker() if self.forks else SpawnedWorker())
        pending = deque(_requests(batch.jobs))
        results: dict[int, Extracted] = {}

        def work(slot: int) -> None:
            while request := _next(pending):
                part = batch._replace(jobs=[batch.jobs[index] for index in request])
                results.update(zip(request, self._run(slot, part), strict=True))
                if slot == 0:
                    batch.done(len(results))

        if wanted == 1:
            work(0)
        else:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(wanted - 1) as threads:
                others = [threads.submit(work, slot) for slot in range(1, wanted)]
                try:
                    work(0)
                finally:
                    pending.clear()
                for other in others:
                    other.result()
        return [results[index] for index in range(len(batch.jobs))]

    def _run(self, slot: int, batch: Batch, again: bool = False) -> "list[Extracted]":
        """When a worker dies, each of its files gets a try by itself."""
        from graphify.engine.worker import SpawnedWorker
        from graphify.model.extracted import Extracted

        results = self._workers[slot].run(batch.jobs, batch.limits, batch.meanwhile if slot == 0 else nothing)
        if results is not None:
            return results
        dead, self._workers[slot] = self._workers[slot], SpawnedWorker()
        status = dead.close()
        if again:
            how = f"signal {-status}" if status < 0 else f"exit status {status}"
            return [Extracted("crashed", f"the parser crashed ({how})")]
        return [self._run(slot, batch._replace(jobs=[job]), again=True)[0] for job in batch.jobs]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _next(pending: deque[list[int]]) -> list[int]:
    try:
        return pending.popleft()
    except IndexError:
        return []


def _in_process(batch: Batch) -> "list[Extracted]":
    from graphify.engine.extract import extract

    results = []
    for job in batch.jobs:
        results.append(extract(job, batch.limits))
        batch.done(len(results))
    return results


def _requests(jobs: "list[Job]") -> Iterator[list[int]]:
    """Indexes of the jobs, in groups. The largest go first, so that the workers end together."""
    request, size = [], 0
    for index in sorted(range(len(jobs)), key=lambda index: -len(jobs[index][1])):
        request.append(index)
        size += len(jobs[index][1]) + 500
        if size >= _BYTES_PER_REQUEST:
            yield request
            request, size = [], 0
    if request:
        yield request
