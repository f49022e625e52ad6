"""What the names in the recorded code of a typed language mean, for frameworks. See `toolkit.reading`."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar, Literal

from graphify.model.code import Symbol
from graphify.model.ids import Target, path_of, short_name
from graphify.model.lookup import Lookup
from graphify.toolkit.reading.code import RecordedCode

from .declarations import TypedDeclarations
from .evaluate import Evaluator
from .excerpts import decode_excerpt
from .records import CALLS, Expression, Scope, TypeRef
from .rules import Rules
from .types import UNKNOWN, Found, Place, Type, Value, declared


class TypedCode(RecordedCode):
    """A language's subclass is named in its `Format.code`."""

    evaluator_type: ClassVar[type[Evaluator]] = Evaluator

    def __init__(self, lookup: Lookup) -> None:
        super().__init__(lookup)
        self._evaluators: dict[tuple[str, bytes], Evaluator] = {}

    # Hooks.

    @abstractmethod
    def rules(self, path: str) -> Rules:
        """Returns the rules for reading a file."""

    def new_evaluator(
        self, path: str, expressions: Sequence[Expression], places: Sequence[Place]
    ) -> Evaluator:
        return self.evaluator_type(self.rules(path), expressions, places)

    def opened_namespaces(self, place: Place) -> Sequence[str]:
        """Returns the outside namespaces whose types a place may name without saying which they are in."""
        return ()

    def outside_names(self, place: Place, name: str, is_member: bool) -> list[str]:
        """Returns the full names that an outside type or member may have."""
        return [name]

    def parts(self, of: Symbol) -> list[Symbol]:
        """Returns each declaration of a class, the one that stands for it first."""
        return [of] if of.kind == "class" else []

    # The answers.

    @property
    def declarations(self) -> TypedDeclarations:
        return TypedDeclarations(self)

    def named(self, path: str, handle: bytes) -> list[Symbol]:
        evaluator = self.evaluator(path, handle)
        expression, place = evaluator.expressions[0], evaluator.places[0]
        if expression.operation not in CALLS:
            value = evaluator.value(0)
            if value.found:
                return self.symbols_of_members(place, [value.found])
            is_type = value.static or expression.operation == "type"
            return self.symbols_of_type(place, value.type, self._written(evaluator)) if is_type else []
        callee = evaluator.callee(0)
        if callee.made or expression.operation == "new":
            return self._types_of(evaluator, expression.operands[0], callee.made or UNKNOWN)
        found = self.symbols_of_members(place, [match.found for match in callee.matches])
        return found or self._targets(place, [callee.absent] if callee.absent else [], "function")

    def classes(self, path: str, handle: bytes) -> list[Symbol]:
        evaluator = self.evaluator(path, handle)
        value = evaluator.value(0)
        if value.static or evaluator.expressions[0].operation == "type":
            return []
        if value.found and value.found.path and value.found.member.parameters is None:
            return self.symbols_of_type(value.found.place, value.type, value.found.member.type)
        return self._types_of(evaluator, 0, value.type)

    def returned(self, path: str, handle: bytes) -> list[Symbol]:
        evaluator = self.evaluator(path, handle)
        return self.classes(path, handle) if evaluator.expressions[0].operation in ("call", "new") else []

    def find(self, name: str, path: str) -> list[Symbol]:
        place = Place(path, Scope())
        type = self.rules(path).resolve(place, TypeRef("named", tuple(name.split("."))))
        return self.symbols_of_type(place, type) if type.form == "declared" else []

    def class_of(self, member: Symbol) -> Symbol | None:
        owner = member.name.partition("(")[0].rpartition(".")[0]
        return (
            Symbol("class", member.path, owner) if owner and member.kind in ("variable", "function") else None
        )

    def own_member(self, owner: Symbol, name: str) -> list[Symbol]:
        rules, type, place = self.rules(owner.path), self.declared(owner), Place(owner.path, Scope())
        values = () if type == UNKNOWN else (Value(type), Value(type, True))
        groups = (group for value in values for group in rules.find_methods(place, value, name))
        return self.symbols_of_members(place, next(filter(None, groups), ()))

    def member_names(self, owner: Symbol) -> list[str]:
        return (
            self.rules(owner.path).index.member_names(owner.path, owner.name) if owner.kind == "class" else []
        )

    def ancestors(self, of: Symbol) -> list[Symbol]:
        rules, found = self.rules(of.path), list[Symbol]()
        for type in rules.ancestors(self.declared(of)) if of.kind == "class" else ():
            found += self.symbols_of_type(Place(of.path, Scope()), type)
            if type.form == "declared" and (declaration := rules.declaration(type)):
                # Only where a base is written can its namespace be told.
                place = Place(type.path, declaration.scope)
                bases = [
                    one
                    for base in declaration.bases
                    for one in self.symbols_of_type(place, rules.resolve(place, base), base)
                ]
                found += [one for one in bases if one.kind == "outside"]
        return sorted([one for one in dict.fromkeys(found) if one != of], key=lambda one: one.kind != "class")

    # Their steps.

    def evaluator(self, path: str, handle: bytes) -> Evaluator:
        if (path, handle) not in self._evaluators:
            excerpt = decode_excerpt(handle)
            places = [Place(path, scope) for scope in excerpt.scopes]
            self._evaluators[path, handle] = self.new_evaluator(path, excerpt.expressions, places)
        return self._evaluators[path, handle]

    def declared(self, of: Symbol) -> Type:
        declaration = self.rules(of.path).index.type(of.path, of.name) if of.kind == "class" else None
        return declared(of.path, declaration) if declaration else UNKNOWN

    def _written(self, evaluator: Evaluator, index: int = 0) -> TypeRef | None:
        """Returns the type that an expression spells, if it is no more than that."""
        expression = evaluator.expressions[index]
        if expression.operation == "name":
            return TypeRef("named", (expression.name,))
        return expression.types[0] if expression.operation in ("type", "typed") else None

    def _types_of(self, evaluator: Evaluator, index: int, type: Type) -> list[Symbol]:
        is_typed = evaluator.expressions[index].operation in ("type", "typed")
        return self.symbols_of_type(
            evaluator.places[0], type, self._written(evaluator, index) if is_typed else None
        )

    def symbols_of_type(self, place: Place, type: Type, written: TypeRef | None = None) -> list[Symbol]:
        if type.form == "declared":
            return [Symbol("class", type.path, type.definition)]
        names: list[str] = []
        if type.form == "outside":
            names = self.outside_names(place, type.definition or type.name, is_member=False)
        elif type.form == "namespace" and not type.path:
            names = [type.name]
        elif type.form == "unknown" and written and written.form == "named":
            names = [".".join((one, *written.parts)) for one in self.opened_namespaces(place)]
        return [Symbol("outside", "", name) for name in names]

    def symbols_of_members(self, place: Place, members: Iterable[Found]) -> list[Symbol]:
        found: list[Symbol] = []
        for one in members:
            targets = self.rules(place.path).member_targets(one)
            found += self._targets(
                place, targets, "variable" if one.member.parameters is None else "function"
            )
        return found

    def _targets(
        self, place: Place, targets: Iterable[Target], kind: Literal["variable", "function"]
    ) -> list[Symbol]:
        found: list[Symbol] = []
        for id, shared in targets:
            if shared == "external":
                names = self.outside_names(place, id.split(":", 2)[2], is_member=True)
                found += [Symbol("outside", "", name) for name in names]
            else:
                found.append(Symbol("missing" if shared else kind, path_of(id), short_name(id)))
        return found
