"""`builds.jsonl`: one line for each run that changed the graph or the commit it stands for."""

import json
import os
from collections.abc import Iterator
from typing import Any

from graphify.model.version import LEDGER_FORMAT
from graphify.store import folder

MAX_BYTES = 256 << 10


def entries(output: str) -> Iterator[dict[str, Any]]:
    """Yields the entries, newest first, and skips damaged lines."""
    for line in reversed((folder.read(os.path.join(output, folder.LEDGER)) or b"").splitlines()):
        try:
            entry = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(entry, dict):
            yield entry


def append(output: str, entry: dict[str, object]) -> None:
    """Adds an entry. A ledger that would grow too large loses its older half."""
    path = os.path.join(output, folder.LEDGER)
    line = json.dumps({"format": LEDGER_FORMAT, **entry}).encode() + b"\n"
    before = folder.read(path) or b""
    if before and not before.endswith(b"\n"):
        line = b"\n" + line
    if len(before) + len(line) > MAX_BYTES:
        folder.replace(path, [before[-MAX_BYTES // 2 :].partition(b"\n")[2], line])
    else:
        with open(path, "ab") as file:
            file.write(line)
