"""A graph as typed records, whether it comes from a store or from a snapshot."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from msgspec import Struct, json

from graphify.model import ids
from graphify.model.formats import Conventions
from graphify.registry.conventions import conventions_of
from graphify.registry.formats import format_of
from graphify.store.database import Store

CALLABLES = ("function", "method")

EdgeId = tuple[str, str, str, str]


# These read what any release wrote, so they ask only for what identifies a record.
class Node(Struct, frozen=True, gc=False):
    id: str
    label: str = ""
    kind: str = ""
    language: str = ""
    file_type: str = "code"
    source_file: str = ""
    source_location: str | None = None
    end_line: int | None = None
    signature: str = ""
    fingerprint: str = ""

    @property
    def line(self) -> int:
        """0 for a shared node."""
        return _line(self.source_location)

    @property
    def conventions(self) -> Conventions:
        return conventions_of(self.source_file, self.language)


class Edge(Struct, frozen=True, gc=False):
    source: str
    target: str
    relation: str
    confidence: str = ""
    source_file: str = ""
    source_location: str | None = None
    lines: tuple[int, ...] = ()
    type_only_lines: tuple[int, ...] = ()

    @property
    def id(self) -> EdgeId:
        return self.source, self.target, self.relation, self.source_file

    @property
    def line(self) -> int:
        return _line(self.source_location)

    def __str__(self) -> str:
        return f"{self.source} -{self.relation}-> {self.target}"


class FileFault(Struct, frozen=True, gc=False):
    """A reference that is sure to fail when it runs."""

    kind: str
    name: str
    # The id of the file.
    file: str
    line: int


class FileProblem(Struct, frozen=True, gc=False):
    file: str
    status: str
    reason: str


class Diagnostics(Struct, frozen=True):
    """What `check` needs beside the nodes and edges."""

    faults: list[FileFault]
    problems: list[FileProblem]
    # The names in calls that were not resolved: a callable of such a name may be in use.
    unresolved_calls: list[str]


class Graph(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]
    diagnostics: Diagnostics


def read_graph(store: Store) -> Graph:
    return Graph(read_nodes(store), read_edges(store), read_diagnostics(store))


def read_nodes(store: Store) -> list[Node]:
    return json.decode(b"[%b]" % b",".join(node_chunks(store)), type=list[Node])


def read_edges(store: Store) -> list[Edge]:
    return json.decode(b"[%b]" % b",".join(store.blobs("edge_chunks")), type=list[Edge])


def node_chunks(store: Store) -> Iterator[bytes]:
    return chain(store.blobs("node_chunks"), store.shared_nodes())


def read_diagnostics(store: Store) -> Diagnostics:
    faults: list[FileFault] = []
    unresolved: set[str] = set()
    for path, file in store.files().items():
        if file.hash:
            sites = store.sites(path)
            found = sorted({(fault.line, fault.kind, fault.name) for fault in sites.faults})
            faults += [FileFault(kind, name, ids.file_id(path), line) for line, kind, name in found]
            unresolved.update([call.name for call in sites.calls if not call.targets])
    return Diagnostics(faults, read_problems(store), sorted(unresolved))


def read_problems(store: Store) -> list[FileProblem]:
    """Less the files that are read on demand: whether a store has read one depends on its past."""
    return [
        FileProblem(ids.file_id(path), status, reason)
        for path, status, reason in store.problems()
        if not ((format := format_of(path)) and format.on_demand)
    ]


def file_of(node_id: str) -> str:
    """The id of the file in an id."""
    return node_id.partition("::")[0].partition("#")[0]


def _line(location: str | None) -> int:
    digits = (location or "")[1:]
    return int(digits) if digits.isdecimal() and len(digits) < 19 else 0
