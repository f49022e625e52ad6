"""Tells which kinds of file system a folder lies on. Only Linux says."""

import os
import re
from contextlib import suppress

_MOUNTS = "/proc/self/mounts"


def file_system_types(folder: str) -> list[str]:
    """Returns the type of the mount that holds the folder, or "", and then those of the mounts below it."""
    inside, holder, longest, below = os.fsencode(os.path.join(folder, "")), "", 0, []
    with suppress(OSError), open(_MOUNTS, "rb") as mounts:
        for _, written, kind, *_ in map(bytes.split, mounts):
            # A space in a name is written as `\040`.
            place = re.sub(rb"\\([0-3][0-7]{2})", lambda code: bytes([int(code[1], 8)]), written)
            place = place.rstrip(b"/") + b"/"
            if inside.startswith(place) and len(place) >= longest:
                holder, longest = os.fsdecode(kind), len(place)
            elif place.startswith(inside):
                below.append(os.fsdecode(kind))
    return [holder, *below]
