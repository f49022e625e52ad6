"""Makes the edges for the calls that Python makes unseen, as in `with a:`, `a + b` and `map(f, a)`.

They are `calls` edges with no call site. Nothing is written there that could be counted as an unresolved
call, or be checked against a signature, and most operations still work when their special method is removed.
"""

from graphify.languages.python.records import Body
from graphify.languages.python.resolution import calls, special_methods
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.resolution.operands import Operands
from graphify.languages.python.resolution.targets import target
from graphify.languages.python.resolution.values import Class, Function, Values
from graphify.model.ids import symbol_id
from graphify.model.links import Links
from graphify.model.lookup import Lookup


def link_operations(frame: BodyFrame, body: Body, links: Links) -> None:
    """Call it last, when the values that the file's calls and names need have been worked out."""
    lookup, operands = frame.lookup, Operands(frame)
    for operation in body.operations:
        method = operation.method
        evaluate = operands.values if method in special_methods.EVERYDAY else frame.values
        left = () if operation.operand is None else evaluate(operation.operand)
        found = left and _run_by(lookup, method, left)
        if not found and operation.right is not None and (right := evaluate(operation.right)):
            found = _run_by(lookup, special_methods.REFLECTED[method], right)
        if found:
            add_unseen_calls(links, symbol_id(frame.path, operation.source), found, operation.line)


def add_unseen_calls(links: Links, source: str, callees: Values, line: int) -> None:
    for callee in callees:
        if (type(callee) is Function or type(callee) is Class) and (end := target(callee)):
            links.add(source, end, "calls", line, inferred=True)


def _run_by(lookup: Lookup, method: str, operands: Values) -> Values:
    found: Values = ()
    for operand in operands:
        if method == "call":
            found += calls.definitions_run(lookup, operand)
        else:
            found += special_methods.run_by(lookup, method, operand)
    return found
