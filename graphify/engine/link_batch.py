"""Links a batch of files, in workers where it is large."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Mapping

from graphify.engine import linker
from graphify.engine.interfaces import StoredInterfaces
from graphify.engine.linker import Done, Linker, LinkJob, Project, Waiting
from graphify.engine.pool import Died, Pool, SetUp
from graphify.model import paths
from graphify.store.interfaces_copy import CopyWriter

_FILES_PER_WORKER = 60
# Every worker works out the answers that all files share for itself, which limits what more can gain.
_MOST_WORKERS = 8
# Workers need a copy of all interfaces, which does not repay for less than one in this many of the files.
_LEAST_SHARE = 50
_FILES_PER_COLLECTION = 100
# The facts of this many bytes are in memory at a time.
_BYTES_PER_SLICE = 32 << 20


def link_workers(pool: Pool, files: int) -> int:
    """Returns how many workers that many files repay. With fewer than two, this process links them."""
    return min(pool.size, _MOST_WORKERS, files // _FILES_PER_WORKER)


class LinkBatch:
    """Links in rounds, so that a linker never calls a parser.

    A file that needs one that is not yet read waits. The caller reads those, and starts the next round.
    """

    def __init__(
        self,
        pool: Pool,
        local_linker: Linker,
        interfaces: StoredInterfaces,
        take: Callable[[str, Done], None],
    ) -> None:
        """`local_linker` links in this process. `take` is handed each file's result, in any order."""
        self._pool = pool
        self._local_linker = local_linker
        self._interfaces = interfaces
        self._take = take
        self._workers = 1
        self._copy: CopyWriter | None = None
        self._set_up: list[SetUp] = []
        # What the copy lacks: the files that were read on demand, and the entries of new tables by id.
        self._new_files: set[str] = set()
        self._new_tables: dict[int, bytes] = {}
        # The files that the last round waited for, each with the first file that did.
        self.needed: dict[str, str] = {}

    def run_round(self, formats: Mapping[str, str]) -> dict[str, str]:
        """Links what it can of the files, each given with the name of its format. Returns those that wait."""
        # Later rounds stay with the workers of the first, which remember the answers that files share.
        if not self._copy and len(formats) * _LEAST_SHARE >= len(self._interfaces.files):
            self._workers = link_workers(self._pool, len(formats))
        self._new_files.update(self.needed)
        # A configuration file often leads to another, so a few files go ahead, and the rest may stay unsent.
        ahead = {path: formats[path] for path in sorted(self.needed.values())}
        rest = {path: format for path, format in formats.items() if path not in ahead}
        self.needed = {}
        if waiting := self._link_all(ahead):
            return waiting | rest
        return self._link_all(rest)

    def _link_all(self, formats: Mapping[str, str]) -> dict[str, str]:
        waiting = {path for jobs in self._slices(formats) for path in self._link(jobs)}
        return {path: format for path, format in formats.items() if path in waiting}

    def close(self) -> None:
        if self._copy:
            if sys.platform == "win32":  # It cannot remove a file that is open.
                self._pool.close_extra_workers()
            self._copy.remove()

    def _slices(self, formats: Mapping[str, str]) -> Iterator[list[LinkJob]]:
        jobs, size = [], 0
        for path, format in formats.items():
            jobs.append(
                LinkJob(paths.encode(path), format, self._interfaces.store.encoded_facts(path) or b"")
            )
            size += len(jobs[-1].facts)
            if size >= _BYTES_PER_SLICE:
                yield jobs
                jobs, size = [], 0
        if jobs:
            yield jobs

    def _link(self, jobs: list[LinkJob]) -> list[str]:
        """Links one slice, and returns the paths that wait."""
        waiting: list[str] = []

        def take(index: int, result: Done | Waiting | Died) -> None:
            # A linker is pure Python, so what kills its worker is likely to be outside it, such as a kill.
            result = self._local_linker.link(jobs[index]) if isinstance(result, Died) else result
            if isinstance(result, Waiting):
                waiting.append(paths.decode(jobs[index].path))
                self.needed.setdefault(paths.decode(result.needs), waiting[-1])
            else:
                self._take(paths.decode(jobs[index].path), result)
                if self._copy:
                    self._new_tables |= {table.id: table.entries for table in result.tables}

        self._local_linker.make_room()
        if self._workers > 1:
            self._update_copy()
            sizes = [len(job.facts) for job in jobs]
            self._pool.run(linker.link_in_worker, jobs, sizes, self._workers, take, self._set_up)
        else:
            for index, job in enumerate(jobs):
                take(index, self._local_linker.link(job))
                if (index + 1) % _FILES_PER_COLLECTION == 0:
                    gc.collect(0)
        return waiting

    def _update_copy(self) -> None:
        """Makes the copy that workers read, or adds what is new. So they share each other's tables."""
        files = self._interfaces.files
        if self._copy:
            read = {path: self._interfaces.interface(path) or b"" for path in self._new_files}
            self._copy.add(read, self._new_tables)
            self._set_up[1:] = [SetUp(linker.resume_in_worker, None)]
        else:
            self._copy = CopyWriter(self._interfaces.store)
            self._copy.fill(path for path, file in files.items() if file.status != "listed")
            settings = self._local_linker.lookup.settings
            project = Project(list(map(paths.encode, files)), os.fsencode(self._copy.path), settings)
            self._set_up.append(SetUp(linker.start_in_worker, project))
        self._new_files, self._new_tables = set(), {}
