"""Rust's rules for calls and imports."""

from collections.abc import Iterator, Sequence

from graphify.model.ids import Target, external, placeholder, symbol_id
from graphify.model.links import Relation
from graphify.toolkit.typed.records import CONSTRUCTOR, WILDCARD, Import, Scope
from graphify.toolkit.typed.rules import Groups
from graphify.toolkit.typed.types import Found, Place, Type, Value

from .impls import module_at
from .operators import Operators
from .records import PRIMITIVES, SPACES, Module, Space

_EVERY_TYPE = Type("outside", "blanket")
_UNREMARKABLE = ("Some", "Ok", "Err")


def _space(name: str) -> tuple[str, Space]:
    return (name[:-1], "macro") if name.endswith("!") else (name, "value")


class Rust(Operators):
    overloading = False

    # Names.

    def _named(self, place: Place, holder: Type | None, name: str) -> Value:
        """A value by its bare name, or by its name in a module. A struct is also its own constructor."""
        name, space = _space(name)
        value = self._look(place, holder, name, space)
        if space == "value" and not value.found and name[:1].isupper():
            type = self._look(place, holder, name, "type")
            if type.type.form == "declared" or value.type.form == "unknown":
                return Value(self.unalias(type.type), True, type.found)
        return value

    def _look(self, place: Place, holder: Type | None, name: str, space: Space) -> Value:
        if holder is None:
            return self.names.bare(module_at(place), name, space)
        return self.names.step(holder, name, space)

    def _as_value(self, value: Value) -> Value:
        """A unit struct is an instance, and the type of any variant is its enum."""
        found = value.found
        if found and "variant" in found.member.flags:
            return Value(found.owner, False, found)
        if makers := self.constructors(value.type) if value.type.form == "declared" else ():
            return Value(value.type, False, makers[0])
        return value if found or value.type.form != "outside" else Value()

    def find_name(self, place: Place, name: str) -> Value:
        value = self._as_value(self._named(place, None, name))
        # Macros bind names that are not seen, and take words that are no names, so neither is missing.
        is_word = value.type.form == "missing" and not name[:1].isupper()
        return Value() if is_word else value

    def find_member(self, place: Place, receiver: Value, name: str) -> Value:
        if receiver.type.form == "namespace":
            return self._as_value(self._named(place, receiver.type, name))
        for group in self.find_methods(place, receiver, name):
            if group:
                return self._as_value(Value(found=group[0])) if len(group) == 1 else Value()
        absent = self.absent_member(receiver.type, name)
        return (
            Value(Type("missing", absent.id), True) if absent and absent.shared == "placeholder" else Value()
        )

    def _callable(self, value: Value) -> Sequence[Found]:
        if value.found:
            return [value.found]
        return self.own_members(value.type, CONSTRUCTOR) if value.type.form == "declared" else ()

    def find_functions(self, place: Place, name: str) -> Groups:
        return [self._callable(self._named(place, None, name))]

    def find_methods(self, place: Place, receiver: Value, name: str) -> Iterator[Sequence[Found]]:
        type = receiver.type
        if type.form == "namespace":
            yield self._callable(self._named(place, type, name))
        elif type.form == "builtin" and type.name == "as":
            yield from self.qualified(self.normal(type.arguments[0]), type.arguments[1], name)
        elif receiver.static:
            if (type := self.normal(type)).form != "unknown":
                for group in self.visible(place, type, name):
                    # The table lists `Arc::clone(&x)` apart from `x.clone()`.
                    yield [found for found in group if found.path] or group[:1]
        else:
            for each in self.dereferenced(type):
                for group in self.visible(place, each, name):
                    yield [found for found in group if "static" not in found.member.flags]
            yield self.own_members(_EVERY_TYPE, name)

    def qualified(self, type: Type, trait: Type, name: str) -> Iterator[Sequence[Found]]:
        """`<Type as Trait>::name`."""
        for group in self.associated(type, name) if type.form != "unknown" else ():
            yield [found for found in group if self.trait_of(found).is_same(trait)]
        yield self.own_members(trait, name)

    # Edges.

    def member_targets(self, found: Found) -> Sequence[Target]:
        if found.path:
            return super().member_targets(found)
        if found.member.name in _UNREMARKABLE or found.owner == _EVERY_TYPE:
            return []
        return [external(self.language, f"{_standard_name(found.owner)}.{found.member.name}")]

    def absent_function(self, place: Place, name: str) -> Target | None:
        return self._absent(self._named(place, None, name))

    def _absent(self, value: Value) -> Target | None:
        return self.type_target(value.type) if value.type.form in ("outside", "missing") else None

    def absent_member(self, type: Type, name: str) -> Target | None:
        if type.form == "namespace":
            place = Place(type.path, Scope())
            return self._absent(self._named(place, type, name))
        if type.form == "missing" or name.endswith("!"):
            return self._absent(self.names.step(type, name.removesuffix("!"), "value"))
        # What a smart pointer lacks is asked of what it points to.
        chain = list(self.dereferenced(type))
        own = [each for each in chain if each.form != "outside" or self.is_open(each)] or chain[-1:]
        if not own:
            return None
        if own[0].form == "outside" or own[0].name in PRIMITIVES:
            return external(self.language, f"{_standard_name(own[0])}.{name}")
        subject = own[0].arguments[0] if own[0].form == "variable" and own[0].arguments else own[0]
        if subject.form != "declared" or self.own_members(_EVERY_TYPE, name):
            return None
        if any(self.has_unseen_members(each) for type in own for each in self.ancestors(type)):
            return None
        # An associated function is there, though it cannot be called as a method.
        is_taken = any(self.associated(subject, name))
        return None if is_taken else placeholder(symbol_id(subject.path, f"{subject.definition}.{name}"))

    def base_relation(self, type: Type, base: Type) -> Relation:
        return "inherits"

    def is_worth_mention(self, type: Type) -> bool:
        """Neither the prelude, nor the modules in front of a name."""
        name = type.name.rpartition(".")[2]
        if type.form != "outside" or type.name == "test":
            return not (type.form == "missing" and type.path)
        return name[:1].isupper() and not (
            type.name.startswith("std.") and self.library().members("prelude", name)
        )

    def import_targets(self, path: str, imported: Import) -> Iterator[tuple[Relation, Target]]:
        module = Module(path, imported.namespace)
        spaces = SPACES[:1] if imported.name == WILDCARD or "crate" in imported.flags else SPACES
        values = [self.names.imported(module, imported, space) for space in spaces]
        there = [each for each in values if each.found or each.type.form not in ("missing", "unknown")]
        relation: Relation = "re_exports" if "pub" in imported.flags else "imports_from"
        if len(imported.parts) > 1 and imported.name != WILDCARD:
            holder = self.names.imported(module, Import(imported.name, imported.parts[:-1]), "type").type
            if holder.path and not any(each.type.form == "namespace" for each in there):
                yield "imports", self.lookup.file_target(holder.path)
        for value in there or values[:1]:
            type = value.type
            if value.found:
                yield from ((relation, target) for target in self.member_targets(value.found))
            elif type.form in ("namespace", "missing") and type.path:
                yield "imports", self.lookup.file_target(type.path)
                if relation == "re_exports":
                    yield relation, self.lookup.file_target(type.path)
            elif target := self.type_target(type):
                yield "imports" if type.form == "outside" else relation, target


def _standard_name(type: Type) -> str:
    return type.name if type.form == "outside" else "std.slice" if type.name == "[]" else f"std.{type.name}"
