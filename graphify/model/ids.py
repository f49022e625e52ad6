"""Node ids, and the targets that an edge can end at."""

from functools import lru_cache
from typing import Literal, NamedTuple

SharedKind = Literal["asset", "external", "placeholder", "table", "column"]

# Ends a name in the place of parameter types: an arity, as in `add/2`, or a selector's rest, as in `add:to:`.
ARITY_OR_SELECTOR = r"(?<=[\w?!])(?:/\d+|:(?:\w+:){0,64})"
# Stands before a method of the class itself, where its instances may have one of that name: `Cart.self.call`.
SINGLETON_MARK = "self."

_NOT_UTF8 = {0xDC00 + byte: f"%{byte:02X}" for byte in range(0x80, 0x100)}
_ESCAPES = {**_NOT_UTF8, ord("%"): "%25", ord(":"): "%3A", ord("#"): "%23"}


@lru_cache(maxsize=4096)
def file_id(path: str) -> str:
    """Returns the id of a file: its path, with the characters that have a meaning in ids escaped."""
    if path.isascii() and "%" not in path and ":" not in path and "#" not in path:
        return path or "."
    return path.translate(_ESCAPES)


def symbol_id(path: str, name: str) -> str:
    """Returns the id of the definition with the qualified `name`, or of the file if the name is empty."""
    return f"{file_id(path)}::{name}" if name else file_id(path)


class SymbolIds(dict[str, str]):
    """A cache of the `symbol_id` of each name in one file, so that each is made and hashed once."""

    def __init__(self, path: str) -> None:
        self._path = path

    def __missing__(self, name: str) -> str:
        found = self[name] = symbol_id(self._path, name)
        return found


def section_id(path: str, anchor: str) -> str:
    return f"{file_id(path)}#{anchor}"


def source_file(path: str) -> str:
    """Returns a path as JSON can hold it: only the bytes that are not UTF-8 are escaped."""
    return path if path.isascii() else path.translate(_NOT_UTF8)


def path_of(node_id: str) -> str:
    """Returns the path in an id, or an empty string for an external, a table or a column."""
    if node_id.startswith(("ext:", "table:")) and not node_id.startswith(("ext::", "table::")):
        return ""
    escaped = node_id.partition("::")[0].partition("#")[0]
    if "%" not in escaped:
        return escaped
    from urllib.parse import unquote

    return unquote(escaped, errors="surrogateescape")


def file_of(node_id: str) -> str:
    """Returns the id of the file that a definition lies in. The id of a file gives itself."""
    return node_id.partition("::")[0].partition("#")[0]


def is_file_id(node_id: str) -> bool:
    return ":" not in node_id and "#" not in node_id


def short_name(node_id: str) -> str:
    """Returns the qualified name of a symbol, such as `Engine.run`, and the id of anything else."""
    return node_id.partition("::")[2] or node_id


def qualified_name(node_id: str) -> str:
    """Returns the qualified name of a symbol or the name of a column, and nothing for any other node."""
    return node_id.partition("::")[2]


class Target(NamedTuple):
    """Where an edge ends: a node that a file owns, or a shared one that the edge keeps alive."""

    id: str
    shared: SharedKind | None = None


def placeholder(node_id: str) -> Target:
    """Returns a target inside the project that was asked for and is not there."""
    return Target(node_id, "placeholder")


def external(ecosystem: str, name: str) -> Target:
    """Returns a target outside the project, such as `ext:python:requests.get`."""
    return Target(f"ext:{ecosystem}:{source_file(name)}", "external")


def table(name: str, column: str = "") -> Target:
    """Returns the target for a table or view, such as `table:sales.orders`, or for one of its columns."""
    own = f"table:{name.translate(_ESCAPES)}"
    return Target(f"{own}::{column.translate(_ESCAPES)}", "column") if column else Target(own, "table")
