"""Fails while tracked files have uncommitted changes, which the tests would see and the range would not."""

from graphify.model import ids
from graphify.review.results import Finding
from graphify.sources.root import Root
from graphify.sources.uncommitted import uncommitted_paths


def judge_tree(root: Root) -> list[Finding]:
    fix = "commit or stash it, or pass --allow-dirty"
    files = map(ids.source_file, uncommitted_paths(root, untracked=False))
    return [Finding("error", file, 1, file, "has uncommitted changes", fix) for file in files]
