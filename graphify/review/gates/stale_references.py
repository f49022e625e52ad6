"""Fails on a reference that resolved at the base, is still there, and no longer resolves or is allowed."""

import re
from collections.abc import Iterator

from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.ids import file_of
from graphify.model.records import HAS_FACTS
from graphify.review.change import Change
from graphify.review.code.access import forbidden_uses
from graphify.review.code.assets import LostAsset, new_place, stale_assets
from graphify.review.code.classes import is_open
from graphify.review.code.fields import FieldUse, LostField, field_uses, lost_fields
from graphify.review.code.lost_names import lost_names
from graphify.review.code.other_suppliers import other_supplier
from graphify.review.code.possible_uses import possible_uses
from graphify.review.code.references import word, written_name
from graphify.review.code.stale import StaleFinder, StaleReference, ends_at_placeholder
from graphify.review.code.style_sheets import lost_style_imports
from graphify.review.code.supply import Supply
from graphify.review.code.unparsed import never_read, newly_unparsed, only_outlined
from graphify.review.results import Finding, Judgement, Severity, in_order
from graphify.review.side import Side

_VERBS = {"calls": "calls", "inherits": "inherits from", "implements": "implements", "references": "uses"}
_RESTORE = "remove this use, or restore it"


def judge(change: Change) -> Judgement:
    fields = {field.id: field for field in lost_fields(change)}
    others = [
        *(_field_finding(change, use) for field in fields.values() for use in field_uses(field)),
        *(_asset_finding(change, each) for each in _lost_assets(change)),
    ]
    findings = list(forbidden_uses(change))
    for more in (_stale_definitions(change, fields), in_order(lost_names(change)), in_order(others)):
        reported = {(each.file, each.line, each.symbol) for each in findings}
        findings += [each for each in more if (each.file, each.line, each.symbol) not in reported]
    findings.sort(key=lambda each: (each.file, each.line))
    unchecked = [*newly_unparsed(change), *only_outlined(change), *never_read(change)]
    return Judgement([*findings, *unchecked, *possible_uses(change, fields, findings)])


def _stale_definitions(change: Change, fields: dict[str, LostField]) -> list[Finding]:
    found = [stale for path in change.relinked for stale in StaleFinder(change, path).find()]
    found = [stale for stale in found if not _is_now_generated(change, stale)]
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
        supply = fields[lost].supply if lost in fields else None
        if not is_explained and not _is_likely_harmless(change, stale, reported, supply):
            on_line[lost] = _finding(change, stale, supply)
    return [finding for on_line in findings.values() for finding in on_line.values()]


def _field_finding(change: Change, use: FieldUse) -> Finding:
    id, declared = use.field.id, use.field.declared
    successor = change.matching.pairs.get(id)
    fate, fix = (
        _what_happened(change, declared, successor) if declared else ("was removed or renamed", _RESTORE)
    )
    message = f"uses {id}, which {fate}" + (f" ({use.doubt})" if use.doubt else "")
    severity: Severity = "warning" if use.doubt else "error"
    return Finding(severity, ids.source_file(use.path), use.line, id, message, fix, successor)


def _lost_assets(change: Change) -> Iterator[LostAsset]:
    for stale in stale_assets(change):
        if not _is_now_generated(change, stale):
            yield LostAsset(stale.path, stale.reference.line, ids.path_of(stale.lost.id))
    yield from (each for each in lost_style_imports(change) if not change.head.is_ignored(each.asset))


def _asset_finding(change: Change, lost: LostAsset) -> Finding:
    path, line, home = lost
    id = ids.file_id(home)
    is_ignored = home not in change.head.files and change.head.entry(home) is not None
    moved = None if home in change.head.files else new_place(change, home)
    if home in change.head.files:
        fate, fix = "is no longer found this way", "correct the path"
    elif is_ignored:
        fate, fix = "is there, and is now ignored", "check that this is meant"
    else:
        fate, fix = ("was moved", f"use {ids.source_file(moved)}") if moved else ("was removed", _RESTORE)
    is_document = _is_document(change, path)
    message = f"{'links to' if is_document else 'imports'} {id}, which {fate}"
    severity: Severity = "warning" if is_document or is_ignored else "error"
    successor = ids.file_id(moved) if moved else None
    return Finding(severity, ids.source_file(path), line, id, message, fix, successor)


def _is_document(change: Change, path: str) -> bool:
    node = change.head.nodes(path).get(ids.file_id(path))
    return node is not None and node.file_type == "document"


def _is_now_generated(change: Change, stale: StaleReference) -> bool:
    """Tells whether the lost file was taken out of git and ignored, as generated code is."""
    head, home = change.head, ids.path_of(stale.lost.id)
    return home not in head.files and not ends_at_placeholder(change, stale) and head.is_ignored(home)


