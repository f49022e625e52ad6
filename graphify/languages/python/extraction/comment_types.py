"""Types that are written outside annotations: in `# type:` comments, and in the fields of a docstring."""

import re

from tree_sitter import Node

# The key of the return type, which no parameter can have.
RESULT = "return"

# Few files need these patterns, so they are compiled on first use.
_COMMENT = rb"[ \t]*#[ \t]*type:(?![ \t]*ignore\b)([^#\n]+)"
_NAME = r"(?::(?:py:)?class:)?[`~.]*([A-Za-z_][\w.]*)`*"
_TYPE_FIELDS = (":type", ":rtype", "@type", "@rtype", "@param")
_FIELDS = (
    rf"(?m)^[ \t]*[:@](?:param +{_NAME} +(\w+):|(?:type +(\w+)|rtype): *{_NAME}(?: or None|, optional)? *$)"
)


def type_comment(source: bytes, byte: int) -> str:
    """Returns what follows `# type:` in a comment that starts at the byte, or after blanks."""
    match = re.compile(_COMMENT).match(source, byte)
    return match[1].decode("utf-8", "replace").strip() if match else ""


def signature_comment(source: bytes, function: Node, names: list[str]) -> dict[str, str]:
    """Returns the types in `# type: (int, str) -> Job` under a `def`, by parameter."""
    comment = next((child for child in function.children if child.type == "comment"), None)
    listed, arrow, result = (type_comment(source, comment.start_byte) if comment else "").rpartition("->")
    types = _split(listed.strip()[1:-1]) if arrow else []
    # The type of `self` may be left out, so names and types are matched from the end.
    found = dict(zip(reversed(names), reversed(types), strict=False)) if types != ["..."] else {}
    return {**found, RESULT: result.strip()} if arrow else {}


def _split(listed: str) -> list[str]:
    """Splits a list of types at the commas that are outside square brackets."""
    types: list[str] = []
    for piece in listed.split(","):
        if types and types[-1].count("[") > types[-1].count("]"):
            types[-1] += "," + piece
        else:
            types.append(piece.strip(" *"))
    return types


def docstring_types(literal: str) -> dict[str, str]:
    """Returns the plain class names in `:param Job x:`, `:type x: Job` and `:rtype: Job`, by parameter."""
    text = literal.rstrip("\"'")
    if ":param" not in text and ("type" not in text or not any(field in text for field in _TYPE_FIELDS)):
        return {}
    fields = re.findall(_FIELDS, text)
    return {first or second or RESULT: before or after for before, first, second, after in fields}
