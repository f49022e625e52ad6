"""Follows values that are built by chains of calls, as in `Router::new().route(a, b).layer(c)`."""

from collections.abc import Hashable, Iterable, Sequence

from graphify.model import urls
from graphify.model.code import OPEN, Code, Expression, Invocation, Symbol
from graphify.model.cuts import note_cut
from graphify.model.frameworks import USES
from graphify.toolkit.reading.expressions import RecordedInvocation
from graphify.toolkit.web.clients import METHODS, is_test_code

_MAX_CALLS = 5000
_MAX_NESTING = 6
# The associated types by which tower's `Layer` and Actix's `Transform` name the service that they make.
_SERVICE_TYPES = ("::Service", "::Transform")


def run_of(call: Invocation) -> Hashable:
    """Returns what tells a call from all others, and from itself when its function is called elsewhere."""
    return call.origin if isinstance(call, RecordedInvocation) else (call.path, call.key)


def run_by(call: Invocation, caller: Invocation | None) -> Invocation:
    """Returns a call as it runs for one call of its function. Unlike `called_from`, it keeps its place."""
    if caller is None:
        return call
    run = call.called_from(caller)
    run.path, run.holder, run.key, run.line = call.path, call.holder, call.key, call.line
    return run


def calls_behind(calls: Iterable[Invocation]) -> list[Invocation]:
    """Returns the calls, and all that their receivers come from. The last to run comes first."""
    found: dict[Hashable, Invocation] = {}
    pending = [list(calls)]
    for group in pending:
        if len(found) > _MAX_CALLS:
            note_cut("rust: calls in one chain")
            break
        holders = {(call.path, call.holder) for call in group} if len(group) > 1 else set()
        for call in group:
            if (run := run_of(call)) not in found:
                found[run] = call
                # Where a method's result is followed, that shows what becomes of its receiver.
                if not holders or all((one.path, one.name) not in holders for one in call.project_callees()):
                    pending.append(list(call.receiver().invocations()))
    return list(found.values())


def chain_of(value: Expression) -> list[Invocation]:
    """Returns the calls that build a value, apart from those of the project's own functions."""
    return library_calls(calls_behind(value.invocations()))


def library_calls(calls: Iterable[Invocation]) -> list[Invocation]:
    return [call for call in calls if not call.project_callees()]


def owner_of(callee: Symbol) -> str:
    """Returns the type or the module of a function: `Client` for `reqwest::Client::new`."""
    return callee.name.rpartition(".")[0].rpartition(".")[2]


def is_from(code: Code, chain: Sequence[Invocation], framework: str, *crates: str) -> bool:
    """Tells whether a chain calls one of the crates. Where no crate is known, the file's imports decide."""
    callees = [one for call in chain for one in call.callees() if one.kind in ("outside", "class")]
    known = {one.name.partition(".")[0] if one.kind == "outside" else "crate" for one in callees} - {"std"}
    if known or not chain:
        return not known.isdisjoint(crates)
    return chain[0].path in code.lookup.declarers(USES + framework)


def functions_in(value: Expression) -> list[Symbol]:
    """Returns the functions and closures that a value is, also where it is wrapped as in `f.layer(a)`."""
    values = [value, *[call.receiver() for call in chain_of(value)]]
    return [one for each in values for one in each.functions()]


def middleware_in(code: Code, value: Expression, method: str, room: int = _MAX_NESTING) -> list[Symbol]:
    """Returns what a middleware runs: the functions that it is made from, and `method` of a type of ours."""
    found = value.functions()
    for type in [one for one in value.types() if one.kind == "class"]:
        services = [one for name in _SERVICE_TYPES for one in code.member(type, name).symbols()]
        found += [
            *code.methods(type, method),
            *[one for each in services for one in code.methods(each, "call")],
        ]
    parts = [*value.items(), *[one for call in chain_of(value) for one in call.arguments()]]
    return found + [one for part in parts if room for one in middleware_in(code, part, method, room - 1)]


def methods_named(value: Expression) -> list[str]:
    """Returns the methods that a value names, as `"GET"` and `Method::GET` do, or else `urls.ANY`."""
    texts = value.texts()
    names = [*texts, *[name for _, name in value.accesses() if name.lower() in METHODS]]
    return [one.upper() if one.isalpha() or one == OPEN else urls.ANY for one in names] or [urls.ANY]


def is_in_test(call: Invocation) -> bool:
    """Tells whether a call stands in a file of tests, or in a module such as `tests`."""
    return is_test_code(call.path) or is_test_code(call.holder.replace(".", "/"))
