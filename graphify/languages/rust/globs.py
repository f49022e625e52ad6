"""Indexes the names that a module gets from its globs, so that a search need not try every glob.

Only a hub has an index: a module with several `pub use x::*`, or with very many globs of any kind. The index
says where a name may come from, and `names.py` then asks those modules what it means.
"""

from collections.abc import Callable, Iterator

from msgspec import msgpack

from graphify.model.lookup import Lookup
from graphify.toolkit.typed.types import Type

from . import crates, keys
from .crates import module_of
from .records import GlobSource, Module, ModuleNames, Openness

# The key of the sources that are asked for every name, since the index does not list what they have.
ANY_NAME = "*"
# This key is there if the globs form a tree. The order of a search then holds wherever it starts.
IS_TREE = "/"
# Every search asks the hubs that an index defers to, so any beyond this number are copied into it.
_MAX_DEFERRED = 8

_MODULE_NAMES = msgpack.Decoder(ModuleNames)

# Gives what the globs of a module name. The flag says whether its private globs count.
Globs = Callable[[Module, bool], Iterator[Type]]


def is_hub(lookup: Lookup, module: Module) -> bool:
    return crates.has_entry(lookup, module.path, keys.hub(module.namespace))


def is_open_itself(lookup: Lookup, module: Module) -> bool:
    """Tells whether a module may define names that are not seen: it calls a macro, or was not parsed."""
    path, namespace = module
    return not lookup.is_parsed(path) or crates.has_entry(lookup, path, keys.open_module(namespace))


def sources_of(lookup: Lookup, globs: Globs, module: Module, inside: bool) -> Iterator[GlobSource]:
    """Yields the modules and enums of the project that a module's globs import from, in order."""
    for type in globs(module, inside):
        if type.form == "namespace":
            sees_private = inside and module_of(type) in crates.with_ancestors(lookup, module)
            yield GlobSource(type.path, type.definition, "all" if sees_private else "public")
        elif type.form == "declared":
            yield GlobSource(type.path, type.definition, "variants")


def index_names(lookup: Lookup, globs: Globs, hub: Module, inside: bool) -> dict[str, tuple[GlobSource, ...]]:
    """Maps each name behind a hub's globs to the sources that have it, in the order of a search."""
    index: dict[str, list[GlobSource]] = {}
    deferred: list[GlobSource] = []
    seen = {GlobSource(hub.path, hub.namespace, "all" if inside else "public")}
    has_revisit = False
    pending = [sources_of(lookup, globs, hub, inside)]
    while pending:
        source = next(pending[-1], None)
        if source is None:
            pending.pop()
            continue
        if source in seen:
            has_revisit = True
            continue
        seen.add(source)
        module, is_module = Module(source.path, source.holder), source.gives != "variants"
        # The root of a crate also has the macros that any of its files exports.
        if is_module and (_is_root(lookup, module) or _defers(lookup, hub, module, len(deferred))):
            deferred.append(source)
            continue
        for name in _names_in(lookup, source):
            index.setdefault(name, []).append(source)
        if is_module:
            pending.append(sources_of(lookup, globs, module, source.gives == "all"))
    index[ANY_NAME] = deferred
    if not (deferred or has_revisit):
        index[IS_TREE] = []
    return {name: tuple(sources) for name, sources in index.items()}


def find_openness(lookup: Lookup, globs: Globs, hub: Module) -> Openness:
    """Works out whether a hub's globs lead to anything whose names are not all known."""
    seen, pending = {hub}, [hub]
    deferred: list[Module] = []
    for module in pending:
        for type in globs(module, True):
            source = module_of(type)
            if type.form == "declared" or (type.form == "namespace" and source in seen):
                continue
            if type.form != "namespace" or is_open_itself(lookup, source):
                return Openness(True)
            seen.add(source)
            (deferred if _defers(lookup, hub, source, len(deferred)) else pending).append(source)
    return Openness(False, tuple(deferred))


def _defers(lookup: Lookup, hub: Module, other: Module, deferred: int) -> bool:
    """Tells whether a hub leaves another to its own index, so that not every child copies the prelude."""
    return (
        deferred < _MAX_DEFERRED and is_hub(lookup, other) and hub not in crates.with_ancestors(lookup, other)
    )


def _is_root(lookup: Lookup, module: Module) -> bool:
    return not module.namespace and crates.root_of(lookup, module.path) == module


def _names_in(lookup: Lookup, source: GlobSource) -> tuple[str, ...]:
    key = keys.variants(source.holder) if source.gives == "variants" else keys.names(source.holder)
    names = lookup.entry(source.path, key, _MODULE_NAMES) or ModuleNames()
    return names.public + names.private if source.gives == "all" else names.public
