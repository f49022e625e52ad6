"""The staleness findings. Their words hold no time and no absolute path, so they are byte-stable."""

from typing import Literal, NamedTuple

from graphify.health.commits import Distance
from graphify.model import ids

Code = Literal[
    "CODE_GRAPH_BEHIND", "CODE_GRAPH_STALE_FILE", "CODE_GRAPH_HEAD_UNRESOLVED", "CODE_GRAPH_DIRTY_FILE"
]

_FIX = "Run `graphify rebuild --changed`."
_VERBS = {"A": "added", "M": "modified", "D": "deleted", "T": "changed in type"}
_WHEN = {
    "CODE_GRAPH_STALE_FILE": "between the graph's commit and HEAD",
    "CODE_GRAPH_DIRTY_FILE": "in the working tree since the update",
}


class Finding(NamedTuple):
    """One way in which the graph is out of date."""

    code: Code
    message: str
    # Relative to the scan root, and escaped as in `graph.json`.
    path: str | None = None
    node_id: str | None = None
    # Git's status letter.
    change: str | None = None
    severity: Literal["info"] = "info"
    suggested_fix: str = _FIX


def behind(built: str, head: str, distance: Distance, in_graph: int) -> Finding:
    gaps = {"behind": distance.behind, "ahead of": distance.ahead}
    gap = " and ".join(f"{_count(number, 'commit')} {word}" for word, number in gaps.items() if number)
    files = f"{_count(len(distance.changed), 'file')} changed, {in_graph} of them in the graph"
    return Finding("CODE_GRAPH_BEHIND", f"The graph is at {built[:12]}, {gap} HEAD {head[:12]}: {files}.")


def head_unresolved(built: str) -> Finding:
    message = f"The graph is at {built[:12]}, a commit that this repository no longer has."
    return Finding("CODE_GRAPH_HEAD_UNRESOLVED", message)


def about_file(code: Code, path: str, letter: str, has_node: bool) -> Finding:
    shown = ids.source_file(path)
    message = f"{shown} was {_VERBS[letter]} ({letter}) {_WHEN[code]}."
    return Finding(code, message, shown, ids.file_id(path) if has_node else None, letter)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")
