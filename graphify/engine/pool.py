"""The one pool of worker processes, which both parses and links."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from graphify.sources.background import background
from graphify.store import folder

if TYPE_CHECKING:
    from graphify.engine.worker import Worker

Job = TypeVar("Job")
Result = TypeVar("Result")

# What kind of program the pool serves. A `command` on Linux forks its workers. A `watcher` keeps one between
# updates. A `library` runs inside somebody else's program, and starts workers only for a large batch.
Host = Literal["library", "command", "watcher"]

# Jobs travel in groups of about this size. Each counts for `_BYTES_PER_JOB` more than it holds.
_BYTES_PER_GROUP = 60_000
_BYTES_PER_JOB = 500


class Died(NamedTuple):
    """Stands for the result of a job that killed a worker of its own."""

    # Such as "signal 11".
    cause: str


class SetUp(NamedTuple):
    """A call that each worker makes once, before its next job."""

    function: Callable[[Any], None]
    argument: object


class Pool:
    def __init__(self, host: Host = "library", workers: int | None = None) -> None:
        self.size = workers or _cores()
        self._forks = host == "command" and sys.platform == "linux"
        self._kept = 1 if host == "watcher" else 0
        self._workers: list[Worker] = []
        # A file that exists while this process parses. One found there tells of a crash.
        self.marker: str | None = None

    def isolates_small_batches(self) -> bool:
        """Tells whether even one file goes to a worker: when a worker is cheap, or the last run crashed."""
        return self._forks or bool(self._kept) or (self.marker is not None and os.path.exists(self.marker))

    @contextmanager
    def marked(self) -> Iterator[None]:
        """Leaves the marker behind if this process dies inside the block."""
        if self.marker:
            with open(self.marker, "wb"):
                pass
        yield
        if self.marker:
            folder.remove(self.marker)

    def run(
        self,
        function: Callable[[Job], Result],
        jobs: Sequence[Job],
        sizes: Sequence[int],
        workers: int,
        take: Callable[[int, Result | Died], None],
        set_up: Sequence[SetUp] = (),
        meanwhile: Callable[[], None] = lambda: None,
    ) -> None:
        """Runs `function` on each job in that many workers, and hands `take` each job's index and result.

        The first worker starts at the front of `jobs` and the others at the back, so neighbours mostly share
        a worker. `take` and `meanwhile`, which is called once after the start, run on the caller's thread.
        """
        from queue import SimpleQueue

        from graphify.engine.worker import Worker

        groups = deque(_grouped(sizes))
        results: SimpleQueue[tuple[int, Result | Died] | None] = SimpleQueue()

        def supply(slot: int) -> None:
            try:
                while group := _next_group(groups, from_front=slot == 0):
                    done = self._run_group(slot, function, [jobs[index] for index in group], set_up)
                    for pair in zip(group, done, strict=True):
                        results.put(pair)
            finally:
                groups.clear()
                results.put(None)

        try:
            while len(self._workers) < workers:
                self._workers.append(Worker(self._forks))
            with ExitStack() as stack:
                threads = [stack.enter_context(background(partial(supply, slot))) for slot in range(workers)]
                stack.callback(groups.clear)
                meanwhile()
                for _ in threads:
                    for index, result in iter(results.get, None):
                        take(index, result)
                for raise_failure in threads:
                    raise_failure()
        except BaseException:
            self.close()
            raise

    def _run_group(
        self, slot: int, function: Callable[[Job], Result], jobs: list[Job], set_up: Sequence[SetUp]
    ) -> Sequence[Result | Died]:
        """Runs a group. If the worker dies, each job gets a second try alone, to find the one to blame."""
        results = self._attempt(slot, function, jobs, set_up)
        if not isinstance(results, Died):
            return results
        retried = (self._attempt(slot, function, [job], set_up) for job in jobs)
        return [each if isinstance(each, Died) else each[0] for each in retried]

    def _attempt(
        self, slot: int, function: Callable[[Job], Result], jobs: list[Job], set_up: Sequence[SetUp]
    ) -> list[Result] | Died:
        from graphify.engine.worker import Worker

        worker = self._workers[slot]
        for call in set_up:
            if not any(call is given for given in worker.given):
                worker.given.append(call)
                worker.run(call.function, [call.argument])
        if (results := worker.run(function, jobs)) is not None:
            return results
        self._workers[slot] = Worker(fork=False)
        status = worker.close()
        return Died(f"signal {-status}" if status < 0 else f"exit status {status}")

    def kill_extra_workers(self) -> None:
        """Starts to end the extra workers without waiting, so that `close_extra_workers` is quick later."""
        for worker in self._workers[self._staying() :]:
            worker.kill()

    def close_extra_workers(self) -> None:
        """Ends the extra workers: all but those that are kept between updates."""
        self.close(self._staying())

    def close(self, keep: int = 0) -> None:
        for worker in self._workers[keep:]:
            worker.kill()
        while len(self._workers) > keep:
            self._workers.pop().close()

    def _staying(self) -> int:
        # A worker that was set up holds a copy of the whole project's interfaces.
        return 0 if any(worker.given for worker in self._workers) else self._kept


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _grouped(sizes: Sequence[int]) -> Iterator[range]:
    start = total = 0
    for end, size in enumerate(sizes, 1):
        total += size + _BYTES_PER_JOB
        if total >= _BYTES_PER_GROUP or end == len(sizes):
            yield range(start, end)
            start, total = end, 0


def _next_group(groups: deque[range], from_front: bool) -> range | None:
    try:
        return groups.popleft() if from_front else groups.pop()
    except IndexError:
        return None
