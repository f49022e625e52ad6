"""What names and paths mean, through modules, imports and the preludes."""

from collections.abc import Iterable, Iterator

from msgspec import msgpack

from graphify.model.ids import symbol_id
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.typed.interface import Index
from graphify.toolkit.typed.library import Library, shipped
from graphify.toolkit.typed.records import WILDCARD, Import, Member, Scope
from graphify.toolkit.typed.types import Found, Type, Value, builtin, declared

from . import crates, globs
from .crates import MODS, module_of
from .records import (
    PRIMITIVES,
    SPACES,
    GlobSource,
    Item,
    Module,
    Openness,
    Space,
    around,
    is_block,
    within,
)

NAMES = msgpack.Decoder(tuple[str, ...])
_ITEMS = msgpack.Decoder(tuple[Item, ...])
_MACROS = msgpack.Decoder(tuple[tuple[str, Item], ...])
_VARIANTS = {
    "Some": "std.option.Option",
    "None": "std.option.Option",
    "Ok": "std.result.Result",
    "Err": "std.result.Result",
}
_SPACE_OF = {"type": "type", "module": "type", "file": "type", "value": "value", "macro": "macro"}


def standard_library() -> Library:
    return shipped(__file__, "std.txt")


def _static(type: Type) -> Value:
    return Value(type, True)


def _is_missing(value: Value) -> bool:
    return value.type.form == "missing"


