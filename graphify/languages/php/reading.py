"""What the names in recorded PHP code mean, for frameworks."""

from msgspec.msgpack import Decoder

from graphify.model import paths
from graphify.model.code import Invocation, Symbol
from graphify.toolkit.reading import terms
from graphify.toolkit.reading.search import TERM
from graphify.toolkit.typed.code import TypedCode
from graphify.toolkit.typed.records import Scope, TypeRef
from graphify.toolkit.typed.types import UNKNOWN, Place, Type

from .evaluate import PhpEvaluator
from .records import CLOSURES
from .rules import Php, classes_of

_CLOSURES = Decoder(dict[str, list[str]])


class PhpCode(TypedCode):
    language = "php"
    evaluator_type = PhpEvaluator

    def rules(self, path: str) -> Php:
        return Php(self.lookup)

    def find(self, name: str, path: str) -> list[Symbol]:
        """Finds a class by its qualified name, with backslashes or with dots."""
        return super().find(name.lstrip("\\").replace("\\", "."), path)

    def classes_of_file(self, path: str) -> list[Symbol]:
        """Returns the class that has the name of its file, as autoloading asks, if there is one."""
        found = Symbol("class", path, paths.name(path).removesuffix(".php"))
        return [found] if self.declared(found) != UNKNOWN else []

    def closures_around(self, call: Invocation) -> list[Symbol]:
        """Returns the closures that an invocation lies in, innermost first."""
        around = self.lookup.entry(call.path, CLOSURES, _CLOSURES) or {}
        return [Symbol("inline", call.path, key) for key in around.get(call.key, ())]

    def returned_types(self, function: Symbol) -> list[Type]:
        """Returns the type of each recorded result of a function.

        For a chain of calls whose type is not known, it is that of the longest start that has one.
        """
        found = []
        pending = [self.lookup.entry(function.path, terms.RESULT + function.name, TERM)]
        for term in pending:
            if type(term) is terms.Either:
                pending += term.options
            elif type(term) is terms.Stored:
                pending.append(self.lookup.entry(function.path, terms.VALUE + term.key, TERM))
            elif type(term) is terms.Call:
                pending.append(term.callee)
            elif (type(term) is terms.Name or type(term) is terms.Declared) and term.handle:
                value = self.evaluator(function.path, term.handle).value(0)
                if value.type == UNKNOWN and type(term) is terms.Name and term.owner:
                    pending.append(term.owner)
                else:
                    found.append(value.type)
        return found

    def own_member(self, owner: Symbol, name: str) -> list[Symbol]:
        """Returns the method of that name, or else the constant, or else the property."""
        rules, type = self.rules(owner.path), self.declared(owner)
        found = (
            rules.declared_members(type, name, is_method=True)
            or rules.declared_members(type, name, is_method=False)
            or rules.declared_members(type, f"${name}", is_method=False)
        )
        return self.symbols_of_members(Place(owner.path, Scope()), found)

    def symbols_of_type(self, place: Place, type: Type, written: TypeRef | None = None) -> list[Symbol]:
        """Returns the symbols of a type's classes.

        A union gives each of its classes, and `static` the class around.
        """
        classes = map(self.rules(place.path).erase, classes_of(type))
        return [symbol for one in classes for symbol in TypedCode.symbols_of_type(self, place, one)]