def _is_likely_harmless(
    change: Change, stale: StaleReference, reported: set[str], supply: Supply | None
) -> bool:
    """Tells whether a member that is no longer found is probably not needed, or is still there."""
    if _calls_new_variable(change, stale):
        return True
    lost, owner = stale.lost, change.base.parent(stale.lost.id)
    before, after = change.base.owned(owner), change.head.owned(change.later(owner))
    if ends_at_placeholder(change, stale) or owner == file_of(owner) or before is None:
        return False
    # If the class is gone and nothing names it, the receiver must now be an object of another class.
    if after is None or (before.kind == "class" and after.kind != "class"):
        return owner not in reported and file_of(owner) not in reported
    if supply is not None:
        return supply.is_sure
    if stale.reference.call is None and _has_inline_member(after, lost.label):
        return True
    return any(change.head.owned(f"{id}.{lost.label}") for id in change.head.ancestors(after.id))


def _calls_new_variable(change: Change, stale: StaleReference) -> bool:
    """Tells whether a function became a variable that holds one. A call of that has no target."""
    reference, lost = stale.reference, stale.lost
    if reference.call is None or reference.targets or is_open(lost):
        return False
    used = filter(None, map(change.added.get, change.head.targets_on(stale.path, reference.line)))
    return any(node.kind == "variable" and node.label == lost.label for node in used)


def _has_inline_member(owner: Node, name: str) -> bool:
    """Tells whether a signature has `{ name: T }`. Such a member has a node only while it can be called."""
    return re.search(rf"\{{.*(?<![\w$]){re.escape(name)}\??:", owner.signature) is not None


def _was_override(change: Change, lost: Node) -> bool:
    """Tells whether a base class has the member too. For an outside class, a `super()` call shows that."""
    base, home = change.base, ids.path_of(lost.id)
    if any(edge.source == lost.id and edge.relation == "overrides" for edge in base.edges(home)):
        return True
    owner = base.parent(lost.id)
    ancestors = base.ancestors(owner)
    upwards = re.compile(rf"\b(?:super(?:\([^)]*\))?|base)\.{re.escape(lost.label)}\b")
    named = {f"{id}.{lost.label}" for id in ancestors}
    called = {target for call in base.calls_named(home, lost.id, lost.label) for target in call.targets}
    return bool(named & called) or any(map(upwards.search, base.text(lost.id).values()))


def _finding(change: Change, stale: StaleReference, supply: Supply | None) -> Finding:
    path, reference, lost = stale
    successor = _successor(change, lost)
    fate, fix = _what_happened(change, lost, successor)
    is_document = _is_document(change, path)
    doubt = _why_unsure(change, stale, supply)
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
        return "was removed", f"perhaps use {candidates}" if candidates else _RESTORE
    if written_name(successor) != written_name(lost.id):
        return "was renamed", f"use {successor}"
    has_moved = successor.partition("(")[0] != lost.id.partition("(")[0]
    return "was moved" if has_moved else "now has other parameters", f"use {successor}"


def _successor(change: Change, lost: Node) -> str | None:
    """Returns the id that the lost definition has at HEAD, if that is known."""
    # A callable whose id carries its parameter types gets another id with other parameters.
    overloads = change.added_overloads.get(lost.id.partition("(")[0], []) if "(" in lost.id else []
    return change.matching.pairs.get(lost.id) or (overloads[0] if len(overloads) == 1 else None)


def _why_unsure(change: Change, stale: StaleReference, supply: Supply | None) -> str:
    """Returns why the reference may work after all. It is empty if the reference is surely broken."""
    lost, home = stale.lost, ids.path_of(stale.lost.id)
    if supplier := other_supplier(change, stale):
        return f"{supplier} may supply it"
    file = change.head.files.get(home)
    if file is None:
        return "its file is there, and is now ignored" if change.head.entry(home) else ""
    is_hidden = lost.id in change.removed and file.status != "parsed"
    if is_hidden and any(map(word(lost.label).search, change.head.lines(home))):
        return f"or is hidden: its file is {'only partly' if file.status in HAS_FACTS else 'not'} parsed"
    if gained := _gained_annotation(change, lost):
        return f"its type gained `{gained}`, which may generate it"
    if ends_at_placeholder(change, stale):
        return ""
    if _is_probed_for(change, stale):
        return "the code asks first whether it is there"
    if supply is not None:
        return supply.doubt
    if _was_override(change, lost):
        return "a base class may still supply it"
    return "it may still be supplied at run time" if _is_set_dynamically(change, lost) else ""


def _is_probed_for(change: Change, stale: StaleReference) -> bool:
    """Tells whether the definition around the reference tests for the name, as Python's `hasattr` does."""
    probe = change.head.conventions(stale.path).probes_for_member
    text = " ".join(change.head.text(stale.reference.source).values()) if probe else ""
    return bool(probe and re.search(probe.replace("NAME", re.escape(stale.lost.label)), text))


def _gained_annotation(change: Change, lost: Node) -> str:
    """Returns a new attribute or annotation of a removed method's type that may write code, if any."""
    if lost.kind != "method" or is_open(lost) or lost.id not in change.removed:
        return ""
    owner = change.base.parent(lost.id)
    before, after = change.base.definition(owner), change.head.definition(change.later(owner))
    if not before or not after or _successor(change, lost):
        return ""
    inert = change.base.conventions(ids.path_of(owner)).inert_decorators
    gained = (name for name in after.decorators if name not in before.decorators)
    return next((name for name in gained if not re.fullmatch(inert, name)), "")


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
