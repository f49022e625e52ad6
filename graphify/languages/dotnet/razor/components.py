"""Finds the component that a tag names, and the types that it passes to the code inside the tag."""

from typing import NamedTuple

from graphify.toolkit.spelling import capitalized
from graphify.toolkit.typed.overloads import infer
from graphify.toolkit.typed.records import NOTHING, Expression, within
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import UNKNOWN, Found, Place, Type, Value, substitute

from ..csharp import web_types
from ..csharp.conversions import is_interface, outside, present
from ..csharp.evaluator import CSharpEvaluator
from ..csharp.names import namespace_levels
from ..csharp.namesakes import declared_type
from ..csharp.records import PARAMETER, with_arity
from . import records

_ARITIES = range(4)
_FRAGMENTS = ("RenderFragment", "RenderFragment$1")


class Parameter(NamedTuple):
    """A parameter of a component."""

    type: Type
    # None for one of Blazor's own components.
    found: Found | None


def component_named(rules: Rules, place: Place, name: str) -> Type:
    """Returns the component that a tag means: one of the project's, one of Blazor's own, or UNKNOWN.

    Unlike a name in code, a tag is not hidden by a namespace or by a type that is no component.
    """
    return rules.memo(_component_named, place, name, fallback=UNKNOWN)


def _component_named(rules: Rules, place: Place, name: str) -> Type:
    levels = namespace_levels(rules, place)
    for namespace in dict.fromkeys(each for level in levels for each in (level.namespace, *level.opened)):
        for arity in _ARITIES:
            found = declared_type(rules, place.path, within(namespace, with_arity(name, arity)))
            if found and found.form == "declared" and _may_be_component(rules, found):
                return found
    entries = (web_types.entry_named(with_arity(name, arity)) for arity in _ARITIES)
    built_in = next((each for each in entries if each and "component" in each.flags), None)
    return web_types.web_type(built_in.qualified) if built_in else UNKNOWN


def _may_be_component(rules: Rules, type: Type) -> bool:
    """Tells whether a class implements `IComponent`, or has a base class from a package, which may do so."""
    opaque = [
        each for each in rules.ancestors(type) if each.form != "declared" and not rules.declaration(each)
    ]
    return any(each.name == "IComponent" or not is_interface(rules, each) for each in opaque)


def parameter_of(rules: Rules, place: Place, component: Type, name: str) -> Parameter | None:
    """Returns the parameter that an attribute sets. As at run time, `class` sets `Class`."""
    for spelling in dict.fromkeys([name, capitalized(name)]):
        for found in rules.members(component, spelling):
            if PARAMETER in found.member.flags:
                return Parameter(rules.member_type(found, found.member.type), found)
        for listed in web_types.members(rules, place, component, spelling):
            if listed.member.parameters is None:
                return Parameter(listed.type_of(listed.member.type), None)
    return None


def variables_of(rules: Rules, component: Type) -> list[str]:
    declaration = rules.declaration(component) or web_types.entry_named(component.definition or "?")
    return [each.parts[0] for each in declaration.variables] if declaration else []


class RazorEvaluator(CSharpEvaluator):
    """The value of a tag is an instance of its component, or the fragment that it stands for."""

    def evaluate(self, index: int) -> Value:
        expression = self.expressions[index]
        if expression.operation != "operator":
            return super().evaluate(index)
        if expression.name.startswith(records.TAG):
            fragment = self.fragment(expression)
            return Value(fragment.type if fragment else self._instance(expression))
        if expression.name.startswith(records.SLOT):
            type = self._slot(expression, expression.name.removeprefix(records.SLOT))
            return Value(outside("Action$1", *type.arguments) if type.name == "EventCallback$1" else type)
        if expression.name in (records.CONTEXT, records.INHERITED_CONTEXT):
            type = self.value(expression.operands[0]).type
            if type.name not in _FRAGMENTS and expression.name == records.CONTEXT:
                type = self._slot(expression, "ChildContent")
            passes = type.name == "RenderFragment$1" and type.arguments
            return Value(type.arguments[0] if passes else self.value(expression.operands[1]).type)
        return super().evaluate(index)

    def component(self, tag: Expression) -> Type:
        """Returns the component that a tag names, without type arguments."""
        return component_named(self.rules, self.places[tag.origin], tag.name.removeprefix(records.TAG))

    def fragment(self, tag: Expression) -> Parameter | None:
        """Returns the parameter of the component around a tag, if the tag gives the content for it."""
        if tag.operands[0] == NOTHING:
            return None
        outer, name = self.value(tag.operands[0]).type, tag.name.removeprefix(records.TAG)
        found = parameter_of(self.rules, self.places[tag.origin], outer, name)
        return found if found and found.type.name in _FRAGMENTS else None

    def _slot(self, expression: Expression, name: str) -> Type:
        component = self.value(expression.operands[0]).type
        found = parameter_of(self.rules, self.places[expression.origin], component, name)
        return present(found.type) if found else UNKNOWN

    def _instance(self, tag: Expression) -> Type:
        """Returns a tag's component, with the type arguments that its attributes name or imply."""
        component = self.component(tag)
        variables = variables_of(self.rules, component)
        if not variables:
            return component
        generic = component.of(tuple(Type("variable", name) for name in variables))
        bindings = dict.fromkeys(variables, UNKNOWN)
        for name, operand in zip(tag.keywords, tag.operands[1:], strict=True):
            value = self.value(operand)
            if value.static and value.type.form != "namespace":
                # The table of Blazor's own components does not keep the names of type variables.
                bindings[name if name in bindings else variables[0]] = value.type
            elif parameter := parameter_of(self.rules, self.places[tag.origin], generic, name):
                infer(self.rules, parameter.type, value.type, bindings)
        return substitute(generic, bindings)
