"""Fails while tracked files have uncommitted changes, which the tests would see and the range would not."""

from graphify.model import ids, paths
from graphify.review.results import Finding
from graphify.sources.commit import repository_of
from graphify.sources.git import git
from graphify.sources.ignore import RESERVED
from graphify.sources.root import Root


def judge_tree(root: Root) -> list[Finding]:
    start = paths.child(repository_of(root).prefix, "")
    options = ("--porcelain=v1", "-z", "--untracked-files=no", "--no-renames")
    rows = paths.decode(git(root.path, "status", *options, "--", ".")).split("\0")[:-1]
    listed = [row[len("XY ") :] for row in rows]
    dirty = [path.removeprefix(start) for path in listed if RESERVED.isdisjoint(path.split("/")[:-1])]
    fix = "commit or stash it, or pass --allow-dirty"
    files = map(ids.source_file, dirty)
    return [Finding("error", file, 1, file, "has uncommitted changes", fix) for file in files]
