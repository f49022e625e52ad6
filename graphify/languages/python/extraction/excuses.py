"""Finds the signs that a name comes from where no source shows: comments for linters, and executed files."""

import re

from graphify.languages.python.records import EXECUTED, Body, Import, Site, Use

_NAME = rb"F821|undefined-variable|E0602|name-defined|reportUndefinedVariable"
_FOR_NAMES = re.compile(rb"#[^#\n]*?(?:%b|noqa(?!\s*:)|type: ?ignore(?!\[))" % _NAME)
_FOR_IMPORTS = re.compile(
    rb"#[^#\n]*?(?:no-name-in-module|import-error|E0611|E0401|attr-defined|import-not-found|reportMissingImports"
    rb"|type: ?ignore(?!\[))"
)
_FOR_FILE = re.compile(
    rb"(?m)^# *(?:(?:flake8|ruff): *noqa *$|(?:flake8|ruff|pylint|mypy|pyright):.*(?:%b)|Databricks notebook)"
    % _NAME
)
_EXECUTES = (b"exec(", b"execfile(", b"include(", b"run_path(")
_SCRIPT_NAME = re.compile(rb"""([\w.-]{1,100}\.py)["']""")


def executed_files(source: bytes) -> list[str]:
    """Returns the keys for the scripts that a file names, if it runs any as `exec` does."""
    if not any(call in source for call in _EXECUTES):
        return []
    return sorted({EXECUTED + name.decode() for name in _SCRIPT_NAME.findall(source)})


def guard_excused(body: Body, source: bytes) -> None:
    """Marks as guarded the names and imports on a line with such a comment, or all names of such a file."""
    name_lines, import_lines = _lines(_FOR_NAMES, source), _lines(_FOR_IMPORTS, source)
    is_whole_file = bool(_FOR_FILE.search(source))
    names: list[Use | Site] = [*body.uses, *body.sites] if name_lines or is_whole_file else []
    for name in names:
        name.guarded |= is_whole_file or name.line in name_lines
    imports: list[Import] = body.imports if import_lines else []
    for imported in imports:
        imported.guarded |= imported.line in import_lines or imported.statement_line in import_lines


def _lines(comment: re.Pattern[bytes], source: bytes) -> set[int]:
    if not comment.search(source):
        return set()
    return {number for number, line in enumerate(source.split(b"\n"), 1) if comment.search(line)}