class Names:
    """Each answer is a type or module, a function or constant, or None if the name is not there."""

    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup
        self.index = Index(lookup, "rust")

    # Paths.

    def path(self, module: Module, parts: tuple[str, ...], space: Space) -> Value:
        if parts[0] == "" and len(parts) > 1:
            value, rest = self._global(module, parts[1], space if len(parts) == 2 else "type"), parts[2:]
        else:
            value, rest = self.bare(module, parts[0], space if len(parts) == 1 else "type"), parts[1:]
        return self._follow(value, rest, space)

    def _follow(self, value: Value, rest: tuple[str, ...], space: Space) -> Value:
        for position, name in enumerate(rest, 1):
            value = self.step(value.type, name, space if position == len(rest) else "type")
        return value

    def step(self, holder: Type, name: str, space: Space) -> Value:
        """`holder::name`, other than the items of `impl` blocks."""
        if holder.form == "namespace":
            module = module_of(holder)
            if name == "super":
                return self._parent(module)
            return self.member(module, name, space) or self._absent([module], name)
        if holder.form == "declared":
            return self._variant(holder, name) or Value()
        if holder.form == "missing":
            return _static(Type("missing", f"{holder.name}{'::' if holder.path else '.'}{name}"))
        if holder.form in ("outside", "builtin"):
            prefix = holder.name if holder.form == "outside" else f"std.{holder.name}"
            return _static(Type("outside", f"{prefix}.{name}"))
        return Value()

    def _parent(self, module: Module) -> Value:
        place = crates.placed(self.lookup, module)
        return _static(place[0].type) if place else Value()

    def _variant(self, enum: Type, name: str) -> Value | None:
        members = self.index.members(enum.path, enum.definition, name)
        variants = [member for member in members if "variant" in member.flags]
        return Value(found=Found(variants[0], enum.path, enum)) if variants else None

    def _global(self, module: Module, name: str, space: Space) -> Value:
        """`::name`."""
        root = crates.root_of(self.lookup, module.path)
        if name == "self":
            return _static(root.type)
        found = self._crate(module, name)
        if found is None and crates.is_2015(self.lookup, module.path):
            found = self.member(root, name, space)
        return found or _static(Type("outside", name))

    def _crate(self, module: Module, name: str) -> Value | None:
        type = crates.extern_crate(self.lookup, module.path, name)
        return None if type.form == "unknown" else _static(type)

    # Bare names.

    def bare(self, module: Module, name: str, space: Space) -> Value:
        if name in ("self", "super", "crate", ""):
            if name == "crate":
                return _static(crates.root_of(self.lookup, module.path).type)
            return _static(module.named.type) if name == "self" else self._parent(module) if name else Value()
        for scope in self.scopes(module):
            if found := self.member(scope, name, space):
                return found
        return self._in_prelude(module, name, space) or self._absent_bare(module, name, space)

    @staticmethod
    def scopes(module: Module) -> Iterator[Module]:
        """The blocks around a place, and then its module."""
        yield module
        while is_block(module.namespace):
            module = Module(module.path, around(module.namespace))
            yield module

    def _in_prelude(self, module: Module, name: str, space: Space) -> Value | None:
        if space == "macro":
            return self._textual_macro(module, name)
        library = standard_library()
        if space == "value" and name in _VARIANTS:
            return Value(
                found=Found(library.members(_VARIANTS[name], name)[0], "", Type("outside", _VARIANTS[name]))
            )
        for member in library.members("prelude", name):
            if space == "type" or name.islower():
                return _static(Type("outside", member.type.parts[0]))
        if space == "value":
            return None
        if name in PRIMITIVES:
            return _static(builtin(name))
        root = crates.root_of(self.lookup, module.path)
        renames = [each for each in self.index.imports(root.path, name) if "crate" in each.flags]
        return self._global(root, renames[0].parts[1], space) if renames else self._crate(module, name)

    def _absent_bare(self, module: Module, name: str, space: Space) -> Value:
        if space == "macro":
            is_standard = standard_library().members("macros", name)
            return _static(Type("outside", f"std.{name}")) if is_standard else Value()
        if space == "type" and name.islower() and not crates.has_manifest(self.lookup, module.path):
            return _static(Type("outside", name))
        return self._absent(list(self.scopes(module)), name)

    def _absent(self, scopes: list[Module], name: str) -> Value:
        if any(self.lookup.memo(_is_open, scope, fallback=False) for scope in scopes):
            return Value()
        path, namespace = scopes[-1]
        wanted = within(namespace, name).replace("/", ".")
        # The id may be that of a namesake in another of the three spaces.
        is_taken = self._items(scopes[-1], name) or "{" in wanted
        return Value() if is_taken else _static(Type("missing", symbol_id(path, wanted)))

    # The names of one module.

    def member(self, module: Module, name: str, space: Space, inside: bool = True) -> Value | None:
        """Only who is `inside` the module sees what is private."""
        return self.lookup.memo(_member, module, name, space, inside, fallback=None)

    def _items(self, module: Module, name: str) -> tuple[Item, ...]:
        return self.lookup.entry(module.path, f"item {module.namespace} {name}", _ITEMS) or ()

    def defined(self, module: Module, name: str, space: Space, inside: bool) -> Value | None:
        for item in self._items(module, name):
            if _SPACE_OF[item.kind] == space and (inside or item.public):
                return self._meaning(module, name, item)
        return None

    def _meaning(self, module: Module, name: str, item: Item) -> Value:
        path, namespace = module
        if item.kind == "module":
            return _static(Module(path, within(namespace, name)).type)
        if item.kind == "file":
            mods = self.lookup.entry(path, f"file {namespace} {name}", MODS) or ()
            return _static(crates.file_module(self.lookup, crates.file_of(self.lookup, path, mods[0])))
        if item.kind == "macro":
            return Value(found=Found(Member(name, item.definition, Scope(), parameters=()), path))
        if item.kind == "value":
            return Value(found=Found(self.index.members(path, f"in {namespace}", name)[0], path))
        declaration = self.index.type(path, item.definition)
        return _static(declared(path, declaration)) if declaration else Value()

    def imported(self, module: Module, imported: Import, space: Space) -> Value:
        first, *rest = imported.parts
        start = space if not rest else "type"
        if first not in ("self", "super", "crate", "") and crates.is_2015(self.lookup, module.path):
            root = crates.root_of(self.lookup, module.path)
            if (root != module or first != imported.name) and (found := self.member(root, first, start)):
                return self._follow(found, tuple(rest), space)
        if first == imported.name:
            # An import does not see itself.
            found = self.defined(module, first, start, True) or self._in_prelude(module, first, start)
            outer = Module(module.path, around(module.namespace))
            found = found or (self.bare(outer, first, start) if is_block(module.namespace) else None)
            return self._follow(found or self._absent_bare(module, first, start), tuple(rest), space)
        return self.path(module, imported.parts, space)

    def by_import(self, module: Module, name: str, space: Space, inside: bool) -> Value | None:
        for each in self.index.imports(module.path, name, module.namespace):
            if not (inside or "pub" in each.flags):
                continue
            found = self.imported(module, each, space)
            if found.type.form == "outside" and not self._may_be(module, each, space):
                continue
            if found.found or found.type.form not in ("missing", "unknown"):
                return found
            others = [self.imported(module, each, other) for other in SPACES if other != space]
            if not any(other.found or other.type.form not in ("missing", "unknown") for other in others):
                return found
        return None

    def _may_be(self, module: Module, imported: Import, space: Space) -> bool:
        """What an outside name is cannot be seen: `use anyhow::anyhow` must leave the crate its name."""
        is_crate = imported.parts in ((imported.name,), ("", imported.parts[-1]))
        if space == "macro":
            return not is_crate and not standard_library().members("macros", imported.name)
        return space == "value" or is_crate or self._crate(module, imported.name) is None

    def globs(self, module: Module, inside: bool) -> Iterator[Type]:
        for each in self.index.imports(module.path, WILDCARD, module.namespace):
            if inside or "pub" in each.flags:
                yield self.lookup.memo(_glob_source, module, each, fallback=Type("variable"))

    def by_glob(self, module: Module, name: str, space: Space, inside: bool) -> Value | None:
        """Returns what the first glob that has a name gives. A broken import counts only if none has it."""
        if globs.is_hub(self.lookup, module):
            offers = self._indexed_offers(module, name, space, inside)
            if offers is not None and len(offers) < 2:
                return offers[0] if offers else None
        missing = None
        for found in self._offers(globs.sources_of(self.lookup, self.globs, module, inside), name, space):
            if not _is_missing(found):
                return found
            missing = missing or found
        return missing

    def _indexed_offers(self, hub: Module, name: str, space: Space, inside: bool) -> list[Value] | None:
        """Returns the meanings that a hub's index leaves for a name. Among several, a full search decides."""
        arguments = (*hub, "all" if inside else "public")
        deferred = self.lookup.derived(glob_index, arguments, globs.ANY_NAME)
        # An index is empty while it is being worked out, and the path of one glob may start in another.
        if deferred is None:
            return None
        listed = self.lookup.derived(glob_index, arguments, name) or ()
        offers = self._offers((*listed, *deferred), name, space)
        first = next(offers, None)
        if first is None:
            return []
        is_tree = len(listed) > 1 and self.lookup.derived(glob_index, arguments, globs.IS_TREE) is not None
        if is_tree and not _is_missing(first):
            return [first]
        return [first, *(each for each in offers if each != first)]

    def _offers(self, sources: Iterable[GlobSource], name: str, space: Space) -> Iterator[Value]:
        """Yields what the name means in each of the sources that has it."""
        for path, holder, gives in sources:
            if gives != "variants":
                found = self.member(Module(path, holder), name, space, gives == "all")
            elif space == "value":
                found = self._variant(Type("declared", holder, (), path, holder), name)
            else:
                continue
            if found:
                yield found

    # Macros.

    def _macros(self, name: str, root: Module) -> Iterator[tuple[Module, Item]]:
        for path in self.index.declarers(f"macro {name}"):
            if crates.root_of(self.lookup, path) == root:
                for namespace, item in self.lookup.entry(path, f"macro {name}", _MACROS) or ():
                    yield Module(path, namespace), item

    def exported_macro(self, root: Module, name: str) -> Value | None:
        exported = (self._meaning(home, name, item) for home, item in self._macros(name, root) if item.public)
        return next(exported, None)

    def _textual_macro(self, module: Module, name: str) -> Value | None:
        """`macro_rules!` holds in the modules below it, and `#[macro_use]` lifts it to the one above."""
        root = crates.root_of(self.lookup, module.path)
        reaches = [(self._reach(home), home, item) for home, item in self._macros(name, root)]
        for above in crates.lineage(self.lookup, module) if reaches else ():
            for reach, home, item in reaches:
                if above in reach:
                    return self._meaning(home, name, item)
        for crate in self.lookup.entry(root.path, "macro_crates", NAMES) or ():
            type = crates.extern_crate(self.lookup, module.path, crate)
            if type.form == "namespace" and (found := self.exported_macro(module_of(type), name)):
                return found
        return None

    def _reach(self, home: Module) -> list[Module]:
        reach = [home]
        while (place := crates.placed(self.lookup, reach[-1])) and place[0] not in reach:
            if not crates.has_macro_use(self.lookup, *place):
                break
            reach.append(place[0])
        return reach


