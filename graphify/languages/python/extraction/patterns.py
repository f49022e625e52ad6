"""Binds the names that the patterns of a `match` statement capture."""

from tree_sitter import Node

from graphify.languages.python.extraction.nodes import parts, split_dotted
from graphify.languages.python.extraction.walker import PythonWalker
from graphify.languages.python.terms import Attribute, Declared, Narrowed, Term

_MAX_NAME_PARTS = 16


def bind_pattern(walker: PythonWalker, node: Node, subject: Term) -> Term:
    """Binds what a pattern captures, and returns the classes that it tests the subject for."""
    kind, children = node.type, parts(node)
    if kind == "identifier" or (kind == "dotted_name" and len(children) == 1):
        walker.bind(node, subject)
    elif kind == "dotted_name":
        _dotted_name(walker, node)
    elif kind in ("case_pattern", "union_pattern"):
        return walker.slots.either([bind_pattern(walker, child, subject) for child in children])
    elif kind == "as_pattern":
        classes = bind_pattern(walker, children[0], subject)
        walker.bind(children[-1], subject if classes is None else Narrowed(subject, classes, True))
        return classes
    elif kind == "class_pattern":
        classes = _dotted_name(walker, children[0])
        _class_arguments(walker, children[1:], walker.slots.keep(Declared(classes)))
        return classes
    elif kind != "string":
        for child in children:
            bind_pattern(walker, child, None)
    return None


def _class_arguments(walker: PythonWalker, arguments: list[Node], instance: Term) -> None:
    for argument in arguments:
        inner = argument.children[0] if argument.child_count else argument
        if inner.type == "keyword_pattern":
            attribute = walker.slots.keep(Attribute(instance, walker.text(inner.children[0])))
            bind_pattern(walker, inner.children[-1], attribute)
        else:
            bind_pattern(walker, argument, None)


def _dotted_name(walker: PythonWalker, node: Node) -> Term:
    first, *rest = split_dotted(walker.text(node), _MAX_NAME_PARTS)
    term = walker.look_up(first.strip())
    for name in rest:
        term = Attribute(term, name.strip())
    walker.use(term, node)
    return term
