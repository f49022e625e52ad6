"""The one extractor of all outlined languages. What differs between them is in `queries/`."""

import os
from collections.abc import Callable
from functools import cached_property

from msgspec import msgpack
from tree_sitter import Language, Parser, Query

from graphify.languages.outlines import repairs
from graphify.languages.outlines.captures import Captures
from graphify.languages.outlines.definitions import Definitions
from graphify.languages.outlines.formats import FORMATS
from graphify.languages.outlines.records import Call
from graphify.languages.outlines.text import Text
from graphify.model.facts import Facts
from graphify.model.settings import Limits
from graphify.model.text import line_count
from graphify.toolkit import syntax
from graphify.toolkit.fingerprint import Mark


class Extractor:
    """Outlines the files of one language. Its grammar is loaded for the first of them."""

    def __init__(self, language: str, repair: Callable[[bytes], bytes] = bytes) -> None:
        """`repair` rewrites valid code that the grammar refuses, and keeps every offset."""
        self._format = next(each for each in FORMATS if each.language == language)
        self._repair = repair

    @cached_property
    def _grammar(self) -> Language:
        return syntax.grammar(self._format.parsers[0])

    @cached_property
    def _query(self) -> Query:
        path = os.path.join(os.path.dirname(__file__), "queries", f"{self._format.language}.scm")
        with open(path, encoding="utf-8") as file:
            return Query(self._grammar, file.read())

    def __call__(self, source: bytes, limits: Limits) -> Facts:
        root = syntax.parse_repaired(Parser(self._grammar), source, limits, lambda: self._repair(source))
        captures = Captures(self._query, root)
        text = Text(source, captures)
        definitions = Definitions(captures.declared, text, len(source))
        outline = definitions.outline
        outline.marks = _marks(source, captures)
        return Facts(
            list(outline.definitions.values()),
            body=msgpack.encode(_calls(captures, text, definitions)),
            end_line=line_count(source),
            fingerprint=outline.take_fingerprints(source),
            diagnostic=syntax.diagnostic(root),
        )


def _calls(captures: Captures, text: Text, definitions: Definitions) -> list[Call]:
    # The head of an Elixir function is written as a call.
    no_calls = {each.name.id for each in captures.declared} | {each.id for each in captures.all("no_call")}
    return [
        Call(definitions.around(name.start_byte), text.of(name).strip("`"), row + 1, column)
        for name in captures.all("call")
        if name.id not in no_calls and not name.is_missing
        for row, column in [name.start_point]
    ]


def _marks(source: bytes, captures: Captures) -> list[Mark]:
    return [
        *((*each.byte_range, b"") for each in captures.all("comment")),
        *((*each.byte_range, source[slice(*each.byte_range)]) for each in captures.all("string")),
        *((each.end_byte, each.end_byte, b"}") for each in captures.all("block")),
    ]


swift = Extractor("swift", repairs.swift)
scala = Extractor("scala")
dart = Extractor("dart")
elixir = Extractor("elixir")
lua = Extractor("lua")
objc = Extractor("objc", repairs.objective_c)
zig = Extractor("zig", repairs.zig)
terraform = Extractor("terraform")
