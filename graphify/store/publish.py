"""Brings the published files in line with the store: `graph.json`, the ledger, and last the manifest."""

import json
import os
import time
from typing import Any

from graphify.model import ids
from graphify.model.records import FileRecord, Summary
from graphify.model.settings import Settings
from graphify.model.stamps import stamp_of, stamp_text
from graphify.model.version import MANIFEST_FORMAT, VERSION
from graphify.store import folder, ledger
from graphify.store.database import Store
from graphify.store.export import graph_json

EXPORT_POSTPONED = f"{folder.GRAPH} is older than the graph that queries read; `graphify update` writes it"


def publish(
    output: str, store: Store, files: dict[str, FileRecord], settings: Settings, run: Summary, trigger: str
) -> list[str]:
    """Writes the files that are out of date, and returns a line for each repair."""
    edition = store.state().edition
    manifest_path, graph_path = os.path.join(output, folder.MANIFEST), os.path.join(output, folder.GRAPH)
    written = folder.read(manifest_path)
    header = _header(written)
    notices = []
    stamp = _stamp(graph_path)
    if not settings.export:
        folder.remove(graph_path)
    elif not (stamp and header.get("edition") == edition) or (
        header.get("graph_stamp") != stamp and not _holds_graph(graph_path, store)
    ):
        if header.get("graph_stamp") not in (None, stamp) and not run.full:
            how = "did not match the manifest" if stamp else "was missing"
            notices.append(f"{folder.GRAPH} {how}; wrote it again")
        folder.replace(graph_path, graph_json(store))
    if not header and not run.full:
        notices.append(f"{folder.MANIFEST} was missing or damaged; wrote it again")
    _record_run(output, edition, run, trigger)
    manifest = _manifest(files, settings, run, edition, _stamp(graph_path))
    if manifest != written:
        folder.replace(manifest_path, [manifest])
    return notices


def postpone(output: str, store: Store, settings: Settings, run: Summary, trigger: str) -> bool:
    """Writes only the ledger, if `graph.json` is whole and merely of an earlier edition. Tells if it was."""
    edition = store.state().edition
    if can_wait := _is_earlier_export(output, edition, settings):
        _record_run(output, edition, run, trigger)
    return can_wait


def is_postponed(output: str, edition: str, settings: Settings) -> bool:
    """Tells whether the run that made this edition finished, and left `graph.json` for the next to write."""
    last = next(ledger.entries(output), {})
    return last.get("edition") == edition and _is_earlier_export(output, edition, settings)


def _is_earlier_export(output: str, edition: str, settings: Settings) -> bool:
    published = read_header(output).get("edition", edition)
    return settings.export and published != edition and is_published(output, published, settings)


def read_header(output: str) -> dict[str, Any]:
    """Returns the manifest without its list of files, or an empty dict if it cannot be read."""
    return _header(folder.read(os.path.join(output, folder.MANIFEST)))


def is_published(output: str, edition: str, settings: Settings) -> bool:
    """Tells whether the run that made this edition finished, and its `graph.json` is untouched."""
    header = read_header(output)
    stamp = _stamp(os.path.join(output, folder.GRAPH))
    intact = not settings.export or (stamp is not None and header.get("graph_stamp") == stamp)
    return header.get("edition") == edition and intact


def is_only_restamped(output: str, store: Store) -> bool:
    """Tells whether the published files have the right content, as after `chmod` or a copy of the folder."""
    is_finished = read_header(output).get("edition") == store.state().edition
    return is_finished and _holds_graph(os.path.join(output, folder.GRAPH), store)


def _holds_graph(path: str, store: Store) -> bool:
    try:
        with open(path, "rb") as file:
            return all(file.read(len(piece)) == piece for piece in graph_json(store)) and not file.read(1)
    except OSError:
        return False


def _header(manifest: bytes | None) -> dict[str, Any]:
    try:
        header = json.loads((manifest or b"").partition(b', "files": {')[0] + b"}")
    except (ValueError, RecursionError):
        return {}
    return header if isinstance(header, dict) else {}


def _stamp(path: str) -> str | None:
    try:
        return stamp_text(stamp_of(os.stat(path)))
    except FileNotFoundError:
        return None


def _manifest(
    files: dict[str, FileRecord], settings: Settings, run: Summary, edition: str, graph_stamp: str | None
) -> bytes:
    hashes = {
        ids.source_file(path): file.hash or None for path, file in files.items() if file.status != "listed"
    }
    header = {
        "format": MANIFEST_FORMAT,
        "version": VERSION,
        "generation": run.generation,
        "edition": edition,
        "git_head": run.git_head,
        "graph_stamp": graph_stamp,
        "scope": settings.scope(),
    }
    listing = json.dumps(hashes, sort_keys=True, separators=(",\n", ": "))
    return f'{json.dumps(header)[:-1]}, "files": {{\n{listing[1:-1]}\n}}}}\n'.encode()


def _record_run(output: str, edition: str, run: Summary, trigger: str) -> None:
    """Adds a line to the ledger, unless its last one has the same graph and commit."""
    last = next(ledger.entries(output), {})
    if (last.get("edition"), last.get("git_head")) == (edition, run.git_head):
        return
    counts = ("generation", "parsed", "cached", "relinked", "removed", "nodes", "edges")
    entry = {
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "trigger": trigger,
        "edition": edition,
        **{name: getattr(run, name) for name in counts},
        "seconds": run.seconds,
    }
    ledger.append(output, {**entry, "git_head": run.git_head} if run.git_head else entry)
