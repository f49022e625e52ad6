"""How the graph's commit relates to HEAD. It uses only plumbing, which git's configuration leaves alone."""

import hashlib
import re
from typing import NamedTuple

from graphify.model import paths
from graphify.model.errors import GraphifyError
from graphify.sources.git import ask, git
from graphify.sources.root import Root
from graphify.store import ledger

_COMMIT = re.compile("[0-9a-f]{7,64}")


class Distance(NamedTuple):
    """How far the graph's commit is from HEAD."""

    # Commits that only HEAD has, and commits that only the graph's has.
    behind: int
    ahead: int
    # The status letter of each path below the root that differs between the two trees.
    changed: dict[str, str]


def current_head(root: Root) -> str | None:
    """Returns the commit at HEAD, or None if there is none yet. A HEAD that git cannot read is an error."""
    head = root.head()
    if root.repository and head is None:
        named = ask(root.path, "rev-parse", "--quiet", "--verify", "HEAD")
        if named or ask(root.path, "symbolic-ref", "--quiet", "HEAD") is None:
            raise GraphifyError("git cannot read the commit at HEAD; see `git fsck`")
    return head


def recorded_commit(root: Root, head: str | None) -> str | None:
    """Returns the commit that the graph was last updated at, from the ledger."""
    for entry in ledger.entries(root.output):
        recorded = entry.get("git_head")
        if isinstance(recorded, str) and _COMMIT.fullmatch(recorded):
            return recorded
        if head is None and recorded is None and "edition" in entry:
            break  # The graph was built on this branch, which has no commit yet.
    return None


def distance(root: Root, built: str, head: str) -> Distance:
    if built == head:
        return Distance(0, 0, {})
    ahead, behind = git(root.path, "rev-list", "--left-right", "--count", f"{built}...{head}", "--").split()
    options = ("-r", "-z", "--name-status", "--no-renames", "--relative", "--ignore-submodules=none")
    fields = paths.decode(git(root.path, "diff-tree", *options, built, head, "--")).split("\0")[:-1]
    return Distance(int(behind), int(ahead), dict(zip(fields[1::2], fields[::2], strict=True)))


def blobs(root: Root, commit: str) -> dict[str, str]:
    """Returns the object id of each path below the root."""
    entries = paths.decode(git(root.path, "ls-tree", "-r", "-z", commit)).split("\0")[:-1]
    return {path: about.split()[2] for about, path in (entry.split("\t", 1) for entry in entries)}


def is_blob(blob: str, data: bytes) -> bool:
    """Tells whether the bytes are that blob, checked out with either kind of line end."""
    algorithm = "sha1" if len(blob) == 40 else "sha256"
    return any(
        hashlib.new(algorithm, b"blob %d\0%b" % (len(form), form), usedforsecurity=False).hexdigest() == blob
        for form in (data, data.replace(b"\r\n", b"\n"))
    )
