"""Runs a function on a thread. `concurrent.futures` would do, but is too slow to import."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def background(work: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Starts `work` on a thread, and yields a function that waits for its result."""
    results: list[T] = []
    failures: list[Exception] = []

    def run() -> None:
        try:
            results.append(work())
        except Exception as failure:  # noqa: BLE001
            failures.append(failure)

    def result() -> T:
        thread.join()
        if failures:
            raise failures[0]
        return results[0]

    # The work sees the caller's context variables, such as the plug-ins in use.
    thread = threading.Thread(target=copy_context().run, args=(run,), daemon=True)
    thread.start()
    try:
        yield result
    finally:
        thread.join()
