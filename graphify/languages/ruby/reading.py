"""Ruby code as frameworks read it. A class's `Symbol` is its main definition."""

from collections.abc import Sequence
from functools import cached_property
from re import Pattern

from graphify.model import ids
from graphify.model.code import UNKNOWN, Code, Expression, Invocation, SourceFile, Symbol
from graphify.model.facts import Definition

from .ancestry import ancestors, followed, inside, resolve
from .constants import heads_in, home_for, is_anonymous, module_name
from .doubts import is_own
from .evaluate import EXCERPT, Evaluator
from .expressions import KnownSymbols, RubyExpression, constant_value
from .members import Found, find, members_table
from .records import INSTANCE, RESULT, SHARED_CALLS, SINGLETON, Body, Call, Value, declared


class RubyInvocation(Invocation):
    """A call. Its keywords are the hash at the end of its arguments."""

    is_decorator = False

    def __init__(
        self, code: "RubyCode", evaluator: Evaluator, call: Call, among: Sequence[Call] = ()
    ) -> None:
        """`among` holds the calls that `Call.outer` counts in."""
        self.code, self.call, self._evaluator, self._among = code, call, evaluator, among
        self._term = term = evaluator.terms[call.term]
        self.name, self.path = term.name, evaluator.path
        self.holder, self.key, self.line = call.holder, call.key, call.line
        self._arguments = [self._expression(each) for each in term.operands[2:]]
        last = evaluator.terms[term.operands[-1]] if self._arguments else None
        has_keywords = last is not None and (last.operation, last.name) == ("hash", "keywords")
        # All of its keywords as one hash, also those whose key is no symbol, as in `get "a" => "b#c"`.
        self.options = self._arguments.pop() if has_keywords else UNKNOWN
        self.count, self.keywords = len(self._arguments), tuple(self.options.keys())

    def _expression(self, index: int) -> Expression:
        return RubyExpression(self.code, self._evaluator, index)

    @property
    def has_receiver(self) -> bool:
        return self._term.operation == "call"

    @property
    def owner(self) -> str:
        """Returns the full name of the class that it stands in."""
        return module_name(self.code.lookup, self.path, self.call.scope)

    def is_resolved(self) -> bool:
        """Tells whether it reaches a method of the project."""
        return bool(self._evaluator.methods(self.call.term))

    def receivers(self) -> Sequence[Value]:
        return self._evaluator.values(self._term.operands[0])

    def callees(self) -> Sequence[Symbol]:
        """Returns the project's method, or else the method of that name in each outside ancestor."""
        if found := self._evaluator.methods(self.call.term):
            return [_symbol_of(one) for _, one in found if one.member.definition]
        lineage = [each for one in self.receivers() for each in self.code.lineage(one, self.path)]
        return [Symbol("outside", "", f"{one.name}.{self.name}") for one in lineage if one.kind == "outside"]

    def receiver(self) -> Expression:
        return self._expression(self._term.operands[0])

    def argument(self, position: int | None, keyword: str = "") -> Expression:
        if position is not None and position < self.count:
            return self._arguments[position]
        return self.options.entry(keyword) if keyword else UNKNOWN

    def enclosing_class(self) -> Symbol | None:
        return self.code.symbol_of(self.owner, self.path)

    @property
    def is_on_block_parameter(self) -> bool:
        """Tells whether its receiver is what a block is passed first, as `t` is in `t.string :name`."""
        return self._evaluator.terms[self._term.operands[0]].operation == "yielded"

    def rounds(self) -> "Sequence[RubyInvocation]":
        """Returns this call once for each item, if it is `each` on a written list.

        The `inner` calls of each copy see that item as the block's parameter.
        """
        items = self.receiver().items() if self.name == "each" else ()
        found = []
        for item in [one for one in items if isinstance(one, RubyExpression)]:
            evaluator = Evaluator(self.code.lookup, self.path, self._evaluator.terms)
            evaluator.round = self._evaluator.round | {self._term.operands[0]: item}
            found.append(RubyInvocation(self.code, evaluator, self.call, self._among))
        return found or (self,)

    def block(self) -> Expression:
        """Returns its block, whose symbol is an inline function."""
        return self._expression(self._term.operands[1]) if self._term.operands[1:] else UNKNOWN

    def outer(self) -> "RubyInvocation | None":
        """Returns the call in whose block it stands."""
        outer = self.call.outer
        return (
            RubyInvocation(self.code, self._evaluator, self._among[outer], self._among)
            if outer >= 0
            else None
        )

    def inner(self) -> "list[RubyInvocation]":
        """Returns the calls that stand directly in its block, in order. That includes those in arguments."""
        if not any(self._term.operands[1:2]):
            return []
        calls = [one for one in self._among if one.outer >= 0 and self._among[one.outer] is self.call]
        return [RubyInvocation(self.code, self._evaluator, one, self._among) for one in calls]


