"""The folder of records. A record is written once, whole or not at all, and is never changed or removed."""

import os
import re
import time
from codecs import BOM_UTF8
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

import msgspec
from msgspec import Struct, json

from graphify.model.errors import GraphifyError, WriteError
from graphify.review.records import FORMAT, AnyRecord
from graphify.sources.listing import Folder
from graphify.sources.root import Root

FOLDER = ".graphify-reviews"

_TYPES = ("started", "finished", "note", "reasons", "evidence")
_NEWER = "is from a newer release: upgrade graphify to read it"
_UNFINISHED = re.compile(r"\.\d{8}T\d{12}Z-[a-z]+-[0-9a-f]{12}\.json\.tmp")
_ABANDONED_SECONDS = 3600


class Unreadable(NamedTuple):
    name: str
    cause: str

    def __str__(self) -> str:
        return f"{FOLDER}/{self.name} {self.cause}; it is passed over, and left as it is"


class _Version(Struct):
    format: int


class _Header(_Version):
    type: str = ""
    id: str = ""
    time: str = ""


def _obstacle(folder: str) -> str:
    """A cloned repository can hold a link that would send our writes anywhere."""
    if os.path.islink(folder):
        return "is a symbolic link"
    return "is not a folder" if os.path.lexists(folder) and not os.path.isdir(folder) else ""


def read_records(root: Root) -> tuple[list[AnyRecord], list[Unreadable]]:
    """Oldest first."""
    folder = os.path.join(root.path, FOLDER)
    if obstacle := _obstacle(folder):
        return [], [Unreadable("", obstacle)]
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    disk = Folder(folder)
    records: dict[str, AnyRecord] = {}
    unreadable = []
    for name in names:
        if name.endswith(".json") and not name.startswith("."):
            found = _decode(disk.read(name))
            if isinstance(found, str):
                unreadable.append(Unreadable(name, found))
            else:
                records.setdefault(found.id, found)
    return sorted(records.values(), key=lambda each: (moment(each.time), each.id)), unreadable


def moment(text: str) -> float:
    return datetime.fromisoformat(text).timestamp()


def _decode(data: bytes | None) -> AnyRecord | str:
    """The record, or why there is none."""
    if data is None:
        return "is not a file that can be read"
    data = data.removeprefix(BOM_UTF8)
    try:
        if json.decode(data, type=_Version).format > FORMAT:
            return _NEWER
        header = json.decode(data, type=_Header)
        if header.type and header.type not in _TYPES:
            return _NEWER
        if header.format < 1 or not header.id or not moment(header.time):
            return "is damaged (it lacks its format or id): restore it from git"
        record: AnyRecord = json.decode(data, type=AnyRecord)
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
    """The name holds the microsecond and 48 random bits, so no other record has it."""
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
    """What a killed writer left. It never was a record."""
    for name in filter(_UNFINISHED.fullmatch, os.listdir(folder)):
        with suppress(OSError):
            if time.time() - os.lstat(os.path.join(folder, name)).st_mtime > _ABANDONED_SECONDS:
                os.unlink(os.path.join(folder, name))
