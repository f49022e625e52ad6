"""Tells which placeholders a macro or a trait from another crate may account for."""

from graphify.model import ids
from graphify.model.lookup import Lookup
from graphify.toolkit.typed.interface import Index

from . import crates

_STANDARD_DERIVES = ("Clone", "Copy", "Debug", "Default", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd")


def may_exist(lookup: Lookup, path: str, placeholder: str) -> bool:
    """Tells whether what the file at `path` refers to may be there when the crate is compiled."""
    home, name = ids.path_of(placeholder), ids.qualified_name(placeholder)
    if not name or not lookup.is_file(home):
        return False
    # A derive macro has the name that its attribute gives it, and not that of its function.
    if crates.is_macro_crate(lookup, home):
        return True
    if not (crates.dependencies(lookup, path) or crates.dependencies(lookup, home)):
        return False
    holder, _, last = name.rpartition(".")
    # Another crate's trait may give a method to every type.
    if holder.rpartition(".")[2][:1].isupper():
        return True
    if last.islower():
        return False
    # A bare name may come through a glob from a macro elsewhere, or be an associated type in a bound.
    return home == path or lookup.memo(_has_macro_on_type, home, fallback=True)


def _has_macro_on_type(lookup: Lookup, path: str) -> bool:
    """Tells whether a type in the file has an attribute or a derive that may define more types beside it."""
    index = Index(lookup, "rust")
    types = filter(None, (index.type(path, key.rpartition(" ")[2]) for key in lookup.keys(path)))
    return any(
        "open" in type.flags or any(base.parts[-1] not in _STANDARD_DERIVES for base in type.bases)
        for type in types
    )
