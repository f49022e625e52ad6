"""Turns types into terms, whether they stand in annotations, strings, comments or docstrings."""

from tree_sitter import Node

from graphify.languages.python.extraction import nodes
from graphify.languages.python.extraction.names import identifier, last_name, origin
from graphify.languages.python.extraction.nodes import parts
from graphify.languages.python.extraction.walker import PythonWalker
from graphify.languages.python.terms import Attribute, Display, Imported, Name, Subscript, Term, TypeParameter
from graphify.model.cuts import note_cut
from graphify.toolkit.walker import line

_MAX_TYPE_TEXT = 500
_MAX_DOCUMENTED_PARTS = 8
_GENERICS = {"list", "dict", "set", "frozenset", "tuple", "type"}


def annotation(walker: PythonWalker, node: Node | None) -> Term:
    """Returns the term of a type. A string in it is read as code."""
    if node is None:
        return None
    postponed, walker.postponed = walker.postponed, True
    term = _type(walker, node)
    walker.postponed = postponed
    return term


def _type(walker: PythonWalker, node: Node) -> Term:
    kind = node.type
    if kind == "identifier":
        return identifier(walker, node)
    if kind == "string":
        quoted = nodes.string_value(node)
        return type_from_text(walker, quoted, line(node)) if quoted else walker.visit(node)
    if kind == "ellipsis":
        return Name("Ellipsis")
    children = parts(node)
    if not children:
        return None
    if kind in ("type", "parenthesized_expression", "splat_type"):
        return _type(walker, children[0])
    if kind in ("union_type", "binary_operator"):
        return walker.slots.either([_type(walker, child) for child in children])
    if kind == "generic_type":
        return generic(walker, _type(walker, children[0]), parts(children[-1]))
    if kind == "subscript":
        return generic(walker, _type(walker, children[0]), children[1:])
    if kind == "list":
        return walker.slots.keep(Display("tuple", tuple([_type(walker, child) for child in children])))
    if kind == "member_type":
        return walker.slots.keep(Attribute(_type(walker, children[0]), walker.text(children[-1])))
    return walker.visit(node)


def is_generic(walker: PythonWalker, owner: Term, indices: list[Node]) -> bool:
    """Tells whether `owner[indices]`, outside an annotation, is a generic type and not an item's look-up."""
    name = last_name(walker, owner)
    if not name[:1].isupper():
        return name in _GENERICS and origin(walker, owner) == name
    if origin(walker, owner).startswith(("typing", "collections.abc")):
        return True
    return not name.isupper() and all(index.type not in ("string", "integer", "slice") for index in indices)


def generic(walker: PythonWalker, owner: Term, indices: list[Node]) -> Term:
    """Returns the term of the generic type `owner[indices]`."""
    name = last_name(walker, owner)
    if name in ("Literal", "Annotated"):
        # Their arguments are values, apart from the first of `Annotated`.
        for index in indices[1:] if name == "Annotated" else indices:
            walker.visit(index)
        return annotation(walker, indices[0]) if name == "Annotated" and indices else None
    return walker.slots.keep(Subscript(owner, tuple([annotation(walker, index) for index in indices])))


def type_parameters(walker: PythonWalker, node: Node | None) -> dict[str, Term]:
    """Returns the type parameters in the brackets of `def f[T]`, `class C[T]` or `type A[T]`."""
    found: dict[str, Term] = {}
    for child in parts(node) if node else ():
        name = walker.text(child).partition(":")[0].strip("* ")
        inner = child.children[0] if child.child_count else child
        bound = annotation(walker, inner.children[-1]) if inner.type == "constrained_type" else None
        found[name] = walker.slots.keep(TypeParameter(name, bound))
    return found


def type_from_text(walker: PythonWalker, text: str, at_line: int) -> Term:
    """Parses a type that is written in a string or a comment, and returns its term."""
    if not text:
        return None
    if len(text) > _MAX_TYPE_TEXT:
        note_cut("python: length of a type in a string or comment")
        return None
    source = f"({text}\n)".encode()
    root = nodes.PARSER.parse(source).root_node
    if root.has_error or root.child_count != 1:
        return None
    body = walker.body
    sites, uses, imports = len(body.sites), len(body.uses), len(body.dynamic_imports)
    operations = len(body.operations)
    with walker.other_source(source):
        term = annotation(walker, root.children[0].children[0])
    del body.sites[sites:], body.dynamic_imports[imports:], body.operations[operations:]
    for use in body.uses[uses:]:
        # Python never runs this text, so a missing name in it is not sure to fail.
        use.line, use.guarded = at_line, True
    return term


def documented_type(walker: PythonWalker, text: str) -> Term:
    """Returns the term of a class that a docstring names, as the module sees it or by its full name."""
    first, *rest = nodes.split_dotted(text.strip("."), _MAX_DOCUMENTED_PARTS)
    is_full_name = rest and first not in walker.module.bindings
    term: Term = Imported(first) if is_full_name else Name(first)
    for name in rest:
        term = Attribute(term, name)
    return walker.slots.step("documented", term)
