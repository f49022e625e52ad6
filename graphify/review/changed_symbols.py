"""Lists the symbols that a range changed, as slots, and ranks the slots."""

from collections.abc import Iterable, Iterator

from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.ids import file_of
from graphify.review.change import Change
from graphify.review.results import Slot
from graphify.review.side import Side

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
    """Sorts by the weight of the change times the files that use it. Only the first slot of a key is kept."""
    first: dict[str, Slot] = {}
    for slot in slots:
        first.setdefault(slot.key, slot)
    weights = {key: _WEIGHTS[slot.change] * (1 + slot.dependents) for key, slot in first.items()}
    return sorted(first.values(), key=lambda slot: (-weights[slot.key], slot.file, slot.line, slot.key))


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
        how = _kind_of_change(change, before, after)
        users = len((now if after else then).get(node.id, ()))
        slots.append(Slot(node.id, node.kind, how, node.file, node.first_line, users, previous, fingerprints))
    return slots


def _altered(change: Change) -> Iterator[tuple[Node | None, Node | None]]:
    """Yields each changed symbol as its nodes at the base and at HEAD. None stands for an absent one."""
    for path in sorted(change.changed):
        for id, after in change.head.nodes(path).items():
            before = change.base.owned(change.earlier(id))
            differs = not before or (before.id, before.fingerprint) != (id, after.fingerprint)
            if differs and after.kind in _KINDS and not change.is_renumbered(id):
                yield before, after
    for id, before in change.removed.items():
        if before.kind in _KINDS and change.later(id) == id:
            yield before, None


def _kind_of_change(change: Change, before: Node | None, after: Node | None) -> str:
    if before is None or after is None:
        return "added" if after else "removed"
    if before.label != after.label:
        return "renamed"
    if _signatures(change.base, before) != _signatures(change.head, after):
        return "signature_changed"
    return "moved" if before.fingerprint == after.fingerprint else "changed"


def _signatures(side: Side, node: Node) -> object:
    """Returns the parsed signatures, or else the written one, but not a variable's: that holds its value."""
    definition = side.definition(node.id)
    parsed = definition.signatures if definition else ()
    return parsed or ("" if node.kind == "variable" else node.signature)


def _dependents(side: Side, targets: list[str]) -> dict[str, set[str]]:
    """Maps each target to the other files that use it."""
    found: dict[str, set[str]] = {}
    for edge in side.edges_to(targets):
        if file_of(edge.source) != file_of(edge.target):
            found.setdefault(edge.target, set()).add(ids.path_of(edge.source))
    return found
