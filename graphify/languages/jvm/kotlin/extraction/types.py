"""Reads Kotlin's types."""

import re
from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from graphify.languages.jvm.kotlin.records import EXTENSION_FUNCTION
from graphify.languages.jvm.records import java_lang
from graphify.toolkit.typed.handlers import bind_type_variables, is_too_deep
from graphify.toolkit.typed.records import FUNCTION, UNWRITTEN, TypeRef, builtin_ref
from graphify.toolkit.typed.walker import TypedWalker
from graphify.toolkit.walker import children

TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type")
_BOXES = {"Int": "Integer", "Char": "Character"} | {
    name: name for name in ("Boolean", "Byte", "Double", "Float", "Long", "Short")
}
_DOTTED_NAME = re.compile(rb"[\w.]+")


def child(node: Node | None, *kinds: str) -> Node | None:
    """Returns the first named child of one of these types."""
    for part in node.named_children if node else ():
        if part.type in kinds:
            return part
    return None


def after(node: Node, token: str) -> Node | None:
    """Returns the named child that follows a token such as `=`."""
    is_past = False
    for part in node.children:
        if is_past and part.is_named and not part.is_extra:
            return part
        is_past = is_past or part.type == token
    return None


def read_type(walker: TypedWalker, node: Node | None, depth: int = 0) -> TypeRef:
    """Returns the type that a node spells. Whether it may be null matters only to Java, for a primitive."""
    if node is None or is_too_deep(walker, depth):
        return UNWRITTEN
    if node.type == "function_type":
        return _function_type(walker, node, depth + 1)
    if node.type in ("user_type", "identifier", "navigation_expression"):
        names = [walker.text(name).strip("`") for name in walker.dotted(node)]
        last = node.children[-1] if node.child_count else node
        listed = children(last) if last.type == "type_arguments" else ()
        arguments = tuple([read_type(walker, each, depth + 1) for each in listed])
        return walker.named_type(names, arguments) if names and all(names) else UNWRITTEN
    inner = child(node, *TYPES)
    if inner is None:
        # The parser may have been shown a star in the place of a name: see `parsing`.
        name = _DOTTED_NAME.match(walker.source, node.start_byte) if node.type == "type_projection" else None
        return walker.named_type(name[0].decode().split(".")) if name else UNWRITTEN
    if node.type == "nullable_type" and (box := _BOXES.get(walker.text(inner))):
        return java_lang(box)
    return read_type(walker, inner, depth + 1)


def _function_type(walker: TypedWalker, node: Node, depth: int) -> TypeRef:
    written: list[Node | None] = []
    has_receiver = False
    for part in children(node):
        if part.type == "function_type_parameters":
            has_receiver = bool(written)
            written += [child(each, *TYPES) if each.type == "parameter" else each for each in children(part)]
        elif part.type in TYPES:
            written.append(part)
    types = [read_type(walker, each, depth) for each in written] or [UNWRITTEN]
    return builtin_ref(EXTENSION_FUNCTION if has_receiver else FUNCTION, *types)


def type_variables(walker: TypedWalker, node: Node) -> tuple[TypeRef, ...]:
    """Declares the type variables of a class, a function or a property."""
    bounds: dict[str, list[Node]] = {}
    for each in children(child(node, "type_parameters")) + children(child(node, "type_constraints")):
        name = walker.text(child(each, "identifier"))
        bounds.setdefault(name, []).extend(filter(None, [child(each, *TYPES)]))
    declared = {one.parts[0]: one for one in bind_type_variables(walker, bounds, partial(_bounds, walker))}
    # In `<T : A, U : T>`, what bounds `T` bounds `U` too.
    for name, variable in declared.items():
        siblings = [declared.get(one.parts[0], one) for one in variable.arguments if one.form == "variable"]
        if inherited := [one for each in siblings for one in each.arguments if one.form != "variable"][:1]:
            declared[name] = TypeRef("variable", (name,), (*inherited, *variable.arguments))
            walker.bind_type(name, declared[name])
    return tuple(declared.values())


def _bounds(walker: TypedWalker, nodes: Sequence[Node]) -> list[TypeRef]:
    return [walker.written_type(node) for node in nodes]
