"""Finds the `routes.draw` blocks of applications and engines, and lists their routes."""

from collections.abc import Iterator

from graphify.languages.ruby.constants import is_test_code, remembered
from graphify.languages.ruby.reading import RubyCode, RubyInvocation
from graphify.model import ids, urls
from graphify.model.code import Code
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.web.routes import Route

from .mapper import Declared, Mapper
from .names import application_of
from .route_scopes import Scope


def _draws(code: RubyCode) -> Iterator[tuple[str, RubyInvocation]]:
    """Yields each block of routes with the class of its engine, which is empty for an application."""
    for call in [one for name in ("prepend", "draw", "append") for one in code.invocations(name)]:
        is_of_test = is_test_code(call.path) and "config/routes" not in call.path
        for receiver in () if is_of_test else call.receiver().invocations():
            if receiver.name == "routes":
                owner = next((code.name_of(one) for one in receiver.receiver().symbols()), "")
                yield owner if owner.endswith("Engine") else "", call


def _all_declared(lookup: Lookup) -> tuple[Declared, ...]:
    code = RubyCode(lookup)
    engines: dict[str, list[RubyInvocation]] = {}
    applications: dict[str, list[RubyInvocation]] = {}
    for engine, call in _draws(code):
        (engines if engine else applications).setdefault(engine or application_of(call.path), []).append(call)
    found: list[Declared] = []
    mounted: set[str] = set()
    for draws in applications.values():
        mapper = Mapper(code, engines)
        mapper.read([call for draw in draws for call in draw.inner()], Scope())
        found += mapper.found
        mounted |= mapper.mounted
    mapper = Mapper(code, engines)
    for engine in engines:
        if engine not in mounted:
            mapper.read_engine(engine, Scope(caveat=urls.PREFIX_UNKNOWN))
    return (*found, *mapper.found)


def routes(code: Code) -> Iterator[Route]:
    """Yields the routes without their handlers, which `actions.link` adds."""
    for one in remembered(code.lookup, _all_declared):
        yield Route(one.path, one.key, one.method, one.pattern, name=one.name, caveat=one.caveat)


@derived_table(list[Declared])
def _declared(lookup: Lookup) -> dict[str, list[Declared]]:
    table: dict[str, list[Declared]] = {}
    for one in remembered(lookup, _all_declared):
        table.setdefault(f"file:{one.path}", []).append(one)
    return table


@derived_table(list[str])
def _by_action(lookup: Lookup) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for one in remembered(lookup, _all_declared):
        table.setdefault(f"{one.controller}#{one.action}", []).append(id_of(one))
    return table


def id_of(route: Declared) -> str:
    return ids.symbol_id(route.path, urls.label(route.method, route.pattern.replace(urls.HOLE, urls.REST)))


def declared_in(lookup: Lookup, path: str) -> list[Declared]:
    return lookup.derived(_declared, (), f"file:{path}") or []


def routes_to(lookup: Lookup, controller: str, action: str) -> list[str]:
    """Returns the ids of the routes that lead to an action."""
    return lookup.derived(_by_action, (), f"{controller}#{action}") or []
