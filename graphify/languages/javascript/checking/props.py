"""Tells which props a component requires."""

from graphify.languages.javascript import terms
from graphify.languages.javascript.checking import members, types
from graphify.languages.javascript.checking.checker import Checker
from graphify.languages.javascript.checking.combining import texts_of
from graphify.languages.javascript.checking.signatures import parameter, signatures
from graphify.languages.javascript.checking.types import Type

# The runtime of JSX takes these for itself.
_RESERVED = frozenset({"key", "ref"})


def required_props(checker: Checker, component: terms.Term) -> list[str]:
    """Returns the props that every element of the component must give. What is unsure is left out."""
    typ = checker.cached(component, checker.home)
    if type(typ) is types.Union or members.members(checker, typ, "defaultProps"):
        return []
    if type(typ) is types.Class:
        choices = [members.member_type(checker, checker.instance_of(typ, ()), "props")]
    else:
        choices = [parameter(checker, signature, 0) for signature in signatures(checker, typ)]
    return sorted(_required_by_all(checker, choices) - _RESERVED)


def _required_by_all(checker: Checker, choices: list[Type]) -> set[str]:
    return set.intersection(*[required_members(checker, choice) for choice in choices]) if choices else set()


def required_members(checker: Checker, typ: Type) -> set[str]:
    """Returns the members that every value of the type must have."""
    if type(typ) in types.MEMBERLESS or not checker.budget.enter():
        return set()
    if type(typ) is types.Union:
        found = _required_by_all(checker, list(typ.options))
    else:
        found = {name for part in members.parts(checker, typ) for name in required_members(checker, part)}
    if type(typ) is types.Object:
        listed = checker.symbol(typ.frame.path, typ.shape.key + terms.REQUIRED)
        found.update(listed.value.names if listed and type(listed.value) is terms.Names else ())
    elif type(typ) is types.Omit:
        omitted = texts_of(typ.names)
        found = set() if omitted is None else found.difference(omitted)
    checker.budget.leave()
    return found
