"""Makes plain SQL of a template. Every character keeps its offset, so lines can still be told."""

import re

from graphify.toolkit.sql.records import HOLE

_NAME = r"""\s*["']([\w.]+)["']\s*"""
_REF = rf"\W*ref\s*\((?:{_NAME},)?{_NAME}(?:,[^)]*)?\)\W*"
_SOURCE = rf"\W*source\s*\({_NAME},{_NAME}\)\W*"
_CLOSERS = {"{{": "}}", "{%": "%}", "{#": "#}"}
# The blocks whose content does not appear in the output where it is written.
_HIDDEN_BLOCKS = ("macro", "test", "materialization", "call", "docs", "set")
# The parameters of database drivers, `str.format` and migration tools. Comments and strings come first.
_PARAMETER = (
    r"(--[^\n]*|'[^']*')|%%?\(\w+\)[sd]|%%?[sd]\b|\$?\{[\w.]*\}|\$\w+\b(?!\$)|\?\d*(?![|&])|(?<![:\w\])]):\w+"
)


def rendered(text: str) -> tuple[str, bool]:
    """Renders Jinja as dbt uses it, keeping only the first branch of an `if`.

    Returns the text, and whether a branch was left out.
    """
    pieces: list[str] = []
    # The blocks that are open, each with whether its content is left out.
    blocks: list[bool] = []
    at, branched = 0, False
    for opening in re.finditer(r"\{[{%#]", text):
        start = opening.start()
        if start < at:
            continue
        if (end := text.find(_CLOSERS[opening[0]], start + 2) + 2) < 2:
            break
        tag, hidden = text[start:end], any(blocks)
        pieces.append(" " * (start - at) if hidden else text[at:start])
        pieces.append(("" if hidden or opening[0] != "{{" else _expression_text(tag)).ljust(len(tag)))
        if opening[0] == "{%":
            branched |= _follow_blocks(tag, blocks)
        at = end
    return "".join(pieces) + text[at:], branched


def _expression_text(tag: str) -> str:
    """Returns what stands for a `{{ ... }}` tag: the name of a table, nothing, or holes."""
    if match := re.fullmatch(_REF, tag):
        return match[2]
    if match := re.fullmatch(_SOURCE, tag):
        return f"{match[1]}.{match[2]}"
    return "" if re.match(r"\W*config\s*\(", tag) else HOLE * len(tag)


def _follow_blocks(tag: str, blocks: list[bool]) -> bool:
    """Updates the open blocks for a `{% ... %}` tag, and tells whether it starts a further branch."""
    word = next(iter(re.findall(r"\w+", tag)), "")
    if word in ("else", "elif") and blocks:
        blocks[-1] = True
        return True
    if word in ("if", "for") or (word in _HIDDEN_BLOCKS and (word != "set" or "=" not in tag)):
        blocks.append(word in _HIDDEN_BLOCKS)
    elif word.startswith("end") and word[3:] in ("if", "for", *_HIDDEN_BLOCKS) and blocks:
        blocks.pop()
    return False


def without_parameters(statement: str) -> str:
    """Returns the statement with holes in place of parameters such as `%s` and `:name`."""
    return re.sub(_PARAMETER, lambda match: match[1] or HOLE * len(match[0]), statement)


def without_clauses(statement: str) -> str:
    """Blanks the holes that follow a whole expression or name, and so must stand for clauses."""

    def blank(match: re.Match[str]) -> str:
        return match[0] if re.fullmatch(_BEFORE_VALUE, match[1]) else match[1].ljust(len(match[0]))

    return re.sub(rf"(\b\w+|[)'\"])(?:\s+{HOLE}+(?![\w.]))+", blank, statement)


_BEFORE_VALUE = (
    r"(?i)select|distinct|from|join|on|where|and|or|not|in|is|as|by|i?like|between|when|then|else|having"
    r"|limit|offset|values|set|into|update|table|interval"
)
