"""Fails on a reference that resolved at the base, is still there, and no longer resolves."""

import re

from graphify.model import ids
from graphify.model.records import HAS_FACTS
from graphify.review.change import Change, Side
from graphify.review.pairing import Pairing, Stale
from graphify.review.references import word, written_name
from graphify.review.results import Finding, Judgement, Severity
from graphify.revisions.graph import Node, file_of

_VERBS = {"calls": "calls", "inherits": "inherits from", "implements": "implements", "references": "uses"}


def judge(change: Change) -> Judgement:
    found = [stale for path in change.relinked for stale in Pairing(change, path).stale()]
    reported = {stale.lost.id for stale in found}
    found.sort(
        key=lambda each: (each.path, each.reference.line, each.lost.id not in change.removed, each.lost.id)
    )
    findings: dict[tuple[str, int], dict[str, Finding]] = {}
    for stale in found:
        told, lost = findings.setdefault((stale.path, stale.reference.line), {}), stale.lost.id
        # On one line, a module or a class that is gone explains the names that went with it.
        is_told = told.keys() & {lost, change.base.parent(lost), file_of(lost)} or (
            told.keys() & change.removed.keys() and lost not in change.removed
        )
        if not is_told and (_is_sure(change, stale) or not _is_excused(change, stale.lost, reported)):
            told[lost] = _finding(change, stale)
    return Judgement([finding for told in findings.values() for finding in told.values()])


def _is_sure(change: Change, stale: Stale) -> bool:
    """A placeholder says that the name is missing. Anything else only says that it was not found."""
    return any(change.head.shared[target].kind == "placeholder" for target in stale.reference.targets)


def _is_excused(change: Change, lost: Node, reported: set[str]) -> bool:
    owner = change.base.parent(lost.id)
    if owner == file_of(owner):
        return False
    # A class that is gone, and that nothing names, has no instances: the receiver is now another thing.
    if not change.head.owned(change.later(owner)):
        return owner not in reported and file_of(owner) not in reported
    return _inherits(change, change.later(owner), lost.label)


def _inherits(change: Change, heir: str, label: str) -> bool:
    ancestors = [heir]
    for id in ancestors:
        edges = change.head.edges(ids.path_of(id))
        bases = [edge.target for edge in edges if edge.source == id and edge.relation == "inherits"]
        ancestors.extend(base for base in bases if base not in ancestors)
    return any(change.head.owned(f"{id}.{label}") for id in ancestors[1:])


def _finding(change: Change, stale: Stale) -> Finding:
    path, reference, lost = stale
    successor = _successor(change, lost)
    fate, fix = _fate(change, lost, successor)
    is_document = change.head.nodes(path)[ids.file_id(path)].file_type == "document"
    doubt = _doubt(change, stale)
    severity: Severity = "warning" if doubt or is_document else "error"
    verb = "links to" if is_document else _VERBS.get(reference.relation, "imports")
    message = f"{verb} {lost.id}, which {fate}" + (f" ({doubt})" if doubt else "")
    return Finding(severity, ids.source_file(path), reference.line, lost.id, message, fix, successor)


def _fate(change: Change, lost: Node, successor: str | None) -> tuple[str, str]:
    """What became of it, and what to do."""
    if lost.id not in change.removed:
        return "is no longer found this way", f"get it from {lost.source_file}, or restore the way to it"
    if successor is None:
        rivals = " or ".join(change.matching.ambiguous.get(lost.id, ()))
        return "was removed", f"perhaps use {rivals}" if rivals else "remove this use, or restore it"
    if written_name(successor) != written_name(lost.id):
        return "was renamed", f"use {successor}"
    has_moved = successor.partition("(")[0] != lost.id.partition("(")[0]
    return "was moved" if has_moved else "now has other parameters", f"use {successor}"


def _successor(change: Change, lost: Node) -> str | None:
    # A callable whose id carries its parameter types gets another id with other parameters.
    stem = lost.id.partition("(")[0] + "("
    namesakes = [id for id in change.added if id.startswith(stem)] if "(" in lost.id else []
    return change.matching.pairs.get(lost.id) or (namesakes[0] if len(namesakes) == 1 else None)


def _doubt(change: Change, stale: Stale) -> str:
    """Why the reference may be sound after all."""
    lost, home = stale.lost, ids.path_of(stale.lost.id)
    file = change.head.files.get(home)
    if file is None:
        return "its file is there, and is now ignored" if change.head.has(home) else ""
    is_hidden = lost.id in change.removed and file.status != "parsed"
    if is_hidden and any(map(word(lost.label).search, change.head.lines(home))):
        return f"or is hidden: its file is {'only partly' if file.status in HAS_FACTS else 'not'} parsed"
    if _is_sure(change, stale):
        return ""
    if any(edge.source == lost.id and edge.relation == "overrides" for edge in change.base.edges(home)):
        return "a base class may still supply it"
    return "it may still be supplied at run time" if _is_supplied(change, lost) else ""


def _is_supplied(change: Change, lost: Node) -> bool:
    """Whether its class or module now sets it in a way that gives no node: as a field, or by name."""
    name, parent = re.escape(lost.label), change.base.parent(lost.id)
    start = r"^\s*|\b(?:self|this|cls|exports)\.|\b(?:public|private|protected|readonly)\s+"
    setting = re.compile(rf"""(?:{start}){name}\s*[?!]?(?::|=(?!=))|["']{name}["']""")

    def count(side: Side, around: str, less: str) -> int:
        own = side.text(less) if file_of(less) == file_of(around) else {}
        return sum(bool(setting.search(text)) for at, text in side.text(around).items() if at not in own)

    later = change.later
    return count(change.head, later(parent), later(lost.id)) > count(change.base, parent, lost.id)
