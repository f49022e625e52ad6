"""Decides where a batch of files is parsed, and finds the file that crashes a parser."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from graphify.model.settings import Limits
from graphify.sources.background import background

if TYPE_CHECKING:
    from graphify.engine.extract import Job
    from graphify.engine.rota import Rota
    from graphify.engine.worker import Worker
    from graphify.model.extracted import Extracted

# Who calls, which decides how a small batch is parsed. A `library` does it in its host's process. A
# `command` forks where that is safe, so a parser's crash costs one file. A `watcher` keeps a worker.
Host = Literal["library", "command", "watcher"]

# Less than this is parsed before another process has paid for its start.
_BYTES_PER_WORKER = 150_000


def nothing() -> None:
    """For a caller with no other work."""


class Batch(NamedTuple):
    jobs: "list[Job]"
    limits: Limits
    # Given each job's index and result, in any order, on the caller's thread.
    take: "Callable[[int, Extracted], None]"
    # Called, perhaps more than once, while this process would only wait for a worker.
    meanwhile: Callable[[], None] = nothing


class Pool:
    def __init__(self, host: Host = "library", workers: int | None = None) -> None:
        self._host = host
        self._most = workers or _cores()
        # How many workers stay between updates.
        self._kept = 1 if host == "watcher" else 0
        self._workers: list[Worker] = []
        # A file that exists while this process parses. One found there tells of a crash.
        self.marker: str | None = None

    def extract(self, batch: Batch, distrust: bool = False) -> None:
        """With `distrust`, no file is parsed in this process."""
        size = sum(len(data) for _, data in batch.jobs)
        wanted = max(1, min(self._most, len(batch.jobs), size // _BYTES_PER_WORKER))
        distrust = distrust or (self.marker is not None and os.path.exists(self.marker))
        with self._marked():
            if wanted == 1 and not (distrust or self._host == "watcher" or self.forks):
                _in_process(batch)
                return
            try:
                self._in_workers(batch, wanted)
            except BaseException:
                self.close()
                raise

    def dismiss(self) -> None:
        """Tells the workers that `rest` will end to go now, so that it need not wait for them."""
        for worker in self._workers[self._kept :]:
            worker.kill()

    def rest(self) -> None:
        """Ends the workers that are not to be kept between updates."""
        self.close(self._kept)

    def close(self, keep: int = 0) -> None:
        for worker in self._workers[keep:]:
            worker.kill()
        while len(self._workers) > keep:
            self._workers.pop().close()

    @property
    def forks(self) -> int:
        """How many copies of this process may work at once. Zero where a fork is not safe."""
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

    def _in_workers(self, batch: Batch, wanted: int) -> None:
        from graphify.engine.rota import Rota
        from graphify.engine.worker import ForkedWorker, SpawnedWorker

        while len(self._workers) < wanted:
            self._workers.append(ForkedWorker() if self.forks else SpawnedWorker())
        rota = Rota(batch.jobs)
        if wanted == 1:
            self._work(0, rota, batch)
        else:
            self._work_on_threads(wanted, rota, batch)

    def _work_on_threads(self, count: int, rota: "Rota", batch: Batch) -> None:
        """A thread keeps each worker supplied, while this one takes the results."""
        from queue import SimpleQueue

        results: SimpleQueue[tuple[int, Extracted] | None] = SimpleQueue()
        passed_on = batch._replace(take=lambda index, got: results.put((index, got)), meanwhile=nothing)

        def work(slot: int) -> None:
            try:
                self._work(slot, rota, passed_on)
            finally:
                results.put(None)

        with ExitStack() as stack:
            threads = [stack.enter_context(background(partial(work, slot))) for slot in range(count)]
            stack.callback(rota.cancel)
            batch.meanwhile()
            for _ in threads:
                for index, extracted in iter(results.get, None):
                    batch.take(index, extracted)
            for finish in threads:
                finish()

    def _work(self, slot: int, rota: "Rota", batch: Batch) -> None:
        for request in rota.requests(slot):
            results = self._run(slot, batch._replace(jobs=[batch.jobs[index] for index in request]))
            for index, extracted in zip(request, results, strict=True):
                batch.take(index, extracted)

    def _run(self, slot: int, batch: Batch, again: bool = False) -> "list[Extracted]":
        """When a worker dies, each of its files gets a try by itself."""
        from graphify.engine.worker import SpawnedWorker
        from graphify.model.extracted import Extracted

        results = self._workers[slot].run(batch.jobs, batch.limits, batch.meanwhile)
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


def _in_process(batch: Batch) -> None:
    from graphify.engine.extract import extract

    for index, job in enumerate(batch.jobs):
        batch.take(index, extract(job, batch.limits))
