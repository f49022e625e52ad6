"""Gets the facts of a batch of files: from the cache where it has them, else from a parser."""

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from graphify.engine.digest import facts_digest
from graphify.engine.pool import Died, Pool
from graphify.model import ids
from graphify.model.records import Progress
from graphify.model.settings import Extensions, Limits
from graphify.registry.formats import all_formats, possible_format_of
from graphify.registry.frameworks import embedding_words
from graphify.sources.source import Content
from graphify.store.cache import FactsCache

if TYPE_CHECKING:
    from graphify.engine.parser import ParseJob
    from graphify.model.extracted import Extracted

# New facts go to the cache in short transactions of this many files, since other worktrees wait for its lock.
_FILES_PER_SAVE = 100
# Less than this is parsed before another process has paid for its start.
_BYTES_PER_WORKER = 150_000


def no_progress(phase: str, done: int, total: int) -> None:
    """Shows no progress."""


class Extraction:
    """Extracts the files of one run, and counts how many were parsed and how many came from the cache."""

    def __init__(
        self, pool: Pool, cache: FactsCache | None, limits: Limits, progress: Progress = no_progress
    ) -> None:
        self.pool = pool
        self._cache = cache
        self._limits = limits
        self.progress = progress
        self.parsed = 0
        self.cached = 0
        # For progress over several calls: how many files are to come, and how many were parsed.
        self._to_come = self._done = 0

    def expect(self, files: int) -> None:
        """Says how many files the next calls of `extract_each` bring in all."""
        self._to_come, self._done = files, 0

    def extract_all(self, contents: dict[str, Content], extensions: Extensions) -> "dict[str, Extracted]":
        found: dict[str, Extracted] = {}
        self.extract_each(contents, extensions, found.__setitem__)
        return found

    def extract_each(
        self,
        contents: dict[str, Content],
        extensions: Extensions,
        take: "Callable[[str, Extracted], None]",
        isolate: bool = False,
        meanwhile: Callable[[], None] = lambda: None,
    ) -> None:
        """Hands `take` each file as it is ready, in any order.

        With `isolate`, no file is parsed in this process. `meanwhile` is called if workers do the parsing.
        """
        # These need msgspec, which a run with no work does not import.
        from graphify.engine.parser import ParseJob
        from graphify.model.extracted import Extracted, decode_extracted

        self._done = self._done if self._to_come else 0
        self._to_come = max(0, self._to_come - len(contents))
        # Files with the same content and format share a cache key, and are parsed once.
        sharing: dict[str, list[str]] = {}
        formats: dict[str, str] = {}
        for path, (file, *_) in contents.items():
            if file.hash and (format := possible_format_of(path, extensions)):
                key = f"{file.hash}:{format.name}:{facts_digest(format.name, self._limits)}"
                sharing.setdefault(key, []).append(path)
                formats[key] = format.name
            else:
                take(path, Extracted(file.status, file.reason))
        for key, data in (self._cache.get(sharing) if self._cache else {}).items():
            extracted = decode_extracted(data)
            for path in sharing.pop(key):
                self.cached += 1
                take(path, extracted)

        def parsed(key: str, extracted: Extracted) -> None:
            for path in sharing[key]:
                self.parsed += 1
                take(path, extracted)

        if jobs := {
            key: ParseJob(formats[key], contents[first].load(), self._limits, ids.source_file(first))
            for key, (first, *_) in sharing.items()
        }:
            self._parse(jobs, parsed, isolate, meanwhile)

    def _parse(
        self,
        jobs: "dict[str, ParseJob]",
        take: "Callable[[str, Extracted], None]",
        isolate: bool,
        meanwhile: Callable[[], None],
    ) -> None:
        from msgspec import msgpack

        from graphify.engine.parser import parse
        from graphify.model.extracted import Extracted

        keys = _in_parsing_order(jobs)
        unsaved: dict[str, bytes] = {}
        total = self._done + len(keys) + self._to_come

        def parsed(index: int, result: Extracted | Died) -> None:
            if isinstance(result, Died):
                result = Extracted("crashed", f"the parser crashed ({result.cause})")
            if self._cache and result.status != "crashed":
                unsaved[keys[index]] = msgpack.encode(result)
                if len(unsaved) == _FILES_PER_SAVE:
                    self._cache.put(unsaved)
                    unsaved.clear()
            take(keys[index], result)
            self._done += 1
            self.progress("parsing", self._done, total)

        ordered = [jobs[key] for key in keys]
        sizes = [len(job.data) for job in ordered]
        workers = max(1, min(self.pool.size, len(jobs), sum(sizes) // _BYTES_PER_WORKER))
        in_workers = workers > 1 or isolate or self.pool.isolates_small_batches()
        with self.pool.marked():
            if in_workers:
                self.pool.run(parse, ordered, sizes, workers, parsed, meanwhile=meanwhile)
            else:
                for index, job in enumerate(ordered):
                    parsed(index, parse(job))
        if self._cache:
            self._cache.put(unsaved)


def _in_parsing_order(jobs: "dict[str, ParseJob]") -> list[str]:
    """Puts the rare formats first and the commonest last, so that few workers load each parser.

    Workers start at both ends. The largest files stand there, so that none is left for the finish.
    """
    kinds = {
        key: (
            not any(
                word in job.data for word in embedding_words(all_formats()[job.format].framework_language)
            ),
            job.format,
        )
        for key, job in jobs.items()
    }
    weight: Counter[tuple[bool, str]] = Counter()
    for key, job in jobs.items():
        weight[kinds[key]] += len(job.data)
    ranks = {kind: rank for rank, kind in enumerate(sorted(weight, key=lambda kind: (kind[0], weight[kind])))}

    def place(key: str) -> tuple[int, int]:
        rank, size = ranks[kinds[key]], len(jobs[key].data)
        return rank, size if rank == len(ranks) - 1 else -size

    return sorted(jobs, key=place)
