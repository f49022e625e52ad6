"""Sorts what the graph has not seen into committed and uncommitted, and words it as findings."""

from collections.abc import Container
from typing import Literal, NamedTuple

from graphify.health import commits, findings
from graphify.health.findings import Finding
from graphify.health.stored import Stored, Unseen
from graphify.model import paths
from graphify.model.records import LISTED
from graphify.registry.formats import possible_format_of
from graphify.sources.git import commit_id
from graphify.sources.root import Root


class Standing(NamedTuple):
    """Where the graph stands in relation to HEAD and the working tree."""

    state: Literal["fresh", "behind", "ahead", "diverged", "dirty"]
    findings: list[Finding]
    # The cause of a state that no finding explains.
    reason: str | None = None


def classify(root: Root, stored: Stored, recorded: str | None, head: str | None) -> Standing:
    """Compares the graph, which was built at the commit `recorded`, with `head` and the working tree."""
    built = commit_id(root.path, recorded) if recorded and root.repository else None
    if built and head:
        return _between(root, stored, built, head)
    committed = _as_committed(root, stored, head, stored.unseen)
    dirty = _dirty_files(stored, committed)
    if built:
        return Standing("diverged", dirty, "the current branch has no commit yet")
    if recorded and root.repository:
        return Standing("diverged", [findings.head_unresolved(recorded), *dirty])
    if committed:
        return Standing("behind", dirty, "the graph records no commit, and lacks changes that HEAD has")
    return Standing("dirty" if dirty else "fresh", dirty)


def _between(root: Root, stored: Stored, built: str, head: str) -> Standing:
    distance = commits.distance(root, built, head)
    dirty = _dirty_files(stored, _as_committed(root, stored, head, distance.changed))
    if built == head:
        return Standing("dirty" if dirty else "fresh", dirty)
    stale = [
        findings.about_file("CODE_GRAPH_STALE_FILE", path, distance.changed[path], _has_node(stored, path))
        for path in sorted(stored.unseen, key=paths.encode)
        if distance.changed.get(path, "A") != "A" and path in stored.files
    ]
    indexed = sum(_is_indexed(stored, path) for path in distance.changed)
    found = [findings.behind(built, head, distance, indexed), *stale, *dirty]
    return Standing("behind" if not distance.ahead else "diverged" if distance.behind else "ahead", found)


def _as_committed(root: Root, stored: Stored, head: str | None, among: Container[str]) -> set[str]:
    """Returns the paths in `among` whose unseen change leaves the file as HEAD has it."""
    candidates = [path for path in stored.unseen if path in among]
    if not (head and candidates):
        return set()
    blobs = commits.blobs(root, head)
    return {path for path in candidates if _matches(stored.unseen[path], blobs.get(path))}


def _matches(change: Unseen, blob: str | None) -> bool:
    if change.letter == "D" or blob is None:
        return change.letter == "D" and blob is None
    was_read = change.content and change.content.record.hash
    return commits.is_blob(blob, change.content.load()) if change.content and was_read else True


def _dirty_files(stored: Stored, committed: set[str]) -> list[Finding]:
    return [
        findings.about_file(
            "CODE_GRAPH_DIRTY_FILE", path, stored.unseen[path].letter, _has_node(stored, path)
        )
        for path in sorted(stored.unseen.keys() - committed, key=paths.encode)
    ]


def _is_indexed(stored: Stored, path: str) -> bool:
    was_read = stored.files.get(path, LISTED).status != "listed"
    return was_read or (path in stored.files and path in stored.unseen)


def _has_node(stored: Stored, path: str) -> bool:
    format = possible_format_of(path, stored.settings.extensions)
    return bool(format and format.linker) and stored.files.get(path, LISTED).status != "listed"
