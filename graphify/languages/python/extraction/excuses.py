"""Finds the signs that a name comes from where no source shows: comments for linters, and executed files."""

import re

from graphify.languages.python.records import EXECUTED, Body, Import, Site, Use
from graphify.toolkit.fingerprint import Mark

_NAME = rb"F821|undefined-variable|E0602|name-defined|reportUndefinedVariable"
# Few files need these patterns, so they are compiled on first use.
_FOR_NAMES = rb"#[^#\n]*?(?:%b|noqa(?!\s*:)|type: ?ignore(?!\[))" % _NAME
_FOR_IMPORTS = (
    rb"#[^#\n]*?(?:no-name-in-module|import-error|E0611|E0401|attr-defined|import-not-found|reportMissingImports"
    rb"|type: ?ignore(?!\[))"
)
_FOR_FILE = (
    rb"(?m)^# *(?:(?:flake8|ruff): *noqa *$|(?:flake8|ruff|pylint|mypy|pyright):.*(?:%b)|Databricks notebook)"
    % _NAME
)
# A comment that fits one of those has one of these words.
_WORDS = b"noqa ignore F821 E0 defined Undefined no-name import- MissingImports Databricks".split()
_EXECUTES = (b"exec(", b"execfile(", b"include(", b"run_path(")
_SCRIPT_NAME = rb"""(?<![\w.-])([\w.-]{1,100}\.py)["']"""


def executed_files(source: bytes) -> list[str]:
    """Returns the keys for the scripts that a file names, if it runs any as `exec` does."""
    if not (b'.py"' in source or b".py'" in source) or not any(call in source for call in _EXECUTES):
        return []
    lines = b"\n".join([line for line in source.split(b"\n") if line.find(b".py") >= 0])
    return sorted({EXECUTED + name.decode() for name in re.findall(_SCRIPT_NAME, lines)})


def guard_excused(body: Body, source: bytes, marks: list[Mark]) -> None:
    """Marks as guarded the names and imports on a line with such a comment, or all names of such a file."""
    comments = [(start, source[start:end]) for start, end, kept in marks if not kept]
    together = b"".join([text for _, text in comments])
    if not any(word in together for word in _WORDS):
        return
    has_word = re.compile(b"|".join(_WORDS)).search
    comments = [(start, text) for start, text in comments if has_word(text)]
    name_lines, import_lines = _lines(_FOR_NAMES, comments, source), _lines(_FOR_IMPORTS, comments, source)
    is_whole_file = bool(
        re.search(_FOR_FILE, b"\n".join([text for at, text in comments if source[at - 1 : at] in b"\n"]))
    )
    names: list[Use | Site] = [*body.uses, *body.sites] if name_lines or is_whole_file else []
    for name in names:
        name.guarded |= is_whole_file or name.line in name_lines
    imports: list[Import] = body.imports if import_lines else []
    for imported in imports:
        imported.guarded |= imported.line in import_lines or imported.statement_line in import_lines


def _lines(pattern: bytes, comments: list[tuple[int, bytes]], source: bytes) -> set[int]:
    """Returns the lines of the comments that fit a pattern. Each comment is given after its offset."""
    search, found, line, counted = re.compile(pattern).search, set(), 1, 0
    for start, text in comments:
        if search(text):
            line, counted = line + source.count(b"\n", counted, start), start
            found.add(line)
    return found
