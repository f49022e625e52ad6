"""Reads the calls that define things: `attr_reader`, `include`, `delegate`, `Class.new` and the like.

Each reader returns the call's term, or None if the call is an ordinary one after all.
"""

from collections.abc import Callable
from dataclasses import replace

from tree_sitter import Node

from graphify.toolkit.walker import children, line

from .blocks import WrittenCall, define_by_block, visit_block, written_call
from .declarations import (
    How,
    add_attribute,
    add_method,
    add_mixin,
    add_record_members,
    hook_on,
    inherit,
    offer,
    open_class,
    place_of_body,
    scope_of,
)
from .literals import written_constant, written_name
from .parameters import keyword_node
from .records import (
    BLOCK_SELF,
    EXAMPLE_GROUP,
    INSTANCE,
    MAIN,
    NOTHING,
    RESULT,
    SINGLETON,
    YIELDED,
    Member,
    Mixin,
)
from .walker import Method, Place, RubyWalker

Reader = Callable[[RubyWalker, WrittenCall], int | None]

_HOW: dict[str, How] = {"include": "include", "prepend": "prepend", "extend": "extend"}
_CLASS_MAKERS = {("Class", "new"), ("Module", "new"), ("Struct", "new"), ("Data", "define")}


def _is_in_body(walker: RubyWalker, call: WrittenCall) -> bool:
    return walker.place.is_body and (call.receiver is None or call.receiver.type == "self")


def _names(walker: RubyWalker, nodes: list[Node]) -> list[Node]:
    """Returns the nodes that spell out names. Any other may make members that we cannot know of."""
    found = []
    for node in nodes:
        if node.type in ("array", "symbol_array", "string_array", "splat_argument"):
            found += _names(walker, children(node))
        elif written_name(walker, node):
            found.append(node)
        elif node.type != "pair":
            walker.visit(node)
            walker.open_scopes.add(walker.place.scope)
    return found


def _attributes(walker: RubyWalker, call: WrittenCall) -> int | None:
    if not _is_in_body(walker, call):
        return None
    reads, writes = call.name != "attr_writer", call.name in ("attr_writer", "attr_accessor")
    for node in _names(walker, call.arguments):
        add_attribute(walker, node, call.name, reads, writes)
    return NOTHING


def _mix_in(walker: RubyWalker, call: WrittenCall) -> int | None:
    place, receiver, how = walker.place, call.receiver, _HOW[call.name]
    scope, hook = place.scope, hook_on(walker, receiver)
    if _is_in_body(walker, call):
        how, hook = how if place.side == INSTANCE else "extend", place.hook
    elif receiver is None and walker.body.terms[place.self_term].operation == "main":
        scope, how = MAIN, "include"
    elif receiver is not None and not hook and written_constant(walker, call.first):
        if written_constant(walker, receiver):
            scope = scope_of(walker, receiver)
        elif place.is_rspec_settings:
            scope = f"+{EXAMPLE_GROUP}"
            call = call._replace(arguments=call.arguments[:1])
        else:
            return None
    elif not hook:
        return None
    for node in reversed(call.arguments):
        add_mixin(walker, scope, how, node, hook)
        if written_constant(walker, node).endswith("ActiveSupport::Concern"):
            walker.mixins[scope].append(Mixin("extend", "ClassMethods", scope, "included"))
    return NOTHING


def _visibility(walker: RubyWalker, call: WrittenCall) -> int | None:
    """Reads `private :name`, `private def name` and `module_function :name`."""
    if not _is_in_body(walker, call):
        return None
    place, mode = walker.place, call.name.removesuffix("_class_method")
    side = place.side if mode == call.name else SINGLETON
    for node in call.arguments:
        with walker.at(replace(place, mode="" if mode == "public" else mode)):
            name = written_name(walker, node) or walker.body.terms[walker.visit(node)].name
        own = Member(side + name, place.scope)
        for definition in walker.defined.get(own.key, ()):
            text = definition.signature.removeprefix("private ").removeprefix("protected ")
            definition.signature = f"{mode} {text}" if mode in ("private", "protected") else text
            if mode == "module_function" and written_name(walker, node):
                has_keywords = Member(own.name, own.scope, definition.name, True) in walker.members[own.scope]
                copy = Member(SINGLETON + name, own.scope, definition.name, has_keywords)
                walker.members[own.scope][copy] = None
                walker.offered[RESULT + copy.key] = walker.offered[RESULT + own.key]
    return NOTHING


