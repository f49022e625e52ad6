"""Infers the classes of expressions, and with them the methods that calls reach."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec.msgpack import Decoder

from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.budget import Budget

from . import core
from .ancestry import ancestors, followed, inside, resolve
from .constants import entry_of, home_for, is_test_code, module_name
from .library import libraries
from .members import Bound, all_definitions, find, find_in_includers
from .records import (
    BLOCK_SELF,
    HOOKED,
    INSTANCE,
    MAIN,
    RECEIVER,
    RESULT,
    SINGLETON,
    YIELDED,
    Call,
    Excerpt,
    Term,
    Value,
)

if TYPE_CHECKING:
    from .expressions import RubyExpression

Values = tuple[Value, ...]

EXCERPT = Decoder(Excerpt)
# Stands for `self` around a block, in what is known of the method that is passed the block.
_CALLERS_SELF = Value("<caller>")
_MAX_VALUES = 8
_MAX_DEPTH = 60
_LITERALS = {"string": "String", "symbol": "Symbol", "integer": "Integer", "hash": "Hash"}
_RUN_IN_RECEIVER = (
    "instance_eval",
    "instance_exec",
    "class_eval",
    "class_exec",
    "module_eval",
    "module_exec",
)


@derived_table(Values)
def _inferred(lookup: Lookup, receiver: str, side: str, path: str, key: str) -> dict[str, Values]:
    """Evaluates one excerpt of a file for one receiver. An edit that leaves the answer alone stops here."""
    excerpt = lookup.entry(path, key, EXCERPT)
    if excerpt is None:
        return {}
    evaluator = Evaluator(lookup, path, excerpt.terms, Value(receiver, side) if receiver else None)
    values = evaluator.values(len(excerpt.terms) - 1)
    return {"": values} if values else {}


def inferred(lookup: Lookup, bound: Bound, facet: str) -> Values:
    """Returns a method's `RESULT`, `YIELDED` or `BLOCK_SELF`."""
    receiver, found = bound
    if found.result:
        return tuple([_for_receiver(one, receiver) for one in found.result]) if facet == RESULT else ()
    arguments = receiver.name, receiver.side, found.path, facet + found.member.key
    return entry_of(lookup, _inferred, arguments, "") or ()


def _for_receiver(value: Value, receiver: Value) -> Value:
    items = tuple([_for_receiver(item, receiver) for item in value.items])
    return Value(receiver.name if value.name == RECEIVER else value.name, value.side, items)


def _array_of(items: Iterable[Value]) -> Value:
    return Value(
        "Array", INSTANCE, tuple(dict.fromkeys(Value(one.name, one.side) for one in items))[:_MAX_VALUES]
    )


