"""Makes the nodes and edges of one file from its facts and its links."""

from operator import attrgetter

from msgspec.structs import replace

from graphify.model import ids, paths
from graphify.model.facts import Facts, definition_id
from graphify.model.formats import Format
from graphify.model.graph import Edge, Node
from graphify.model.links import Links, Sites
from graphify.registry.formats import format_of
from graphify.registry.plugins.active import cached_by_plugins
from graphify.store.encoding import encode_file
from graphify.store.transaction import Linked


def linked_file(
    path: str, format: Format, facts: Facts, links: Links, questions: set[int], failure: str
) -> Linked:
    """Returns a file's part of the graph, ready to be stored. It adds the `contains` edges to `links`."""
    if links.definitions:
        own = {definition.name: definition for definition in facts.definitions}
        facts = replace(facts, definitions=list((links.definitions | own).values()))
    node_ids = {definition.name: definition_id(path, definition) for definition in facts.definitions}
    _add_containment(path, facts, node_ids, links)
    docs = {node_ids[definition.name]: definition.doc for definition in facts.definitions}
    shared = [_shared_node(*key) for key in links.shared]
    nodes = _owned_nodes(path, format, facts)
    sites = Sites(
        links.calls,
        links.faults,
        links.omissions,
        sorted(links.unresolved_bases),
        sorted(links.unsure),
        list(dict.fromkeys(links.uses)),
        list(dict.fromkeys(links.entry_points)),
        list(dict.fromkeys(links.tables)),
        links.migration,
    )
    return encode_file(nodes, docs, _edges(path, links), shared, sites, questions, failure)


def _add_containment(path: str, facts: Facts, node_ids: dict[str, str], links: Links) -> None:
    own = ids.file_id(path)
    for definition in facts.definitions:
        parent = node_ids.get(definition.parent, own) if definition.parent else own
        edge = (parent, node_ids[definition.name], "contains")
        links.sites.setdefault(edge, []).append(definition.line)
        links.extracted.add(edge)


def _owned_nodes(path: str, format: Format, facts: Facts) -> list[Node]:
    """Returns the file's own node, and then its definitions by id."""
    shown, language = ids.source_file(path), format.language
    own = Node(ids.file_id(path), paths.name(shown), format.kind, language, shown, 1, facts.end_line)
    own.file_type, own.fingerprint = format.file_type, facts.fingerprint
    defined = []
    for each in facts.definitions:
        id = definition_id(path, each)
        node = Node(id, each.label, each.kind, language, shown, each.line, each.end_line, each.signature)
        node.file_type, node.fingerprint = format.file_type, each.fingerprint
        defined.append(node)
    return [own, *sorted(defined, key=attrgetter("id"))]


def _edges(path: str, links: Links) -> list[Edge]:
    shown, found = ids.source_file(path), []
    for key in sorted(links.sites):
        source, target, relation = key
        sites = links.sites[key]
        lines = tuple(sorted(set(sites)) if len(sites) > 1 else sites)
        confidence = "EXTRACTED" if key in links.extracted else "INFERRED"
        assumed = tuple(sorted(links.assumed.get(key, ()))) if links.assumed else ()
        edge = Edge(source, target, relation, confidence, shown, lines, assumed)
        if links.type_only and relation == "imports":
            edge.type_only_lines = tuple([line for line in lines if (target, line) in links.type_only])
        if key in links.via:
            edge.via = links.via[key]
        found.append(edge)
    return found


@cached_by_plugins
def _shared_node(node_id: str, kind: ids.SharedKind) -> Node:
    """Returns a node that no file owns. It follows from its id and kind, so all its users agree on it."""
    if kind == "external":
        _, ecosystem, name = node_id.split(":", 2)
        return Node(node_id, name, kind, ecosystem)
    if kind in ("table", "column"):
        from urllib.parse import unquote

        return Node(node_id, unquote(node_id.rpartition(":")[2]), kind, "sql")
    path = ids.path_of(node_id)
    shown, format = ids.source_file(path), format_of(path)
    label = node_id.partition("::")[2].rpartition(".")[2] or node_id.partition("#")[2] or paths.name(shown)
    node = Node(node_id, label, kind, format.language if format else "", shown)
    node.file_type = format.file_type if format else "document" if kind == "asset" else "code"
    return node
