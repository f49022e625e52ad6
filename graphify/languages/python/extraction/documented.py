"""Types that are written outside annotations: in `# type:` comments, and in the fields of a docstring."""

import re

from tree_sitter import Node

from graphify.languages.python.extraction.nodes import text

# The key of the return type, which no parameter can have.
RESULT = "return"

# These are left to `re`'s cache: few files need them compiled.
_COMMENT = rb"[ \t]*#[ \t]*type:(?![ \t]*ignore\b)([^#\n]+)"
_NAME = r"(?::(?:py:)?class:)?[`~.]*([A-Za-z_][\w.]*)`*"
_FIELDS = (
    rf"(?m)^\s*[:@](?:param +{_NAME} +(\w+):|(?:type +(\w+)|rtype): *{_NAME}(?: or None|, optional)? *$)"
)


def type_comment(source: bytes, byte: int) -> str:
    """What follows `# type:` in a comment that starts at the byte, or after blanks."""
    match = re.compile(_COMMENT).match(source, byte)
    return match[1].decode("utf-8", "replace").strip() if match else ""


def signature_comment(source: bytes, function: Node, names: list[str]) -> dict[str, str]:
    """The types in `# type: (int, str) -> Job` under a `def`, by parameter."""
    comment = next((child for child in function.children if child.type == "comment"), None)
    listed, arrow, result = (type_comment(source, comment.start_byte) if comment else "").rpartition("->")
    types = _split(listed.strip()[1:-1]) if arrow else []
    # That of `self` may be left out.
    found = dict(zip(reversed(names), reversed(types), strict=False)) if types != ["..."] else {}
    return {**found, RESULT: result.strip()} if arrow else {}


def _split(listed: str) -> list[str]:
    types: list[str] = []
    for piece in listed.split(","):
        if types and types[-1].count("[") > types[-1].count("]"):
            types[-1] += "," + piece
        else:
            types.append(piece.strip(" *"))
    return types


def docstring_types(literal: Node) -> dict[str, str]:
    """The plain class names in `:param Job x:`, `:type x: Job` and `:rtype: Job`, by parameter."""
    written = text(literal).rstrip("\"'")
    if "type" not in written and ":param" not in written:
        return {}
    fields = re.findall(_FIELDS, written)
    return {first or second or RESULT: before or after for before, first, second, after in fields}
