"""Works out what terms stand for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from graphify.languages.python.resolution import (
    calls,
    containers,
    entries,
    members,
    namespaces,
    outside,
    subclasses,
    types,
)
from graphify.languages.python.resolution.combining import collected, container, union
from graphify.languages.python.resolution.values import (
    Alias,
    Class,
    Container,
    External,
    ExternalInstance,
    Function,
    Instance,
    Missing,
    Parameter,
    Super,
    TypeVariable,
    Value,
    Values,
    Variable,
)
from graphify.languages.python.terms import (
    Action,
    Argument,
    Assigned,
    Attribute,
    Call,
    Constant,
    Declared,
    Defined,
    Display,
    Either,
    Grown,
    Imported,
    Matching,
    Name,
    Narrowed,
    Receiver,
    Starred,
    Step,
    Subscript,
    Term,
    Text,
    TypeParameter,
)
from graphify.model.lookup import Lookup

# Only a variable or a property has a value apart from itself.
_READ = (Variable, Function)


class Frame:
    """Evaluates the terms of one file. Within a method of `owner`, `self` is `receiver` if that is known."""

    def __init__(self, lookup: Lookup, path: str, owner: str = "", receiver: Value | None = None) -> None:
        self.lookup = lookup
        self.path = path
        self._owner = owner
        self._receiver = receiver
        self._described_by: tuple[outside.Types, ...] | None = None

    def described_by(self) -> tuple[outside.Types, ...]:
        """Returns what the frameworks that are switched on say of types."""
        if self._described_by is None:
            self._described_by = outside.in_use(self.lookup)
        return self._described_by

    def values(self, term: Term) -> Values:
        """Returns all the values that a term may have."""
        if term is None:
            return ()
        evaluate = EVALUATORS.get(type(term))
        return evaluate(self, term) if evaluate else self.read(self.symbols(term))

    def symbols(self, term: Term) -> Values:
        """Returns what a name or attribute denotes. Unlike `values`, it reads no variable or property."""
        if type(term) is Name:
            return self.name(term)
        if type(term) is Attribute:
            return self.attribute(self.values(term.owner), term.name)
        if type(term) is Defined:
            return (entries.definition(self.lookup, self.path, term),)
        if type(term) is Imported:
            return namespaces.imported(self.lookup, self.path, term.module, term.name)
        if type(term) is Starred:
            found = namespaces.starred(self.lookup, self.path, term.modules, term.name)
            return found or self.symbols(term.otherwise)
        if type(term) is Assigned:
            return (Variable(self.path, term.name, True),)
        return self.values(term)

    def name(self, term: Name) -> Values:
        return namespaces.global_name(self.lookup, self.path, term.name, term.early)

    def attribute(self, owners: Values, name: str) -> Values:
        if len(owners) == 1:
            if type(owners[0]) is External and (found := outside.member(self, owners[0], name)):
                return found
            return members.attribute(self.lookup, owners[0], name)
        return union([members.attribute(self.lookup, owner, name) for owner in owners])

    def read(self, symbols: Values) -> Values:
        if len(symbols) == 1:
            return members.read(self.lookup, symbols[0]) if type(symbols[0]) in _READ else symbols
        return symbols and union([members.read(self.lookup, symbol) for symbol in symbols])

    def slot(self, index: int) -> Values:
        """Returns the values of a shared term. Only a body has any: see `BodyFrame`."""
        return ()

    def instances(self, annotation: Term) -> Values:
        return types.instances(self.values(annotation))

    def argument(self, call: Call, index: int) -> Values:
        return self.values(call.positional[index]) if index < len(call.positional) else ()

    def call(self, call: Call) -> Values:
        callees = self.values(call.callee)
        if len(callees) == 1:
            return calls.result(self, callees[0], call)
        return callees and union([calls.result(self, callee, call) for callee in callees])

    def step(self, action: Action, operands: Values, index: int = 0) -> Values:
        """Returns the result of iterating, awaiting, entering or unpacking the operands."""
        if action == "instances":
            return types.instances(operands)
        if action == "documented":
            # Prose is no evidence for anything but a class of the project.
            return tuple([operand for operand in operands if type(operand) is Class])
        if action == "present":
            # With a default, `getattr` may well ask for what is not there.
            return tuple([operand for operand in operands if type(operand) is not Missing])
        if action == "rest":
            return (container("list", self.step("iterate", operands)),)
        return operands and union([self._step(action, operand, index) for operand in operands])

    def _step(self, action: Action, operand: Value, index: int) -> Values:
        if type(operand) is Container:
            return containers.step(operand, action, index)
        if type(operand) is Class and action == "iterate" and members.is_enum(self.lookup, operand):
            return (Instance(operand),)
        if type(operand) is ExternalInstance:
            return outside.step(self.lookup, operand, action)
        if not isinstance(operand, (Instance, TypeVariable)):
            return ()
        if action == "enter":
            return self.call_special((operand,), "__enter__")
        if action == "async_enter":
            return self.step("await", self.call_special((operand,), "__aenter__"))
        if action == "async_iterate":
            iterators = self.call_special((operand,), "__aiter__")
            return self.call_special(iterators, "__next__") or self.step(
                "await", self.call_special(iterators, "__anext__")
            )
        return (
            ()
            if action == "await"
            else self.call_special(self.call_special((operand,), "__iter__"), "__next__")
        )

    def call_special(self, subjects: Values, method: str) -> Values:
        """Returns the result of a special method, such as `__iter__`."""
        return union(
            [calls.implicit_result(self.lookup, one) for one in self.read(self.attribute(subjects, method))]
        )

    def _subscript(self, term: Subscript) -> Values:
        found: list[Values] = []
        for owner in self.values(term.owner):
            if type(owner) is Container:
                found.append(containers.index(owner, term.label))
            elif isinstance(owner, (Instance, TypeVariable)):
                # A slice seldom gives what `__getitem__` is said to return, so Python 2's method is asked.
                found.append(
                    self.call_special((owner,), "__getslice__" if term.label == ":" else "__getitem__")
                )
            elif type(owner) is Class and members.is_enum(self.lookup, owner):
                found.append((Instance(owner),))
            elif type(owner) is ExternalInstance:
                found.append(outside.index(self.lookup, owner, term.label == ":"))
            elif term.indices and type(owner) is External and outside.types_of(self.lookup, owner.name):
                arguments = tuple([self.instances(index) for index in term.indices])
                found.append((Alias((ExternalInstance(owner.name, arguments=arguments),)),))
            elif term.indices and isinstance(owner, (Class, Alias, External)):
                found.append(types.apply(owner, [self.values(index) for index in term.indices]))
        return union(found)

    def _matching(self, term: Matching) -> Values:
        owners, is_self = self.values(term.owner), type(term.owner) is Receiver
        return union([subclasses.matching(self.lookup, owner, term.pattern, is_self) for owner in owners])

    def _declared(self, term: Declared) -> Values:
        if term.is_narrowed and (assigned := self.values(term.value)) and not any(map(_is_unknown, assigned)):
            return assigned
        declared = self.instances(term.annotation)
        if term.value is not None and all(types.is_vague(value) for value in declared):
            return union([declared, self.values(term.value)])
        return declared

    def _display(self, term: Display) -> Values:
        if not term.items and term.keys is None:
            return (container(term.shape),)
        items = [self.values(item) for item in term.items]
        labels = [str(index) for index in range(len(items))] if term.shape == "tuple" else term.labels
        merged = (
            collected(union(items), self.path) if term.shape in ("list", "tuple", "dict") else union(items)
        )
        return (
            container(term.shape, merged, self.values(term.keys), tuple(zip(labels, items, strict=False))),
        )

    def _grown(self, term: Grown) -> Values:
        values = self.values(term.container)
        if not any(type(value) is Container for value in values) or not (items := self.values(term.item)):
            return values
        return tuple(
            [
                containers.grow(one, collected(items, self.path)) if type(one) is Container else one
                for one in values
            ]
        )

    def _narrowed(self, term: Narrowed) -> Values:
        values, kinds = self.values(term.value), self.instances(term.classes)
        lookup = self.lookup
        if not term.holds:
            return tuple(
                [one for one in values if not any(members.is_instance(lookup, one, k) for k in kinds)]
            )
        if not kinds:
            return values
        passing = [tuple([one for one in values if members.is_instance(lookup, one, kind)]) for kind in kinds]
        return union([found or (kind,) for found, kind in zip(passing, kinds, strict=True)])

    def receiver(self, term: Receiver) -> Values:
        own = Class(self.path, term.owner)
        receiver = self._receiver if self._receiver and self._owner == term.owner else own
        if term.is_class:
            receiver = receiver.of if type(receiver) is Instance else receiver
        elif type(receiver) is Class:
            receiver = Instance(receiver)
        return (Super(own, receiver),) if term.is_super else (receiver,)

    def parameter(self, term: Argument) -> Values:
        provider = outside.provider(self, term)
        return self.provided(provider) if provider else (Parameter(self.path, term.function, term.name),)

    def provided(self, provider: outside.Provider) -> Values:
        """Returns what a framework makes of the result of one of the project's functions."""
        values = calls.implicit_result(self.lookup, provider.function)
        return self.step(provider.action, values) if provider.action else values


def _is_unknown(value: Value) -> bool:
    return isinstance(value, (Parameter, External)) or types.is_vague(value)


EVALUATORS: dict[type, Callable[[Frame, Any], Values]] = {
    int: lambda frame, term: frame.slot(term),
    Call: Frame.call,
    Argument: lambda frame, term: frame.parameter(term),
    Assigned: lambda frame, term: frame.values(term.value),
    Either: lambda frame, term: namespaces.drop_missing(
        union([frame.values(option) for option in term.options])
    ),
    Step: lambda frame, term: frame.step(term.action, frame.values(term.operand), term.index),
    TypeParameter: lambda frame, term: (Alias((TypeVariable(term.name, frame.instances(term.bound)),)),),
    Text: lambda frame, term: (),
    Constant: lambda frame, term: (),
    Subscript: Frame._subscript,
    Matching: Frame._matching,
    Declared: Frame._declared,
    Display: Frame._display,
    Grown: Frame._grown,
    Narrowed: Frame._narrowed,
    Receiver: lambda frame, term: frame.receiver(term),
}
