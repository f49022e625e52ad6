"""The rules by which C and C++ find functions and members."""

from collections.abc import Iterator, Sequence

from graphify.model import paths
from graphify.model.ids import Target, external, placeholder
from graphify.model.links import Relation
from graphify.model.lookup import Lookup
from graphify.toolkit.typed.records import Import
from graphify.toolkit.typed.rules import Groups, Rules
from graphify.toolkit.typed.types import Found, Place, Type, Value

from . import linkage, operators
from .names import Names, nearest
from .records import MACROS, join, overload_key

_VIRTUAL = frozenset(("virtual", "override", "final"))


def _rank(found: Found) -> tuple[int, bool]:
    """Default arguments are on one declaration only. Otherwise a definition says the most."""
    optional = sum(formal.optional for formal in found.member.parameters or ())
    return -optional, "declared" in found.member.flags


class Cpp(Names, Rules):
    types_are_callable = True
    calls_fields = True

    def __init__(self, lookup: Lookup, path: str = "") -> None:
        super().__init__(lookup)
        # The file that is being linked.
        self.path = path
        self._named: dict[tuple[Place, str], list[Sequence[Found]]] = {}
        self._targets: dict[Found, Sequence[Target]] = {}

    def _distinct(self, path: str, members: Sequence[Found]) -> list[Found]:
        """One for each function or variable, however often it is declared."""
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

    def in_scope(self, path: str, scope: Type, name: str) -> list[Sequence[Found]]:
        if scope.form == "namespace":
            groups = [self.in_namespace(path, scope.name, name)]
        else:
            groups = [list(self.own_members(each, name)) for each in self.ancestors(scope)]
        return [self._distinct(path, group) for group in groups if group]

    def macros(self, path: str, name: str) -> list[Found]:
        found = self.visible_members(path, MACROS, name)
        if not found and self.index.declarers(f"m {MACROS} {name}"):
            # A header that lists things leaves it to its includers to define the macro.
            found = [
                each for other in self._includers(path) for each in self.visible_members(other, MACROS, name)
            ]
        near = nearest(path, [each.path for each in found])
        return list({each.path: each for each in found if each.path in near}.values())

    def _includers(self, path: str) -> list[str]:
        namers = self.index.declarers(f"include {paths.name(path)}")
        return [each for each in namers if self.unit(each).has_file(path)]

    def _meanings(self, place: Place, name: str) -> list[Sequence[Found]]:
        """The innermost scope that has the name hides the others."""
        if (place, name) not in self._named:
            groups: list[Sequence[Found]] = []
            for scope in self.scopes(place):
                groups = self.in_scope(place.path, scope, name)
                if groups or (self.overloading and self.nested(place.path, scope, name)):
                    break
            self._named[place, name] = groups
        return self._named[place, name]

    def find_name(self, place: Place, name: str) -> Value:
        groups = self._meanings(place, name)
        members = groups[0] if groups else self.macros(place.path, name)
        if members:
            return Value(found=members[0]) if len(members) == 1 else Value()
        type = self.visible_type(place, name)
        return Value(self.unalias(type), True) if type else Value()

    def find_functions(self, place: Place, name: str) -> Groups:
        return self._meanings(place, name) or [self.macros(place.path, name)]

    def find_methods(self, place: Place, receiver: Value, name: str) -> Groups:
        return self.in_scope(place.path, receiver.type, name)

    def find_member(self, place: Place, receiver: Value, name: str) -> Value:
        if operators.standard_name(receiver.type) == "pair" and name in ("first", "second"):
            return Value(receiver.type.arguments[0 if name == "first" else -1])
        for members in self.in_scope(place.path, receiver.type, name):
            return Value(found=members[0]) if len(members) == 1 else Value()
        type = self.nested(place.path, receiver.type, name) if receiver.static else None
        return Value(self.unalias(type), True) if type else Value()

    def constructors(self, type: Type) -> Sequence[Found]:
        return self._distinct(self.path, super().constructors(type))

    def operate(self, operator: str, operands: Sequence[Type]) -> Type:
        return operators.operate(self, operator, operands)

    def convert(self, argument: Type, parameter: Type) -> int | None:
        return operators.convert(self, argument, parameter)

    # Edges.

    def import_targets(self, path: str, imported: Import) -> Iterator[tuple[Relation, Target]]:
        """Includes are linked apart, and `using` imports no file."""
        yield from ()

    def member_targets(self, found: Found) -> Sequence[Target]:
        if found not in self._targets:
            self._targets[found] = linkage.targets(self.lookup, self.path, found)
        return self._targets[found]

    def overridden(self, method: Found) -> Sequence[Found]:
        if method.owner.form != "declared":
            return ()
        nearest_ones: list[Found] = []
        for base in self.bases(method.owner):
            above = [
                each for type in self.ancestors(base) for each in self.own_members(type, method.member.name)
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
        if self._meanings(place, name) or self.visible_type(place, name):
            return None
        around = [
            each
            for scope in self.scopes(place)
            if scope.form != "namespace"
            for each in self.ancestors(scope)
        ]
        if any(each.form not in ("declared", "outside") for each in around):
            return None
        return external(self.language, self.outside_name(place, name))

    def absent_member(self, type: Type, name: str) -> Target | None:
        if self.in_scope(self.path, type, name) or self.nested(self.path, type, name):
            return None
        if type.form == "namespace":
            wanted = join(type.name, name)
            return (
                placeholder(wanted) if self.owns(self.path, type, name) else external(self.language, wanted)
            )
        is_implicit = name.startswith(("~", "operator"))
        return None if is_implicit or type.form == "builtin" else super().absent_member(type, name)


class C(Cpp):
    overloading = False
    types_are_callable = False
