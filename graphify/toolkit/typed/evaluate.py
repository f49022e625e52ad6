"""Gives expressions their types, and calls their targets."""

from collections.abc import Sequence

from graphify.model.cuts import note_cut
from graphify.model.lookup import Lookup

from .overloads import LAMBDA, infer, matches
from .records import CALLS, CONSTRUCTOR, NOTHING, Expression
from .rules import Rules
from .types import UNKNOWN, Bindings, Callee, Found, Groups, Match, Place, Type, Value, builtin, substitute

_MAX_DEPTH = 60
_NO_VALUE = Value()
_NO_CALLEE = Callee()


class Evaluator:
    """Works out the values of one list of expressions. Asked in order, it seldom needs to recurse.

    A language with its own way to choose overloads names a subclass in `Linker.evaluator_type`.
    """

    def __init__(self, rules: Rules, expressions: Sequence[Expression], places: Sequence[Place]) -> None:
        self.rules = rules
        self.expressions = expressions
        self.places = places
        self._values: dict[int, Value] = {NOTHING: _NO_VALUE}
        self._callees: dict[int, Callee] = {}
        self._depth = 0

    def value(self, index: int) -> Value:
        """Returns what an expression stands for. It is worked out once, by `evaluate`."""
        value = self._values.get(index)
        if value is None:
            if self._depth > _MAX_DEPTH:
                note_cut(f"{self.rules.language}: nested expressions (depth)")
                return _NO_VALUE
            # An expression that depends on itself finds this unknown value.
            self._values[index] = _NO_VALUE
            self._depth += 1
            value = self._values[index] = self.evaluate(index)
            self._depth -= 1
        return value

    def callee(self, index: int) -> Callee:
        """Returns what a call resolves to. It is worked out once, by `find_callee`."""
        if index not in self._callees:
            self._callees[index] = _NO_CALLEE
            self._callees[index] = self.find_callee(self.expressions[index])
        return self._callees[index]

    def argument_types(self, call: Expression) -> list[Type]:
        return [self.value(operand).type for operand in call.operands[1:]]

    def candidates(self, call: Expression) -> Groups:
        """Returns the members that a call can mean by its name and receiver."""
        return self._candidates(self.rules, call)

    def likely_candidates(self, call: Expression, arguments: Sequence[Type]) -> Groups:
        """Returns `candidates`, less some of the overloads that the arguments do not fit."""
        rules = self._rules_for(call, call.name, arguments)
        return self.candidates(call) if rules is self.rules else self._candidates(rules, call)

    def uncalled(self, call: Expression) -> Value:
        """Returns what the name in a call would mean with no arguments after it."""
        place, receiver = self.places[call.origin], call.operands[0]
        if receiver == NOTHING:
            return self.rules.find_name(place, call.name)
        return self.rules.find_member(place, self.value(receiver), call.name)

    # Hooks that a language may override.

    def evaluate(self, index: int) -> Value:
        """Works out what an expression stands for. Call it through `value`."""
        rules, expression = self.rules, self.expressions[index]
        place = self.places[expression.origin]
        operation, operands = expression.operation, expression.operands
        if operation in ("typed", "type"):
            return Value(rules.resolve(place, expression.types[0]), operation == "type")
        if operation == "name":
            return self._with_field_type(rules.find_name(place, expression.name))
        if operation == "member":
            receiver = self.value(operands[0])
            if receiver.type.form == "unknown":
                return _NO_VALUE
            return self._with_field_type(rules.find_member(place, receiver, expression.name))
        if operation in ("call", "new"):
            return Value(self.result_type(index))
        if operation == "operator":
            return Value(rules.operate(expression.name, [self.value(each).type for each in operands]))
        return Value(self._other_type(expression, place))

    def find_callee(self, call: Expression) -> Callee:
        """Works out what a call resolves to. Call it through `callee`."""
        rules, place = self.rules, self.places[call.origin]
        receiver = self.value(call.operands[0])
        is_bare = call.operands[0] == NOTHING and call.operation == "call"
        if receiver.type.form == "unknown" and not is_bare:
            return _NO_CALLEE
        if call.operation == "reference":
            return self._find_referenced(call, place, receiver)
        arguments = self.argument_types(call)
        if call.operation != "call":
            return self._construct(call, receiver.type, arguments)
        if chosen := self.choose(call, self.likely_candidates(call, arguments), arguments):
            return Callee(chosen)
        if rules.types_are_callable:
            named = self.uncalled(call)
            if named.static and named.type.form == "declared":
                return self._construct(call, rules.unalias(named.type), arguments)
        if is_bare:
            return Callee(absent=rules.absent_function(place, call.name))
        return Callee(absent=rules.absent_member(receiver.type, call.name))

    def choose(self, call: Expression, groups: Groups, arguments: Sequence[Type]) -> Sequence[Match]:
        """Returns the members that the call may mean, from the first group in which any fits."""
        rules, place = self.rules, self.places[call.origin]
        for group in groups:
            functions = [found for found in group if found.member.parameters is not None]
            if len(functions) > 1:
                functions = [found for found in functions if rules.is_accessible(place, found)] or functions
            if not rules.overloading and functions:
                return [self._match_without_types(found, len(arguments)) for found in functions]
            if chosen := matches(rules, functions, arguments, call.keywords):
                return chosen
            for found in group:
                if found.member.parameters is None and rules.calls_fields:
                    return [Match(found)]
        return ()

    def result_type(self, index: int) -> Type:
        """Returns the type of a call's result."""
        call, callee = self.expressions[index], self.callee(index)
        if callee.made:
            return callee.made
        results = [self._result_of(call, match) for match in callee.matches]
        return results[0] if results and results.count(results[0]) == len(results) else UNKNOWN

    def returned_type(self, index: int) -> Type:
        """Returns the type that a lambda or a method reference returns."""
        function = self.expressions[index]
        if function.operation == "lambda":
            return self.value(function.operands[0]).type
        return self.result_type(index) if function.operation == "reference" else UNKNOWN

    def bind_variables(self, call: Expression, match: Match) -> Bindings:
        """Returns what the callee's type variables stand for, as far as is known without its lambdas."""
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
        # The receiver's type variables come first, and are never written at the call.
        return bindings | dict(zip(reversed(bindings), reversed(written), strict=False))

    # The steps of those hooks.

    def _rules_for(self, call: Expression, name: str, arguments: Sequence[Type]) -> Rules:
        return self.rules.for_call(name, lambda: arguments[: len(arguments) - len(call.keywords)])

    def _candidates(self, rules: Rules, call: Expression) -> Groups:
        place, receiver = self.places[call.origin], call.operands[0]
        if receiver == NOTHING:
            return rules.find_functions(place, call.name)
        return rules.find_methods(place, self.value(receiver), call.name)

    def _other_type(self, expression: Expression, place: Place) -> Type:
        """Returns the type of an expression that neither names nor calls a member."""
        rules, operation = self.rules, expression.operation
        if operation == "self":
            return rules.self_type(place)
        if operation == "base":
            bases = rules.bases(rules.self_type(place))
            return bases[0] if bases and not rules.has_flag(bases[0], "interface") else rules.top
        if operation == "invoke":
            return (rules.function_of(self.value(expression.operands[0]).type) or [UNKNOWN])[-1]
        if operation == "parameter":
            parameters = (self._expected_signature(self.expressions[expression.operands[0]]) or ())[:-1]
            return parameters[expression.count] if expression.count < len(parameters) else UNKNOWN
        if operation == "lambda":
            return builtin(f"{LAMBDA}{expression.count}")
        return builtin(LAMBDA) if operation == "reference" else UNKNOWN

    def _with_field_type(self, value: Value) -> Value:
        """Adds the type to a value that names a field."""
        found = value.found
        if found is None or value.type.form != "unknown" or found.member.parameters is not None:
            return value
        if found.member.initializer:
            arguments = (type(self.rules), found.place, _Initializer(found))
            return Value(self.rules.lookup.memo(_initial_type, *arguments, fallback=UNKNOWN), False, found)
        return Value(self.rules.member_type(found, found.member.type), False, found)

    def _construct(self, call: Expression, type: Type, arguments: Sequence[Type]) -> Callee:
        constructors = self._rules_for(call, CONSTRUCTOR, arguments).constructors(type)
        return Callee(self.choose(call, [constructors], arguments), type)

    def _match_without_types(self, found: Found, count: int) -> Match:
        """Returns the match of a call with `count` arguments, in a language with no overloading."""
        parameters = self.rules.parameter_types(found)
        member = found.member
        is_variadic = bool(member.parameters and member.parameters[-1].variadic)
        # A method that is called through its type has its receiver for a first argument.
        if member.receiver and count == len(parameters) + 1 and not is_variadic:
            parameters.insert(0, self.rules.member_type(found, member.receiver))
        return Match(found, parameters)

    def _find_referenced(self, reference: Expression, place: Place, receiver: Value) -> Callee:
        """Resolves a method reference. The signature that its context expects chooses the overload."""
        rules, makes = self.rules, reference.name == CONSTRUCTOR
        groups = (
            [rules.constructors(receiver.type)]
            if makes
            else rules.find_methods(place, receiver, reference.name)
        )
        methods = [found for group in groups for found in group if found.member.parameters is not None]
        chosen = [Match(found) for found in methods]
        if len(methods) > 1 and (function := self._expected_signature(reference)):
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
        """Returns the result type of one match, with its type variables inferred."""
        found = match.found
        if found.member.parameters is None:
            return (self.rules.function_of(self._with_field_type(Value(found=found)).type) or [UNKNOWN])[-1]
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

    def _expected_signature(self, function: Expression) -> Sequence[Type] | None:
        """Returns the parameter types and the result that its context gives a lambda or reference."""
        if function.context == NOTHING:
            return None
        call = self.expressions[function.context]
        positions = (
            at
            for at, each in enumerate(call.operands[1:])
            if each >= 0 and self.expressions[each] is function
        )
        at = next(positions, None) if call.operation in CALLS else None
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
