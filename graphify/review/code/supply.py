"""Tells whether something still supplies a field that its class no longer declares."""

import re
from typing import NamedTuple

from graphify.model import ids
from graphify.model.graph import Node
from graphify.registry.members import member_rules
from graphify.review.change import Change
from graphify.review.code import classes
from graphify.review.code.references import code_of, spellings, word
from graphify.review.side import Side
from graphify.unseen.callers import HiddenCallers

_REDECLARES = re.compile(r"\b(?:override|declare|new)\s")


class Supply(NamedTuple):
    is_sure: bool = False
    # Why the field may be there after all. With neither this nor `is_sure`, it is gone.
    doubt: str = ""


def field_supply(change: Change, owner: Node, name: str, declared: Node | None = None) -> Supply:
    """Judges a field that the class `owner` has lost. `declared` is its node at the base, if it had one."""
    head = change.head
    if has_field(head, owner.id, name):
        return Supply(is_sure=True)
    if _is_inherited_elsewhere(head, owner, name) or (declared and _is_redeclaration(change.base, declared)):
        return Supply(doubt="a base class may still supply it")
    if classes.is_open(owner):
        return _supply_at_run_time(change, owner, name, declared)
    return Supply(doubt="it may now be generated" * _has_annotated_twin(change, owner, name))


def has_field(side: Side, class_id: str, name: str) -> bool:
    """Tells whether the class or an ancestor declares the name, or sets it whenever an object is made."""
    return any(
        side.owned(f"{id}.{name}") or (_is_open(side, id) and name in classes.set_when_made(side, id))
        for id in classes.lineage(side, class_id)
    )


def _is_open(side: Side, class_id: str) -> bool:
    return member_rules(side.language(ids.path_of(class_id))).assignment_makes_field


def _is_set_by_a_method(side: Side, class_id: str, name: str) -> bool:
    lineage = (id for id in classes.lineage(side, class_id) if _is_open(side, id))
    return any(name in classes.set_by(side, classes.methods(side, id)) for id in lineage)


def _supply_at_run_time(change: Change, owner: Node, name: str, declared: Node | None) -> Supply:
    head, maker = change.head, re.compile(member_rules(owner.language).makes_any_field)
    if any(maker.search(classes.code_in(head, id)) for id in classes.lineage(head, owner.id)):
        return Supply(doubt="it may still be supplied at run time")
    if _is_set_on_the_class(head, owner, name):
        return Supply(doubt="other code sets it on the class, perhaps too late")
    if _is_listed_by_name(head, owner, name):
        return Supply(doubt="`__slots__` or a generated base class still names it")
    below = classes.subclasses(head, owner.id)
    if below and all(has_field(head, id, name) or _is_set_by_a_method(head, id, name) for id in below):
        return Supply(doubt="its subclasses supply it")
    written = classes.code_in(change.base, declared.id) if declared else "="
    # A decorator or an outside base may make more of a declaration than an attribute, such as a column.
    is_read_by_others = _has_outside_base(head, owner) or _is_decorated(head, owner.id)
    is_renamed = declared is not None and change.later(declared.id) != declared.id
    if is_renamed or (is_read_by_others and re.search(r"=\s*[\w.]+\(", written)):
        return Supply()
    is_only_a_type = "=" not in written
    if _is_set_by_a_method(head, owner.id, name):
        return Supply(is_only_a_type and not is_read_by_others, "a method still sets it, perhaps too late")
    return Supply(doubt="it was only an annotation" * (is_only_a_type and not is_read_by_others))


def _is_set_on_the_class(side: Side, owner: Node, name: str) -> bool:
    """Tells whether the module of the class, or of an ancestor, has `Box.size = 1` or the like."""
    field = re.escape(name)
    for id in classes.lineage(side, owner.id):
        label = re.escape(ids.short_name(id))
        assigned = rf"(?<![\w$.]){label}(?:\.prototype)?\.{field}\s*=(?![=>])"
        by_name = rf"""\b(?:setattr|defineProperty)\(\s*{label}(?:\.prototype)?\s*,\s*["']{field}["']"""
        if re.search(f"{assigned}|{by_name}", "\n".join(side.code(ids.path_of(id)))):
            return True
    return False


def _is_listed_by_name(side: Side, owner: Node, name: str) -> bool:
    """Tells whether the class or an ancestor lists the name as a string, as `__slots__` does."""
    listing = re.compile(member_rules(owner.language).lists_fields)
    for node in side.reader.nodes(classes.lineage(side, owner.id)):
        code = "\n".join(side.code(ids.path_of(node.id))[node.first_line - 1 : node.end_line])
        if any(word(name).search(found[0]) for found in listing.finditer(code)):
            return True
    return False


def _has_outside_base(side: Side, owner: Node) -> bool:
    """Tells whether a base is from a package, or is not resolved, as `db.Model` may be."""
    is_known = any(id in side.shared for id in side.ancestors(owner.id))
    return is_known or any(each.kind == "outside base" for each in HiddenCallers(side.reader).of(owner))


def _is_decorated(side: Side, id: str) -> bool:
    definition = side.definition(id)
    return bool(definition and definition.decorators)


def _is_redeclaration(side: Side, field: Node) -> bool:
    before_name = classes.code_in(side, field.id).partition(field.label)[0]
    return bool(_REDECLARES.search(before_name) or side.reader.outgoing(field.id, ("overrides",)))


def _is_inherited_elsewhere(side: Side, owner: Node, name: str) -> bool:
    """Tells whether another class with the same outside base uses the name without having it itself."""
    outside = [id for id in side.ancestors(owner.id) if id in side.shared]
    if any(f"{id}.{name}" in side.shared for id in outside):
        return True
    related = {*classes.descendants(side, owner.id), *classes.lineage(side, owner.id)}
    others = {each for id in outside for each in classes.descendants(side, id)} - related - {*outside}
    # A class with further outside bases may have the name from one of those.
    alike = (id for id in sorted(others) if {*side.ancestors(id)} & side.shared.keys() <= {*outside})
    return any(
        _uses(side, id, name)
        and not any(has_field(side, each, name) for each in classes.descendants(side, id))
        and not _is_set_by_a_method(side, id, name)
        for id in alike
    )


def _uses(side: Side, class_id: str, name: str) -> bool:
    """Tells whether the class reads `self.name`, or some code reads `TheClass.name`."""
    own = {f"self.{name}", f"this.{name}"}
    if any(own & spellings(line, name) for line in side.text(class_id).values()):
        return True
    static = re.compile(rf"\b{re.escape(ids.short_name(class_id))}\.{re.escape(name)}\b")
    lines = (
        side.line(ids.path_of(edge.source), at) for edge in side.edges_to([class_id]) for at in edge.lines
    )
    return any(static.search(code_of(line)) for line in lines if name in line)


def _has_annotated_twin(change: Change, owner: Node, name: str) -> bool:
    """Tells whether the class gained an annotated `_name`, from which a generator may make `Name`."""
    return (
        any(
            id.startswith(f"{owner.id}.")
            and node.label.strip("_").lower() == name.lower()
            and _is_decorated(change.head, id)
            for id, node in change.added.items()
        )
        and "partial" in owner.signature
    )
