"""Handlers for classes, modules, methods and constants."""

from dataclasses import replace
from itertools import takewhile
from typing import Literal

from tree_sitter import Node

from graphify.model.facts import Definition, Signature
from graphify.model.ids import SINGLETON_MARK
from graphify.toolkit.walker import children, first_child, line

from .literals import written_constant, written_name
from .parameters import bind_parameters, signature_of, takes_keywords
from .records import (
    BLOCK_SELF,
    INSTANCE,
    MAIN,
    NOTHING,
    OBJECT,
    RESULT,
    SINGLETON,
    YIELDED,
    Head,
    Member,
    Mixin,
    nested,
)
from .walker import Method, Place, RubyWalker

How = Literal["inherit", "include", "prepend", "extend"]
READER = Signature()
_HOOKS = {"included": "included", "prepended": "included", "extended": "extended"}
_CATCH_ALLS = ("method_missing", "const_missing", "inherited", *_HOOKS)


def add_head(walker: RubyWalker, head: Head) -> None:
    """Notes the definition of a constant, and the modules that `class A::B::C` implies."""
    walker.heads.setdefault(head.key, head)
    outer, _, written = head.key.rpartition("\n")
    while written := written.rpartition("::")[0]:
        key = nested(outer, f"{written}::")
        walker.heads.setdefault(key, Head(key, "implied"))


def add_mixin(walker: RubyWalker, scope: str, how: How, node: Node, hook: str = "") -> None:
    """Notes a superclass or a module that is mixed in, given the node that names it."""
    place = walker.place
    if written := written_constant(walker, node):
        mixin = Mixin(how, written, place.nesting, hook)
        walker.body.mixins.append((mixin, scope, place.holder, line(node)))
    elif node.type == "self" and place.is_body:
        mixin = Mixin(how, "", place.scope, hook)
    else:
        walker.visit(node)
        walker.open_scopes.add(scope)
        walker.body.unresolved_bases.append(place.holder)
        return
    walker.mixins[scope].append(mixin)


def add_method(
    walker: RubyWalker, name: str, side: str, node: Node, text: str, shape: Signature | None
) -> tuple[Definition, list[Member]]:
    """Defines a method of the current scope. Under `module_function` it is a member of both sides."""
    place = walker.place
    is_global = place.scope == MAIN and side == INSTANCE
    holder = walker.outline.definitions.get(place.holder)
    kind = "method" if holder and holder.kind == "class" else "function"
    mode = place.mode if side == place.side else ""
    prefix = f"{mode} " if mode in ("private", "protected") else ""
    marked = name if side == INSTANCE else SINGLETON_MARK + name
    definition = walker.define(marked, kind, node, prefix + text, *([shape] if shape else []))
    scope, has_keywords = OBJECT if is_global else place.scope, bool(shape and takes_keywords(shape))
    sides = (INSTANCE, SINGLETON) if mode == "module_function" else (side,)
    members = [Member(each + name, scope, definition.name, has_keywords) for each in sides]
    for member in members:
        walker.members[scope][member] = None
        walker.defined[member.key].append(definition)
    walker.body.methods.append((members[0], definition.line))
    return definition, members


def offer(walker: RubyWalker, members: list[Member], method: Method) -> None:
    """Lets other files ask what a method returns, and what it does with its block."""
    for member in members:
        walker.offered[RESULT + member.key] += method.results
        walker.offered[YIELDED + member.key] += method.yielded
        walker.offered[BLOCK_SELF + member.key] += method.block_selves
        for position, term in method.parameter_selves:
            walker.offered[f"{BLOCK_SELF}{position}{member.key}"].append(term)


def place_of_method(walker: RubyWalker, definition: Definition, members: list[Member]) -> Place:
    side, name = members[-1].name[0], members[-1].name[1:]
    self_term = walker.self_in(members[-1].scope, side)
    return replace(
        walker.place,
        self_term=self_term,
        holder=definition.name,
        method=Method(name, side, self_term=self_term),
        macro=NOTHING,
        is_body=False,
        mode="",
    )


def _method(walker: RubyWalker, node: Node) -> int:
    place, owner = walker.place, node.child_by_field_name("object")
    name, parameters = walker.text(node.child_by_field_name("name")), node.child_by_field_name("parameters")
    if not name:
        return NOTHING
    side = place.side if owner is None else place.singleton_side
    if owner is not None and (owner.type != "self" or (place.method and place.method.side == INSTANCE)):
        place = replace(place, scope=scope_of(walker, owner), mode="")
    elif place.is_foreign:
        # The block's other methods go to the same class, so the place itself is changed.
        place.scope, place.is_foreign, place.side = walker.anonymous_scope(), False, INSTANCE
        side = INSTANCE if owner is None else SINGLETON
    if name in _CATCH_ALLS:
        walker.open_scopes.add(place.scope)
    written = walker.text(parameters)
    text = f"def {walker.text(owner)}{'.' * bool(owner)}{name}{' ' * (written[:1] not in '(')}{written}"
    with walker.at(place):
        definition, members = add_method(walker, name, side, node, text, signature_of(walker, parameters))
        inner = place_of_method(walker, definition, members)
    assert inner.method
    leading = takewhile(lambda one: one.type in ("identifier", "optional_parameter"), children(parameters))
    inner.method.parameters = [walker.text(one.child_by_field_name("name") or one) for one in leading]
    for parameter in children(parameters):
        if parameter.type in ("block_parameter", "forward_parameter"):
            inner.method.block = walker.text(parameter.child_by_field_name("name"))
    if side == SINGLETON and name in _HOOKS:
        inner.method.hooked = walker.text(first_child(parameters))
    with walker.at(inner, hides_locals=True):
        bind_parameters(walker, parameters)
        inner.method.results.append(walker.visit_field(node, "body"))
    offer(walker, members, inner.method)
    return walker.term("symbol", name)


