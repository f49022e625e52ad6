"""Chooses the commits to review, and says whether a pass may move the last reviewed commit."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from graphify.model import ids
from graphify.model.errors import GraphifyError
from graphify.review.archive import FOLDER
from graphify.review.results import Commit, Range
from graphify.revisions.ranges import find_commit, is_shallow, merge_base, resolve, why_missing
from graphify.sources import commit_log
from graphify.sources.commit import repository_of
from graphify.sources.git import ask, git
from graphify.sources.root import Root
from graphify.sources.uncommitted import empty_tree

_DEFAULT_BRANCHES = (
    *(f"refs/remotes/origin/{name}" for name in ("HEAD", "main", "master", "trunk")),
    *(f"refs/heads/{name}" for name in ("main", "master", "trunk")),
)
# How many earlier reviews are searched for one of this branch.
_SEARCHED = 50


def choose_range(root: Root, revision: str | None, reviewed: list[str]) -> Range:
    """Returns the range that ends at HEAD. `reviewed` holds the commits that passed, the latest first."""
    repository_of(root)
    if (head := root.head()) is None:
        raise GraphifyError("nothing is committed yet, so there is nothing to review but --working-tree")
    last = reviewed[0] if reviewed else None
    implied = _implied_base(root, head, reviewed) if reviewed or revision is None else None
    if revision is not None:
        requested, source = resolve(root, revision), "option"
    elif implied:
        requested, source = implied
    else:
        shallow = f" ({why_missing(root)})" if is_shallow(root) else ""
        raise GraphifyError(
            "no review has passed on this branch, and it has no upstream or default branch to compare with"
            f"{shallow}; give --base REV"
        )
    base = merge_base(root, requested, head) or requested
    commits = int(git(root.path, "rev-list", "--count", f"{requested}..{head}", "--"))
    advances = not reviewed or implied is None or _is_ancestor(root, base, implied[0])
    return Range(base, head, requested, source, commits, last, advances)


def working_tree_range(root: Root, revision: str | None) -> Range:
    """Returns the range that ends at the files on disk. It starts at HEAD unless a revision is given."""
    repository_of(root)
    head = root.head()
    # A hook that passes `--base HEAD` must work for the first commit too.
    if revision in (None, "HEAD"):
        base = head or empty_tree(root)
        return Range(base, head or "", base, "option" if revision else "head", 0, working_tree=True)
    return replace(choose_range(root, revision, []), advances=False, working_tree=True)


def _implied_base(root: Root, head: str, reviewed: list[str]) -> tuple[str, str] | None:
    """Returns the commit at which the range starts without `--base`, and its `Range.source`."""
    if reviewed and _is_ancestor(root, reviewed[0], head):
        return reviewed[0], "last_reviewed"
    forks = list(_merge_bases(root, head))
    # A merge base that is HEAD itself gives an empty range, so an earlier review is preferred to it.
    if behind := next((fork for fork in forks if fork[0] != head), None):
        return behind
    for earlier in reviewed[1:_SEARCHED]:
        if _is_ancestor(root, earlier, head):
            return earlier, "last_reviewed"
    return forks[0] if forks else None


def _merge_bases(root: Root, head: str) -> Iterator[tuple[str, str]]:
    """Yields HEAD's merge base with its upstream, then with the default branch, each with its source."""
    current = (ask(root.path, "symbolic-ref", "--quiet", "HEAD") or b"").decode(errors="replace").strip()
    default = next((name for name in _DEFAULT_BRANCHES if find_commit(root, name)), None)
    for name, source in (("@{upstream}", "upstream"), (default, "default_branch")):
        tip = find_commit(root, name) if name and name != current else None
        if tip and (common := merge_base(root, tip, head)):
            yield common, source


def _is_ancestor(root: Root, commit: str, later: str) -> bool:
    """Tells whether `later` descends from `commit`, which may be any text from a record, or be gone."""
    if find_commit(root, commit) != commit:
        return False
    return ask(root.path, "merge-base", "--is-ancestor", commit, later) is not None


def commits_of(root: Root, range: Range, files: Collection[str]) -> list[Commit]:
    """Returns the range's commits, newest first, each with those of `files` that it touched."""
    repository = repository_of(root)
    logged = commit_log.between(repository, range.requested, range.head)
    touched = commit_log.paths_touched(repository, [each.id for each in logged]) if files else {}
    commits = []
    for each in logged:
        names = tuple(name for name in map(ids.source_file, touched.get(each.id, ())) if name in files)
        commits.append(Commit(each.id, each.email, each.date, each.subject, names))
    return commits


def holds_only_records(root: Root, earlier: str, later: str) -> bool:
    """Tells whether the commits since `earlier` changed nothing but review records."""
    if not _is_ancestor(root, earlier, later):
        return False
    names = git(root.path, "diff-tree", "-r", "-z", "--name-only", earlier, later).split(b"\0")[:-1]
    return all(FOLDER.encode() in name.split(b"/") for name in names)
