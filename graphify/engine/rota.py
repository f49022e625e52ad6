"""Shares a batch of files out among the workers, so that they end together and few load the same parser."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphify.registry.formats import FORMATS

if TYPE_CHECKING:
    from graphify.engine.extract import Job

_BYTES_PER_REQUEST = 60_000
# What a file costs whatever its size.
_BYTES_PER_FILE = 500
# One of this size could keep the others waiting, were it begun late.
_LARGE_BYTES = 3 * _BYTES_PER_REQUEST


class Rota:
    """The first worker starts with the rarest kind of file, and the others with the commonest."""

    def __init__(self, jobs: "list[Job]") -> None:
        sizes = [len(data) + _BYTES_PER_FILE for _, data in jobs]
        large: list[int] = []
        kinds: dict[tuple[str, bool], list[int]] = {}
        for index in sorted(range(len(jobs)), key=sizes.__getitem__, reverse=True):
            (large if sizes[index] > _LARGE_BYTES else kinds.setdefault(_kind(jobs[index]), [])).append(index)
        ranked = sorted(kinds, key=lambda kind: (not kind[1], sum(map(sizes.__getitem__, kinds[kind]))))
        self._large: list[tuple[int, ...]] = [(index,) for index in large]
        self._by_kind = [list(_grouped(kinds[kind], sizes)) for kind in ranked]
        self._open = {request for requests in (self._large, *self._by_kind) for request in requests}

    def requests(self, worker: int) -> Iterator[tuple[int, ...]]:
        """Indexes of jobs, in groups. Each group goes to whichever thread comes to it first."""
        for requests in (self._large, *self._by_kind[:: -1 if worker else 1]):
            for request in requests:
                try:
                    self._open.remove(request)
                except KeyError:
                    continue
                yield request

    def cancel(self) -> None:
        self._open.clear()


def _kind(job: "Job") -> tuple[str, bool]:
    name, data = job
    return name, any(word in data for word in FORMATS[name].embeds)


def _grouped(indexes: list[int], sizes: list[int]) -> Iterator[tuple[int, ...]]:
    request, size = [], 0
    for index in indexes:
        request.append(index)
        size += sizes[index]
        if size >= _BYTES_PER_REQUEST:
            yield tuple(request)
            request, size = [], 0
    if request:
        yield tuple(request)
