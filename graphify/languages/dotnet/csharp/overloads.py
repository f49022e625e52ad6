"""Chooses among C#'s overloads, by the better conversion of each argument."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from graphify.toolkit.typed.evaluate import Evaluator
from graphify.toolkit.typed.overloads import LAMBDA, fit, matches
from graphify.toolkit.typed.records import ARRAY, NOTHING, Expression
from graphify.toolkit.typed.types import (
    EXACT,
    MAYBE,
    NO,
    UNKNOWN,
    WITH_SPREADING,
    Bindings,
    Found,
    Groups,
    Match,
    Place,
    Type,
    substitute,
)

from . import records
from .conversions import (
    STRING,
    outside,
    plain,
    standard_fit,
)
from .members import is_internal
from .records import BY_REFERENCE

_VOID = outside("Void")
# How the conversion of one argument compares with another's.
_BETTER, _SAME, _NEITHER, _WORSE, _UNSURE = range(5)


class _Candidate(NamedTuple):
    match: Match
    # The parameter types, with inferred type arguments filled in. The receiver of an extension comes last.
    parameters: list[Type]
    # Whether the arguments are spread over a `params` parameter.
    is_expanded: bool


def choose_overloads(
    evaluator: Evaluator, call: Expression, groups: Groups, arguments: Sequence[Type]
) -> Sequence[Match]:
    """Returns the overloads that a call may mean. There are several if unknown types leave it open."""
    place = evaluator.places[call.origin]
    doubtful: list[Match] = []
    for group in groups:
        if group and group[0].member.parameters is None:
            if _is_callable(evaluator, group[0]):
                return [Match(group[0])]
            continue
        options = (_as_candidate(evaluator, call, place, found, arguments) for found in group)
        candidates = list(filter(None, options))
        if len(candidates) > 1:
            shown = [
                each for each in candidates if not is_internal(evaluator.rules, place.path, each.match.found)
            ]
            candidates = shown or candidates
        best = _best(evaluator, call, candidates, arguments)
        doubtful += [each.match for each in best]
        # An overload that only may fit leaves the later groups in the running.
        if any(_is_sure(each.match, arguments) for each in best):
            break
    return doubtful


def _is_sure(match: Match, arguments: Sequence[Type]) -> bool:
    """Tells whether the match holds whatever the arguments of unknown type turn out to be."""
    pairs = zip(match.fits, arguments, strict=True)
    return all(each != MAYBE or argument.form != "unknown" for each, argument in pairs)


def _is_callable(evaluator: Evaluator, field: Found) -> bool:
    """Tells whether a field may hold a delegate."""
    type = evaluator.rules.member_type(field, field.member.type)
    return bool(evaluator.rules.function_of(type)) or (
        type.form != "builtin" and not evaluator.rules.declaration(type)
    )


def _as_candidate(
    evaluator: Evaluator, call: Expression, place: Place, found: Found, arguments: Sequence[Type]
) -> _Candidate | None:
    """Returns how the call applies to one overload, or None if it does not."""
    rules, member = evaluator.rules, found.member
    if member.parameters is None or not rules.is_accessible(place, found):
        return None
    if call.types and len(call.types) != len(member.variables) and not (member.receiver and not found.path):
        return None
    for match in matches(rules, [found], arguments, call.keywords):
        bindings = evaluator.bind_variables(call, match)
        if not call.types and not _can_infer(evaluator, match, arguments, bindings):
            return None
        known = {name: type for name, type in bindings.items() if type != UNKNOWN}
        parameters = [substitute(each, known) for each in match.parameters]
        if call.types and any(fit(rules, *pair) == NO for pair in zip(arguments, parameters, strict=True)):
            return None
        if not all(map(partial(_takes_lambda, evaluator), call.operands[1:], parameters)):
            return None
        if member.receiver:
            parameters.append(substitute(rules.resolve(found.place, member.receiver), known))
        is_variadic = bool(member.parameters) and member.parameters[-1].variadic
        is_whole = len(arguments) == len(member.parameters) and match.phase != WITH_SPREADING
        if not (is_whole and "expanded" in member.flags):
            return _Candidate(match, parameters, is_variadic and not is_whole)
    return None


def _can_infer(evaluator: Evaluator, match: Match, arguments: Sequence[Type], bindings: Bindings) -> bool:
    """Tells whether each of the method's type variables occurs where an argument has a type."""
    member = match.found.member
    typed = [
        parameter
        for parameter, argument in zip(match.parameters, arguments, strict=True)
        if argument.name not in (records.NULL, records.DEFAULT)
    ]
    if member.receiver:
        typed.append(evaluator.rules.resolve(match.found.place, member.receiver))
    return all(any(_mentions(each, name) for each in typed) for name in bindings)


def as_lambda(evaluator: Evaluator, index: int) -> Expression | None:
    """Returns the expression at an index if it is a lambda."""
    return (
        evaluator.expressions[index]
        if index != NOTHING and evaluator.expressions[index].operation == "lambda"
        else None
    )


def _lambda_result(evaluator: Evaluator, function: Expression) -> Type:
    """Returns the type that a lambda returns, if that is known before its parameters have types."""
    if function.name == records.RETURNS_NOTHING:
        return _VOID
    return UNKNOWN if function.count else evaluator.value(function.operands[0]).type


