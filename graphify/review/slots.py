"""The symbols that a change altered, ranked."""

from collections.abc import Iterable, Iterator

from graphify.model import ids
from graphify.review.change import Change
from graphify.review.results import Slot
from graphify.review.side import Side
from graphify.revisions.graph import Node, file_of

_KINDS = ("class", "function", "method", "variable", "type")
_WEIGHTS = {
    "removed": 4,
    "signature_changed": 4,
    "retyped": 4,
    "renamed": 3,
    "changed": 2,
    "moved": 1,
    "added": 1,
}


def ranked(slots: Iterable[Slot]) -> list[Slot]:
    """By how much changed, times how many files use it. Of several with one key, the first counts."""
    first: dict[str, Slot] = {}
    for slot in slots:
        first.setdefault(slot.key, slot)
    return sorted(first.values(), key=lambda slot: (-_significance(slot), slot.file, slot.line, slot.key))


def _significance(slot: Slot) -> int:
    return _WEIGHTS.get(slot.change, 2) * (1 + slot.dependents)


def symbol_slots(change: Change) -> list[Slot]:
    pairs = list(_altered(change))
    now = _dependents(change.head, [after.id for _, after in pairs if after])
    then = _dependents(change.base, [before.id for before, after in pairs if before and not after])
    slots = []
    for before, after in pairs:
        node = after or before
        assert node
        previous = before.id if before and before.id != node.id else None
        fingerprints = (before.fingerprint if before else "", after.fingerprint if after else "")
        place = (node.source_file, node.line)
        dependents = len((now if after else then).get(node.id, ()))
        slots.append(
            Slot(node.id, node.kind, _how(change, before, after), *place, dependents, previous, fingerprints)
        )
    return slots


def _altered(change: Change) -> Iterator[tuple[Node | None, Node | None]]:
    for path in sorted(change.changed):
        for id, after in change.head.nodes(path).items():
            before = change.base.owned(change.earlier(id))
            differs = not before or (before.id, before.fingerprint) != (id, after.fingerprint)
            if differs and after.kind in _KINDS and not change.is_renumbered(id):
                yield before, after
    for id, before in change.removed.items():
        if before.kind in _KINDS and change.later(id) == id:
            yield before, None


def _how(change: Change, before: Node | None, after: Node | None) -> str:
    if before is None or after is None:
        return "added" if after else "removed"
    if before.label != after.label:
        return "renamed"
    if _calling_forms(change.base, before) != _calling_forms(change.head, after):
        return "signature_changed"
    return "moved" if before.fingerprint == after.fingerprint else "changed"


def _calling_forms(side: Side, node: Node) -> object:
    """A variable's signature may hold its value, and not every language gives parsed parameters."""
    definition = side.definition(node.id)
    parsed = definition.signatures if definition else ()
    return parsed or ("" if node.kind == "variable" else node.signature)


def _dependents(side: Side, targets: list[str]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for edge in side.edges_to(targets):
        if file_of(edge.source) != file_of(edge.target):
            found.setdefault(edge.target, set()).add(ids.path_of(edge.source))
    return found