class Evaluator:
    """Evaluates the terms of one file, or of an excerpt. `receiver` is `self`, if a caller has told it."""

    def __init__(
        self, lookup: Lookup, path: str, terms: Sequence[Term], receiver: Value | None = None
    ) -> None:
        self.lookup = lookup
        self.path = path
        self.terms = terms
        self._receiver = receiver
        self._values: dict[int, Values] = {}
        self._methods: dict[int, list[Bound]] = {}
        self._budget = Budget("ruby: expressions", _MAX_DEPTH)
        # For one round of some loops: the item of each list, by the list's index.
        self.round: dict[int, RubyExpression] = {}

    def values(self, index: int) -> Values:
        """Returns what a term is known to be at times. It may be other things too."""
        if index not in self._values:
            term = self.terms[index]
            rule = _RULES.get(term.operation)
            if rule is None or not self._budget.enter():
                return ()
            found = tuple(dict.fromkeys(rule(self, index, term)))
            self._budget.leave()
            self._values[index] = found if len(found) <= _MAX_VALUES else ()
        return self._values[index]

    def constant_names(self, term: Term) -> list[str]:
        """Returns the full names that a `constant` or `scoped` term may have."""
        if term.operation == "constant":
            nesting = self.terms[term.operands[0]].name
            return [self.lookup.memo(resolve, self.path, nesting, term.name, fallback=term.name)]
        owners = [one for one in self.values(term.operands[0]) if one.side == SINGLETON]
        return [inside(self.lookup, self.path, owner.name, term.name) for owner in owners]

    def methods(self, index: int) -> list[Bound]:
        """Returns the project's methods that a call reaches. For `new`, that may be `initialize`."""
        if index not in self._methods:
            term = self.terms[index]
            self._methods[index] = self._find_super(term) if term.operation == "super" else self._find(term)
        return self._methods[index]

    def _find(self, term: Term) -> list[Bound]:
        if term.operation not in ("call", "self_call"):
            return []
        receivers, found = self.values(term.operands[0]), []
        if not receivers and term.operation == "self_call":
            # Whatever `self` is, it has the methods that are defined at the top of a file.
            receivers = (Value("Object"),)
        is_on_self = term.operation == "self_call" or self.terms[term.operands[0]].operation == "self"
        for receiver in receivers:
            own = [(receiver, one) for one in find(self.lookup, self.path, receiver, term.name)]
            if not own and term.name == "new" and receiver.side == SINGLETON:
                made = Value(receiver.name)
                own = [(made, one) for one in find(self.lookup, self.path, made, "initialize")]
            elif not own and is_on_self:
                own = find_in_includers(self.lookup, self.path, receiver, term.name, is_super=False)
            found += own or [
                (other, one)
                for other, name in self._forwards(receiver, term.name)
                for one in find(self.lookup, self.path, other, name)
            ]
        return found

    def _forwards(self, receiver: Value, name: str) -> list[tuple[Value, str]]:
        rules = [library.forwards for library in libraries(self.lookup) if library.forwards]
        return [pair for rule in rules for pair in rule(self.lookup, self.path, receiver, name)]

    def _find_super(self, term: Term) -> list[Bound]:
        written = self.terms[term.operands[0]]
        if written.operation != "self":
            return []
        owner = Value(module_name(self.lookup, self.path, self.terms[written.operands[0]].name), written.name)
        return self.overridden(owner, term.name, self._receiver)

    def overridden(self, owner: Value, name: str, receiver: Value | None = None) -> list[Bound]:
        """Returns what `super` reaches from a method of a class or module."""
        found = [
            (receiver or owner, one) for one in find(self.lookup, self.path, receiver or owner, name, owner)
        ]
        return found or find_in_includers(self.lookup, self.path, owner, name, is_super=True)

    def of_libraries(self, rule_name: str, index: int) -> list[Value]:
        """Returns what the frameworks say of a call, by one of the rules of `Library`."""
        rules = [rule for library in libraries(self.lookup) if (rule := getattr(library, rule_name))]
        if not rules or self.terms[index].operation == "super":
            return []
        from .reading import RubyCode, RubyInvocation

        call = RubyInvocation(RubyCode(self.lookup), self, Call(index))
        receivers = self.values(self.terms[index].operands[0]) or (None,)
        return [value for rule in rules for receiver in receivers for value in rule(call, receiver)]

    def _self(self, index: int, term: Term) -> Iterable[Value]:
        if self._receiver:
            return (self._receiver,)
        return [Value(one.name, term.name) for one in self.values(term.operands[0])]

    def _main(self, index: int, term: Term) -> Iterable[Value]:
        rules = [library.top_self for library in libraries(self.lookup) if library.top_self]
        given = [value for rule in rules for value in rule(self.lookup, self.path)]
        return given or (Value(MAIN + self.path),)

    def _module(self, index: int, term: Term) -> Iterable[Value]:
        return (Value(followed(self.lookup, module_name(self.lookup, self.path, term.name)), SINGLETON),)

    def _constant(self, index: int, term: Term) -> Iterable[Value]:
        for name in self.constant_names(term):
            home = home_for(self.lookup, self.path, name)
            if home and home.head.kind == "value":
                yield from (
                    self.lookup.derived(_inferred, ("", "", home.path, RESULT + home.head.key), "") or ()
                )
            else:
                yield Value(name, SINGLETON)

    def _instance(self, index: int, term: Term) -> Iterable[Value]:
        return [Value(one.name) for one in self.values(term.operands[0]) if one.side == SINGLETON]

    def _variable(self, index: int, term: Term) -> Iterable[Value]:
        owners = self.values(term.operands[0])
        for owner in (*owners, *[other for one in owners for other, _ in self._forwards(one, term.name)]):
            for found in all_definitions(self.lookup, owner, term.name):
                if is_test_code(self.path) or not is_test_code(found.path):
                    yield from inferred(self.lookup, (owner, found), RESULT)

    def _either(self, index: int, term: Term) -> Iterable[Value]:
        return [value for operand in term.operands for value in self.values(operand)]

    def _array(self, index: int, term: Term) -> Iterable[Value]:
        return (_array_of(self._either(index, term)),)

    def _splat(self, index: int, term: Term) -> Iterable[Value]:
        return [item for value in self.values(term.operands[0]) for item in value.items]

    def _call(self, index: int, term: Term) -> Iterable[Value]:
        methods = [bound for bound in self.methods(index) if bound[1].member.name[1:] == term.name]
        if methods:
            return [value for bound in methods for value in inferred(self.lookup, bound, RESULT)]
        receivers = self.values(term.operands[0])
        given = self.of_libraries("result", index)
        return given or [value for receiver in receivers for value in self._of_core(term, receiver)]

    def _of_core(self, term: Term, receiver: Value) -> Iterable[Value]:
        """Returns the result of one of Ruby's own methods."""
        name, (block, *arguments) = term.name, term.operands[1:] or (0,)
        results = self.terms[block].operands if self.terms[block].operation == "block" else (0,)
        if name in core.GIVE_SELF:
            return (receiver,)
        if receiver.side == SINGLETON and name in ("new", "allocate"):
            return (Value(receiver.name),)
        if receiver.side == SINGLETON and name == "instance":
            is_singleton = Value("Singleton") in ancestors(self.lookup, Value(receiver.name))
            return (Value(receiver.name),) * is_singleton
        if name == "const_get" and arguments and self.terms[arguments[0]].operation == "symbol":
            return self._constant(0, Term("scoped", self.terms[arguments[0]].name, term.operands[:1]))
        if name == "class" and receiver.side == INSTANCE:
            return (Value(receiver.name, SINGLETON),)
        if name in ("then", "yield_self"):
            return self.values(results[0])
        if name in core.MAP_ITEMS and block and (receiver.items or receiver.name == "Array"):
            return (_array_of(self.values(results[0])),)
        if receiver.items and name in core.GIVE_AN_ITEM:
            return receiver.items if not arguments or name in ("[]", "fetch", "at") else ()
        return (_array_of(receiver.items),) if receiver.items and name in core.GIVE_SOME_ITEMS else ()

    def _yielded(self, index: int, term: Term) -> Iterable[Value]:
        head = term.operands[0]
        if methods := self.methods(head):
            return [value for bound in methods for value in inferred(self.lookup, bound, YIELDED)]
        if not head:
            return ()
        name, receivers = self.terms[head].name, self.values(self.terms[head].operands[0])
        if name in ("tap", "then", "yield_self", "instance_eval"):
            return receivers
        given = self.of_libraries("yielded", head)
        return given or [item for one in receivers if name in core.PASS_ITEMS for item in one.items]

    def _block_self(self, index: int, term: Term) -> Iterable[Value]:
        around, head = term.operands
        if not head:
            return ()
        call, methods = self.terms[head], self.methods(head)
        if methods and term.name != "lambda":
            facet = BLOCK_SELF + term.name
            found = [value for bound in methods for value in inferred(self.lookup, bound, facet)]
            # A method that either yields or evaluates its block is mostly used for the latter.
            if others := [value for value in found if value != _CALLERS_SELF]:
                return others
            if found:
                return self.values(around)
        elif term.name.isdecimal():
            return ()
        elif call.name in (*_RUN_IN_RECEIVER, "define_singleton_method"):
            return self.values(call.operands[0])
        elif call.name == "define_method":
            return self._instance(index, call)
        elif given := self.of_libraries("block_self", head):
            return given
        elif call.name in core.KEEPS_SELF:
            return self.values(around)
        # Nothing shows how the block is run. In a method it is an ordinary closure, as a rule. In the body of
        # a class, or at the top of a file, it is most often run in some other object.
        written, found = self.terms[around], list(self.values(around))
        if written.operation == "self" and written.name != HOOKED:
            return found
        is_top = written.operation in ("main", "callers_self") or _CALLERS_SELF in found
        return [one for one in found if one.side == INSTANCE and not is_top]


_RULES: dict[str, Callable[[Evaluator, int, Term], Iterable[Value]]] = {
    **dict.fromkeys(_LITERALS, lambda evaluator, index, term: (Value(_LITERALS[term.operation]),)),
    **dict.fromkeys(("call", "self_call", "super"), Evaluator._call),
    **dict.fromkeys(("constant", "scoped"), Evaluator._constant),
    "callers_self": lambda evaluator, index, term: (_CALLERS_SELF,),
    "self": Evaluator._self,
    "main": Evaluator._main,
    "module": Evaluator._module,
    "instance": Evaluator._instance,
    "variable": Evaluator._variable,
    "either": Evaluator._either,
    "array": Evaluator._array,
    "splat": Evaluator._splat,
    "yielded": Evaluator._yielded,
    "block_self": Evaluator._block_self,
}
