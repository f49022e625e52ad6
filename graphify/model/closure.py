"""Finds all that can be reached in a map of neighbours."""

from collections.abc import Iterable, Mapping


def closure(starts: Iterable[str], neighbours: Mapping[str, Iterable[str]]) -> set[str]:
    """Returns the starts, their neighbours, the neighbours of those, and so on."""
    found = set(starts)
    waiting = list(found)
    while waiting:
        new = set(neighbours.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found
