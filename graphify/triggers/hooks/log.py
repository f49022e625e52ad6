"""`hook.log`: what the background runs printed."""

import os
import time

from graphify.store import folder

NAME = "hook.log"
MAX_BYTES = 256 << 10
_MAX_ENTRY_BYTES = 16 << 10


def append(output: str, hook: str, printed: str) -> None:
    """Adds an entry to the log, and drops the older half of a log that is full."""
    folder.prepare(output)
    text = printed.strip().replace("\n", "\n    ").encode(errors="backslashreplace")[-_MAX_ENTRY_BYTES:]
    entry = f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())} {hook}: ".encode() + text + b"\n"
    folder.append(os.path.join(output, NAME), entry, MAX_BYTES)
