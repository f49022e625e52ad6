"""The rules by which C and C++ find functions and members."""

from collections.abc import Iterator, Sequence
from functools import partial

from graphify.model.ids import Target, external, placeholder
from graphify.model.links import Relation
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.typed.records import CONSTRUCTOR, Import, TypeRef
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import UNKNOWN, Found, Groups, Place, Type, Value

from . import linkage, operators
from .macro_heads import functions_named
from .many_overloads import file_overloads, narrowed_overloads
from .names import Members, Names, nearest
from .records import MACRO_PARAMETERS, MACROS, join, overload_key
from .units import Unit, includers

_VIRTUAL = frozenset(("virtual", "override", "final"))


def _rank(found: Found) -> tuple[int, bool]:
    """Orders the declarations of one function: most default arguments first, and then a definition."""
    optional = sum(formal.optional for formal in found.member.parameters or ())
    return -optional, "declared" in found.member.flags


class CppRules(Rules):
    language = "c"
    types_are_callable = True
    calls_fields = True

    def __init__(self, lookup: Lookup, path: str = "") -> None:
        super().__init__(lookup)
        # The file that is being linked.
        self.path = path
        # An instance serves one link or one memo, so the look-ups behind these need recording only once.
        self._units: dict[str, Unit] = {}
        self._named: dict[tuple[Place, str, tuple[Type, ...]], list[Sequence[Found]]] = {}
        self._values: dict[tuple[Place, str], Value] = {}
        self._macros: dict[tuple[str, str], list[Found]] = {}
        self._definitions: dict[Found, Sequence[Found]] = {}
        self._targets: dict[Found, Sequence[Target]] = {}
        self._types: dict[tuple[Place, TypeRef, bool], Type] = {}
        self._fields: dict[tuple[Place, Value, str], Value] = {}

    @property
    def names(self) -> Names:
        # It is made anew each time, since keeping it would make a cycle that only the collector frees.
        return Names(self, self._units)

    def resolve(self, place: Place, written: TypeRef, through_aliases: bool = True) -> Type:
        key = place, written, through_aliases
        return self._types.get(key) or self._types.setdefault(key, super().resolve(*key))

    def find_type(self, place: Place, parts: tuple[str, ...], arity: int) -> Type:
        return self.names.find_type(place, parts)

    def self_type(self, place: Place) -> Type:
        owner = self.names.owner(place)
        return UNKNOWN if owner.form == "namespace" else owner

    def _distinct(self, path: str, members: Sequence[Found]) -> list[Found]:
        """Returns one member for each function or variable, however often it is declared."""
        if len(members) == 1:
            return [*members]
        same: dict[tuple[str, str], list[Found]] = {}
        for found in members:
            key = overload_key(found.member) if self.overloading else ""
            same.setdefault((found.member.scope.namespace, key), []).append(found)
        chosen = []
        for group in same.values():
            best = min(map(_rank, group))
            group = [each for each in group if _rank(each) == best]
            near = nearest(path, [each.path for each in group])
            chosen.append(next(each for each in group if each.path in near))
        return chosen

    def _fitting(self, arguments: Sequence[Type]) -> Members:
        return partial(narrowed_overloads, self, _overloads, arguments)

    def _own_fitting(self, type: Type, name: str, arguments: Sequence[Type]) -> Sequence[Found]:
        """Returns `own_members`, less some of the overloads that the arguments do not fit."""
        if type.form != "declared":
            return self.own_members(type, name)
        return [
            Found(each, type.path, type)
            for each in self._fitting(arguments)(type.path, type.definition, name)
        ]

    def in_scope(
        self, path: str, scope: Type, name: str, arguments: Sequence[Type] = ()
    ) -> list[Sequence[Found]]:
        """Returns the members of that name in a namespace, or a group for a type and for each ancestor.

        Given a call's arguments, it may leave out overloads that they do not fit.
        """
        groups: list[Sequence[Found]]
        if scope.form == "namespace":
            groups = [self.names.in_namespace(path, scope.name, name, self._fitting(arguments))]
        else:
            groups = [self._own_fitting(each, name, arguments) for each in self.ancestors(scope)]
        return [self._distinct(path, group) for group in groups if group]

    def macros(self, path: str, name: str) -> list[Found]:
        """Returns the nearest macros of that name that a file sees, one for each defining file."""
        if (path, name) not in self._macros:
            self._macros[path, name] = self._find_macros(path, name)
        return self._macros[path, name]

    def _find_macros(self, path: str, name: str) -> list[Found]:
        found = self.names.visible_members(path, MACROS, name)
        if not found and self.index.declarers(f"m {MACROS} {name}"):
            # An X-macro header calls a macro that each of its includers defines.
            found = [
                each
                for other in includers(self.lookup, path)
                for each in self.names.visible_members(other, MACROS, name)
            ]
        if len(found) < 2:
            return found
        near = nearest(path, [each.path for each in found])
        return list({each.path: each for each in found if each.path in near}.values())

    def macro_parameters(self, name: str) -> list[Found]:
        """Returns each macro of that name that this file sees, with its true parameters."""
        declarers = self.names.unit(self.path).declarers(f"m {MACROS} {name}")
        return [
            Found(each, path)
            for path in declarers
            for each in self.index.members(path, MACRO_PARAMETERS, name)
        ]

    def _meanings(self, place: Place, name: str, arguments: Sequence[Type] = ()) -> list[Sequence[Found]]:
        """Returns the members of that name in the innermost scope that has the name."""
        key = (place, name, tuple(arguments))
        if key not in self._named:
            groups: list[Sequence[Found]] = []
            for scope in self.names.scopes(place):
                groups = self.in_scope(place.path, scope, name, arguments)
                if groups or (self.overloading and self.names.inner_type(place.path, scope, name)):
                    break
            self._named[key] = groups
        return self._named[key]

    def find_name(self, place: Place, name: str) -> Value:
        if (place, name) not in self._values:
            self._values[place, name] = self._value_of(place, name)
        return self._values[place, name]

    def _value_of(self, place: Place, name: str) -> Value:
        groups = self._meanings(place, name)
        members = groups[0] if groups else self.macros(place.path, name)
        if members:
            return Value(found=members[0]) if len(members) == 1 else Value()
        type = self.names.visible_type(place, name)
        return Value(self.unalias(type), True) if type else Value()

    def find_functions(self, place: Place, name: str, arguments: Sequence[Type] = ()) -> Groups:
        return self._meanings(place, name, arguments) or [self.macros(place.path, name)]

    def find_methods(self, place: Place, receiver: Value, name: str) -> Groups:
        return self.in_scope(place.path, receiver.type, name)

    def find_member(self, place: Place, receiver: Value, name: str) -> Value:
        key = place, Value(receiver.type, receiver.static), name
        return self._fields.get(key) or self._fields.setdefault(key, self._member_of(*key))

    def _member_of(self, place: Place, receiver: Value, name: str) -> Value:
        if operators.standard_name(receiver.type) == "pair" and name in ("first", "second"):
            return Value(receiver.type.arguments[0 if name == "first" else -1])
        for members in self.in_scope(place.path, receiver.type, name):
            return Value(found=members[0]) if len(members) == 1 else Value()
        type = self.names.inner_type(place.path, receiver.type, name) if receiver.static else None
        return Value(self.unalias(type), True) if type else Value()

    def constructors(self, type: Type, arguments: Sequence[Type] = ()) -> Sequence[Found]:
        return self._distinct(self.path, self._own_fitting(type, CONSTRUCTOR, arguments))

    def operate(self, operator: str, operands: Sequence[Type]) -> Type:
        return operators.operate(self, operator, operands)

    def convert(self, argument: Type, parameter: Type) -> int | None:
        return operators.convert(self, argument, parameter)

    # Edges.

    def import_targets(self, path: str, imported: Import) -> Iterator[tuple[Relation, Target]]:
        """Yields nothing: includes are linked separately, and `using` imports no file."""
        yield from ()

    def definitions(self, found: Found) -> Sequence[Found]:
        """Returns the definitions of a declaration that this file may be linked with."""
        if found not in self._definitions:
            self._definitions[found] = linkage.definitions(self.names, self.path, found)
        return self._definitions[found]

    def member_targets(self, found: Found) -> Sequence[Target]:
        targets = self._targets.get(found)
        if targets is None:
            targets = self._targets[found] = self._find_targets(found)
        return targets

    def _find_targets(self, found: Found) -> Sequence[Target]:
        defined = self.definitions(found)
        if not defined and found.owner.form != "declared":
            name = join(found.member.scope.namespace, found.member.name)
            if named := functions_named(self.lookup, self.path, name):
                return [*map(Target, named)]
        return linkage.targets(found, defined)

    def overridden(self, method: Found) -> Sequence[Found]:
        if method.owner.form != "declared":
            return ()
        nearest_ones: list[Found] = []
        for base in self.bases(method.owner):
            name, parameters = method.member.name, self.parameter_types(method)
            above = [
                each for type in self.ancestors(base) for each in self._own_fitting(type, name, parameters)
            ]
            same = [each for each in above if self.hides(method, each)]
            if any(_VIRTUAL.intersection(each.member.flags) for each in same):
                nearest_ones.append(same[0])
        return nearest_ones

    def hides(self, near: Found, far: Found) -> bool:
        if overload_key(near.member) == overload_key(far.member):
            return True
        return self.parameter_types(near) == self.parameter_types(far)

    def is_worth_mention(self, type: Type) -> bool:
        return type.form != "outside" or not type.name.startswith("std.")

    def absent_function(self, place: Place, name: str) -> Target | None:
        if self._meanings(place, name) or self.names.visible_type(place, name):
            return None
        around = [
            each
            for scope in self.names.scopes(place)
            if scope.form != "namespace"
            for each in self.ancestors(scope)
        ]
        if any(each.form not in ("declared", "outside") for each in around):
            return None
        return external(self.language, self.names.outside_name(place, name))

    def absent_member(self, type: Type, name: str) -> Target | None:
        if self.in_scope(self.path, type, name) or self.names.inner_type(self.path, type, name):
            return None
        if type.form == "namespace":
            wanted = join(type.name, name)
            return (
                placeholder(wanted)
                if self.names.is_project_name(self.path, type, name)
                else external(self.language, wanted)
            )
        is_implicit = name.startswith(("~", "operator"))
        return None if is_implicit or type.form == "builtin" else super().absent_member(type, name)


@derived_table(tuple[int, ...])
def _overloads(lookup: Lookup, path: str, holder: str, name: str) -> dict[str, tuple[int, ...]]:
    return file_overloads(CppRules(lookup), path, holder, name)


class CRules(CppRules):
    """The rules of C, which differ from those of C++ only in what a call can mean."""

    overloading = False
    types_are_callable = False
