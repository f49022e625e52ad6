"""Handlers for calls: with their blocks, through `send`, of operators, and those that load files."""

import posixpath
from dataclasses import replace

from tree_sitter import Node

from graphify.model.frameworks import HOLE
from graphify.model.links import Arguments
from graphify.toolkit.walker import children, first_child, line

from . import macros, specs
from .blocks import WrittenCall, visit_block, written_call
from .core import KEEPS_SELF
from .literals import MAX_TEXT, NO_ARGUMENTS, written_constant, written_name
from .parameters import argument_terms, shape_of
from .records import NOTHING, THIS_FILE, Load, Operation
from .walker import RubyWalker

_READERS = macros.READERS | specs.READERS
_SENDS = ("send", "__send__", "public_send", "try", "try!")
_MENTIONS = ("method", "public_method", "instance_method", "public_instance_method")
_GEMS = ("gem", "add_dependency", "add_runtime_dependency", "add_development_dependency")
_LOADS = ("require", "require_relative", "require_dependency", "load", "autoload")
# What a class's body may call without making members.
_INERT = frozenset((*_LOADS, *KEEPS_SELF, "private_constant", "raise", "puts", "warn", "freeze"))
ONE_ARGUMENT = Arguments(1)


def _call(walker: RubyWalker, node: Node) -> int:
    call = written_call(walker, node)
    if call.name in _SENDS and (name := written_name(walker, call.first)):
        call = call._replace(name=name, name_node=call.arguments[0], arguments=call.arguments[1:])
    if (reader := _READERS.get(call.name)) and (term := reader(walker, call)) is not None:
        return term
    place = walker.place
    if place.is_body and call.receiver is None and call.name not in _INERT:
        walker.open_scopes.add(place.scope)
    is_own_block = place.method and call.receiver and walker.text(call.receiver) == place.method.block
    if is_own_block and call.name == "call":
        return _yield_arguments(walker, call.arguments)
    receiver = walker.visit(call.receiver) if call.receiver else place.self_term
    index = len(walker.body.calls)
    walker.add_call(NOTHING, call.name_node, shape_of(walker, call.arguments))
    operation: Operation = "call" if call.receiver else "self_call"
    outer_macro = place.macro
    place.macro = walker.term(operation, call.name, receiver, NOTHING) if place.is_body else NOTHING
    arguments = argument_terms(walker, call.arguments)
    place.macro = outer_macro
    if call.name_node.type == "super":
        term = walker.body.calls[index].term = _super_term(walker)
        _block_of(walker, call, term, index)
        return term
    head = walker.term(operation, call.name, receiver, NOTHING, *arguments)
    block = _block_of(walker, call, head, index)
    if place.method and place.method.block:
        for position, argument in enumerate(call.arguments):
            if argument.type == "identifier" and walker.text(argument) == place.method.block:
                place.method.block_selves.append(walker.self_in_passed_block(head, str(position)))
    term = walker.body.calls[index].term = walker.term(operation, call.name, receiver, block, *arguments)
    _note_names(walker, call, receiver, arguments)
    return _path(walker, call, arguments) or term


def _block_of(walker: RubyWalker, call: WrittenCall, head: int, index: int) -> int:
    """Visits the block of a call, and returns its term. `head` is the term of the call without it."""
    place, method = walker.place, walker.place.method
    forwards = bool(call.arguments) and call.arguments[-1].type == "forward_argument"
    if not (call.block or call.passed_block or forwards):
        return NOTHING
    yielded = walker.term("yielded", "", head)
    if call.block is not None:
        inner = replace(place, outer_call=index)
        if call.name not in KEEPS_SELF and not walker.is_template:
            inner.self_term = walker.term("block_self", "", place.self_term, head)
            inner.is_body, inner.is_foreign, inner.mode = False, True, ""
            # A project's own method, such as `on_each_database do`, usually yields to the groups in it.
            if place.is_example_group and place.is_body:
                inner.is_body, inner.is_foreign = True, False
        return visit_block(walker, call.block, inner, yielded)
    passed = first_child(call.passed_block)
    if passed is not None and passed.type == "simple_symbol":
        result = walker.term("call", written_name(walker, passed), yielded, NOTHING)
        return walker.term("block", "", walker.add_call(result, passed, None))
    if method and walker.text(passed) == method.block:
        method.block_selves.append(walker.self_in_passed_block(head))
        method.yielded.append(yielded)
        return NOTHING
    if method and (name := walker.text(passed)) in method.parameters:
        method.parameter_selves.append((method.parameters.index(name), walker.self_in_passed_block(head)))
    return walker.visit(passed)


