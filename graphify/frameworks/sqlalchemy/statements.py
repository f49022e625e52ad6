"""The values that stand for statements and queries, and what their builder methods make of them.

Each has three type arguments: the rows that it gives, its subject, and the project's own query class. The
subject is the model or `Table` whose fields `filter_by` and `values` name. The query of a relationship has a
fourth: the `Table` that joins many to many, if there is one.
"""

from graphify.frameworks.sqlalchemy.api import label_of
from graphify.languages.python.resolution import types
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.resolution.combining import outside_instance, sequence, union
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.values import (
    Alias,
    Class,
    ExternalInstance,
    TypeVariable,
    Value,
    Values,
    Variable,
)
from graphify.languages.python.terms import Attribute, Call, Display, Term

ROWS, SUBJECT, QUERY_CLASS, SECONDARY = range(4)
QUERY = "sqlalchemy.orm.Query"
# A field as its class has it. Its type argument is what an instance has.
ATTRIBUTE = "sqlalchemy.orm.InstrumentedAttribute"
TABLE = "sqlalchemy.Table"
QUERIES = ("Query", "BaseQuery", "AppenderQuery")
STATEMENTS = ("Select", "SelectOfScalar", "Insert", "Update", "Delete")
JOINS = ("join", "outerjoin", "select_from")
_SAME_ROWS = """autoflush correlate distinct enable_eagerloads except_ execution_options fetch filter
    filter_by from_statement group_by having intersect limit offset on_conflict_do_nothing
    on_conflict_do_update options order_by params populate_existing prefix_with slice union union_all values
    where with_for_update with_hint with_parent yield_per""".split()  # noqa: SIM905


def kind_of(value: Value | None) -> str:
    """Returns the label of the SQLAlchemy class that a value is an instance of, or ""."""
    return label_of(value.name) if type(value) is ExternalInstance else ""


def held(value: ExternalInstance, position: int = ROWS) -> Values:
    return value.arguments[position] if position < len(value.arguments) else ()


def terms_of(frame: Frame, call: Call) -> tuple[Term, ...]:
    """Returns a call's positional arguments, or the items of its one list, as in 1.x's `select([a, b])`."""
    first = call.positional[0] if len(call.positional) == 1 else None
    first = frame.body.slots[first] if type(first) is int and type(frame) is BodyFrame else first
    return first.items if type(first) is Display and first.shape == "list" else call.positional


def entities(frame: Frame, term: Term) -> Values:
    """Returns an instance of each class that a term names, or the variable if it names a `Table`."""
    found: list[Values] = []
    for value in frame.values(term):
        if isinstance(value, (Class, Alias, TypeVariable)):
            found.append(types.instances((value,)))
        elif type(value) is ExternalInstance and kind_of(value) == "Table":
            found.append(held(value) or tuple([one for one in frame.symbols(term) if type(one) is Variable]))
    return union(found)


def _item(frame: Frame, term: Term) -> Values:
    """Returns what a row holds for one argument of `select`."""
    found = [one for one in entities(frame, term) if type(one) is not Variable]
    fields = [
        held(one) for one in frame.values(term) if type(one) is ExternalInstance and one.name == ATTRIBUTE
    ]
    return union([tuple(found), *fields])


def _subject(frame: Frame, term: Term) -> Values:
    return entities(frame, term) or (entities(frame, term.owner) if type(term) is Attribute else ())


def _rows(frame: Frame, call: Call, is_query: bool) -> Values:
    items = [_item(frame, term) for term in terms_of(frame, call)]
    count = max(len(items), call.arguments.positional if call.arguments else 0)
    return items[0] if is_query and items and count == 1 else (sequence(items + [()] * (count - len(items))),)


def started(name: str, frame: Frame, call: Call) -> Values:
    """Returns the statement or query of that class which a call such as `select(User)` starts."""
    terms = terms_of(frame, call)
    return (
        outside_instance(name, _rows(frame, call, name == QUERY), _subject(frame, terms[0]) if terms else ()),
    )


def built(statement: ExternalInstance, method: str, frame: Frame, call: Call) -> Values:
    """Returns the statement that a builder method gives, or nothing for any other method."""
    rows, subject = held(statement), held(statement, SUBJECT)
    if method in _SAME_ROWS:
        return (statement,)
    if method in JOINS:
        first = call.positional[0] if call.positional else None
        subject = entities(frame, first) or tuple(types.instances(types.classes(_item(frame, first))))
    elif method in ("with_entities", "with_only_columns", "returning"):
        rows = _rows(frame, call, kind_of(statement) in QUERIES)
        subject = subject if method == "returning" else ()
    elif method in ("add_columns", "add_column", "add_entity"):
        rows = ()
    else:
        return ()
    return (outside_instance(statement.name, rows, subject, held(statement, QUERY_CLASS)),)
