"""Finds the same root in the other worktrees of a repository."""

import os

from graphify.model import paths
from graphify.sources.git import ask
from graphify.sources.root import Root

_WORKTREE, _HEAD = b"worktree ", b"HEAD "


def sibling_roots(root: Root, head: str | None) -> list[Root]:
    """Returns the roots in other worktrees. Those that stand at the commit `head` come first."""
    repository = root.repository
    if not (repository and os.path.isdir(os.path.join(repository.common_dir, "worktrees"))):
        return []
    at_head: list[Root] = []
    elsewhere: list[Root] = []
    for entry in (ask(root.path, "worktree", "list", "--porcelain") or b"").split(b"\n\n"):
        first, *rest = entry.split(b"\n")
        if first.startswith(_WORKTREE):
            folder = os.path.join(first.removeprefix(_WORKTREE), paths.encode(repository.prefix))
            sibling = Root(os.path.realpath(os.fsdecode(folder)), None)
            (at_head if _HEAD + (head or "").encode() in rest else elsewhere).append(sibling)
    return [sibling for sibling in at_head + elsewhere if sibling.path != root.path]