def _member(lookup: Lookup, module: Module, name: str, space: Space, inside: bool) -> Value | None:
    names = Names(lookup)
    found = names.defined(module, name, space, inside) or names.by_import(module, name, space, inside)
    if not found and space == "macro" and not module.namespace:
        found = names.exported_macro(module, name)
    return found or names.by_glob(module, name, space, inside)


def _glob_source(lookup: Lookup, module: Module, imported: Import) -> Type:
    return Names(lookup).imported(module, imported, "type").type


def _is_open(lookup: Lookup, module: Module) -> bool:
    """Tells whether a module may have names that are not seen: from a macro, or through a glob."""
    if globs.is_open_itself(lookup, module):
        return True
    if globs.is_hub(lookup, module) and (known := lookup.derived(glob_openness, (*module,), "")):
        return known.is_open or any(lookup.memo(_is_open, each, fallback=False) for each in known.deferred)
    return any(
        lookup.memo(_is_open, module_of(source), fallback=False)
        if source.form == "namespace"
        else source.form != "declared"
        for source in Names(lookup).globs(module, True)
    )


@derived_table(tuple[GlobSource, ...])
def glob_index(lookup: Lookup, path: str, namespace: str, gives: str) -> dict[str, tuple[GlobSource, ...]]:
    """Maps the names behind a hub's globs to their sources. `gives` is "all" or "public"."""
    return globs.index_names(lookup, Names(lookup).globs, Module(path, namespace), gives == "all")


@derived_table(Openness)
def glob_openness(lookup: Lookup, path: str, namespace: str) -> dict[str, Openness]:
    """Holds the `Openness` of a hub, under the empty key."""
    return {"": globs.find_openness(lookup, Names(lookup).globs, Module(path, namespace))}
