"""Matches a call's arguments, which may be named, left out, variadic or trailing, with parameters."""

from collections.abc import Sequence
from typing import NamedTuple

from graphify.languages.jvm.source_sets import seen_from
from graphify.toolkit.typed.overloads import LAMBDA, fit, infer, winners
from graphify.toolkit.typed.records import ARRAY, CONSTRUCTOR, Formal
from graphify.toolkit.typed.types import (
    CONVERTED,
    MAYBE,
    NO,
    UNKNOWN,
    WIDENED,
    WITH_CONVERSION,
    WITH_SPREADING,
    WITHOUT_CONVERSION,
    Bindings,
    Found,
    Match,
    Place,
    Type,
    builtin,
)

from .records import EXTENSION_FUNCTION, TRAILING, UNLISTED
from .rules import Kotlin, is_function

# The slot of a named argument for a function whose parameters have no known names.
_ANY_SLOT = -1


class Passed(NamedTuple):
    """The types of a call's arguments, and the names of the last ones."""

    types: Sequence[Type] = ()
    keywords: Sequence[str] = ()
    # How many type arguments are written.
    type_count: int = 0


def choose(
    rules: Kotlin, place: Place, found: Sequence[Found], receiver: Type | None, passed: Passed
) -> list[Match]:
    """Returns the one match that wins, or else all that might. `receiver` is that of extensions."""
    possible = [match for one in found if (match := _match(rules, place, one, receiver, passed))]
    if len(possible) < 2:
        return possible
    # Several modules or platforms may declare the very same function.
    files: dict[tuple[str, ...], dict[str, Sequence[str]]] = {}
    for match in possible:
        files.setdefault(_shape(match), {})[match.found.path] = match.found.member.flags
    seen = {
        shape: seen_from(place.path, flags) if len(flags) > 1 else flags for shape, flags in files.items()
    }
    return winners(rules, [match for match in possible if match.found.path in seen[_shape(match)]])


def receiver_bindings(rules: Kotlin, match: Match) -> Bindings:
    """Returns what the receiver of an extension says of its type variables. The others are UNKNOWN."""
    bindings = {variable.parts[0]: UNKNOWN for variable in match.found.member.variables}
    if bindings and match.found.member.receiver:
        infer(rules, match.parameters[-1], match.receiver, bindings)
    return bindings


def _shape(match: Match) -> tuple[str, ...]:
    member = match.found.member
    return (member.scope.namespace, member.definition) if match.found.path else ()


def _match(rules: Kotlin, place: Place, found: Found, receiver: Type | None, passed: Passed) -> Match | None:
    formals = found.member.parameters or ()
    slots = slots_of(formals, passed)
    if passed.type_count and found.member.name != CONSTRUCTOR and found.path and not found.member.variables:
        return None
    if slots is None or not _is_complete(rules, found, slots):
        return None
    extended = rules.member_type(found, found.member.receiver) if found.member.receiver else UNKNOWN
    receiver_fit = NO if receiver is None else argument_fit(rules, receiver, extended)
    if receiver and (
        receiver_fit in (NO, CONVERTED)
        or (receiver_fit == MAYBE and not _is_meant(rules, place, found, receiver))
    ):
        return None
    types, first_named = rules.parameter_types(found), len(passed.types) - len(passed.keywords)
    parameters = [UNKNOWN if slot == _ANY_SLOT else types[slot] for slot in slots]
    for at in range(first_named, len(slots)):
        if slots[at] != _ANY_SLOT and formals[slots[at]].variadic and passed.types[at].name == ARRAY:
            parameters[at] = builtin(ARRAY, parameters[at])
    fits = [argument_fit(rules, *pair) for pair in zip(passed.types, parameters, strict=True)]
    if NO in fits:
        return None
    is_variadic = any(formal.variadic for formal in formals)
    phase = WITH_SPREADING if is_variadic else WITH_CONVERSION if CONVERTED in fits else WITHOUT_CONVERSION
    if receiver is None:
        return Match(found, parameters, fits, phase)
    return Match(found, [*parameters, extended], [*fits, receiver_fit], phase, receiver)


def _is_meant(rules: Kotlin, place: Place, extension: Found, receiver: Type) -> bool:
    """Tells whether a file shows that it uses an extension, where the receiver's type does not settle it."""
    is_imported = bool(extension.path and rules.index.imports(place.path, extension.member.name))
    return is_imported or (extension.path == place.path and receiver.form != "unknown")


def slots_of(formals: Sequence[Formal], passed: Passed) -> list[int] | None:
    """Returns the position of the parameter that each argument goes to, or None if one has none."""
    listed, slots, position = [formal.name for formal in formals], list[int](), 0
    for keyword in [*[""] * (len(passed.types) - len(passed.keywords)), *passed.keywords]:
        if keyword == TRAILING:
            slot = len(formals) - 1
            if slot < 0 or (slot in slots and not formals[slot].variadic):
                return None
        elif keyword in listed and keyword:
            slot = listed.index(keyword)
        elif keyword:
            if any(listed) or not formals:
                return None
            slots.append(_ANY_SLOT)
            continue
        elif (slot := position) >= len(formals):
            return None
        position = slot if formals[slot].variadic and not keyword else slot + 1
        slots.append(slot)
    return slots


def _is_complete(rules: Kotlin, found: Found, slots: Sequence[int]) -> bool:
    """Tells whether every parameter gets a value. An override has the defaults of what it overrides."""
    member = found.member
    lacking = [
        at
        for at, one in enumerate(member.parameters or ())
        if not (one.optional or one.variadic or at in slots)
    ]
    if len(lacking) <= slots.count(_ANY_SLOT):
        return True
    if "override" not in member.flags and "actual" not in member.flags:
        return False
    above = [far for each in rules.ancestors(found.owner)[1:] for far in rules.own_members(each, member.name)]
    sources = [far.member.parameters or () for far in above if rules.hides(found, far)]
    return not sources or any(all(formals[at].optional for at in lacking) for formals in sources)


def argument_fit(rules: Kotlin, argument: Type, parameter: Type) -> int:
    """Returns what `fit` does, by Kotlin's rules for lambdas and with regard to type arguments."""
    if argument.name.startswith(LAMBDA):
        return _lambda_fit(rules, argument.name.removeprefix(LAMBDA), rules.erase(parameter))
    result = fit(rules, argument, parameter)
    if result > WIDENED or parameter.form not in ("declared", "outside") or not parameter.arguments:
        return result
    seen = rules.seen_as(argument, parameter)
    for ours, theirs in zip(seen.arguments if seen else (), parameter.arguments, strict=False):
        is_open = "variable" in (ours.form, theirs.form)
        if not is_open and fit(rules, ours, theirs) == NO and fit(rules, theirs, ours) == NO:
            return NO
    return result


def _lambda_fit(rules: Kotlin, count: str, parameter: Type) -> int:
    function = rules.function_of(parameter)
    if function is None:
        is_known = parameter.form == "builtin" or rules.declaration(parameter) is not None
        return WIDENED if parameter == rules.top else NO if is_known else MAYBE
    wanted = len(function) - 1 - (parameter.name == EXTENSION_FUNCTION)
    if count and wanted not in ((0, 1) if int(count) == UNLISTED else (int(count),)):
        return NO
    return WIDENED if is_function(parameter) else CONVERTED
