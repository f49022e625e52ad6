"""Reads the steps of a migration from its syntax tree."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from graphify.model.tables import SchemaStep
from graphify.toolkit.orm.tables import table_name
from graphify.toolkit.passes import ParsedFile
from graphify.toolkit.spelling import snake_case
from graphify.toolkit.walker import children, line, node_text

_CALLS = ("member_call_expression", "scoped_call_expression")
# The methods of a blueprint that add the column which they are given.
_COLUMN = re.compile(
    r"(?:unsigned)?(?:tiny|small|medium|big|long)?(?:integer|increments|text)|(?:unsigned)?(?:decimal|double|float)"
    r"|(?:datetime|time|timestamp)(?:tz)?|foreign(?:id|uuid|ulid)|binary|boolean|char|date|enum|set|jsonb?"
    r"|string|year|geometry|geography|point|polygon|vector|computed|id|uuid|ulid|ipaddress|macaddress"
    r"|softdeletes(?:tz|datetime)?"
)
_TIMESTAMPS = ("created_at", "updated_at")
# The columns that each method adds when it is given none. `drop` before its name drops them.
_DEFAULT_COLUMNS = {
    **{name: (name,) for name in ("id", "uuid", "ulid")},
    **dict.fromkeys(("timestamps", "timestampstz", "nullabletimestamps", "datetimes"), _TIMESTAMPS),
    **dict.fromkeys(("softdeletes", "softdeletestz", "softdeletesdatetime"), ("deleted_at",)),
    "remembertoken": ("remember_token",),
    "ipaddress": ("ip_address",),
    "macaddress": ("mac_address",),
}
_CHANGES_NO_COLUMN = re.compile(
    r"(?:drop|rename)?(?:primary|unique|(?:raw|spatial)?index|fulltext|foreign(?:idfor)?)"
    r"|comment|engine|charset|collation|temporary|innodb"
)


def steps_in(file: ParsedFile) -> tuple[str, list[SchemaStep]]:
    """Returns the name of the migration's `up` method, and the steps of all its methods but `down`."""
    steps = [step for call in _calls(file.root) if _is_on_schema(call) for step in _steps(call)]
    return next((one.name for one in file.definitions if one.label == "up"), ""), steps


def _name(node: Node) -> str:
    return node_text(node.child_by_field_name("name")).lower()


def _calls(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in _CALLS:
            yield node
        if node.type != "method_declaration" or _name(node) != "down":
            pending += children(node)[::-1]


def _arguments(call: Node) -> list[Node]:
    return [(children(one) or [one])[-1] for one in children(call.child_by_field_name("arguments"))]


def _string(node: Node) -> str:
    """Returns the text of a string that is a plain name, and otherwise nothing."""
    written = (
        re.fullmatch(r"""['"]([\w.-]+)['"]""", node_text(node)) if node.type.endswith("string") else None
    )
    return written[1] if written else ""


def _is_on_schema(call: Node) -> bool:
    owner = call.child_by_field_name("object")
    first = owner if owner and owner.type in _CALLS and _name(owner) == "connection" else call
    return node_text(first.child_by_field_name("scope")).rpartition("\\")[2] == "Schema"


def _steps(call: Node) -> Iterator[SchemaStep]:
    name, arguments, at = _name(call), _arguments(call), line(call)
    if not arguments or not (table := table_name(_string(arguments[0]))):
        return
    if name in ("drop", "dropifexists"):
        yield SchemaStep("drop", table, at)
    elif name == "rename" and _string(arguments[-1]):
        yield SchemaStep("rename", table, at, to=table_name(_string(arguments[-1])))
    elif name == "dropcolumns":
        yield from _dropped(table, at, arguments[1:])
    elif name in ("create", "table"):
        changes = list(_changes(table, arguments[-1]))
        if name == "create":
            added = tuple([(one.column, "") for one in changes if one.action == "add_column"])
            yield SchemaStep("create_table", table, at, columns=added)
        yield from (one for one in changes if name == "table" or one.action != "add_column")


def _changes(table: str, closure: Node) -> Iterator[SchemaStep]:
    """Yields what a closure does to the blueprint that is its parameter."""
    parameters = children(closure.child_by_field_name("parameters"))
    if not parameters:
        yield SchemaStep("unknown", table, line(closure))
        return
    blueprint = node_text(parameters[0].child_by_field_name("name"))
    for call in _calls(closure):
        owner = call.child_by_field_name("object")
        if owner and owner.type == "variable_name" and node_text(owner) == blueprint:
            yield from _change(table, call)


def _change(table: str, call: Node) -> Iterator[SchemaStep]:
    name, arguments, at = _name(call), _arguments(call), line(call)
    if name in ("dropcolumn", "dropconstrainedforeignid", "removecolumn"):
        yield from _dropped(table, at, arguments)
    elif name == "renamecolumn" and len(arguments) == 2 and all(map(_string, arguments)):
        yield SchemaStep("rename_column", table, at, _string(arguments[0]), _string(arguments[1]))
    elif name == "foreignidfor" or not _CHANGES_NO_COLUMN.fullmatch(name):
        if _is_modification(call):
            return
        for column in _columns(name.removeprefix("drop").removeprefix("constrained"), arguments) or [""]:
            if not column:
                yield SchemaStep("unknown", table, at)
            else:
                yield SchemaStep(
                    "drop_column" if name.startswith("drop") else "add_column", table, at, column
                )


def _is_modification(call: Node) -> bool:
    """Tells whether `->change()` follows, which leaves the table with the same columns."""
    while (after := call.parent) and after.type in _CALLS:
        if _name(call := after) == "change":
            return True
    return False


def _columns(method: str, arguments: list[Node]) -> list[str]:
    """Returns the columns that a method of a blueprint adds. A name that is not known is empty."""
    if method in _DEFAULT_COLUMNS and not (arguments and _COLUMN.fullmatch(method)):
        return list(_DEFAULT_COLUMNS[method])
    names = list(map(_string, arguments))
    if method in ("foreignidfor", "addcolumn") and names[1:]:
        return names[1:2]
    if (
        method == "foreignidfor"
        and arguments
        and (model := re.search(r"(\w+)::class$", node_text(arguments[0])))
    ):
        return [f"{snake_case(model[1])}_id"]
    if method.endswith("morphs") and names[:1] and names[0]:
        return [f"{names[0]}_type", f"{names[0]}_id"]
    return names[:1] if _COLUMN.fullmatch(method) else []


def _dropped(table: str, at: int, arguments: list[Node]) -> Iterator[SchemaStep]:
    for argument in arguments:
        is_list = argument.type == "array_creation_expression"
        for one in (
            [part for item in children(argument) for part in children(item)] if is_list else [argument]
        ):
            yield SchemaStep("drop_column" if _string(one) else "unknown", table, at, _string(one))
