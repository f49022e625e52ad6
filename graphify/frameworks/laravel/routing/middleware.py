"""Finds the methods that the names and classes of middleware stand for."""

from collections.abc import Sequence

from graphify.frameworks.laravel.reading import classes_in
from graphify.model.code import Code, Expression, Symbol

_KERNEL = Symbol("outside", "", "Illuminate.Foundation.Http.Kernel")
_MAX_NESTING = 4


class Middleware:
    """The aliases and groups of the HTTP kernel, and the aliases in `bootstrap/app.php`."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._global: list[Expression] = []
        self._named: dict[str, Expression] = {}
        for kernel in code.declarations.subclasses(_KERNEL):
            self._global += code.member(kernel, "$middleware").items()
            for name in ("$routeMiddleware", "$middlewareAliases", "$middlewareGroups"):
                self._named |= dict(code.member(kernel, name).entries())
        for call in code.invocations("alias"):
            if call.is_of("Illuminate.Foundation.Configuration"):
                self._named |= dict(call.argument(0).entries())

    def run_for(self, listed: Sequence[Expression]) -> list[Symbol]:
        """Returns the project's methods that run for a route with this middleware."""
        found: dict[Symbol, None] = {}
        pending = [*self._global, *listed]
        for _ in range(_MAX_NESTING):
            found |= dict.fromkeys([one for value in pending for one in classes_in(value)])
            names = dict.fromkeys([text.partition(":")[0] for value in pending for text in value.texts()])
            meant = [self._named[name] for name in names if name in self._named]
            pending = [one for value in meant for one in value.items() or [value]]
        return [method for one in found for method in self._code.methods(one, "handle", "terminate")]
