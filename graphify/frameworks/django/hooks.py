"""Finds the project's methods that Django or REST framework runs on an object that it is given."""

from collections.abc import Callable, Container, Iterable

from graphify.frameworks.django import settings
from graphify.frameworks.django.orm.classes import lineage
from graphify.model.code import Code, Symbol

MIDDLEWARE = (
    "__call__",
    "__acall__",
    "process_request",
    "process_view",
    "process_response",
    "process_exception",
    "process_template_response",
)


def members(code: Code, of: Symbol, is_wanted: Callable[[str], bool]) -> list[Symbol]:
    """Returns a class's own and inherited members with the wanted names.

    Of two with one name, the second is left out if it is in a base of the first's class: a call of `super()`
    shows whether that one runs. One in a later mixin stays, since no such call names it.
    """
    found: list[Symbol] = []
    hidden: dict[str, list[Symbol]] = {}
    for owner in lineage(code.lookup, of):
        for name in filter(is_wanted, code.member_names(owner) if owner.kind == "class" else ()):
            if owner not in hidden.setdefault(name, []):
                hidden[name] += lineage(code.lookup, owner)[1:]
                found += [one for one in code.member(owner, name).symbols()[:1] if one.targets]
    return found


def methods(code: Code, classes: Iterable[Symbol], names: Container[str]) -> list[Symbol]:
    """Returns the methods with these names, of those symbols that are the project's classes."""
    found = [one for of in classes if of.kind == "class" for one in members(code, of, names.__contains__)]
    return [one for one in found if one.kind == "function"]


def middleware(code: Code, path: str) -> list[Symbol]:
    """Returns the project's middleware that runs for a request to the project around `path`."""
    found: list[Symbol] = []
    for module in settings.modules(code.lookup, path)[:1]:
        for name in settings.strings(code.lookup, path, "MIDDLEWARE"):
            named = code.find(name, module)
            found += methods(code, named, ("__init__", *MIDDLEWARE))
            for factory in [one for one in named if one.kind == "function"]:
                found += [factory, *[one for one in code.result_of(factory).symbols() if one.targets]]
    return found
