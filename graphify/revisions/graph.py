"""A whole graph in memory, with what `check` needs beside it, from a store or from a snapshot."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from msgspec import Struct, structs

from graphify.model import ids
from graphify.model.graph import Edge, EdgeId, Node, edge_name
from graphify.model.settings import Rule, Settings, Silence
from graphify.registry.formats import format_of
from graphify.revisions.comments import SilencingComment, silencing_comments
from graphify.store.database import Store
from graphify.store.reader import GraphReader
from graphify.unseen.code import CodeTexts
from graphify.unseen.outlines import without_outlines
from graphify.unseen.text import Reader
from graphify.unseen.usage.edges import Uses
from graphify.unseen.usage.foreign import foreign_files
from graphify.unseen.usage.signs import signs_of_use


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


class Diagnostics(Struct, frozen=True, omit_defaults=True):
    """What `check` needs beside the nodes and edges."""

    faults: list[FileFault]
    problems: list[FileProblem]
    # The names in calls that were not resolved: a callable of such a name may be in use.
    unresolved_calls: list[str]
    # By the id of a file, the placeholders that it refers to and that are not known to be missing.
    unsure: dict[str, list[str]] = {}
    # The ids of the files that are vendored, generated or built.
    foreign: list[str] = []
    # The ids of the callables with no sign of any use. None in a snapshot from before that search.
    unused: list[str] | None = None
    silencing_comments: list[SilencingComment] = []
    silence: tuple[Silence, ...] = ()
    rules: tuple[Rule, ...] = ()


class WholeGraph(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]
    diagnostics: Diagnostics


class Defect(NamedTuple):
    """Something that makes a graph invalid. The fields are those of a finding of `check`."""

    kind: str
    name: str
    file: str
    line: int
    owner: str
    detail: str = ""


def defects(graph: WholeGraph) -> Iterator[Defect]:
    """Yields the duplicate ids and dangling edges, which only an edited snapshot or a bug can cause."""
    nodes: set[str] = set()
    for node in graph.nodes:
        if node.id in nodes:
            yield Defect("duplicate_id", node.id, node.file, node.first_line, node.id)
        nodes.add(node.id)
    edges: set[EdgeId] = set()
    for edge in graph.edges:
        source, target, relation, file = edge_id = edge.id
        if source not in nodes or target not in nodes:
            end = target if source in nodes else source
            yield Defect("dangling_edge", end, file, edge.line, source, edge_name(source, relation, target))
        if edge_id in edges:
            yield Defect("duplicate_id", edge_name(source, relation, target), file, edge.line, source)
        edges.add(edge_id)


def read_graph(
    store: Store, read: Reader, settings: Settings | None = None, names: Container[str] | None = None
) -> WholeGraph:
    """Decodes a store, and searches the files that it was built from, which `read` gives.

    With `names`, only the callables that have one of them are examined for use, which costs far less.
    """
    reader = GraphReader(store)
    nodes, edges = reader.all_nodes(), reader.all_edges()
    linked_nodes, linked_edges = without_outlines(nodes, edges)
    sources = CodeTexts(linked_nodes, read)
    foreign = foreign_files(sources, store.files())
    signs = signs_of_use(store, Uses(linked_nodes, linked_edges), sources, foreign, names)
    diagnostics = structs.replace(
        _stored_diagnostics(store),
        foreign=sorted(foreign),
        unused=[id for id, sign in signs.items() if not sign],
        silencing_comments=silencing_comments(sources),
        silence=settings.silence if settings else (),
        rules=settings.rules if settings else (),
    )
    return WholeGraph(nodes, edges, diagnostics)


def _stored_diagnostics(store: Store) -> Diagnostics:
    faults: list[FileFault] = []
    unresolved: set[str] = set()
    unsure: dict[str, list[str]] = {}
    for path, file in store.files().items():
        if file.hash:
            sites = store.sites(path)
            found = sorted({(fault.line, fault.kind, fault.name) for fault in sites.faults})
            faults += [FileFault(kind, name, ids.file_id(path), line) for line, kind, name in found]
            unresolved.update([call.name for call in sites.calls if not call.targets])
            if sites.unsure:
                unsure[ids.file_id(path)] = sites.unsure
    return Diagnostics(faults, read_problems(store), sorted(unresolved), unsure)


def read_problems(store: Store) -> list[FileProblem]:
    """Returns the files that are not wholly in the graph, less the configuration that is read on demand."""
    return [
        FileProblem(ids.file_id(path), status, reason)
        for path, status, reason in store.problems()
        if not ((format := format_of(path)) and format.on_demand)
    ]
