"""Evaluates the body of the file that is being linked, where slots and callers are at hand."""

from itertools import islice
from typing import NamedTuple

from graphify.languages.python.records import Body, Site
from graphify.languages.python.resolution import calls, containers, outside, passing
from graphify.languages.python.resolution.combining import union
from graphify.languages.python.resolution.evaluation import EVALUATORS, Frame
from graphify.languages.python.resolution.values import Function, Parameter, Values
from graphify.languages.python.terms import (
    Argument,
    Attribute,
    Call,
    Defined,
    Name,
    Receiver,
    Step,
    Subscript,
    Term,
)
from graphify.model.lookup import Lookup
from graphify.toolkit.budget import Budget

_MAX_DEPTH = 80
_CONSTRUCTORS = ("__init__", "__new__")
# The name of a call whose callee has none, as in `factory()(...)`.
_UNNAMED = ""
# Stands for the name of any call of a local variable or a parameter.
_AS_VALUE = "?"


class _Caller(NamedTuple):
    """A call, with the function as the call reaches it: bound or not."""

    function: Function
    call: Call


class BodyFrame(Frame):
    """A frame that also evaluates local variables, and parameters by the calls of their functions.

    Its caches are safe because they serve one file, for which each question is recorded when first asked.
    """

    def __init__(self, lookup: Lookup, path: str, body: Body) -> None:
        super().__init__(lookup, path)
        self.body = body
        # The values of the slots that have been worked out.
        self.evaluated: dict[int, Values] = {}
        self._under_way: set[int] = set()
        # The slots that depend on themselves, and whether each has still to give the others a second try.
        self._in_cycle: dict[int, bool] = {}
        self._receivers: dict[tuple[str, bool, bool], Values] = {}
        self._names: dict[tuple[str, bool], Values] = {}
        # The attributes that have been looked up, by their owners and then by name.
        self.attributes: dict[Values, dict[str, Values]] = {}
        self._passed: dict[Parameter, Values] = {}
        # A call of any subclass may reach a constructor. Subclasses are numbered in the file's order.
        labels = dict.fromkeys([subclass.name.rpartition(".")[2] for subclass in body.heirs])
        self._subclasses = {label: index for index, label in enumerate(labels)}
        self._unindexed_subclasses = iter(labels)
        self._unindexed_slots: dict[str, list[int]] | None = None
        # Calls are indexed by the function that they reach, then by the name that they call.
        self._calls: dict[str, dict[str, list[_Caller]]] = {}
        self._outside_callers: dict[tuple[str, str], list[tuple[str, Function, Call]]] = {}
        self._sites: dict[int, Site] | None = None
        self._decorators: dict[tuple[str, str], list[Call]] | None = None
        self._sites_by_name: dict[str, list[Site]] | None = None
        self.has_frameworks = bool(lookup.frameworks("python"))
        self._budget = Budget("python: variables and parameters", _MAX_DEPTH)

    def slot(self, index: int) -> Values:
        if (known := self.evaluated.get(index)) is not None:
            return known
        # A loop makes a slot depend on itself.
        if index in self._under_way:
            self._in_cycle.setdefault(index, True)
            return ()
        if not self._budget.enter():
            return ()
        self._under_way.add(index)
        earlier = len(self.evaluated)
        values = self.values(self.body.slots[index])
        if values and self._in_cycle.get(index):
            # What came out empty on the way may have done so for want of these values.
            self._in_cycle[index] = False
            for other in list(islice(reversed(self.evaluated), max(len(self.evaluated) - earlier, 0))):
                if not self.evaluated[other]:
                    del self.evaluated[other]
        self.evaluated[index] = values
        self._under_way.remove(index)
        self._budget.leave()
        return values

    def receiver(self, term: Receiver) -> Values:
        key = (term.owner, term.is_class, term.is_super)
        return self._receivers.get(key) or self._receivers.setdefault(key, Frame.receiver(self, term))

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
        known = self.attributes.get(owners)
        if known is None:
            known = self.attributes[owners] = {}
        symbols = known.get(name)
        if symbols is None:
            symbols = known[name] = Frame.attribute(self, owners, name)
        return symbols

    def values(self, term: Term) -> Values:
        if term is None:
            return ()
        if type(term) is int:
            # The parameters among a slot's values have been filled in already.
            known = self.evaluated.get(term)
            return self.slot(term) if known is None else known
        evaluate = EVALUATORS.get(type(term))
        values = evaluate(self, term) if evaluate else self.read(self.symbols(term))
        return self.fill_parameters(term, values) if values and Parameter in map(type, values) else values

    def fill_parameters(self, term: Term, values: Values) -> Values:
        """Replaces each parameter among the values of a term by what calls pass for it."""
        if Parameter not in map(type, values):
            return values
        # In `other.field`, one particular call made `other`, so the arguments of all calls say nothing.
        subject = term.callee if type(term) is Call else term
        is_item = type(term) in (Subscript, Step) or (
            subject is not term and type(subject) is Attribute and subject.name in containers.METHODS
        )
        follow = is_item or type(subject) is not Attribute or type(subject.owner) is Receiver
        return union(
            [
                (self._arguments_for(one, is_item) if follow else ()) if type(one) is Parameter else (one,)
                for one in values
            ]
        )

    def parameter(self, term: Argument) -> Values:
        given = self.given_by_frameworks(term)
        return given or self._arguments_for(Parameter(self.path, term.function, term.name))

    def given_by_frameworks(self, term: Argument) -> Values:
        if not self.has_frameworks:
            return ()
        provider = outside.provider(self, term)
        return self.provided(provider) if provider else outside.parameter(self, term)

    def site_of(self, call: Call) -> Site | None:
        if self._sites is None:
            self._sites = {id(self.body.slots[site.slot]): site for site in self.body.sites}
        return self._sites.get(id(call))

    def sites_by_name(self) -> dict[str, list[Site]]:
        """Returns the call sites by the name that they call, as it was before any `import ... as`."""
        if self._sites_by_name is None:
            self._sites_by_name = {}
            imported = {one.binds: one.name for one in self.body.imports if one.name and one.binds}
            for site in self.body.sites:
                name = site.name
                if name in imported:
                    call = self.body.slots[site.slot]
                    if type(call) is Call and type(call.callee) is not Attribute:
                        name = imported[name]
                self._sites_by_name.setdefault(name, []).append(site)
        return self._sites_by_name

    def _arguments_for(self, parameter: Parameter, is_item: bool = False) -> Values:
        """Returns the values that are passed for a parameter of one of this file's functions.

        What it decorates in other files counts only if the value `is_item` of a container, as in a registry.
        A wrapper would get an edge to each of them, and all their callers would depend on each other.
        """
        if parameter.path != self.path or not self._budget.enter():
            return ()
        if parameter not in self._passed:
            self._passed[parameter] = ()
            given = self.passed_terms(parameter.function, parameter.name)
            self._passed[parameter] = union([*map(self.values, given), self._from_other_files(parameter, "")])
        self._budget.leave()
        if is_item:
            return union([self._passed[parameter], self._from_other_files(parameter, "@")])
        return self._passed[parameter]

    def _from_other_files(self, parameter: Parameter, prefix: str) -> Values:
        function = parameter.function
        given = self._outside_callers.get((function, prefix))
        if given is None:
            given = self._outside_callers[function, prefix] = passing.callers(
                self.lookup, self.path, function, prefix
            )
        positional = self.body.parameters.get(function, ())
        return passing.arguments(self.lookup, given, positional, parameter.name) if given else ()

    def follow_function_values(self) -> None:
        """Lets the arguments of a call such as `handler(event)` reach the functions that `handler` may be."""
        found: list[_Caller] = []
        for site in self.body.sites:
            call = self.body.slots[site.slot]
            if type(call) is Call and type(call.callee) is int and (call.positional or call.keywords):
                callees = self.values(call.callee)
                found += [
                    _Caller(one, call) for one in callees if type(one) is Function and one.path == self.path
                ]
        for caller in found:
            self._calls.setdefault(caller.function.name, {}).setdefault(_AS_VALUE, []).append(caller)
        # Finding those callees may have taken the very parameters that now have more values.
        if not {caller.function.name for caller in found}.isdisjoint([one.function for one in self._passed]):
            self.evaluated.clear()
            self._passed.clear()

    def passed_terms(self, function: str, name: str) -> list[Term]:
        positional = self.body.parameters.get(function, ())
        given = [calls.argument(one.function, positional, one.call, name) for one in self._callers(function)]
        return given + outside.passed(self, Argument(function, name)) if self.has_frameworks else given

    def decorators(self, holder: str, name: str) -> list[Call]:
        """Returns the calls of that name with which a definition is decorated."""
        if self._decorators is None:
            self._decorators = {}
            for site in self.body.sites:
                call = self.body.slots[site.slot]
                if type(call) is Call and call.place and call.place.is_decorator:
                    self._decorators.setdefault((site.source, site.name), []).append(call)
        return self._decorators.get((holder, name), [])

    def _callers(self, function: str) -> list[_Caller]:
        """Returns this file's calls that reach a function and pass it something."""
        owner, _, label = function.rpartition(".")
        is_constructor = label in _CONSTRUCTORS
        if is_constructor:
            names = [label, "cls", owner.rpartition(".")[2]]
        else:
            names = [label, _UNNAMED] if owner else [label]
        for name in names:
            self._index_calls(name)
        for name in self._unindexed_subclasses if is_constructor else ():
            self._index_calls(name)
        by_name = self._calls.get(function, {})
        if is_constructor:
            subclasses = [name for name in by_name if name in self._subclasses and name not in names]
            names += sorted(subclasses, key=self._subclasses.__getitem__)
        return [caller for name in (*names, _AS_VALUE) for caller in by_name.get(name, ())]

    def _callee_name(self, slot: int) -> str:
        call = self.body.slots[slot]
        named = call.callee if type(call) is Call else None
        return named.name.rpartition(".")[2] if isinstance(named, (Name, Attribute, Defined)) else _UNNAMED

    def _index_calls(self, name: str) -> None:
        """Indexes the calls of that name, once, by the functions of this file that they reach."""
        if self._unindexed_slots is None:
            self._unindexed_slots = {}
            for slot in self.body.implied_calls:
                self._unindexed_slots.setdefault(self._callee_name(slot), []).append(slot)
            for site in self.body.sites:
                self._unindexed_slots.setdefault(site.name, []).append(site.slot)
        for slot in self._unindexed_slots.pop(name, ()):
            call = self.body.slots[slot]
            if type(call) is Call and (call.positional or call.keywords):
                for one in union(
                    [calls.definitions_run(self.lookup, callee) for callee in self.values(call.callee)]
                ):
                    if type(one) is Function and one.path == self.path:
                        self._calls.setdefault(one.name, {}).setdefault(name, []).append(_Caller(one, call))
