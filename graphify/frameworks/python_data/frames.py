"""What the functions and methods of pandas and polars do to a frame's columns."""

from collections.abc import Callable

from msgspec import structs

from graphify.frameworks.python_data.dtypes import dtype_named, dtype_of
from graphify.frameworks.python_data.literals import apply_lambda
from graphify.frameworks.python_data.values import (
    FRAMES,
    Data,
    Entries,
    EvaluatedCall,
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
from graphify.frameworks.python_data.walker import FlowWalker
from graphify.toolkit.sql.records import HOLE, OPEN, Certainty, Column, Shape

# Stands for the first positional argument among keywords.
_FIRST = "0"
# The methods that keep a frame's columns, each with those of its arguments that name columns.
_KEEPING: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("copy", "clone", "head", "tail", "limit", "slice", "sample", "query", "sort_index"), ()),
    **dict.fromkeys(("fillna", "fill_null", "fill_nan", "ffill", "bfill", "round", "lazy", "collect"), ()),
    **dict.fromkeys(("to_pandas", "reverse", "rechunk", "itertuples", "to_dicts"), ()),
    **dict.fromkeys(("sort_values", "sort"), (_FIRST, "by")),
    **dict.fromkeys(("drop_duplicates", "unique", "drop_nulls"), (_FIRST, "subset")),
    "dropna": ("subset",),
    "set_index": (_FIRST, "keys"),
}
_COLUMN_FUNCTIONS = ("col", "sum", "mean", "min", "max", "median", "first", "last", "n_unique")
_SAME_VALUES = ("copy", "abs", "round", "clip", "sort_values", "to_list", "tolist", "to_numpy")
_NAMESPACES = ("str", "dt", "cat", "list", "values")
# Stands for the argument that names columns, in a call that has none.
_NO_COLUMNS = Named("no columns")


def library_call(walker: FlowWalker, call: EvaluatedCall) -> Value:
    """Returns the result of a function of pandas or polars, or None for any other call."""
    library = call.dotted.partition(".")[0]
    if library not in FRAMES or not isinstance(call.receiver, Named):
        return None
    kind: Kind = "pandas" if library == "pandas" else "polars"
    first = call.argument(0, "data")
    if call.name in ("DataFrame", "LazyFrame", "from_records", "from_dict", "from_dicts", "from_pandas"):
        return Data(kind, _constructed_shape(call))
    if call.name.startswith(("read_", "scan_", "json_normalize")):
        return Data(kind, _file_shape(call))
    if call.name == "concat":
        shapes = [each.shape if isinstance(each, Data) else OPEN for each in flattened([first])] or [OPEN]
        for shape in shapes[1:]:
            shapes[0] = shapes[0].either(shape)
        return Data(kind, shapes[0])
    if call.name == "merge" and isinstance(first, Data):
        return Data(kind, _merge(walker, first, call._replace(positional=call.positional[1:])))
    if kind == "polars" and call.name in _COLUMN_FUNCTIONS:
        return _column_expression(walker, call)
    kinds = {"to_datetime": "datetime", "lit" if kind == "polars" else "Series": dtype_of(first)}
    named = dtype_named(call.keywords["dtype"]) if "dtype" in call.keywords else kinds.get(call.name, "")
    return Series(Column("", call.line, named))


def _column_expression(walker: FlowWalker, call: EvaluatedCall) -> Value:
    """Returns the result of `pl.col("a")`, `pl.sum("a")` and the like."""
    names = names_in(*call.positional) or []
    if not names or any(name.text == "*" or name.text.startswith("^") for name in names):
        return Series(Column("", call.line))
    found = [walker.series(walker.subject or Data("polars"), name) for name in names]
    if len(found) > 1:
        return Items(tuple(found))
    return found[0] if call.name == "col" else Series(Column(names[0].text, call.line))


def series_call(series: Series, call: EvaluatedCall) -> Series:
    column, first = series.column, call.argument(0, "dtype")
    if call.name in ("alias", "rename"):
        return Series(structs.replace(column, name=literal(first) or "", line=call.line))
    if call.name in ("astype", "cast"):
        return Series(Column(column.name, call.line, dtype_named(first)))
    return series if call.name in _SAME_VALUES else Series(Column(column.name, call.line))


def series_attribute(series: Series, name: str) -> Series:
    return Series(Column(series.column.name if name in _NAMESPACES else "", series.column.line))


