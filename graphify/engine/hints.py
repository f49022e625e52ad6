"""Notices about a set-up that works, and is probably not what the user wants."""

import re
import sys
from collections.abc import Iterable

from graphify.model import paths
from graphify.model.printing import counted
from graphify.sources.mounts import file_system_types

# The folder of installed packages that a path lies in: `node_modules`, or a virtual environment.
_INSTALLED = r"((?:[^/]+/)*?node_modules)/|(.+?)/(?:lib(?:64)?/[^/]+|Lib)/site-packages/"
_NETWORK_TYPES = (
    "nfs",
    "nfs4",
    "cifs",
    "smb3",
    "9p",
    "afs",
    "ceph",
    "lustre",
    "fuse.sshfs",
    "fuse.glusterfs",
)


def installed_packages_hints(changed: Iterable[str]) -> list[str]:
    """Returns a notice if some of the files that were just indexed are installed packages."""
    likely = (path for path in changed if "node_modules/" in path or "/site-packages/" in path)
    homes = [found[1] or found[2] for path in likely if (found := re.match(_INSTALLED, path))]
    if not homes:
        return []
    first, *others = sorted(set(homes), key=lambda home: (home.count("/"), home))
    where = f"{first}/" + f" and {counted(len(others), 'other folder')}" * bool(others)
    way_out = f"to leave such code out, add `{paths.name(first)}/` to .graphifyignore or .gitignore"
    return [f"indexed {counted(len(homes), 'file')} of installed packages in {where}; {way_out}"]


def network_hints(output: str) -> list[str]:
    """Returns a notice if the store is on a network file system, where machines cannot share SQLite's log."""
    is_share = sys.platform == "win32" and output.startswith("\\\\")
    if not is_share and file_system_types(output)[0] not in _NETWORK_TYPES:
        return []
    return [f"{output} is on a network file system; using it from two machines at once can damage the graph"]