def _forward(
    walker: RubyWalker, node: Node, name: str, text: str, target: Callable[[], int], to: Node
) -> None:
    """Defines a method that only calls the one which `to` names, on what `target` gives."""
    place, called = walker.place, written_name(walker, to) or walker.text(to)
    definition, members = add_method(walker, name, place.side, node, text, None)
    self_term = walker.self_in(members[0].scope, place.side)
    with walker.at(replace(place, holder=definition.name, self_term=self_term, is_body=False)):
        result = walker.add_call(walker.term("call", called, target(), NOTHING), to, None)
    method = Method(name, place.side, [result], [walker.term("yielded", "", result)])
    method.block_selves.append(walker.self_in_passed_block(result))
    offer(walker, members, method)


def alias(walker: RubyWalker, node: Node, new: Node, old: Node) -> None:
    """Defines an alias. Of a method that this scope has defined, it is that method as it is by now."""
    place = walker.place
    name, original = (written_name(walker, each) or walker.text(each) for each in (new, old))
    own = Member(place.side + original, place.scope)
    earlier = walker.defined.get(own.key, [])[-1:]
    if not earlier:
        _forward(walker, node, name, f"alias {name} {original}", lambda: walker.place.self_term, old)
        return
    shape = next(iter(earlier[0].signatures), None)
    definition, members = add_method(walker, name, place.side, node, f"alias {name} {original}", shape)
    walker.body.aliases.append((definition.name, earlier[0].name, line(old)))
    for facet in (RESULT, BLOCK_SELF, YIELDED):
        # Aliases of each other would otherwise double the list each time.
        terms = walker.offered[facet + members[0].key]
        terms[:] = dict.fromkeys([*terms, *walker.offered[facet + own.key]])


def _alias_statement(walker: RubyWalker, node: Node) -> int:
    new, old = node.child_by_field_name("name"), node.child_by_field_name("alias")
    if new and old and new.type != "global_variable" and not walker.place.is_foreign:
        alias(walker, node, new, old)
    return NOTHING


def _alias_method(walker: RubyWalker, call: WrittenCall) -> int | None:
    if not _is_in_body(walker, call) or [bool(written_name(walker, n)) for n in call.arguments] != [True] * 2:
        return None
    alias(walker, call.node, *call.arguments)
    return NOTHING


def _delegate_target(walker: RubyWalker, node: Node) -> int:
    """Returns the term for what `:@items`, `:owner`, `"owner.name"` or `Name` stands for."""
    name, term = written_name(walker, node), walker.place.self_term
    if not name:
        return walker.visit(node)
    for step in name.split("."):
        if step.startswith("@"):
            term = walker.term("variable", step, term)
        elif step[:1].isupper():
            term = walker.constant(step)
            walker.body.constants.append((term, walker.place.holder, line(node)))
        elif step != "self":
            term = walker.add_call(walker.term("call", step, term, NOTHING), node, None)
    return term


def _delegate(walker: RubyWalker, call: WrittenCall) -> int | None:
    """Reads Active Support's `delegate :a, to: :b`, and Forwardable's `delegate [:a] => :b`."""
    if not _is_in_body(walker, call) or call.first is None:
        return None
    to, prefix = (keyword_node(walker, call.arguments, key) for key in ("to", "prefix"))
    names = call.arguments
    if to is None and (key := call.first.child_by_field_name("key")):
        to, names = call.first.child_by_field_name("value"), [key]
    if to is None:
        return None
    start = written_name(walker, to if prefix and prefix.type == "true" else prefix)
    for node in _names(walker, names):
        name = (f"{start}_" if start else "") + written_name(walker, node)
        text = f"delegate {walker.text(node)}, to: {walker.text(to)}"
        _forward(walker, node, name, text, lambda: _delegate_target(walker, to), node)
    return NOTHING


def _def_delegators(walker: RubyWalker, call: WrittenCall) -> int | None:
    to = call.first
    if not _is_in_body(walker, call) or to is None:
        return None
    names = _names(walker, call.arguments[1:])
    pairs = (
        zip(names, names, strict=True) if call.name.endswith("s") else zip(names[-1:], names, strict=False)
    )
    for new, old in pairs:
        text = f"{call.name} {walker.text(to)}, {walker.text(old)}"
        _forward(walker, new, written_name(walker, new), text, lambda: _delegate_target(walker, to), old)
    return NOTHING


