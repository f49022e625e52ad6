"""Fails on a reference that resolved at the base, is still there, and no longer resolves."""

import re

from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.ids import file_of
from graphify.model.records import HAS_FACTS
from graphify.review.change import Change
from graphify.review.code.references import word, written_name
from graphify.review.code.stale import StaleFinder, StaleReference
from graphify.review.results import Finding, Judgement, Severity
from graphify.review.side import Side

_VERBS = {"calls": "calls", "inherits": "inherits from", "implements": "implements", "references": "uses"}


def judge(change: Change) -> Judgement:
    found = [stale for path in change.relinked for stale in StaleFinder(change, path).find()]
    reported = {stale.lost.id for stale in found}
    found.sort(
        key=lambda each: (each.path, each.reference.line, each.lost.id not in change.removed, each.lost.id)
    )
    findings: dict[tuple[str, int], dict[str, Finding]] = {}
    for stale in found:
        on_line, lost = findings.setdefault((stale.path, stale.reference.line), {}), stale.lost.id
        # On one line, a module or a class that is gone explains the names that went with it.
        is_explained = on_line.keys() & {lost, change.base.parent(lost), file_of(lost)} or (
            on_line.keys() & change.removed.keys() and lost not in change.removed
        )
        if not is_explained and not _is_likely_harmless(change, stale, reported):
            on_line[lost] = _finding(change, stale)
    return Judgement([finding for on_line in findings.values() for finding in on_line.values()])


def _ends_at_placeholder(change: Change, stale: StaleReference) -> bool:
    """Tells whether the name is known to be missing, as opposed to merely not found."""
    return any(change.head.shared[target].kind == "placeholder" for target in stale.reference.targets)


def _is_likely_harmless(change: Change, stale: StaleReference, reported: set[str]) -> bool:
    """Tells whether a member that is no longer found is probably not needed, or is still there."""
    lost, owner = stale.lost, change.base.parent(stale.lost.id)
    before, after = change.base.owned(owner), change.head.owned(change.later(owner))
    if _ends_at_placeholder(change, stale) or owner == file_of(owner) or before is None:
        return False
    # If the class is gone and nothing names it, the receiver must now be an object of another class.
    if after is None or (before.kind == "class" and after.kind != "class"):
        return owner not in reported and file_of(owner) not in reported
    ancestors = change.head.ancestors(after.id)
    if any(change.head.owned(f"{id}.{lost.label}") for id in ancestors):
        return True
    # A field that only the constructor sets has no node.
    setting = re.compile(rf"\b(?:self|this)\.{re.escape(lost.label)}\s*(?::|=(?!=))")
    texts = (text for id in (after.id, *ancestors) for text in change.head.text(id).values())
    return lost.kind == "variable" and any(map(setting.search, texts))


def _was_override(change: Change, lost: Node) -> bool:
    """Tells whether a base class has the member too. For an outside class, a `super()` call shows that."""
    base, home = change.base, ids.path_of(lost.id)
    if any(edge.source == lost.id and edge.relation == "overrides" for edge in base.edges(home)):
        return True
    owner = base.parent(lost.id)
    ancestors = base.ancestors(owner)
    if lost.kind == "variable":
        return any(id in base.shared for id in (owner, *ancestors))
    upwards = re.compile(rf"\b(?:super(?:\([^)]*\))?|base)\.{re.escape(lost.label)}\b")
    named = {f"{id}.{lost.label}" for id in ancestors}
    called = {target for call in base.calls_named(home, lost.id, lost.label) for target in call.targets}
    return bool(named & called) or any(map(upwards.search, base.text(lost.id).values()))


def _finding(change: Change, stale: StaleReference) -> Finding:
    path, reference, lost = stale
    successor = _successor(change, lost)
    fate, fix = _what_happened(change, lost, successor)
    is_document = change.head.nodes(path)[ids.file_id(path)].file_type == "document"
    doubt = _why_unsure(change, stale)
    severity: Severity = "warning" if doubt or is_document else "error"
    verb = "links to" if is_document else _VERBS.get(reference.relation, "imports")
    message = f"{verb} {lost.id}, which {fate}" + (f" ({doubt})" if doubt else "")
    return Finding(severity, ids.source_file(path), reference.line, lost.id, message, fix, successor)


def _what_happened(change: Change, lost: Node, successor: str | None) -> tuple[str, str]:
    """Returns what became of the lost definition, and the advice to give."""
    if lost.id not in change.removed:
        return "is no longer found this way", f"get it from {lost.file}, or restore the way to it"
    if successor is None:
        candidates = " or ".join(change.matching.ambiguous.get(lost.id, ()))
        return "was removed", f"perhaps use {candidates}" if candidates else "remove this use, or restore it"
    if written_name(successor) != written_name(lost.id):
        return "was renamed", f"use {successor}"
    has_moved = successor.partition("(")[0] != lost.id.partition("(")[0]
    return "was moved" if has_moved else "now has other parameters", f"use {successor}"


def _successor(change: Change, lost: Node) -> str | None:
    """Returns the id that the lost definition has at HEAD, if that is known."""
    # A callable whose id carries its parameter types gets another id with other parameters.
    stem = lost.id.partition("(")[0] + "("
    overloads = [id for id in change.added if id.startswith(stem)] if "(" in lost.id else []
    return change.matching.pairs.get(lost.id) or (overloads[0] if len(overloads) == 1 else None)


def _why_unsure(change: Change, stale: StaleReference) -> str:
    """Returns why the reference may work after all. It is empty if the reference is surely broken."""
    lost, home = stale.lost, ids.path_of(stale.lost.id)
    file = change.head.files.get(home)
    if file is None:
        return "its file is there, and is now ignored" if change.head.entry(home) else ""
    is_hidden = lost.id in change.removed and file.status != "parsed"
    if is_hidden and any(map(word(lost.label).search, change.head.lines(home))):
        return f"or is hidden: its file is {'only partly' if file.status in HAS_FACTS else 'not'} parsed"
    if _ends_at_placeholder(change, stale):
        return ""
    if _was_override(change, lost):
        return "a base class may still supply it"
    return "it may still be supplied at run time" if _is_set_dynamically(change, lost) else ""


def _is_set_dynamically(change: Change, lost: Node) -> bool:
    """Tells whether the class or module now sets the name in a way that gives no node, as a field does."""
    name, parent = re.escape(lost.label), change.base.parent(lost.id)
    start = r"^\s*|\b(?:self|this|cls|exports)\.|\b(?:public|private|protected|readonly)\s+"
    setting = re.compile(rf"""(?:{start}){name}\s*[?!]?(?::|=(?!=))|["']{name}["']""")

    def count(side: Side, around: str, excluded: str) -> int:
        own = side.text(excluded) if file_of(excluded) == file_of(around) else {}
        return sum(bool(setting.search(text)) for at, text in side.text(around).items() if at not in own)

    later = change.later
    return count(change.head, later(parent), later(lost.id)) > count(change.base, parent, lost.id)
