"""Finds what a call resolves to, or else where it ends."""

from collections.abc import Iterable, Iterator, Sequence

from graphify.model.ids import Target, external, placeholder, symbol_id
from graphify.toolkit.typed.records import CONSTRUCTOR, Member, Scope, TypeRef
from graphify.toolkit.typed.types import NO, UNKNOWN, Callee, Found, Match, Type, Value

from . import names, scopes
from .overloads import Passed, argument_fit, choose
from .records import EXTENSION_FUNCTION
from .rules import Kotlin, is_function
from .scopes import Group, Surroundings

# Stands for the call of a value of a function type, which is its owner. What then runs is not known.
FUNCTION_VALUE = Member("invoke", "", Scope(), parameters=())


def first_fitting(
    rules: Kotlin, around: Surroundings, groups: Iterable[Group], passed: Passed
) -> Callee | None:
    """Returns what the first group with a fit gives: a function, a constructor or a property's value."""
    for found, receiver in groups:
        found = [one for one in found if rules.is_accessible(around.place, one)]
        functions = [one for one in found if one.member.parameters is not None]
        if matches := choose(rules, around.place, functions, receiver, passed):
            return _callee_of(matches)
        properties = [one for one in found if one.member.parameters is None]
        for match in choose(rules, around.place, properties, receiver, Passed()):
            type = rules.member_type(match.found, match.found.member.type)
            if callee := invoked(rules, around, type, passed):
                return callee._replace(through=match.found)
    return None


def invoked(rules: Kotlin, around: Surroundings, type: Type, passed: Passed) -> Callee | None:
    """Returns what runs when a value is called, or None if it is not known to be callable so."""
    if type.form == "unknown":
        return None
    members = [one for one in rules.members(type, "invoke") if one.member.parameters is not None]
    function = None if members else next(filter(is_function, rules.ancestors(type)), None)
    if function is None:
        extensions = scopes.extensions(rules, around._replace(functions=()), type, "invoke")
        groups = [Group([one for one in members if not one.member.receiver]), *extensions]
        callable_groups = [
            one._replace(found=[f for f in one.found if f.member.parameters is not None]) for one in groups
        ]
        return first_fitting(rules, around, callable_groups, passed)
    parameters = function.arguments[:-1]
    # The receiver of a function type may be passed first, or be in scope.
    if function.name == EXTENSION_FUNCTION and len(parameters) == len(passed.types) + 1:
        parameters = parameters[1:]
    is_fit = len(parameters) == len(passed.types) and all(
        argument_fit(rules, *pair) != NO for pair in zip(passed.types, parameters, strict=True)
    )
    return Callee([Match(Found(FUNCTION_VALUE, "", function), parameters)]) if is_fit else None


def find_bare(rules: Kotlin, around: Surroundings, name: str, passed: Passed) -> Callee:
    if callee := first_fitting(rules, around, scopes.bare(rules, around, name, True), passed):
        return callee
    place = around.place
    type = rules.resolve(place, TypeRef("named", (name,))) if name[:1].isupper() else UNKNOWN
    is_unsure = any(rules.has_open_ancestor(each.type) for each in around.receivers)
    if type.form == "declared":
        return _through_class(rules, around, type, passed)
    unfit = _unfit(rules, around, scopes.bare(rules, around, name, True))
    for imported in rules.index.imports(place.path, name):
        if not names.imported_members(rules, place.path, imported):
            return Callee(absent=names.absent_import(rules, place.path, imported))
        if is_unsure:
            return imported_extension(rules, around, name, passed)
        return Callee(absent=unfit or names.absent_import(rules, place.path, imported))
    sources = names.unseen_sources(rules, place.path)
    if is_unsure:
        holders = [each.type for each in around.receivers if rules.has_open_ancestor(each.type)]
        return Callee(
            absent=rules.absent_member(holders[0], name) if len(holders) == 1 and not sources else None
        )
    if unfit or names.is_script(rules, place.path):
        return Callee(absent=unfit)
    if type.form != "unknown":
        return Callee(made=type)
    if sources:
        return Callee(absent=external(rules.language, f"{sources[0]}.{name}") if len(sources) == 1 else None)
    holder = next((each.type for each in around.receivers if each.type.form == "declared"), None)
    if holder:
        return Callee(absent=rules.absent_member(holder, name))
    return Callee(absent=names.absent_from_package(rules, place.path, place.scope.namespace, name))


def imported_extension(rules: Kotlin, around: Surroundings, name: str, passed: Passed) -> Callee:
    """Resolves a call on a receiver of unknown type, if the file imports an extension by that very name."""
    imports = rules.index.imports(around.place.path, name)
    found = [one for each in imports for one in names.imported_members(rules, around.place.path, each)]
    functions = [one for one in found if one.member.receiver and one.member.parameters is not None]
    # With another import of the name, the receiver would have to decide.
    is_only = all(names.imported_members(rules, around.place.path, each) for each in imports)
    return Callee(choose(rules, around.place, functions, UNKNOWN, passed) if is_only else ())


