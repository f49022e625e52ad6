"""Types, in annotations and outside them."""

from tree_sitter import Node

from graphify.languages.python.extraction import nodes
from graphify.languages.python.extraction.nodes import parts, text
from graphify.languages.python.extraction.reading import Reading
from graphify.languages.python.terms import (
    Attribute,
    Display,
    Imported,
    Name,
    Subscript,
    Term,
)

_MAX_WRITTEN_TYPE = 500
_GENERICS = {"list", "dict", "set", "frozenset", "tuple", "type"}


class Annotations(Reading):
    def is_generic(self, owner: Term, indices: list[Node]) -> bool:
        """Whether `Name[...]` outside an annotation gives a type its arguments, and is no look-up."""
        name = self.last_name(owner)
        if not name[:1].isupper():
            return name in _GENERICS and self.origin(owner) == name
        if self.origin(owner).startswith(("typing", "collections.abc")):
            return True
        return not name.isupper() and all(
            index.type not in ("string", "integer", "slice") for index in indices
        )

    def generic(self, owner: Term, indices: list[Node]) -> Term:
        name = self.last_name(owner)
        if name in ("Literal", "Annotated"):
            for index in indices[name == "Annotated" :]:
                self.read(index)
            return self.annotation(indices[0]) if name == "Annotated" and indices else None
        return self.slots.keep(Subscript(owner, tuple([self.annotation(index) for index in indices])))

    def annotation(self, node: Node | None) -> Term:
        """Read a type, in which strings are code too."""
        if node is None:
            return None
        postponed, self.postponed = self.postponed, True
        term = self._type(node)
        self.postponed = postponed
        return term

    def _type(self, node: Node) -> Term:
        kind = node.type
        if kind == "identifier":
            return self.identifier(node)
        if kind == "string":
            return self._quoted_type(node)
        if kind == "ellipsis":
            return Name("Ellipsis")
        children = parts(node)
        if not children:
            return None
        if kind in ("type", "parenthesized_expression", "splat_type"):
            return self._type(children[0])
        if kind in ("union_type", "binary_operator"):
            return self.slots.either([self._type(child) for child in children])
        if kind == "generic_type":
            return self.generic(self._type(children[0]), parts(children[-1]))
        if kind == "subscript":
            return self.generic(self._type(children[0]), children[1:])
        if kind == "list":
            return self.slots.keep(Display("tuple", tuple([self._type(child) for child in children])))
        if kind == "member_type":
            return self.slots.keep(Attribute(self._type(children[0]), text(children[-1])))
        return self.read(node)

    def _quoted_type(self, node: Node) -> Term:
        quoted = nodes.string_value(node)
        return self.written_type(quoted, nodes.line(node)) if quoted else self.read(node)

    def written_type(self, written: str, line: int) -> Term:
        """A type in a string or a comment."""
        if not written or len(written) > _MAX_WRITTEN_TYPE:
            return None
        source = f"({written}\n)".encode()
        root = nodes.PARSER.parse(source).root_node
        if root.has_error or root.child_count != 1:
            return None
        body = self.body
        sites, uses, imports = len(body.sites), len(body.uses), len(body.dynamic_imports)
        outer, self.parsed = self.parsed, source
        term = self.annotation(root.children[0].children[0])
        self.parsed = outer
        del body.sites[sites:], body.dynamic_imports[imports:]
        for use in body.uses[uses:]:
            # Nothing runs it, so nothing in it is sure to fail.
            use.line, use.guarded = line, True
        return term

    def documented_type(self, written: str) -> Term:
        """A class that a docstring names, as the module sees it or by its full name."""
        first, *rest = written.strip(".").split(".")[:8]
        is_full_name = rest and first not in self.module.bindings
        term: Term = Imported(first) if is_full_name else Name(first)
        for name in rest:
            term = Attribute(term, name)
        return self.step("documented", term)
