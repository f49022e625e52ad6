"""Links a batch of files, on all cores where it is large and the process can fork."""

import gc
import os
import select
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial
from typing import BinaryIO

from msgspec import msgpack

from graphify.engine import processes
from graphify.engine.link import link
from graphify.engine.lookup import FileLookup
from graphify.engine.shelf import HeldShelf
from graphify.model import paths
from graphify.model.formats import Format
from graphify.store.database import Store
from graphify.store.derived import StoredTable
from graphify.store.transaction import Linked

Sources = list[tuple[str, Format]]

_FILES_PER_PROCESS = 60
# Every process works out the answers that all files share for itself, which limits what more can gain.
_MOST_PROCESSES = 8
_FILES_PER_COLLECTION = 100


def link_all(
    sources: Sources, lookup: FileLookup, store: Store, forks: int
) -> Iterator[tuple[str, Linked, list[StoredTable]]]:
    """In any order: no file's links depend on another's."""
    count = min(forks, _MOST_PROCESSES, len(sources) // _FILES_PER_PROCESS)
    pending = dict(sources)
    if count > 1:
        for path, linked, tables in _link_in_children(sources, lookup, store, count):
            del pending[path]
            yield path, linked, tables
    # After the children, those whose process died are left.
    for number, (path, format) in enumerate(pending.items(), 1):
        yield path, link(path, format, lookup), lookup.take_new_tables()
        _collect_now_and_then(number)


def _collect_now_and_then(linked: int) -> None:
    if linked % _FILES_PER_COLLECTION == 0:
        gc.collect(0)


def _link_in_children(
    sources: Sources, lookup: FileLookup, store: Store, count: int
) -> Iterator[tuple[str, Linked, list[StoredTable]]]:
    """A child sends a file's number with its links, or the path of a file that is read only on demand."""
    decode = msgpack.Decoder(tuple[int, Linked, list[StoredTable]] | bytes).decode
    shelf, blocks = HeldShelf(store, [path for path, _ in sources]), _blocks(len(sources), count)
    children: list[int] = []
    with ExitStack() as stack:
        stack.callback(processes.end_all, children)
        # A child takes a block by reading its number.
        offers, offer = os.pipe()
        stack.callback(os.close, offers)
        os.write(offer, bytes(range(len(blocks))))
        os.close(offer)
        answering: dict[BinaryIO, BinaryIO] = {}
        for _ in range(count):
            (ours, results), (answers, answer) = processes.roomy_pipe(), os.pipe()
            pipe: BinaryIO = stack.enter_context(open(ours, "rb", buffering=0))
            answering[pipe] = stack.enter_context(open(answer, "wb"))
            work = partial(_serve, sources, blocks, lookup, shelf, offers, results, answers)
            children.append(processes.fork(work, (offers, results, answers)))
            os.close(results)
            os.close(answers)
        del shelf, work
        while answering:
            for pipe in select.select(list(answering), [], [])[0]:
                if not (data := processes.receive(pipe)):
                    del answering[pipe]
                elif isinstance(message := decode(data), bytes):
                    interface = lookup.shelf.interface(paths.decode(message), on_demand=True)
                    with suppress(BrokenPipeError):
                        processes.send(answering[pipe], interface)
                else:
                    yield sources[message[0]][0], message[1], message[2]


def _blocks(files: int, children: int) -> list[range]:
    """Neighbours share most answers, so blocks are runs of them. They shrink, so that all end together."""
    # With at most eight children, this keeps the number of a block within a byte.
    least = files // 1000 + 1
    blocks, start = [], 0
    while start < files:
        end = min(files, start + max(least, (files - start) // (4 * children)))
        blocks.append(range(start, end))
        start = end
    return blocks


def _serve(
    sources: Sources,
    blocks: list[range],
    lookup: FileLookup,
    shelf: HeldShelf,
    offers: int,
    results: int,
    answers: int,
) -> None:
    def ask(path: str) -> bytes | None:
        processes.send(sent, paths.encode(path))
        if (answer := processes.receive(received)) is None:
            raise BrokenPipeError
        interface: bytes | None = msgpack.decode(answer)
        return interface

    shelf.ask, lookup.shelf = ask, shelf
    gc.freeze()
    with open(results, "wb", processes.PIPE_BYTES // 4) as sent, open(answers, "rb") as received:
        taken = iter(partial(os.read, offers, 1), b"")
        for number, index in enumerate((index for block in taken for index in blocks[block[0]]), 1):
            processes.send(
                sent, (index, link(*sources[index], lookup), lookup.take_new_tables()), flush=False
            )
            _collect_now_and_then(number)
