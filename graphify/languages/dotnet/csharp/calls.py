"""Chooses among C#'s overloads, by the better conversion of each argument, and types what depends on that."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from graphify.toolkit.typed.evaluate import Callee, Evaluator
from graphify.toolkit.typed.overloads import LAMBDA, fit, infer, matches
from graphify.toolkit.typed.records import ARRAY, NOTHING, Expression
from graphify.toolkit.typed.rules import EXACT, MAYBE, NO, Groups
from graphify.toolkit.typed.types import (
    UNKNOWN,
    Bindings,
    Found,
    Match,
    Place,
    Type,
    Value,
    builtin,
    substitute,
)

from . import records
from .conversions import STRING, outside, plain
from .records import ARGUMENT, BY_REFERENCE, INDEXER
from .rules import CSharp

_VOID = outside("Void")
# How the conversion of one argument compares with another's.
_BETTER, _SAME, _NEITHER, _WORSE, _UNSURE = range(5)


class _Candidate(NamedTuple):
    match: Match
    # With the inferred type arguments filled in. The receiver of an extension method comes last.
    parameters: list[Type]
    is_expanded: bool


class Calls(Evaluator):
    rules: CSharp

    @cached_property
    def _qualifiers(self) -> set[int]:
        """Each `a` of an `a.b.c`. If nothing is known of it, it is likely a namespace."""
        receivers = (each.operands[0] for each in self.expressions if each.operation in ("member", "call"))
        inner = (self.expressions[each] for each in receivers if each != NOTHING)
        return {each.operands[0] for each in inner if each.operation == "member"}

    def evaluate(self, index: int) -> Value:
        expression = self.expressions[index]
        if expression.operation == "operator" and expression.name == ARGUMENT:
            return Value(self._parameter_of(expression))
        if expression.operation == "call" and expression.name == INDEXER:
            indexed = self.value(expression.operands[0]).type
            if self.value(expression.operands[-1]).type == outside("Range"):
                return Value(indexed)
            if indexed.name == ARRAY:
                return Value(indexed.arguments[0])
        if expression.operation == "base":
            bases = self.rules.bases(self.rules.self_type(self.places[expression.origin]))
            return Value(bases[0] if bases and not self.rules.is_interface(bases[0]) else self.rules.top)
        value = super().evaluate(index)
        if expression.operation == "name" and value.static and index in self._qualifiers:
            known = self.rules.visible(self.places[expression.origin], expression.name)
            return (
                value
                if known or self.rules.declaration(value.type)
                else Value(Type("namespace", expression.name), True)
            )
        if value.found and value.found.member.parameters is not None:
            return Value(builtin(LAMBDA), False, value.found)
        return value

    def _parameter_of(self, argument: Expression) -> Type:
        call = self.expressions[argument.context]
        types = {
            substitute(match.parameters[argument.count], self.bind_variables(call, match))
            for match in self.callee(argument.context).matches
            if argument.count < len(match.parameters)
        }
        type = types.pop() if len(types) == 1 else UNKNOWN
        return type.arguments[0] if type.name == BY_REFERENCE else type

    def returned_type(self, index: int) -> Type:
        found = self.value(index).found
        return self.rules.member_type(found, found.member.type) if found else super().returned_type(index)

    def find_callee(self, call: Expression) -> Callee:
        callee, receiver = super().find_callee(call), self.value(call.operands[0])
        is_on_instance = call.operands[0] != NOTHING and not receiver.static
        if not callee.absent or callee.absent.shared != "placeholder":
            return callee
        if self._may_fit(call):
            return Callee()
        if is_on_instance:
            # It may be an extension method from a package.
            is_unheard_of = receiver.type.form == "declared" and not self.rules.members(
                receiver.type, call.name
            )
            if is_unheard_of and self.rules.foreign_namespaces(self.places[call.origin]):
                return Callee()
        return callee

    def _may_fit(self, call: Expression) -> bool:
        """Whether an overload takes that many arguments. Not every conversion is known."""
        groups = self.candidates(call)
        arguments = [builtin(records.DEFAULT)] * (len(call.operands) - 1)
        methods = [found for group in groups for found in group if found.member.parameters is not None]
        return bool(matches(self.rules, methods, arguments, call.keywords))

    def choose(self, call: Expression, groups: Groups, arguments: Sequence[Type]) -> Sequence[Match]:
        place = self.places[call.origin]
        doubtful: list[Match] = []
        for group in groups:
            if group and group[0].member.parameters is None:
                if self._is_callable(group[0]):
                    return [Match(group[0], (), (), 0)]
                continue
            options = (self._candidate(call, place, found, arguments) for found in group)
            candidates = list(filter(None, options))
            if len(candidates) > 1:
                shown = [
                    each for each in candidates if not self.rules.is_internal(place.path, each.match.found)
                ]
                candidates = shown or candidates
            best = self._best(call, candidates, arguments)
            doubtful += [each.match for each in best]
            # If it turns out not to fit, a later group has its turn.
            if any(self._is_sure(each.match, arguments) for each in best):
                break
        return doubtful

    def _is_sure(self, match: Match, arguments: Sequence[Type]) -> bool:
        pairs = zip(match.fits, arguments, strict=True)
        return all(each != MAYBE or argument.form != "unknown" for each, argument in pairs)

    def _is_callable(self, field: Found) -> bool:
        type = self.rules.member_type(field, field.member.type)
        return bool(self.rules.function_of(type)) or (
            type.form != "builtin" and not self.rules.declaration(type)
        )

    def _candidate(
        self, call: Expression, place: Place, found: Found, arguments: Sequence[Type]
    ) -> _Candidate | None:
        rules, member = self.rules, found.member
        if member.parameters is None or not rules.is_accessible(place, found):
            return None
        if (
            call.types
            and len(call.types) != len(member.variables)
            and not (member.receiver and not found.path)
        ):
            return None
        for match in matches(rules, [found], arguments, call.keywords):
            bindings = self.bind_variables(call, match)
            if not call.types and not self._can_infer(match, arguments, bindings):
                return None
            known = {name: type for name, type in bindings.items() if type != UNKNOWN}
            parameters = [substitute(each, known) for each in match.parameters]
            if call.types and any(
                fit(rules, *pair) == NO for pair in zip(arguments, parameters, strict=True)
            ):
                return None
            if not all(map(self._takes_lambda, call.operands[1:], parameters)):
                return None
            if member.receiver:
                parameters.append(substitute(rules.resolve(found.place, member.receiver), known))
            is_variadic = bool(member.parameters) and member.parameters[-1].variadic
            is_whole = len(arguments) == len(member.parameters) and match.phase < 2
            if not (is_whole and "expanded" in member.flags):
                return _Candidate(match, parameters, is_variadic and not is_whole)
        return None

    def _can_infer(self, match: Match, arguments: Sequence[Type], bindings: Bindings) -> bool:
        """Whether each of the method's variables occurs where an argument has a type."""
        member = match.found.member
        typed = [
            parameter
            for parameter, argument in zip(match.parameters, arguments, strict=True)
            if argument.name not in (records.NULL, records.DEFAULT)
        ]
        if member.receiver:
            typed.append(self.rules.resolve(match.found.place, member.receiver))
        return all(any(_mentions(each, name) for each in typed) for name in bindings)

    def bind_variables(self, call: Expression, match: Match) -> Bindings:
        bindings = super().bind_variables(call, match)
        for operand, parameter in zip(call.operands[1:], match.parameters, strict=False) if bindings else ():
            if (function := self._lambda(operand)) and (wanted := self.rules.function_of(parameter)):
                for pattern, written in zip(wanted, function.types, strict=False):
                    infer(
                        self.rules,
                        pattern,
                        self.rules.resolve(self.places[call.origin], written),
                        bindings,
                    )
        return bindings

    def _lambda(self, index: int) -> Expression | None:
        return (
            self.expressions[index]
            if index != NOTHING and self.expressions[index].operation == "lambda"
            else None
        )

    def _gives(self, function: Expression) -> Type:
        """What a lambda returns, if that can be told before its parameters have types."""
        if function.name == records.RETURNS_NOTHING:
            return _VOID
        return UNKNOWN if function.count else self.value(function.operands[0]).type

    def _takes_lambda(self, operand: int, parameter: Type) -> bool:
        function = self._lambda(operand)
        wanted = self.rules.function_of(parameter) if function else None
        if function is None or not wanted:
            return True
        place = self.places[function.origin]
        for written, type in zip(function.types, wanted, strict=False):
            if (
                self.rules.standard_fit(self.rules.resolve(place, written), self.rules.erase(type)) == NO
                and type.name != BY_REFERENCE
            ):
                return False
        if wanted[-1] == _VOID:
            return True
        return self._gives(function) != _VOID and fit(self.rules, self._gives(function), wanted[-1]) != NO

    def _best(
        self, call: Expression, candidates: list[_Candidate], arguments: Sequence[Type]
    ) -> list[_Candidate]:
        """Those that no other is sure to beat."""
        if len(candidates) < 2:
            return candidates
        given = [
            *zip(call.operands[1:], arguments, strict=True),
            (NOTHING, self.value(call.operands[0]).type),
        ]
        unbeaten = [
            each
            for each in candidates
            if not any(rival is not each and self._beats(rival, each, given) for rival in candidates)
        ]
        return unbeaten or candidates

    def _beats(self, one: _Candidate, other: _Candidate, given: list[tuple[int, Type]]) -> bool:
        verdicts = {
            self._compare(operand, argument, ours, theirs)
            for (operand, argument), ours, theirs in zip(
                given, one.parameters, other.parameters, strict=False
            )
        }
        if _WORSE in verdicts or _UNSURE in verdicts:
            return False
        return _BETTER in verdicts or _tie_rank(one) < _tie_rank(other)

    def _compare(self, operand: int, argument: Type, ours: Type, theirs: Type) -> int:
        rules, argument = self.rules, plain(argument)
        if ours == theirs or ours.form == theirs.form == "variable":
            return _SAME
        if argument.name.startswith(LAMBDA):
            return self._compare_functions(self._lambda(operand), ours, theirs)
        fits = [
            EXACT if each == argument != UNKNOWN else fit(rules, argument, each) for each in (ours, theirs)
        ]
        if MAYBE in fits:
            return _BETTER if fits[0] == EXACT else _UNSURE
        if (fits[0] == EXACT) != (fits[1] == EXACT):
            return _BETTER if fits[0] == EXACT else _WORSE
        is_spans = [each.name.endswith("Span$1") for each in (ours, theirs)]
        if is_spans[0] != is_spans[1] and (
            argument.name in (ARRAY, records.COLLECTION) or argument == STRING
        ):
            return _BETTER if is_spans[0] else _WORSE
        narrows, widens = fit(rules, ours, theirs) < MAYBE, fit(rules, theirs, ours) < MAYBE
        return _NEITHER if narrows == widens else _BETTER if narrows else _WORSE

    def _compare_functions(self, function: Expression | None, ours: Type, theirs: Type) -> int:
        one, other = self.rules.function_of(ours), self.rules.function_of(theirs)
        if not one or not other or function is None or one[:-1] != other[:-1]:
            return _UNSURE
        gives = self._gives(function)
        if other[-1] == _VOID and (gives != UNKNOWN or function.name == records.RETURNS_VALUE):
            return _BETTER
        if gives == UNKNOWN or _VOID in (one[-1], other[-1]):
            return _UNSURE
        return _WORSE if one[-1].form == "variable" else self._compare(NOTHING, gives, one[-1], other[-1])


def _mentions(type: Type, variable: str) -> bool:
    if type.form in ("variable", "unknown"):
        return type.name in (variable, "")
    return any(_mentions(each, variable) for each in type.arguments)


def _tie_rank(candidate: _Candidate) -> tuple[int, ...]:
    """Among equals, the lower wins: not generic, not expanded, no default, more specific, a span."""
    member, parameters = candidate.match.found.member, candidate.match.parameters
    formals = member.parameters or ()
    declared = -len(formals) if candidate.is_expanded else len(formals) > len(parameters)
    vague = sum(each.type.form == "variable" for each in formals)
    vague += bool(member.receiver and member.receiver.form == "variable")
    return bool(member.variables), candidate.is_expanded, declared, vague, "spans" not in member.flags
