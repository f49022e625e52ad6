"""Picks the symbols that other files can reach, and the uses that can end at a node."""

from typing import Any

from msgspec import msgpack
from msgspec.structs import astuple

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction.walker import ScriptWalker
from graphify.languages.javascript.terms import Record, Ref, Symbol, Use

_MAX_LISTED_NAMES = 24
_COMPOUND = frozenset(Record.__subclasses__()) - {terms.Atom, terms.Text, terms.Import, terms.Names}
_KEYED = frozenset({terms.Shape, terms.Class, terms.This, terms.Function})


def list_members(walker: ScriptWalker) -> None:
    """Lists the names of each small shape, for inferring type arguments, and the required ones of any."""
    for owner, keys in walker.members.items():
        names = [key[len(owner) + 1 :] for key in keys if key[len(owner)] == "."]
        if 0 < len(names) <= _MAX_LISTED_NAMES:
            walker.symbols[f"{owner}."] = Symbol(terms.Names(tuple(names)))
            keys.append(f"{owner}.")
        if required := walker.file.required.get(owner):
            walker.symbols[owner + terms.REQUIRED] = Symbol(terms.Names(tuple(sorted(set(required)))))
            keys.append(owner + terms.REQUIRED)


def publish(walker: ScriptWalker, info: terms.ModuleInfo) -> dict[str, bytes]:
    """Returns the interface: the exports, the globals, and every symbol that they lead to."""
    encode = msgpack.Encoder().encode
    interface = {terms.MODULE_KEY: encode(info)}
    for public, key in walker.file.globals.items():
        walker.symbols[public] = Symbol(Ref(key), terms.IMPORT)
    pending = [*walker.members.get("", ()), *walker.file.globals]
    if walker.recorder:
        _collect_keys(tuple(walker.recorder.published), pending)
    seen = set()
    while pending:
        key = pending.pop()
        if key in seen:
            continue
        seen.add(key)
        pending += walker.members.get(key, ())
        if (symbol := walker.symbols.get(key)) is not None:
            interface[key] = encode(symbol)
            _collect_keys((symbol.value, symbol.meaning), pending)
    return interface


def _collect_keys(parts: tuple[Any, ...], keys: list[str]) -> None:
    """Adds to `keys` those of the symbols that the terms refer to."""
    for part in parts:
        kind = type(part)
        if kind is Ref:
            keys.append(part.key)
        elif kind is tuple:
            if part:
                _collect_keys(part, keys)
        elif kind in _COMPOUND:
            if kind in _KEYED and part.key:
                keys.append(part.key)
            elif kind is terms.Expected:
                keys.append(part.call)
            _collect_keys(astuple(part), keys)


def linkable_uses(walker: ScriptWalker) -> list[Use]:
    """Returns the uses that may end at a node of the graph. A use of a local never does."""
    found = []
    for use in walker.uses:
        term = use.term
        if type(term) is Ref and (symbol := walker.symbols.get(term.key)) is not None:
            may_name_a_node = symbol.role == terms.IMPORT or (
                symbol.node != "" and use.relation != "re_exports"
            )
        else:
            may_name_a_node = term is not None
        if may_name_a_node or use.relation == "inherits":
            found.append(use)
    return found
