"""Builds and compares the graphs of a range, in a process of its own so that a timeout can end it."""

import os
import sqlite3
import sys
from importlib import import_module

from msgspec import json
from msgspec.structs import replace

from graphify.engine.pool import Pool
from graphify.model.cells import cell_fields
from graphify.model.errors import GraphifyError, WriteError
from graphify.review.causes import GATES_WITH_CAUSES, with_causes
from graphify.review.change import Change, open_change
from graphify.review.changed_symbols import ranked, symbol_slots
from graphify.review.gates.dirty_working_tree import judge_tree
from graphify.review.results import Analysis, AnalysisRequest, Finding, Judgement
from graphify.revisions.stores import Stores
from graphify.sources.root import Root, find_root


def analyze(root: Root, request: AnalysisRequest, pool: Pool | None = None) -> Analysis:
    """Runs the requested gates in this process. It writes only to the facts cache, and only if asked to."""
    with (
        Stores(root, pool, fill_cache=request.fill_cache, complete_checkout=True) as stores,
        open_change(stores, request.base, request.head, request.strict_signatures) as change,
    ):
        judgements: dict[str, Judgement] = {
            gate: import_module(f"graphify.review.gates.{gate}").judge(change) for gate in request.gates
        }
        slots = [*symbol_slots(change), *(slot for each in judgements.values() for slot in each.slots)]
        findings = {
            gate: with_causes(change, each.findings) if gate in GATES_WITH_CAUSES else each.findings
            for gate, each in judgements.items()
        }
        findings = {gate: [_with_cell(change, each) for each in found] for gate, found in findings.items()}
        outlined = {file.outlined_as for side in (change.base, change.head) for file in side.files.values()}
    return Analysis(findings, ranked(slots), tuple(sorted(outlined - {""})))


def _with_cell(change: Change, finding: Finding) -> Finding:
    return replace(finding, **cell_fields(change.head.reader.cells(finding.file), finding.line))


def main(folder: str, encoded_request: str) -> int:
    try:
        root = find_root(folder)
        dirty = judge_tree(root)
        found = analyze(root, json.decode(encoded_request, type=AnalysisRequest), Pool("command"))
    except (GraphifyError, OSError, sqlite3.Error) as error:
        print(error, file=sys.stderr)
        return getattr(error, "exit_status", WriteError.exit_status)
    found.findings["dirty_working_tree"] = dirty
    sys.stdout.buffer.write(json.encode(found))
    sys.stdout.flush()
    return 0


def run() -> None:
    # Freeing the objects of two graphs one by one would only cost time.
    os._exit(main(*sys.argv[1:]))
