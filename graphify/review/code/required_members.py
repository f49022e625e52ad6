"""Finds the declared implementers that newly lack a required member of an interface, trait or base class."""

import re
from collections.abc import Iterator

from graphify.model import ids
from graphify.model.facts import Definition
from graphify.model.graph import Node
from graphify.model.vocabulary import DISPATCH, SUBTYPING
from graphify.review.change import Change
from graphify.review.results import Finding, Severity
from graphify.review.side import Side

_OF_ENUMS = (".name()", ".ordinal()")
_ACCESSOR = re.compile(r"(?:get|is|set)(\w+)")
# The type in the name of a member: `Square` in `Square.area` and in `<Square as Shape>.area`.
_OWNER = re.compile(r"(?<![\w$])([\w$]++)[^.]*+\.[^.]+$")


def unimplemented_members(change: Change) -> Iterator[Finding]:
    head = change.head
    for node in head.reader.nodes(sorted(_with_subtypes(head, _reshaped_types(change)))):
        if not (lacking := _lacking(head, node.id)):
            continue
        before = _lacking_before(change, node.id, lacking)
        # Not every language marks a class that leaves members to its subclasses.
        if before and _subtypes(head, [node.id]):
            continue
        for member in sorted(lacking - before):
            doubt = "it seemed to lack others before" if before else _why_unsure(head, node, member)
            yield _finding(node, member, doubt)


def _finding(implementer: Node, member: str, doubt: str) -> Finding:
    severity: Severity = "warning" if doubt else "error"
    name = ids.short_name(implementer.id)
    message = f"{name} lacks {member}, which is required" + (f" ({doubt})" if doubt else "")
    fix = f"implement it in {name}, or give it a default"
    return Finding(severity, implementer.file, implementer.first_line, member, message, fix)


def _reshaped_types(change: Change) -> set[str]:
    """Returns the definitions that gained or lost a member, or whose heading or abstract members differ."""
    found = {change.later(change.base.parent(id)) for id in change.removed}
    for path in change.changed:
        for id, now in change.head.definitions(path).items():
            then = change.base.definition(id)
            if then is None or (then.is_abstract, then.signature) != (now.is_abstract, now.signature):
                found.update((id, change.head.parent(id)))
    return {id for id in found if change.head.definition(id)}


def _subtypes(side: Side, types: list[str]) -> set[str]:
    return {edge.source for edge in side.reader.incoming(types, SUBTYPING)}


def _with_subtypes(side: Side, types: set[str]) -> set[str]:
    found = frontier = types
    while frontier := _subtypes(side, sorted(frontier)) - found:
        found = found | frontier
    return found


def _lacking_before(change: Change, id: str, lacking: set[str]) -> set[str]:
    """Returns what the type lacked at the base. A new type is taken to have lacked all but new members."""
    if change.base.definition(earlier := change.earlier(id)):
        return set(map(change.later, _lacking(change.base, earlier)))
    return {member for member in lacking if (old := change.base.definition(member)) and old.is_abstract}


def _lacking(side: Side, id: str) -> set[str]:
    """Returns the ids of the abstract members that a concrete type inherits and nothing supplies."""
    definition = side.definition(id)
    if definition is None or definition.is_abstract or definition.kind not in ("class", "type"):
        return set()
    if side.conventions(ids.path_of(id)).structural_interfaces:
        return set()
    bases = _bases(side, id, definition)
    required = {
        member_id: member
        for base in bases
        if (declared := side.definition(base)) and declared.is_abstract
        for member_id, member in _members(side, base).items()
        if member.is_abstract and member.kind != "class"
    }
    if not required:
        return set()
    lineage = [id, *bases]
    if any(_supplies_members(side, each) for each in lineage):
        return set()
    concrete = {
        key: each
        for owner in lineage
        for key, each in _members(side, owner).items()
        # The members of an interface that is merged with a class are the class's own.
        if not each.is_abstract or owner == id
    }
    unmatched = {
        key
        for key, member in required.items()
        if not any(_fits(each, member) and not _is_taken(side, own, key) for own, each in concrete.items())
    }
    return unmatched - _supplied_elsewhere(side, lineage, unmatched)