def frame_call(walker: FlowWalker, frame: Data, call: EvaluatedCall) -> Value:
    """Returns the result of a frame's method, or None if the method is not known."""
    if call.name in _KEEPING:
        return _same_columns(walker, frame, call)
    if call.name in ("groupby", "group_by"):
        keys = names_in(*call.positional, *filter(None, [call.keywords.get("by")]))
        _use_all(walker, frame, keys or [])
        return frame._replace(keys=tuple([key.text for key in keys]) if keys else (HOLE,))
    if call.name in ("pop", "get_column") and (names := names_in(call.argument(0, "item"))):
        series = walker.series(frame, names[0], "optional" if len(call.positional) > 1 else "sure")
        if call.name == "pop":
            walker.variables[call.variable] = frame._replace(shape=frame.shape.without([names[0].text]))
        return series
    if call.name == "insert":
        set_column(walker, call.variable, frame, call.argument(1, "column"), call.argument(2, "value"))
    if call.name == "iterrows":
        return Items((Items((None, Data("rows", frame.shape))),))
    reshape = _RESHAPING.get(call.name)
    return Data(frame.kind, reshape(walker, frame, call)) if reshape else None


def set_column(walker: FlowWalker, variable: str, frame: Data, key: Value, value: Value) -> None:
    """Follows `variable[key] = value`, where the variable holds the frame."""
    names = names_in(key)
    given = value if isinstance(key, Text) else None
    added = OPEN if names is None else Shape(tuple([_column(n.text, given, n.line_at(0)) for n in names]))
    walker.function.additions = walker.function.additions.beside(added)
    walker.variables[variable] = frame._replace(shape=frame.shape.beside(added))


def selected(walker: FlowWalker, frame: Data, given: list[Value]) -> Shape:
    """Returns the shape that names and expressions, or lists of them, select from a frame."""
    shape = Shape()
    for each in flattened(flattened(given)):
        if isinstance(each, Text) and HOLE not in each.text and each.text[:1] not in "*^":
            each = walker.series(frame, each)
        is_named = isinstance(each, Series) and each.column.name
        shape = shape.beside(Shape((each.column,)) if isinstance(each, Series) and is_named else OPEN)
    return shape


def _use_all(walker: FlowWalker, frame: Data, names: list[Text], certainty: Certainty = "sure") -> None:
    for name in names:
        walker.series(frame, name, certainty)


def _same_columns(walker: FlowWalker, frame: Data, call: EvaluatedCall) -> Data:
    for keyword in _KEEPING[call.name]:
        # A sort may be by a level of the index, which is not a column.
        given = call.argument(0, "") if keyword == _FIRST else call.keywords.get(keyword)
        _use_all(walker, frame, names_in(given) or [], "likely")
    kinds: dict[str, Kind] = {"to_pandas": "pandas", "itertuples": "rows", "to_dicts": "rows"}
    return Data(kinds.get(call.name, frame.kind), frame.shape)


def _reset_index(walker: FlowWalker, frame: Data, call: EvaluatedCall) -> Shape:
    if is_true(call.keywords.get("drop")):
        return frame.shape
    return (OPEN if "names" in call.keywords else _shape([Column("index", call.line)])).beside(frame.shape)


def _select(walker: FlowWalker, frame: Data, call: EvaluatedCall) -> Shape:
    named = [walker.series(frame, v) if isinstance(v, Text) else v for v in call.keywords.values()]
    columns = [_column(name, value, call.line) for name, value in zip(call.keywords, named, strict=True)]
    return selected(walker, frame, call.positional).beside(_shape(columns))


def _with_columns(walker: FlowWalker, frame: Data, call: EvaluatedCall) -> Shape:
    return frame.shape.beside(_select(walker, frame, call))


def _assign(walker: FlowWalker, frame: Data, call: EvaluatedCall) -> Shape:
    for name, value in call.keywords.items():
        added = _shape([_column(name, apply_lambda(walker, value, frame), call.line)])
        frame = frame._replace(shape=frame.shape.beside(added))
    return frame.shape


def _filter(walker: FlowWalker, frame: Data, call: EvaluatedCall) -> Shape:
    if frame.kind == "polars" or isinstance(call.argument(0, ""), Series):
        return frame.shape
    names = names_in(call.argument(0, "items"))
    return (
        OPEN
        if names is None or "axis" in call.keywords
        else _copies(frame, {n.text: n.text for n in names}, call.line)
    )


def _rename(walker: FlowWalker, frame: Data, call: EvaluatedCall) -> Shape:
    given = _column_argument(frame, call)
    if given is _NO_COLUMNS:
        return frame.shape
    if not isinstance(given, Entries) or HOLE in given.entries:
        return OPEN
    names = {old: literal(new) or HOLE for old, new in given.entries.items()}
    # pandas passes over a name that is not there, and polars does not.
    is_strict = frame.kind == "polars" and "strict" not in call.keywords
    for old in names:
        walker.use(frame, old, given.lines[old], "sure" if is_strict else "optional")
    return frame.shape.without(names).beside(_copies(frame, names, call.line))


