"""Names and chains of attributes: their terms, and where they were imported from."""

from tree_sitter import Node

from graphify.languages.python.extraction.nodes import KINDS, ends
from graphify.languages.python.extraction.walker import ExpressionHandler, PythonWalker
from graphify.languages.python.terms import (
    Assigned,
    Attribute,
    Defined,
    Either,
    Imported,
    Name,
    Starred,
    Term,
)

# A longer chain of attributes goes through a slot, which bounds the depth of its term.
_MAX_CHAIN_BYTES = 120


def identifier(walker: PythonWalker, node: Node) -> Term:
    name, flow = walker.text(node), walker.scope.flow
    term = flow[name] if name in flow else walker.look_up(name)
    if type(term) is not int:
        walker.use(term, node)
    return term


def _attribute(walker: PythonWalker, node: Node) -> Term:
    owner, name = ends(node)
    term = member(walker, node, owner, walker.text(name))
    walker.use(term, node)
    return term


def chain(walker: PythonWalker, node: Node) -> Term:
    """Returns the term of `a.b.c` without noting its parts as uses: the linker finds them from the last."""
    kind = KINDS[node.kind_id]
    if kind == "identifier":
        return walker.look_up(walker.text(node))
    if kind == "attribute":
        owner, name = ends(node)
        return member(walker, node, owner, walker.text(name))
    if kind == "list_splat":
        # The grammar takes `*a.b` for `(*a).b` in some places.
        return chain(walker, node.named_children[-1])
    return walker.visit(node)


def member(walker: PythonWalker, node: Node, before: Node, name: str) -> Term:
    """Returns the `chain` of a node that has already been taken apart into `before.name`."""
    is_name = KINDS[before.kind_id] == "identifier"
    owner = walker.look_up(walker.text(before)) if is_name else chain(walker, before)
    if walker.narrows_attributes and (key := walker.text(node)) in walker.scope.flow:
        walker.use(Attribute(owner, name), node)
        return walker.scope.flow[key]
    if owner is None:
        return None
    if type(owner) is Attribute and node.end_byte - node.start_byte > _MAX_CHAIN_BYTES:
        walker.use(owner, node)
        owner = walker.slots.keep(owner)
    return Attribute(owner, name)


def origin(walker: PythonWalker, term: Term) -> str:
    """Returns the full name of what is imported or built in, such as `os.path.join`, or else ""."""
    if type(term) is Name:
        if term.name not in walker.module.bindings:
            return term.name
        term = walker.module.bindings[term.name][0].term
    if type(term) is Imported:
        return f"{term.module}.{term.name}" if term.name else term.module
    if type(term) is Attribute and (owner := origin(walker, term.owner)):
        return f"{owner}.{term.name}"
    return ""


def last_name(walker: PythonWalker, term: Term) -> str:
    """Returns the last part of the name that a term was defined under, whatever `import ... as` calls it."""
    term = walker.slots.open(term)
    if type(term) is Attribute:
        return term.name
    if type(term) is Name:
        return (origin(walker, term) or term.name).rpartition(".")[2]
    if isinstance(term, (Defined, Assigned, Imported, Starred)):
        return term.name.rpartition(".")[2]
    if type(term) is Either and term.options and type(term.options[0]) is not int:
        return last_name(walker, term.options[0])
    return ""


EXPRESSIONS: dict[str, ExpressionHandler] = {"identifier": identifier, "attribute": _attribute}