def _supplies_members(side: Side, id: str) -> bool:
    definition = side.definition(id)
    pattern = side.conventions(ids.path_of(id)).supplies_members if definition else ""
    return bool(definition and pattern and re.search(pattern, definition.signature))


def _bases(side: Side, id: str, definition: Definition) -> list[str]:
    # Rust's `impl` block is no class, and answers for its own trait alone.
    if definition.kind == "type":
        return [edge.target for edge in side.reader.outgoing(id, SUBTYPING)]
    return side.reader.ancestors(id, SUBTYPING)


def _members(side: Side, id: str) -> dict[str, Definition]:
    if (owner := side.definition(id)) is None:
        return {}
    definitions = side.definitions(ids.path_of(id))
    return {member_id: member for member_id, member in definitions.items() if member.parent == owner.name}


def _fits(candidate: Definition, required: Definition) -> bool:
    """Tells whether a member stands for a required one. Where ids tell overloads apart, so do we."""
    if candidate.label != required.label:
        return False
    if not ("(" in required.name and required.signatures and candidate.signatures):
        return True
    return len(candidate.signatures[0].parameters) == len(required.signatures[0].parameters)


def _is_taken(side: Side, candidate: str, required: str) -> bool:
    """Tells whether the candidate overrides another overload of the required member, and not that one."""
    stem, has_parameters, _ = required.rpartition("(")
    overridden = (
        {edge.target for edge in side.reader.outgoing(candidate, DISPATCH)} if has_parameters else set()
    )
    return required not in overridden and any(each.rpartition("(")[0] == stem for each in overridden)


def _supplied_elsewhere(side: Side, lineage: list[str], members: set[str]) -> set[str]:
    """Returns the members that are overridden outside the type's own text, as in a partial class."""
    labels = {node.label for node in side.reader.nodes(lineage)}
    return {
        edge.target
        for edge in side.reader.incoming(members, DISPATCH)
        if (override := side.definition(edge.source))
        and not override.is_abstract
        and (owner := _OWNER.search(override.name.partition("(")[0]))
        and owner[1] in labels
    }


def _why_unsure(side: Side, implementer: Node, member: str) -> str:
    """Returns why the type may have the member after all. It is empty if the type surely lacks it."""
    inert = side.conventions(ids.path_of(implementer.id)).inert_bases
    bases = side.ancestors(implementer.id)
    is_unresolved = any(
        id in side.store.sites(ids.path_of(id)).unresolved_bases for id in (implementer.id, *bases)
    )
    # An enum has the members of the language's own base.
    is_enum = "enum" in implementer.signature.split() and ids.short_name(member).endswith(_OF_ENUMS)
    if is_enum or is_unresolved or any(id in side.shared and not re.fullmatch(inert, id) for id in bases):
        return "a base class may supply it"
    if "partial" in implementer.signature.split() or _may_be_generated(side, implementer.id, member):
        return "generated code may supply it"
    subtypes = _subtypes(side, [implementer.id])
    is_made = any(edge.relation == "calls" for edge in side.edges_to([implementer.id]))
    if subtypes and not is_made and not any(member in _lacking(side, each) for each in subtypes):
        return "its subclasses supply it"
    return ""


def _may_be_generated(side: Side, id: str, member: str) -> bool:
    """Tells whether an annotation may write the member: the accessor of a field, or all that is derived."""
    owner, required = side.definition(id), side.definition(member)
    if owner is None or required is None:
        return False
    accessor = _ACCESSOR.fullmatch(required.label)
    field = accessor[1].casefold() if accessor else ""
    named = [each for each in _members(side, id).values() if each.label.casefold() == field]
    return "derive" in owner.decorators or any(owner.decorators or each.decorators for each in named)
