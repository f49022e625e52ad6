"""Finds the servers that are known only by the call that registers them, which may be in another file."""

from collections.abc import Iterator

from msgspec import Struct

from graphify.model import ids
from graphify.model.code import Code, Expression, Invocation, Symbol
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.reading import terms
from graphify.toolkit.reading.search import TERM
from graphify.toolkit.typed.code import TypedCode

from . import GO_REGISTERING, SCRIPT_REGISTERING
from .generated import Generated
from .script_names import loaded_as, named_by
from .typed_names import dotted, generated_as

_MAX_PARTS = 12


class Handler(Struct, array_like=True, frozen=True):
    """A function of a script that answers an rpc."""

    # The name of its definition. For an inline function, that of the definition around it.
    name: str
    service: Generated
    method: str


@derived_table(list[Generated])
def go_servers(lookup: Lookup) -> dict[str, list[Generated]]:
    """Lists the services of each type that `RegisterXServer` or Connect's `NewXHandler` is passed."""
    code, table = lookup.code("go"), dict[str, list[Generated]]()
    assert isinstance(code, TypedCode)
    for name, position in zip(GO_REGISTERING, (1, 0), strict=True):
        for call in code.invocations(name):
            server = _go_service(code, call)
            for type in call.argument(position).types() if server else ():
                if server and type.kind == "class":
                    table.setdefault(ids.symbol_id(type.path, type.name), []).append(server)
    return table


@derived_table(list[Handler])
def script_handlers(lookup: Lookup) -> dict[str, list[Handler]]:
    """Lists by file the functions that are passed to grpc-js's `addService` or Connect's `router.service`."""
    code, table = lookup.code("javascript"), dict[str, list[Handler]]()
    for call in code.invocations_of(*SCRIPT_REGISTERING):
        if service := _service(lookup, call):
            for method, function in _methods(code, call.argument(1)):
                table.setdefault(function.path, []).append(Handler(function.holder, service, method))
    return table


def _go_service(code: TypedCode, call: Invocation) -> Generated | None:
    """Reads the callee as it is written, since it resolves to nothing where the generated code is absent."""
    stored = code.lookup.entry(call.path, terms.VALUE + call.key, TERM)
    if not (type(stored) is terms.Call and type(stored.callee) is terms.Name and stored.callee.handle):
        return None
    evaluator = code.evaluator(call.path, stored.callee.handle)
    return generated_as(evaluator.rules, evaluator.places[0], dotted(evaluator, 0))


def _written(expression: Expression) -> tuple[str, ...]:
    """Returns the names in `a.b.c`, followed through variables, as far back as they are known."""
    parts: list[str] = []
    owner: Expression | None = expression
    while owner and len(parts) < _MAX_PARTS and (accesses := owner.accesses()):
        owner, name = accesses[-1]
        parts.insert(0, name)
    return tuple(parts)


def _service(lookup: Lookup, call: Invocation) -> Generated | None:
    given = call.argument(0)
    parts = _written(given)
    found = named_by(lookup, call.path, given.symbols())
    if found is None and parts[-1:] == ("service",):
        found = loaded_as(lookup, call.path, parts[:-1])
    return found if found and found.role == "service" else None


def _methods(code: Code, implementation: Expression) -> Iterator[tuple[str, Symbol]]:
    for name, value in implementation.entries():
        bound = [call.receiver() for call in value.invocations() if call.name == "bind"]
        for function in [one for each in (value, *bound) for one in each.symbols()]:
            if function.kind in ("function", "inline"):
                yield name, function
    for owner in (*implementation.types(), *implementation.symbols()):
        for name in code.member_names(owner) if owner.kind in ("class", "module") else ():
            yield from ((name, one) for one in code.member(owner, name).symbols() if one.kind == "function")
