"""Lists the filters, tests and globals that a project gives its templates."""

from collections.abc import Iterator

from graphify.frameworks.jinja import FRAMEWORK, MAPS
from graphify.frameworks.jinja.loaders import is_jinjas
from graphify.model import paths
from graphify.model.code import Code, Expression, Invocation, Symbol
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.web.templates import nearness

# The folder of the file that registers a name, and the functions or classes that it gives for it.
_Entry = tuple[str, list[Symbol]]


def registered(lookup: Lookup, kind: str, name: str, path: str) -> list[Symbol] | None:
    """Returns what a `filter`, `test` or `global` is to a template, or None if nothing registers it."""
    entries = lookup.derived(_registered, (), f"{kind} {name}")
    if not entries:
        return None
    nearest = max([nearness(folder, path) for folder, _ in entries])
    return [one for folder, symbols in entries if nearness(folder, path) == nearest for one in symbols]


def is_environment(expression: Expression) -> bool:
    """Tells whether an expression is a `jinja2.Environment`, such as an application's."""
    known = (*expression.types(), *expression.symbols())
    return (
        any(one.is_of("jinja2") or (one.kind == "outside" and one.label == "jinja_env") for one in known)
        or any(call.is_of("jinja2") for call in expression.invocations())
        or any(
            name == "jinja_env" or (name == "env" and _is_outside(owner))
            for owner, name in expression.selections()
        )
    )


def _is_outside(expression: Expression) -> bool:
    return any(one.is_of(package) for one in expression.types() for package in FRAMEWORK.packages)


@derived_table(list[_Entry])
def _registered(lookup: Lookup) -> dict[str, list[_Entry]]:
    code, table = lookup.code("python"), dict[str, list[_Entry]]()
    for kind, map in MAPS.items():
        for call, name, symbols in (*_by_flask(code, kind), *_put_into(code, map)):
            own = [one for one in symbols if one.targets]
            # A variable that only hands a function on is not what runs.
            called = [one for one in own if one.kind != "variable"] or own
            table.setdefault(f"{kind} {name}", []).append((paths.parent(call.path), called))
    return table


def _by_flask(code: Code, kind: str) -> Iterator[tuple[Invocation, str, list[Symbol]]]:
    """Yields what `@app.template_filter()`, `app.add_template_filter()` and their kin register."""
    for method in (f"template_{kind}", f"app_template_{kind}"):
        for call in filter(_may_be_flasks, code.invocations(f"@{method}")):
            function = Symbol("function", call.path, call.holder)
            yield call, call.argument(0, "name").text() or function.label, [function]
        for call in filter(_may_be_flasks, code.invocations(f"add_{method}")):
            functions = list(call.argument(0, "f").symbols())
            if name := call.argument(1, "name").text() or next((one.label for one in functions), None):
                yield call, name, functions


def _may_be_flasks(call: Invocation) -> bool:
    """No other library has these methods, and an application is often a parameter of no known type."""
    return is_jinjas(call) or not call.callees()


def _put_into(code: Code, map: str) -> Iterator[tuple[Invocation, str, list[Symbol]]]:
    """Yields what `env.filters["name"] = f` and `env.filters.update(...)` register."""

    def is_of_environment(call: Invocation) -> bool:
        return any(name == map and is_environment(owner) for owner, name in call.receiver().selections())

    updates = list(filter(is_of_environment, code.invocations(f"{map}.update")))
    for call in updates:
        by_keyword = [(keyword, call.argument(None, keyword)) for keyword in call.keywords]
        for name, value in (*call.argument(0).entries(), *by_keyword):
            yield call, name, list(value.symbols())
    # A function may fill a variable with the map's name, and then update the map from it.
    updating = {call.source for call in updates}
    for call in code.invocations(f"{map}.__setitem__"):
        if (key := call.argument(0).text()) and (call.source in updating or is_of_environment(call)):
            yield call, key, list(call.argument(1).symbols())
