"""Tells whether a file system is one that is sure to stamp a folder whenever an entry comes or goes."""

import os
import re

# Network and FUSE file systems may not, least of all when the change is made from their other side.
_LOCAL = frozenset({b"btrfs", b"ext2", b"ext3", b"ext4", b"f2fs", b"overlay", b"tmpfs", b"xfs", b"zfs"})


def stamps_folders(path: str) -> bool:
    """False wherever that cannot be told, as off Linux. `path` is absolute, with no symbolic links."""
    try:
        with open("/proc/self/mounts", "rb") as file:
            mounts = [line.split()[1:3] for line in file]
    except OSError:
        return False
    wanted, nearest, kind = os.fsencode(os.path.join(path, "")), 0, b""
    for written, mounted in mounts:
        place = os.path.join(re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code[1], 8)]), written), b"")
        # Of two mounts on one place, the later hides the earlier.
        if wanted.startswith(place) and len(place) >= nearest:
            nearest, kind = len(place), mounted
    return kind in _LOCAL
