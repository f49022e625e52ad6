"""The keys of a Rust file's own interface entries, which the extractor writes and the linker reads."""

# The crates that `#[macro_use] extern crate` names.
MACRO_CRATES = "macro_crates"


def item(namespace: str, name: str) -> str:
    """Names the `Item`s that a module or block defines under one name."""
    return f"item {namespace} {name}"


def names(namespace: str) -> str:
    """Names the `ModuleNames` of a module."""
    return f"names {namespace}"


def variants(enum: str) -> str:
    """Names the `ModuleNames` that list the variants of an enum."""
    return f"variants {enum}"


def hub(namespace: str) -> str:
    """Marks a module or block whose globs are indexed."""
    return f"hub {namespace}"


def open_module(namespace: str) -> str:
    """Marks a module that calls a macro among its items, and so may define any name."""
    return f"open {namespace}"


def mod_by_name(namespace: str, name: str) -> str:
    """Names the `Mod`s that a module declares under one name."""
    return f"file {namespace} {name}"


def mod_by_stem(stem: str) -> str:
    """Names the `Mod`s that may load a file with that stem."""
    return f"mod {stem}"


def macro(name: str) -> str:
    """Names the file's `macro_rules!` of one name, each with its namespace."""
    return f"macro {name}"


def macro_use(namespace: str) -> str:
    """Marks a module that is declared with `#[macro_use]`."""
    return f"macro_use {namespace}"


def renames(namespace: str, name: str) -> str:
    """Names the aliases that a module's `use name as alias` give."""
    return f"renames {namespace} {name}"


def impls(type_name: str) -> str:
    """Names the `Impl`s for the types with that bare name."""
    return f"impls {type_name}"


def impl_holder(type_name: str) -> str:
    """Returns the holder of the members in the `impl` blocks for the types with that bare name."""
    return f"impl {type_name}"


def value_holder(namespace: str) -> str:
    """Returns the holder of a module's functions and constants."""
    return f"in {namespace}"
