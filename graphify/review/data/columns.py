"""Tells whether a table, a query or a function's result has a column, on one side of a range."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from graphify.model import ids
from graphify.review.data.reader import DataReader, PythonFunction
from graphify.review.data.records import Presence, Producer, ProducerKind, State
from graphify.toolkit.sql.flow import parameter_name
from graphify.toolkit.sql.link import loaded_file
from graphify.toolkit.sql.records import OPEN, Origin, Shape, result_of

_MAX_DEPTH = 200
_MAX_CALL_DEPTH = 12
# No column has this name, so the answer for it tells whether all of them are known.
ANY_OTHER = "\0"
# Where a column has several origins, the state that comes first here wins.
_STATES: tuple[State, ...] = ("present", "unknown", "missing", "absent")


class Context:
    """The code that asks for a column: its file, the side that it is from, and its caller's arguments."""

    def __init__(self, path: str, home: DataReader, depth: int = 0) -> None:
        self.path = path
        self.home = home
        self.depth = depth
        self.arguments: dict[str, tuple[Shape, Context]] = {}


class Resolved(NamedTuple):
    """The columns that an origin stands for."""

    # This is None for a table or file that is not there.
    shape: Shape | None
    context: Context
    kind: ProducerKind | None = None
    id: str = ""


class ColumnResolver:
    """Follows columns to their producers on one side of a range.

    Code from HEAD is also resolved against the base, so `own_id` maps the other side's ids to this side's.
    """

    def __init__(self, reader: DataReader, own_id: Callable[[str], str]) -> None:
        self.reader = reader
        self._own_id = own_id
        self._contexts: dict[str, Context] = {}
        self._resolved: dict[tuple[Origin, Context], Resolved] = {}
        self._answers: dict[tuple[Origin, Context, str], Presence] = {}
        self._names: dict[tuple[Origin, Context], frozenset[str]] = {}
        self._depth = 0

    def context(self, path: str) -> Context:
        return self._contexts.setdefault(path, Context(path, self.reader))

    def ask(self, origins: Iterable[Origin], column: str, context: Context) -> Presence:
        """Tells whether any of the origins has the column."""
        answers = [self._ask(origin, column, context) for origin in origins]
        best = min(answers, key=_rank, default=Presence("absent"))
        if best.state == "present":
            agree = all(each.type == best.type for each in answers if each.state == "present")
            return best if agree else best._replace(type="")
        trails = [each for answer in answers for each in answer.trail]
        return best._replace(trail=tuple(dict.fromkeys(trails)))

    def has(self, shape: Shape, column: str, context: Context) -> Presence:
        """Tells whether the shape has the column, by listing it or through a star."""
        listed = shape.listed(column)
        if listed is None:
            return self.ask(shape.origins(column), column, context)
        source = self.ask(listed.origins, listed.source, context) if listed.origins else Presence("present")
        if listed.conditional and source.state != "present":
            unlisted = self.ask(shape.origins(column), column, context)
            return min(source, unlisted, key=_rank)
        trail = source.trail if source.state == "present" else ()
        return Presence("present", listed.type or source.type, trail)

    def names(self, shape: Shape | None, context: Context) -> frozenset[str]:
        """Returns every column name that the shape may have, or that it explicitly leaves out."""
        found = {column.name for column in shape.columns} if shape else set()
        for star in shape.stars if shape else ():
            key = (star.origin, context)
            if key not in self._names and self._depth < _MAX_DEPTH:
                self._names[key] = frozenset()
                self._depth += 1
                source = self.resolve(star.origin, context)
                self._names[key] = self.names(source.shape, source.context)
                self._depth -= 1
            found |= {*self._names.get(key, ()), *star.without}
        return frozenset(found)

    def resolve(self, origin: Origin, context: Context) -> Resolved:
        if (origin, context) not in self._resolved:
            self._resolved[origin, context] = Resolved(OPEN, context)
            self._resolved[origin, context] = self._resolve(origin, context)
        return self._resolved[origin, context]

    def table(self, name: str, reader: str) -> Resolved:
        table = self.reader.schema.find(name, reader)
        kind: ProducerKind = "query" if table and table.is_view else "table"
        context = self.context(table.file if table else reader)
        return Resolved(table.shape if table else None, context, kind, ids.table(name).id)

    def file(self, path: str) -> Resolved:
        shape = result_of(self.reader.statements(path)) or OPEN if self.reader.is_file(path) else None
        return Resolved(shape, self.context(path), "query", ids.file_id(path))

    def result(self, callee: PythonFunction, context: Context) -> Resolved:
        function, shape = callee.function, callee.function.returns or OPEN
        inner = {self.resolve(origin, context).kind for origin in _origins(shape)}
        if function.returns_frame or "frame" in inner:
            return Resolved(shape, context, "frame", callee.id)
        is_query = function.returns is not None and any(each.result for each in function.statements)
        return Resolved(shape, context, "query" if is_query else None, callee.id)

    def called(self, number: int, context: Context) -> tuple[PythonFunction, Context] | None:
        """Returns the function that a file's call of this number reaches, and the context inside it."""
        home = context.home
        call = home.flow(context.path).calls[number]
        site = home.site(context.path, call)
        if site is None or context.depth > _MAX_CALL_DEPTH:
            return None
        target = site.targets[0]
        own = self.reader.function(target if home is self.reader else self._own_id(target))
        # A function that is new at HEAD is used for the base too, since it passes on the base's columns.
        if (callee := own or home.function(target)) is None:
            return None
        inside = Context(callee.path, self.reader if own else home, context.depth + 1)
        parameters = callee.function.parameters[site.bound :]
        for key, shape in call.arguments.items():
            name = key if isinstance(key, str) else "".join(parameters[key : key + 1])
            inside.arguments[parameter_name(callee.function.name, name)] = (shape, context)
        return callee, inside

    def _resolve(self, origin: Origin, context: Context) -> Resolved:
        if origin.kind == "table":
            return self.table(origin.name, context.path)
        if origin.kind in ("file", "mentioned_file"):
            path = loaded_file(context.path, origin.name, context.home)[0]
            if path and context.home is not self.reader:
                path = ids.path_of(self._own_id(ids.file_id(path)))
            return self.file(path) if path else Resolved(OPEN, context)
        if origin.kind == "parameter" and origin.name in context.arguments:
            shape, caller = context.arguments[origin.name]
            is_frame = any(self.resolve(each, caller).kind == "frame" for each in _origins(shape))
            return Resolved(shape, caller, "frame" if is_frame else None)
        called = self.called(int(origin.name), context) if origin.kind in ("call", "additions") else None
        if called is None:
            return Resolved(Shape() if origin.kind == "additions" else OPEN, context)
        callee, inside = called
        if origin.kind == "additions":
            return Resolved(callee.function.additions, inside)
        return self.result(callee, inside)

    def _ask(self, origin: Origin, column: str, context: Context) -> Presence:
        key = (origin, context, column)
        if origin.kind == "unknown" or self._depth > _MAX_DEPTH:
            return Presence("unknown")
        if key not in self._answers:
            self._answers[key] = Presence("unknown")
            self._depth += 1
            self._answers[key] = self.answer(self.resolve(origin, context), column)
            self._depth -= 1
        return self._answers[key]

    def answer(self, resolved: Resolved, column: str) -> Presence:
        """Tells whether a resolved origin has the column, and adds the origin to the trail."""
        column = column.lower() if resolved.kind in ("table", "query") else column
        answer = self.has(resolved.shape, column, resolved.context) if resolved.shape else Presence("missing")
        if resolved.shape and answer.state == "missing":
            answer = answer._replace(state="unknown")
        if not resolved.id:
            return answer
        producer = Producer(resolved.kind, resolved.id, column, answer.type)
        return answer._replace(trail=(producer, *answer.trail))


def _rank(presence: Presence) -> int:
    return _STATES.index(presence.state)


def _origins(shape: Shape) -> Iterator[Origin]:
    yield from (star.origin for star in shape.stars)
    yield from (origin for column in shape.columns for origin in column.origins)
