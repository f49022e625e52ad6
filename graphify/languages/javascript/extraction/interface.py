"""Picks the symbols that other files can reach, and the uses that can end at a node."""

from msgspec import msgpack
from msgspec.structs import astuple

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction.walker import Walker
from graphify.languages.javascript.terms import Record, Ref, Symbol, Term, Use

_MAX_LISTED_NAMES = 24
_NESTED = (Record, tuple)
_KEYED = (terms.Shape, terms.Class, terms.This, terms.Function)


def list_members(walker: Walker) -> None:
    """Adds `key.` for each small shape: type arguments are inferred from the members of such."""
    for owner, keys in walker.members.items():
        names = [key[len(owner) + 1 :] for key in keys if key[len(owner)] == "."]
        if 0 < len(names) <= _MAX_LISTED_NAMES:
            walker.symbols[f"{owner}."] = Symbol(terms.Names(tuple(names)))
            keys.append(f"{owner}.")


def publish(walker: Walker, info: terms.ModuleInfo) -> dict[str, bytes]:
    encode = msgpack.Encoder().encode
    interface = {terms.MODULE_KEY: encode(info)}
    for public, key in walker.globals.items():
        walker.symbols[public] = Symbol(Ref(key), terms.IMPORT)
    pending = [*walker.members.get("", ()), *walker.globals]
    seen = set()
    while pending:
        key = pending.pop()
        if key in seen:
            continue
        seen.add(key)
        pending += walker.members.get(key, ())
        if (symbol := walker.symbols.get(key)) is not None:
            interface[key] = encode(symbol)
            _mentioned(symbol, pending)
    return interface


def _mentioned(value: Record | tuple[object, ...], keys: list[str]) -> None:
    if isinstance(value, Record):
        if isinstance(value, _KEYED) and value.key:
            keys.append(value.key)
        elif isinstance(value, terms.Expected):
            keys.append(value.call)
        value = astuple(value)
    for part in value:
        if part:
            if isinstance(part, Ref):
                keys.append(part.key)
            elif isinstance(part, _NESTED):
                _mentioned(part, keys)


def useful(walker: Walker) -> list[Use]:
    return [
        use
        for use in walker.uses
        if isinstance(use.term, terms.Member)
        or use.relation == "inherits"
        or _may_name_a_node(walker, use.term, use.relation == "re_exports")
    ]


def _may_name_a_node(walker: Walker, term: Term, only_imports: bool) -> bool:
    if not isinstance(term, Ref):
        return term is not None
    symbol = walker.symbols.get(term.key)
    return symbol is None or symbol.role == terms.IMPORT or (bool(symbol.node) and not only_imports)
