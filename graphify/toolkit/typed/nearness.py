"""Chooses between files that declare the same name, where no build file says which is meant."""

from collections.abc import Sequence

from graphify.model import paths


def closest(path: str, others: Sequence[str]) -> list[str]:
    """Returns those of `others` that share the most folders with `path`, in their order."""
    for folder in paths.ancestors(path):
        prefix = paths.child(folder, "")
        if below := [other for other in others if other.startswith(prefix)]:
            return below
    return []
