"""Follows the chains of calls that set something up, as in `app.Group("/a").WithTags("b").Get("/c")`."""

from collections.abc import Iterator, Sequence

from graphify.model import urls
from graphify.model.code import Code, Expression, Invocation, Symbol
from graphify.model.declarations import DeclaredType
from graphify.toolkit.web.clients import METHODS


def library_calls(code: Code, *names: str, path: str = "") -> list[Invocation]:
    """Returns the invocations of these shared names, apart from those of the project's own functions."""
    return [call for name in names for call in code.invocations(name, path) if not call.project_callees()]


def calls_behind(
    code: Code, value: Expression, ends: Sequence[str], configuring: Sequence[str] = ()
) -> list[Invocation]:
    """Returns the nearest calls named in `ends` that a value comes from, through any calls on their results.

    The parameter of a lambda comes from the call that is passed the lambda, if `configuring` names that.
    """
    return [call for _, calls in links_behind(code, value, ends, configuring) for call in calls]


def links_behind(
    code: Code, value: Expression, ends: Sequence[str], configuring: Sequence[str] = ()
) -> Iterator[tuple[Expression, list[Invocation]]]:
    """Yields a value and each receiver on the way of `calls_behind`, with the ends that it comes from."""
    pending, seen = [value], set[tuple[str, str]]()
    for each in pending:
        found = []
        for call in [*each.invocations(), *calls_passing(code, each, *configuring)]:
            if (call.path, call.key) not in seen:
                seen.add((call.path, call.key))
                callees = call.project_callees()
                if call.name in ends and not callees:
                    found.append(call)
                elif not any(_is_followed(code, callee) for callee in callees):
                    pending.append(call.receiver())
        yield each, found


def _is_followed(code: Code, function: Symbol) -> bool:
    """Tells whether `Expression.invocations` goes on into what a function returns."""
    result = code.result_of(function)
    return bool(result.invocations() or result.parameters())


def calls_passing(code: Code, value: Expression, *names: str) -> list[Invocation]:
    """Returns the calls of these shared names that are passed a lambda which has the value as a parameter."""
    lambdas = [function for function, _ in value.parameter_positions() if function.kind == "inline"]
    return [
        call
        for function in lambdas
        for name in names
        for call in code.invocations(name, function.path)
        if call.holder == function.holder
        if any(function in one.symbols() for one in _all_arguments(call))
    ]


def _all_arguments(call: Invocation) -> list[Expression]:
    return [*call.arguments(), *[call.argument(None, name) for name in call.keywords]]


def types_given(code: Code, call: Invocation) -> list[DeclaredType]:
    """Returns the types that a call is given: as in `add<A>()`, and then as in `add(typeof(A))`."""
    known = code.declarations
    return [
        *known.type_arguments(call),
        *[one for each in call.arguments() for one in known.named_types(each)],
    ]


def run_on_creation(code: Code, of: Symbol | None, *methods: str) -> list[Symbol]:
    """Returns what runs when a framework makes an instance of a class, and calls these methods on it."""
    return [*code.declarations.constructors(of), *code.methods(of, *methods)] if of else []


def http_methods(value: Expression) -> list[str]:
    """Returns the methods that a value names, as `"GET"` and `HttpMethod.Get` do, or else `urls.ANY`."""
    made = [call.argument(0) for call in value.invocations() if call.name in ("HttpMethod", "new")]
    names = [text for one in (value, *made) for text in one.texts()]
    names += [name for _, name in value.selections() if name.lower() in METHODS]
    return list(dict.fromkeys([one.upper() if one.isalpha() else urls.ANY for one in names])) or [urls.ANY]
