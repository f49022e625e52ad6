"""The node and edge records of `graph.json`."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter

from msgspec import Struct, json, msgpack

from graphify.model import ids, paths
from graphify.model.facts import Definition, Facts
from graphify.model.formats import Format
from graphify.model.links import Links, Relation, Sites
from graphify.registry.formats import format_of
from graphify.store.export import SEPARATOR
from graphify.store.index import FileIndex, mentions
from graphify.store.transaction import Linked

_ENCODER = json.Encoder()


class Node(Struct, omit_defaults=True, gc=False):
    id: str
    label: str
    kind: str
    language: str
    file_type: str
    source_file: str
    source_location: str | None
    end_line: int | None
    signature: str = ""
    fingerprint: str = ""


class Edge(Struct, omit_defaults=True, gc=False):
    source: str
    target: str
    relation: str
    key: str
    confidence: str
    source_file: str
    source_location: str
    lines: list[int]
    assumed_schema: list[str] | None = None
    type_only_lines: list[int] | None = None


def encode(records: Iterable[Node] | Iterable[Edge]) -> bytes:
    return _ENCODER.encode_lines(records)[:-1].replace(b"\n", SEPARATOR)


def definition_id(path: str, definition: Definition) -> str:
    make = ids.section_id if definition.kind == "section" else ids.symbol_id
    return make(path, definition.name)


def owned_nodes(path: str, format: Format, facts: Facts) -> list[Node]:
    shown = ids.source_file(path)
    common = (format.language, format.file_type, shown)
    own = Node(ids.file_id(path), paths.name(shown), format.kind, *common, "L1", facts.end_line)
    own.fingerprint = facts.fingerprint
    defined = [
        Node(
            definition_id(path, definition),
            definition.label,
            definition.kind,
            *common,
            f"L{definition.line}",
            definition.end_line,
            definition.signature,
            definition.fingerprint,
        )
        for definition in facts.definitions
    ]
    return [own, *sorted(defined, key=attrgetter("id"))]


def add_containment(path: str, facts: Facts, links: Links) -> None:
    by_name = {definition.name: definition_id(path, definition) for definition in facts.definitions}
    own = ids.file_id(path)
    for definition in facts.definitions:
        parent = by_name.get(definition.parent, own) if definition.parent else own
        edge: tuple[str, str, Relation] = (parent, by_name[definition.name], "contains")
        links.sites.setdefault(edge, []).append(definition.line)
        links.extracted.add(edge)


def edges(path: str, links: Links) -> list[Edge]:
    shown, found = ids.source_file(path), []
    for key in sorted(links.sites):
        source, target, relation = key
        lines = links.sites[key]
        if len(lines) > 1:
            lines = sorted(set(lines))
        confidence = "EXTRACTED" if key in links.extracted else "INFERRED"
        edge = Edge(source, target, relation, relation, confidence, shown, f"L{lines[0]}", lines)
        if links.assumed and key in links.assumed:
            edge.assumed_schema = sorted(links.assumed[key])
        if links.type_only and relation == "imports":
            edge.type_only_lines = [line for line in lines if (target, line) in links.type_only] or None
        found.append(edge)
    return found


@lru_cache(maxsize=8192)
def shared_node(node_id: str, kind: ids.SharedKind) -> bytes:
    if kind == "external":
        _, ecosystem, name = node_id.split(":", 2)
        return _ENCODER.encode(Node(node_id, name, kind, ecosystem, "code", "", None, None))
    if kind in ("table", "column"):
        from urllib.parse import unquote

        name = unquote(node_id.rpartition(":")[2])
        return _ENCODER.encode(Node(node_id, name, kind, "sql", "code", "", None, None))
    path = ids.path_of(node_id)
    shown = ids.source_file(path)
    label = node_id.partition("::")[2].rpartition(".")[2] or node_id.partition("#")[2] or paths.name(shown)
    format = format_of(path)
    file_type = format.file_type if format else "document" if kind == "asset" else "code"
    return _ENCODER.encode(
        Node(node_id, label, kind, format.language if format else "", file_type, shown, None, None)
    )


def file_index(nodes: list[Node], facts: Facts, links: Links) -> FileIndex:
    targets = {edge[1] for edge in links.sites}.difference([node.id for node in nodes])
    unresolved = Counter([call.name for call in links.calls if not call.targets])
    names = [("", nodes[0].label, nodes[0].kind, "")]
    names += [
        (("#" if each.kind == "section" else "::") + each.name, each.label, each.kind, each.doc)
        for each in facts.definitions
    ]
    return FileIndex(
        mentions([node.label for node in nodes], targets),
        _ENCODER.encode(unresolved) if unresolved else b"",
        _ENCODER.encode_lines(names),
    )


def linked_file(
    path: str, format: Format, facts: Facts, links: Links, questions: set[int], failure: str
) -> Linked:
    add_containment(path, facts, links)
    nodes = owned_nodes(path, format, facts)
    return Linked(
        node_ids=[node.id for node in nodes],
        nodes=encode(nodes),
        edges=encode(edges(path, links)),
        edge_count=len(links.sites),
        shared={key: shared_node(*key) for key in links.shared},
        sites=msgpack.encode(Sites(links.calls, links.faults)),
        questions=questions,
        failure=failure,
        file_index=file_index(nodes, facts, links),
    )
