"""Finds the script that a command line runs, past a wrapper such as `sudo`, and an interpreter."""

import re
from typing import NamedTuple


class _Program(NamedTuple):
    """A program that runs the first of its operands."""

    name: str
    # Its options that take a value, and those with which it runs no file.
    with_value: str = ""
    without_file: str = ""
    # Whether the operand is a file, even with no slash in it. If not, it is a command line.
    is_interpreter: bool = False
    # The word that must come first, as in `uv run`, and how many operands it takes for itself.
    subcommand: str = ""
    own_operands: int = 0


_PROGRAMS = (
    _Program("exec", "-a"),
    _Program("command|builtin", without_file="-[vV]"),
    _Program("env", "-u", "-C.*|--chdir.*|-S.*"),
    _Program("sudo|doas", "-[ugpUCrtT]|--user|--group", "-[eilD]|--chdir.*"),
    _Program("time|nohup|setsid|nice|ionice|stdbuf|xvfb-run|npx|bunx", "-[nc]"),
    _Program("xargs", "-[InPLdsE]"),
    _Program("timeout|flock|gosu", "-[skw]", own_operands=1),
    _Program(
        "uv|poetry|pipenv|pdm|hatch|conda",
        "-[np]|--(with|python|project|group|extra|name|env-file)",
        "-m|--module|--directory.*",
        subcommand="run",
    ),
    _Program("bundle|pnpm|yarn", subcommand="exec"),
    _Program("(ba|da|k|z|a)?sh|shell|fish", "[-+][a-z]*[oO]|--rcfile", "-[a-z]*[csn][a-z]*", True),
    _Program(r"i?python[\d.]*|pypy[\d.]*", "-[WX]", "-[A-Za-z]*[cm]|-", True),
    _Program("node|nodejs|tsx|ts-node|zx", "-r|--(require|import|loader|project)", "-[ep]|--eval|-", True),
    _Program("ruby|perl|php|lua|Rscript|julia|pwsh|bats|papermill", "-[Id]", "-[a-z]*[eEr]|-", True),
    _Program("deno|bun|go", "--config|-tags|-ldflags", is_interpreter=True, subcommand="run"),
)
_ANY_PROGRAM = re.compile("|".join([f"({one.name.replace('(', '(?:')})" for one in _PROGRAMS]))
# A variable that holds a program is often named after it: `$PYTHON`, `${NODE_BIN}`.
_VARIABLE = re.compile(r"""["{]*\$\{?([A-Za-z]+\d?)(?:_(?:BIN|CMD|EXE|EXEC|EXECUTABLE))?\}?"?""")
_SCRIPT_SUFFIXES = (".py", ".js", ".ts", ".mjs")


def script_among(words: list[str]) -> int | None:
    """Returns the position of the word that may be the path of the script which the command runs."""
    at = 0
    while at < len(words):
        variable = _VARIABLE.fullmatch(words[at])
        found = _ANY_PROGRAM.fullmatch(variable[1].lower() if variable else words[at].rpartition("/")[2])
        if not (found and found.lastindex):
            is_path = "/" in words[at] or "$" in words[at] or (at and words[at].endswith(_SCRIPT_SUFFIXES))
            return at if is_path else None
        program = _PROGRAMS[found.lastindex - 1]
        if program.subcommand and words[at + 1 : at + 2] != [program.subcommand]:
            return at if "/" in words[at] else None
        operand = _first_operand(program, words, at + 1 + bool(program.subcommand))
        if operand is None or program.is_interpreter:
            return operand
        at = operand + program.own_operands
    return None


def _first_operand(program: _Program, words: list[str], at: int) -> int | None:
    while at < len(words):
        word = words[at]
        if not (word.startswith(("-", "+")) or re.match(r'"?\w+=', word)):
            return at
        if re.fullmatch(program.without_file, word):
            return None
        at += 1 + bool(re.fullmatch(program.with_value, word))
    return None
