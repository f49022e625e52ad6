"""Scopes, and what each name holds at each point of the code."""

from typing import Literal

from msgspec import Struct

from graphify.languages.python.terms import Action, Either, Name, Narrowed, Receiver, Starred, Step, Term
from graphify.model.cuts import note_cut

# The value that reaches the current point for each name, and for each narrowed attribute such as `self.name`.
Flow = dict[str, Term]

_MAX_OPTIONS = 64


class Binding(Struct, gc=False):
    """One of the values that a scope gives to a name."""

    # How many bindings, of any name, the scope had made before this one.
    order: int
    term: Term


class Slots:
    """A file's table of shared terms. Other terms refer to these by index, which keeps each one shallow."""

    def __init__(self, terms: list[Term]) -> None:
        self.terms = terms

    def keep(self, term: Term) -> int:
        """Puts a term into a new slot, and returns the slot's index."""
        self.terms.append(term)
        return len(self.terms) - 1

    def keep_local(self, term: Term) -> Term:
        """Puts a local's value into a slot, so that it is worked out once and is not noted at each read."""
        if term is None or type(term) is int or type(term) is Receiver:
            return term
        self.terms.append(term)
        return len(self.terms) - 1

    def step(self, action: Action, operand: Term, index: int = 0) -> Term:
        """Returns the term for what an action, such as `await`, makes of the operand."""
        return None if operand is None else self.keep(Step(action, operand, index))

    def open(self, term: Term) -> Term:
        """Returns the term in a slot, given its index. Any other term is returned as it is."""
        return self.terms[term] if type(term) is int else term

    def either(self, options: list[Term]) -> Term:
        """Returns a term that stands for any one of the options."""
        if len(options) == 1:
            return options[0]
        if not options:
            return None
        distinct: list[Term] = []
        for option in options:
            if option is not None and option not in distinct:
                if len(distinct) == _MAX_OPTIONS:
                    note_cut("python: alternative values of one name or expression")
                    break
                distinct.append(option)
        if len(distinct) > 1:
            return self.keep(Either(tuple(distinct)))
        return distinct[0] if distinct else None

    def join(self, flows: list[Flow]) -> Flow:
        """Returns the flow where branches meet. The first flow is changed in place to make it."""
        joined, *others = flows
        differing: dict[str, None] = {}
        for other in others:
            if other != joined:
                for name, term in other.items():
                    if joined.get(name, joined) is not term:
                        differing[name] = None
        for name in differing:
            joined[name] = self._rejoin([flow[name] for flow in flows if name in flow])
        if others and "." in "".join(joined):
            for name in [name for name in joined if "." in name]:
                if not all(name in flow for flow in others):
                    del joined[name]
        return joined

    def _rejoin(self, options: list[Term]) -> Term:
        """Returns a name's value where branches meet, dropping any narrowing that only told them apart."""
        if len(options) == 1:
            return options[0]
        originals = [self._unnarrowed(option) for option in options]
        if originals.count(originals[0]) == len(options) > options.count(options[0]):
            return originals[0]
        return self.either(options)

    def _unnarrowed(self, term: Term) -> Term:
        while type(opened := self.open(term)) is Narrowed:
            term = opened.value
        return term


class Scope:
    """The names of a module, a class or a function."""

    def __init__(self, kind: Literal["module", "class", "function"], name: str, parent: "Scope | None"):
        self.kind = kind
        # The qualified name, which is empty for the module.
        self.name = name
        self.parent = parent
        self.flow: Flow = {}
        self.bindings: dict[str, list[Binding]] = {}
        # The number of bindings so far.
        self.count = 0
        # The parent's flow and count at the definition. A function's body is walked after its parent's.
        self.inherited: Flow = {}
        self.inherited_count = 0
        # The names that were read before any binding here.
        self.free: dict[str, Term] = {}
        # The names declared `global` or `nonlocal`, each with the scope that owns it.
        self.foreign: dict[str, Scope] = {}
        self.annotations: dict[str, Term] = {}
        self.type_parameters: dict[str, Term] = {}
        # What functions assign to the names of a module or class, and the items that are put into them.
        self.assigned_later: dict[str, list[Term]] = {}
        self.added: dict[str, list[Term]] = {}
        # The modules of each `from module import *`.
        self.stars: tuple[str, ...] = ()
        # What a function returns and yields.
        self.returned: list[Term] = []
        self.yielded: list[Term] = []

    def qualify(self, name: str) -> str:
        return f"{self.name}.{name}" if self.name else name

    def bind(self, name: str, term: Term) -> None:
        self.flow[name] = term
        owner = self.foreign.get(name, self) if self.foreign else self
        owner.bindings.setdefault(name, []).append(Binding(owner.count, term))
        owner.count += 1
        if owner is not self:
            owner.assigned_later.setdefault(name, []).append(term)

    def import_star(self, module: str, slots: Slots) -> None:
        """Notes `from module import *`, which may replace any name that is bound so far."""
        self.stars += (module,)
        for name, term in self.flow.items():
            earlier = slots.open(term)
            if type(earlier) is Starred:
                self.flow[name] = slots.keep(Starred((*earlier.modules, module), name, earlier.otherwise))
            else:
                self.flow[name] = slots.keep(Starred((module,), name, term))

    def look_outside(self, name: str, slots: Slots) -> Term:
        """Returns what a name stands for when no binding of this scope reaches the current point."""
        if name in self.type_parameters:
            return self.type_parameters[name]
        if self.kind == "class" and self.parent is not None:
            outer = self.parent
            while outer.kind == "class" and outer.parent is not None:
                outer = outer.parent
            return outer.flow[name] if name in outer.flow else outer.look_outside(name, slots)
        if name in self.free:
            return self.free[name]
        term = self._closure(name, slots) if self.kind == "function" else Name(name, early=True)
        self.free[name] = term
        return term

    def _closure(self, name: str, slots: Slots) -> Term:
        """Returns what a function sees of a name in the functions around it, or else in the module."""
        inner = self
        if name in self.foreign and self.foreign[name].kind == "module":
            return Name(name)
        while (outer := inner.parent) is not None:
            if outer.kind == "function" and name in outer.bindings:
                later = [one.term for one in outer.bindings[name] if one.order >= inner.inherited_count]
                return slots.either([inner.inherited.get(name), *later])
            if name in outer.type_parameters:
                return outer.type_parameters[name]
            inner = outer
        return Name(name)

    def close(self, slots: Slots) -> None:
        """Ends a function: a name that it read before binding it turns out to be one of its locals."""
        for name, term in self.free.items():
            if name in self.bindings and type(term) is Name:
                bound = slots.either([one.term for one in self.bindings[name] if one.term is not term])
                term.local = slots.keep(bound)
