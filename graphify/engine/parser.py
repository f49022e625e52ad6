"""Turns the bytes of one file into its packed facts. It runs in a worker, or in the main process."""

from msgspec import Struct, msgpack, structs

from graphify.engine import debug
from graphify.model.errors import Skip
from graphify.model.extracted import Extracted
from graphify.model.facts import Definition
from graphify.model.formats import Format
from graphify.model.records import OUTLINED_AS
from graphify.model.settings import Limits
from graphify.registry import loading
from graphify.registry.formats import all_formats


class ParseJob(Struct, array_like=True, gc=False):
    # The name of the format.
    format: str
    data: bytes
    limits: Limits
    # Names the file in `--debug` output. The extractor never sees it.
    label: str


def parse(job: ParseJob) -> Extracted:
    """Extracts one file. A fault in a language's code costs only that file."""
    try:
        with loading.room_to_recurse(job.limits):
            facts = loading.extract_facts(all_formats()[job.format], job.data, job.limits)
            definitions = _distinct(facts.definitions)
            own = structs.replace(facts, definitions=definitions, interface={}, declares=(), strings=b"")
            return Extracted(
                "partial" if facts.diagnostic else "parsed",
                _reason(all_formats()[facts.read_as or job.format], facts.diagnostic),
                msgpack.encode(own),
                msgpack.encode(facts.interface),
                facts.declares,
                facts.strings,
            )
    except Skip as reason:
        return Extracted("skipped", str(reason))
    except Exception as error:  # noqa: BLE001
        failure = debug.describe_failure("parsing", job.label, error)
        if isinstance(error, ImportError):
            failure = f"its parser cannot be loaded ({error}); reinstall graphify"
        return Extracted("crashed", failure)
    finally:
        debug.print_limits_reached("parsing", job.label)


def _reason(format: Format, diagnostic: str) -> str:
    """Returns why a file with facts is not wholly in the graph, if it is not."""
    outlined = OUTLINED_AS + format.language if format.conventions.outlined_as else ""
    return "; ".join(filter(None, (outlined, diagnostic)))


def _distinct(definitions: list[Definition]) -> list[Definition]:
    """Keeps the first definition of each name, since ids must not collide whatever broken code holds."""
    first: dict[str, Definition] = {}
    for definition in definitions:
        if definition.name or definition.kind == "section":
            first.setdefault(definition.name, definition)
    return list(first.values())
