"""Mends the places where a macro keeps code from parsing: as a loop, as a statement or around a type."""

import re

from tree_sitter import Node

from .directives import Preprocessed

# A macro with arguments that starts a line. If a statement follows it, it needs a `;`.
_STATEMENT = (
    rb"\n[ \t]++(?=\w++[ \t]*+\()(\w*(?i:for_?each|_for)\w*|[A-Z][A-Z0-9]*_\w*|[A-Z]{2,})[ \t]*(?=\()"
)
# A macro with no arguments and no `;`, on a line of its own.
_ALONE = rb"[;{}]\s*\n[ \t]+([A-Z][A-Z0-9]*_[A-Z0-9_]+)(?=[ \t]*\n\s*[\w}])"
# Group 1 of each of these patterns is blanked. Those that start with plain text are found quickly.
_NOISE = (
    rb"(__declspec(?<!\w__declspec)\((?:[^()]|\([^()]*\))*\))",
    # An annotation for Linux's checker `sparse`, as in `char __user *name` and `(__force u32) value`.
    rb"(__(?<!\w__)(?:user|iomem|rcu|percpu|force|bitwise|maybe_unused|always_unused))(?=\s++\w|\s*+\*)",
    # A type as a macro's argument.
    rb"[(,]\s*+(struct|union)\s++\w++\s*+,",
    # A calling convention, and an annotation of a parameter.
    rb"\(\s*+([A-Z_]*(?:API|CALL|DECL)[A-Z_]*|PASCAL|__\w*call|__cdecl)(?=\s*\*\s*\w*\s*\)\s*\()",
    rb"[(,]\s*+(_(?:In|Out)\w*_)\s",
)


def lacks_only_semicolons(root: Node) -> bool:
    """Tells whether each error is a `;` that the parser supplied after a macro's arguments.

    Before a `}` at the start of a line there is no room to write one. The tree is the same either way.
    """
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error:
            return False
        if node.is_missing:
            call = node.prev_named_sibling if node.type == ";" else None
            name = call.child_by_field_name("function") if call and call.type == "call_expression" else None
            if not (name and name.type == "identifier" and (name.text or b"").isupper()):
                return False
        faulty = [child for child in node.children if child.has_error]
        if not faulty and not node.is_missing:
            return False
        pending += faulty
    return True


def mend_statements(file: Preprocessed, bracket_ends: dict[int, int], bodies: list[tuple[int, int]]) -> None:
    """Blanks such macros or adds a `;` after them. `bodies` are the spans of the function bodies."""
    code = bytes(file.code)
    for pattern in _NOISE:
        for noise in re.finditer(pattern, code):
            file.blank(*noise.span(1))
    gap = re.compile(rb"(\n*)[ \t]\s*[\w{}]")
    for start, end in bodies:
        for alone in re.compile(_ALONE).finditer(code, start, end):
            file.blank(*alone.span(1))
        for macro in re.compile(_STATEMENT).finditer(code, start, end):
            after = gap.match(code, bracket_ends.get(macro.end(), end), end)
            if after and file.text[after.end(1)] in b" \t":
                file.text[after.end(1)] = ord(";")
