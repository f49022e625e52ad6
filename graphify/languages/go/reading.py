"""What the names in recorded Go code mean, for frameworks."""

from collections.abc import Iterator

from graphify.model.code import Symbol
from graphify.toolkit.reading import terms
from graphify.toolkit.reading.origins import Origin
from graphify.toolkit.reading.search import Search, receiver
from graphify.toolkit.typed.code import TypedCode
from graphify.toolkit.typed.declarations import TypedDeclarations
from graphify.toolkit.typed.records import Scope
from graphify.toolkit.typed.types import Place

from .packages import package_name
from .records import IN_PACKAGE, MAX_TEXT
from .rules import Go
from .satisfaction import Satisfaction


class GoCode(TypedCode):
    language = "go"
    max_text = MAX_TEXT

    def rules(self, path: str) -> Go:
        return Go(self.lookup)

    @property
    def declarations(self) -> TypedDeclarations:
        return _GoDeclarations(self)

    def builtin_result(self, search: Search, origin: Origin, call: terms.Call) -> terms.Term:
        """Takes `u.String()` for the text that `u` was parsed from."""
        return receiver(call) if call.name == "String" and not call.positional else None


class _GoDeclarations(TypedDeclarations):
    def overridden(self, method: Symbol) -> list[Symbol]:
        """Returns the methods of the interfaces that a method's type satisfies."""
        rules, owner = self._code.rules(method.path), self._code.class_of(method)
        if owner is None:
            return []
        place = Place(method.path, Scope(package_name(rules.lookup, method.path)))
        type = rules.find_type(place, (owner.name,), 0)
        implemented = Satisfaction(rules, method.path).implemented(type, method.label)
        return self._code.symbols_of_members(place, [one for one in implemented if one.path])

    def _filed_under(self, symbol: Symbol) -> Iterator[tuple[str, str]]:
        owner, label = symbol.name.rpartition(".")[0], symbol.label.partition("#")[0]
        yield owner, label
        yield IN_PACKAGE + package_name(self._code.lookup, symbol.path) + f".{owner}" * bool(owner), label