def _takes_lambda(evaluator: Evaluator, operand: int, parameter: Type) -> bool:
    """Tells whether a parameter can take an argument, if that is a lambda. Any other passes."""
    function = as_lambda(evaluator, operand)
    wanted = evaluator.rules.function_of(parameter) if function else None
    if function is None or not wanted:
        return True
    place = evaluator.places[function.origin]
    for written, type in zip(function.types, wanted, strict=False):
        if (
            standard_fit(
                evaluator.rules, evaluator.rules.resolve(place, written), evaluator.rules.erase(type)
            )
            == NO
            and type.name != BY_REFERENCE
        ):
            return False
    if wanted[-1] == _VOID:
        return True
    return (
        _lambda_result(evaluator, function) != _VOID
        and fit(evaluator.rules, _lambda_result(evaluator, function), wanted[-1]) != NO
    )


def _best(
    evaluator: Evaluator, call: Expression, candidates: list[_Candidate], arguments: Sequence[Type]
) -> list[_Candidate]:
    """Returns the candidates that no other is sure to beat."""
    if len(candidates) < 2:
        return candidates
    given = [
        *zip(call.operands[1:], arguments, strict=True),
        (NOTHING, evaluator.value(call.operands[0]).type),
    ]
    unbeaten = [
        each
        for each in candidates
        if not any(rival is not each and _beats(evaluator, rival, each, given) for rival in candidates)
    ]
    return unbeaten or candidates


def _beats(evaluator: Evaluator, one: _Candidate, other: _Candidate, given: list[tuple[int, Type]]) -> bool:
    verdicts = {
        _compare(evaluator, operand, argument, ours, theirs)
        for (operand, argument), ours, theirs in zip(given, one.parameters, other.parameters, strict=False)
    }
    if _WORSE in verdicts or _UNSURE in verdicts:
        return False
    return _BETTER in verdicts or _tie_rank(one) < _tie_rank(other)


def _compare(evaluator: Evaluator, operand: int, argument: Type, ours: Type, theirs: Type) -> int:
    """Tells whether an argument converts better to `ours` or to `theirs`, as one of _BETTER to _UNSURE."""
    rules, argument = evaluator.rules, plain(argument)
    if ours == theirs or ours.form == theirs.form == "variable":
        return _SAME
    if argument.name.startswith(LAMBDA):
        return _compare_functions(evaluator, as_lambda(evaluator, operand), ours, theirs)
    fits = [EXACT if each == argument != UNKNOWN else fit(rules, argument, each) for each in (ours, theirs)]
    if MAYBE in fits:
        return _BETTER if fits[0] == EXACT else _UNSURE
    if (fits[0] == EXACT) != (fits[1] == EXACT):
        return _BETTER if fits[0] == EXACT else _WORSE
    is_spans = [each.name.endswith("Span$1") for each in (ours, theirs)]
    if is_spans[0] != is_spans[1] and (argument.name in (ARRAY, records.COLLECTION) or argument == STRING):
        return _BETTER if is_spans[0] else _WORSE
    narrows, widens = fit(rules, ours, theirs) < MAYBE, fit(rules, theirs, ours) < MAYBE
    return _NEITHER if narrows == widens else _BETTER if narrows else _WORSE


def _compare_functions(evaluator: Evaluator, function: Expression | None, ours: Type, theirs: Type) -> int:
    """Does what `_compare` does for a lambda, by what the two delegate types return."""
    one, other = evaluator.rules.function_of(ours), evaluator.rules.function_of(theirs)
    if not one or not other or function is None or one[:-1] != other[:-1]:
        return _UNSURE
    gives = _lambda_result(evaluator, function)
    if other[-1] == _VOID and (gives != UNKNOWN or function.name == records.RETURNS_VALUE):
        return _BETTER
    if gives == UNKNOWN or _VOID in (one[-1], other[-1]):
        return _UNSURE
    return _WORSE if one[-1].form == "variable" else _compare(evaluator, NOTHING, gives, one[-1], other[-1])


def _mentions(type: Type, variable: str) -> bool:
    if type.form in ("variable", "unknown"):
        return type.name in (variable, "")
    return any(_mentions(each, variable) for each in type.arguments)


class _TieRank(NamedTuple):
    """Decides between overloads whose conversions are equally good. The lower one wins."""

    is_generic: bool
    is_expanded: bool
    # An expanded overload is better with more declared parameters, and any other without default values.
    parameter_penalty: int
    # How many parameters have a bare type variable for their type.
    vague_parameters: int
    is_no_span: bool


def _tie_rank(candidate: _Candidate) -> _TieRank:
    member, parameters = candidate.match.found.member, candidate.match.parameters
    formals = member.parameters or ()
    penalty = -len(formals) if candidate.is_expanded else len(formals) > len(parameters)
    vague = sum(each.type.form == "variable" for each in formals)
    vague += bool(member.receiver and member.receiver.form == "variable")
    return _TieRank(
        bool(member.variables), candidate.is_expanded, penalty, vague, "spans" not in member.flags
    )
