"""Follows a term through variables, branches, parameters and the results of functions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct
from msgspec.msgpack import Decoder

from graphify.model.code import HOLE, Symbol
from graphify.model.cuts import note_cut
from graphify.toolkit.budget import Budget

from . import terms
from .origins import Frame, Origin
from .terms import Call, Known, Name, Term

if TYPE_CHECKING:
    from .code import RecordedCode

T = TypeVar("T")

TERM: Decoder[Term] = Decoder(Term)
_MAX_DEPTH = 600
_MAX_STEPS = 20_000
_MAX_PARTS = 4096
_MAX_TEXTS = 256
_NULL = terms.Constant(None)
# The terms that lead no further in any search.
_FINAL = frozenset({type(None), terms.Text, terms.Constant, terms.Joined, terms.Items, terms.Entries})


class _Reach(Struct):
    """All that an origin leads to."""

    passed: list[Origin]
    ends: list[Origin]
    symbols: dict[Symbol, None]


def _distinct(found: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(found))


def _bounded(parts: list[T]) -> list[T]:
    """Cuts short a list or a map, whose size splicing can double again and again."""
    if len(parts) > _MAX_PARTS:
        note_cut("frameworks: parts of a list or a map")
    return parts[:_MAX_PARTS]


def argument(call: Call, position: int | None, keyword: str) -> Term:
    """Returns what a call passes at a position, or else by a keyword."""
    if position is not None and position < len(call.positional):
        is_counted = terms.Spliced not in map(type, call.positional[: position + 1])
        return call.positional[position] if is_counted else None
    return dict(call.keywords).get(keyword)


def receiver(call: Call) -> Term:
    if type(call.callee) is Name:
        return call.callee.owner
    return call.callee if type(call.callee) in (terms.Stored, terms.Declared) else None


def caller_of(origin: Origin, parameter: terms.Parameter) -> Origin | None:
    """Returns the call that gives a parameter its value."""
    frame = origin.given
    while frame:
        if frame.function and (frame.function.path, frame.function.name) == (origin.path, parameter.function):
            return frame.caller
        frame = frame.outer
    return None


def is_left_out(call: Call, parameter: terms.Parameter) -> bool:
    """Tells whether a call surely passes nothing for a parameter."""
    is_counted = terms.Spliced not in map(type, call.positional)
    is_beyond = len(call.positional) <= (parameter.position or 0)
    return is_counted and is_beyond and parameter.name not in dict(call.keywords)


class Search:
    """Serves one link or one table, for which the look-ups behind all that it remembers are recorded."""

    def __init__(self, code: RecordedCode) -> None:
        self.code = code
        self._budget = Budget(f"{code.language}: a value that frameworks read", _MAX_DEPTH, _MAX_STEPS)
        self._following: dict[Origin, list[Origin] | None] = {}
        self._reached: dict[Origin, _Reach] = {}
        # The answers of `Expression.remembered`.
        self.answers: dict[tuple[object, Origin, int], Any] = {}
        self._joining: set[Origin] = set()
        self._splicing: set[Origin] = set()

    def passed(self, start: Origin) -> list[Origin]:
        """Returns an origin and all that it leads to, each once. The list is shared: never change it."""
        return self._reach(start).passed

    def ends(self, start: Origin) -> list[Origin]:
        """Returns the origins that lead no further. This list is shared too."""
        return self._reach(start).ends

    def symbols(self, start: Origin) -> list[Symbol]:
        return list(self._reach(start).symbols)

    def callees(self, origin: Origin, call: Call) -> list[Symbol]:
        symbols = self._reach(origin.at(call.callee)).symbols
        return [one for one in symbols if one.kind not in ("module", "field")]

    def types(self, start: Origin) -> list[Symbol]:
        found: list[Symbol] = []
        for origin in self._reach(start).passed:
            term = origin.term
            if (type(term) is Name or type(term) is terms.Declared) and term.handle:
                found += self.code.classes(origin.path, term.handle)
            elif type(term) is Call:
                found += self._made_by(origin, term)
        return _distinct(found)

    def texts(self, start: Origin) -> list[str]:
        if type(start.term) is terms.Text and len(start.term.text) <= self.code.max_text:
            return [start.term.text]
        options = [self._texts_at(origin) for origin in self._reach(start).ends if origin.term != _NULL]
        found = [text for option in options for text in option or [HOLE]] if any(options) else []
        return _distinct([text if len(text) <= self.code.max_text else HOLE for text in found])[:_MAX_TEXTS]

    def items(self, start: Origin) -> list[Origin]:
        found: list[Origin] = []
        for origin in self.ends(start):
            for item in origin.term.items if type(origin.term) is terms.Items else ():
                if type(item) is not terms.Spliced:
                    found.append(origin.at(item))
                elif (whole := origin.at(item.whole)) not in self._splicing and self._budget.enter():
                    # In `list = [...list, last]`, a list is spliced into itself.
                    self._splicing.add(whole)
                    found += self.items(whole) or [whole]
                    self._splicing.remove(whole)
                    self._budget.leave()
        return _bounded(found)

    def entries(self, start: Origin) -> list[tuple[str | None, Origin]]:
        """Returns the entries of a map. A key that is not one known string is None."""
        found: list[tuple[str | None, Origin]] = []
        for origin in self.ends(start):
            if type(origin.term) is terms.Entries and self._budget.enter():
                own = list(self._entries_at(origin, origin.term))
                self._budget.leave()
                # Of two with one key, the later counts.
                last = dict(own)
                found += [(key, value) for key, value in own if key is None or last[key] is value]
        return _bounded(found)

    def looped_over(self, origin: Origin, item: terms.Item) -> list[Origin]:
        """Returns the value that the variable of a loop has in each round."""
        whole = origin.at(terms.Stored(item.key))
        if item.part == "item":
            return self.items(whole)
        found = []
        for name, value in self.entries(whole):
            key = None if name is None else terms.Text(name)
            parts = {"key": key, "value": value.term, "entry": terms.Items((key, value.term))}
            found.append(value.at(parts[item.part]))
        return found

    def _entries_at(self, origin: Origin, written: terms.Entries) -> Iterator[tuple[str | None, Origin]]:
        for key, value in written.entries:
            if type(value) is terms.Spliced:
                yield from self.entries(origin.at(value.whole))
            else:
                names = [key.text] if type(key) is terms.Text else self.texts(origin.at(key))
                yield names[0] if len(names) == 1 and HOLE not in names[0] else None, origin.at(value)

    def _texts_at(self, origin: Origin) -> list[str]:
        term = origin.term
        if type(term) is terms.Text:
            return [term.text]
        if type(term) is not terms.Joined or origin in self._joining or not self._budget.enter():
            return []
        self._joining.add(origin)
        parts = [self.texts(origin.at(part)) for part in term.parts]
        self._joining.remove(origin)
        self._budget.leave()
        choices = islice(product(*[part or [HOLE] for part in parts]), _MAX_TEXTS)
        return ["".join(choice) for choice in choices] if any(parts) else []

    def _made_by(self, origin: Origin, call: Call) -> Iterator[Symbol]:
        for callee in self.callees(origin, call):
            if callee.kind == "outside" and (result := self.code.outside_results.get(callee.name)):
                yield Symbol("outside", "", result)
            elif callee.kind == "class" or (call.constructs and callee.kind == "outside"):
                yield callee
        if type(call.callee) is Name and call.callee.handle:
            yield from self.code.returned(origin.path, call.callee.handle)

    def _reach(self, start: Origin) -> _Reach:
        """Follows an origin step by step. One that needs itself leads nowhere."""
        budget, following = self._budget, self._following
        if not budget.depth:
            budget.refill()
        if (known := self._reached.get(start)) is not None:
            return known
        if type(start.term) in _FINAL:
            return _Reach([start], [start], {})
        found: dict[Origin, None] = {}
        reach, pending, is_whole = _Reach([], [], {}), [start], True
        while pending:
            if (origin := pending.pop()) in found:
                continue
            found[origin] = None
            term = origin.term
            if type(term) in _FINAL:
                reach.ends.append(origin)
                continue
            steps = following.get(origin)
            if steps is None and origin not in following and budget.enter():
                following[origin] = None
                following[origin] = steps = self._step(origin)
                budget.leave()
            if steps:
                pending += steps[::-1]
            else:
                reach.ends.append(origin)
                # A step that is under way, or that the budget has cut, may yet lead further.
                is_whole = is_whole and steps is not None
            if type(term) is Known:
                reach.symbols[term.symbol] = None
            elif type(term) is terms.Inline:
                reach.symbols[Symbol("inline", origin.path, term.key)] = None
        reach.passed += found
        if is_whole:
            self._reached[start] = reach
        return reach

    def _step(self, origin: Origin) -> list[Origin]:
        term = origin.term
        if type(term) is Name:
            return self._meanings(origin, term) if term.index is None else self._indexed(origin, term)
        if type(term) is terms.Stored:
            return [origin.at(self.code.lookup.entry(origin.path, terms.VALUE + term.key, TERM))]
        if type(term) is terms.Declared:
            return [origin.at(term.value)]
        if type(term) is Known:
            return self._held(origin, term.symbol)
        if type(term) is Call:
            return self._results(origin, term)
        if type(term) is terms.Parameter:
            return self._passed_for(origin, term)
        if type(term) is terms.Either:
            return [origin.at(option) for option in term.options]
        if type(term) is terms.Chosen:
            return self._branches(origin, term)
        if type(term) is terms.Operation:
            return self._outcomes(origin, term)
        if type(term) is terms.Item:
            options, at = self.looped_over(origin, term), dict(origin.rounds).get(term.key)
            return options if at is None else options[at : at + 1]
        return self._receivers(origin) if type(term) is terms.This else []

    # A `Trace` takes these steps in its own way.

    def _indexed(self, origin: Origin, element: Name) -> list[Origin]:
        """Returns the members that `owner[index]` may be."""
        names = [name for name in self.texts(origin.at(element.index)) if HOLE not in name]
        return [origin.at(Name(b"", name, element.owner)) for name in names]

    def _held(self, origin: Origin, symbol: Symbol) -> list[Origin]:
        return [Origin(value, symbol.path)] if (value := self._held_by(symbol)) else []

    def _branches(self, origin: Origin, choice: terms.Chosen) -> list[Origin]:
        return [origin.at(choice.then), origin.at(choice.otherwise)]

    def _outcomes(self, origin: Origin, operation: terms.Operation) -> list[Origin]:
        is_choice = operation.operator in ("||", "??")
        return [origin.at(operation.left), origin.at(operation.right)] if is_choice else []

    def _receivers(self, origin: Origin) -> list[Origin]:
        """Returns what `this` is."""
        return []

    def _passed_for(self, origin: Origin, parameter: terms.Parameter) -> list[Origin]:
        """Returns the argument for a parameter, if its function is being followed."""
        caller = caller_of(origin, parameter)
        if caller is None or type(call := caller.term) is not Call:
            return []
        if parameter.position is None:
            return [caller.at(receiver(call))]
        if parameter.name == terms.REST:
            return [caller.at(terms.Items(call.positional[parameter.position :]))]
        if parameter.default is not None and is_left_out(call, parameter):
            return [origin.at(parameter.default)]
        return [caller.at(argument(call, parameter.position, parameter.name))]

    def _held_by(self, symbol: Symbol) -> Term:
        is_holder = symbol.kind in ("variable", "field")
        return self.code.lookup.entry(symbol.path, terms.VALUE + symbol.name, TERM) if is_holder else None

    def _results(self, origin: Origin, call: Call) -> list[Origin]:
        running, given = [], origin.given
        while given:
            running.append(given.function)
            given = given.caller.given if given.caller else None
        return [
            Origin(result, callee.path, Frame(callee, origin))
            for callee in self.callees(origin, call)
            if callee.path and callee not in running
            if (result := self.code.lookup.entry(callee.path, terms.RESULT + callee.name, TERM))
        ]

    def _meanings(self, origin: Origin, name: Name) -> list[Origin]:
        found = list(self.code.named(origin.path, name.handle)) if name.handle else []
        is_settled = any(one.kind in ("function", "class", "outside") or self._held_by(one) for one in found)
        # In one round of a loop, the item says more than its type does.
        if name.owner is not None and (origin.rounds or not is_settled):
            owner = origin.at(name.owner)
            if entries := [value for key, value in self.entries(owner) if key == name.name]:
                return entries
            if name.name.isdecimal() and len(name.name) < 4:
                lists = [self.items(one) for one in self.ends(owner)]
                return [item for items in lists for item in items[int(name.name) :][:1]]
            owners = [] if found else [*self.symbols(owner), *self.types(owner)]
            found += [member for one in owners for member in self.code.member_symbols(one, name.name)]
        return [Origin(Known(one), one.path) for one in _distinct(found)]
