"""Extracts one file, and is the main loop of a worker that extracts many."""

import gc
import os
import signal
from typing import BinaryIO

from msgspec import msgpack, structs

from graphify.engine import languages
from graphify.engine.processes import receive, send
from graphify.model.errors import Skip
from graphify.model.extracted import Extracted
from graphify.model.facts import Definition
from graphify.model.settings import Limits
from graphify.registry import loading
from graphify.registry.formats import FORMATS

# The name of a format, and a file's bytes.
Job = tuple[str, bytes]

_decode_request = msgpack.Decoder(tuple[Limits, list[Job]]).decode


def extract(job: Job, limits: Limits) -> Extracted:
    try:
        facts = loading.extract_facts(FORMATS[job[0]], job[1], limits)
        own = structs.replace(facts, definitions=_distinct(facts.definitions), interface={}, declares=())
        return Extracted(
            "partial" if facts.diagnostic else "parsed",
            facts.diagnostic,
            msgpack.encode(own),
            msgpack.encode(facts.interface),
            facts.declares,
        )
    except Skip as reason:
        return Extracted("skipped", str(reason))
    except ImportError as error:
        return Extracted("crashed", f"its parser cannot be loaded ({error}); reinstall graphify")
    except Exception as error:  # noqa: BLE001
        return Extracted("crashed", languages.describe("parsing", error))


def _distinct(definitions: list[Definition]) -> list[Definition]:
    """Ids must not collide, whatever broken code makes a language report."""
    first: dict[str, Definition] = {}
    for definition in definitions:
        if definition.name or definition.kind == "section":
            first.setdefault(definition.name, definition)
    return list(first.values())


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    gc.freeze()
    gc.disable()
    while (request := receive(requests)) is not None:
        limits, jobs = _decode_request(request)
        with loading.room_to_recurse(limits):
            results = [extract(job, limits) for job in jobs]
        try:
            send(replies, results)
        except BrokenPipeError:
            return
        gc.collect(0)


def serve_standard_streams() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with open(0, "rb") as requests, open(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # Nothing that a parser prints may get into the replies.
        serve(requests, replies)
