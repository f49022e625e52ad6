"""Reads and writes `.graphify-reviews/`. A record is written whole or not at all, and is never changed."""

import os
import re
import time
from contextlib import suppress
from datetime import datetime

import msgspec
from msgspec import Struct, json

from graphify.model import paths
from graphify.model.errors import GraphifyError, cannot_write
from graphify.model.text import decode
from graphify.review.records import FORMAT, AnyRecord
from graphify.sources.git import check_ignore
from graphify.sources.ignore import RECORDS
from graphify.sources.listing import Folder
from graphify.sources.root import Root
from graphify.sources.uncommitted import read_left_out

FOLDER = RECORDS

_TYPES = ("started", "finished", "note", "reasons", "evidence")
_NEWER = "is from a newer release: upgrade graphify to read it"
_UNFINISHED = re.compile(r"\.\d{8}T\d{12}Z-[a-z]+-[0-9a-f]{12}\.json\.tmp")
_SAMPLE_NAME = "20000101T000000000000Z-note-000000000000.json"
_ABANDONED_SECONDS = 3600


class _Version(Struct):
    format: int


class _Header(_Version):
    type: str = ""
    id: str = ""
    time: str = ""


def _obstacle(folder: str) -> str:
    """Says why the folder cannot be used, if so. A cloned symbolic link could send our writes anywhere."""
    if os.path.islink(folder):
        return "is a symbolic link"
    return "is not a folder" if os.path.lexists(folder) and not os.path.isdir(folder) else ""


def read_records(root: Root) -> tuple[list[AnyRecord], list[str]]:
    """Returns the records, oldest first, and warnings. Those that a sparse checkout lacks come from git."""
    folder = os.path.join(root.path, FOLDER)
    if obstacle := _obstacle(folder):
        return [], [_passed_over("", obstacle)]
    left_out = read_left_out(root, FOLDER) if root.repository else {}
    in_git = {paths.name(path): data for path, data in left_out.items() if paths.parent(path) == FOLDER}
    names = sorted({*(os.listdir(folder) if os.path.isdir(folder) else ()), *in_git})
    disk = Folder(folder)
    records: dict[str, AnyRecord] = {}
    warnings = ignore_warnings(root)
    if in_git:
        way_out = f"to commit new ones, run `git sparse-checkout add {FOLDER}`"
        warnings.append(
            f"this sparse checkout leaves out {FOLDER}/, so its records are read from git; {way_out}"
        )
    for name in names:
        if name.endswith(".json") and not name.startswith("."):
            found = _parse(in_git.get(name) or disk.read(name))
            if isinstance(found, str):
                warnings.append(_passed_over(name, found))
            else:
                records.setdefault(found.id, found)
    return sorted(records.values(), key=lambda each: (_timestamp(each.time), each.id)), warnings


def ignore_warnings(root: Root) -> list[str]:
    """Returns a warning if git would ignore a new record, as under the rule `.graphify*` or `*.json`."""
    sample = paths.child(FOLDER, _SAMPLE_NAME)
    if not (root.repository and check_ignore(root.path, [sample], "--no-index")):
        return []
    way_out = f"add `!{FOLDER}/` and `!{FOLDER}/*.json` to .gitignore"
    return [f"git ignores the records in {FOLDER}/, so no commit takes them to other clones; {way_out}"]


def _passed_over(name: str, cause: str) -> str:
    return f"{FOLDER}/{name} {cause}; it is passed over, and left as it is"


def _timestamp(text: str) -> float:
    return datetime.fromisoformat(text).timestamp()


def _parse(data: bytes | None) -> AnyRecord | str:
    """Returns the record, or else why the data is not one."""
    if data is None:
        return "is not a file that can be read"
    try:
        text = decode(data)
        if json.decode(text, type=_Version).format > FORMAT:
            return _NEWER
        header = json.decode(text, type=_Header)
        if header.type and header.type not in _TYPES:
            return _NEWER
        if header.format < 1 or not header.id or not _timestamp(header.time):
            return "is damaged (it lacks its format or id): restore it from git"
        record: AnyRecord = json.decode(text, type=AnyRecord)
    except (msgspec.MsgspecError, ValueError, OverflowError, RecursionError) as error:
        return f"is damaged ({error}): restore it from git"
    return record


def write_record(root: Root, record: AnyRecord) -> None:
    folder = os.path.join(root.path, FOLDER)
    if obstacle := _obstacle(folder):
        raise GraphifyError(f"{folder} {obstacle}; put a real folder in its place")
    stamp = datetime.fromisoformat(record.time).strftime("%Y%m%dT%H%M%S%fZ")
    name = f"{stamp}-{type(record).__name__.lower()}-{record.id}.json"
    data = json.format(json.encode(record), indent=1) + b"\n"
    try:
        with suppress(FileExistsError):
            os.mkdir(folder)
        _remove_abandoned(folder)
        _write_new(os.path.join(folder, f".{name}.tmp"), os.path.join(folder, name), data)
    except OSError as error:
        raise cannot_write(f"to {folder}", error) from error


def _write_new(temporary: str, final: str, data: bytes) -> None:
    """Writes a file durably. Its name holds the microsecond and 48 random bits, so it replaces no record."""
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.rename(temporary, final)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)
    # Windows, and some file systems, cannot sync a folder.
    with suppress(OSError):
        descriptor = os.open(os.path.dirname(final), os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _remove_abandoned(folder: str) -> None:
    """Removes the temporary files that killed writers left behind."""
    for name in filter(_UNFINISHED.fullmatch, os.listdir(folder)):
        with suppress(OSError):
            if time.time() - os.lstat(os.path.join(folder, name)).st_mtime > _ABANDONED_SECONDS:
                os.unlink(os.path.join(folder, name))
