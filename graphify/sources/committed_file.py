"""Reads one file of a commit, for a question that needs too few to open the commit as a source."""

from graphify.model import paths
from graphify.sources.git import ask, git


def committed_file(folder: str, commit: str, path: str) -> bytes | None:
    """Returns the bytes of a file below `folder` as a commit has them, or None if it has no such file."""
    blob = ask(folder, "rev-parse", "--quiet", "--verify", paths.encode(f"{commit}:./{path}"))
    return git(folder, "cat-file", "blob", blob.strip()) if blob else None
