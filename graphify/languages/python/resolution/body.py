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
        self._heirs = [heir.name for heir in body.heirs]
        self._slots_by_name: dict[str, list[int]] = {}
        self._calls: dict[str, dict[str, list[tuple[Function, Call]]]] = {}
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
            positional = self._body.parameters.get(passed.function, ())
            given = [
                calls.argument(function, positional, call, passed.name)
                for name in self._called_as(passed.function)
                for function, call in self._calls_of(name).get(passed.function, ())
            ]
            self._passed[passed] = union([self.values(term) for term in given])
            self._depth -= 1
        return self._passed[passed]

    def _called_as(self, function: str) -> list[str]:
        """The names that a call of the function may have. That of `factory()(...)` is empty."""
        owner, _, label = function.rpartition(".")
        if label not in ("__init__", "__new__"):
            return [label, ""] if owner else [label]
        classes = dict.fromkeys(name.rpartition(".")[2] for name in (owner, *self._heirs))
        return [label, "cls", *classes]

    def _calls_of(self, name: str) -> dict[str, list[tuple[Function, Call]]]:
        """The calls of that name that pass something, by the function of this file that they reach."""
        if not self._slots_by_name:
            self._slots_by_name[""] = list(self._body.implied_calls)
            for site in self._body.sites:
                self._slots_by_name.setdefault(site.name, []).append(site.slot)
        if name not in self._calls:
            found = self._calls[name] = {}
            for call in [self._body.slots[slot] for slot in self._slots_by_name.get(name, ())]:
                if type(call) is Call and (call.positional or call.keywords):
                    for one in union(
                        [calls.reached(self.lookup, callee) for callee in self.values(call.callee)]
                    ):
                        if type(one) is Function and one.path == self.path:
                            found.setdefault(one.name, []).append((one, call))
        return self._calls[name]