def hook_on(walker: RubyWalker, receiver: Node | None) -> str:
    """Returns the name of the hook, if a receiver is the class that a hook such as `included` is passed."""
    method = walker.place.method
    return _HOOKS[method.name] if method and method.hooked and walker.text(receiver) == method.hooked else ""


def scope_of(walker: RubyWalker, owner: Node) -> str:
    """Returns the scope for members that are added to an object from outside, as by `def Name.run`."""
    if written := written_constant(walker, owner):
        walker.visit(owner)
        return nested(walker.place.nesting, f"+{written}")
    walker.visit(owner)
    return walker.anonymous_scope()


def place_of_body(walker: RubyWalker, scope: str, holder: str) -> Place:
    """Returns the place for a block that is the body of a class. Its constants are those around it."""
    outer = walker.place
    term = walker.term("module", scope)
    return Place(term, holder, outer.nesting, scope, is_body=True, outer_call=outer.outer_call)


def open_class(
    walker: RubyWalker, written: str, kind: Literal["class", "module"], node: Node, text: str
) -> Place:
    """Defines a class or a module, and returns the place for its body, with the nesting still unchanged."""
    definition = walker.define(written, "class", node, text)
    definition.is_abstract = kind == "module"
    key = nested(walker.place.nesting, written)
    add_head(walker, Head(key, kind, definition.name))
    walker.body.scopes.append((key, definition.name, line(node)))
    return place_of_body(walker, key, definition.name)


def _class(walker: RubyWalker, node: Node) -> int:
    name, base = node.child_by_field_name("name"), first_child(node.child_by_field_name("superclass"))
    kind: Literal["class", "module"] = "module" if node.type == "module" else "class"
    written = written_constant(walker, name)
    text = f"{kind} {walker.text(name)}" + (f" < {walker.text(base)}" if base else "")
    if written:
        place = open_class(walker, written, kind, node, text)
    else:
        place = place_of_body(walker, walker.anonymous_scope(), walker.place.holder)
    if base is not None:
        with walker.at(replace(place, self_term=walker.place.self_term, is_body=False)):
            inherit(walker, base)
    if written:
        place.nesting = place.scope
    with walker.at(place, hides_locals=True):
        walker.visit_field(node, "body")
    return NOTHING


def inherit(walker: RubyWalker, base: Node) -> None:
    """Gives the current scope its superclass, which may be `Struct.new(:a)` or `Migration[7.0]`."""
    if add_record_members(walker, base):
        return
    versioned = base.child_by_field_name("object") if base.type == "element_reference" else None
    add_mixin(walker, walker.place.scope, "inherit", versioned or base)


def add_record_members(walker: RubyWalker, node: Node) -> bool:
    """Adds the superclass and the accessors that a node gives, if it is `Struct.new` or `Data.define`."""
    receiver = node.child_by_field_name("receiver")
    maker = (
        written_constant(walker, receiver).removeprefix("::"),
        walker.text(node.child_by_field_name("method")),
    )
    if receiver is None or maker not in (("Struct", "new"), ("Data", "define")):
        return False
    add_mixin(walker, walker.place.scope, "inherit", receiver)
    for argument in children(node.child_by_field_name("arguments")):
        if argument.type == "simple_symbol":
            add_attribute(walker, argument, ".".join(maker), reads=True, writes=maker[0] == "Struct")
        else:
            walker.visit(argument)
    return True


def add_attribute(walker: RubyWalker, node: Node, macro: str, reads: bool, writes: bool) -> None:
    """Defines the reader and the writer of the instance variable that a symbol names."""
    name, place = written_name(walker, node), walker.place
    if reads:
        _, members = add_method(walker, name, place.side, node, f"{macro} :{name}", READER)
        variable = walker.term("variable", f"@{name}", walker.self_in(place.scope, place.side))
        offer(walker, members, Method(name, place.side, [variable]))
    if writes:
        add_method(walker, f"{name}=", place.side, node, f"{macro} :{name}", None)


def _singleton_class(walker: RubyWalker, node: Node) -> int:
    place, owner = walker.place, node.child_by_field_name("value")
    if owner is None:
        return NOTHING
    hook = hook_on(walker, owner) or place.hook
    is_own = (
        owner.type == "self" and not place.is_foreign and (not place.method or place.method.side != INSTANCE)
    )
    scope = place.scope if is_own or hook else scope_of(walker, owner)
    inner = replace(place_of_body(walker, scope, place.holder), self_term=NOTHING, hook=hook)
    inner.side = inner.singleton_side
    with walker.at(inner, hides_locals=True):
        walker.visit_field(node, "body")
    return NOTHING


def define_constant(walker: RubyWalker, written: str, node: Node, value: Node | None) -> int:
    """Handles `NAME = value`."""
    definition = walker.define(written, "variable", node, walker.text(node).partition("\n")[0])
    key = nested(walker.place.nesting, written)
    add_head(walker, Head(key, "value", definition.name, written_constant(walker, value)))
    with walker.at(replace(walker.place, holder=definition.name)):
        term = walker.visit(value)
    walker.offered[RESULT + key].append(term)
    return term


def _constant(walker: RubyWalker, node: Node) -> int:
    if written := written_constant(walker, node):
        term = walker.constant(written)
    else:
        owner = walker.visit_field(node, "scope")
        term = walker.term("scoped", walker.text(node.child_by_field_name("name")), owner)
    walker.body.constants.append((term, walker.place.holder, line(node)))
    return term


HANDLERS = {
    "method": _method,
    "singleton_method": _method,
    "class": _class,
    "module": _class,
    "singleton_class": _singleton_class,
    "constant": _constant,
    "scope_resolution": _constant,
}
