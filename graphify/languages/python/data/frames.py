"""What the functions and methods of pandas and polars do to a frame's columns."""

from collections.abc import Callable

from msgspec import structs

from graphify.languages.python.data.dtypes import dtype_named, dtype_of
from graphify.languages.python.data.sources import Sources
from graphify.languages.python.data.values import (
    FRAMES,
    Data,
    Entries,
    Invocation,
    Items,
    Kind,
    Named,
    Series,
    Text,
    Value,
    flattened,
    literal,
    names_in,
)
from graphify.toolkit.sql.records import HOLE, OPEN, Certainty, Column, Shape

# These keep the columns. Each has the keywords that name columns, and `0` if its first argument does.
_KEEPING: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("copy", "clone", "head", "tail", "limit", "slice", "sample", "query", "sort_index"), ()),
    **dict.fromkeys(("fillna", "fill_null", "fill_nan", "ffill", "bfill", "round", "lazy", "collect"), ()),
    **dict.fromkeys(("to_pandas", "reverse", "rechunk", "itertuples", "to_dicts"), ()),
    **dict.fromkeys(("sort_values", "sort"), ("0", "by")),
    **dict.fromkeys(("drop_duplicates", "unique", "drop_nulls"), ("0", "subset")),
    "dropna": ("subset",),
    "set_index": ("0", "keys"),
}
_COLUMN_FUNCTIONS = ("col", "sum", "mean", "min", "max", "median", "first", "last", "n_unique")
_SAME_VALUES = ("copy", "abs", "round", "clip", "sort_values", "to_list", "tolist", "to_numpy")
_NAMESPACES = ("str", "dt", "cat", "list", "values")


