"""Follows a term back to where its value is written: through variables, imports, branches and results."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.msgpack import Decoder

from graphify.languages.python import records, terms
from graphify.languages.python.records import Returns
from graphify.languages.python.resolution import calls, entries, outside
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.resolution.combining import union
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.values import (
    External,
    ExternalInstance,
    Function,
    Parameter,
    Values,
    Variable,
)
from graphify.languages.python.terms import Attribute, Call, Display, Either, Step, Term
from graphify.model.cuts import note_cut

RETURNS = Decoder(Returns)
_MAX_DEPTH = 60
_MAX_STEPS = 20_000
_NAMES = (terms.Name, Attribute, terms.Imported, terms.Starred, terms.Defined, terms.Assigned)
# These hand on their first argument, or its items.
_COPYING = frozenset(
    f"builtins.{name}" for name in ("dict", "frozenset", "list", "set", "sorted", "str", "tuple")
)
# These read a setting. Each has its default at this position, or under the keyword `default`.
_WITH_DEFAULT = {
    "os.getenv": 1,
    "os.environ.get": 1,
    "decouple.config": 1,
    "pydantic.Field": 0,
    "starlette.config.Config": 2,
}


class Written(Struct, gc=False):
    """A term, with what it is evaluated in."""

    term: Term
    frame: Frame
    # The arguments of the calls through which it was reached, by function and parameter.
    given: Mapping[tuple[str, str], Written]

    def at(self, term: Term) -> Written:
        """Returns another term of the same place."""
        return Written(term, self.frame, self.given)

    def opened(self) -> Term:
        """Returns the term, or what its slot holds."""
        term = self.term
        return self.frame.body.slots[term] if type(term) is int and type(self.frame) is BodyFrame else term


def given_by(
    call: Written, function: Function, positional: tuple[str, ...]
) -> dict[tuple[str, str], Written]:
    """Returns the arguments that a call passes to a function, for `Written.given`."""
    term = call.term
    assert type(term) is Call
    count = term.arguments.positional if term.arguments else len(term.positional)
    names = [
        *positional[function.receiver is not None :][:count],
        *(term.arguments.keywords if term.arguments else ()),
    ]
    return {
        (function.name, name): call.at(calls.argument(function, positional, term, name)) for name in names
    }


class Search:
    """One question about an expression. It stops at cycles, and after a fixed number of steps."""

    def __init__(self) -> None:
        self._steps = 0
        self._under_way: list[tuple[str, Term]] = []

    def enter(self, written: Written) -> bool:
        """Tells whether to go into a term. If so, `leave` must follow."""
        self._steps += 1
        if self._steps > _MAX_STEPS or len(self._under_way) >= _MAX_DEPTH:
            note_cut("python: steps back to a literal")
            return False
        path, term = written.frame.path, written.term
        for at, other in self._under_way:
            if (term is other or (type(term) is int and term == other)) and at == path:
                return False
        self._under_way.append((path, term))
        return True

    def leave(self) -> None:
        self._under_way.pop()

    def origins(self, written: Written) -> list[Written]:
        """Returns the literals, displays, calls and unknown names that a term may stand for."""
        if written.term is None or not self.enter(written):
            return []
        earlier = self._earlier(written)
        found = [written] if earlier is None or type(written.term) is Call else []
        for one in earlier or ():
            found += self.origins(one)
        self.leave()
        return found

    def values(self, written: Written) -> Values:
        """Returns the values of a term. Where types say nothing, the arguments in `given` may."""
        found = _known(written.frame.values(written.term))
        return found or union([self._values_at(one) for one in self.origins(written)])

    def _values_at(self, origin: Written) -> Values:
        frame = origin.frame
        return _known(
            frame.read(self.symbols(origin)) if type(origin.term) is Attribute else frame.values(origin.term)
        )

    def symbols(self, written: Written) -> Values:
        """Returns what a name or an attribute denotes."""
        term, frame = written.term, written.frame
        found = frame.symbols(term)
        if not found and written.given and type(term) is Attribute:
            return frame.attribute(self.values(written.at(term.owner)), term.name)
        return found

    def items(self, written: Written, is_spliced: bool = False) -> list[Written]:
        """Returns the items of a list. If it `is_spliced` and is not written out, it is its own item."""
        found: list[Written] = []
        for origin in self.origins(written):
            if self.enter(origin):
                items = self._items_of(origin)
                found += [origin] * is_spliced if items is None else items
                self.leave()
        return found

    def _items_of(self, origin: Written) -> list[Written] | None:
        term = origin.term
        if type(term) is Display and term.shape in ("list", "tuple"):
            return [item for part in term.items for item in self._spread(origin.at(part))]
        if type(term) is terms.Grown:
            added = origin.at(term.item).opened()
            parts = added.options if type(added) is Either else (term.item,)
            first = self.items(origin.at(term.container), is_spliced=True)
            return first + [item for part in parts for item in self._spread(origin.at(part))]
        if sides := summands(origin):
            return [item for side in sides for item in self.items(side, is_spliced=True)]
        return None

    def _spread(self, item: Written) -> list[Written]:
        term = item.opened()
        if type(term) is Step and term.action == "iterate":
            return self.items(item.at(term.operand), is_spliced=True)
        return [item]

    def entries(self, written: Written) -> list[tuple[str, Written]]:
        """Returns the entries of a dictionary that have a string for their key."""
        found: list[tuple[str, Written]] = []
        for origin in self.origins(written):
            term = origin.term
            if type(term) is terms.Grown and self.enter(origin):
                found += self.entries(origin.at(term.container))
                self.leave()
            elif type(term) is Display and term.shape == "dict":
                pairs = zip(term.labels, term.items, strict=False)
                found += [(label[1:], origin.at(item)) for label, item in pairs if label.startswith("'")]
            elif type(term) is Call and origin.frame.values(term.callee) == (External("builtins.dict"),):
                found += [(name, origin.at(item)) for name, item in term.keywords]
        return found

    def _earlier(self, written: Written) -> list[Written] | None:
        """Returns the terms that a term takes its value from, or None if the value starts here."""
        term = written.term
        if type(term) is int:
            return [written.at(written.opened())]
        if type(term) is Either:
            # A parameter's default counts only if the call passes nothing.
            first = written.at(term.options[0]).opened()
            is_passed = type(first) is terms.Argument and (first.function, first.name) in written.given
            return [written.at(option) for option in term.options[: 1 if is_passed else None]]
        if (
            type(term) is terms.Declared or type(term) is terms.Narrowed or type(term) is terms.Assigned
        ) and term.value is not None:
            return [written.at(term.value)]
        if type(term) is terms.Name and term.local is not None:
            return [written.at(term.local)]
        if type(term) is terms.Argument:
            return self._passed(written, term)
        if type(term) is Call:
            return list(self._results(written, term))
        if type(term) is Step:
            return self._stepped(written, term)
        if type(term) is terms.Subscript and term.label.startswith("'"):
            pairs = self.entries(written.at(term.owner))
            return [item for key, item in pairs if key == term.label[1:]] or None
        if type(term) in _NAMES:
            return [one for symbol in self.symbols(written) for one in _held(written, symbol)] or None
        return None

    def _passed(self, written: Written, parameter: terms.Argument) -> list[Written] | None:
        if (given := written.given.get((parameter.function, parameter.name))) is not None:
            return [given]
        if provider := outside.provider(written.frame, parameter):
            return _provided(written, provider)
        if type(written.frame) is BodyFrame:
            return (
                list(map(written.at, written.frame.passed_terms(parameter.function, parameter.name))) or None
            )
        return None

    def _stepped(self, written: Written, step: Step) -> list[Written] | None:
        operand = written.at(step.operand)
        if step.action == "iterate":
            return self.items(operand) or None
        if step.action == "unpack":
            rows = [self.items(origin) for origin in self.origins(operand)]
            return [row[step.index] for row in rows if -len(row) <= step.index < len(row)] or None
        return [operand] if step.action in ("await", "enter", "async_enter") else None

    def _results(self, written: Written, call: Call) -> Iterator[Written]:
        for callee in written.frame.values(call.callee):
            if type(callee) is Function:
                yield from _returned(written, callee)
            elif type(callee) is External and callee.name in _COPYING:
                yield from map(written.at, call.positional[:1])
            elif isinstance(callee, (External, ExternalInstance)) and callee.name in _WITH_DEFAULT:
                named = [term for keyword, term in call.keywords if keyword == "default"]
                yield from map(written.at, named or call.positional[_WITH_DEFAULT[callee.name] :][:1])


def summands(origin: Written) -> tuple[Written, ...]:
    """Returns the two sides of `a + b`, and nothing for any other term."""
    term = origin.term
    if type(term) is Call and type(term.callee) is Attribute and term.callee.name == "__add__":
        return origin.at(term.callee.owner), origin.at(term.positional[0] if term.positional else None)
    return ()


def _known(values: Values) -> Values:
    return values and tuple([value for value in values if type(value) is not Parameter])


def _held(written: Written, symbol: object) -> list[Written]:
    """Returns what a variable is assigned, or what a property returns."""
    if type(symbol) is Function and symbol.role == "property":
        return _returned(written.at(Call(None)), symbol)
    if type(symbol) is not Variable:
        return []
    lookup, path, name = written.frame.lookup, symbol.path, symbol.name
    term = lookup.entry(path, records.LITERAL + name, entries.TERM)
    term = term or lookup.entry(path, records.VALUE + name, entries.TERM)
    return [Written(term, Frame(lookup, path, name.rpartition(".")[0], symbol.receiver), {})] if term else []


def _provided(written: Written, provider: outside.Provider) -> list[Written] | None:
    """Returns what a function gives to a framework, which passes it on."""
    function, lookup = provider.function, written.frame.lookup
    results = _returned(written.at(Call(None)), function)
    if not results:
        # It has no literal of its own, but may hand on what it was given.
        frame = Frame(lookup, function.path, function.name.rpartition(".")[0], function.receiver)
        overloads = lookup.entry(function.path, records.RETURNS + function.name, entries.RETURNS) or ()
        results = [Written(one.value, frame, {}) for one in overloads if provider.action != "await"]
    return [one.at(Step(provider.action, one.term)) if provider.action else one for one in results] or None


def _returned(call: Written, function: Function) -> list[Written]:
    lookup, path, name = call.frame.lookup, function.path, function.name
    returns = lookup.entry(path, records.LITERAL + records.RETURNS + name, RETURNS)
    if returns is None:
        return []
    frame = Frame(lookup, path, name.rpartition(".")[0], function.receiver)
    return [Written(returns.value, frame, given_by(call, function, returns.positional))]
