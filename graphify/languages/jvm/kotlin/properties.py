"""Finds what a name that is not called means: a property, a Java getter or setter, a type or a package."""

from collections.abc import Iterable, Sequence

from graphify.languages.jvm.java.names import absent_nested, nested_type
from graphify.languages.jvm.source_sets import is_kotlin
from graphify.toolkit.typed.records import TypeRef
from graphify.toolkit.typed.types import Type, Value, substitute

from . import names, scopes
from .overloads import Passed, choose, receiver_bindings
from .rules import Kotlin
from .scopes import Group, Surroundings


def _looks_like_type(name: str) -> bool:
    return name[:1].isupper() and not name.isupper()


def find_bare(rules: Kotlin, around: Surroundings, name: str) -> Value:
    if value := _first_property(rules, around, scopes.bare(rules, around, name, False)):
        return value
    if type := rules.memo(names.visible_type, around.place, name, fallback=None):
        return Value(type, True)
    if _looks_like_type(name):
        type = rules.resolve(around.place, TypeRef("named", (name,)))
        # It may be a member of a receiver or a base that is not known.
        is_unsure = any(rules.has_open_ancestor(each.type) for each in around.receivers)
        return Value() if is_unsure and type.form == "missing" else Value(type, True)
    return Value(Type("namespace", name), True) if name.islower() else Value()


def find_on(rules: Kotlin, around: Surroundings, receiver: Value, name: str) -> Value:
    """Returns what `receiver.name` means."""
    place, is_package = around.place, receiver.type.form == "namespace"
    if (
        receiver.static
        and not is_package
        and (nested := nested_type(rules, rules.unalias(receiver.type), name))
    ):
        return Value(nested, True)
    if value := _first_property(rules, around, scopes.on_receiver(rules, around, receiver, name, False)):
        return value
    if is_package or (receiver.static and _looks_like_type(name)):
        return Value(names.step(rules, place.path, receiver.type, name), True)
    # The components of Java's records and annotations are methods.
    for found in rules.members(receiver.type, name):
        if found.path and found.member.parameters == () and not is_kotlin(rules.lookup, found.path):
            return Value(rules.member_type(found, found.member.type), False, found)
    holder = scopes.views_of(rules, place, receiver)[-1].type
    is_sure = holder.form == "declared" and not rules.index.imports(place.path, name)
    missing = absent_nested(rules, holder, name) if is_sure else None
    return Value(missing, True) if missing else Value()


def _first_property(rules: Kotlin, around: Surroundings, groups: Iterable[Group]) -> Value | None:
    for listed, receiver in groups:
        found = [one for one in listed if rules.is_accessible(around.place, one)]
        # The members of a type are listed nearest first, and only extensions compete.
        matches = choose(
            rules,
            around.place,
            found if receiver or not found or not found[0].member.scope.owner else found[:1],
            receiver,
            Passed(),
        )
        for match in matches[:1]:
            type = rules.member_type(match.found, match.found.member.type)
            return Value(substitute(type, receiver_bindings(rules, match)), False, match.found)
    return None


def as_assigned(rules: Kotlin, value: Value, receivers: Sequence[Value]) -> Value:
    """Returns the value with the setter in the place of a Java getter, which one of the receivers has."""
    getter = value.found
    if getter is None or getter.member.parameters is None:
        return value
    holder = next((one.type for one in receivers if rules.seen_as(one.type, getter.owner)), getter.owner)
    name = getter.member.name
    for setter in rules.members(holder, "set" + name[2 if name.startswith("is") else 3 :]):
        if len(given := rules.parameter_types(setter)) == 1 and rules.is_same_erased(given[0], value.type):
            return value._replace(found=setter)
    return value
