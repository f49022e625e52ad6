"""Finds the methods that the names and classes of middleware stand for."""

from collections.abc import Sequence

from graphify.frameworks.laravel import ADDING_MIDDLEWARE
from graphify.frameworks.laravel.extract import ROUTES
from graphify.frameworks.laravel.reading import chain_of, classes_in
from graphify.model.code import Code, Expression, Invocation, Symbol

_KERNEL = Symbol("outside", "", "Illuminate.Foundation.Http.Kernel")
_MAX_NESTING = 4
# The name of the group that runs for every route.
_GLOBAL = ""


class Middleware:
    """The aliases and groups of the HTTP kernel, and those of `bootstrap/app.php`."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._named: dict[str, list[Expression]] = {}
        for kernel in code.declarations.subclasses(_KERNEL):
            self._add(_GLOBAL, code.member(kernel, "$middleware"))
            for listed in ("$routeMiddleware", "$middlewareAliases", "$middlewareGroups"):
                for name, value in code.member(kernel, listed).entries():
                    self._add(name, value)
        for path in [one for one in code.lookup.declarers(ROUTES) if one.endswith("bootstrap/app.php")]:
            for call in [
                one for name in ("alias", "group", *ADDING_MIDDLEWARE) for one in code.invocations(name, path)
            ]:
                if chain_of(call)[0].is_of("Illuminate.Foundation.Configuration.Middleware"):
                    self._configure(call)

    def _add(self, name: str, value: Expression) -> None:
        self._named.setdefault(name, []).extend(value.as_list())

    def _configure(self, call: Invocation) -> None:
        if call.name == "alias":
            for name, value in call.argument(0).entries():
                self._add(name, value)
        elif call.name in ("web", "api"):
            self._add(call.name, call.argument(0, "append"))
            self._add(call.name, call.argument(1, "prepend"))
        elif not call.name.lower().endswith("group"):
            self._add(_GLOBAL, call.argument(0))
        elif group := call.argument(0).text():
            self._add(group, call.argument(1))

    def run_for(self, listed: Sequence[Expression]) -> list[Symbol]:
        """Returns the project's methods that run for a route with this middleware."""
        found: dict[Symbol, None] = {}
        pending = [*self._named.get(_GLOBAL, ()), *listed]
        for _ in range(_MAX_NESTING):
            found |= dict.fromkeys([one for value in pending for one in classes_in(value)])
            names = dict.fromkeys([text.partition(":")[0] for value in pending for text in value.texts()])
            pending = [one for name in names for one in self._named.get(name, ())]
        return [method for one in found for method in self._code.methods(one, "handle", "terminate")]
