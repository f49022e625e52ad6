"""The extractor for Vue and Svelte components, which reads their script blocks."""

import re
from itertools import zip_longest
from typing import NamedTuple

from graphify.languages.javascript.extraction import script
from graphify.languages.javascript.extraction.grammar import Dialect
from graphify.model.facts import Facts
from graphify.model.frameworks import Interests
from graphify.model.settings import Limits
from graphify.toolkit.fingerprint import digest

# An attribute may hold a `>`, as in `generic="T extends Box<string>"`.
_OPENING = rb"""<!--|<script(?=[\s>])((?:"[^"]*+"|'[^']*+'|[^>"'])*+)>"""
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_DIALECTS: dict[bytes, Dialect] = {b"ts": "typescript", b"typescript": "typescript", b"tsx": "tsx"}


class _ScriptBlock(NamedTuple):
    attributes: bytes
    # The offsets of its opening tag, and of the start and end of its code.
    opening: int
    start: int
    end: int


def component(source: bytes, limits: Limits, interests: Interests) -> Facts:
    # Everything but the scripts becomes blanks, so that the code keeps its lines and columns.
    code = bytearray(source.translate(_BLANKS))
    markup, scripts, position = [], [], 0
    dialect: Dialect = "javascript"
    blocks = _script_blocks(source)
    for attributes, opening, start, end in blocks:
        code[start:end] = source[start:end]
        if (external := _attribute(attributes, b"src")) and external.startswith(b"."):
            statement = b"import'%s';" % external
            code[opening : opening + len(statement)] = statement
        dialect = _DIALECTS.get(_attribute(attributes, b"lang"), dialect)
        markup.append(source[position:start])
        scripts.append(source[start:end])
        position = end
    script.refuse_minified(b"".join(scripts), limits)
    facts = script.extract(bytes(code), dialect, limits, interests, is_component=True)
    outside = re.sub(rb"(?s)<!--.*?(?:-->|\Z)|\s+", b"", b"".join([*markup, source[position:]]))
    facts.fingerprint = digest(facts.fingerprint.encode() + outside)
    facts.strings = _with_markup(facts.strings, source, blocks)
    return facts


def _with_markup(literals: bytes, source: bytes, blocks: list[_ScriptBlock]) -> bytes:
    """Adds the markup to the scripts' strings, line by line, since it names their handlers and values."""
    markup = bytearray(source)
    for block in blocks:
        markup[block.opening : block.end] = source[block.opening : block.end].translate(_BLANKS)
    lines = zip_longest(markup.split(b"\n"), literals.split(b"\n"), fillvalue=b"")
    return b"\n".join(b"".join([own.strip(), literal]) for own, literal in lines)


def _script_blocks(source: bytes) -> list[_ScriptBlock]:
    blocks = []
    search, position = re.compile(_OPENING).search, 0
    while (match := search(source, position)) is not None:
        attributes = match[1]
        if attributes is not None and attributes.endswith(b"/"):
            position = match.end()
        else:
            end = source.find(b"-->" if attributes is None else b"</script", match.end())
            position = len(source) if end < 0 else end
        if attributes is not None and b"json" not in _attribute(attributes, b"type"):
            blocks.append(_ScriptBlock(attributes, match.start(), match.end(), position))
    return blocks


def _attribute(attributes: bytes, name: bytes) -> bytes:
    match = re.search(rb"""(?:^|\s)%s\s*=\s*["']?([^"'\s>]*)""" % name, attributes)
    return match[1] if match else b""
