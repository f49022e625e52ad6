"""Links a batch of files, on all cores where it is large and the process can fork."""

import gc
import os
import select
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial
from typing import BinaryIO

from msgspec import msgpack

from graphify.engine import processes
from graphify.engine.link import link
from graphify.engine.lookup import RecordingLookup
from graphify.engine.shelf import HeldShelf, NotHeld
from graphify.model.formats import Format
from graphify.store.database import Store
from graphify.store.transaction import Linked

Sources = list[tuple[str, Format]]

_FILES_PER_PROCESS = 60
# Every process works out the answers that all files share for itself, which limits what more can gain.
_MOST_PROCESSES = 8
# Linked before the fork, so that the children inherit the linkers, the configuration and common answers.
_SAMPLE = 16
# Their numbers fit in a pipe with no reader. Neighbours share most answers, so a block is a run of them.
_BLOCKS = 64
_PIPE_BYTES = 1 << 20


def link_all(
    sources: Sources, lookup: RecordingLookup, store: Store, forks: int
) -> Iterator[tuple[str, Linked]]:
    """In any order: no file's links depend on another's."""
    count = min(forks, _MOST_PROCESSES, len(sources) // _FILES_PER_PROCESS)
    if count > 1:
        pending = dict(sources)
        for path, linked in _link_each(sources[:: len(sources) // _SAMPLE], lookup):
            del pending[path]
            yield path, linked
        for path, linked in _link_in_children(list(pending.items()), lookup, store, count):
            del pending[path]
            yield path, linked
        # Those that need a file not read yet, or whose process died.
        sources = list(pending.items())
    yield from _link_each(sources, lookup)


def _link_each(sources: Sources, lookup: RecordingLookup) -> Iterator[tuple[str, Linked]]:
    for number, (path, format) in enumerate(sources, 1):
        yield path, link(path, format, lookup)
        if number % 100 == 0:
            gc.collect(0)


def _link_in_children(
    sources: Sources, lookup: RecordingLookup, store: Store, count: int
) -> Iterator[tuple[str, Linked]]:
    decode = msgpack.Decoder(tuple[int, Linked]).decode
    shelf = HeldShelf(store, [path for path, _ in sources])
    with ExitStack() as stack:
        blocks, offer = os.pipe()
        stack.callback(os.close, blocks)
        os.write(offer, bytes(range(_BLOCKS)))
        os.close(offer)
        pipes: list[BinaryIO] = []
        for _ in range(count):
            ours, theirs = _roomy_pipe()
            pipes.append(stack.enter_context(open(ours, "rb", buffering=0)))
            work = partial(_serve, sources, lookup, shelf, blocks, theirs)
            stack.callback(processes.end, processes.fork(work, (blocks, theirs)))
            os.close(theirs)
        del shelf, work
        while pipes:
            for pipe in select.select(pipes, [], [])[0]:
                if message := processes.receive(pipe):
                    index, linked = decode(message)
                    yield sources[index][0], linked
                else:
                    pipes.remove(pipe)


def _roomy_pipe() -> tuple[int, int]:
    """So that a child links on while the parent writes to the store."""
    ends = os.pipe()
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(ends[1], fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    return ends


def _serve(sources: Sources, lookup: RecordingLookup, shelf: HeldShelf, blocks: int, results: int) -> None:
    lookup.shelf = shelf
    gc.freeze()
    size = -(-len(sources) // _BLOCKS)
    with open(results, "wb") as pipe:
        while block := os.read(blocks, 1):
            for index in range(block[0] * size, min((block[0] + 1) * size, len(sources))):
                try:
                    processes.send(pipe, (index, link(*sources[index], lookup)))
                except NotHeld:
                    lookup.take_questions()
            if size > 50:
                gc.collect(0)
