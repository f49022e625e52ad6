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
    path = os.path.join(output, NAME)
    text = printed.strip().replace("\n", "\n    ").encode(errors="backslashreplace")[-_MAX_ENTRY_BYTES:]
    entry = f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())} {hook}: ".encode() + text + b"\n"
    before = folder.read(path) or b""
    if len(before) + len(entry) > MAX_BYTES:
        folder.replace(path, [before[-MAX_BYTES // 2 :].partition(b"\n")[2], entry])
    else:
        with open(path, "ab") as file:
            file.write(entry)
