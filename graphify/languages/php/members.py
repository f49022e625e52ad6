"""Reads PHP's functions, methods, properties and constants."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from graphify.model.facts import Parameter, Signature
from graphify.toolkit.typed.records import CONSTRUCTOR, NOTHING, UNWRITTEN, Formal, Member, TypeRef, within
from graphify.toolkit.typed.walker import Handler
from graphify.toolkit.walker import children, line, visit_children

from .docblocks import Docblock, docblock_of
from .records import (
    CONSTANTS,
    FUNCTIONS,
    INHERITED,
    NULL,
    SPELLING,
    UNION,
    UNTYPED,
    array_of,
    constant_key,
    documented,
    joined,
)
from .strings import refer_to_method
from .walker import PhpWalker, keywords_of

_READS_ALL_ARGUMENTS = re.compile(rb"\bfunc_(?:get_args?|num_args)\s*\(")
_YIELDS = re.compile(rb"\byield\b")


def publish(walker: PhpWalker, member: Member) -> None:
    """Publishes a member of the class that is being read."""
    owner = walker.scope.owner
    walker.interface.add_member(owner, member)
    if member.name.startswith("$"):
        walker.in_class.properties[member.name] = member.type
    if member.parameters is not None and (lower := member.name.lower()) != member.name:
        walker.interface.add_entry(f"{SPELLING}{owner} {lower}", member.name)


def _publish_overriding(walker: PhpWalker, member: Member, at: Node) -> None:
    publish(walker, member)
    if member.name != CONSTRUCTOR:
        walker.body.methods.append((member, line(at)))


# Functions.


def _function(walker: PhpWalker, node: Node) -> int:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None or not (label := walker.text(name)):
        return visit_children(walker, node)
    is_method = node.type == "method_declaration" and bool(walker.scope.owner)
    docblock, end = docblock_of(walker, node), body.start_byte if body else None
    kind, signature = "method" if is_method else "function", _signature(walker, node)
    definition = walker.define(walker.qualify(label), label, kind, node, end, signature, line(name))
    walker.definitions[definition].is_abstract = body is None
    flags = keywords_of(node) | ({"abstract"} if body is None else set())
    flags |= {"override"} if "Override" in walker.definitions[definition].decorators else set()
    with walker.inside(definition), walker.function_body() as flow:
        variables = docblock.bind_templates()
        walker.visit_field(node, "attributes")
        # The tag means what the attribute does.
        walker.decorate(definition, ["Test"] * bool(docblock.texts("test")))
        for text in docblock.texts("dataProvider", "depends"):
            for written in re.findall(r"^(?:!?(?:shallowC|c)lone\s+)?([\w\\:]+)", text):
                refer_to_method(walker, written, name)
        formals = bind_parameters(walker, node, docblock)
        declared = walker.written_type(node.child_by_field_name("return_type"))
        result = documented(next(iter(docblock.types("return")), UNWRITTEN), declared)
        walker.visit(body)
        if result == UNWRITTEN and body and not _YIELDS.search(walker.source, *body.byte_range):
            result = _common_type(list(map(walker.evident_type, flow.returned)))
            flags.add(UNTYPED)
    member = Member(label, definition, walker.scope, result, formals, variables, tuple(sorted(flags)))
    if not is_method:
        key = within(walker.scope.namespace, label).lower()
        walker.interface.add_member(FUNCTIONS, replace(member, name=key), everywhere=True)
    elif label.lower() == "__construct":
        publish(walker, replace(member, name=CONSTRUCTOR))
        _promoted_properties(walker, node, formals)
    else:
        _publish_overriding(walker, member, name)
    return NOTHING


def _common_type(types: list[TypeRef]) -> TypeRef:
    """Returns the type of what has none written, given those of all its values."""
    is_known = UNWRITTEN not in types and any(one != NULL for one in types)
    return joined(UNION, types) if is_known else UNWRITTEN


def parameters_of(function: Node) -> list[Node]:
    listed = children(function.child_by_field_name("parameters"))
    return [one for one in listed if one.type.endswith("_parameter")]


def name_of(walker: PhpWalker, variable: Node) -> str:
    """Returns the name of a parameter or a property, without its `$`."""
    return walker.text(variable.child_by_field_name("name")).lstrip("&$ ")


def _signature(walker: PhpWalker, node: Node) -> Signature:
    parameters = [
        Parameter(
            name_of(walker, one),
            "variadic" if one.type == "variadic_parameter" else "positional",
            one.child_by_field_name("default_value") is not None,
            walker.one_line(one.child_by_field_name("type")),
        )
        for one in parameters_of(node)
    ]
    if parameters and parameters[-1].kind == "variadic":
        # It also collects the named arguments that no other parameter takes.
        parameters.append(Parameter(parameters[-1].name, "keywords", True))
    elif _READS_ALL_ARGUMENTS.search(walker.source, *node.byte_range):
        parameters.append(Parameter("...", "variadic"))
    return Signature(tuple(parameters), walker.one_line(node.child_by_field_name("return_type")))


def bind_parameters(walker: PhpWalker, function: Node, docblock: Docblock) -> tuple[Formal, ...]:
    """Declares the parameters of the function that was just opened, and returns their records."""
    described, formals = docblock.variables("param"), []
    for parameter in parameters_of(function):
        name, is_variadic = name_of(walker, parameter), parameter.type == "variadic_parameter"
        walker.visit_field(parameter, "attributes")
        walker.visit_field(parameter, "default_value")
        by_docblock = described.get(name, UNWRITTEN)
        if parameter.type == "property_promotion_parameter":
            by_docblock = next(iter(docblock_of(walker, parameter).types("var")), by_docblock)
        type = documented(by_docblock, walker.field_type(parameter))
        formals.append(Formal(type, variadic=is_variadic))
        walker.assign(name, value := walker.typed(array_of(type) if is_variadic else type))
        is_vague = type in (UNWRITTEN, array_of()) and not is_variadic
        if is_vague and function.type == "method_declaration" and walker.in_class.has_bases:
            operator = INHERITED + walker.text(function.child_by_field_name("name"))
            walker.flow.variables[name] = walker.emit("operator", operator, [value], count=len(formals) - 1)
    return tuple(formals)


# Properties.


def _promoted_properties(walker: PhpWalker, constructor: Node, formals: tuple[Formal, ...]) -> None:
    for parameter, formal in zip(parameters_of(constructor), formals, strict=True):
        if parameter.type == "property_promotion_parameter" and (label := name_of(walker, parameter)):
            name = walker.qualify(f"${label}")
            if name not in walker.definitions:
                walker.define(name, label, "variable", parameter)
                flags = tuple(sorted(keywords_of(parameter)))
                member = Member(f"${label}", name, walker.scope, formal.type, flags=flags)
                _publish_overriding(walker, member, parameter)
                with walker.inside(name):
                    _hooks(walker, parameter, formal.type)


def _properties(walker: PhpWalker, node: Node) -> int:
    described = docblock_of(walker, node).variables("var")
    for element in [one for one in children(node) if one.type == "property_element"]:
        label, value = name_of(walker, element), element.child_by_field_name("default_value")
        end = value.start_byte if value else element.end_byte
        name = walker.define(walker.qualify(f"${label}"), label, "variable", node, end, line=line(element))
        with walker.inside(name):
            walker.visit_field(node, "attributes")
            type = documented(described.get(label, described.get("", UNWRITTEN)), walker.field_type(node))
            initial = walker.visit(value)
            walker.note_value(value)
            _hooks(walker, node, type)
        member = Member(f"${label}", name, walker.scope, type, flags=tuple(sorted(keywords_of(node))))
        walker.body.methods.append((member, line(element)))
        if type != UNWRITTEN:
            publish(walker, member)
        else:
            walker.in_class.untyped.append(member)
            first = walker.evident_type(initial) if value else NULL
            walker.in_class.assigned.setdefault(member.name, []).append(first)
    return NOTHING


def publish_untyped_properties(walker: PhpWalker) -> None:
    """Publishes each property that has no written type, with that of all that its class assigns to it."""
    for member in walker.in_class.untyped:
        publish(walker, replace(member, type=_common_type(walker.in_class.assigned[member.name])))


def _hooks(walker: PhpWalker, node: Node, type: TypeRef) -> None:
    for hook in [
        one for part in children(node) if part.type == "property_hook_list" for one in children(part)
    ]:
        with walker.function_body():
            walker.assign("value", walker.typed(type))
            bind_parameters(walker, hook, Docblock(walker, None))
            walker.visit_field(hook, "body")


# Constants.


def _constants(walker: PhpWalker, node: Node) -> int:
    described = next(iter(docblock_of(walker, node).types("var")), UNWRITTEN)
    for element in [one for one in children(node) if one.type == "const_element"]:
        if len(parts := children(element)) == 2:
            label, end = walker.text(parts[0]), parts[1].start_byte
            name = walker.define(walker.qualify(label), label, "variable", node, end, line=line(element))
            with walker.inside(name):
                walker.visit_field(node, "attributes")
                type = documented(described, walker.field_type(node))
                walker.visit(parts[1])
                walker.note_value(parts[1])
            if walker.scope.owner:
                flags = ("static", *sorted(keywords_of(node)))
                _publish_overriding(walker, Member(label, name, walker.scope, type, flags=flags), element)
            else:
                publish_constant(walker, within(walker.scope.namespace, label), name, type)
    return NOTHING


def publish_constant(walker: PhpWalker, qualified: str, definition: str, type: TypeRef = UNWRITTEN) -> None:
    member = Member(constant_key(qualified), definition, walker.scope, type)
    walker.interface.add_member(CONSTANTS, member, everywhere=True)


def _enum_case(walker: PhpWalker, node: Node) -> int:
    name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    if name and (label := walker.text(name)):
        definition = walker.define(walker.qualify(label), label, "variable", node, line=line(name))
        publish(walker, Member(label, definition, walker.scope, walker.in_class.own, flags=("static",)))
        with walker.inside(definition):
            walker.visit_field(node, "attributes")
            walker.visit(value)
    return NOTHING


HANDLERS: dict[str, Handler] = {
    "function_definition": _function,
    "method_declaration": _function,
    "property_declaration": _properties,
    "const_declaration": _constants,
    "enum_case": _enum_case,
}
