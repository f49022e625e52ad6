"""Counts the evaluations that a limit cut short, which `--debug` shows. Each cut can cost an edge."""

from collections import Counter

_counts: Counter[str] = Counter()


def note_cut(limit: str) -> None:
    """Counts one cut. `limit` names it for a reader, as in "typescript: steps for one call site"."""
    _counts[limit] += 1


def take_cuts() -> dict[str, int]:
    """Returns this process's counts since the last call."""
    counts = dict(_counts)
    _counts.clear()
    return counts
