"""What FastAPI's functions return."""

from graphify.frameworks.fastapi import MARKERS
from graphify.languages.python import records
from graphify.languages.python.resolution import calls, entries
from graphify.languages.python.resolution.combining import union
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.outside import Types
from graphify.languages.python.resolution.values import (
    Container,
    External,
    ExternalInstance,
    Function,
    Value,
    Values,
)
from graphify.languages.python.terms import (
    Action,
    Attribute,
    Call,
    Declared,
    Display,
    Imported,
    Name,
    Subscript,
)
from graphify.model.lookup import Lookup


class _FastAPITypes(Types):
    def result(self, frame: Frame, callee: External, call: Call) -> Values:
        """Gives `Depends(get_user)` the value that FastAPI puts in its place."""
        if callee.name.rpartition(".")[2] not in MARKERS:
            return ()
        dependency = call.positional[0] if call.positional else dict(call.keywords).get("dependency")
        return union([_injected(frame.lookup, one) for one in frame.values(dependency)])

    def step(self, lookup: Lookup, operand: ExternalInstance, action: Action) -> Values:
        return (operand,) if action == "enter" and operand.name.endswith(".TestClient") else ()


def _injected(lookup: Lookup, dependency: Value) -> Values:
    """Returns what a dependency returns or yields."""
    shapes = ("awaitable", "list") if _is_generator(lookup, dependency) else ("awaitable",)
    results = calls.implicit_result(lookup, dependency)
    return union([one.items if type(one) is Container and one.shape in shapes else (one,) for one in results])


def _is_generator(lookup: Lookup, function: Value) -> bool:
    if type(function) is not Function:
        return False
    returns = lookup.entry(function.path, records.RETURNS + function.name, entries.RETURNS)
    result = returns[0].value if returns else None
    if type(result) is Declared and type(result.annotation) is Subscript:
        named = result.annotation.owner
        return isinstance(named, (Name, Attribute, Imported)) and named.name.endswith(
            ("Generator", "Iterator")
        )
    return type(result) is Display


TYPES = _FastAPITypes()
