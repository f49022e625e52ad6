"""What the names in recorded PHP code mean, for frameworks."""

from graphify.model.code import Symbol
from graphify.toolkit.typed.code import TypedCode
from graphify.toolkit.typed.records import Scope, TypeRef
from graphify.toolkit.typed.types import Place, Type

from .evaluate import PhpEvaluator
from .rules import Php, classes_of


class PhpCode(TypedCode):
    language = "php"
    evaluator_type = PhpEvaluator

    def rules(self, path: str) -> Php:
        return Php(self.lookup)

    def find(self, name: str, path: str) -> list[Symbol]:
        """Finds a class by its qualified name, with backslashes or with dots."""
        return super().find(name.lstrip("\\").replace("\\", "."), path)

    def own_member(self, owner: Symbol, name: str) -> list[Symbol]:
        """Returns the method of that name, or else the constant, or else the property."""
        rules, type = self.rules(owner.path), self.declared(owner)
        found = (
            rules.members_of(type, name, is_method=True)
            or rules.members_of(type, name, is_method=False)
            or rules.members_of(type, f"${name}", is_method=False)
        )
        return self.symbols_of_members(Place(owner.path, Scope()), found)

    def symbols_of_type(self, place: Place, type: Type, written: TypeRef | None = None) -> list[Symbol]:
        """A union gives each of its classes, and `static` the class around."""
        classes = map(self.rules(place.path).erase, classes_of(type))
        return [symbol for one in classes for symbol in TypedCode.symbols_of_type(self, place, one)]
