"""Reads the view that a rule is given: a function, or a class through `as_view`."""

from typing import NamedTuple

from graphify.model import urls
from graphify.model.code import Code, Expression, Symbol
from graphify.toolkit.web.clients import METHODS, methods_in

_MAX_WRAPPERS = 4


class View(NamedTuple):
    # Its endpoint, unless the rule gives another.
    name: str
    # The functions that it may be, or its class.
    symbols: list[Symbol]
    # The methods that a class answers.
    methods: list[str]
    # Its wrappers, and what a class runs for every method.
    runs: list[Symbol]

    def handlers(self, code: Code, method: str) -> list[Symbol]:
        """Returns the function, or else the class and its code for that method."""
        names = METHODS if method == urls.ANY else (method.lower(),)
        found = list(self.symbols)
        for of in self.symbols:
            found += code.methods(of, *names) or code.methods(of, "dispatch_request")
        return found


def view_of(code: Code, expression: Expression, depth: int = 0) -> View:
    for call in expression.invocations()[:1] if depth < _MAX_WRAPPERS else ():
        if call.name == "as_view":
            classes = call.receiver().classes()
            return class_view(code, call.argument(0, "name").text() or "", classes)
        # A decorator may be written as a call: `login_required(view)`.
        if (inner := view_of(code, call.argument(0), depth + 1)).symbols:
            return inner._replace(runs=[*inner.runs, *call.callees()])
    functions = [one for one in expression.symbols() if one.kind == "function"]
    return View(functions[0].label if functions else "", functions, [], [])


def class_view(code: Code, name: str, classes: list[Symbol]) -> View:
    methods = [method for of in classes for method in _methods(code, of)]
    return View(name, classes, methods, [one for of in classes for one in _run_for_all(code, of)])


def _methods(code: Code, of: Symbol) -> list[str]:
    if listed := code.member(of, "methods").items():
        return methods_in(listed)
    has_methods = code.extends(of, "flask", "MethodView") or not code.extends(of, "flask", "View")
    return [name.upper() for name in METHODS if has_methods and code.methods(of, name)]


def _run_for_all(code: Code, of: Symbol) -> list[Symbol]:
    members = [code.member(of, name) for name in ("decorators", "method_decorators")]
    decorators = [one for member in members for one in member.symbols() if one.kind == "variable"]
    return code.methods(of, "__init__", "dispatch_request") + decorators
