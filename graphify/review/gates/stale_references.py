"""Fails on a reference that resolved at the base, is still there, and no longer resolves."""

import re

from graphify.model import ids
from graphify.model.records import HAS_FACTS
from graphify.review.change import Change
from graphify.review.pairing import Pairing, Stale
from graphify.review.references import word, written_name
from graphify.review.results import Finding, Judgement, Severity
from graphify.review.side import Side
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
    """Whether a member that is no longer found is likely not to be needed, or to be there all the same."""
    owner = change.base.parent(lost.id)
    before, after = change.base.owned(owner), change.head.owned(change.later(owner))
    if owner == file_of(owner) or before is None:
        return False
    # A class that is gone, and that nothing names, has no instances: the receiver is now another thing.
    if after is None or (before.kind == "class" and after.kind != "class"):
        return owner not in reported and file_of(owner) not in reported
    lineage = _lineage(change.head, after.id)
    if any(change.head.owned(f"{id}.{lost.label}") for id in lineage[1:]):
        return True
    # A field that only the constructor sets has no node.
    setting = re.compile(rf"\b(?:self|this)\.{re.escape(lost.label)}\s*(?::|=(?!=))")
    texts = (text for id in lineage for text in change.head.text(id).values())
    return lost.kind == "variable" and any(map(setting.search, texts))


def _lineage(side: Side, heir: str) -> list[str]:
    """A class, then its ancestors."""
    found = [heir]
    for id in found:
        edges = side.edges(ids.path_of(id))
        bases = [edge.target for edge in edges if edge.source == id and edge.relation == "inherits"]
        found.extend(base for base in bases if base not in found)
    return found


def _overrode(change: Change, lost: Node) -> bool:
    """What a package's class holds is not known, but a call of the same name on it shows that it has one."""
    base, home = change.base, ids.path_of(lost.id)
    if any(edge.source == lost.id and edge.relation == "overrides" for edge in base.edges(home)):
        return True
    if lost.kind == "variable":
        return any(id in base.shared for id in _lineage(base, base.parent(lost.id)))
    upwards = re.compile(rf"\b(?:super(?:\([^)]*\))?|base)\.{re.escape(lost.label)}\b")
    named = {f"{id}.{lost.label}" for id in _lineage(base, base.parent(lost.id))[1:]}
    called = {target for call in base.calls_named(home, lost.id, lost.label) for target in call.targets}
    return bool(named & called) or any(map(upwards.search, base.text(lost.id).values()))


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
    if _overrode(change, lost):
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
