"""What running a statement gives: the methods of sessions, queries and results."""

from graphify.frameworks.sqlalchemy.statements import QUERIES, QUERY, held, kind_of, started
from graphify.languages.python.resolution import containers, types
from graphify.languages.python.resolution.combining import container, outside_instance, sequence, union
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.values import Container, ExternalInstance, Values
from graphify.languages.python.terms import Call

SESSIONS = ("Session", "AsyncSession", "scoped_session", "async_scoped_session")
CONNECTIONS = ("Connection", "AsyncConnection")
RESULTS = ("Result", "ScalarResult", "CursorResult", "TupleResult", "AsyncResult", "AsyncScalarResult")
PAGINATION = "flask_sqlalchemy.pagination.Pagination"
BY_KEY = ("get", "get_one", "get_or_404")
_ONE = ("first", "one", "one_or_none", "fetchone", "first_or_404", "one_or_404", *BY_KEY)
_SCALAR = ("scalar", "scalar_one", "scalar_one_or_none")


def is_async(value: ExternalInstance) -> bool:
    return kind_of(value).lower().startswith("async")


def _awaited(receiver: ExternalInstance, values: Values) -> Values:
    return (container("awaitable", values),) if values and is_async(receiver) else values


def _rows_given(frame: Frame, call: Call) -> Values:
    """Returns the rows of the statement that is a call's first argument, as tuples."""
    given = [one for one in frame.argument(call, 0) if type(one) is ExternalInstance]
    is_bare = [kind_of(one) in (*QUERIES, "SelectOfScalar") for one in given]
    return union(
        [(sequence([held(one)]),) if bare else held(one) for one, bare in zip(given, is_bare, strict=True)]
    )


def _scalars(rows: Values) -> Values:
    return union([containers.index(row, "0") if type(row) is Container else (row,) for row in rows])


def of_session(receiver: ExternalInstance, method: str, frame: Frame, call: Call) -> Values:
    """Returns the result of a method of a session, of a connection, or of Flask-SQLAlchemy's `db`."""
    if method == "query":
        return started(QUERY, frame, call)
    return _awaited(receiver, _fetched(method, frame, call))


def _fetched(method: str, frame: Frame, call: Call) -> Values:
    if method in BY_KEY:
        return types.instances(frame.argument(call, 0))
    if method == "merge":
        return frame.argument(call, 0)
    if method in ("scalar", "first_or_404", "one_or_404"):
        return _scalars(_rows_given(frame, call))
    if method == "paginate":
        return (outside_instance(PAGINATION, _scalars(_rows_given(frame, call))),)
    if method not in ("execute", "exec", "scalars", "stream", "stream_scalars"):
        return ()
    rows = _rows_given(frame, call)
    # SQLModel's `exec` unpacks the rows that have one item.
    is_single = all(type(row) is Container and len(row.parts) == 1 for row in rows)
    is_scalar = method.endswith("scalars") or (method == "exec" and is_single)
    name = "sqlalchemy." + "Async" * method.startswith("stream") + "Scalar" * is_scalar + "Result"
    return (outside_instance(name, _scalars(rows) if is_scalar else rows),)


def of_result(receiver: ExternalInstance, method: str) -> Values:
    """Returns the result of a method that takes rows from a result or from a query."""
    rows = held(receiver)
    if method in ("unique", "tuples", "yield_per"):
        return (receiver,)
    if method == "scalars":
        return (
            outside_instance("sqlalchemy." + "Async" * is_async(receiver) + "ScalarResult", _scalars(rows)),
        )
    if method == "paginate":
        return (outside_instance(PAGINATION, rows),)
    if method in ("all", "fetchall", "fetchmany"):
        return _awaited(receiver, (container("list", rows),))
    return _awaited(receiver, rows if method in _ONE else _scalars(rows) if method in _SCALAR else ())
