"""Reads a Blade template as the PHP that it stands for, with every piece on its own line.

A directive that names a template becomes a call such as `\\Blade\\include('a.b')`. `<x-a.b>` becomes
`\\Blade\\tag('a.b')`. What those names mean is left to a framework.
"""

import re

from graphify.model.facts import Facts
from graphify.model.frameworks import TEMPLATE, Interests
from graphify.model.settings import Limits
from graphify.model.text import line_count
from graphify.toolkit.fingerprint import digest

from . import extract as php

_COMMENT = rb"\{\{--.*?(?:--\}\}|\Z)"
_PIECE = re.compile(
    _COMMENT + rb"|@verbatim\b.*?(?:@endverbatim|\Z)|@@\w+|@\{[{!]"
    rb"|<\?(?:php\b|=)(?P<php>.*?)(?:\?>|\Z)|\B@php\b(?![ \t]*\()(?P<block>.*?)(?:@endphp|\Z)"
    rb"|\{\{\{(?P<old>.*?)(?:\}\}\}|\Z)|\{\{(?P<echo>.*?)(?:\}\}|\Z)|\{!!(?P<raw>.*?)(?:!!\}|\Z)"
    rb"|\B@(?P<directive>\w+)(?P<gap>[ \t]*)(?=\()|<\s*+x[-:](?P<tag>[\w.:-]+)",
    re.DOTALL,
)
_STRING = rb"""'(?>(?:[^'\\]++|\\.)*)'|"(?>(?:[^"\\]++|\\.)*)\""""
_BRACKET = re.compile(_STRING + rb"|[()]", re.DOTALL)
# The bound attributes of a component's tag, and its end. The rest only keeps a `>` from being that end.
_IN_TAG = re.compile(
    rb"""(?<=\s):[\w.:-]++=(?P<bound>"[^"]*+"|'[^']*+')|"[^"]*+"|'[^']*+'|[-=]>|(?P<end>>|<)"""
)
_NAME_A_TEMPLATE = re.compile(
    rb"extends(First)?|include(If|When|Unless|First|Isolated)?|each|component(First)?"
)
_LOOPS = {b"foreach": b"foreach", b"forelse": b"foreach", b"for": b"for"}
_TAKE_CODE = re.compile(
    rb"(else)?(if|can|cannot|canany)|unless|isset|empty|while|switch|case|break|continue|php|json|js|class"
    rb"|style|checked|selected|disabled|readonly|required|section|yield|slot|props|lang|choice"
)
# Any other `@word(` may be CSS, Alpine or prose. It counts if it is written as a call with such a start.
_LOOKS_LIKE_CODE = re.compile(rb"""\(\s*(?:['"$\[!]|[\w\\]+(?:\(|::))""")
_QUOTED_NAME = re.compile(rb"[\w\\]+")


def extract(source: bytes, limits: Limits, interests: Interests) -> Facts:
    facts = php.extract(as_php(source), limits, interests)
    facts.declares += (TEMPLATE,)
    facts.end_line = line_count(source)
    facts.fingerprint = digest(b" ".join(re.sub(_COMMENT, b"", source, flags=re.DOTALL).split()))
    return facts


def as_php(source: bytes) -> bytes:
    """Returns the code of a template. Its text is left out, apart from the ends of lines."""
    pieces = sorted(_pieces(source))
    code, at = [b"<?php "], 0
    for start, end, text in pieces:
        if start >= at:
            lacking = source.count(b"\n", start, end) - text.count(b"\n")
            code += [b"\n" * source.count(b"\n", at, start), text, b"\n" * lacking]
            at = end
    return b"".join([*code, b"\n" * source.count(b"\n", at)])


def _pieces(source: bytes) -> list[tuple[int, int, bytes]]:
    """Returns the start, the end and the PHP of each piece of code."""
    found, at = [], 0
    while piece := _PIECE.search(source, at):
        kind, at = piece.lastgroup, piece.end()
        if kind in ("php", "block"):
            # The tags end a statement and a `//` comment alike.
            found.append((piece.start(), at, piece[kind] + b" ?><?php "))
        elif kind in ("old", "echo", "raw") and piece[kind].strip():
            found.append((piece.start(), at, b"echo %b ?><?php " % piece[kind]))
        elif kind == "tag":
            found += [(piece.start(), at, b"\\Blade\\tag('%b');" % piece[kind]), *_bound_values(source, at)]
        elif kind == "gap" and _takes_code(piece):
            at = _after_brackets(source, at)
            found.append((piece.start(), at, _directive(piece["directive"], source[piece.end() : at])))
    return found


def _takes_code(directive: re.Match[bytes]) -> bool:
    name = directive["directive"]
    if name in _LOOPS or _NAME_A_TEMPLATE.fullmatch(name) or _TAKE_CODE.fullmatch(name):
        return True
    is_call = not directive["gap"] or name in (b"use", b"inject")
    return is_call and _LOOKS_LIKE_CODE.match(directive.string, directive.end()) is not None


def _after_brackets(source: bytes, start: int) -> int:
    depth = 0
    for token in _BRACKET.finditer(source, start):
        depth += (token[0] == b"(") - (token[0] == b")")
        if not depth:
            return token.end()
    return len(source)


def _directive(name: bytes, arguments: bytes) -> bytes:
    if name in _LOOPS:
        return b"%b%b{}" % (_LOOPS[name], arguments)
    if _NAME_A_TEMPLATE.fullmatch(name):
        return b"\\Blade\\%b%b;" % (name, arguments)
    if name in (b"use", b"inject"):
        names = [one.replace(b"\\\\", b"\\").lstrip(b"\\") for one in _QUOTED_NAME.findall(arguments)]
        if name == b"use" and len(names) in (1, 2) and names[0] not in (b"function", b"const"):
            return b"use %b;" % b" as ".join(names)
        if name == b"inject" and len(names) in (2, 3) and b"\\" in names[1]:
            return b"$%b = app(\\%b::class);" % (names[0], names[1])
        return b""
    # This reads the arguments, and calls nothing.
    return b"isset%b;" % arguments


def _bound_values(source: bytes, start: int) -> list[tuple[int, int, bytes]]:
    """Returns the pieces for attributes such as `:user="$post->author"`."""
    found = []
    for part in _IN_TAG.finditer(source, start):
        if part["end"]:
            break
        if part["bound"] and part["bound"][1:-1].strip():
            found.append((*part.span("bound"), b"echo %b;" % part["bound"][1:-1]))
    return found
