"""Finds the libraries that `{% load %}` names, and the tags and filters that they register."""

from collections.abc import Iterator

from graphify.frameworks.django.templates import REGISTERING
from graphify.frameworks.django.templates.loaders import engine_of
from graphify.model import paths
from graphify.model.code import Invocation, Symbol
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.web.templates import nearness


def library_named(lookup: Lookup, name: str, path: str) -> str | None:
    """Returns the module of the library that the template at `path` loads by a name."""
    engine = engine_of(lookup, path)
    if name in engine.libraries:
        return engine.libraries[name]
    ending = f"/templatetags/{name.replace('.', '/')}.py"
    found = [one for one in lookup.named(paths.name(ending)) if f"/{one}".endswith(ending)]
    own = [one for one in found if engine.search.home in paths.ancestors(one)]
    return max(own, key=lambda one: nearness(paths.parent(one), path), default=None)


def registered(lookup: Lookup, library: str, kind: str, name: str) -> list[Symbol] | None:
    """Returns the functions of a library's `tag` or `filter`, or None if it has none of that name."""
    return lookup.derived(_registered, (library,), f"{kind} {name}")


@derived_table(list[Symbol])
def _registered(lookup: Lookup, library: str) -> dict[str, list[Symbol]]:
    code, table = lookup.code("python"), dict[str, list[Symbol]]()
    for method in REGISTERING:
        calls = (*code.invocations(f"@{method}", library), *code.invocations(f"register.{method}", library))
        for call in calls:
            if call.is_of("django", f"Library.{method}"):
                kind = "filter" if method == "filter" else "tag"
                table |= {f"{kind} {name}": functions for name, functions in _read(call, method)}
    return table


def _read(call: Invocation, method: str) -> Iterator[tuple[str, list[Symbol]]]:
    """Yields the name that one call registers, with its function."""
    takes_name_first = method in ("filter", "tag")
    name = call.argument(0 if takes_name_first else None, "name").text()
    if call.is_decorator:
        functions = [Symbol("function", call.path, call.holder)]
    else:
        given = call.argument(1 if name and takes_name_first else 0, "func").symbols()
        functions = [one for one in given if one.kind in ("function", "class")]
    if name := name or next((one.label for one in functions), None):
        yield name, functions
