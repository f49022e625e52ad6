"""The types of outside libraries, as far as frameworks describe them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from graphify.languages.python.resolution.values import (
    Class,
    External,
    ExternalInstance,
    Function,
    Instance,
    Parameter,
    Values,
    Variable,
)
from graphify.languages.python.terms import Action, Argument, Call, Term
from graphify.model.frameworks import load
from graphify.model.lookup import Lookup

if TYPE_CHECKING:
    from graphify.languages.python.resolution.body import BodyFrame
    from graphify.languages.python.resolution.evaluation import Frame

# What `Types.described` returns for a descriptor that gives a value of no known type.
UNKNOWN_VALUE: Values = (ExternalInstance("typing.Any"),)


class Provider(NamedTuple):
    """A function of the project that a framework calls, to pass the result to another."""

    function: Function
    # What the framework first does to the result: `iterate` for a generator, `await` for a coroutine.
    action: Action | None = None


class Types:
    """What a framework's packages return. `Framework.types` names an instance of a subclass.

    A hook is called only for names in those packages, and gives nothing where it has nothing to say.
    Calling one of their capitalised names makes an instance of it, with no need of an entry.
    """

    # The class that a call returns, by the name without its modules: `sessionmaker`, `Flask.test_client`.
    returns: ClassVar[Mapping[str, str]] = {}
    # The class of an attribute, also where a project's class inherits it: `TestCase.client`.
    attributes: ClassVar[Mapping[str, str]] = {}
    # The names, without their modules, of the classes that derive from `enum.Enum`.
    enums: ClassVar[tuple[str, ...]] = ()

    def result(self, frame: Frame, callee: External, call: Call) -> Values:
        """Returns what a call gives. A method's instance is `callee.receiver`."""
        return ()

    def member(self, frame: Frame, owner: External, name: str) -> Values:
        """Returns what a member of a module or an object of the package means to the frame's file."""
        return ()

    def attribute(self, lookup: Lookup, owner: ExternalInstance, name: str) -> Values:
        return ()

    def inherited(self, lookup: Lookup, owner: Class | Instance, base: ExternalInstance, name: str) -> Values:
        """Returns a member that no class of the project declares, and that an outside base may supply."""
        return ()

    def described(self, lookup: Lookup, value: ExternalInstance, variable: Variable) -> Values:
        """Returns what reading a class variable gives, if its value is a descriptor such as a foreign key."""
        return ()

    def described_subclass(self, lookup: Lookup, value: Instance, variable: Variable) -> Values:
        """Is like `described`, for an instance of a project's class that derives from an outside one."""
        return ()

    def step(self, lookup: Lookup, operand: ExternalInstance, action: Action) -> Values:
        """Returns the result of iterating, awaiting or entering an instance."""
        return ()

    def index(self, lookup: Lookup, operand: ExternalInstance, is_slice: bool) -> Values:
        return ()

    def parameter(self, frame: Frame, parameter: Argument) -> Values:
        """Returns what the framework passes to a function of the file that is being linked.

        This one is called whenever the framework is switched on.
        """
        return ()

    def passed_on(self, lookup: Lookup, parameter: Parameter, positional: Sequence[str]) -> Values:
        """Is like `parameter`, for a function of another file that hands the value to this one."""
        return ()

    def provider(self, frame: Frame, parameter: Argument) -> Provider | None:
        """Returns the project's function that gives a parameter its value, in any file.

        It too is called whenever the framework is switched on. Its answer overrules every `parameter`.
        """
        return None

    def passed(self, frame: BodyFrame, parameter: Argument) -> list[Term]:
        """Returns the terms of the file being linked that the framework passes, as a call would."""
        return []


def types_of(lookup: Lookup, name: str) -> tuple[Types, ...]:
    """Returns the descriptions of the package that an outside name lies in."""
    return lookup.types("python", name.partition(".")[0])


def is_enum(lookup: Lookup, name: str) -> bool:
    return any(name.rpartition(".")[2] in types.enums for types in types_of(lookup, name))


def _listed(table: Mapping[str, str], name: str) -> Values:
    above, _, label = name.rpartition(".")
    owner = above.rpartition(".")[2]
    found = table.get(f"{owner}.{label}" if owner[:1].isupper() else label)
    return (ExternalInstance(found),) if found else ()


def result(frame: Frame, callee: External, call: Call) -> Values:
    described = types_of(frame.lookup, callee.name)
    for types in described:
        if found := types.result(frame, callee, call) or _listed(types.returns, callee.name):
            return found
    return (
        (ExternalInstance(callee.name),) if described and callee.name.rpartition(".")[2][:1].isupper() else ()
    )


def member(frame: Frame, owner: External, name: str) -> Values:
    for types in types_of(frame.lookup, owner.name):
        if found := types.member(frame, owner, name):
            return found
    return ()


def attribute(lookup: Lookup, owner: ExternalInstance, name: str) -> Values:
    described, whole = types_of(lookup, owner.name), f"{owner.name}.{name}"
    for types in described:
        if found := types.attribute(lookup, owner, name) or _listed(types.attributes, whole):
            return found
    return (External(whole, owner if described else None),)


def inherited(lookup: Lookup, owner: Class | Instance, ancestors: Values, name: str) -> Values:
    for base in ancestors:
        if type(base) is ExternalInstance:
            for types in types_of(lookup, base.name):
                found = types.inherited(lookup, owner, base, name)
                if found := found or _listed(types.attributes, f"{base.name}.{name}"):
                    return found
    return ()


def described(lookup: Lookup, value: ExternalInstance, variable: Variable) -> Values:
    answers = (types.described(lookup, value, variable) for types in types_of(lookup, value.name))
    found = next(filter(None, answers), (value,))
    return () if found is UNKNOWN_VALUE else found


def described_subclass(lookup: Lookup, value: Instance, ancestors: Values, variable: Variable) -> Values:
    for base in ancestors:
        for types in types_of(lookup, base.name) if type(base) is ExternalInstance else ():
            if found := types.described_subclass(lookup, value, variable):
                return () if found is UNKNOWN_VALUE else found
    return (value,)


def step(lookup: Lookup, operand: ExternalInstance, action: Action) -> Values:
    answers = (types.step(lookup, operand, action) for types in types_of(lookup, operand.name))
    return next(filter(None, answers), ())


def index(lookup: Lookup, operand: ExternalInstance, is_slice: bool) -> Values:
    answers = (types.index(lookup, operand, is_slice) for types in types_of(lookup, operand.name))
    return next(filter(None, answers), ())


def parameter(frame: Frame, term: Argument) -> Values:
    for types in frame.described_by():
        if found := types.parameter(frame, term):
            return found
    return ()


def passed_on(lookup: Lookup, parameter: Parameter, positional: Sequence[str]) -> Values:
    return next(
        filter(None, (types.passed_on(lookup, parameter, positional) for types in in_use(lookup))), ()
    )


def provider(frame: Frame, term: Argument) -> Provider | None:
    for types in frame.described_by():
        if found := types.provider(frame, term):
            return found
    return None


def passed(frame: BodyFrame, term: Argument) -> list[Term]:
    return [one for types in frame.described_by() for one in types.passed(frame, term)]


def in_use(lookup: Lookup) -> tuple[Types, ...]:
    return lookup.memo(_switched_on, fallback=())


def _switched_on(lookup: Lookup) -> tuple[Types, ...]:
    return tuple([load(name) for framework in lookup.frameworks("python") for name in framework.types])
