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
    line = json.dumps({"format": LEDGER_FORMAT, **entry}).encode() + b"\n"
    folder.append(os.path.join(output, folder.LEDGER), line, MAX_BYTES)
