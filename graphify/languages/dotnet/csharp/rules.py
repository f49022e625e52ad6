"""C#'s rules for members: what is in scope, extension methods, overriding, and what is absent."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from graphify.model.ids import Target, external
from graphify.model.links import Relation
from graphify.toolkit.typed.records import ARRAY, INVOKE, WILDCARD, Import
from graphify.toolkit.typed.rules import MAYBE, Groups
from graphify.toolkit.typed.types import UNKNOWN, Found, Place, Type, Value

from .conversions import is_group, plain
from .operators import Operators
from .records import EXTENSIONS, GLOBAL, LANGUAGE, LOCAL_FUNCTION

_LINQ = Type("outside", "System.Linq.Enumerable")


def _external(target: Target | None) -> Target | None:
    """Its id has no arities."""
    if target is None or target.shared != "external" or "$" not in target.id:
        return target
    return target._replace(id=".".join(part.partition("$")[0] for part in target.id.split(".")))


def _in_full(type: Type) -> Type:
    return type._replace(name=type.definition) if type.form == "outside" and type.definition else type


def _is_static(found: Found) -> bool:
    return "static" in found.member.flags


class CSharp(Operators):
    calls_fields = True

    def _lineage(self, type: Type) -> list[Type]:
        """The ancestors whose members a type has. A class does not inherit those of its interfaces."""
        ancestors = self.ancestors(type)
        if type.form == "variable" or self.is_interface(type):
            return list(ancestors)
        return [each for each in ancestors if not self.is_interface(each)]

    def _reachable(self, place: Place, type: Type, name: str) -> list[Found]:
        members = self.members(plain(type), name)
        has_interfaces = type.form == "variable" or self.is_interface(type)
        return [
            found
            for found in members
            if (has_interfaces or not self.has_flag(found.owner, "interface"))
            and self.is_accessible(place, found)
        ]

    def is_accessible(self, place: Place, found: Found) -> bool:
        flags = found.member.flags
        if "private" in flags:
            owner = found.owner if found.owner != UNKNOWN else self.self_type(found.place)
            return any(map(owner.is_same, self.enclosing(place)))
        if "protected" in flags and "internal" not in flags:
            return "override" in flags or any(
                self.seen_as(each, found.owner) for each in self.enclosing(place)
            )
        return True

    def is_internal(self, viewer: str, found: Found) -> bool:
        """Only used to choose between overloads, since a build can grant access in ways not seen here."""
        is_shut = "internal" in found.member.flags and "protected" not in found.member.flags
        return is_shut and not self.is_friend(viewer, found.path)

    def _in_scope(self, place: Place, name: str) -> list[Found]:
        for around in self.enclosing(place):
            if members := self._reachable(place, around, name):
                return members
        for level in self.levels(place):
            members = [found for type in level.statics for found in self.own_members(type, name)]
            if members := [each for each in members if _is_static(each) and self.is_accessible(place, each)]:
                return list(dict.fromkeys(members))
        return []

    def _by_declarer(self, members: Sequence[Found]) -> Iterator[list[Found]]:
        """A fitting method of a derived type wins over any of its bases. An override counts as its base's."""
        if any("override" in each.member.flags or self.has_flag(each.owner, "interface") for each in members):
            yield list(members)
        else:
            yield from (list(group) for _, group in groupby(members, lambda each: each.owner))

    def _value_of(self, members: Sequence[Found]) -> Value:
        is_settled = members[0].member.parameters is None or len(members) == 1
        return Value(found=members[0]) if is_settled else Value()

    def find_name(self, place: Place, name: str) -> Value:
        if members := self._in_scope(place, name):
            return self._value_of(members)
        if type := self.visible(place, name):
            return Value(type, True)
        if not name[:1].isupper() or self._open_holders(place):
            return Value()
        return Value(self.unseen(place, name), True)

    def _open_holders(self, place: Place) -> list[Type]:
        """The types whose members are in scope, and are not all known."""
        holders = [*self.enclosing(place), *(type for level in self.levels(place) for type in level.statics)]
        return [each for each in holders if any(map(self._may_have_more, self._lineage(each)))]

    def _may_have_more(self, type: Type) -> bool:
        return type.name != ARRAY and self.is_open(type)

    def find_functions(self, place: Place, name: str) -> Groups:
        members = self._in_scope(place, name)
        return [members] if all(map(_is_static, members)) else self._by_declarer(members)

    def find_member(self, place: Place, receiver: Value, name: str) -> Value:
        type = receiver.type
        if type.name == GLOBAL:
            type = Type("namespace")
        if type.form == "namespace":
            return Value(self.step(place.path, type, name), True)
        if is_group(type):
            names = type.name[1:].split(",")
            items = {f"Item{at}": each for at, each in enumerate(type.arguments, 1)}
            return Value((items | dict(zip(names, type.arguments, strict=False))).get(name, UNKNOWN))
        if type.name.startswith(LOCAL_FUNCTION):
            return Value(found=next(iter(self._local(place, type, name)), None))
        members = self._reachable(place, type, name)
        if not members and (nested := self.nested(type, name)):
            return Value(nested, True)
        members = members or next(self._extensions(place, receiver, name), [])
        return self._value_of(members) if members else Value()

    def _local(self, place: Place, holder: Type, name: str) -> list[Found]:
        return [Found(each, place.path, holder) for each in self.index.members(place.path, holder.name, name)]

    def find_methods(self, place: Place, receiver: Value, name: str) -> Groups:
        type = receiver.type
        if type.name.startswith(LOCAL_FUNCTION):
            yield self._local(place, type, name)
            return
        if name == "Invoke":
            yield self.own_members(type, INVOKE)
        members = self._reachable(place, type, name)
        if not receiver.static:
            yield from self._by_declarer([each for each in members if not _is_static(each)])
        # A property may have the name of its type, and then stands for either.
        yield from self._by_declarer([each for each in members if _is_static(each)])
        yield from self._extensions(place, receiver, name)

    def _extensions(self, place: Place, receiver: Value, name: str) -> Iterator[list[Found]]:
        """Those of each namespace around the place, and then those that its usings open."""
        declared = [
            Found(member, path)
            for path, member in self.index.members_anywhere(EXTENSIONS, name)
            if self.provider(place.path, path) is not None
        ]
        for member in self.library().members(_LINQ.name, name):
            if member.parameters:
                scope = replace(member.scope, namespace="System.Linq")
                first, *rest = member.parameters
                declared.append(
                    Found(
                        replace(member, scope=scope, parameters=(*rest,), receiver=first.type, flags=()), ""
                    )
                )
        fitting = [
            found
            for found in declared
            if _is_static(found) == receiver.static
            and self._extends(receiver.type, found)
            and self.is_accessible(place, found)
        ]
        for level in self.levels(place) if fitting else ():
            own = [each for each in fitting if each.member.scope.namespace == level.namespace]
            opened = [
                each
                for each in fitting
                if each.member.scope.namespace in level.opened
                or any(map(self.self_type(each.place).is_same, level.statics))
            ]
            yield from (self._nearest_copies(place, group) for group in (own, opened) if group)

    def _nearest_copies(self, place: Place, group: list[Found]) -> list[Found]:
        """Less those of another project's class that a namesake hides."""

        def is_meant(found: Found) -> bool:
            owner = self.self_type(found.place)
            return not found.path or owner.is_same(self.declared_type(place.path, owner.name) or UNKNOWN)

        return list(filter(is_meant, group))

    def _extends(self, type: Type, extension: Found) -> bool:
        wanted = (
            self.resolve(extension.place, extension.member.receiver) if extension.member.receiver else UNKNOWN
        )
        wanted = self.erase(wanted)
        if not self.seen_as(type, wanted) and not (is_group(type) and is_group(wanted)):
            return False
        return self.standard_fit(plain(type), wanted) <= MAYBE

    # Edges.

    def base_relation(self, type: Type, base: Type) -> Relation:
        if self.has_flag(type, "interface"):
            return "inherits"
        is_first = any(map(base.is_same, self.bases(type)[:1]))
        return (
            "implements"
            if self.is_interface(base) or (not is_first and not self.declaration(base))
            else "inherits"
        )

    def overridden(self, method: Found) -> Sequence[Found]:
        member = method.member
        if "explicit" in member.flags:
            return [far for far in self.members(method.owner, member.name) if self.hides(method, far)][:1]
        found = [
            far
            for base in [*self.bases(method.owner), self.top]
            for far in self.members(base, member.name)
            if self.hides(method, far)
        ]
        inherited = [far for far in found if not self.has_flag(far.owner, "interface")]
        listed = [each for each in self.bases(method.owner) if self.has_flag(each, "interface")]
        implemented = [
            far
            for far in found
            if far not in inherited and any(self.seen_as(each, far.owner) for each in listed)
        ]
        is_implementation = "public" in member.flags and not self.has_flag(method.owner, "interface")
        return inherited[: "override" in member.flags] + implemented * is_implementation

    def is_worth_mention(self, type: Type) -> bool:
        return type.form != "outside" or _in_full(type).name.rpartition(".")[0] != "System"

    def type_target(self, type: Type) -> Target | None:
        return _external(super().type_target(_in_full(type)))

    def member_targets(self, found: Found) -> Sequence[Target]:
        if found.member.name == INVOKE:
            return ()
        if not found.path and found.owner == UNKNOWN:
            found = found._replace(owner=_LINQ)
        return list(filter(None, map(_external, super().member_targets(found))))

    def absent_function(self, place: Place, name: str) -> Target | None:
        holders = [each.owner for each in self._in_scope(place, name)[:1]] or self._open_holders(place)
        statics = [type for level in self.levels(place) for type in level.statics]
        holders = holders or statics or list(self.enclosing(place))[:1]
        return self.absent_member(holders[0], name) if len(holders) == 1 else None

    def absent_member(self, type: Type, name: str) -> Target | None:
        if type.form == "namespace":
            return None if self.is_own_namespace(type.name) else external(LANGUAGE, f"{type.name}.{name}")
        return _external(super().absent_member(_in_full(type), name))

    def import_targets(self, path: str, imported: Import) -> Iterable[tuple[Relation, Target]]:
        type = self.imported(path, imported)
        if type.form == "namespace":
            if self.is_foreign(type.name) or not self.is_own_namespace(type.name):
                yield "imports", external(LANGUAGE, type.name)
        elif target := self.type_target(type):
            yield "imports", self.lookup.file_target(type.path) if type.path else target
            if type.path and imported.name != WILDCARD:
                yield "imports_from", target
