"""Evaluates the body of the file that is being linked, where slots and callers are at hand."""

from graphify.languages.python.records import Body
from graphify.languages.python.resolution import calls
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.values import Function, Passed, Values, union
from graphify.languages.python.terms import Argument, Attribute, Call, Name, Receiver, Term
from graphify.model.lookup import Lookup

_MAX_DEPTH = 80


class BodyFrame(Frame):
    """Its caches serve one file, for which each question is recorded when it is first asked."""

    def __init__(self, lookup: Lookup, path: str, body: Body) -> None:
        super().__init__(lookup, path)
        self._body = body
        self._slots: dict[int, Values] = {}
        self._names: dict[tuple[str, bool], Values] = {}
        self._attributes: dict[tuple[Values, str], Values] = {}
        self._passed: dict[Passed, Values] = {}
        self._callers: dict[str, list[int]] = {}
        self._depth = 0

    def slot(self, index: int) -> Values:
        values = self._slots.get(index)
        if values is None:
            if self._depth >= _MAX_DEPTH:
                return ()
            # A loop makes a slot depend on itself.
            self._slots[index] = ()
            self._depth += 1
            values = self._slots[index] = self.values(self._body.slots[index])
            self._depth -= 1
        return values

    def name(self, term: Name) -> Values:
        if term.local is not None:
            return self.slot(term.local)
        key = (term.name, term.early)
        symbols = self._names.get(key)
        if symbols is None:
            symbols = self._names[key] = super().name(term)
        return symbols

    def attribute(self, owners: Values, name: str) -> Values:
        if not owners:
            return ()
        symbols = self._attributes.get((owners, name))
        if symbols is None:
            symbols = self._attributes[owners, name] = super().attribute(owners, name)
        return symbols

    def values(self, term: Term) -> Values:
        return self.settle(term, super().values(term))

    def settle(self, term: Term, values: Values) -> Values:
        """Replace each parameter among the values of a term by what this file's calls pass for it."""
        for value in values:
            if type(value) is Passed:
                break
        else:
            return values
        # Another instance than `self` was not made by just any call of its constructor.
        subject = term.callee if type(term) is Call else term
        follow = type(subject) is not Attribute or type(subject.owner) is Receiver
        return union(
            [(self._follow(one) if follow else ()) if type(one) is Passed else (one,) for one in values]
        )

    def passed(self, term: Argument) -> Values:
        return self._follow(Passed(self.path, term.function, term.name))

    def _follow(self, passed: Passed) -> Values:
        if passed.path != self.path or self._depth >= _MAX_DEPTH:
            return ()
        if passed not in self._passed:
            self._passed[passed] = ()
            self._depth += 1
            self._passed[passed] = union(
                [self._given(passed, slot) for slot in self._candidates(passed.function)]
            )
            self._depth -= 1
        return self._passed[passed]

    def _candidates(self, function: str) -> list[int]:
        """The calls that may be of the function, going by the name that they call."""
        if not self._callers:
            self._callers[""] = list(self._body.implied_calls)
            for site in self._body.sites:
                self._callers.setdefault(site.name, []).append(site.slot)
        owner, _, label = function.rpartition(".")
        names = [label, ""] if owner else [label]
        if label in ("__init__", "__new__"):
            heirs = [heir.name for heir in self._body.heirs]
            names = [label, "cls", *dict.fromkeys(name.rpartition(".")[2] for name in (owner, *heirs))]
        return [slot for name in names for slot in self._callers.get(name, ())]

    def _given(self, passed: Passed, slot: int) -> Values:
        call = self._body.slots[slot]
        if type(call) is not Call or not (call.positional or call.keywords):
            return ()
        positional = self._body.parameters.get(passed.function, ())
        for callee in self.values(call.callee):
            for function in calls.reached(self.lookup, callee):
                if type(function) is Function and (function.path, function.name) == (
                    self.path,
                    passed.function,
                ):
                    return self.values(calls.argument(function, positional, call, passed.name))
        return ()
