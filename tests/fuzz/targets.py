"""The table of what is fuzzed. Every format is in it by itself; any other parser needs a line."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from unittest import mock

from graphify.engine import debug
from graphify.engine.extraction import Extraction
from graphify.engine.parser import ParseJob, parse
from graphify.engine.pool import Pool
from graphify.engine.reconcile import reconcile
from graphify.model.errors import GraphifyError
from graphify.model.records import FileRecord
from graphify.model.settings import Limits, Settings
from graphify.registry.formats import FORMATS, possible_format_of
from graphify.setup.text_edits import NotUnderstood
from graphify.sources.source import Content, content_hash
from graphify.store.database import Store
from tests.fuzz.other_parsers import PARSERS


class Seed(NamedTuple):
    """An input, with the project that it is a file of."""

    data: bytes
    path: str = "input"
    project: dict[str, bytes] | None = None

    def files(self):
        return {**(self.project or {}), self.path: self.data}


class Target(NamedTuple):
    # Any exception that it raises is a finding.
    run: Callable[[Seed], object]
    seeds: list[Seed]


def targets(projects):
    """Returns `extract:FORMAT` for each format, `link:LANGUAGE` for each language, and `read:PARSER`."""
    by_format, by_language = defaultdict(dict), defaultdict(dict)
    for project in projects:
        for path, data in project.items():
            if format := possible_format_of(path):
                by_format[format.name][data] = Seed(data, path)
                if len(project) > 1:
                    by_language[format.language][path, data] = Seed(data, path, project)
    found = {}
    for name, format in FORMATS.items():
        # A format that no test text has borrows from those with the same extractor.
        alike = [other.name for other in FORMATS.values() if other.extractor == format.extractor]
        seeds = by_format[name] or {data: seed for other in alike for data, seed in by_format[other].items()}
        found[f"extract:{name}"] = Target(partial(extract, name), [*seeds.values()] or [Seed(b"")])
    for language, seeds in sorted(by_language.items()):
        found[f"link:{language}"] = Target(link, [*seeds.values()])
    for name, (parser, texts) in PARSERS.items():
        found[f"read:{name}"] = Target(partial(read, parser), [Seed(text) for text in texts])
    return found


def _raise(step, path, error):
    raise error


def _unguarded():
    """Lets out the exceptions that the engine reports as a `crashed` file."""
    return mock.patch.object(debug, "describe_failure", _raise)


def extract(format, seed):
    with _unguarded():
        parse(ParseJob(format, seed.data, Limits(), seed.path))


def read(parser, seed):
    with suppress(GraphifyError, NotUnderstood):
        parser(seed.data)


class _Files:
    """A source whose files are in memory."""

    def __init__(self, files):
        self._files = files

    def listing(self, stored):
        return dict.fromkeys(self._files, b"")

    def examine(self, path, stamp):
        data = self._files[path]
        return Content(FileRecord(stamp, content_hash(data), "parsed"), lambda: data)


class _RecentFacts(dict):
    """A cache of facts, so that mostly the changed file alone is parsed."""

    def get(self, keys):
        return {key: self[key] for key in keys if key in self}

    def put(self, entries):
        if len(self) > 20_000:
            self.clear()
        self.update(entries)


_FACTS = _RecentFacts()


def link(seed):
    """Builds the graph of the seed's project."""
    with _unguarded(), Store.in_memory() as store:
        reconcile(_Files(seed.files()), store, Settings(), Extraction(Pool(workers=1), _FACTS, Limits()))
