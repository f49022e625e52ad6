"""Gives PHP's expressions their types, where that differs from the other typed languages."""

from collections.abc import Sequence

from graphify.toolkit.typed.evaluate import Evaluator
from graphify.toolkit.typed.overloads import LAMBDA
from graphify.toolkit.typed.records import CONSTRUCTOR, FUNCTION, NOTHING, Expression
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import UNKNOWN, Callee, Found, Match, Place, Type, Value, substitute

from . import operators
from .records import INHERITED, ITEM, LOOP, STATIC, UNTYPED
from .rules import Php, classes_of
from .standard import CALLBACKS, GIVE_AN_ITEM, KEEP_ITEMS

_VAGUE = (UNKNOWN, operators.array(UNKNOWN))


class PhpEvaluator(Evaluator):
    rules: Php

    def __init__(self, rules: Rules, expressions: Sequence[Expression], places: Sequence[Place]) -> None:
        super().__init__(rules, expressions, places)
        # What variables hold on the first round of the loops whose ends are being worked out.
        self._first_round: dict[int, Value] = {}

    def value(self, index: int) -> Value:
        return self._first_round.get(index) or super().value(index)

    def evaluate(self, index: int) -> Value:
        expression = self.expressions[index]
        if expression.operation == "operator" and expression.name == LOOP:
            self._first_round[index] = Value(self.value(expression.operands[0]).type)
            type = operators.union(self.rules, [self.value(one).type for one in expression.operands])
            del self._first_round[index]
            return Value(type)
        if expression.operation == "operator" and expression.name.startswith(INHERITED):
            return Value(self._parameter_type(expression))
        if expression.operation == "parameter" and (item := self._passed_item(expression)):
            return Value(item)
        value = super().evaluate(index)
        if expression.operation == "member":
            own = self._on_receiver(value.type, expression) if value.found else value.type
            return value._replace(type=self._with_magic(expression, own, value.found))
        return value

    def _with_magic(self, use: Expression, own: Type, found: Found | None) -> Type:
        given = (magic.type_of(self, use, own, found) for magic in self.rules.magic)
        return next(filter(None, given), own)

    def find_callee(self, call: Expression) -> Callee:
        rules, place, receiver = self.rules, self.places[call.origin], self.value(call.operands[0])
        if call.operation == "new":
            made = operators.instance(receiver.type)
            if len(classes_of(made)) != 1 or (made := classes_of(made)[0]) == UNKNOWN:
                return Callee()
            return Callee(self.choose(call, [rules.constructors(made)], ()), rules.erase(made))
        is_bare = call.operands[0] == NOTHING
        if not is_bare and (receiver.type == UNKNOWN or call.name[:1] in "$"):
            return Callee()
        if found := [one for group in self.candidates(call) for one in group]:
            return Callee([Match(one, rules.parameter_types(one)) for one in found])
        if is_bare:
            return Callee(absent=rules.absent_function(place, call.name))
        return Callee(absent=rules.absent_member(receiver.type, call.name) if self.is_exact(call) else None)

    def is_exact(self, use: Expression) -> bool:
        """Tells whether a member that the receiver's type lacks cannot be in a subclass of the project."""
        receiver = self.value(use.operands[0])
        if (receiver.static and receiver.type.form != "variable") or (
            self.expressions[use.operands[0]].operation == "new"
        ):
            return True
        classes = map(self.rules.erase, classes_of(receiver.type))
        return not any(one.form == "declared" and self._may_be_extended(one) for one in classes)

    def _may_be_extended(self, type: Type) -> bool:
        return self.rules.has_flag(type, "interface") or self.rules.has_subtypes(type)

    def result_type(self, index: int) -> Type:
        call, matches = self.expressions[index], self.callee(index).matches
        own, found = self._declared_result(index), matches[0].found if len(matches) == 1 else None
        return self._with_magic(call, own, found) if call.operation == "call" else own

    def _declared_result(self, index: int) -> Type:
        call, callee = self.expressions[index], self.callee(index)
        receiver = self.value(call.operands[0]).type
        if call.name == "__invoke" and receiver.name.startswith(LAMBDA):
            return self.returned_type(call.operands[0])
        if call.name == "__invoke" and receiver.name == FUNCTION:
            return receiver.arguments[-1]
        if call.operands[0] == NOTHING and not callee.matches:
            return self._result_of_standard(call)
        result = super().result_type(index)
        if len(callee.matches) == 1 and not callee.made:
            result = self._described_above(result, callee.matches[0].found, -1)
        return self._on_receiver(result, call)

    def _parameter_type(self, parameter: Expression) -> Type:
        own, written = self.rules.self_type(self.places[parameter.origin]), self.value(parameter.operands[0])
        methods = self.rules.members_of(own, parameter.name.removeprefix(INHERITED), is_method=True)
        return self._described_above(written.type, methods[0], parameter.count) if methods else written.type

    def _described_above(self, type: Type, method: Found, position: int) -> Type:
        """Returns the type of a parameter, or at -1 of the result. A vague one inherits its docblock."""
        if type not in _VAGUE or method.owner.form != "declared" or method.member.name == CONSTRUCTOR:
            return type
        for ancestor in self.rules.ancestors(method.owner)[1:]:
            for above in self.rules.own_members(ancestor, method.member.name):
                if above.member.definition and position < len(above.member.parameters or ()):
                    found = self.rules.signature(above)[position]
                    if found not in _VAGUE and (position >= 0 or UNTYPED not in above.member.flags):
                        return found
        return type

    def _on_receiver(self, type: Type, use: Expression) -> Type:
        """Returns the type of a member with `static` replaced by the class that the member is used on."""
        if not type.arguments and type.form != "variable":
            return type
        receiver = self.value(use.operands[0])
        # `parent::make()` keeps the class that the method around it was called on.
        if receiver.static and self.expressions[use.operands[0]].name == "parent":
            return substitute(type, {STATIC: self.rules.self_type(self.places[use.origin])})
        return substitute(type, {STATIC: self.rules.erase(operators.instance(receiver.type))})

    def _result_of_standard(self, call: Expression) -> Type:
        name, arguments = call.name.lstrip("."), self.argument_types(call)
        if name == "array_merge" and arguments and not call.count:
            return operators.union(self.rules, arguments)
        if name == "array_map" and arguments and call.operands[1] != NOTHING:
            return operators.array(self.returned_type(call.operands[1]))
        if arguments and (name in GIVE_AN_ITEM or name in KEEP_ITEMS):
            item = operators.part_of(self.rules, arguments[0], ITEM)
            return item if name in GIVE_AN_ITEM else operators.array(item)
        return UNKNOWN

    def _passed_item(self, parameter: Expression) -> Type | None:
        """Returns the type of a parameter of a closure that is given to a function such as `array_map`."""
        context = self.expressions[parameter.operands[0]].context
        call = self.expressions[context] if context != NOTHING else None
        for magic in self.rules.magic if parameter.count == 0 else ():
            if call and call.operation == "call" and (passed := magic.passed_to_closure(self, call)):
                return passed
        callback = CALLBACKS.get(call.name.lstrip(".")) if call and call.operands[0] == NOTHING else None
        if not (call and callback and parameter.count < callback.items) or len(call.operands) != 3:
            return None
        return operators.part_of(self.rules, self.value(call.operands[1 + callback.array]).type, ITEM)
