"""Lists what a name can mean, in Kotlin's order: members, then extensions, for each receiver in scope."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from graphify.languages.jvm.java.names import nested_type
from graphify.languages.jvm.source_sets import is_kotlin
from graphify.toolkit.typed.records import CONSTRUCTOR, UNWRITTEN, Formal, Member, Scope, TypeRef
from graphify.toolkit.typed.types import Found, Place, Type, Value

from . import names
from .rules import Kotlin

_NO_GROUPS: tuple[list[Found], ...] = ()
_NO_VALUES: tuple[Value, ...] = ()


class Group(NamedTuple):
    """Members that compete. The first group with one that fits wins."""

    found: Sequence[Found]
    # What they are called on, if they are extensions.
    receiver: Type | None = None


class Surroundings(NamedTuple):
    """What is in scope at an expression."""

    place: Place
    # The implicit receivers, innermost first. A static one has only static members, and one may be unknown.
    receivers: Sequence[Value]
    # The local functions of the name in question.
    functions: Sequence[Found] = ()


def receivers_around(rules: Kotlin, place: Place) -> tuple[Value, ...]:
    """Returns the receivers that the classes around a place give it."""
    return rules.memo(_receivers_around, place, fallback=_NO_VALUES) if place.scope.owner else ()


def _receivers_around(rules: Kotlin, place: Place) -> tuple[Value, ...]:
    found, has_instance = list[Value](), True
    for around in rules.enclosing(place):
        is_instance = has_instance or rules.has_flag(around, "object")
        found.append(Value(around, not is_instance))
        companions = [
            names.companion_of(rules, each)
            for each in rules.ancestors(around)
            if each == around or not rules.has_flag(each, "interface")
        ]
        found += [Value(each) for each in companions if each]
        has_instance = has_instance and rules.has_flag(around, "inner")
    return tuple(dict.fromkeys(found))


def views_of(rules: Kotlin, place: Place, receiver: Value) -> list[Value]:
    """Returns what a receiver stands for. The name of a class is its static members, and its companion."""
    type = rules.on_platform(place.path, rules.unalias(receiver.type))
    if not receiver.static:
        return [Value(type)]
    instance = type if rules.has_flag(type, "object") else names.companion_of(rules, type)
    return [Value(type, True), *([Value(instance)] if instance else [])]


def top_level(rules: Kotlin, place: Place, name: str) -> tuple[list[Found], ...]:
    return rules.memo(names.top_level, place.path, place.scope.namespace, name, fallback=_NO_GROUPS)


def on_receiver(
    rules: Kotlin, around: Surroundings, receiver: Value, name: str, is_call: bool
) -> Iterator[Group]:
    """Yields what `receiver.name` can mean."""
    if receiver.type.form == "namespace":
        found = names.members_of_package(rules, receiver.type.name, name)
        is_made = is_call and (
            not found or names.type_in_package(rules, around.place.path, receiver.type.name, name)
        )
        made = (
            constructors(rules, names.step(rules, around.place.path, receiver.type, name)) if is_made else []
        )
        yield Group(_plain(found, is_call) + made)
        return
    views = views_of(rules, around.place, receiver)
    for view in views:
        yield Group(_members(rules, view, name, is_call))
        if is_call and name[:1].isupper() and (nested := nested_type(rules, view.type, name)):
            yield Group(constructors(rules, nested))
    for view in views:
        if not view.static:
            yield from extensions(rules, around, view.type, name, is_call)


def bare(rules: Kotlin, around: Surroundings, name: str, is_call: bool) -> Iterator[Group]:
    """Yields what a name with no receiver can mean."""
    yield Group(_plain(around.functions))
    for receiver in around.receivers:
        if receiver.type.form != "unknown":
            yield Group(_members(rules, receiver, name, is_call))
            if not receiver.static:
                yield from extensions(rules, around, receiver.type, name, is_call)
    type = rules.memo(names.visible_type, around.place, name, fallback=None) if is_call else None
    made = constructors(rules, type) if type else []
    # A function may go by the name of a class. One of the library's loses to a class from elsewhere.
    hides_library = bool(
        type and made and type.form != "builtin" and type.name not in rules.library_of(type.name)
    )
    for group in top_level(rules, around.place, name):
        if found := _plain(group, is_call):
            yield Group(found + made if found[0].path else [] if hides_library else found)
    yield Group(made)


def extensions(
    rules: Kotlin, around: Surroundings, type: Type, name: str, is_call: bool = True
) -> Iterator[Group]:
    """Yields the extensions of a name that are in scope, whatever they extend."""
    inside = (rules.members(each.type, name) for each in around.receivers if not each.static)
    for groups in ([around.functions], inside, top_level(rules, around.place, name)):
        for group in groups:
            found = [
                one for one in group if one.member.receiver and (is_call or one.member.parameters is None)
            ]
            if found:
                yield Group(found, type)


def _plain(members: Sequence[Found], is_call: bool = True) -> list[Found]:
    """Returns those that are no extensions. Where there is no call, functions do not count."""
    return [
        one for one in members if one.member.receiver is None and (is_call or one.member.parameters is None)
    ]


def _members(rules: Kotlin, receiver: Value, name: str, is_call: bool) -> list[Found]:
    found = _plain(rules.members(receiver.type, name), is_call)
    if not is_call and not any("public" in one.member.flags or not one.path for one in found):
        found += getters(rules, receiver.type, name)
    return [one for one in found if "static" in one.member.flags] if receiver.static else found


def getters(rules: Kotlin, type: Type, name: str) -> list[Found]:
    """Returns the methods that make a property to Kotlin: `getName()` makes `name`, and `getURL()` `url`."""
    if not name[:1].islower():
        return []
    start = next((at for at, letter in enumerate(name) if not letter.islower()), len(name))
    spellings = [name] * name.startswith("is") + [f"get{name[:at].upper()}{name[at:]}" for at in (1, start)]
    return [
        found
        for spelling in dict.fromkeys(spellings)
        for found in rules.members(type, spelling)
        if found.member.parameters == () and not found.member.receiver and "static" not in found.member.flags
    ]


def constructors(rules: Kotlin, named: Type) -> list[Found]:
    """Returns the ways to make an instance. The type's variables become each one's own, to be inferred."""
    type = rules.unalias(named)
    if type.form in ("unknown", "namespace") or rules.has_flag(type, "object"):
        return []
    declaration, members = rules.declaration(type), [one.member for one in rules.constructors(type)]
    variables = declaration.variables if declaration and not type.arguments else ()
    if rules.has_flag(type, "interface"):
        # `Runnable { }` makes one of a lambda.
        own = TypeRef("local" if type.path else "outside", (type.definition or type.name,), variables)
        members = [_unwritten_constructor(Formal(own))] if rules.function_of(type) else []
    elif not members:
        takes_nothing = is_kotlin(rules.lookup, type.path) and not rules.is_open(type)
        members = [_unwritten_constructor(*[Formal(UNWRITTEN, variadic=True)] * (not takes_nothing))]
    return [Found(replace(one, variables=(*variables, *one.variables)), type.path, type) for one in members]


def _unwritten_constructor(*parameters: Formal) -> Member:
    return Member(CONSTRUCTOR, "", Scope(), parameters=parameters, flags=("public",))
