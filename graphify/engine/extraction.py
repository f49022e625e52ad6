"""Gets the facts of a batch of files: from the cache where it has them, else from a parser."""

from collections.abc import Callable, Container
from typing import TYPE_CHECKING

from graphify.engine.digest import facts_digest
from graphify.engine.pool import Batch, Pool, nothing
from graphify.languages.registry import format_of
from graphify.model.records import Progress
from graphify.model.settings import Extensions, Limits
from graphify.sources.source import Content
from graphify.store.cache import FactsCache

if TYPE_CHECKING:
    from graphify.model.extracted import Extracted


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

    def of(
        self,
        contents: dict[str, Content],
        extensions: Extensions,
        crashed_before: Container[str] = (),
        meanwhile: Callable[[], None] = nothing,
    ) -> "dict[str, Extracted]":
        from msgspec import msgpack

        from graphify.model.extracted import Extracted, decode_extracted

        digest = facts_digest(self._limits)
        formats = {path: format.name for path in contents if (format := format_of(path, extensions))}
        keys = {
            path: f"{file.hash}:{formats[path]}:{digest}" for path, (file, _) in contents.items() if file.hash
        }
        cached = self._cache.get(keys.values()) if self._cache else {}
        by_key = {key: decode_extracted(data) for key, data in cached.items()}
        missing = {key: path for path, key in keys.items() if key not in cached}
        if missing:
            batch = Batch(
                [(formats[path], contents[path].load()) for path in missing.values()],
                self._limits,
                lambda done: self.progress("parsing", done, len(missing)),
                meanwhile,
            )
            results = self.pool.extract(batch, distrust=any(path in crashed_before for path in keys))
            parsed = dict(zip(missing, results, strict=True))
            if self._cache:
                self._cache.put(
                    {key: msgpack.encode(got) for key, got in parsed.items() if got.status != "crashed"}
                )
            by_key |= parsed
        hits = sum(key in cached for key in keys.values())
        self.cached += hits
        self.parsed += len(keys) - hits
        return {
            path: by_key[keys[path]] if file.hash else Extracted(file.status, file.reason)
            for path, (file, _) in contents.items()
        }
