"""Turns revisions and ranges, as git spells them, into commit ids."""

from graphify.model.errors import GraphifyError
from graphify.sources.commit import repository_of
from graphify.sources.git import GitFailed, ask, commit_id, git
from graphify.sources.root import Root


def find_commit(root: Root, revision: str) -> str | None:
    """Returns the id of the commit that a revision names, or None."""
    if root.repository is None or not revision or "\0" in revision or revision.startswith("^"):
        return None
    try:
        # A search of the messages takes all that follows for its pattern, so it is resolved by itself.
        if revision.startswith(":/"):
            found = ask(root.path, "rev-parse", "--quiet", "--verify", revision)
            return found.decode().strip() if found else None
        return commit_id(root.path, revision)
    except GitFailed:  # Git fails on `@{upstream}` where there is none.
        return None


def resolve(root: Root, revision: str) -> str:
    """Returns the id of the commit that a revision names, or raises `GraphifyError`."""
    repository_of(root)
    if commit := find_commit(root, revision):
        return commit
    raise GraphifyError(f"{revision!r} names no commit; {why_missing(root)}")


def why_missing(root: Root) -> str:
    """Returns the likeliest way out when a commit is not found."""
    if root.head() is None:
        return "nothing is committed yet"
    if is_shallow(root):
        return "this clone is shallow, so `git fetch --unshallow` may bring it"
    return "`git log --oneline` lists the commits"


def is_shallow(root: Root) -> bool:
    return git(root.path, "rev-parse", "--is-shallow-repository").strip() == b"true"


def merge_base(root: Root, one: str, other: str) -> str | None:
    found = ask(root.path, "merge-base", one, other)
    return found.decode().strip() if found else None


def resolve_range(root: Root, text: str) -> tuple[str, str]:
    """Returns the two commits that `git diff` compares for `A..B` or `A...B`. An empty side is HEAD."""
    left, dots, right = text.partition("..." if "..." in text else "..")
    base, head = resolve(root, left or "HEAD"), resolve(root, right or "HEAD")
    if dots == "..":
        return base, head
    if common := merge_base(root, base, head):
        return common, head
    way_out = why_missing(root) if is_shallow(root) else "use two dots to compare them as they are"
    raise GraphifyError(f"the two sides of {text} have no common ancestor; {way_out}")
