"""Says why a call fits none of the functions of its name, whatever the types of its arguments are."""

from collections.abc import Iterable, Sequence

from graphify.model.ids import symbol_id
from graphify.model.links import Misfit
from graphify.toolkit.typed.records import Formal, argument_counts
from graphify.toolkit.typed.types import UNKNOWN, Found

from .overloads import Passed, choose, slots_of
from .rules import Kotlin
from .scopes import Group, Surroundings


def misfit_among(
    rules: Kotlin, around: Surroundings, groups: Iterable[Group], passed: Passed
) -> Misfit | None:
    """Returns the misfit of a call with the nearest of the project's functions that it could mean."""
    for listed, receiver in groups:
        functions = [
            one
            for one in listed
            if one.path and one.member.definition and one.member.parameters is not None
            if rules.is_accessible(around.place, one)
            if choose(rules, around.place, [one], receiver, Passed([UNKNOWN] * len(one.member.parameters)))
        ]
        if functions:
            closest = min(functions, key=lambda one: abs(len(_formals(one)) - len(passed.types)))
            counts = tuple(dict.fromkeys([argument_counts(_formals(one)) for one in functions]))
            problem = "" if functions[1:] and not passed.keywords else _problem(_formals(closest), passed)
            return Misfit(symbol_id(closest.path, closest.member.definition), counts, problem=problem)
    return None


def _formals(function: Found) -> Sequence[Formal]:
    return function.member.parameters or ()


def _problem(formals: Sequence[Formal], passed: Passed) -> str:
    """Returns the reason in terms of names. It is empty if counting says it all."""
    names = [one.name for one in formals]
    if unknown := [each for each in passed.keywords if each.isidentifier() and each not in names]:
        return f"it has no parameter `{unknown[0]}`"
    slots = slots_of(formals, passed)
    needed = [
        (at, one.name) for at, one in enumerate(formals) if one.name and not (one.optional or one.variadic)
    ]
    lacking = [] if slots is None else [name for at, name in needed if at not in slots]
    return f"it is given no `{lacking[0]}`" if lacking else ""
