"""The calls that bring data in: SQL that is run, `.sql` files that are loaded, and HTTP responses."""

import re

from graphify.frameworks.python_data.values import (
    Client,
    Data,
    EvaluatedCall,
    Kind,
    Named,
    Series,
    Text,
    Value,
    flattened,
    literal,
    names_in,
    text_at,
)
from graphify.frameworks.python_data.walker import FlowWalker
from graphify.toolkit.sql.records import HOLE, OPEN, Origin, Shape, Use, all_of
from graphify.toolkit.sql.scripts import STATEMENT

_RUNS_SQL = (
    r"execute\w*|exec_driver_sql|read_sql\w*|read_database\w*|sql|query|query_db|fetch(?:row|val|_all|_one)?"
    r"|(?:run|exec|fetch)_(?:query|sql)"
)
_READS_TABLE = ("read_sql", "read_sql_table")
_WRITES_TABLE = ("to_sql", "write_database")
# These functions return the text of their first argument, as far as that matters here.
_WRAPPERS = (
    "text",
    "SQL",
    "dedent",
    "cleandoc",
    "str",
    "abspath",
    "realpath",
    "normpath",
    "fspath",
    "Request",
)
# These methods return the text of their receiver.
_KEEPERS = (
    *("strip", "lstrip", "rstrip", "format", "resolve", "absolute", "as_posix", "decode", "encode", "read"),
    *("bindparams", "replace", "render"),
)
_JOINERS = ("Path", "PurePath", "join", "joinpath")
_LOADERS = ("open", "read_text", "read_bytes", "open_resource", "open_text")
_FETCHERS = ("fetchone", "fetchall", "fetchmany", "first", "one", "one_or_none", "all", "mappings", "result")
_TO_FRAME: dict[str, Kind] = {"df": "pandas", "fetchdf": "pandas", "to_dataframe": "pandas", "pl": "polars"}
_HTTP_LIBRARIES = ("requests", "httpx", "aiohttp", "urllib")
_HTTP_CALLS = ("get", "post", "put", "patch", "delete", "request", "urlopen")
_CLIENTS = ("Session", "session", "Client", "AsyncClient", "ClientSession")
# A segment of a URL that looks like an id or a token, and so may be a secret.
_OPAQUE_SEGMENT = rf".*[{HOLE}{{%:=@].*|(?=.*\d)(?=.*[A-Za-z]).{{16,}}|[A-Za-z]{{24,}}|\d{{8,}}"


def source_call(walker: FlowWalker, call: EvaluatedCall) -> Value:
    """Returns the result of a call that brings data in or prepares its text. Otherwise None."""
    return (
        _http_call(walker, call)
        or _sql_call(walker, call)
        or _file_call(walker, call)
        or _text_call(call)
        or _fetch_call(call)
    )


def _sql_call(walker: FlowWalker, call: EvaluatedCall) -> Value:
    """Returns the result of a call that runs SQL, or that reads or writes a whole table."""
    first = (
        call.positional[0] if call.positional else call.keywords.get("table_name", call.keywords.get("name"))
    )
    table = literal(first) or ""
    if (
        call.name in (*_READS_TABLE, *_WRITES_TABLE)
        and re.fullmatch(r"[\w.]+", table)
        and not table.endswith(".sql")
    ):
        schema = literal(call.keywords.get("schema"))
        name = re.sub(r"^(?:public|dbo|main)\.", "", (f"{schema}.{table}" if schema else table).lower())
        frame = Data("pandas", _open(walker, Origin("table", name), call.line, call.name in _WRITES_TABLE))
        chosen = [walker.series(frame, each).column for each in names_in(call.keywords.get("columns")) or ()]
        return Data("pandas", Shape(tuple(chosen))) if chosen else frame
    if call.name == "RunSQL":
        # The second argument of a Django migration's operation undoes the first.
        for script in flattened([call.argument(0, "sql")]):
            _run_sql(walker, script)
    if not re.fullmatch(_RUNS_SQL, call.name):
        return None
    arguments = (*call.positional[:2], *call.keywords.values())
    shape = next(filter(None, (_run_sql(walker, argument) for argument in arguments)), None)
    query = call.argument(0, "sql")
    if call.name.startswith(("read_", "execute")) and isinstance(query, Data) and query.kind == "unknown":
        # A parameter or the result of a call may be a file that was loaded elsewhere.
        shape = shape or query.shape
    if call.name.startswith("read_"):
        return Data("polars" if call.name.startswith("read_database") else "pandas", shape or OPEN)
    if call.name.startswith("execute") and call.variable and call.variable not in ("self", "cls"):
        walker.variables[call.variable] = Data("cursor", shape or OPEN)
    return Data("cursor" if call.name.startswith("execute") else "rows", shape) if shape else None


def _run_sql(walker: FlowWalker, value: Value) -> Shape | None:
    """Notes the statements in a value that is run as SQL, and returns the shape of their rows."""
    if isinstance(value, Data) and any(star.origin.kind.endswith("file") for star in value.shape.stars):
        return value.shape
    if not isinstance(value, Text) or not re.match(
        STATEMENT, re.sub(r"(?s)--[^\n]*|/\*.*?(?:\*/|\Z)", "", value.text)
    ):
        return None
    result = OPEN
    for statement in walker.sql.read(value.text, value.line_at):
        statement.holder = walker.function.name
        walker.function.statements.append(statement)
        result = statement.result or OPEN
    return result