def _symbol_of(found: Found) -> Symbol:
    return Symbol("function", found.path, found.member.definition)


class RubyCode(Code):
    """All the project's Ruby code."""

    def shared_in(self, path: str) -> list[RubyInvocation]:
        """Returns a file's calls of the names in `Framework.shared`, and all the calls in their blocks."""
        excerpt = self.lookup.entry(path, SHARED_CALLS, EXCERPT)
        if excerpt is None:
            return []
        evaluator = Evaluator(self.lookup, path, excerpt.terms)
        return [RubyInvocation(self, evaluator, call, excerpt.calls) for call in excerpt.calls]

    def invocations(self, name: str, path: str = "") -> Sequence[RubyInvocation]:
        paths = [path] if path else self.files_calling(name)
        return [call for each in paths for call in self.shared_in(each) if call.name == name]

    def files_calling(self, name: str) -> Sequence[str]:
        """Returns the files that call a name in `Framework.shared`."""
        return self.lookup.declarers(declared(SHARED_CALLS + name))

    def call_order(self, path: str) -> Sequence[str]:
        return [call.key for call in self.shared_in(path)]

    def symbol_of(self, name: str, path: str) -> Symbol | None:
        """Returns the symbol of a full name, such as `Admin::User`. Dots part the names of an outside one."""
        if home := home_for(self.lookup, path, name):
            return Symbol(
                "variable" if home.head.kind == "value" else "class", home.path, home.head.definition
            )
        return None if is_anonymous(name) else Symbol("outside", "", name.replace("::", "."))

    def name_of(self, symbol: Symbol) -> str:
        """Returns the full name of a class."""
        heads = heads_in(self.lookup, symbol.path, symbol.label.partition("#")[0]) if symbol.path else ()
        names = (
            module_name(self.lookup, symbol.path, one.key) for one in heads if one.definition == symbol.name
        )
        return next(names, symbol.name.replace(".", "::"))

    def resolve(self, written: str, path: str, owner: str = "") -> str:
        """Returns the full name of a constant, as seen from a class and from the modules in its name."""
        nesting = "" if is_anonymous(owner) else owner.replace("::", "\n")
        return followed(self.lookup, resolve(self.lookup, path, nesting, written))

    def find(self, name: str, path: str) -> Sequence[Symbol]:
        symbol = self.symbol_of(self.resolve(name.replace(".", "::"), path), path)
        return [symbol] if symbol else []

    def lineage(self, value: Value, path: str) -> list[Symbol]:
        """Returns a value's class and its ancestors. A reopened outside class is there twice."""
        found: list[Symbol | None] = []
        for one in ancestors(self.lookup, value):
            found.append(self.symbol_of(one.name, path))
            if not is_anonymous(one.name) and not is_own(self.lookup, one.name):
                found.append(Symbol("outside", "", one.name.replace("::", ".")))
        return list(dict.fromkeys(filter(None, found)))

    def is_a(self, value: Value, name: str) -> bool:
        """Tells whether a value is, or is an instance of, a class or one that derives from it."""
        return Value(name) in ancestors(self.lookup, Value(value.name))

    def ancestors(self, of: Symbol) -> Sequence[Symbol]:
        return [one for one in self.lineage(Value(self.name_of(of)), of.path) if one != of]

    def methods_of(self, receiver: Value, name: str, path: str) -> list[Symbol]:
        """Returns the project's method that a call on a value, in a file, would reach."""
        return [_symbol_of(one) for one in find(self.lookup, path, receiver, name) if one.member.definition]

    def returned_by(self, receiver: Value, name: str, path: str) -> Expression:
        """Returns what a method gives. Its literals are known if its name is in `Framework.results`."""
        for found in find(self.lookup, path, receiver, name):
            if excerpt := self.lookup.entry(found.path, RESULT + found.member.key, EXCERPT):
                evaluator = Evaluator(self.lookup, found.path, excerpt.terms, receiver)
                return RubyExpression(self, evaluator, len(excerpt.terms) - 1)
        return UNKNOWN

    def member(self, owner: Symbol, name: str) -> Expression:
        """Returns a constant or an instance method, or with `self.name` a singleton method."""
        full = self.name_of(owner)
        if name[:1].isupper():
            return constant_value(self, inside(self.lookup, owner.path, full, name), owner.path)
        receiver = Value(full, SINGLETON if name.startswith("self.") else INSTANCE)
        return KnownSymbols(self.methods_of(receiver, name.removeprefix("self."), owner.path))

    def member_names(self, owner: Symbol) -> Sequence[str]:
        """Returns the names of the instance methods in all the parts of a class, sorted."""
        keys = self.lookup.derived_keys(members_table, (self.name_of(owner),))
        return [key[1:] for key in keys if key[0] == INSTANCE and key[1] != "@"]


