"""Scopes, and what each name holds at each point of the code."""

from typing import Literal

from graphify.languages.python.terms import Either, Name, Narrowed, Starred, Term

# What reaches the current point, by name. Narrowed attributes are in it too, as `self.name`.
Flow = dict[str, Term]

_MAX_OPTIONS = 64


class Slots:
    """The terms that are shared. Everything compound goes here, which keeps each record shallow."""

    def __init__(self, terms: list[Term]) -> None:
        self.terms = terms

    def keep(self, term: Term) -> int:
        self.terms.append(term)
        return len(self.terms) - 1

    def open(self, term: Term) -> Term:
        return self.terms[term] if type(term) is int else term

    def either(self, options: list[Term]) -> Term:
        if len(options) == 1:
            return options[0]
        distinct: list[Term] = []
        for option in options:
            if option is not None and option not in distinct:
                distinct.append(option)
                if len(distinct) == _MAX_OPTIONS:
                    break
        if len(distinct) > 1:
            return self.keep(Either(tuple(distinct)))
        return distinct[0] if distinct else None

    def join(self, flows: list[Flow]) -> Flow:
        """The flow where branches meet. It takes over the first."""
        joined, *others = flows
        differing: dict[str, None] = {}
        for other in others:
            for name, term in other.items():
                if joined.get(name, joined) is not term:
                    differing[name] = None
        for name in differing:
            joined[name] = self._rejoin([flow[name] for flow in flows if name in flow])
        if others:
            for name in [name for name in joined if "." in name]:
                if not all(name in flow for flow in others):
                    del joined[name]
        return joined

    def _rejoin(self, options: list[Term]) -> Term:
        """A test that only told the branches apart says nothing once they meet."""
        if len(options) == 1:
            return options[0]
        originals = [self._original(option) for option in options]
        if any(option != options[0] for option in options) and all(one == originals[0] for one in originals):
            return originals[0]
        return self.either(options)

    def _original(self, term: Term) -> Term:
        while type(opened := self.open(term)) is Narrowed:
            term = opened.value
        return term


class Scope:
    def __init__(self, kind: Literal["module", "class", "function"], name: str, parent: "Scope | None"):
        self.kind = kind
        # Qualified. Empty for the module.
        self.name = name
        self.parent = parent
        self.flow: Flow = {}
        # Every binding of each name, with the count of the bindings before it.
        self.bindings: dict[str, list[tuple[int, Term]]] = {}
        self.count = 0
        # The parent's flow and count at the definition. A function's body is read after its parent's.
        self.inherited: Flow = {}
        self.inherited_count = 0
        # Names that were read before any binding here.
        self.free: dict[str, Term] = {}
        # Names declared `global` or `nonlocal`, each with the scope that owns it.
        self.foreign: dict[str, Scope] = {}
        self.annotations: dict[str, Term] = {}
        self.type_parameters: dict[str, Term] = {}
        # Of a module or class: what is assigned to a name from inside functions, and put into it.
        self.assigned_later: dict[str, list[Term]] = {}
        self.added: dict[str, list[Term]] = {}
        self.stars: tuple[str, ...] = ()
        # Of a function.
        self.returned: list[Term] = []
        self.yielded: list[Term] = []

    def qualify(self, name: str) -> str:
        return f"{self.name}.{name}" if self.name else name

    def bind(self, name: str, term: Term) -> None:
        self.flow[name] = term
        owner = self.foreign.get(name, self) if self.foreign else self
        owner.bindings.setdefault(name, []).append((owner.count, term))
        owner.count += 1
        if owner is not self:
            owner.assigned_later.setdefault(name, []).append(term)

    def import_star(self, module: str, slots: Slots) -> None:
        self.stars += (module,)
        for name, term in self.flow.items():
            earlier = slots.open(term)
            if type(earlier) is Starred:
                self.flow[name] = slots.keep(Starred((*earlier.modules, module), name, earlier.otherwise))
            else:
                self.flow[name] = slots.keep(Starred((module,), name, term))

    def look_outside(self, name: str, slots: Slots) -> Term:
        """What a name stands for when no binding of this scope reaches."""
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
        inner = self
        if name in self.foreign and self.foreign[name].kind == "module":
            return Name(name)
        while (outer := inner.parent) is not None:
            if outer.kind == "function" and name in outer.bindings:
                later = [term for count, term in outer.bindings[name] if count >= inner.inherited_count]
                return slots.either([inner.inherited.get(name), *later])
            if name in outer.type_parameters:
                return outer.type_parameters[name]
            inner = outer
        return Name(name)

    def close(self, slots: Slots) -> None:
        """A name that a function binds anywhere is local everywhere in it."""
        for name, term in self.free.items():
            if name in self.bindings and type(term) is Name:
                bound = slots.either([one for _, one in self.bindings[name] if one is not term])
                term.local = slots.keep(bound)