def _define_method(walker: RubyWalker, call: WrittenCall) -> int | None:
    place, name = walker.place, written_name(walker, call.first)
    if not (name and _is_in_body(walker, call)):
        walker.open_scopes.add(place.scope)
        return None
    define_by_block(walker, call, name, place.side if call.name == "define_method" else SINGLETON, True)
    return NOTHING


def _class_eval(walker: RubyWalker, call: WrittenCall) -> int | None:
    place, hook = walker.place, hook_on(walker, call.receiver)
    if call.block and (hook or _is_in_body(walker, call)):
        inner = _place_of_hook(walker, hook) if hook else replace(place)
    elif call.block and call.receiver and written_constant(walker, call.receiver):
        inner = place_of_body(walker, scope_of(walker, call.receiver), place.holder)
    else:
        walker.open_scopes.add(place.scope)
        return None
    visit_block(walker, call.block, inner)
    return NOTHING


def _place_of_hook(walker: RubyWalker, hook: str) -> Place:
    inner = place_of_body(walker, walker.place.scope, walker.place.holder)
    inner.hook = hook
    inner.self_term = walker.self_in(inner.scope, inner.singleton_side)
    return inner


def _concern_block(walker: RubyWalker, call: WrittenCall) -> int | None:
    """Reads `included do` and `class_methods do`, of `ActiveSupport::Concern`."""
    place = walker.place
    if not (call.block and _is_in_body(walker, call)) or call.arguments or place.scope != place.nesting:
        return None
    if call.name == "class_methods":
        inner = open_class(walker, "ClassMethods", "module", call.node, "class_methods")
    else:
        inner = _place_of_hook(walker, "included")
    visit_block(walker, call.block, inner)
    return NOTHING


def makes_class(walker: RubyWalker, node: Node | None) -> bool:
    if node is None or node.type != "call":
        return False
    receiver = written_constant(walker, node.child_by_field_name("receiver")).removeprefix("::")
    return (receiver, walker.text(node.child_by_field_name("method"))) in _CLASS_MAKERS


def made_class(walker: RubyWalker, node: Node, written: str = "", assignment: Node | None = None) -> int:
    """Reads `Class.new`, `Module.new`, `Struct.new` or `Data.define`, and the constant that holds it."""
    call = written_call(walker, node)
    if assignment is not None:
        text = walker.text(assignment).partition("\n")[0].removesuffix(" do")
        is_module = walker.text(call.receiver).endswith("Module")
        place = open_class(walker, written, "module" if is_module else "class", assignment, text)
    else:
        place = place_of_body(walker, walker.anonymous_scope(), walker.place.holder)
    with walker.at(replace(place, self_term=walker.place.self_term, is_body=False)):
        if not add_record_members(walker, node) and call.first is not None:
            inherit(walker, call.first)
    walker.visit(call.passed_block)
    visit_block(walker, call.block, place)
    return place.self_term


def _new(walker: RubyWalker, call: WrittenCall) -> int | None:
    if not makes_class(walker, call.node):
        return None
    # A subclass that adds nothing has the members of its superclass, which may be any expression.
    is_plain = call.block is None and walker.text(call.receiver).endswith("Class") and call.first is not None
    if is_plain:
        walker.visit(call.passed_block)
        return walker.visit(call.first)
    return made_class(walker, call.node)


READERS: dict[str, Reader] = {
    **dict.fromkeys(("attr", "attr_reader", "attr_writer", "attr_accessor"), _attributes),
    **dict.fromkeys(_HOW, _mix_in),
    **dict.fromkeys(("private", "protected", "public", "module_function"), _visibility),
    **dict.fromkeys(("private_class_method", "public_class_method"), _visibility),
    **dict.fromkeys(("def_delegator", "def_instance_delegator"), _def_delegators),
    **dict.fromkeys(("def_delegators", "def_instance_delegators"), _def_delegators),
    **dict.fromkeys(("define_method", "define_singleton_method"), _define_method),
    **dict.fromkeys(("class_eval", "class_exec", "module_eval", "module_exec"), _class_eval),
    **dict.fromkeys(("included", "prepended", "class_methods"), _concern_block),
    **dict.fromkeys(("new", "define"), _new),
    "alias_method": _alias_method,
    "delegate": _delegate,
}
HANDLERS = {"alias": _alias_statement}