class Frames(Sources):
    def library_call(self, call: Invocation) -> Value:
        """A function of pandas or polars."""
        library = call.dotted.partition(".")[0]
        if library not in FRAMES or not isinstance(call.receiver, Named):
            return None
        kind: Kind = "pandas" if library == "pandas" else "polars"
        first = call.argument(0, "data")
        if call.name in ("DataFrame", "LazyFrame", "from_records", "from_dict", "from_dicts", "from_pandas"):
            return Data(kind, _constructed(call))
        if call.name.startswith(("read_", "scan_", "json_normalize")):
            return Data(kind, _read(call))
        if call.name == "concat":
            shapes = [each.shape if isinstance(each, Data) else OPEN for each in flattened([first])] or [OPEN]
            for shape in shapes[1:]:
                shapes[0] = shapes[0].either(shape)
            return Data(kind, shapes[0])
        if call.name == "merge" and isinstance(first, Data):
            return Data(kind, self._merge(first, call._replace(positional=call.positional[1:])))
        if kind == "polars" and call.name in _COLUMN_FUNCTIONS:
            return self._columns(call)
        kinds = {"to_datetime": "datetime", "lit" if kind == "polars" else "Series": dtype_of(first)}
        named = dtype_named(call.keywords["dtype"]) if "dtype" in call.keywords else kinds.get(call.name, "")
        return Series(Column("", call.line, named))

    def _columns(self, call: Invocation) -> Value:
        names = names_in(*call.positional) or []
        if not names or any(name.text == "*" or name.text.startswith("^") for name in names):
            return Series(Column("", call.line))
        found = [self.series(self.subject or Data("polars"), name) for name in names]
        if len(found) > 1:
            return Items(tuple(found))
        return found[0] if call.name == "col" else Series(Column(names[0].text, call.line))

    def series_call(self, series: Series, call: Invocation) -> Series:
        column, first = series.column, call.argument(0, "dtype")
        if call.name in ("alias", "rename"):
            return Series(structs.replace(column, name=literal(first) or "", line=call.line))
        if call.name in ("astype", "cast"):
            return Series(Column(column.name, call.line, dtype_named(first)))
        return series if call.name in _SAME_VALUES else Series(Column(column.name, call.line))

    def series_attribute(self, series: Series, name: str) -> Series:
        return Series(Column(series.column.name if name in _NAMESPACES else "", series.column.line))

    def frame_call(self, frame: Data, call: Invocation) -> Value:
        """None for a method that is not known."""
        if call.name in _KEEPING:
            return self._kept(frame, call)
        if call.name in ("groupby", "group_by"):
            keys = names_in(*call.positional, *filter(None, [call.keywords.get("by")]))
            self._need(frame, keys or [])
            return frame._replace(keys=tuple([key.text for key in keys]) if keys else (HOLE,))
        if call.name in ("pop", "get_column") and (names := names_in(call.argument(0, "item"))):
            series = self.series(frame, names[0], "optional" if len(call.positional) > 1 else "sure")
            if call.name == "pop":
                self.variables[call.variable] = frame._replace(shape=frame.shape.without([names[0].text]))
            return series
        if call.name == "insert":
            self.store(call.variable, frame, call.argument(1, "column"), call.argument(2, "value"))
        if call.name == "iterrows":
            return Items((Items((None, Data("rows", frame.shape))),))
        method: Callable[[Data, Invocation], Shape] | None = getattr(self, f"_on_{call.name}", None)
        return Data(frame.kind, method(frame, call)) if method else None

    def store(self, variable: str, frame: Data, key: Value, value: Value) -> None:
        """`frame[key] = value`"""
        names = names_in(key)
        given = value if isinstance(key, Text) else None
        added = OPEN if names is None else Shape(tuple([_column(n.text, given, n.line_at(0)) for n in names]))
        self.function.additions = self.function.additions.beside(added)
        self.variables[variable] = frame._replace(shape=frame.shape.beside(added))

    def selected(self, frame: Data, given: list[Value]) -> Shape:
        shape = Shape()
        for each in flattened(flattened(given)):
            if isinstance(each, Text) and HOLE not in each.text and each.text[:1] not in "*^":
                each = self.series(frame, each)
            is_named = isinstance(each, Series) and each.column.name
            shape = shape.beside(Shape((each.column,)) if isinstance(each, Series) and is_named else OPEN)
        return shape

    def _need(self, frame: Data, names: list[Text], certainty: Certainty = "sure") -> None:
        for name in names:
            self.series(frame, name, certainty)

    def _kept(self, frame: Data, call: Invocation) -> Data:
        for keyword in _KEEPING[call.name]:
            # A sort may be by a level of the index, which is no column.
            given = call.argument(0, "") if keyword == "0" else call.keywords.get(keyword)
            self._need(frame, names_in(given) or [], "likely")
        kinds: dict[str, Kind] = {"to_pandas": "pandas", "itertuples": "rows", "to_dicts": "rows"}
        return Data(kinds.get(call.name, frame.kind), frame.shape)

    def _on_reset_index(self, frame: Data, call: Invocation) -> Shape:
        if is_true(call.keywords.get("drop")):
            return frame.shape
        return (OPEN if "names" in call.keywords else _shape([Column("index", call.line)])).beside(
            frame.shape
        )

    def _on_select(self, frame: Data, call: Invocation) -> Shape:
        named = [self.series(frame, v) if isinstance(v, Text) else v for v in call.keywords.values()]
        columns = [_column(name, value, call.line) for name, value in zip(call.keywords, named, strict=True)]
        return self.selected(frame, call.positional).beside(_shape(columns))

    def _on_with_columns(self, frame: Data, call: Invocation) -> Shape:
        return frame.shape.beside(self._on_select(frame, call))

    def _on_assign(self, frame: Data, call: Invocation) -> Shape:
        for name, value in call.keywords.items():
            added = _shape([_column(name, self.applied(value, frame), call.line)])
            frame = frame._replace(shape=frame.shape.beside(added))
        return frame.shape

    def _on_filter(self, frame: Data, call: Invocation) -> Shape:
        if frame.kind == "polars" or isinstance(call.argument(0, ""), Series):
            return frame.shape
        names = names_in(call.argument(0, "items"))
        return (
            OPEN
            if names is None or "axis" in call.keywords
            else _lenient(frame, {n.text: n.text for n in names}, call.line)
        )

    def _on_rename(self, frame: Data, call: Invocation) -> Shape:
        given = _of_columns(frame, call)
        if given is _ROWS:
            return frame.shape
        if not isinstance(given, Entries) or HOLE in given.entries:
            return OPEN
        names = {old: literal(new) or HOLE for old, new in given.entries.items()}
        # pandas passes over a name that is not there, and polars does not.
        is_strict = frame.kind == "polars" and "strict" not in call.keywords
        for old in names:
            self.use(frame, old, given.lines[old], "sure" if is_strict else "optional")
        return frame.shape.without(names).beside(_lenient(frame, names, call.line))

    def _on_drop(self, frame: Data, call: Invocation) -> Shape:
        given = _of_columns(frame, call)
        if given is _ROWS:
            return frame.shape
        if (names := names_in(given, *(call.positional[1:] if frame.kind != "pandas" else ()))) is None:
            return OPEN
        is_lenient = literal(call.keywords.get("errors")) == "ignore" or "strict" in call.keywords
        self._need(frame, names, "optional" if is_lenient else "sure")
        return frame.shape.without([name.text for name in names])

    def _on_astype(self, frame: Data, call: Invocation) -> Shape:
        given = call.argument(0, "dtype")
        if not isinstance(given, Entries) or HOLE in given.entries:
            kind = dtype_named(given)
            columns = tuple([Column(c.name, call.line, kind, folded=c.folded) for c in frame.shape.columns])
            return Shape(columns, OPEN.stars if frame.shape.stars else ())
        for name in given.entries:
            self.use(frame, name, given.lines[name])
        cast = [Column(name, given.lines[name], dtype_named(kind)) for name, kind in given.entries.items()]
        return frame.shape.beside(_shape(cast))

    _on_cast = _on_astype

    def _on_agg(self, frame: Data, call: Invocation) -> Shape:
        keys = _shape([frame.shape.copy_of(key, key, call.line) for key in frame.keys])
        first = call.argument(0, "func")
        if isinstance(first, Entries):
            for name in sorted(first.entries.keys() - {HOLE}):
                self.use(frame, name, first.lines[name])
            return keys.beside(_shape([Column(name, line) for name, line in first.lines.items()]))
        for value in call.keywords.values():
            if isinstance(value, Items):
                self._need(frame, names_in(*value.items[:1]) or [])
        is_expression = all(isinstance(each, Series) for each in flattened(call.positional))
        given = self.selected(frame, call.positional) if is_expression else OPEN
        return keys.beside(given).beside(_shape([Column(name, call.line) for name in call.keywords]))

    def _merge(self, frame: Data, call: Invocation) -> Shape:
        other = call.argument(0, "right")
        other = other if isinstance(other, Data) else Data("unknown")
        for side, keyword in ((frame, "on"), (other, "on"), (frame, "left_on"), (other, "right_on")):
            self._need(side, names_in(call.keywords.get(keyword)) or [], "likely")
        joined = frame.shape.either(other.shape)
        is_suffixed = any(keyword.endswith(("suffix", "suffixes", "indicator")) for keyword in call.keywords)
        return joined.beside(OPEN) if is_suffixed else joined

    _on_merge = _on_join = _merge


