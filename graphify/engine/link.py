"""Links one file: its facts, and look-ups into the others, give its part of the graph."""

from msgspec import msgpack

from graphify.engine import graph_records, languages
from graphify.engine.indexing import file_index
from graphify.engine.lookup import RecordingLookup
from graphify.model.facts import Facts
from graphify.model.formats import Format
from graphify.model.links import Links, Sites
from graphify.registry import loading
from graphify.store.transaction import Linked


def link(path: str, format: Format, lookup: RecordingLookup) -> Linked:
    """A file with no facts is a bare node. One whose linker fails keeps its definitions."""
    facts, links, failure = lookup.shelf.facts(path), Links(), ""
    if facts is None:
        facts = Facts()
    elif format.linker:
        try:
            loading.function(format.linker)(path, facts.body, lookup, links)
            return _linked(path, format, facts, links, lookup, "")
        except languages.FATAL:
            raise
        except Exception as error:  # noqa: BLE001
            links, failure = Links(), languages.describe("linking", error)
    return _linked(path, format, facts, links, lookup, failure)


def _linked(
    path: str, format: Format, facts: Facts, links: Links, lookup: RecordingLookup, failure: str
) -> Linked:
    graph_records.add_containment(path, facts, links)
    nodes = graph_records.owned_nodes(path, format, facts)
    return Linked(
        node_ids=[node.id for node in nodes],
        nodes=graph_records.encode(nodes),
        edges=graph_records.encode(graph_records.edges(path, links)),
        edge_count=len(links.sites),
        shared={key: graph_records.shared_node(*key) for key in links.shared},
        sites=msgpack.encode(Sites(links.calls, links.faults)),
        questions=lookup.take_questions(),
        failure=failure,
        file_index=file_index(nodes, facts, links),
    )
