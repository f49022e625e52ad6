"""Gives expressions their types, and calls their targets."""

from collections.abc import Sequence
from typing import NamedTuple

from graphify.model.ids import Target
from graphify.model.lookup import Lookup

from .overloads import LAMBDA, Match, infer, matches
from .records import CONSTRUCTOR, NOTHING, Expression
from .rules import Groups, Rules
from .types import UNKNOWN, Bindings, Found, Place, Type, Value, builtin, substitute

_MAX_DEPTH = 60
_CALLS = ("call", "new", "chain", "reference")


class Callee(NamedTuple):
    # Several where the overloads cannot be told apart.
    matches: Sequence[Match] = ()
    # The type that is instantiated.
    made: Type | None = None
    # Where the call ends if nothing known fits.
    absent: Target | None = None


class Evaluator:
    """Serves one list of expressions. Asked in order, it seldom needs to recurse.

    Ask through `value` and `callee`, which remember.
    """

    def __init__(self, rules: Rules, expressions: Sequence[Expression], places: Sequence[Place]) -> None:
        self.rules = rules
        self.expressions = expressions
        self.places = places
        self._values: dict[int, Value] = {NOTHING: Value()}
        self._callees: dict[int, Callee] = {}
        self._depth = 0

    def value(self, index: int) -> Value:
        if index not in self._values:
            if self._depth > _MAX_DEPTH:
                return Value()
            # What a cycle finds.
            self._values[index] = Value()
            self._depth += 1
            self._values[index] = self.evaluate(index)
            self._depth -= 1
        return self._values[index]

    def callee(self, index: int) -> Callee:
        if index not in self._callees:
            self._callees[index] = Callee()
            self._callees[index] = self.find_callee(self.expressions[index])
        return self._callees[index]

    def argument_types(self, call: Expression) -> list[Type]:
        return [self.value(operand).type for operand in call.operands[1:]]

    def candidates(self, call: Expression) -> Groups:
        """The members that a call can mean by its name and receiver."""
        place, receiver = self.places[call.origin], call.operands[0]
        if receiver == NOTHING:
            return self.rules.find_functions(place, call.name)
        return self.rules.find_methods(place, self.value(receiver), call.name)

    def uncalled(self, call: Expression) -> Value:
        """What the name in a call would mean with no arguments after it."""
        place, receiver = self.places[call.origin], call.operands[0]
        if receiver == NOTHING:
            return self.rules.find_name(place, call.name)
        return self.rules.find_member(place, self.value(receiver), call.name)

    # What a language may override.

    def evaluate(self, index: int) -> Value:
        """Works out `value`."""
        rules, expression = self.rules, self.expressions[index]
        place, operation, operands = (
            self.places[expression.origin],
            expression.operation,
            expression.operands,
        )
        if operation in ("typed", "type"):
            return Value(rules.resolve(place, expression.types[0]), operation == "type")
        if operation == "name":
            return self._with_type(rules.find_name(place, expression.name))
        if operation == "member":
            receiver = self.value(operands[0])
            is_known = receiver.type.form != "unknown"
            return (
                self._with_type(rules.find_member(place, receiver, expression.name)) if is_known else Value()
            )
        if operation in ("call", "new"):
            return Value(self.result_type(index))
        if operation == "operator":
            return Value(rules.operate(expression.name, [self.value(each).type for each in operands]))
        return Value(self._other_type(expression, place))

    def find_callee(self, call: Expression) -> Callee:
        """Works out `callee`."""
        rules, place = self.rules, self.places[call.origin]
        receiver = self.value(call.operands[0])
        is_bare = call.operands[0] == NOTHING and call.operation == "call"
        if receiver.type.form == "unknown" and not is_bare:
            return Callee()
        if call.operation == "reference":
            return self._find_referenced(call, place, receiver)
        arguments = self.argument_types(call)
        if call.operation != "call":
            return self._construct(call, receiver.type, arguments)
        if chosen := self.choose(call, self.candidates(call), arguments):
            return Callee(chosen)
        if rules.types_are_callable:
            named = self.uncalled(call)
            if named.static and named.type.form == "declared":
                return self._construct(call, rules.unalias(named.type), arguments)
        if is_bare:
            return Callee(absent=rules.absent_function(place, call.name))
        return Callee(absent=rules.absent_member(receiver.type, call.name))

    def choose(self, call: Expression, groups: Groups, arguments: Sequence[Type]) -> Sequence[Match]:
        """The members that the call may mean, from the first group in which any fits."""
        rules, place = self.rules, self.places[call.origin]
        for group in groups:
            functions = [found for found in group if found.member.parameters is not None]
            if len(functions) > 1:
                functions = [found for found in functions if rules.is_accessible(place, found)] or functions
            if not rules.overloading and functions:
                return [self._unchecked(found, len(arguments)) for found in functions]
            if chosen := matches(rules, functions, arguments, call.keywords):
                return chosen
            for found in group:
                if found.member.parameters is None and rules.calls_fields:
                    return [Match(found, (), (), 0)]
        return ()

    def result_type(self, index: int) -> Type:
        """The type of a call."""
        call, callee = self.expressions[index], self.callee(index)
        if callee.made:
            return callee.made
        results = [self._result_of(call, match) for match in callee.matches]
        return results[0] if results and results.count(results[0]) == len(results) else UNKNOWN

    def returned_type(self, index: int) -> Type:
        """What a lambda or a method reference returns."""
        function = self.expressions[index]
        if function.operation == "lambda":
            return self.value(function.operands[0]).type
        return self.result_type(index) if function.operation == "reference" else UNKNOWN

    def bind_variables(self, call: Expression, match: Match) -> Bindings:
        """What the callee's own variables stand for, as far as can be told without its lambdas."""
        rules, member = self.rules, match.found.member
        bindings = {variable.parts[0]: UNKNOWN for variable in member.variables}
        if not bindings:
            return bindings
        if member.receiver:
            receiver = (
                match.found.owner if match.found.owner != UNKNOWN else self.value(call.operands[0]).type
            )
            infer(rules, rules.resolve(match.found.place, member.receiver), receiver, bindings)
        for parameter, operand in zip(match.parameters, call.operands[1:], strict=False):
            infer(rules, parameter, self.value(operand).type, bindings)
        written = [rules.resolve(self.places[call.origin], each) for each in call.types]
        if not member.receiver:
            return bindings | dict(zip(bindings, written, strict=False))
        # Those of the receiver come first, and are never written at the call.
        return bindings | dict(zip(reversed(bindings), reversed(written), strict=False))

    # The rest.

    def _other_type(self, expression: Expression, place: Place) -> Type:
        rules, operation = self.rules, expression.operation
        if operation == "self":
            return rules.self_type(place)
        if operation == "base":
            bases = rules.bases(rules.self_type(place))
            return bases[0] if bases and not rules.has_flag(bases[0], "interface") else rules.top
        if operation == "invoke":
            return (rules.function_of(self.value(expression.operands[0]).type) or [UNKNOWN])[-1]
        if operation == "parameter":
            parameters = (self._expected_by(self.expressions[expression.operands[0]]) or ())[:-1]
            return parameters[expression.count] if expression.count < len(parameters) else UNKNOWN
        if operation == "lambda":
            return builtin(f"{LAMBDA}{expression.count}")
        return builtin(LAMBDA) if operation == "reference" else UNKNOWN

    def _with_type(self, value: Value) -> Value:
        found = value.found
        if found is None or value.type.form != "unknown" or found.member.parameters is not None:
            return value
        if found.member.initializer:
            arguments = (type(self.rules), found.place, _Initializer(found))
            return Value(self.rules.lookup.memo(_initial_type, *arguments, fallback=UNKNOWN), False, found)
        return Value(self.rules.member_type(found, found.member.type), False, found)

    def _construct(self, call: Expression, type: Type, arguments: Sequence[Type]) -> Callee:
        return Callee(self.choose(call, [self.rules.constructors(type)], arguments), type)

    def _unchecked(self, found: Found, count: int) -> Match:
        """A method that is called through its type has its receiver for a first argument."""
        parameters = self.rules.parameter_types(found)
        member = found.member
        is_variadic = bool(member.parameters and member.parameters[-1].variadic)
        if member.receiver and count == len(parameters) + 1 and not is_variadic:
            parameters.insert(0, self.rules.member_type(found, member.receiver))
        return Match(found, parameters, (), 0)

    def _find_referenced(self, reference: Expression, place: Place, receiver: Value) -> Callee:
        rules, makes = self.rules, reference.name == CONSTRUCTOR
        groups = (
            [rules.constructors(receiver.type)]
            if makes
            else rules.find_methods(place, receiver, reference.name)
        )
        methods = [found for group in groups for found in group if found.member.parameters is not None]
        chosen = [Match(found, (), (), 0) for found in methods]
        if len(methods) > 1 and (function := self._expected_by(reference)):
            given = function[:-1]
            unbound = [each for each in methods if "static" not in each.member.flags]
            if makes or not receiver.static:
                unbound = []
            chosen = matches(rules, [each for each in methods if each not in unbound], given)
            chosen += matches(rules, unbound, given[1:]) if given else []
        if makes:
            return Callee(chosen, receiver.type)
        return Callee(chosen, absent=None if methods else rules.absent_member(receiver.type, reference.name))

    def _result_of(self, call: Expression, match: Match) -> Type:
        found = match.found
        if found.member.parameters is None:
            return (self.rules.function_of(self._with_type(Value(found=found)).type) or [UNKNOWN])[-1]
        result = self.rules.member_type(found, found.member.type)
        if not found.member.variables or not (result.arguments or result.form == "variable"):
            return result
        bindings = self.bind_variables(call, match)
        for operand, parameter in zip(call.operands[1:], match.parameters, strict=False):
            is_lambda = self.value(operand).type.name.startswith(LAMBDA)
            if is_lambda and not call.types and (function := self.rules.function_of(parameter)):
                infer(self.rules, function[-1], self.returned_type(operand), bindings)
        if result.form == "variable" and result.arguments and bindings.get(result.name) == UNKNOWN:
            return substitute(result.arguments[0], bindings)
        return substitute(result, bindings)

    def _expected_by(self, function: Expression) -> Sequence[Type] | None:
        """The parameters and result that its context gives a lambda or reference."""
        if function.context == NOTHING:
            return None
        call = self.expressions[function.context]
        positions = (
            at
            for at, each in enumerate(call.operands[1:])
            if each >= 0 and self.expressions[each] is function
        )
        at = next(positions, None) if call.operation in _CALLS else None
        if at is None:
            return self.rules.function_of(self.value(function.context).type)
        options = [
            self.rules.function_of(substitute(match.parameters[at], self.bind_variables(call, match)))
            for match in self.callee(function.context).matches
            if at < len(match.parameters)
        ]
        agree = options and all(each and options[0] and each[:-1] == options[0][:-1] for each in options)
        return options[0] if agree else None


class _Initializer:
    """A member's initializer as an argument of `Lookup.memo`, which needs a hash."""

    def __init__(self, found: Found) -> None:
        self.expressions = found.member.initializer
        self._key = (found.member.definition, found.member.name)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Initializer) and self.expressions == other.expressions


def _initial_type(lookup: Lookup, rules: type[Rules], place: Place, initializer: _Initializer) -> Type:
    expressions = initializer.expressions
    return Evaluator(rules(lookup), expressions, [place]).value(len(expressions) - 1).type
