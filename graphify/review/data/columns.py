"""Says whether a table, a query or a function's result has a column, on one side of a range."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from graphify.languages.python.data.records import parameter_name
from graphify.model import ids
from graphify.review.data.sources import Callee, Sources
from graphify.toolkit.sql.link import loaded_file
from graphify.toolkit.sql.records import OPEN, Origin, Shape, result_of

_MAX_DEPTH = 200
_MAX_CALL_DEPTH = 12
# No column has this name, so the answer for it tells whether all of them are known.
ANY_OTHER = "\0"

ProducerKind = Literal["table", "query", "frame"]
# `missing` is said where the table or the file itself is not there.
State = Literal["present", "unknown", "missing", "absent"]
_STATES: tuple[State, ...] = ("present", "unknown", "missing", "absent")


class Producer(NamedTuple):
    """What a column passes through, with its name and type there."""

    # None for a function that is not known to give a frame or rows.
    kind: ProducerKind | None
    id: str
    column: str
    type: str


class Answer(NamedTuple):
    state: State
    type: str = ""
    # From the nearest to the one that first makes the column.
    trail: tuple[Producer, ...] = ()


class Context:
    """The code that asks: its file, the side that this code is from, and the arguments it was called with."""

    def __init__(self, path: str, home: Sources, depth: int = 0) -> None:
        self.path = path
        self.home = home
        self.depth = depth
        self.arguments: dict[str, tuple[Shape, Context]] = {}


class Opened(NamedTuple):
    """What an origin stands for."""

    # None for a table or file that is not there.
    shape: Shape | None
    context: Context
    kind: ProducerKind | None = None
    id: str = ""


class Columns:
    """Code from HEAD may ask the base too: `own_id` gives this side's id for one of the other side."""

    def __init__(self, sources: Sources, own_id: Callable[[str], str]) -> None:
        self.sources = sources
        self._own_id = own_id
        self._contexts: dict[str, Context] = {}
        self._opened: dict[tuple[Origin, Context], Opened] = {}
        self._answers: dict[tuple[Origin, Context, str], Answer] = {}
        self._names: dict[tuple[Origin, Context], frozenset[str]] = {}
        self._depth = 0

    def context(self, path: str) -> Context:
        return self._contexts.setdefault(path, Context(path, self.sources))

    def ask(self, origins: Iterable[Origin], column: str, context: Context) -> Answer:
        answers = [self._ask(origin, column, context) for origin in origins]
        best = min(answers, key=lambda answer: _STATES.index(answer.state), default=Answer("absent"))
        if best.state == "present":
            agree = all(each.type == best.type for each in answers if each.state == "present")
            return best if agree else best._replace(type="")
        return best._replace(
            trail=tuple(dict.fromkeys([each for answer in answers for each in answer.trail]))
        )

    def has(self, shape: Shape, column: str, context: Context) -> Answer:
        listed = shape.listed(column)
        if listed is None:
            return self.ask(shape.origins(column), column, context)
        source = self.ask(listed.origins, listed.source, context) if listed.origins else Answer("present")
        if listed.conditional and source.state != "present":
            return (
                source
                if not shape.stars
                else _better(source, self.ask(shape.origins(column), column, context))
            )
        return Answer(
            "present", listed.type or source.type, source.trail if source.state == "present" else ()
        )

    def names(self, shape: Shape | None, context: Context) -> frozenset[str]:
        """All that the shape may have, or leaves out."""
        found = {column.name for column in shape.columns} if shape else set()
        for star in shape.stars if shape else ():
            key = (star.origin, context)
            if key not in self._names and self._depth < _MAX_DEPTH:
                self._names[key] = frozenset()
                self._depth += 1
                self._names[key] = self.names(*self.open(*key)[:2])
                self._depth -= 1
            found |= {*self._names.get(key, ()), *star.without}
        return frozenset(found)

    def open(self, origin: Origin, context: Context) -> Opened:
        if (origin, context) not in self._opened:
            self._opened[origin, context] = Opened(OPEN, context)
            self._opened[origin, context] = self._open(origin, context)
        return self._opened[origin, context]

    def table(self, name: str, reader: str) -> Opened:
        relation = self.sources.schema.find(name, reader)
        kind: ProducerKind = "query" if relation and relation.is_view else "table"
        context = self.context(relation.file if relation else reader)
        return Opened(relation.shape if relation else None, context, kind, ids.table(name).id)

    def file(self, path: str) -> Opened:
        shape = result_of(self.sources.statements(path)) or OPEN if self.sources.is_file(path) else None
        return Opened(shape, self.context(path), "query", ids.file_id(path))

    def result(self, callee: Callee, context: Context) -> Opened:
        function, shape = callee.function, callee.function.returns or OPEN
        inner = {self.open(origin, context).kind for origin in _origins(shape)}
        if function.returns_frame or "frame" in inner:
            return Opened(shape, context, "frame", callee.id)
        is_query = function.returns is not None and any(each.result for each in function.statements)
        return Opened(shape, context, "query" if is_query else None, callee.id)

    def called(self, number: int, context: Context) -> tuple[Callee, Context] | None:
        """The function that a call reaches, and the context inside it."""
        home = context.home
        call = home.flow(context.path).calls[number]
        site = home.site(context.path, call)
        if site is None or context.depth > _MAX_CALL_DEPTH:
            return None
        target = site.targets[0]
        own = self.sources.function(target if home is self.sources else self._own_id(target))
        # A function that only HEAD has still passes on what the base gave.
        if (callee := own or home.function(target)) is None:
            return None
        inside = Context(callee.path, self.sources if own else home, context.depth + 1)
        parameters = callee.function.parameters[site.bound :]
        for key, shape in call.arguments.items():
            name = key if isinstance(key, str) else "".join(parameters[key : key + 1])
            inside.arguments[parameter_name(callee.function.name, name)] = (shape, context)
        return callee, inside

    def _open(self, origin: Origin, context: Context) -> Opened:
        if origin.kind == "table":
            return self.table(origin.name, context.path)
        if origin.kind in ("file", "mentioned_file"):
            path = loaded_file(context.path, origin.name, context.home)[0]
            if path and context.home is not self.sources:
                path = ids.path_of(self._own_id(ids.file_id(path)))
            return self.file(path) if path else Opened(OPEN, context)
        if origin.kind == "parameter" and origin.name in context.arguments:
            shape, caller = context.arguments[origin.name]
            is_frame = any(self.open(each, caller).kind == "frame" for each in _origins(shape))
            return Opened(shape, caller, "frame" if is_frame else None)
        called = self.called(int(origin.name), context) if origin.kind in ("call", "additions") else None
        if origin.kind == "additions":
            return Opened(called[0].function.additions, called[1]) if called else Opened(Shape(), context)
        return self.result(*called) if called else Opened(OPEN, context)

    def _ask(self, origin: Origin, column: str, context: Context) -> Answer:
        key = (origin, context, column)
        if origin.kind == "unknown" or self._depth > _MAX_DEPTH:
            return Answer("unknown")
        if key not in self._answers:
            self._answers[key] = Answer("unknown")
            self._depth += 1
            self._answers[key] = self.answer(self.open(origin, context), column)
            self._depth -= 1
        return self._answers[key]

    def answer(self, opened: Opened, column: str) -> Answer:
        column = column.lower() if opened.kind in ("table", "query") else column
        answer = self.has(opened.shape, column, opened.context) if opened.shape else Answer("missing")
        if opened.shape and answer.state == "missing":
            answer = answer._replace(state="unknown")
        if not opened.id:
            return answer
        return answer._replace(trail=(Producer(opened.kind, opened.id, column, answer.type), *answer.trail))


def _better(one: Answer, other: Answer) -> Answer:
    return other if _STATES.index(other.state) < _STATES.index(one.state) else one


def _origins(shape: Shape) -> Iterator[Origin]:
    yield from (star.origin for star in shape.stars)
    yield from (origin for column in shape.columns for origin in column.origins)
