"""Reads the parameters of methods and blocks, and the arguments of calls."""

from collections.abc import Iterator

from tree_sitter import Node

from graphify.model.facts import Parameter, Signature
from graphify.model.links import Arguments
from graphify.toolkit.walker import children

from .literals import hash_of, written_name
from .records import NOTHING
from .walker import RubyWalker

_ENTRIES = ("pair", "hash_splat_argument")


def signature_of(walker: RubyWalker, parameters: Node | None) -> Signature:
    """Returns a signature. The required parameters come first, since Ruby fills those first."""
    found: list[Parameter] = []
    for node in children(parameters):
        name, has_default = walker.text(node.child_by_field_name("name")), node.child_by_field_name("value")
        if node.type in ("identifier", "destructured_parameter"):
            found.append(Parameter(walker.text(node), "positional_only"))
        elif node.type == "optional_parameter":
            found.append(Parameter(name, "positional_only", True))
        elif node.type == "keyword_parameter":
            found.append(Parameter(name, "keyword_only", has_default is not None))
        elif node.type in ("splat_parameter", "forward_parameter"):
            found.append(Parameter(name or "*", "variadic", True))
        elif node.type == "hash_splat_parameter":
            found.append(Parameter(name or "**", "keywords", True))
    return Signature(tuple(sorted(found, key=lambda one: one.optional or one.kind != "positional_only")))


def takes_keywords(signature: Signature) -> bool:
    return any(one.kind in ("keyword_only", "keywords") for one in signature.parameters)


def parameter_values(walker: RubyWalker, parameters: Node | None) -> Iterator[tuple[str, int]]:
    """Yields each name that parameters bind, with its default value."""
    for node in children(parameters):
        if node.type == "destructured_parameter":
            yield from parameter_values(walker, node)
        elif name := walker.text(node if node.type == "identifier" else node.child_by_field_name("name")):
            default = walker.visit_field(node, "value")
            yield name, default and walker.either((default, NOTHING))


def argument_terms(walker: RubyWalker, nodes: list[Node]) -> list[int]:
    """Visits the arguments of a call, and returns their terms. The keywords are one hash at the end."""
    terms = [walker.visit(node) for node in nodes if node.type not in _ENTRIES]
    entries = [node for node in nodes if node.type in _ENTRIES]
    return [*terms, hash_of(walker, entries, "keywords")] if entries else terms


def shape_of(walker: RubyWalker, nodes: list[Node]) -> Arguments:
    kinds = [node.type for node in nodes]
    keys = [written_name(walker, node.child_by_field_name("key")) for node in nodes if node.type in _ENTRIES]
    spreads = kinds.count("splat_argument") + kinds.count("forward_argument")
    return Arguments(
        len(nodes) - len(keys) - spreads,
        tuple(filter(None, keys)),
        spreads=bool(spreads),
        spreads_keywords=not all(keys) or "forward_argument" in kinds,
    )


def keyword_node(walker: RubyWalker, nodes: list[Node], key: str) -> Node | None:
    """Returns what a call is passed under a keyword."""
    pairs = (node for node in nodes if written_name(walker, node.child_by_field_name("key")) == key)
    return next((pair.child_by_field_name("value") for pair in pairs), None)


def bind_parameters(walker: RubyWalker, parameters: Node | None) -> None:
    """Makes a method's parameters local variables, one by one, since a default may use an earlier one."""
    for name, value in parameter_values(walker, parameters):
        walker.assign(name, value)
