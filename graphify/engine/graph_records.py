"""Makes the nodes and edges of one file from its facts and its links."""

from operator import attrgetter

from msgspec import UNSET
from msgspec.structs import replace

from graphify.model import ids, paths
from graphify.model.facts import Facts, definition_id
from graphify.model.formats import Format
from graphify.model.links import Links, Sites
from graphify.registry.formats import format_of
from graphify.registry.plugins.active import cached_by_plugins
from graphify.store.encoding import EdgeRecord, NodeRecord, encode_file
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
    nodes = _owned_nodes(path, format, facts, node_ids)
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


def _owned_nodes(path: str, format: Format, facts: Facts, node_ids: dict[str, str]) -> list[NodeRecord]:
    """Returns the file's own node, and then its definitions by id."""
    shown = ids.source_file(path)
    common = format.language, format.file_type, shown
    own = NodeRecord(ids.file_id(path), paths.name(shown), format.kind, *common, "L1", facts.end_line)
    own.fingerprint, own.cells = facts.fingerprint or UNSET, facts.cells or UNSET
    defined = []
    for each in facts.definitions:
        node = NodeRecord(node_ids[each.name], each.label, each.kind, *common, f"L{each.line}", each.end_line)
        node.signature, node.fingerprint = each.signature or UNSET, each.fingerprint or UNSET
        defined.append(node)
    return [own, *sorted(defined, key=attrgetter("id"))]


def _edges(path: str, links: Links) -> list[EdgeRecord]:
    shown, found = ids.source_file(path), []
    for key in sorted(links.sites):
        source, target, relation = key
        sites = links.sites[key]
        lines = tuple(sorted(set(sites)) if len(sites) > 1 else sites)
        confidence = "EXTRACTED" if key in links.extracted else "INFERRED"
        edge = EdgeRecord(source, target, relation, relation, confidence, shown, f"L{lines[0]}", lines)
        if links.assumed:
            edge.assumed_schema = tuple(sorted(links.assumed.get(key, ()))) or UNSET
        if links.type_only and relation == "imports":
            edge.type_only_lines = tuple([at for at in lines if (target, at) in links.type_only]) or UNSET
        if links.via:
            edge.via = links.via.get(key) or UNSET
        found.append(edge)
    return found


@cached_by_plugins
def _shared_node(node_id: str, kind: ids.SharedKind) -> NodeRecord:
    """Returns a node that no file owns. It follows from its id and kind, so all its users agree on it."""
    if kind == "external":
        _, ecosystem, name = node_id.split(":", 2)
        return NodeRecord(node_id, name, kind, ecosystem)
    if kind in ("table", "column"):
        from urllib.parse import unquote

        return NodeRecord(node_id, unquote(node_id.rpartition(":")[2]), kind, "sql")
    path = ids.path_of(node_id)
    shown, format = ids.source_file(path), format_of(path)
    label = node_id.partition("::")[2].rpartition(".")[2] or node_id.partition("#")[2] or paths.name(shown)
    if format:
        return NodeRecord(node_id, label, kind, format.language, format.file_type, shown)
    return NodeRecord(node_id, label, kind, "", "document" if kind == "asset" else "code", shown)