def _drop(walker: FlowWalker, frame: Data, call: EvaluatedCall) -> Shape:
    given = _column_argument(frame, call)
    if given is _NO_COLUMNS:
        return frame.shape
    if (names := names_in(given, *(call.positional[1:] if frame.kind != "pandas" else ()))) is None:
        return OPEN
    is_lenient = literal(call.keywords.get("errors")) == "ignore" or "strict" in call.keywords
    _use_all(walker, frame, names, "optional" if is_lenient else "sure")
    return frame.shape.without([name.text for name in names])


def _astype(walker: FlowWalker, frame: Data, call: EvaluatedCall) -> Shape:
    given = call.argument(0, "dtype")
    if not isinstance(given, Entries) or HOLE in given.entries:
        kind = dtype_named(given)
        columns = tuple([Column(c.name, call.line, kind, folded=c.folded) for c in frame.shape.columns])
        return Shape(columns, OPEN.stars if frame.shape.stars else ())
    for name in given.entries:
        walker.use(frame, name, given.lines[name])
    cast = [Column(name, given.lines[name], dtype_named(kind)) for name, kind in given.entries.items()]
    return frame.shape.beside(_shape(cast))


def _agg(walker: FlowWalker, frame: Data, call: EvaluatedCall) -> Shape:
    keys = _shape([frame.shape.copy_of(key, key, call.line) for key in frame.keys])
    first = call.argument(0, "func")
    if isinstance(first, Entries):
        for name in sorted(first.entries.keys() - {HOLE}):
            walker.use(frame, name, first.lines[name])
        return keys.beside(_shape([Column(name, line) for name, line in first.lines.items()]))
    for value in call.keywords.values():
        if isinstance(value, Items):
            _use_all(walker, frame, names_in(*value.items[:1]) or [])
    is_expression = all(isinstance(each, Series) for each in flattened(call.positional))
    given = selected(walker, frame, call.positional) if is_expression else OPEN
    return keys.beside(given).beside(_shape([Column(name, call.line) for name in call.keywords]))


def _merge(walker: FlowWalker, frame: Data, call: EvaluatedCall) -> Shape:
    other = call.argument(0, "right")
    other = other if isinstance(other, Data) else Data("unknown")
    for side, keyword in ((frame, "on"), (other, "on"), (frame, "left_on"), (other, "right_on")):
        _use_all(walker, side, names_in(call.keywords.get(keyword)) or [], "likely")
    joined = frame.shape.either(other.shape)
    is_suffixed = any(keyword.endswith(("suffix", "suffixes", "indicator")) for keyword in call.keywords)
    return joined.beside(OPEN) if is_suffixed else joined


def is_true(value: Value) -> bool:
    return isinstance(value, Series) and value.column.source in ("True", "1")


def _column_argument(frame: Data, call: EvaluatedCall) -> Value:
    """Returns the argument of `rename` or `drop` that names columns, or else `_NO_COLUMNS`."""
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
    return _NO_COLUMNS


def _column(name: str, value: Value, line: int) -> Column:
    """Returns the column that holds a value under this name."""
    if isinstance(value, Series) and value.column.origins:
        return structs.replace(value.column, name=name, line=line, conditional=False)
    return Column(name, line, dtype_of(value))


def _shape(columns: list[Column]) -> Shape:
    """Returns the shape with these columns. It is open if some name is known only at run time."""
    known = Shape(tuple([column for column in columns if HOLE not in column.name]))
    return known if len(known.columns) == len(columns) else known.beside(OPEN)


def _copies(frame: Data, names: dict[str, str], line: int) -> Shape:
    """Returns copies under new names of some columns, each of which is there only if its source is."""
    shape = frame.shape
    copies = [
        structs.replace(shape.copy_of(old, new, line), conditional=True)
        if not shape.listed(old)
        else shape.copy_of(old, new, line)
        for old, new in names.items()
        if shape.listed(old) or shape.origins(old)
    ]
    return _shape(copies)


def _constructed_shape(call: EvaluatedCall) -> Shape:
    """Returns the shape of the frame that `DataFrame(...)` or the like makes."""
    data = call.argument(0, "data")
    listed = next((call.keywords[key] for key in ("columns", "schema") if key in call.keywords), _NO_COLUMNS)
    if isinstance(listed, Entries):
        return _shape(
            [Column(name, listed.lines[name], dtype_named(v)) for name, v in listed.entries.items()]
        )
    if listed is not _NO_COLUMNS:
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


def _file_shape(call: EvaluatedCall) -> Shape:
    """Returns the shape of a frame that is read from a file, as far as the call itself tells."""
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


# The methods that change a frame's columns. Each function returns the shape of the result.
_RESHAPING: dict[str, Callable[[FlowWalker, Data, EvaluatedCall], Shape]] = {
    "reset_index": _reset_index,
    "select": _select,
    "with_columns": _with_columns,
    "assign": _assign,
    "filter": _filter,
    "rename": _rename,
    "drop": _drop,
    **dict.fromkeys(("astype", "cast"), _astype),
    "agg": _agg,
    **dict.fromkeys(("merge", "join"), _merge),
}
