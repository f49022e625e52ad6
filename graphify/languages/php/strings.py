"""Reads the strings that name code: callables, the names of classes, and the paths of included files."""

import re

from tree_sitter import Node

from graphify.toolkit.typed.records import NOTHING, TypeRef, builtin_ref
from graphify.toolkit.typed.walker import Handler
from graphify.toolkit.walker import children, first_child, line, visit_children

from .records import IN_STRING, Include
from .walker import PhpWalker

_STRINGS = ("string", "encapsed_string")
INCLUDES = ("include_expression", "include_once_expression", "require_expression", "require_once_expression")
_CLASS_OR_METHOD = re.compile(r"\\?\w+(\\\w+)+(::\w+)?|\\?\w+::\w+")
_FUNCTION = re.compile(r"\\?[^\W\d]\w*(\\\w+)*")
_PLAIN_NAME = re.compile(r"[\w.:,]{1,80}(?: as \w+)?")
_MAX_PATH_PARTS = 20
# Stands for the name of the file itself in a path, until `dirname` takes it off.
_OWN_NAME = "\0"


def literal(walker: PhpWalker, node: Node | None) -> str | None:
    """Returns the text of a string that has no variables. Of its escapes, only `\\\\` is undone."""
    if node is None or node.type not in _STRINGS:
        return None
    is_plain = all(part.type in ("string_content", "escape_sequence") for part in node.named_children)
    return walker.text(node).lstrip("bB")[1:-1].replace("\\\\", "\\") if is_plain else None


def plain_name(written: str | None) -> str:
    """Returns a string's text if a framework may take it for a name, such as that of a column."""
    return written if written and _PLAIN_NAME.fullmatch(written) else ""


def class_in_string(walker: PhpWalker, written: str) -> int:
    """Returns the expression for the class that a string names, which `use` has no bearing on."""
    is_keyword = written in ("self", "static", "parent")
    type = (
        walker.type_named(written) if is_keyword else TypeRef("named", (*written.lstrip("\\").split("\\"),))
    )
    return walker.emit("type", types=(type,))


def refer_to_method(walker: PhpWalker, written: str, at: Node, owner: int = NOTHING) -> None:
    """Notes a method that is named as `A::b`, or as `b`, of `owner` or else of the class around."""
    holder, _, name = written.rpartition("::")
    if holder or owner == NOTHING:
        owner = class_in_string(walker, holder) if holder else walker.emit("self")
    if name.isidentifier() and name != "class":
        walker.emit("reference", name, [owner], at=at, count=IN_STRING)


def refer_to_function(walker: PhpWalker, node: Node | None) -> None:
    """Notes the function that an argument names, if it is a string."""
    if (written := literal(walker, node)) and _FUNCTION.fullmatch(written):
        name = "." + written.lstrip("\\").replace("\\", ".")
        walker.emit("reference", name, [NOTHING], at=node, count=IN_STRING)


def _string(walker: PhpWalker, node: Node) -> int:
    written = literal(walker, node)
    if written is None:
        visit_children(walker, node)
    elif _CLASS_OR_METHOD.fullmatch(written):
        if "::" in written:
            refer_to_method(walker, written, node)
        else:
            walker.emit("reference", "", [class_in_string(walker, written)], at=node, count=IN_STRING)
    return walker.emit("typed", plain_name(written), types=(builtin_ref("string"),))


def _include(walker: PhpWalker, node: Node) -> int:
    visit_children(walker, node)
    path = _path(walker, first_child(node), _MAX_PATH_PARTS)
    if path and _OWN_NAME not in path[1:] and not path.startswith("/") and "://" not in path:
        is_anchored = path.startswith(_OWN_NAME)
        path = path.replace(f"{_OWN_NAME}/..", ".", 1)
        if _OWN_NAME not in path and (not is_anchored or path.startswith("./")):
            walker.includes.append(Include(walker.origin(), path, is_anchored, line(node)))
    return NOTHING


def _path(walker: PhpWalker, node: Node | None, room: int) -> str | None:
    """Returns the path that strings, `__DIR__`, `__FILE__` and `dirname` make, or None if more is needed."""
    if node is None or not room:
        return None
    field = node.child_by_field_name
    if node.type in ("parenthesized_expression", "argument"):
        return _path(walker, first_child(node), room - 1)
    if node.type == "name":
        known = {"__FILE__": _OWN_NAME, "__DIR__": f"{_OWN_NAME}/..", "DIRECTORY_SEPARATOR": "/"}
        return known.get(walker.text(node))
    if node.type == "binary_expression" and walker.text(field("operator")) == ".":
        left, right = _path(walker, field("left"), room - 1), _path(walker, field("right"), room - 1)
        return None if left is None or right is None else left + right
    if node.type == "function_call_expression" and (arguments := children(field("arguments"))):
        name, inner = walker.text(field("function")).lstrip("\\"), _path(walker, arguments[0], room - 1)
        levels = walker.text(arguments[1]) if arguments[1:] else "1"
        if inner and name == "dirname" and re.fullmatch("[0-9]", levels):
            return inner + "/.." * int(levels)
        return inner if name == "realpath" else None
    return literal(walker, node)


HANDLERS: dict[str, Handler] = {**dict.fromkeys(_STRINGS, _string), **dict.fromkeys(INCLUDES, _include)}
