"""Python's expressions and invocations."""

from __future__ import annotations

from collections.abc import Iterable

from graphify.languages.python import records
from graphify.languages.python.reading.loops import rounds
from graphify.languages.python.reading.origins import Search, Written, given_by
from graphify.languages.python.reading.texts import first_parts, texts
from graphify.languages.python.records import Site
from graphify.languages.python.resolution import entries, members, values
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.values import (
    Class,
    ExternalInstance,
    Function,
    Instance,
    Value,
    Values,
)
from graphify.languages.python.terms import (
    SPREAD,
    Argument,
    Attribute,
    Call,
    Constant,
    Display,
    Grown,
    Name,
    Place,
    Subscript,
    Term,
)
from graphify.model.code import UNKNOWN, Expression, Invocation, Symbol
from graphify.model.lookup import Lookup


def symbols_of(found: Iterable[Value]) -> list[Symbol]:
    """Returns the symbols of those values that are definitions, modules or outside names."""
    symbols: dict[Symbol, None] = {}
    for value in found:
        if symbol := _symbol(value):
            symbols[symbol] = None
    return list(symbols)


def _symbol(value: Value) -> Symbol | None:
    if type(value) is Function or type(value) is Class:
        return Symbol("class" if type(value) is Class else "function", value.path, value.name)
    if type(value) is values.Variable:
        return Symbol("variable" if value.has_node else "field", value.path, value.name)
    if type(value) is values.External:
        return Symbol("outside", "", value.name)
    if type(value) is values.Missing:
        return Symbol("missing", value.path, value.name)
    if type(value) is values.Partial:
        return _symbol(value.callee)
    return Symbol("module", value.file) if type(value) is values.Module and value.file else None


def classes_of(instances: Iterable[Value]) -> list[Symbol]:
    """Returns the classes of those values that are instances."""
    found: dict[Symbol, None] = {}
    for one in instances:
        if type(one) is Instance:
            found[Symbol("class", one.of.path, one.of.name)] = None
        elif type(one) is ExternalInstance and one.name:
            found[Symbol("outside", "", one.name)] = None
    return list(found)


def expression_of(frame: Frame, term: Term) -> PythonExpression:
    """Returns the expression for a term, as the hooks of `Types` are given one."""
    return PythonExpression(Written(term, frame, {}))


def values_of(expression: Expression) -> Values:
    """Returns all that Python's evaluator knows of an expression, such as the type arguments of its class."""
    return Search().values(expression.written) if isinstance(expression, PythonExpression) else ()


class PythonExpression(Expression):
    def __init__(self, written: Written) -> None:
        self.written = written

    def _origins(self) -> list[Written]:
        return Search().origins(self.written)

    def texts(self) -> list[str]:
        return texts(Search(), self.written)

    def constants(self) -> list[bool | int | None]:
        return [origin.term.value for origin in self._origins() if type(origin.term) is Constant]

    def items(self) -> list[Expression]:
        return list(map(PythonExpression, Search().items(self.written)))

    def entries(self) -> list[tuple[str, Expression]]:
        return [(key, PythonExpression(item)) for key, item in Search().entries(self.written)]

    def keys(self) -> list[str]:
        maps = [origin.at(origin.term.keys) for origin in self._origins() if type(origin.term) is Display]
        return [key for keys in maps for key in texts(Search(), keys)]

    def values(self) -> list[Expression]:
        return [
            PythonExpression(origin.at(item))
            for origin in self._origins()
            if type(origin.term) is Display and origin.term.shape == "dict"
            for item in origin.term.items
        ]

    def invocations(self) -> list[Invocation]:
        found = self._origins()
        # After `a.add(b)`, `a` is still the result of the call that made it.
        grown = [one.at(one.term.container) for one in found if type(one.term) is Grown]
        found += [origin for one in grown for origin in Search().origins(one)]
        return [PythonInvocation(origin) for origin in found if type(origin.term) is Call]

    def selections(self) -> list[tuple[Expression, str]]:
        found: list[tuple[Expression, str]] = []
        for origin in self._origins():
            term = origin.term
            if type(term) is Attribute:
                found.append((PythonExpression(origin.at(term.owner)), term.name))
            elif type(term) is Subscript and term.label.startswith("'"):
                found.append((PythonExpression(origin.at(term.owner)), term.label[1:]))
        return found

    def owner(self) -> Expression:
        term = self.written.opened()
        access = term.callee if type(term) is Call else term
        return PythonExpression(self.written.at(access.owner)) if type(access) is Attribute else UNKNOWN

    def starts(self) -> list[Expression]:
        return [PythonExpression(first) for origin in self._origins() for first in first_parts(origin)]

    def symbols(self) -> list[Symbol]:
        return symbols_of((*Search().symbols(self.written), *values_of(self)))

    def types(self) -> list[Symbol]:
        return classes_of(values_of(self))

    def parameters(self) -> list[str]:
        return [origin.term.name for origin in self._origins() if type(origin.term) is Argument]

    def is_unknown(self) -> bool:
        return not values_of(self)


