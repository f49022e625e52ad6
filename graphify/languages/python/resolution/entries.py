"""Reads interfaces. Where a module has a stub beside it, the stub gives types and the source gives nodes."""

from typing import TypeVar

from msgspec.msgpack import Decoder

from graphify.languages.python import records
from graphify.languages.python.records import Bases, Openness, Returns
from graphify.languages.python.resolution.values import Class, Function, Value, Variable
from graphify.languages.python.terms import Defined, Term
from graphify.model.lookup import Lookup

T = TypeVar("T")

TERM: Decoder[Term] = Decoder(Term)
TERMS = Decoder(list[Term])
RETURNS = Decoder(list[Returns])
BASES = Decoder(Bases)
_FLAG = Decoder(bool)
NAME = Decoder(str)
NAMES = Decoder(list[str])
_OPENNESS = Decoder(Openness)
_CLOSED = Openness()


def openness(lookup: Lookup, path: str) -> Openness:
    return lookup.entry(path, records.OPENNESS, _OPENNESS) or _CLOSED


def lists(lookup: Lookup, path: str, name: str) -> bool:
    """Tells whether the module's `__all__` lists the name."""
    return bool(lookup.entry(path, records.LISTED + name, _FLAG))


def has_getattr(lookup: Lookup, path: str) -> bool:
    return lookup.entry(path, "__getattr__", TERM) is not None


def stub_of(lookup: Lookup, path: str) -> str:
    return path + "i" if path.endswith(".py") and lookup.is_file(path + "i") else ""


def typed(lookup: Lookup, path: str, key: str, decoder: Decoder[T]) -> tuple[str, T | None]:
    """An entry that tells a type, and the file whose names it is written in."""
    if (stub := stub_of(lookup, path)) and (entry := lookup.entry(stub, key, decoder)) is not None:
        return stub, entry
    return path, lookup.entry(path, key, decoder)


def definition(lookup: Lookup, path: str, defined: Defined) -> Value:
    """What a definition stands for. That of a stub stands for the real one, if the source has it."""
    if path.endswith(".pyi"):
        real = lookup.entry(path[:-1], defined.name, TERM)
        if type(real) is Defined and (real.role != "field" or defined.role == "variable"):
            path, defined = path[:-1], real
    if defined.role == "class":
        return Class(path, defined.name)
    if defined.role in ("variable", "field"):
        return Variable(path, defined.name, defined.role == "variable")
    return Function(path, defined.name, defined.role)