def find_on(rules: Kotlin, around: Surroundings, receiver: Value, name: str, passed: Passed) -> Callee:
    """Resolves `receiver.name(...)`."""
    if name == "invoke" and not receiver.static and (callee := invoked(rules, around, receiver.type, passed)):
        return callee
    if callee := first_fitting(
        rules, around, _with_function_properties(rules, around, receiver, name), passed
    ):
        return callee
    place, type = around.place, receiver.type
    if receiver.static and name[:1].isupper():
        nested = names.step(rules, place.path, type, name)
        if nested.form == "declared":
            return _through_class(rules, around, nested, passed)
        if nested.form in ("outside", "missing"):
            return Callee(made=nested)
    if type.form == "namespace":
        is_known = names.is_project_package(rules, type.name)
        return Callee(
            absent=names.absent_from_package(rules, place.path, type.name, name) if is_known else None
        )
    for imported in rules.index.imports(place.path, name):
        if not names.imported_members(rules, place.path, imported):
            return Callee(absent=names.absent_import(rules, place.path, imported))
    holder = scopes.views_of(rules, place, receiver)[-1].type
    # An extension in scope may be for one of the bases that are not known.
    extensions = (one for group in scopes.extensions(rules, around, holder, name) for one in group.found)
    if rules.has_open_ancestor(holder) and any(one.path for one in extensions):
        return Callee()
    return Callee(absent=rules.absent_member(holder, name))


def _with_function_properties(
    rules: Kotlin, around: Surroundings, receiver: Value, name: str
) -> Iterator[Group]:
    """Yields the groups of `receiver.name(...)`, and then properties in scope such as `name: A.() -> B`."""
    yield from scopes.on_receiver(rules, around, receiver, name, True)
    for found, extended in scopes.bare(rules, around, name, False) if not receiver.static else ():
        types = [
            (one, rules.member_type(one, one.member.type)) for one in found if one.member.parameters is None
        ]
        yield Group([one for one, type in types if type.name == EXTENSION_FUNCTION], extended)


def _through_class(rules: Kotlin, around: Surroundings, type: Type, passed: Passed) -> Callee:
    """Resolves `A(...)` where no constructor fits: to the `invoke` of an object, or to a placeholder."""
    for view in scopes.views_of(rules, around.place, Value(type, True))[1:]:
        if callee := invoked(rules, around, view.type, passed):
            return callee
    label = type.definition.rpartition(".")[2]
    is_sure = not rules.is_open(type) and not rules.has_flag(type, "interface")
    return Callee(
        made=type, absent=placeholder(symbol_id(type.path, f"{type.definition}.{label}")) if is_sure else None
    )


def _unfit(rules: Kotlin, around: Surroundings, groups: Iterable[Group]) -> Target | None:
    """Returns the placeholder for a call of a name whose functions all take other arguments."""
    for found, receiver in groups:
        for one in found if receiver is None else ():
            if one.path and one.member.parameters is not None and rules.is_accessible(around.place, one):
                return placeholder(symbol_id(one.path, one.member.definition.rpartition("(")[0]))
    return None


def find_referenced(
    rules: Kotlin, around: Surroundings, receiver: Value | None, name: str, given: Sequence[Type] | None
) -> Callee:
    """Resolves `::f` or `a::f`. The types that its context will pass it, if known, choose the overload."""
    if receiver is None:
        return _referenced(rules, around, scopes.bare(rules, around, name, True), given) or Callee()
    type = receiver.type
    if type.form == "unknown":
        return Callee()
    callee = None
    if receiver.static and type.form != "namespace" and not rules.has_flag(type, "object"):
        # `A::f` takes an instance first.
        groups = scopes.on_receiver(rules, around, Value(type), name, True)
        callee = _referenced(rules, around, groups, given and given[1:])
    callee = callee or _referenced(
        rules, around, scopes.on_receiver(rules, around, receiver, name, True), given
    )
    return callee or Callee(absent=None if rules.members(type, name) else rules.absent_member(type, name))


def _referenced(
    rules: Kotlin, around: Surroundings, groups: Iterable[Group], given: Sequence[Type] | None
) -> Callee | None:
    for listed, receiver in groups:
        found = [one for one in listed if rules.is_accessible(around.place, one)]
        matches = [] if given is None else choose(rules, around.place, found, receiver, Passed(given))
        for one in found if not matches else ():
            unknown = Passed([UNKNOWN] * len(one.member.parameters or ()))
            matches += choose(rules, around.place, [one], receiver, unknown)
        if matches:
            return _callee_of(matches)
    return None


def _callee_of(matches: Sequence[Match]) -> Callee:
    is_made = all(match.found.member.name == CONSTRUCTOR for match in matches)
    return Callee(matches, matches[0].found.owner if is_made else None)
