"""Lists a project's routes, each under all the prefixes at which its router is included."""

import re
from collections.abc import Iterator

from graphify.frameworks.fastapi import METHODS
from graphify.model import urls
from graphify.model.code import Code, Expression, Invocation, Symbol
from graphify.toolkit.routes import Route

# A router goes by the call that makes it.
_RouterId = tuple[str, str]


def routes(code: Code) -> Iterator[Route]:
    inclusions: dict[_RouterId, list[Invocation]] = {}
    for inclusion in code.invocations("include_router"):
        for router in _routers(inclusion.argument(0, "router")):
            inclusions.setdefault((router.path, router.key), []).append(inclusion)

    def prefixes(router: Invocation, seen: tuple[_RouterId, ...]) -> list[str]:
        own = (router.path, router.key)
        outer = [
            above + prefix
            for inclusion in (inclusions.get(own, ()) if own not in seen else ())
            for parent in _routers(inclusion.receiver())
            for above in prefixes(parent, (*seen, own))
            for prefix in _prefix(inclusion)
        ]
        return [above + prefix for above in outer or [""] for prefix in _prefix(router)]

    for method in METHODS:
        for decorator in code.invocations(f"@{method}"):
            handlers = [Symbol("function", decorator.path, decorator.holder)]
            for router in _routers(decorator.receiver()):
                for prefix in prefixes(router, ()):
                    for path in decorator.argument(0, "path").texts():
                        yield Route(
                            decorator.path, decorator.key, method.upper(), _pattern(prefix + path), handlers
                        )


def _routers(expression: Expression) -> list[Invocation]:
    return [call for call in expression.invocations() if call.is_of("fastapi", "APIRouter", "FastAPI")]


def _prefix(call: Invocation) -> list[str]:
    return list(call.argument(None, "prefix").texts()) or [""]


def _pattern(path: str) -> str:
    return re.sub(
        r"\{[^{}]*\}", lambda found: urls.REST if found[0].endswith(":path}") else urls.PARAMETER, path
    )