def _note_names(walker: RubyWalker, call: WrittenCall, receiver: int, arguments: list[int]) -> None:
    """Notes what a call names in a string or a symbol: a method, a constant, a file or a gem."""
    place, name = walker.place, written_name(walker, call.first)
    if name and call.name in _MENTIONS:
        owner = walker.term("instance", "", receiver) if "instance" in call.name else receiver
        walker.add_call(walker.term("call", name, owner, NOTHING), call.arguments[0], None, "mention")
    elif name and call.name == "const_get":
        walker.body.constants.append((walker.term("scoped", name, receiver), place.holder, line(call.node)))
    elif name and call.name in _GEMS and (call.receiver is None) == (call.name == "gem"):
        walker.body.loads.append((Load("gem", name), place.holder, line(call.node)))
    elif call.name in _LOADS and arguments and written_constant(walker, call.receiver) in ("", "Kernel"):
        term = walker.body.terms[arguments[-1 if call.name == "autoload" else 0]]
        is_plain = call.receiver is None or call.receiver.type == "constant"
        if is_plain and term.operation == "string" and term.name and HOLE not in term.name:
            path = term.name
            if call.name == "require_relative" and not path.startswith(THIS_FILE):
                path = f"{THIS_FILE}/../{path}"
            if call.name != "load" or posixpath.splitext(path)[1] in (".rb", ".rake"):
                load = Load("autoload" if call.name == "autoload" else "require", path)
                walker.body.loads.append((load, place.holder, line(call.node)))


def _path(walker: RubyWalker, call: WrittenCall, arguments: list[int]) -> int:
    """Returns the string that `File.join`, `File.dirname` or `File.expand_path` makes of known strings."""
    if (
        call.name not in ("join", "dirname", "expand_path")
        or walker.text(call.receiver).lstrip(":") != "File"
    ):
        return NOTHING
    terms = [walker.body.terms[each] for each in arguments]
    if not terms or any(term.operation != "string" for term in terms):
        return NOTHING
    texts = [term.name for term in terms]
    parts = {"join": texts, "dirname": [texts[0], ".."], "expand_path": texts[::-1]}[call.name]
    return walker.term("string", "/".join(parts)[:MAX_TEXT])


def _super_term(walker: RubyWalker) -> int:
    place = walker.place
    if place.method is None:
        return walker.term("super", "super", NOTHING)
    return walker.term("super", place.method.name, place.method.self_term)


def _super(walker: RubyWalker, node: Node) -> int:
    """Handles a bare `super`, which passes on the method's own arguments and its block."""
    term, method = _super_term(walker), walker.place.method
    if method:
        method.block_selves.append(walker.self_in_passed_block(term))
    return walker.add_call(term, node, None)


def _yield_arguments(walker: RubyWalker, nodes: list[Node]) -> int:
    terms, method = argument_terms(walker, nodes), walker.place.method
    if method:
        method.yielded += terms[:1]
        method.block_selves.append(walker.term("callers_self"))
    return NOTHING


def _lambda(walker: RubyWalker, node: Node) -> int:
    place = walker.place
    inner = replace(place, is_body=False, is_foreign=True)
    if place.macro:
        inner.self_term, inner.macro = (
            walker.term("block_self", "lambda", place.self_term, place.macro),
            NOTHING,
        )
    return visit_block(walker, node, inner)


def operator(walker: RubyWalker, name: str, receiver: int, at: Node, shape: Arguments | None) -> int:
    return walker.add_call(walker.term("call", name, receiver, NOTHING), at, shape, "operator")


def _index(walker: RubyWalker, node: Node) -> int:
    receiver = walker.visit_field(node, "object")
    inside = [each for each in children(node)[1:] if each.type not in ("block", "do_block")]
    term = walker.term("call", "[]", receiver, NOTHING, *argument_terms(walker, inside))
    visit_block(walker, node.child_by_field_name("block"), replace(walker.place))
    return walker.add_call(term, node.child(1) or node, shape_of(walker, inside), "operator")


def _binary(walker: RubyWalker, node: Node) -> int:
    sign = node.child_by_field_name("operator")
    name, left = walker.text(sign), walker.visit_field(node, "left")
    if name in ("&&", "and", "||", "or"):
        with walker.branch():
            right = walker.visit_field(node, "right")
        return right if name in ("&&", "and") else walker.either((left, right))
    first, second = walker.body.terms[left], walker.body.terms[walker.visit_field(node, "right")]
    if name == "+" and first.operation == "string":
        rest = second.name if second.operation == "string" else HOLE
        return walker.term("string", first.name + rest if len(first.name) < MAX_TEXT else HOLE)
    return operator(walker, name, left, sign or node, ONE_ARGUMENT)


def _unary(walker: RubyWalker, node: Node) -> int:
    sign = walker.text(node.child_by_field_name("operator"))
    if sign == "defined?":
        # What it asks about need not be there, and is not run.
        return NOTHING
    operand = walker.visit_field(node, "operand")
    if sign not in ("-", "+", "~"):
        return NOTHING
    return operator(walker, sign if sign == "~" else f"{sign}@", operand, node, NO_ARGUMENTS)


HANDLERS = {
    "call": _call,
    "super": _super,
    "yield": lambda walker, node: _yield_arguments(walker, children(first_child(node))),
    "lambda": _lambda,
    "element_reference": _index,
    "binary": _binary,
    "unary": _unary,
    "self": lambda walker, node: walker.place.self_term,
}
