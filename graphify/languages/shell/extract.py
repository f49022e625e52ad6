"""The extractor for shell scripts."""

from msgspec import msgpack
from tree_sitter import Node

from graphify.languages.shell.parsing import parse
from graphify.languages.shell.records import FUNCTION, SOURCES, VARIABLE
from graphify.languages.shell.walker import Walker
from graphify.model.facts import Facts
from graphify.model.settings import Limits
from graphify.model.text import line_count
from graphify.toolkit import strings
from graphify.toolkit.fingerprint import Mark, Span

_WHOLE_WORDS = ("word", "number", "string", "raw_string", "ansi_c_string", "concatenation", "heredoc_body")
_COMMANDS = ("command", "variable_assignment", "declaration_command")


def extract(source: bytes, limits: Limits) -> Facts:
    root, diagnostic = parse(source, limits)
    walker = Walker(source, limits)
    walker.run(root)
    marks = walker.outline.marks = _marks(root, source)
    fingerprint = walker.outline.take_fingerprints(source)
    entries: dict[str, object] = {FUNCTION + name: one for name, one in walker.functions.items()}
    if walker.sources:
        entries[SOURCES] = walker.sources
    declares = tuple(entries)
    for name, values in walker.shared.items():
        if name not in ("PWD", "OLDPWD") and any(value.start for value in values):
            entries[VARIABLE + name] = values
    comments = [(start, end) for start, end, kept in marks if not kept]
    return Facts(
        definitions=list(walker.outline.definitions.values()),
        interface={key: msgpack.encode(entry) for key, entry in entries.items()},
        body=msgpack.encode(walker.body),
        declares=declares,
        end_line=line_count(source),
        fingerprint=fingerprint,
        diagnostic=diagnostic,
        # Any word of a script may name a module, a file or a function, with quotes or without.
        strings=strings.only(source, _outside([*comments, *walker.names], len(source))),
    )


def _marks(root: Node, source: bytes) -> list[Mark]:
    """Marks the comments, and the ends of words and commands, which white space alone tells."""
    marks: list[Mark] = []
    pending = [root]
    while pending:
        node = pending.pop()
        start, end = node.byte_range
        if node.type == "comment":
            marks.append((start, end, b""))
        elif node.type in _WHOLE_WORDS:
            marks.append((start, end, source[start:end] + b"\0"))
        else:
            marks += [(end, end, b"\1")] * (node.type in _COMMANDS)
            pending += node.named_children
    return marks


def _outside(spans: list[Span], size: int) -> list[Span]:
    """Returns the stretches between the spans."""
    found, position = [], 0
    for start, end in sorted([*spans, (size, size)]):
        if start > position:
            found.append((position, start))
        position = max(position, end)
    return found
