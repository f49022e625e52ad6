"""Links a class that is injected with a token to what the modules provide for that token."""

from collections.abc import Iterator

from msgspec import Struct

from graphify.frameworks.nestjs import COMMON
from graphify.frameworks.nestjs.modules import Modules, classes_in
from graphify.model import ids
from graphify.model.code import UNKNOWN, Code, Expression, SourceFile, Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.reading import EVERY_DECORATOR

_MAX_ALIASES = 4


class _Provided(Struct, array_like=True, frozen=True):
    module: Symbol
    # The classes, functions and variables that supply the value. With none, it is written in the module.
    suppliers: tuple[Symbol, ...] = ()
    # The token that `useExisting` names.
    alias: str = ""


@derived_table(list[_Provided])
def _providers(lookup: Lookup) -> dict[str, list[_Provided]]:
    """Lists the providers by token, and under `in:` and a class's token the modules that list that class."""
    code = lookup.code("typescript")
    table: dict[str, list[_Provided]] = {}
    for owner, module in Modules(code).by_class.items():
        listed = list(module.controllers)
        for provider in module.providers:
            parts = dict(provider.entries())
            listed += classes_in(code, parts.get("useClass", provider))
            if token := _token(code, parts.get("provide", UNKNOWN)):
                alias = _token(code, parts.get("useExisting", UNKNOWN))
                table.setdefault(token, []).append(_Provided(owner, tuple(suppliers(code, parts)), alias))
        for one in listed:
            table.setdefault(f"in:{_token_of(one)}", []).append(_Provided(owner))
    return {token: list(dict.fromkeys(found)) for token, found in table.items()}


def suppliers(code: Code, provider: dict[str, Expression]) -> Iterator[Symbol]:
    """Yields what makes a provider's value: a class, a variable, or a factory and what it returns."""
    for name in ("useClass", "useExisting"):
        yield from classes_in(code, provider.get(name, UNKNOWN))
    factories = provider.get("useFactory", UNKNOWN).functions()
    value = provider.get("useValue", UNKNOWN)
    yield from [one for one in (*factories, *value.symbols()[:1]) if one.targets]
    for made in (value, *map(code.result_of, factories)):
        yield from [one for one in made.types() if one.kind == "class"]


def _token_of(symbol: Symbol) -> str:
    return ids.symbol_id(symbol.path, symbol.name)


def _token(code: Code, value: Expression) -> str:
    """Returns a string in quotes, or the id of a class or of the variable that holds a symbol."""
    if (text := value.text()) is not None:
        return f'"{text}"'
    named = classes_in(code, value) or [one for one in value.symbols() if one.kind == "variable"]
    return _token_of(named[-1]) if named else ""


def link(file: SourceFile, links: Links) -> None:
    code = file.code
    for call in file.invocations(EVERY_DECORATOR):
        owner = call.enclosing_class()
        if owner and call.is_of(COMMON, "Inject") and (token := _token(code, call.argument(0))):
            name = call.argument(0).text() or ids.short_name(token)
            if (targets := _provided(code.lookup, token, owner)) or not classes_in(code, call.argument(0)):
                doubt = "" if targets or token.startswith('"') else "an installed module may provide it"
                links.use(call.source, "provider", name, call.line, targets, inferred=True, doubt=doubt)
        elif owner and owner.name == call.holder and call.is_of(COMMON, "Injectable", "Controller"):
            _link_typed_parameters(code, owner, call.line, links)


def _link_typed_parameters(code: Code, owner: Symbol, line: int, links: Links) -> None:
    """Links a constructor to the classes that are provided in place of its parameters' classes."""
    for constructor in code.declarations.constructors(owner):
        for parameter in code.declarations.parameters(constructor):
            wanted = parameter.type.project_class
            for target in _provided(code.lookup, _token_of(wanted), owner) if wanted else ():
                links.add(_token_of(constructor), target, "references", line, inferred=True)


def _provided(lookup: Lookup, token: str, user: Symbol, depth: int = 0) -> list[ids.Target]:
    """Returns what supplies a token. A provider in the user's own module wins over those elsewhere."""
    found = lookup.derived(_providers, (), token) or []
    if len(found) > 1:
        homes = [one.module for one in lookup.derived(_providers, (), f"in:{_token_of(user)}") or ()]
        found = [one for one in found if one.module in homes] or found
    targets: list[ids.Target] = []
    for one in found:
        aliased = _provided(lookup, one.alias, user, depth + 1) if one.alias and depth < _MAX_ALIASES else []
        targets += aliased or [target for each in one.suppliers or (one.module,) for target in each.targets]
    return list(dict.fromkeys(targets))
