"""The state of a walk over one Rust file, and the reading of types as they are written."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tree_sitter import Node, Parser, Point, Range

from graphify.model.cuts import note_cut
from graphify.model.errors import Skip
from graphify.model.settings import Limits
from graphify.toolkit import syntax
from graphify.toolkit.typed.handlers import is_too_deep
from graphify.toolkit.typed.records import (
    ARRAY,
    FUNCTION,
    UNWRITTEN,
    Import,
    Member,
    Origin,
    TypeRef,
    builtin_ref,
)
from graphify.toolkit.typed.walker import Grammar, TypedWalker
from graphify.toolkit.walker import children, first_child

from . import keys
from .records import BINDING, OPAQUE, PRIMITIVES, PROJECTION, TUPLE, Impl, Item, Mod

if TYPE_CHECKING:
    from graphify.toolkit.reading.recorder import Spot

    from .invocations import RustRecorder

# The arguments of a macro call are read only if fewer than this many calls are around it.
MAX_MACRO_DEPTH = 4

SCOPED = ("scoped_identifier", "scoped_type_identifier")
_NAMES = ("identifier", "type_identifier", "primitive_type", "self", "super", "crate")
_GENERIC = ("generic_type", "generic_type_with_turbofish")
# A reference is read as what it refers to, since method calls and patterns see through it.
_TRANSPARENT = ("reference_type", "higher_ranked_trait_bound")
_NOT_TYPES = ("lifetime", "removed_trait_bound", "use_bounds")


class RustWalker(TypedWalker):
    language = "rust"
    recorder: "RustRecorder | None"
    recorder_type = "graphify.languages.rust.invocations:RustRecorder"
    lexemes = (
        rb"(//[^\n]*|/\*(?s:.*?)(?:\*/|\Z))"
        rb'|\b[bc]?r(#*)"(?s:.*?)(?:"\2|\Z)|"(?>(?:[^"\\]++|\\(?s:.))*)"?'
        rb"|'(?:[^'\\]|\\.)'"
    )

    def __init__(self, source: bytes, grammar: Grammar, limits: Limits) -> None:
        super().__init__(source, grammar)
        # The type variables in scope, and `Self`.
        self.generics: dict[str, TypeRef] = {}
        # What the names of definitions start with here, such as "shop.Cart.".
        self.prefix = ""
        # The folders that the inline modules around this place stand for.
        self.folder = ""
        # The types that the list of items being read declares, or one around it, with their definitions.
        self.sibling_types: dict[str, str] = {}
        # The number of macro calls around the code being read.
        self.macro_depth = 0

        # The arguments of macros are parsed apart, in a copy of the source where a `;` can end them.
        self.macro_parser = Parser(grammar.parser.language)
        self.padded = bytearray(source)
        # Arguments are flat in the file's own tree, so their depth comes on top of its depth.
        self.macro_limits = Limits(max_depth=limits.max_depth // MAX_MACRO_DEPTH)
        self._is_unsure = False
        self.unsure_origins: dict[Origin, int] = {}

        # For the recorder: the parsed arguments of each macro, and what is in scope where each block ends.
        self.macro_arguments: dict[Node, list[Node]] = {}
        self.ends: dict[Node, Spot] = {}

        # The attributes of each item, by the item's offset.
        self.attributes_at: dict[int, list[Node]] = {}
        # The number of blocks with items so far, by prefix.
        self.block_counts: dict[str, int] = {}
        # Maps `b` to `a` after `use a as b` or `type b = a`.
        self.original_names: dict[str, str] = {}
        # The type that the first definition of each name belongs to, if any.
        self.receivers: dict[str, TypeRef | None] = {}
        # The names of each enum's variants.
        self.variants: dict[str, set[str]] = {}

        # The rest is published when the walk is over. Each `mod name;` comes with its line.
        self.mods: list[tuple[Mod, int]] = []
        self.impls: list[Impl] = []
        self.impl_members: list[Member] = []
        # The definition that contains each item of an `impl` block.
        self.parents: dict[str, str] = {}
        # These two are keyed by namespace. Each name maps to whether it is public.
        self.names: dict[str, dict[str, bool]] = {}
        self.globs: dict[str, list[Import]] = {}
        self._entries: dict[str, list[object]] = {}

    def imported(self) -> list[str]:
        """Returns the imports, and the crates that paths start with, since those need no `use`."""
        written = {one.type.parts[0] for one in self.body.mentions if one.type.form == "named"}
        return [*super().imported(), *filter(str.islower, written)]

    def note_end(self, block: Node) -> None:
        if self.recorder:
            self.ends[block] = self.recorder.spot(block)

    # The arguments of macros.

    @contextmanager
    def unsure(self) -> Iterator[None]:
        """Reads what may be no code. It has edges where its names resolve, and no name in it is missing."""
        outer, self._is_unsure = self._is_unsure, True
        yield
        self._is_unsure = outer

    def origin(self) -> int:
        if not self._is_unsure:
            return super().origin()
        origin = Origin(self.current, self.scope)
        if origin not in self.unsure_origins:
            self.unsure_origins[origin] = len(self.body.origins)
            self.body.origins.append(origin)
        return self.unsure_origins[origin]

    def parse_part(
        self, start: int, start_point: Point, end: int, end_point: Point, *before: Range
    ) -> Node | None:
        """Parses a stretch of the source as statements, at their true positions, or returns None."""
        if end >= len(self.source):
            return None
        own = Range(start_point, (end_point[0], end_point[1] + 1), start, end + 1)
        self.macro_parser.included_ranges = [*before, own]
        self.padded[end] = ord(";")
        try:
            root = syntax.parse(self.macro_parser, self.padded, self.macro_limits).root_node
        except Skip:
            note_cut("rust: nesting in the arguments of a macro")
            return None
        finally:
            self.padded[end] = self.source[end]
        return None if root.has_error else root

    def parse_as_let(self, spare: Node, first: Node, last: Node) -> Node | None:
        """Parses `pattern = value` as a `let`. The keyword is written over `spare`, an earlier long word."""
        start, end = spare.byte_range
        self.padded[start:end] = b"let".ljust(end - start)
        root = self.parse_part(
            first.start_byte, first.start_point, last.end_byte, last.end_point, spare.range
        )
        self.padded[start:end] = self.source[start:end]
        return root

    # Names and attributes.

    def name(self, node: Node | None) -> str:
        return self.text(node).removeprefix("r#")

    def field_name(self, node: Node, field: str = "name") -> str:
        return self.name(node.child_by_field_name(field))

    def attribute_nodes(self, node: Node) -> list[Node]:
        return self.attributes_at.get(node.start_byte, [])

    def attributes(self, node: Node) -> list[str]:
        """Returns the text between the brackets of each attribute of an item."""
        return [self.text(first_child(each)) for each in self.attribute_nodes(node)]

    def decorators(self, node: Node) -> list[str]:
        """Returns the paths of an item's attributes, and of those of its `impl` block, which has no node."""
        block = node.parent.parent if node.parent else None
        names = self.decorators(block) if block and block.type == "impl_item" else []
        own = list[str]()
        for above in syntax.siblings_before(node):
            if above.type == "attribute_item":
                own[:0] = _attribute_paths(re.sub(self.lexemes, b" ", self.text(first_child(above)).encode()))
            elif not above.is_extra:
                break
        return names + own

    def doc(self, node: Node) -> str:
        first = (self.attribute_nodes(node) or [node])[0]
        lines = list[str]()
        for above in syntax.siblings_before(first):
            if not (above.type.endswith("comment") and above.child_by_field_name("outer")):
                break
            lines[:0] = self.field_name(above, "doc").splitlines()
        return next(filter(None, (line.strip().lstrip("*").strip() for line in lines)), "")

    # The interface.

    def append_entry(self, key: str, record: object, everywhere: bool = False) -> None:
        """Adds a record to the list under a key. With `everywhere`, any file can find this one by the key."""
        records = self._entries.setdefault(key, [])
        records.append(record)
        self.interface.add_entry(key, records)
        if everywhere:
            self.interface.declare(key)

    def publish(self, name: str, item: Item) -> None:
        """Publishes a name that the current module or block defines."""
        self.append_entry(keys.item(self.scope.namespace, name), item)
        self.list_name(name, item.public)

    def list_name(self, name: str, is_public: bool) -> None:
        """Notes that a glob can import the name from the current module."""
        names = self.names.setdefault(self.scope.namespace, {})
        names[name] = is_public or names.get(name, False)

    # Types.

    def type_of(self, node: Node | None, depth: int = 1) -> TypeRef:
        if node is None or is_too_deep(self, depth):
            return UNWRITTEN
        kind, field, depth = node.type, node.child_by_field_name, depth + 1
        if kind in _NAMES or kind in SCOPED:
            return self._path_type(node, depth)
        if kind in _TRANSPARENT:
            return self.type_of(field("type"), depth)
        if kind in _GENERIC:
            base = self.type_of(field("type"), depth)
            arguments = self._types_in(field("type_arguments"), depth)
            return TypeRef("named", base.parts, arguments) if base.form == "named" else base
        if kind == "type_binding":
            return builtin_ref(BINDING + self.field_name(node), self.type_of(field("type"), depth))
        if kind == "array_type":
            return builtin_ref(ARRAY, self.type_of(field("element"), depth))
        if kind == "pointer_type":
            return builtin_ref("pointer", self.type_of(field("type"), depth))
        if kind == "tuple_type":
            elements = self._types_in(node, depth)
            is_bracketed = len(elements) == 1 and not self.text(node).endswith(",)")
            return elements[0] if is_bracketed else builtin_ref(TUPLE, *elements)
        if kind == "function_type":
            result = self.type_of(field("return_type"), depth)
            return builtin_ref(FUNCTION, *self._types_in(field("parameters"), depth), result)
        if kind in ("abstract_type", "dynamic_type", "bounded_type"):
            return bounded_variable(OPAQUE, [self.type_of(bound, depth) for bound in _traits(node)])
        if kind in ("bracketed_type", "qualified_type"):
            return self.type_of(first_child(node), depth)
        return UNWRITTEN

    def _types_in(self, node: Node | None, depth: int) -> tuple[TypeRef, ...]:
        return tuple([self.type_of(each, depth) for each in type_nodes(node)])

    def _path_type(self, node: Node, depth: int) -> TypeRef:
        """Returns the type that a name or path spells. In `T::Item`, the last name is an associated type."""
        if node.type in _NAMES:
            name = self.name(node)
            if node.type == "primitive_type":
                return builtin_ref(name)
            return UNWRITTEN if name == "_" else self.generics.get(name) or TypeRef("named", (name,))
        name, prefix = self.field_name(node), node.child_by_field_name("path")
        if prefix is None:
            return TypeRef("named", ("", name))
        base = self.type_of(prefix, depth)
        is_module = base.form == "named" or (base.form == "builtin" and base.parts[0] in PRIMITIVES)
        if is_module and prefix.type != "bracketed_type" and self.text(prefix) != "Self":
            return TypeRef("named", (*base.parts, name))
        return UNWRITTEN if base.form == "unknown" else builtin_ref(PROJECTION + name, base)