class PythonInvocation(Invocation):
    def __init__(self, written: Written, site: Site | None = None) -> None:
        call, frame = written.term, written.frame
        assert type(call) is Call
        self.written, self._call, self.path = written, call, frame.path
        if site is None and type(frame) is BodyFrame:
            site = frame.site_of(call)
        place = call.place or (Place(site.source, site.name, 0) if site else Place("", _name(call.callee), 0))
        self.name, self.holder, self.is_decorator = place.name, place.holder, place.is_decorator
        self.key = place.key if call.place else ""
        self.line = site.line if site else 0
        # The call whose keywords this one hands on as `**kwargs`.
        self._forwards: Invocation | None = None
        self._callees: list[Symbol] | None = None
        self.count = call.arguments.positional if call.arguments else len(call.positional)
        self.keywords = call.arguments.keywords if call.arguments else tuple(dict(call.keywords))

    def callees(self) -> list[Symbol]:
        if self._callees is None:
            self._callees = self._find_callees()
        return self._callees

    def _find_callees(self) -> list[Symbol]:
        callee, lookup = self._call.callee, self.written.frame.lookup
        found = Search().values(self.written.at(callee))
        if found or type(callee) is not Attribute:
            return symbols_of(found) + _outside_bases(lookup, [one for one in found if type(one) is Class])
        owners = [one.of if type(one) is Instance else one for one in values_of(self.receiver())]
        bases = _outside_bases(lookup, [one for one in owners if type(one) is Class])
        return [Symbol("outside", "", f"{base.name}.{callee.name}") for base in bases]

    def receiver(self) -> Expression:
        callee = self._call.callee
        if type(callee) is Attribute:
            return PythonExpression(self.written.at(callee.owner))
        is_result = type(self.written.at(callee).opened()) is Call
        return PythonExpression(self.written.at(callee)) if is_result else UNKNOWN

    def argument(self, position: int | None, keyword: str = "") -> Expression:
        call = self._call
        is_positional = position is not None and position < len(call.positional)
        term = call.positional[position or 0] if is_positional else dict(call.keywords).get(keyword)
        if term is None:
            return self._forwards.argument(None, keyword) if self._forwards else UNKNOWN
        return PythonExpression(self.written.at(term))

    def rounds(self) -> list[Invocation]:
        return [self._as_written(written) for written in rounds(self.written)]

    def _as_written(self, written: Written) -> PythonInvocation:
        """Returns the same invocation with other terms."""
        other = PythonInvocation(written)
        other.name, other.is_decorator = self.name, self.is_decorator
        other.path, other.holder, other.key, other.line = self.path, self.holder, self.key, self.line
        other.count, other.keywords, other._forwards = self.count, self.keywords, self._forwards
        return other

    def spread(self) -> Expression:
        return self.argument(None, SPREAD)

    def called_from(self, caller: Invocation) -> Invocation:
        if not isinstance(caller, PythonInvocation):
            return self
        given = dict(self.written.given)
        for callee in Search().values(caller.written.at(caller._call.callee)):
            if type(callee) is Function and callee.path == self.path:
                key = records.PARAMETERS + callee.name
                positional = self.written.frame.lookup.entry(self.path, key, entries.NAMES) or ()
                given |= given_by(caller.written, callee, tuple(positional))
        called = PythonInvocation(Written(self.written.term, self.written.frame, given))
        called.path, called.holder, called.key, called.line = (
            caller.path,
            caller.holder,
            caller.key,
            caller.line,
        )
        if self._call.arguments and self._call.arguments.spreads_keywords:
            called._forwards, called.keywords = caller, self.keywords + caller.keywords
        return called


def _name(callee: Term) -> str:
    return callee.name if type(callee) is Name or type(callee) is Attribute else ""


def _outside_bases(lookup: Lookup, classes: list[Class]) -> list[Symbol]:
    return classes_of(
        [one for of in classes for one in members.mro(lookup, of) if type(one) is ExternalInstance]
    )