class RubyFile(SourceFile):
    """The Ruby file that is being linked. All of its calls are there, with all of their arguments."""

    code: RubyCode

    def __init__(self, evaluator: Evaluator, body: Body) -> None:
        self.path, self.code = evaluator.path, RubyCode(evaluator.lookup)
        self._evaluator, self._body = evaluator, body

    @cached_property
    def _by_name(self) -> dict[str, list[Call]]:
        found: dict[str, list[Call]] = {}
        for call in self._body.calls:
            if call.form == "call":
                found.setdefault(self._body.terms[call.term].name, []).append(call)
        return found

    def invocations(self, *names: str) -> Sequence[RubyInvocation]:
        calls = [call for name in dict.fromkeys(names) for call in self._by_name.get(name, ())]
        calls.sort(key=lambda call: (call.line, call.column))
        return [RubyInvocation(self.code, self._evaluator, call, self._body.calls) for call in calls]

    @cached_property
    def _by_holder(self) -> dict[str, list[Call]]:
        found: dict[str, list[Call]] = {}
        for call in self._body.calls:
            found.setdefault(call.holder, []).append(call)
        return found

    def invocations_in(self, holder: str) -> Sequence[RubyInvocation]:
        calls = [call for call in self._by_holder.get(holder, ()) if call.form == "call"]
        return [RubyInvocation(self.code, self._evaluator, call, self._body.calls) for call in calls]

    def classes(self) -> list[tuple[str, str, int]]:
        """Returns the full name, the id and the line of each class or module that has members or mixins."""
        return [
            (module_name(self.lookup, self.path, scope), ids.symbol_id(self.path, definition), line)
            for scope, definition, line in self._body.scopes
        ]

    def public_methods(self) -> list[tuple[str, Definition]]:
        """Returns its public instance methods, each with the full name of its class."""
        definitions = {one.name: one for one in self.definitions}
        members = [one for one, _ in self._body.methods if one.name[0] == INSTANCE]
        found = [(one.scope, definitions[one.definition]) for one in members if one.definition in definitions]
        return [
            (module_name(self.lookup, self.path, scope), one)
            for scope, one in found
            if one.signature.startswith("def ")
        ]

    def invoked_names(self) -> Sequence[str]:
        return list(self._by_name)

    def invocations_passing(self, pattern: Pattern[str]) -> Sequence[Invocation]:
        every = self.invocations(*self._by_name)
        return [call for call in every if any(map(pattern.search, call.argument(0).texts()))]

    def subclasses(self) -> Sequence[Symbol]:
        scopes = {scope for _, scope, _, _ in self._body.mixins}
        names = [definition for scope, definition, _ in self._body.scopes if scope in scopes]
        return [Symbol("class", self.path, name) for name in dict.fromkeys(names)]

    def line_span(self, function: Symbol) -> range:
        if function.kind != "inline" or function.path != self.path:
            return range(0)
        first, last = self._body.blocks[int(function.name.rpartition(" ")[2])]
        return range(first, last + 1)

    def calls_in(self, function: Symbol) -> Sequence[tuple[ids.Target, int]]:
        lines = self.line_span(function)
        calls = [call for call in self._body.calls if call.line in lines]
        found = [(one, call.line) for call in calls for _, one in self._evaluator.methods(call.term)]
        return [(one.target, line) for one, line in found if one.member.definition]

    def line_of(self, key: str) -> int:
        return self._lines.get(key, 0)

    @cached_property
    def _lines(self) -> dict[str, int]:
        return {call.key: call.line for call in self._body.calls}
