"""A graph in one self-contained file. It is the user's data: every later release must read it."""

import codecs
import os
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec import Struct, json, structs

from graphify.model.errors import GraphifyError, cannot_write
from graphify.model.version import GRAPH_FORMAT
from graphify.revisions.files import read_graph_at
from graphify.revisions.graph import Diagnostics, WholeGraph
from graphify.revisions.provenance import Provenance, is_dirty, provenance_of
from graphify.revisions.stores import Stores
from graphify.sources.ignore import RECORDS
from graphify.sources.root import OUTPUT
from graphify.store import folder
from graphify.store.database import damage_reported
from graphify.store.document import Document, read_document
from graphify.store.export import graph_json
from graphify.store.lock import WRITER_LOCK

SNAPSHOT_FORMAT = 1

_WAY_OUT = "make one with `graphify snapshot -o FILE`"
_LIVE_FILES = (
    *(folder.DATABASE + suffix for suffix in ("", "-wal", "-shm")),
    *(
        folder.GRAPH,
        folder.MANIFEST,
        folder.LEDGER,
        folder.SEARCH_INDEX,
        folder.CODE_HASHES,
        WRITER_LOCK,
        ".gitignore",
    ),
)


class Snapshot(NamedTuple):
    provenance: Provenance
    document: Document
    diagnostics: Diagnostics

    @property
    def graph(self) -> WholeGraph:
        return WholeGraph(self.document.nodes, self.document.edges, self.diagnostics)


class SnapshotSummary(NamedTuple):
    provenance: Provenance
    nodes: int
    edges: int
    diagnostics: Diagnostics


class _Format(Struct):
    format: int | str | None = None


class _Formats(Struct):
    graph: _Format | None = None
    provenance: _Format | None = None


class _Recorded(Provenance, frozen=True, kw_only=True):
    diagnostics: Diagnostics


class _Content(Struct):
    provenance: _Recorded


def write_snapshot(stores: Stores, commit: str | None, path: str) -> SnapshotSummary:
    """Writes the graph of the commit with this id, or with None that of the working tree."""
    root = stores.root
    provenance = provenance_of(root, stores.settings, commit)
    if commit is None and root.repository:
        provenance = structs.replace(provenance, dirty=is_dirty(root))
    store = stores.of(commit)
    with damage_reported():
        diagnostics, state = read_graph_at(store, stores, commit).diagnostics, store.state()
        write_file(path, graph_json(store, _provenance_json(provenance, diagnostics)))
    return SnapshotSummary(provenance, state.nodes, state.edges, diagnostics)


def _provenance_json(provenance: Provenance, diagnostics: Diagnostics) -> bytes:
    recorded = {"format": SNAPSHOT_FORMAT, **structs.asdict(provenance), "diagnostics": diagnostics}
    if provenance.project_id is None:
        del recorded["project_id"]
    return json.format(json.encode(recorded))


def write_file(path: str, pieces: Iterable[bytes]) -> None:
    """Writes a file that the user named. Readers see the old content or the new."""
    target = os.path.realpath(path)
    if path == "-":
        raise GraphifyError("`-` does not stand for standard output here; name the file to write")
    if os.path.isdir(target):
        raise GraphifyError(f"{path or '.'} is a folder; name the file to write")
    # Some file systems take a name in any case.
    *_, parent, name = target.lower().split(os.sep)
    if parent == OUTPUT and name in _LIVE_FILES:
        raise GraphifyError(f"{path} is part of the live graph; write to another file")
    if parent == RECORDS and name.endswith(".json"):
        raise GraphifyError(
            f"{path} is among the review records, which never change; write to another folder"
        )
    is_stream = os.path.exists(path) and not os.path.isfile(path)
    temporary = os.path.join(os.path.dirname(target), f".graphify-{os.urandom(6).hex()}.tmp")
    try:
        with open(path if is_stream else temporary, "wb") as file:
            file.writelines(pieces)
        if not is_stream:
            os.replace(temporary, target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise cannot_write(path, error) from None
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def read_snapshot(path: str) -> Snapshot:
    """Reads a snapshot as it is. Dangling edges and duplicate ids are for `check` to find."""
    try:
        with open(path, "rb") as file:
            data = _as_utf8(file.read())
        _check_formats(path, data)
        json.decode(data)  # Decoding to a type does not check the attributes that it passes over.
        document, content = read_document(data), json.decode(data, type=_Content)
    except OSError as error:
        raise GraphifyError(f"cannot read {path}: {error.strerror}") from None
    except msgspec.ValidationError as error:
        raise GraphifyError(f"{path} is not a valid snapshot ({error}); {_WAY_OUT}") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        cause = "is cut short" if "truncated" in str(error) else f"is damaged ({error})"
        raise GraphifyError(f"{path} {cause}; copy it again, or {_WAY_OUT}") from None
    recorded = structs.asdict(content.provenance)
    diagnostics = recorded.pop("diagnostics")
    return Snapshot(Provenance(**recorded), document, diagnostics)


def _as_utf8(data: bytes) -> bytes:
    """Undoes what editors and shells on Windows do: add a byte-order mark, or save as UTF-16."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def _check_formats(path: str, data: bytes) -> None:
    """Raises unless the formats are known. It runs first, since a later format may have any shape."""
    start = data[:1000].lstrip()[:1]
    if start != b"{":
        what = "is not a snapshot: it holds no JSON object" if start else "is empty"
        raise GraphifyError(f"{path} {what}; {_WAY_OUT}")
    formats = json.decode(data, type=_Formats)
    if formats.provenance is None:
        raise GraphifyError(f"{path} is not a snapshot: it has no provenance; {_WAY_OUT}")
    for what, found, known in (
        ("snapshot", formats.provenance.format, SNAPSHOT_FORMAT),
        ("graph", formats.graph.format if formats.graph else None, GRAPH_FORMAT),
    ):
        if found not in range(1, known + 1):
            way_out = "upgrade graphify" if isinstance(found, int) and found > known else _WAY_OUT
            raise GraphifyError(
                f"{path} has the unsupported {what} format {found!r} (ours is {known}); {way_out}"
            )
