"""Finds the files that a script has its bundler load by a pattern or a URL."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from graphify.languages.javascript.terms import FileSet
from graphify.model.frameworks import HOLE
from graphify.toolkit.walker import children, first_child, line, node_text

_WORDS = (b"import.meta", b"require.context", b"import(", b"require(`")
_STARTS = re.compile(
    rb"import\.meta\.(?:glob|webpackContext)|require\.context|new\s+URL\b"
    rb"|import\((?=\s*(?:/\*[^*]*\*/\s*)?(?:`|['\"][^'\"\n]*['\"]\s*\+))|require\((?=`)"
)
_GLOBS = ("import.meta.glob", "import.meta.globEager", "import.meta.globEagerDefault")
# A call's name is at most this far below it in the tree.
_MAX_CLIMB = 4


def file_sets(source: bytes, root: Node) -> list[FileSet]:
    """Looks only where the text has one of the forms, so other scripts cost next to nothing."""
    found: list[FileSet] = []
    for match in _STARTS.finditer(source) if any(word in source for word in _WORDS) else ():
        node = root.named_descendant_for_byte_range(match.start(), match.start() + 1)
        for _ in range(_MAX_CLIMB):
            if node is not None and node.type not in ("call_expression", "new_expression"):
                node = node.parent
        if node is not None and node.start_byte == match.start():
            found += _of_call(node)
    return found


def _of_call(node: Node) -> Iterator[FileSet]:
    callee = node_text(node.child_by_field_name("function") or node.child_by_field_name("constructor"))
    first, second, third, *_ = [*children(node.child_by_field_name("arguments")), None, None, None]
    written = _literal(first)
    if callee in _GLOBS:
        listed = children(first) if first is not None and first.type == "array" else [first]
        patterns = tuple([each for each in map(_literal, listed) if each and HOLE not in each])
        yield FileSet("glob", patterns, line(node), base=_literal(_option(second, "base")).strip(HOLE))
    elif callee in ("require.context", "import.meta.webpackContext") and written and HOLE not in written:
        if callee != "require.context":
            second, third = _option(second, "recursive"), _option(second, "regExp")
        yield FileSet("folder", (written,), line(node), node_text(second) != "false", _regex(third))
    elif callee == "URL" and node_text(second) == "import.meta.url" and written.strip(HOLE):
        yield FileSet("template" if HOLE in written else "url", (written,), line(node))
    elif callee in ("import", "require") and HOLE in written and not written.startswith(HOLE):
        yield FileSet("template", (written,), line(node))


def _literal(node: Node | None) -> str:
    """Returns the text of a string, a template or a sum of them, with a `HOLE` for each computed part."""
    pieces, pending = [], [node] if node else []
    while pending:
        each = pending.pop()
        is_sum = each.type == "binary_expression" and node_text(each.child_by_field_name("operator")) == "+"
        if is_sum or each.type in ("string", "template_string"):
            pending += reversed(children(each))
        else:
            pieces.append(node_text(each) if each.type == "string_fragment" else HOLE)
    return re.sub(f"{HOLE}+", HOLE, "".join(pieces))


def _option(options: Node | None, name: str) -> Node | None:
    pairs = (each for each in children(options) if node_text(first_child(each)) == name)
    return next((each.child_by_field_name("value") for each in pairs), None)


def _regex(node: Node | None) -> str:
    if node is None or node.type != "regex":
        return ""
    ignores_case = "i" in node_text(node.child_by_field_name("flags"))
    return "(?i)" * ignores_case + node_text(node.child_by_field_name("pattern"))
