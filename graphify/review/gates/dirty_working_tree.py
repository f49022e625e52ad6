"""Fails while tracked files have uncommitted changes, which the tests would see and the range would not."""

from graphify.model import ids, paths
from graphify.review.results import Finding
from graphify.sources.commit import repository_of
from graphify.sources.git import git
from graphify.sources.ignore import RESERVED
from graphify.sources.root import Root


def judge_tree(root: Root) -> list[Finding]:
    fix = "commit or stash it, or pass --allow-dirty"
    return [Finding("error", path, 1, path, "has uncommitted changes", fix) for path in _dirty(root)]


def _dirty(root: Root) -> list[str]:
    start = paths.child(repository_of(root).prefix, "")
    options = ("--porcelain=v1", "-z", "--untracked-files=no", "--no-renames")
    listed = [row[3:] for row in paths.decode(git(root.path, "status", *options, "--", ".")).split("\0")[:-1]]
    return [
        ids.source_file(path.removeprefix(start))
        for path in listed
        if RESERVED.isdisjoint(path.split("/")[:-1])
    ]
