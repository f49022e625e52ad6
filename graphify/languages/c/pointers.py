"""Finds the functions that are stored in a variable or a field, which a call through it may reach."""

from collections.abc import Iterator

from msgspec import msgpack

from graphify.model.ids import symbol_id
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.typed.evaluate import Evaluator
from graphify.toolkit.typed.interface import Index
from graphify.toolkit.typed.types import Found, Place

from .macro_heads import functions_named
from .records import IS_CPP, Stored, aliases_holder, fields_key, stored_key
from .rules import CppRules, CRules

_STORED = msgpack.Decoder(list[Stored])
_NAMES = msgpack.Decoder(list[str])
_FLAG = msgpack.Decoder(bool)


def functions_in(rules: CppRules, pointer: Found) -> list[str]:
    """Returns the ids of the functions that are stored in a variable, or in a field of any instance."""
    struct = pointer.owner.definition if pointer.owner.form == "declared" else ""
    name, index = pointer.member.name, rules.index
    slots = [target.id for target in rules.member_targets(pointer)]
    keys = dict.fromkeys(map(stored_key, [name, *_spellings(index, struct)])) if slots else {}
    return [
        function
        for key in filter(index.is_declared, keys)
        for slot in slots
        for function in rules.lookup.derived(_stored, (key,), f"{name} {slot}") or ()
    ]


@derived_table(tuple[str, ...])
def _stored(lookup: Lookup, key: str) -> dict[str, tuple[str, ...]]:
    """Maps the name and id of each variable or field to the functions that `key` says are stored in it."""
    table: dict[str, dict[str, None]] = {}
    for path in Index(lookup, "c").declarers(key):
        rules = (CppRules if lookup.entry(path, IS_CPP, _FLAG) else CRules)(lookup, path)
        for stored in lookup.entry(path, key, _STORED) or ():
            if functions := _functions(rules, stored):
                for slot in _slots(rules, stored):
                    table.setdefault(slot, {}).update(dict.fromkeys(functions))
    return {slot: tuple(functions) for slot, functions in table.items()}


def _spellings(index: Index, struct: str) -> list[str]:
    """Returns the name of a struct, and those that typedefs give it."""
    names = [struct] if struct else []
    for name in names:
        aliases = index.members_anywhere(aliases_holder(name), "")
        names += [
            each for each in dict.fromkeys(alias.definition for _, alias in aliases) if each not in names
        ]
    return names


def _slots(rules: CppRules, stored: Stored) -> Iterator[str]:
    """Yields the name, a space and the id of what the function is put in."""
    place, name, found = Place(rules.path, stored.scope), "", None
    if stored.struct is not None:
        type = rules.resolve(place, stored.struct)
        if type.form == "declared":
            name = _field_name(rules.lookup, type.path, type.definition, stored)
            found = next(iter(rules.own_members(type, name)), None)
    elif stored.target:
        name = stored.target[-1].name
        found = Evaluator(rules, stored.target, [place]).value(len(stored.target) - 1).found
    for target in rules.member_targets(found) if found else ():
        yield f"{name} {target.id}"


def _field_name(lookup: Lookup, path: str, struct: str, stored: Stored) -> str:
    if stored.field and not stored.offset:
        return stored.field
    names = lookup.entry(path, fields_key(struct), _NAMES) or []
    # After a nested designator, or where an `#if` repeats a field, positions cannot be counted.
    if len(set(names)) < len(names) or (stored.field and stored.field not in names):
        return ""
    position = (names.index(stored.field) if stored.field else 0) + stored.offset
    return "".join(names[position : position + 1])


def _functions(rules: CppRules, stored: Stored) -> list[str]:
    found = rules.find_name(Place(rules.path, stored.scope), stored.name).found
    if found and (found.member.parameters is None or "macro" in found.member.flags):
        return []
    defined = (
        [symbol_id(each.path, each.member.definition) for each in rules.definitions(found)] if found else []
    )
    return defined or [*functions_named(rules.lookup, rules.path, stored.name)]
