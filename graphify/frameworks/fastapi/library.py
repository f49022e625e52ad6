"""Tells FastAPI's and Starlette's names from others. FastAPI hands on most of Starlette's."""

from graphify.model.code import Code, Expression, Invocation, Symbol

PACKAGES = ("fastapi", "starlette")


def calls_library(call: Invocation, *names: str) -> bool:
    return any(callee.is_of(package, *names) for callee in call.callees() for package in PACKAGES)


def run_by_calling(code: Code, callee: Expression, *methods: str) -> list[Symbol]:
    """Returns the project's code that runs when something is called. Of a class, `methods` run too."""
    if instances := [one for of in callee.types() for one in code.methods(of, "__call__")]:
        return instances
    found: list[Symbol] = []
    for symbol in callee.symbols():
        if symbol.kind in ("function", "class"):
            found += [symbol, *code.methods(symbol, "__init__", "__post_init__", *methods)]
    return found