_ROWS = Named("rows")


def is_true(value: Value) -> bool:
    return isinstance(value, Series) and value.column.source in ("True", "1")


def _of_columns(frame: Data, call: Invocation) -> Value:
    """The argument of `rename` or `drop` that is about columns. `_ROWS` if the call is about rows."""
    if "columns" in call.keywords:
        return call.keywords["columns"]
    axis = call.keywords.get("axis")
    first = (
        call.positional[0] if call.positional else call.keywords.get("labels", call.keywords.get("mapper"))
    )
    if is_true(axis) or literal(axis) == "columns" or frame.kind == "polars":
        return first
    if HOLE in call.keywords or (frame.kind == "unknown" and not call.keywords.keys() & {"axis", "index"}):
        return first
    return _ROWS


def _column(name: str, value: Value, line: int) -> Column:
    if isinstance(value, Series) and value.column.origins:
        return structs.replace(value.column, name=name, line=line, conditional=False)
    return Column(name, line, dtype_of(value))


def _shape(columns: list[Column]) -> Shape:
    known = Shape(tuple([column for column in columns if HOLE not in column.name]))
    return known if len(known.columns) == len(columns) else known.beside(OPEN)


def _lenient(frame: Data, names: dict[str, str], line: int) -> Shape:
    """Copies under new names, of those columns that are there."""
    shape = frame.shape
    copies = [
        structs.replace(shape.copy_of(old, new, line), conditional=True)
        if not shape.listed(old)
        else shape.copy_of(old, new, line)
        for old, new in names.items()
        if shape.listed(old) or shape.origins(old)
    ]
    return _shape(copies)


def _constructed(call: Invocation) -> Shape:
    data = call.argument(0, "data")
    listed = next((call.keywords[key] for key in ("columns", "schema") if key in call.keywords), _ROWS)
    if isinstance(listed, Entries):
        return _shape(
            [Column(name, listed.lines[name], dtype_named(v)) for name, v in listed.entries.items()]
        )
    if listed is not _ROWS:
        names = names_in(listed)
        return OPEN if names is None else _shape([Column(name.text, name.line_at(0)) for name in names])
    if isinstance(data, Data) and data.kind != "json":
        return data.shape
    rows = [row for row in flattened([data]) if isinstance(row, Entries)]
    if (
        len(rows) != len(flattened([data]))
        or not rows
        or len(call.positional) > 1
        or call.keywords.keys() & {"orient", HOLE}
    ):
        return OPEN
    is_typed = not call.keywords.keys() & {"dtype", "schema_overrides"}
    columns = {}
    for row in rows:
        for name, line in row.lines.items():
            values = (
                row.entries[name] if data is row else Items(tuple([each.entries.get(name) for each in rows]))
            )
            columns[name] = _column(name, values if is_typed else None, line)
    shape = _shape(list(columns.values()))
    return shape.beside(OPEN) if "index" in call.keywords else shape


def _read(call: Invocation) -> Shape:
    """Of a file, only what the call itself says is known."""
    kinds = call.keywords.get("dtype", call.keywords.get("schema_overrides"))
    types = (
        {name: dtype_named(kind) for name, kind in kinds.entries.items()}
        if isinstance(kinds, Entries)
        else {}
    )
    for keyword in ("usecols", "columns"):
        if (
            keyword in call.keywords
            and (names := names_in(call.keywords[keyword]))
            and isinstance(call.keywords[keyword], Items)
        ):
            return _shape([Column(name.text, name.line_at(0), types.get(name.text, "")) for name in names])
    return _shape([Column(name, call.line, kind) for name, kind in types.items()]).beside(OPEN)
