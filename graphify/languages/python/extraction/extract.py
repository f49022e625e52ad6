"""The facts of one Python file."""

import re

from msgspec import msgpack
from tree_sitter import Node

from graphify.languages.python.data.extract import data_facts
from graphify.languages.python.extraction.definitions import Definitions
from graphify.languages.python.extraction.interface import interface
from graphify.languages.python.extraction.mending import mend
from graphify.languages.python.extraction.nodes import PARSER
from graphify.languages.python.records import ADDED_ATTRIBUTE, ADDED_BUILTIN, Body, Site, Use
from graphify.model.facts import Facts
from graphify.model.settings import Limits
from graphify.model.text import line_count
from graphify.toolkit import syntax

# This is left to `re`'s cache: few files need it compiled.
_ADDS_BUILTIN = (
    rb"""builtins?(?:__)?(?:\.(\w+) *=[^=]|, *["'](\w+)["'] *,|(?:\.__dict__)?\[["'](\w+)["']\] *=)"""
)
_MAKES_NAMES = (b"sys.modules[__name__]", b"global_enum", b"sys.meta_path")


def extract(source: bytes, limits: Limits) -> Facts:
    source, root, stars = _parse(source, limits)
    reading = Definitions(source)
    reading.mended_stars = stars
    reading.read_module(root)
    diagnostic = syntax.diagnostic(root)
    reading.is_dynamic |= bool(diagnostic) or any(trick in source for trick in _MAKES_NAMES)
    _excuse(reading.body, source)
    listed = set(reading.listed or ())
    for note in reading.body.imports:
        note.exported |= note.binds in listed
    fingerprint = reading.outline.take_fingerprints(source)
    reading.body.data, tables = data_facts(source, root, reading.outline.definitions, limits.sql_dialect)
    body = msgpack.encode(reading.body)
    return Facts(
        definitions=list(reading.outline.definitions.values()),
        interface=interface(reading),
        body=body,
        declares=_added_builtins(source)
        + tables
        + tuple([ADDED_ATTRIBUTE + name for name in sorted(reading.planted)]),
        end_line=line_count(source),
        fingerprint=fingerprint,
        diagnostic=diagnostic,
    )


def _parse(source: bytes, limits: Limits) -> tuple[bytes, Node, set[int]]:
    root = syntax.parse(PARSER, source, limits).root_node
    if root.has_error:
        mended, stars = mend(source)
        if mended != source and not (second := syntax.parse(PARSER, mended, limits).root_node).has_error:
            return mended, second, stars
    return source, root, set()


def _excuse(body: Body, source: bytes) -> None:
    """A line with `noqa: F821` tells linters that its names come from somewhere that they cannot see."""
    if b"F821" in source:
        lines = {number for number, line in enumerate(source.split(b"\n"), 1) if b"F821" in line}
        references: list[Use | Site] = [*body.uses, *body.sites]
        for reference in references:
            reference.guarded |= reference.line in lines


def _added_builtins(source: bytes) -> tuple[str, ...]:
    names: set[str] = set()
    if b"builtin" in source:
        names = {b"".join(groups).decode() for groups in re.findall(_ADDS_BUILTIN, source)}
    if b"gettext" in source and b".install(" in source:
        names |= {"_", "gettext", "ngettext", "pgettext", "npgettext"}
    return tuple([ADDED_BUILTIN + name for name in sorted(names)])
