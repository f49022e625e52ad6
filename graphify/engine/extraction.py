"""Gets the facts of a batch of files: from the cache where it has them, else from a parser."""

from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING

from graphify.engine.digest import facts_digest
from graphify.engine.pool import Batch, Pool, nothing
from graphify.model.records import Progress
from graphify.model.settings import Extensions, Limits
from graphify.registry.formats import format_of
from graphify.sources.source import Content
from graphify.store.cache import FactsCache

if TYPE_CHECKING:
    from graphify.engine.extract import Job
    from graphify.model.extracted import Extracted

# The cache is shared, so it is never kept locked while files are parsed.
_FILES_PER_SAVE = 100


def no_progress(phase: str, done: int, total: int) -> None:
    """For callers that show none."""


class Extraction:
    """Serves one run, and counts its files."""

    def __init__(
        self, pool: Pool, cache: FactsCache | None, limits: Limits, progress: Progress = no_progress
    ) -> None:
        self.pool = pool
        self._cache = cache
        self._limits = limits
        self.progress = progress
        self.parsed = 0
        self.cached = 0

    def of(self, contents: dict[str, Content], extensions: Extensions) -> "dict[str, Extracted]":
        found: dict[str, Extracted] = {}
        self.each(contents, extensions, found.__setitem__)
        return found

    def each(
        self,
        contents: dict[str, Content],
        extensions: Extensions,
        take: "Callable[[str, Extracted], None]",
        distrust: bool = False,
        meanwhile: Callable[[], None] = nothing,
    ) -> None:
        """Hands over each file as it is ready, in any order, while the rest are still being parsed."""
        from graphify.model.extracted import Extracted, decode_extracted

        digest = facts_digest(self._limits)
        # Files with the same content and format share a key, and are parsed once.
        sharing: dict[str, list[str]] = {}
        formats: dict[str, str] = {}
        for path, (file, _) in contents.items():
            if file.hash and (format := format_of(path, extensions)):
                key = f"{file.hash}:{format.name}:{digest}"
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

        if jobs := {key: (formats[key], contents[paths[0]].load()) for key, paths in sharing.items()}:
            self._parse(jobs, parsed, distrust, meanwhile)

    def _parse(
        self,
        jobs: "dict[str, Job]",
        take: "Callable[[str, Extracted], None]",
        distrust: bool,
        meanwhile: Callable[[], None],
    ) -> None:
        from msgspec import msgpack

        keys, done = list(jobs), count(1)
        unsaved: dict[str, bytes] = {}

        def parsed(index: int, extracted: "Extracted") -> None:
            if self._cache and extracted.status != "crashed":
                unsaved[keys[index]] = msgpack.encode(extracted)
                if len(unsaved) == _FILES_PER_SAVE:
                    self._cache.put(unsaved)
                    unsaved.clear()
            take(keys[index], extracted)
            self.progress("parsing", next(done), len(keys))

        self.pool.extract(Batch(list(jobs.values()), self._limits, parsed, meanwhile), distrust)
        if self._cache:
            self._cache.put(unsaved)
