"""Finds the uses of a lost field that never had an edge.

A keyword in `Box(size=1)` gives none, nor a key in `const { size } = box`. Nor does any use of a field that
has no node: one that a constructor sets, one of a Rust struct, or a key of a constant object. Such a use
counts only where the graph shows that its receiver is of the field's class.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.vocabulary import CALLABLES
from graphify.registry.members import member_rules
from graphify.review.change import Change
from graphify.review.code import classes
from graphify.review.code.literals import keys_named
from graphify.review.code.references import code_of, receiver, spellings, written_name
from graphify.review.code.supply import Supply, field_supply, has_field
from graphify.review.side import Side


@dataclass
class LostField:
    change: Change
    # The id of its node at the base, or the one that it would have had.
    id: str
    name: str
    # Its class at HEAD.
    owner: Node
    # Its node at the base.
    declared: Node | None = None

    @cached_property
    def supply(self) -> Supply:
        is_plain_record = self.declared is None and not classes.is_open(self.owner)
        if is_plain_record or self.owner.kind == "variable":
            return Supply()
        return field_supply(self.change, self.owner, self.name, self.declared)


class FieldUse(NamedTuple):
    path: str
    line: int
    field: LostField
    # Why the use may work after all.
    doubt: str


def lost_fields(change: Change) -> Iterator[LostField]:
    """Yields the fields, with a node or without, that were taken from a class which is still there."""
    for id, node in change.removed.items():
        if node.kind == "variable" and (owner := _owner_at_head(change, node)):
            yield LostField(change, id, node.label, owner, node)
    for path in sorted(change.changed):
        for id, after in change.head.nodes(path).items():
            if before := change.base.owned(change.earlier(id)):
                names = sorted(_lost_without_node(change, before, after))
                yield from (LostField(change, f"{before.id}.{name}", name, after) for name in names)


def _owner_at_head(change: Change, member: Node) -> Node | None:
    """Returns the class or type that had the member, as it is at HEAD."""
    owner = change.head.owned(change.later(change.base.parent(member.id)))
    return owner if owner and owner.kind in ("class", "type") else None


def _lost_without_node(change: Change, before: Node, after: Node) -> set[str]:
    base, head = change.base, change.head
    if before.kind != after.kind or head.files[ids.path_of(after.id)].status != "parsed":
        return set()
    lost: set[str] = set()
    if after.kind == "class" and classes.is_open(after):
        lost = classes.set_when_made(base, before.id) - classes.set_when_made(head, after.id)
    elif before.fingerprint != after.fingerprint and _has_only_its_keys(head, after):
        # An object's key may also be quoted, or stand alone.
        words = set(re.findall(r"[\w$]+", "\n".join(head.text(after.id).values())))
        kept = classes.keys_in(head, after.id) if after.kind == "class" else words
        lost = classes.keys_in(base, before.id) - kept
    if member_rules(after.language).methods_share_field_names:
        return lost
    return {name for name in lost if not base.owned(f"{before.id}.{name}")}


def _has_only_its_keys(side: Side, node: Node) -> bool:
    """Tells whether the definition is a struct, or an object with no spread and no computed key."""
    rules = member_rules(node.language)
    if node.kind != "variable":
        return node.kind == "class" and re.search(rules.struct, node.signature) is not None
    code = classes.code_in(side, node.id)
    return bool(re.match(rules.constant_object, code)) and not re.search(r"\.\.\.|\]\s*:", code)


def field_uses(field: LostField) -> list[FieldUse]:
    search = _Search(field.change.head, field)
    places = sorted({(path, line) for path in search.files for line in search.lines_in(path)})
    if not places or field.supply.is_sure:
        return []
    doubt = field.supply.doubt or search.doubt(places)
    return [FieldUse(path, line, field, doubt) for path, line in places]


def _last_binding(lines: dict[int, str], use: int, variable: str) -> int:
    """Returns the line that last bound a local variable before the line of a use, or else 0."""
    name = rf"(?<![\w$.]){re.escape(variable)}"
    # A declaration, an assignment or a loop; or a pattern, as in `Some(x) =>` and `|x|`.
    binding = re.compile(rf"{name}(?:\s*:(?!:)|\)*\s*=(?!=)|\s+in\s|\|(?!\|))")
    # In `let x = Box { size: x.size };`, the value still sees the earlier `x`.
    unfinished = re.compile(rf"\blet\s+(?:mut\s+)?{name}[^;=]*=\s*\w+\s*\{{[^;]*;?\s*\Z")
    since = ""
    for at in sorted((at for at in lines if at <= use), reverse=True):
        code = code_of(lines[at])
        since = f"{code}\n{since}"
        if binding.search(code) and not unfinished.search(since):
            return at
    return 0


class _Search:
    """Looks for one lost field in the files that use its class."""

    def __init__(self, head: Side, field: LostField) -> None:
        self._head = head
        self._field = field
        self._name = field.name
        self._rules = member_rules(field.owner.language)

    @cached_property
    def _family(self) -> set[str]:
        """The class and its descendants, less those that have the field themselves."""
        head, name, (owner, *below) = (
            self._head,
            self._name,
            classes.descendants(self._head, self._field.owner.id),
        )
        return {owner, *(id for id in below if not has_field(head, id, name))}

    @cached_property
    def _members(self) -> set[str]:
        return {node.id for id in self._family for node in classes.methods(self._head, id)}

    @cached_property
    def _instances(self) -> set[str]:
        """The variables that are declared as the class, or hold a new object of it."""
        users = self._head.reader.nodes(edge.source for edge in self._head.edges_to(self._family))
        variables = (node for node in users if node.kind == "variable")
        return {
            node.id for node in variables if self._binds(ids.path_of(node.id), node.first_line, node.label)
        }

    @property
    def files(self) -> set[str]:
        known = self._family | self._members | self._instances
        return {*self._head.index.referring(known), *map(ids.path_of, known)}

    def lines_in(self, path: str) -> Iterator[int]:
        yield from self._keywords(path)
        if self._field.declared is None:
            yield from self._accesses(path)
        if self._has_no_other_fields:
            yield from self._keys(path)

    def doubt(self, places: list[tuple[str, int]]) -> str:
        """Returns why the field may be there, if one of its uses is an assignment that makes it."""
        assignment = re.compile(rf"(?<!self)(?<!this)\.{re.escape(self._name)}\s*=(?![=>])")
        is_open = self._field.declared is None and self._rules.assignment_makes_field
        is_set = is_open and any(assignment.search(self._head.line(*place)) for place in places)
        return "other code sets it, perhaps too late" * is_set

    def _keywords(self, path: str) -> Iterator[int]:
        """Yields the calls of the class that pass the field, unless the project wrote their constructor."""
        for call in self._head.calls(path) if self._field.declared else ():
            is_passed = call.arguments and self._name in call.arguments.keywords
            if is_passed and call.targets and self._family.issuperset(call.targets):
                yield call.line

    def _accesses(self, path: str) -> Iterator[int]:
        ending = r"(?!\s*(?:\(|::))" * self._rules.methods_share_field_names
        access = re.compile(rf"\.{re.escape(self._name)}(?![\w$]){ending}")
        for number, line in enumerate(self._head.code(path), 1):
            if access.search(line) and not self._is_resolved(path, number):
                written = (
                    each.removesuffix(self._name).rstrip("?!.") for each in spellings(line, self._name)
                )
                if any(each and self._is_instance(path, number, each) for each in written):
                    yield number

    def _is_resolved(self, path: str, line: int) -> bool:
        return not self._rules.methods_share_field_names and self._name in map(
            written_name, self._head.targets_on(path, line)
        )

    def _is_instance(self, path: str, line: int, written: str) -> bool:
        """Tells whether a receiver, as it is written on the line, stands for the class or an object of it."""
        head, holder = self._head, self._head.holder(path, line)
        if written in ("self", "this"):
            return self._is_own_method(holder)
        objects = {self._field.owner.id} if self._field.owner.kind == "variable" else self._instances
        if written.rpartition(".")[2] in map(written_name, objects & head.targets_on(path, line)):
            return True
        if self._field.owner.kind == "variable":
            return False
        bound = _last_binding(head.text(holder), line, written)
        if bound and head.holder(path, bound) == holder and self._binds(path, bound, written):
            return True
        calls = (call for call in head.calls(path) if call.source == holder and bound < call.line)
        return any(
            call.targets
            and self._members.issuperset(call.targets)
            and receiver(head, path, call) == f"{written}."
            for call in calls
        )

    def _binds(self, path: str, line: int, variable: str) -> bool:
        """Tells whether the line has `variable: Box` or `variable = Box(...)`."""
        names = "|".join(map(re.escape, map(written_name, self._family & self._head.targets_on(path, line))))
        # In `key: Box { .. }` and `key: Box::new()`, the name is a key of a literal.
        typed = rf":\s*(?:&(?:'\w+\s+)?(?:mut\s+)?)?(?:{names})\b(?![.\[(]|::|\s*\{{)"
        made = rf"=\s*(?:new\s+)?(?:{names})\s*(?:\(|\{{|::new\()(?!.*[)}}][.?])"
        binding = rf"(?<![\w$.]){re.escape(variable)}\s*(?:{typed}|{made})"
        return bool(names and re.search(binding, code_of(self._head.line(path, line))))

    def _is_own_method(self, id: str) -> bool:
        """Tells whether `self` in the definition is the class. It may be a function inside a method."""
        while (node := self._head.owned(id)) and node.kind in CALLABLES:
            if id in self._members:
                return True
            id = self._head.parent(id)
        return False

    def _keys(self, path: str) -> Iterator[int]:
        """Yields the lines that name the field in a literal of the class, or in a pattern for one."""
        head, owner = self._head, self._field.owner
        lines = head.code(path)
        code = "\n".join(map(code_of, lines)) + "\n" if any(self._name in line for line in lines) else ""
        for line, named, at in keys_named(self._name, code, head.language(path)):
            is_type = named == owner.label and owner.id in head.targets_on(path, at)
            if is_type or self._is_instance(path, at, "self" if named == "Self" else named):
                yield line

    @cached_property
    def _has_no_other_fields(self) -> bool:
        """Tells whether the type has only the fields that it lists, unlike a union."""
        owner = self._field.owner
        code = classes.code_in(self._head, owner.id)
        return owner.kind == "variable" or not re.search(self._rules.combined_type, code)
