"""Reads and writes `.graphify-reviews/`. A record is written whole or not at all, and is never changed."""

import os
import re
import time
from contextlib import suppress
from datetime import datetime

import msgspec
from msgspec import Struct, json

from graphify.model.errors import GraphifyError, WriteError
from graphify.model.text import decode
from graphify.review.records import FORMAT, AnyRecord
from graphify.sources.listing import Folder
from graphify.sources.root import Root

FOLDER = ".graphify-reviews"

_TYPES = ("started", "finished", "note", "reasons", "evidence")
_NEWER = "is from a newer release: upgrade graphify to read it"
_UNFINISHED = re.compile(r"\.\d{8}T\d{12}Z-[a-z]+-[0-9a-f]{12}\.json\.tmp")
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


def read_records(root: Root) -> tuple[list[AnyRecord], dict[str, str]]:
    """Returns the records, oldest first, and the cause for each file name that could not be read."""
    folder = os.path.join(root.path, FOLDER)
    if obstacle := _obstacle(folder):
        return [], {"": obstacle}
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    disk = Folder(folder)
    records: dict[str, AnyRecord] = {}
    unreadable = {}
    for name in names:
        if name.endswith(".json") and not name.startswith("."):
            found = _parse(disk.read(name))
            if isinstance(found, str):
                unreadable[name] = found
            else:
                records.setdefault(found.id, found)
    return sorted(records.values(), key=lambda each: (_timestamp(each.time), each.id)), unreadable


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
        raise WriteError(
            f"cannot write to {folder}: {error.strerror}; put that right and run again"
        ) from error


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