def _attribute_paths(code: bytes) -> list[str]:
    """Returns the path of an attribute, and those of the ones that `cfg_attr` or `unsafe` wraps."""
    paths, last = [], ""
    # The word before each open bracket, and whether an attribute may start here.
    openers, expects = [""], True
    for token in re.findall(r"\w+(?:::\w+)*|[(),]", code.decode()):
        if token == "(":
            openers.append(last)
            expects = last == "unsafe"
        elif token == ")":
            openers, expects = openers[:-1] or openers, False
        elif token == ",":
            expects = openers[-1] == "cfg_attr"
        else:
            paths += [token] if expects and token != "unsafe" else []
            expects = False
        last = token
    return paths


def type_nodes(node: Node | None) -> list[Node]:
    """Returns the entries of a list of types or bounds, without the lifetimes and `?Sized`."""
    return [each for each in children(node) if each.type not in _NOT_TYPES]


def bounded_variable(name: str, bounds: list[TypeRef]) -> TypeRef:
    """Returns a type variable with its bounds. For `F: Fn(A) -> B`, it returns just the function type."""
    functions = (bound for bound in bounds if bound.form == "builtin" and bound.parts == (FUNCTION,))
    return next(functions, TypeRef("variable", (name,), tuple(bounds)))


def _traits(node: Node) -> list[Node]:
    """Returns the traits in `impl A + B` or `dyn A + B`."""
    if node.type == "bounded_type":
        return [trait for part in type_nodes(node) for trait in _traits(part)]
    inner = node.child_by_field_name("trait") if node.type in ("abstract_type", "dynamic_type") else None
    return _traits(inner) if inner else [node]