def _file_call(walker: FlowWalker, call: EvaluatedCall) -> Value:
    """Returns the content of the `.sql` file that a call loads, or may load."""
    is_method = isinstance(call.receiver, Text)
    if call.name in _JOINERS or call.name in _WRAPPERS or (is_method and call.name not in _LOADERS):
        return None
    given = [call.receiver, *call.positional, *call.keywords.values()]
    path = next((v for v in given if isinstance(v, Text) and _is_sql_file(v.text)), None)
    if path is None:
        return None
    mode = literal(call.argument(0 if is_method else 1, "mode")) or ""
    if call.name in _LOADERS:
        writes = re.fullmatch(r"[bt]?[wax][bt+]*", mode)
        return None if writes else Data("unknown", _open(walker, Origin("file", path.text), call.line))
    if not re.search(r"(?i)load|read|sql|query|exec|run|from_path|get_data|template", call.name):
        return None
    return Data("unknown", _open(walker, Origin("mentioned_file", path.text), call.line))


def _open(walker: FlowWalker, origin: Origin, line: int, writes: bool = False) -> Shape:
    """Notes the use of a whole table or file, and returns the shape of all its columns."""
    walker.function.uses.append(Use((origin,), "", line, writes))
    return all_of(origin)


def _http_call(walker: FlowWalker, call: EvaluatedCall) -> Value:
    """Returns the client, the response or the JSON document that a call of an HTTP library gives."""
    receiver = call.receiver
    body = call.argument(0, "") if call.dotted in ("json.load", "json.loads") else None
    response = receiver if call.name == "json" else body
    if isinstance(response, Data) and response.kind == "response":
        walker.function.uses += [Use((star.origin,), "", call.line) for star in response.shape.stars]
        return Data("json", response.shape)
    if isinstance(receiver, Data) and receiver.kind == "response":
        return receiver
    is_library = isinstance(receiver, Named) and receiver.name.partition(".")[0] in _HTTP_LIBRARIES
    if is_library and call.name in _CLIENTS:
        base = call.keywords.get("base_url")
        return Client(base.text.rstrip("/") if isinstance(base, Text) else "")
    url = call.argument(1 if call.name == "request" else 0, "url")
    if (
        call.name not in _HTTP_CALLS
        or not isinstance(url, Text)
        or not (is_library or isinstance(receiver, Client))
    ):
        return None
    is_relative = isinstance(receiver, Client) and "://" not in url.text
    name = endpoint(
        f"{receiver.base_url}/{url.text}" if isinstance(receiver, Client) and is_relative else url.text
    )
    return Data("response", all_of(Origin("http", name))) if name else None


def endpoint(url: str) -> str:
    """Returns the host and path of a URL without what may be a secret, or "" for an unknown host."""
    match = re.match(r"(?i)https?://([^/?#]*)([^?#;]*)", url)
    # A password with a slash in it would pass for a host and a path.
    if not match or (":" in match[1] and "@" not in match[1] and "@" in url):
        return ""
    host = match[1].rpartition("@")[2].lower()
    if not re.fullmatch(r"[a-z0-9._-]+(?::\d+)?", host):
        return ""
    segments = ["{}" if re.fullmatch(_OPAQUE_SEGMENT, each) else each for each in match[2].split("/") if each]
    return "/".join([host, *segments])


def _is_sql_file(text: str) -> bool:
    return text.lower().endswith(".sql") and "\n" not in text and HOLE not in text.rpartition("/")[2]


def _text_call(call: EvaluatedCall) -> Value:
    """Returns the result of an operation on a string or a path."""
    receiver, first = call.receiver, call.argument(0, "url")
    if call.name in _JOINERS and (call.name != "join" or call.dotted.endswith("path.join")):
        given = [receiver, *call.positional] if call.name == "joinpath" else call.positional
        path = given[0] if given and isinstance(given[0], Text) else text_at(HOLE, call.line)
        for part in given[1:]:
            path = path.then("/").then(part if isinstance(part, Text) else HOLE)
        return path
    if call.name == "dirname" and isinstance(first, Text):
        return first.then("/..")
    if call.name == "with_name" and isinstance(receiver, Text):
        return receiver.then("/../").then(first if isinstance(first, Text) else HOLE)
    if (
        call.name in _WRAPPERS
        and not isinstance(receiver, Series)
        and (isinstance(first, Text) or _is_loaded(first))
    ):
        return first
    if isinstance(receiver, Text) and call.name in ("format", "replace"):
        return (
            Text(re.sub(r"\{\w*\}", _as_holes, receiver.text), receiver.lines)
            if call.name == "format"
            else None
        )
    return (
        receiver if call.name in _KEEPERS and (isinstance(receiver, Text) or _is_loaded(receiver)) else None
    )


def _as_holes(match: re.Match[str]) -> str:
    return HOLE * len(match[0])


def _is_loaded(value: Value) -> bool:
    """Tells whether a value is the content of a `.sql` file."""
    if not isinstance(value, Data) or value.kind != "unknown":
        return False
    return any(star.origin.kind.endswith("file") for star in value.shape.stars)


def _fetch_call(call: EvaluatedCall) -> Value:
    """Returns the rows or the frame that a call takes from a cursor."""
    receiver = call.receiver
    if not isinstance(receiver, Data) or receiver.kind not in ("cursor", "rows"):
        return None
    if call.name in _TO_FRAME:
        return Data(_TO_FRAME[call.name], receiver.shape)
    return Data("rows", receiver.shape) if call.name in _FETCHERS else None
