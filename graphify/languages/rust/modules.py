"""Reads modules, `use` trees and attributes, and publishes the names of each module."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import msgpack
from tree_sitter import Node

from graphify.model.settings import Limits
from graphify.toolkit.typed.records import NOTHING, WILDCARD, Import, Scope

from . import keys
from .macros import Macros
from .records import BLOCK, Item, Mod, ModuleNames, is_block, within

TYPE_ITEMS = ("struct_item", "enum_item", "union_item", "trait_item", "type_item")
_ITEMS = (
    *TYPE_ITEMS,
    *("use_declaration", "extern_crate_declaration", "mod_item", "foreign_mod_item"),
    *("function_item", "const_item", "static_item", "macro_definition"),
)
# A module with this many public globs, or this many globs of any kind, is a hub.
_HUB_PUBLIC_GLOBS = 2
_HUB_GLOBS = 16


class Modules(Macros):
    def __init__(self, source: bytes, limits: Limits) -> None:
        super().__init__(source, limits)
        # What the names of definitions start with.
        self.prefix = ""
        # The types that the list of items being read declares.
        self.siblings: set[str] = set()
        # The other name of a type, from `use a as b` or `type b = a`.
        self.renamed: dict[str, str] = {}
        self._folder = ""
        self._names: dict[str, dict[str, bool]] = {}
        self._globs: dict[str, list[Import]] = {}
        self._blocks: dict[str, int] = {}
        self._lists: dict[str, list[object]] = {}
        self._mods: list[tuple[Mod, int]] = []
        self._attributes: dict[int, list[Node]] = {}

    def on_source_file(self, node: Node) -> int:
        self.contents(node)
        for namespace, names in self._names.items():
            public = sorted(name for name, is_public in names.items() if is_public)
            private = sorted(name for name, is_public in names.items() if not is_public)
            self.interface.add_entry(keys.names(namespace), ModuleNames((*public,), (*private,)))
        for namespace, globs in self._globs.items():
            if len(globs) >= _HUB_GLOBS or sum("pub" in each.flags for each in globs) >= _HUB_PUBLIC_GLOBS:
                self.interface.add_entry(keys.hub(namespace), "")
        self.body.extra = msgpack.encode(self._mods)
        return NOTHING

    def contents(self, node: Node) -> int:
        parts, outer, value = self.parts(node), self.siblings, NOTHING
        self.siblings = outer | {self.field_name(each) for each in parts if each.type in TYPE_ITEMS}
        attributes: list[Node] = []
        for part in parts:
            if part.type == "attribute_item":
                attributes.append(part)
                continue
            if attributes:
                self._attributes[part.start_byte], attributes = attributes, []
            inner = self.first(part) if part.type == "expression_statement" else part
            if inner and inner.type == "macro_invocation" and node.type != "block" and not self.current:
                # It may define any name.
                self.interface.add_entry(f"open {self.scope.namespace}", "")
            value = self.visit(part)
        self.siblings = outer
        return value

    def on_block(self, node: Node) -> int:
        with self.block():
            if not any(part.type in _ITEMS for part in node.named_children):
                return self.last_value(node)
            self._blocks[self.prefix] = count = self._blocks.get(self.prefix, 0) + 1
            with self._namespace(f"{BLOCK}{self.prefix}{count}"):
                return self.contents(node)

    @contextmanager
    def _namespace(self, step: str) -> Iterator[None]:
        outer = self.scope
        self.scope = Scope(within(outer.namespace, step.replace("/", "")))
        yield
        self.scope = outer

    def append(self, key: str, record: object, everywhere: bool = False) -> None:
        records = self._lists.setdefault(key, [])
        records.append(record)
        self.interface.add_entry(key, records)
        if everywhere:
            self.interface.declare(key)

    def publish(self, name: str, item: Item) -> None:
        self.append(f"item {self.scope.namespace} {name}", item)
        self._list_name(name, item.public)

    def _list_name(self, name: str, is_public: bool) -> None:
        names = self._names.setdefault(self.scope.namespace, {})
        names[name] = is_public or names.get(name, False)

    @staticmethod
    def is_public(node: Node) -> bool:
        return any(child.type == "visibility_modifier" for child in node.children[:1])

    # Attributes.

    def attribute_nodes(self, node: Node) -> list[Node]:
        return self._attributes.get(node.start_byte, [])

    def attributes(self, node: Node) -> list[str]:
        """What is between the brackets of each."""
        return [self.text(self.first(each)) for each in self.attribute_nodes(node)]

    def doc(self, node: Node) -> str:
        first = (self.attribute_nodes(node) or [node])[0]
        lines, above = list[str](), first.prev_sibling
        while above and above.type.endswith("comment") and above.child_by_field_name("outer"):
            lines[:0] = self.field_name(above, "doc").splitlines()
            above = above.prev_sibling
        return next(filter(None, (line.strip().lstrip("*").strip() for line in lines)), "")

    # Modules.

    def on_mod_item(self, node: Node) -> int:
        name, body = self.field_name(node), node.child_by_field_name("body")
        attributes, namespace = self.attributes(node), self.scope.namespace
        matches = (re.match(r'path\s*=\s*r?#*"([^"]+)"', each) for each in attributes)
        path = next((posixpath.normpath(re.sub(r"\\+", "/", each[1])) for each in matches if each), "")
        self.publish(name, Item("module" if body else "file", "", self.is_public(node)))
        if "macro_use" in attributes:
            self.interface.add_entry(f"macro_use {within(namespace, name)}", "")
        if body is None:
            mod = Mod(name, namespace, self._folder, path)
            self.append(f"file {namespace} {name}", mod)
            self.append(f"mod {mod.stem}", mod, everywhere=True)
            self._mods.append((mod, node.start_point[0] + 1))
            return NOTHING
        outer = self.prefix, self._folder, self.siblings
        self.prefix, self.siblings = f"{self.prefix}{name}.", set()
        self._folder = within(self._folder, path or name)
        with self._namespace(name):
            self.contents(body)
        self.prefix, self._folder, self.siblings = outer
        return NOTHING

    def on_foreign_mod_item(self, node: Node) -> int:
        body = node.child_by_field_name("body")
        return self.contents(body) if body else NOTHING

    def on_macro_definition(self, node: Node) -> int:
        name, label = f"{self.field_name(node)}!", node.child_by_field_name("name")
        definition = self.define(
            self.prefix + name, name[:-1], "function", node, label.end_byte if label else None, merge=True
        )
        is_exported = any(each.startswith("macro_export") for each in self.attributes(node))
        item = Item("macro", definition, is_exported)
        self.publish(name[:-1], item)
        if not is_block(self.scope.namespace):
            self.append(f"macro {name[:-1]}", (self.scope.namespace, item), everywhere=True)
        return NOTHING

    # Imports.

    def on_extern_crate_declaration(self, node: Node) -> int:
        name = self.field_name(node)
        self._import(self.field_name(node, "alias") or name, ("", name), node, node)
        if any(each.startswith("macro_use") for each in self.attributes(node)):
            self.append("macro_crates", name)
        return NOTHING

    def on_use_declaration(self, node: Node) -> int:
        if tree := node.child_by_field_name("argument"):
            self._use(tree, (), node)
        return NOTHING

    def _use(self, tree: Node, prefix: tuple[str, ...], declaration: Node) -> None:
        field = tree.child_by_field_name
        if tree.type in ("use_list", "scoped_use_list"):
            prefix = (*prefix, *self._segments(field("path")))
            for each in self.parts(field("list") or tree):
                self._use(each, prefix, declaration)
        elif tree.type == "use_wildcard":
            self._import(WILDCARD, (*prefix, *self._segments(self.first(tree))), tree, declaration)
        else:
            parts = (*prefix, *self._segments(field("path") if tree.type == "use_as_clause" else tree))
            parts = parts[:-1] if len(parts) > 1 and parts[-1] == "self" else parts
            if parts:
                self._import(self.field_name(tree, "alias") or parts[-1], parts, tree, declaration)

    def _segments(self, node: Node | None) -> list[str]:
        """A leading `::` gives an empty one."""
        names = []
        while node and node.type == "scoped_identifier":
            names.append(self.field_name(node))
            node = node.child_by_field_name("path")
        return [self.name(node), *reversed(names)] if node or names else []

    def _import(self, name: str, parts: tuple[str, ...], at: Node, declaration: Node) -> None:
        if not parts:
            return
        flags: tuple[str, ...] = ("pub",) if self.is_public(declaration) else ()
        flags += ("crate",) if declaration.type == "extern_crate_declaration" else ()
        imported = Import(name, parts, flags, self.scope.namespace)
        self.add_import(imported, at)
        if name == WILDCARD:
            self._globs.setdefault(self.scope.namespace, []).append(imported)
        else:
            self._list_name(name, "pub" in flags)
        if name not in (parts[-1], WILDCARD):
            self.renamed[name] = parts[-1]
            self.append(f"renames {self.scope.namespace} {parts[-1]}", name)
