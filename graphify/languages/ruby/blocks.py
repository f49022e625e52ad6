"""Visits blocks, and holds the parts of a call as they are written."""

from dataclasses import replace
from typing import NamedTuple

from tree_sitter import Node

from graphify.toolkit.walker import children, end_line, first_child, line

from .declarations import add_method, offer, place_of_method
from .parameters import parameter_values, signature_of
from .records import NOTHING
from .walker import Place, RubyWalker


class WrittenCall(NamedTuple):
    node: Node
    receiver: Node | None
    name: str
    name_node: Node
    # Without the `&block`, which is `passed_block`.
    arguments: list[Node]
    block: Node | None
    passed_block: Node | None

    @property
    def first(self) -> Node | None:
        return self.arguments[0] if self.arguments else None


def written_call(walker: RubyWalker, node: Node) -> WrittenCall:
    method = node.child_by_field_name("method")
    arguments = children(node.child_by_field_name("arguments"))
    passed = arguments.pop() if arguments and arguments[-1].type == "block_argument" else None
    name = walker.text(method) if method else "call"
    receiver, block = node.child_by_field_name("receiver"), node.child_by_field_name("block")
    return WrittenCall(node, receiver, name, method or node, arguments, block, passed)


def visit_block(walker: RubyWalker, block: Node | None, place: Place, passed: int = NOTHING) -> int:
    """Visits a block or a lambda at a place, and returns its term. Its first parameter is `passed`."""
    if block is None:
        return NOTHING
    parameters, body = block.child_by_field_name("parameters"), block.child_by_field_name("body")
    if block.type == "lambda" and body is not None:
        body = body.child_by_field_name("body")
    number = len(walker.body.blocks)
    walker.body.blocks.append((line(block), end_line(block)))
    with walker.at(place):
        with walker.branch(is_block=True):
            own = dict(parameter_values(walker, parameters))
        if parameters is None:
            own = {"_1": passed, "_2": NOTHING}
        elif (first := first_child(parameters)) is not None and first.type == "identifier":
            own[walker.text(first)] = passed
        with walker.branch(own, is_block=True):
            return walker.term("block", str(number), walker.visit(body))


def define_by_block(walker: RubyWalker, call: WrittenCall, name: str, side: str, is_counted: bool) -> None:
    """Defines a method whose body is the block of a call, as `define_method(:name) do` does."""
    parameters = call.block.child_by_field_name("parameters") if call.block else None
    shape = signature_of(walker, parameters) if call.block and is_counted else None
    definition, members = add_method(walker, name, side, call.node, f"{call.name} :{name}", shape)
    place = place_of_method(walker, definition, members)
    assert place.method
    if block := visit_block(walker, call.block, place):
        place.method.results += walker.body.terms[block].operands
    with walker.at(replace(walker.place, holder=definition.name)):
        for node in (*call.arguments[1:], call.passed_block):
            walker.visit(node)
    offer(walker, members, place.method)
