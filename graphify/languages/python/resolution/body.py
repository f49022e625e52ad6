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
        # A call of any class with bases may reach a constructor. Each has its place in the file's order.
        labels = dict.fromkeys([heir.name.rpartition(".")[2] for heir in body.heirs])
        self._heirs = {label: index for index, label in enumerate(labels)}
        self._unread_heirs = iter(labels)
        self._unread_slots: dict[str, list[int]] | None = None
        # By the function that they reach, then by the name that they call.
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
            symbols = self._names[key] = Frame.name(self, term)
        return symbols

    def attribute(self, owners: Values, name: str) -> Values:
        if not owners:
            return ()
        symbols = self._attributes.get((owners, name))
        if symbols is None:
            symbols = self._attributes[owners, name] = Frame.attribute(self, owners, name)
        return symbols

    def values(self, term: Term) -> Values:
        if term is None:
            return ()
        if type(term) is int:
            # What a slot holds is settled already.
            known = self._slots.get(term)
            return self.slot(term) if known is None else known
        values = Frame.values(self, term)
        return values and self.settle(term, values)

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
                for function, call in self._callers(passed.function)
            ]
            self._passed[passed] = union([self.values(term) for term in given])
            self._depth -= 1
        return self._passed[passed]

    def _callers(self, function: str) -> list[tuple[Function, Call]]:
        """The calls that reach a function and pass something. The name of `factory()(...)` is empty."""
        owner, _, label = function.rpartition(".")
        is_constructor = label in ("__init__", "__new__")
        names = (
            [label, "cls", owner.rpartition(".")[2]] if is_constructor else [label, ""] if owner else [label]
        )
        for name in names:
            self._read_calls(name)
        for name in self._unread_heirs if is_constructor else ():
            self._read_calls(name)
        by_name = self._calls.get(function, {})
        if is_constructor:
            heirs = [name for name in by_name if name in self._heirs and name not in names]
            names += sorted(heirs, key=self._heirs.__getitem__)
        return [caller for name in names for caller in by_name.get(name, ())]

    def _read_calls(self, name: str) -> None:
        """File the calls of that name under the functions of this file that they reach, once."""
        if self._unread_slots is None:
            self._unread_slots = {"": list(self._body.implied_calls)}
            for site in self._body.sites:
                self._unread_slots.setdefault(site.name, []).append(site.slot)
        for slot in self._unread_slots.pop(name, ()):
            call = self._body.slots[slot]
            if type(call) is Call and (call.positional or call.keywords):
                for one in union([calls.reached(self.lookup, callee) for callee in self.values(call.callee)]):
                    if type(one) is Function and one.path == self.path:
                        self._calls.setdefault(one.name, {}).setdefault(name, []).append((one, call))
