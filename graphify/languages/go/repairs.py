"""Rewrites the Go that the grammar refuses: `new` or `make` of a value, and methods with type parameters."""

import re

from tree_sitter import Parser

from graphify.toolkit.rewriting import Rewrite

# A longer argument of `new` is taken for a value.
_MAX_TYPE_BYTES = 2000


def repair(source: Rewrite, parser: Parser) -> bytes:
    for call in re.finditer(rb"\b(new)\s*(?=\()", source.code):
        start, end = call.end() + 1, source.ends.get(call.end(), 0) - 1
        if end - start > _MAX_TYPE_BYTES or (end > start and not _is_type(parser, source.code[start:end])):
            # The grammar wants a type only after this very name.
            source.replace(*call.span(1), b"New")
    # A function of the program's own may be called `make`, and take a value.
    source.replace_all(rb"\b(make)\(\s*+(?:[\d\")]|(?!chan\b)[\w.]++\s*+[-+*/(])", b"Make")
    for method in re.finditer(rb"(?m)^func\s*\([^()]*\)\s*(?!map\b)[\w\x80-\xff]+(?=\[)", source.code):
        source.replace(method.end(), source.ends.get(method.end(), method.end()))
    return bytes(source.text)


def _is_type(parser: Parser, code: bytes) -> bool:
    return not parser.parse(b"var _ %b\n" % code.strip(b" \t\n,")).root_node.has_error
