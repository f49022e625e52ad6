"""Finds the functions in what is registered as a plug-in."""

from collections.abc import Iterator
from typing import NamedTuple

from graphify.model.code import Code, Expression, Symbol
from graphify.toolkit.web.script_servers.routers import is_from

_MAX_WRAPPERS = 4


class Plugin(NamedTuple):
    function: Symbol
    # `fastify-plugin` hands it the instance that registers it. It then has no prefix, and shares its hooks.
    is_shared: bool = False


def plugins_in(code: Code, value: Expression, depth: int = 0) -> Iterator[Plugin]:
    if depth > _MAX_WRAPPERS:
        return
    for symbol in value.symbols():
        if symbol.kind in ("function", "inline"):
            yield Plugin(symbol)
        elif symbol.kind == "module":
            yield from plugins_in(code, code.member(symbol, "default"), depth + 1)
    for call in value.invocations():
        if any(is_from(one, "fastify-plugin") for one in call.callees()):
            encapsulate = dict(call.argument(1).entries()).get("encapsulate")
            is_shared = not (encapsulate and True in encapsulate.constants())
            yield from (
                Plugin(one.function, is_shared) for one in plugins_in(code, call.argument(0), depth + 1)
            )
