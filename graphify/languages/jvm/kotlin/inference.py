"""Works out the types of functions and properties that have none written."""

from msgspec import msgpack

from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.typed.excerpts import Excerpt
from graphify.toolkit.typed.overloads import LAMBDA
from graphify.toolkit.typed.records import FUNCTION
from graphify.toolkit.typed.types import UNKNOWN, Place, Type, builtin

from .evaluate import KotlinEvaluator
from .records import INITIALIZER
from .rules import Kotlin

_EXCERPT = msgpack.Decoder(Excerpt)


def inferred_type(lookup: Lookup, path: str, definition: str) -> Type:
    """Returns the type of a definition. It is a table, so an edit that keeps the type relinks no user."""
    return lookup.derived(_types, (path, definition), "") or UNKNOWN


@derived_table(Type)
def _types(lookup: Lookup, path: str, definition: str) -> dict[str, Type]:
    excerpt = lookup.entry(path, INITIALIZER + definition, _EXCERPT)
    if excerpt is None:
        return {}
    evaluator = KotlinEvaluator(
        Kotlin(lookup), excerpt.expressions, [Place(path, one) for one in excerpt.scopes]
    )
    type, whole = evaluator.instance_type(0), excerpt.expressions[0]
    if type.name.startswith(LAMBDA):
        is_lambda = whole.operation == "lambda"
        type = (
            builtin(FUNCTION, *[UNKNOWN] * whole.count, evaluator.returned_type(0)) if is_lambda else UNKNOWN
        )
    return {"": type}
