"""Links one file: its facts, and look-ups into the others, give its part of the graph."""

from graphify.engine import languages
from graphify.engine.graph_records import linked_file
from graphify.engine.lookup import RecordingLookup
from graphify.model.facts import Facts
from graphify.model.formats import Format
from graphify.model.links import Links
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
            return linked_file(path, format, facts, links, lookup.take_questions(), "")
        except languages.FATAL:
            raise
        except Exception as error:  # noqa: BLE001
            links, failure = Links(), languages.describe("linking", error)
    return linked_file(path, format, facts, links, lookup.take_questions(), failure)
