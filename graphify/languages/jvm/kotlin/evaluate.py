"""Gives Kotlin's expressions their types, with the receivers that lambdas and extensions bring into scope."""

from collections.abc import Sequence

from graphify.toolkit.typed.evaluate import Evaluator
from graphify.toolkit.typed.overloads import LAMBDA, infer
from graphify.toolkit.typed.records import CONSTRUCTOR, NOTHING, Expression
from graphify.toolkit.typed.types import (
    UNKNOWN,
    Bindings,
    Callee,
    Found,
    Match,
    Place,
    Type,
    Value,
    substitute,
)

from . import calls, properties, scopes
from .overloads import Passed, choose, receiver_bindings
from .records import (
    ASSIGNED,
    EITHER,
    EXTENSION_FUNCTION,
    IMPLICIT,
    IT,
    LOCAL_FUNCTIONS,
    LOCAL_VALUE,
    SCOPE,
    SMART_CAST,
    THIS,
    local_holder,
)
from .rules import Kotlin, all_of, is_function
from .scopes import Surroundings

_SCOPES = (SCOPE, LOCAL_VALUE, LOCAL_FUNCTIONS)


class KotlinEvaluator(Evaluator):
    rules: Kotlin

    def __init__(self, rules: Kotlin, expressions: Sequence[Expression], places: Sequence[Place]) -> None:
        super().__init__(rules, expressions, places)
        self._receivers: dict[int, tuple[Value, ...]] = {NOTHING: ()}
        self._expected: dict[int, Type | None] = {}

    def instance_type(self, index: int) -> Type:
        """Returns the type of an expression as a value. A class stands for its object or its companion."""
        value = self.value(index)
        if not value.static:
            return value.type
        view = scopes.views_of(self.rules, self.places[self.expressions[index].origin], value)[-1]
        return UNKNOWN if view.static else view.type

    def argument_types(self, call: Expression) -> list[Type]:
        return [self.instance_type(operand) for operand in call.operands[1:]]

    def evaluate(self, index: int) -> Value:
        expression = self.expressions[index]
        operation, name, operands = expression.operation, expression.name, expression.operands
        if operation in ("name", "member"):
            return self._name(expression)
        if operation == "base":
            return Value(self._base(expression))
        if operation == "parameter":
            parameters = self._parameters_of(operands[0]) or ()
            return Value(parameters[expression.count] if expression.count < len(parameters) else UNKNOWN)
        if operation != "operator":
            return super().evaluate(index)
        if name == IT:
            listed = self._parameters_of(operands[0])
            return (
                Value() if listed is None else Value(listed[0] if listed else self.instance_type(operands[1]))
            )
        if name == THIS:
            own = Value(self.rules.self_type(self.places[expression.origin]))
            return next(iter(self._receivers_in(operands[0])), own)
        if name in (SMART_CAST, EITHER):
            return Value(self.rules.operate(name, [self.instance_type(each) for each in operands]))
        return Value() if name in _SCOPES else super().evaluate(index)

    # Scopes.

    def surroundings(self, expression: Expression) -> Surroundings:
        place = self.places[expression.origin]
        scope = expression.operands[1] if expression.operation == "reference" else expression.context
        functions: list[Found] = []
        while scope != NOTHING and (inner := self.expressions[scope]).name in (LOCAL_VALUE, LOCAL_FUNCTIONS):
            listed = [
                self.rules.index.members(place.path, local_holder(each), expression.name)
                for each in inner.keywords
            ]
            functions += [Found(member, place.path) for members in listed for member in members]
            scope = inner.operands[1]
        return Surroundings(
            place, (*self._receivers_in(scope), *scopes.receivers_around(self.rules, place)), functions
        )

    def _receivers_in(self, scope: int) -> tuple[Value, ...]:
        """Returns the receivers of the lambdas and extensions around, of which some may be unknown."""
        if scope in self._receivers:
            return self._receivers[scope]
        expression = self.expressions[scope]
        if expression.name != SCOPE:
            return (Value(),)
        inner, outer = expression.operands
        type: Type | None = self.value(inner).type
        if self.expressions[inner].operation == "lambda" and (type := self._expected_type(inner)):
            is_known = type.form != "unknown" and (self.rules.function_of(type) or type == self.rules.top)
            type = type.arguments[0] if type.name == EXTENSION_FUNCTION else None if is_known else UNKNOWN
        own = scopes.views_of(self.rules, self.places[expression.origin], Value(type)) if type else ()
        self._receivers[scope] = (*own, *self._receivers_in(outer))
        return self._receivers[scope]

    def _base(self, expression: Expression) -> Type:
        place = self.places[expression.origin]
        if expression.types:
            return self.rules.resolve(place, expression.types[0])
        own = self.value(expression.operands[0]).type if expression.operands else self.rules.self_type(place)
        return all_of([each for each in self.rules.bases(own) if each.name != own.name] or [self.rules.top])

    def _name(self, expression: Expression) -> Value:
        """Returns what a name or a member means where it is not called."""
        receivers = [self.value(each) for each in expression.operands]
        if receivers and receivers[0].type.form == "unknown":
            return Value()
        rules, around, name = self.rules, self.surroundings(expression), expression.name
        value = (
            properties.find_on(rules, around, receivers[0], name)
            if receivers
            else properties.find_bare(rules, around, name)
        )
        is_assigned = expression.count == ASSIGNED
        return properties.as_assigned(rules, value, receivers or around.receivers) if is_assigned else value

    # Calls.

    def find_callee(self, call: Expression) -> Callee:
        rules, around, receiver = self.rules, self.surroundings(call), self.value(call.operands[0])
        if call.operation == "reference":
            function = self._expected_signature(call)
            written = None if call.operands[0] == NOTHING else receiver
            return calls.find_referenced(
                rules, around, written, call.name, function[:-1] if function else None
            )
        return self._callee_for(call, around, self.argument_types(call))

    def untyped_callee(self, call: Expression) -> Callee:
        """Returns what a call would resolve to if nothing were known of the types of its arguments."""
        return self._callee_for(call, self.surroundings(call), [UNKNOWN] * (len(call.operands) - 1))

    def _callee_for(self, call: Expression, around: Surroundings, types: Sequence[Type]) -> Callee:
        rules, receiver = self.rules, self.value(call.operands[0])
        passed = Passed(types, call.keywords, len(call.types))
        if call.operation != "call":
            made = rules.on_platform(around.place.path, rules.erase(receiver.type))
            found = scopes.constructors(rules, made) or rules.constructors(made)
            return (
                Callee(choose(rules, around.place, found, None, passed), made)
                if made.form != "unknown"
                else Callee()
            )
        local = self._local_value(call)
        if call.operands[0] == NOTHING:
            callee = None if local is None else self._call_of_local(around, local, passed)
            callee = callee or calls.find_bare(rules, around, call.name, passed)
        elif receiver.type.form == "unknown":
            return (
                Callee()
                if call.count == IMPLICIT
                else calls.imported_extension(rules, around, call.name, passed)
            )
        else:
            callee = calls.find_on(rules, around, receiver, call.name, passed)
            if not callee.matches and call.count == IMPLICIT and call.name.endswith("Assign"):
                callee = calls.find_on(rules, around, receiver, call.name.removesuffix("Assign"), passed)
            if not callee.matches and local is not None and self.value(local).type.name == EXTENSION_FUNCTION:
                callee = self._call_of_local(around, local, passed) or callee
        # A local of a type that is not known may be what is called.
        return (
            Callee() if local is not None and call.operands[0] == NOTHING and not callee.matches else callee
        )

    def _local_value(self, call: Expression) -> int | None:
        scope = self.expressions[call.context] if call.context != NOTHING else None
        return scope.operands[0] if scope and scope.name == LOCAL_VALUE else None

    def _call_of_local(self, around: Surroundings, local: int, passed: Passed) -> Callee | None:
        type = self.instance_type(local)
        if type.name.startswith(LAMBDA):
            function = Type("builtin", "->", (self.returned_type(local),))
            return Callee([Match(Found(calls.FUNCTION_VALUE, "", function))])
        return calls.invoked(self.rules, around, type, passed)

    # The types of results and of lambdas.

    def result_type(self, index: int) -> Type:
        call, callee = self.expressions[index], self.callee(index)
        if callee.made and not callee.matches:
            return callee.made
        results = list(dict.fromkeys([self._result_of(call, match) for match in callee.matches]))
        # The library has overloads that differ only in what a lambda returns, as those of `flatMap` do.
        if (
            results[1:]
            and not callee.matches[0].found.path
            and all(one.is_same(results[0]) for one in results)
        ):
            results = [one for one in results if UNKNOWN not in one.arguments] or results
        return results[0] if len(results) == 1 else callee.made or UNKNOWN

    def _result_of(self, call: Expression, match: Match) -> Type:
        rules, found = self.rules, match.found
        if found.member is calls.FUNCTION_VALUE:
            return found.owner.arguments[-1]
        if found.member.name != CONSTRUCTOR:
            result = rules.member_type(found, found.member.type)
        elif found.owner.arguments:
            return found.owner
        else:
            variables = tuple([Type("variable", name) for name in rules.bindings(found.owner)])
            result = found.owner.of(
                variables or tuple([rules.resolve(self.places[call.origin], one) for one in call.types])
            )
        if not found.member.variables or not (result.arguments or result.form == "variable"):
            return result
        bindings = self.bind_variables(call, match)
        for operand, parameter in zip(self._arguments(call), match.parameters, strict=False):
            is_lambda = self.value(operand).type.name.startswith(LAMBDA)
            function = rules.function_of(parameter) if is_lambda and not call.types else None
            if function and (function[-1].arguments or function[-1].form == "variable"):
                infer(rules, function[-1], self.returned_type(operand), bindings)
        return substitute(result, bindings)

    def _arguments(self, call: Expression) -> Sequence[int]:
        return () if call.operation == "reference" else call.operands[1:]

    def returned_type(self, index: int) -> Type:
        function = self.expressions[index]
        return (
            self.instance_type(function.operands[0])
            if function.operation == "lambda"
            else super().returned_type(index)
        )

    def bind_variables(self, call: Expression, match: Match) -> Bindings:
        bindings = receiver_bindings(self.rules, match)
        for operand, parameter in (
            zip(self._arguments(call), match.parameters, strict=False) if bindings else ()
        ):
            type = self.instance_type(operand)
            infer(
                self.rules,
                parameter,
                type._replace(name=parameter.name) if is_function(type) and is_function(parameter) else type,
                bindings,
            )
        written = [self.rules.resolve(self.places[call.origin], each) for each in call.types]
        return bindings | dict(zip(bindings, written, strict=False))

    def _expected_type(self, function: int) -> Type | None:
        """Returns the type that its context gives a lambda, or None if it has no context."""
        if function not in self._expected:
            self._expected[function] = self._type_expected_of(self.expressions[function])
        return self._expected[function]

    def _type_expected_of(self, function: Expression) -> Type | None:
        if function.context == NOTHING:
            return None
        call = self.expressions[function.context]
        positions = [
            at
            for at, each in enumerate(call.operands[1:])
            if each >= 0 and self.expressions[each] is function
        ]
        if not positions or call.operation not in ("call", "new", "chain"):
            return self.value(function.context).type
        matches = [
            match for match in self.callee(function.context).matches if positions[0] < len(match.parameters)
        ]
        options = [
            substitute(match.parameters[positions[0]], self.bind_variables(call, match)) for match in matches
        ]
        shapes = {
            (one.name == EXTENSION_FUNCTION, (*(self.rules.function_of(one) or ())[:-1],)) for one in options
        }
        return options[0] if len(shapes) == 1 else UNKNOWN

    def _expected_signature(self, function: Expression) -> Sequence[Type] | None:
        return self.rules.function_of(self._type_expected_of(function) or UNKNOWN)

    def _parameters_of(self, function: int) -> Sequence[Type] | None:
        """Returns the types of a lambda's parameters, or None if even their number is not known."""
        type = self._expected_type(function) or UNKNOWN
        signature = self.rules.function_of(type)
        return None if signature is None else signature[type.name == EXTENSION_FUNCTION : -1]
