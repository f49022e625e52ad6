"""One test that was selected, and why."""

from typing import NamedTuple

from graphify.model import ids


class SelectedTest(NamedTuple):
    # The runner's argument, from the root: a file, or one test or class in it.
    test: str
    file: str
    distance: int
    # The ids by which it reaches the change.
    chain: tuple[str, ...]


def whole_file(path: str, distance: int, chain: tuple[str, ...]) -> SelectedTest:
    return SelectedTest(ids.source_file(path), ids.source_file(path), distance, chain)
