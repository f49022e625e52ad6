"""Lists the routes of a project."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from graphify.frameworks.laravel import PAGES, RESOURCES, VERBS
from graphify.frameworks.laravel.reading import classes_in, php_code
from graphify.model import urls
from graphify.model.code import HOLE, Code, Expression, Symbol
from graphify.model.lookup import Lookup
from graphify.toolkit.web.routes import Route
from graphify.toolkit.web.templates import names_in

from .groups import Declaration, Group, Groups, written
from .middleware import Middleware
from .resources import actions_of

_PARAMETER = re.compile(r"\{(\w+)(?::\w+)?\??\}")
_OPTIONAL_END = re.compile(r"[/.]?\{[\w:]+\?\}$")
_DIGITS = re.compile(r"\^?(\[0-9\]|\\d)\+\$?")
_ANYTHING = re.compile(r"[(^]*(\(\?!.*\))?\.[*+][)$?]*")
_MAX_OPTIONAL = 8


class Handler(NamedTuple):
    """What a route runs."""

    functions: tuple[Symbol, ...] = ()
    # Such as `BookController@show`, unless the language itself links the name, as it does `[A::class, 'b']`.
    action: str = ""
    controller: Symbol | None = None


class Declared(NamedTuple):
    route: Route
    handler: Handler


def routes(code: Code) -> list[Route]:
    return [one.route for one in declared(code.lookup)]


def declared(lookup: Lookup) -> Iterator[Declared]:
    code = php_code(lookup)
    groups, middleware = Groups(code), Middleware(code)
    for call in groups.health_checks():
        path = "/" + written(call.argument(None, "health")).strip("/")
        yield Declared(Route(call.path, call.key, "GET", path), Handler())
    for declaration in groups.declarations():
        call = declaration.call
        expand = _of_resource if call.name in RESOURCES else _of_route
        for outer in groups.around(call):
            later = [one for one in declaration.after if one.name == "middleware"]
            group = outer.after([*declaration.before, *later])
            for own, methods, path, name, handler in expand(code, declaration, group):
                runs = middleware.run_for(own.middleware)
                runs += code.declarations.constructors(handler.controller) if handler.controller else ()
                for method, pattern in product(methods, _patterns(path, own, declaration)):
                    caveat = own.caveat or urls.PREFIX_UNKNOWN * (HOLE in pattern)
                    shown = name if HOLE not in name else ""
                    route = Route(
                        call.path, call.key, method, pattern, handler.functions, shown, runs, caveat
                    )
                    yield Declared(route, handler)


class _Expanded(NamedTuple):
    group: Group
    methods: tuple[str, ...]
    path: str
    name: str
    handler: Handler


def _of_resource(code: Code, declaration: Declaration, group: Group) -> Iterator[_Expanded]:
    for one in actions_of(declaration):
        handler = _method_of(code, one.controller, one.action, group, declaration.call.path)
        yield _Expanded(group, one.methods, f"{group.prefix}/{one.path}", group.name + one.name, handler)


def _of_route(code: Code, declaration: Declaration, group: Group) -> Iterator[_Expanded]:
    call, kind = declaration.call, declaration.call.name
    at = 1 if kind == "match" else -1 if kind == "fallback" else 0
    methods = [kind.upper() if kind in VERBS else "GET" if kind in PAGES else urls.ANY]
    if kind == "match":
        listed = [one.upper() for one in names_in(call.argument(0, "methods")) if one.isalpha()]
        methods = [one for one in listed if one != "HEAD" or "GET" not in listed] or methods
    action = call.argument(at + 1, "action") if kind in (*VERBS, "match", "any", "fallback") else Expression()
    names = [written(one.argument(0)) for one in declaration.after if one.name == "name"]
    for key, value in action.entries():
        names = [written(value), *names] if key == "as" else names
        group = group.given(key, value) if key in ("middleware", "where") else group
        action = value if key == "uses" else action
    prefix = group.prefix
    for later in declaration.after:
        action = later.argument(0) if later.name == "uses" else action
        prefix = f"{written(later.argument(0))}/{prefix}" if later.name == "prefix" else prefix
    is_named = names or any(one.name in ("name", "as") for one in declaration.before)
    name, handler = (group.name + "".join(names)) * bool(is_named), _handler(code, action, group, call.path)
    for path in [urls.REST] if kind == "fallback" else call.argument(at, "uri").texts() or [HOLE]:
        yield _Expanded(group, tuple(methods), f"{prefix}/{path}", name, handler)


def _handler(code: Code, action: Expression, group: Group, path: str) -> Handler:
    if closures := [one for one in action.symbols() if one.kind == "inline"]:
        return Handler(tuple(closures))
    if len(items := action.items()) == 2:
        return _method_of(code, items[0], items[1].text() or "", Group(), path)._replace(action="")
    owner, joint, method = (action.text() or "").partition("@")
    if joint:
        return _method_named(code, owner, method, group, path)
    if group.controller and owner and not code.find(owner, path):
        return _method_of(code, group.controller, owner, group, path)
    return _method_of(code, items[0] if items else action, "__invoke", group, path)


def _method_of(code: Code, controller: Expression, method: str, group: Group, path: str) -> Handler:
    if owners := classes_in(controller):
        functions = [one for owner in owners for one in code.methods(owner, method)]
        return Handler(tuple(functions), f"{owners[0].label}@{method}", owners[0])
    return _method_named(code, controller.text() or "", method, group, path)


def _method_named(code: Code, name: str, method: str, group: Group, path: str) -> Handler:
    if not name:
        return Handler()
    is_whole = name.startswith(("\\", f"{group.namespace}\\"))
    action = name.rpartition("\\")[2] + f"@{method}"
    for owner in code.find(name if is_whole else f"{group.namespace}\\{name}", path):
        return Handler(tuple(code.methods(owner, method)), action, owner)
    return Handler(action=action)


def _patterns(path: str, group: Group, declaration: Declaration) -> list[str]:
    """Returns the patterns of a path: one with each optional parameter at its end, and one without."""
    rules = {name: written(rule) for name, rule in group.constraints}
    for call in declaration.after:
        if call.name == "where":
            rules |= {name: written(rule) for name, rule in call.argument(0).entries()}
            rules[written(call.argument(0))] = written(call.argument(1))
        elif call.name == "whereNumber":
            rules |= dict.fromkeys(names_in(call.argument(0)), "[0-9]+")

    def mark(parameter: re.Match[str]) -> str:
        rule = rules.get(parameter[1], "")
        return (
            urls.NUMBER
            if _DIGITS.fullmatch(rule)
            else urls.REST
            if _ANYTHING.fullmatch(rule)
            else urls.PARAMETER
        )

    paths = ["/" + "/".join(filter(None, path.split("/")))]
    while _OPTIONAL_END.search(paths[-1]) and len(paths) <= _MAX_OPTIONAL:
        paths.append(_OPTIONAL_END.sub("", paths[-1]) or "/")
    return [_PARAMETER.sub(mark, one) for one in paths]
