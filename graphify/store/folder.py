"""The output folder, and how a file in it is replaced."""

import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

from graphify.model.errors import GraphifyError

DATABASE = "graph.db"
GRAPH = "graph.json"
MANIFEST = "manifest.json"
LEDGER = "builds.jsonl"
SEARCH_INDEX = "search.index"
CODE_HASHES = "code.json"

_IGNORE_ALL = b"*"
_RENAME_PATIENCE_SECONDS = 5


def refuse_links(folder: str) -> None:
    """Raises if the folder is or holds a symbolic link: one that came with a clone could lead anywhere."""
    if os.path.islink(folder):
        raise GraphifyError(f"{folder} is a symbolic link; remove it, and a real folder will be made")
    if not os.path.isdir(folder):
        if os.path.lexists(folder):
            raise GraphifyError(f"{folder} is not a folder; move it out of the way")
        return
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_symlink():
                raise GraphifyError(f"{entry.path} is a symbolic link; remove it")


def prepare(folder: str) -> None:
    """Makes the folder, which git is to ignore."""
    refuse_links(folder)
    with suppress(FileExistsError):
        os.mkdir(folder)
    ignore_file = os.path.join(folder, ".gitignore")
    rules = read(ignore_file) or b""
    if _IGNORE_ALL not in rules.splitlines():
        # The user's own lines stay, and come later, so that an exception among them holds.
        with open(ignore_file, "wb") as file:
            file.write(_IGNORE_ALL + b"\n" + rules)


def read(path: str) -> bytes | None:
    """Returns a file's content, or None if it cannot be read."""
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return None


def remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)


def replace(path: str, pieces: Iterable[bytes]) -> None:
    """Replaces a file in one step. The caller holds a lock, so one temporary name will do."""
    temporary = path + ".tmp"
    remove(temporary)
    try:
        with open(temporary, "xb", buffering=1 << 18) as file:
            file.writelines(pieces)
        rename(temporary, path)
    finally:
        remove(temporary)


def append(path: str, entry: bytes, most_bytes: int) -> None:
    """Adds an entry to a log, on a line of its own. A log that would grow too large loses its older half."""
    before = read(path) or b""
    if before and not before.endswith(b"\n"):
        entry = b"\n" + entry
    if len(before) + len(entry) > most_bytes:
        replace(path, [before[-most_bytes // 2 :].partition(b"\n")[2], entry])
    else:
        with open(path, "ab") as file:
            file.write(entry)


def rename(source: str, target: str) -> None:
    deadline = time.monotonic() + _RENAME_PATIENCE_SECONDS
    while True:
        try:
            return os.replace(source, target)
        except PermissionError:
            # Windows refuses while a reader has the target open.
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
