"""Links a batch of files, in workers where it is large."""

import gc
from collections.abc import Callable

from graphify.engine import linker
from graphify.engine.interfaces import StoredInterfaces
from graphify.engine.linker import Done, Linker, LinkJob, Project, Waiting
from graphify.engine.pool import Died, Pool, SetUp
from graphify.model import paths

_FILES_PER_WORKER = 60
# Every worker works out the answers that all files share for itself, which limits what more can gain.
_MOST_WORKERS = 8
_FILES_PER_COLLECTION = 100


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
        self._set_up: list[SetUp] = []
        # The files that the last round waited for.
        self.needed: set[str] = set()

    def run_round(self, jobs: list[LinkJob]) -> list[LinkJob]:
        """Links what it can, and returns the jobs that wait."""
        workers = link_workers(self._pool, len(jobs))
        self._update_set_up(workers)
        self.needed = set()
        waiting: list[int] = []

        def take(index: int, result: Done | Waiting | Died) -> None:
            # A linker is pure Python, so what kills its worker is likely to be outside it, such as a kill.
            result = self._local_linker.link(jobs[index]) if isinstance(result, Died) else result
            if isinstance(result, Waiting):
                self.needed.add(paths.decode(result.needs))
                waiting.append(index)
            else:
                self._take(paths.decode(jobs[index].path), result)

        if workers > 1:
            sizes = [len(job.facts) for job in jobs]
            self._pool.run(linker.link_in_worker, jobs, sizes, workers, take, self._set_up)
        else:
            for index, job in enumerate(jobs):
                take(index, self._local_linker.link(job))
                if (index + 1) % _FILES_PER_COLLECTION == 0:
                    gc.collect(0)
        return [jobs[index] for index in sorted(waiting)]

    def _update_set_up(self, workers: int) -> None:
        """Workers are sent the whole project once, and after that only the files that were read since."""
        if self._set_up:
            read = {paths.encode(path): self._interfaces.interface(path) for path in self.needed}
            self._set_up.append(SetUp(linker.add_in_worker, read))
        elif workers > 1:
            visible = list(map(paths.encode, self._interfaces.files))
            project = Project(visible, self._interfaces.copy(), self._local_linker.lookup.settings)
            self._set_up.append(SetUp(linker.start_in_worker, project))
