"""Parses a script, and rewrites the valid code that the grammar refuses. Every offset is kept."""

import re
from functools import partial

from tree_sitter import Node, Parser

from graphify.model.settings import Limits
from graphify.toolkit import syntax
from graphify.toolkit.rewriting import blank

PARSER = Parser(syntax.grammar("tree_sitter_bash"))
# The name of the command that a repair puts in the place of `[`.
TEST = ","

# The grammar takes a backslash at the start of a line, as in `\. lib.sh`, to continue the line above.
_ESCAPED_COMMAND = re.compile(rb"(?m)^([ \t]*+)\\(?=[\w.]+[ \t])")
_FUNCTION_START = re.compile(rb"(?m)^(?:function +[\w:.-]++(?: *\(\))?|[\w:.-]++ *\(\))\s*+\{")
# Each pattern has three groups, and the second gives way to the filler, whose last byte repeats.
_REPAIRS = (
    # `${text:$index:1}` and `${text//&/and}`.
    (rb"(\$\{[\w@*]++)((?::(?![-=?+])|/)(?>(?:[^{}\n\\]|\\.|\{\w+\}){1,200}))(\})", b"#x"),
    # `$(($1 + 0))`.
    (rb"(\$\(\()([^()\n]{1,200}+)(\)\))", b"1"),
    # `for name do`.
    (rb"(\bfor \w++)( )(do\b)", b";"),
    # `exec 4<> file`.
    (rb"(\d)(<>)()", b"> "),
    # A pattern of `case` that mixes quotes and wildcards.
    (rb"""(?m)^([ \t]*+)((?>(?:[\w*?.-]|'[^'\n]*+'|"[^"\n$`]*+"|\[[^]\s]++\]){2,80}))(\))""", b"x"),
    # A bare `=` among the arguments of `test`.
    (rb"""(\btest +(?:'[^'\n]*+'|"[^"\n]*+") +)(==?)( )""", b"x"),
)
# `[ a = ~ -o \( b \) ]` is an ordinary command, of whose arguments the grammar expects too much.
_BRACKETS = rb"(?<!\S)\[( [^\n]{1,300}? )\](?![^\s;])"


def _filled(filler: bytes, found: re.Match[bytes]) -> bytes:
    return found[1] + filler.ljust(len(found[2]), filler[-1:]) + found[3]


def parse(source: bytes, limits: Limits) -> tuple[Node, str]:
    """Returns the root of the best tree, and a message that says where it is not whole."""
    source = _ESCAPED_COMMAND.sub(rb"\1 ", source)
    root = syntax.parse(PARSER, source, limits).root_node
    if not root.has_error:
        return root, ""
    source = re.sub(_BRACKETS, TEST.encode() + rb"\1 ", source)
    for pattern, filler in _REPAIRS:
        source = re.sub(pattern, partial(_filled, filler), source)
    root = syntax.parse(PARSER, source, limits).root_node
    diagnostic = syntax.diagnostic(root)
    if diagnostic and not all(_is_function(root, each.start()) for each in _FUNCTION_START.finditer(source)):
        root = syntax.parse(PARSER, _without_broken_bodies(source), limits).root_node
    return root, diagnostic


def _is_function(root: Node, offset: int) -> bool:
    node = root.descendant_for_byte_range(offset, offset + 1)
    return bool(node and node.parent and node.parent.type == "function_definition")


def _without_broken_bodies(source: bytes) -> bytes:
    """Blanks the body of each function that has an error, so that it cannot hide those after it."""
    repaired, starts = bytearray(source), list(_FUNCTION_START.finditer(source))
    for start, limit in zip(starts, [*(each.start() for each in starts[1:]), len(source)], strict=True):
        end = source.find(b"\n}", start.end(), limit)
        if end > start.end() and PARSER.parse(source[start.start() : end + 2]).root_node.has_error:
            blank(repaired, start.end(), end)
    return bytes(repaired)
