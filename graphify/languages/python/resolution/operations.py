"""Makes the edges for the calls that Python makes unseen, as in `with a:`, `a + b` and `map(f, a)`.

They are `calls` edges with no call site. Nothing is written there that could be counted as an unresolved
call, or be checked against a signature, and most operations still work when their special method is removed.
"""

from graphify.languages.python.records import Body, Operation
from graphify.languages.python.resolution import calls, special_methods
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.resolution.targets import target
from graphify.languages.python.resolution.values import Class, Function, Values
from graphify.languages.python.terms import Term
from graphify.model.ids import symbol_id
from graphify.model.links import Links


def link_operations(frame: BodyFrame, body: Body, links: Links) -> None:
    for operation in body.operations:
        if found := _run_by(frame, operation):
            add_unseen_calls(links, symbol_id(frame.path, operation.source), found, operation.line)


def add_unseen_calls(links: Links, source: str, callees: Values, line: int) -> None:
    for callee in callees:
        if (type(callee) is Function or type(callee) is Class) and (end := target(callee)):
            links.add(source, end, "calls", line, inferred=True)


def _run_by(frame: BodyFrame, operation: Operation) -> Values:
    method = operation.method
    found = _on(frame, method, operation.operand)
    if not found and operation.right is not None:
        return _on(frame, special_methods.REFLECTED[method], operation.right)
    return found


def _on(frame: BodyFrame, method: str, operand: Term) -> Values:
    found: Values = ()
    for value in frame.values(operand):
        if method == "call":
            found += calls.definitions_run(frame.lookup, value)
        else:
            found += special_methods.run_by(frame.lookup, method, value)
    return found
