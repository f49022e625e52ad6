"""Reads the folders that a file adds to `sys.path` or to its package's `__path__`, where they are evident."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from graphify.languages.python.extraction.nodes import assigned_before, parts, string_value, text
from graphify.languages.python.records import Folder, SearchPath

# Few files need this pattern, so it is compiled on first use.
_CHANGE = rb"(?:sys\.path|__path__)(?= *(?:\.(?:insert|append|extend)\(|\+?=[^=]|\[))|addsitedir(?=\()"
_SAME = ("str", "fspath", "abspath", "realpath", "normpath", "Path", "PurePath")
_CONSTANTS = {"pardir": "..", "curdir": ".", "sep": "/"}
_MAX_DEPTH = 20
_MAX_PARENTS = 16


def read_search_path(source: bytes, root: Node) -> SearchPath | None:
    """Returns what the file changes about where modules are found, or None if it changes nothing."""
    has_own_path = b"__path__" in source
    is_spread = (has_own_path and b"extend_path(" in source) or b"declare_namespace(" in source
    if not (is_spread or has_own_path or b"sys.path" in source or b"addsitedir" in source):
        return None
    found = SearchPath(is_spread=is_spread)
    for match in re.finditer(_CHANGE, source):
        node = root.descendant_for_byte_range(match.end() - 1, match.end())
        while node is not None and node.type in ("identifier", "attribute", "subscript"):
            node = node.parent
        if node is None or node.type not in ("call", "assignment", "augmented_assignment"):
            continue
        folders = [folder for one in _added(node) if (folder := _path(one, 0)) and _is_inside(folder)]
        if match[0] == b"__path__":
            found.package += [folder for folder in folders if folder.is_anchored]
        elif _goes_first(node):
            found.first[:0] = folders
        else:
            found.last += folders
    return None if found == SearchPath() else found


def _is_inside(folder: Folder) -> bool:
    return folder.is_anchored or not folder.path.startswith(("/", "~"))


def _goes_first(change: Node) -> bool:
    if change.type == "call":
        return text(change.children[0]).endswith(".insert")
    return change.type == "assignment" and not text(change.children[-1]).startswith("sys.path")


def _added(change: Node) -> Iterator[Node]:
    """Yields the expressions that a call or an assignment puts into the list."""
    pending = [change.children[-1]]
    if change.type == "call":
        is_insert = text(change.children[0]).endswith(".insert")
        pending = parts(change.children[-1])[is_insert:][:1]
        if not text(change.children[0]).endswith(".extend"):
            yield from pending
            return
    while pending:
        node = pending.pop()
        if node.type in ("list", "tuple"):
            yield from parts(node)
        elif node.type == "binary_operator":
            pending += parts(node)[::-1]


def _path(node: Node, depth: int) -> Folder | None:
    """Returns the path that an expression of `os.path`, `pathlib` and strings stands for."""
    if depth > _MAX_DEPTH:
        return None
    kind, children, depth = node.type, parts(node), depth + 1
    if kind == "identifier":
        if text(node) == "__file__":
            return Folder(".", True)
        value = assigned_before(node)
        return _path(value, depth) if value else None
    if kind == "string":
        if (literal := string_value(node)) is not None:
            return Folder(literal)
        pieces = [one.children[1] if one.type == "interpolation" else one for one in children[1:-1]]
        return _joined(pieces, "", depth)
    if kind == "string_content":
        return Folder(text(node))
    if kind == "parenthesized_expression" and children:
        return _path(children[0], depth)
    if kind == "binary_operator" and (operator := node.children[1].type) in ("+", "/"):
        return _joined(children, "/" if operator == "/" else "", depth)
    if kind == "attribute":
        name = text(children[-1])
        if name == "parent":
            return _above(_path(children[0], depth), 1)
        return Folder(_CONSTANTS[name]) if name in _CONSTANTS else None
    if kind == "subscript" and children[0].type == "attribute" and text(children[0]).endswith(".parents"):
        index = text(children[-1])
        is_small = index in map(str, range(_MAX_PARENTS))
        return _above(_path(children[0].children[0], depth), int(index) + 1) if is_small else None
    return _call(children[0], parts(children[-1]), depth) if kind == "call" else None


def _call(function: Node, arguments: list[Node], depth: int) -> Folder | None:
    name = text(function).rpartition(".")[2]
    subject = [function.children[0]] if function.type == "attribute" else []
    if name in ("getcwd", "cwd"):
        return Folder(".")
    if name == "dirname" and arguments:
        return _above(_path(arguments[0], depth), 1)
    if name == "joinpath":
        return _joined([*subject, *arguments], "/", depth)
    if name in ("resolve", "absolute", "as_posix"):
        return _joined(subject, "/", depth)
    if name in _SAME or (name == "join" and not any(one.type == "string" for one in subject)):
        return _joined(arguments, "/", depth)
    return None


def _above(folder: Folder | None, levels: int) -> Folder | None:
    return folder and Folder(folder.path + "/.." * levels, folder.is_anchored)


def _joined(pieces: list[Node], separator: str, depth: int) -> Folder | None:
    """Returns the pieces put together. Only the first may start from `__file__`."""
    found: list[Folder] = []
    for piece in pieces:
        # Each later piece gets little depth, so that names which double each other stay cheap.
        folder = _path(piece, max(depth, _MAX_DEPTH - 2) if found else depth)
        if folder is None or (found and folder.is_anchored):
            return None
        found.append(folder)
    return Folder(separator.join([one.path for one in found]), found[0].is_anchored) if found else None
