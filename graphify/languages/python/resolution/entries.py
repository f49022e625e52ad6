"""Reads interfaces. Where a module has a stub beside it, the stub gives types and the source gives nodes."""

from typing import TypeVar

from msgspec.msgpack import Decoder

from graphify.languages.python import records
from graphify.languages.python.records import Bases, ModuleInfo, Returns, SearchPath
from graphify.languages.python.resolution.values import Class, Function, Value, Variable
from graphify.languages.python.terms import Defined, Term
from graphify.model.lookup import Lookup

T = TypeVar("T")

TERM: Decoder[Term] = Decoder(Term)
TERMS = Decoder(list[Term])
TERMS_BY_NAME = Decoder(dict[str, Term])
RETURNS = Decoder(list[Returns])
BASES = Decoder(Bases)
SEARCH_PATH = Decoder(SearchPath)
_FLAG = Decoder(bool)
NAMES = Decoder(list[str])
_MODULE_INFO = Decoder(ModuleInfo)
_PLAIN_MODULE = ModuleInfo()


def module_info(lookup: Lookup, path: str) -> ModuleInfo:
    return lookup.entry(path, records.MODULE_INFO, _MODULE_INFO) or _PLAIN_MODULE


def lists(lookup: Lookup, path: str, name: str) -> bool:
    """Tells whether the module's `__all__` lists the name."""
    return bool(lookup.entry(path, records.LISTED + name, _FLAG))


def has_getattr(lookup: Lookup, path: str) -> bool:
    return lookup.entry(path, "__getattr__", TERM) is not None


def stub_of(lookup: Lookup, path: str) -> str:
    """Returns the path of the `.pyi` file beside a source, or an empty string."""
    return path + "i" if path.endswith(".py") and lookup.is_file(path + "i") else ""


def type_entry(lookup: Lookup, path: str, key: str, decoder: Decoder[T]) -> tuple[str, T | None]:
    """Returns the file that gives a type, which is the stub if that has the key, and the entry there."""
    if (stub := stub_of(lookup, path)) and (entry := lookup.entry(stub, key, decoder)) is not None:
        return stub, entry
    return path, lookup.entry(path, key, decoder)


def definition(lookup: Lookup, path: str, defined: Defined) -> Value:
    """Returns the value of a definition. One in a stub stands for the real one, if the source has it."""
    if path.endswith(".pyi"):
        real = lookup.entry(path[:-1], defined.name, TERM)
        if type(real) is Defined and (real.role != "field" or defined.role == "variable"):
            path, defined = path[:-1], real
    if defined.role == "class":
        return Class(path, defined.name)
    if defined.role in ("variable", "field"):
        return Variable(path, defined.name, defined.role == "variable")
    return Function(path, defined.name, defined.role)
