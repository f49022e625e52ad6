"""Reads the tags that name another template: `extends`, `include`, `import` and `from`."""

import re
from itertools import takewhile
from typing import Literal

from graphify.languages.templates.records import Inclusion
from graphify.languages.templates.scanning import Token
from graphify.model.code import HOLE

TAGS: dict[str, Literal["extends", "include", "import", "from"]] = {
    "extends": "extends",
    "include": "include",
    "import": "import",
    "from": "from",
}
_AFTER_NAME = ("as", "ignore", "import", "only", "with", "without")
_ALTERNATIVE = (",", "default", "else", "or")
# These only join or convert the parts of a name.
_JOINING = ("add", "format", "safe", "string")
_FORMAT_FIELD = re.compile(r"%\w|\{\w*\}")


def read_inclusion(tokens: list[Token], holder: str) -> Inclusion:
    tag, *rest = tokens
    naming = list(takewhile(lambda token: not token.among(*_AFTER_NAME), rest))
    after = rest[len(naming) :]
    return Inclusion(
        TAGS[tag.text],
        _names(naming),
        tag.line,
        holder,
        is_indirect=len(naming) > 1 and naming[0].kind == "word" and naming[1].among("("),
        is_optional=bool(after) and after[0].among("ignore"),
        binds=_binds(after) if tag.among("import", "from") else (),
    )


def _names(tokens: list[Token]) -> tuple[str, ...]:
    """Returns the names that an expression may give, with a hole for each part that is not written out."""
    names, is_skipping = [""], False
    for at, token in enumerate(tokens):
        is_called = at + 1 < len(tokens) and tokens[at + 1].among("(")
        is_key = at > 1 and tokens[at - 1].among("[") and tokens[at - 2].kind == "word"
        if token.among(*_ALTERNATIVE) and (token.among("else") or not is_skipping):
            names.append("")
            is_skipping = False
        elif is_skipping or token.among("if", "%", "format"):
            is_skipping = True
        elif token.kind == "string" and not is_key:
            names[-1] += _FORMAT_FIELD.sub(HOLE, token.text)
        elif token.kind == "word" and not token.among(*_JOINING) and not (is_called and at == 0):
            names[-1] += HOLE
    return tuple(dict.fromkeys([re.sub(f"{HOLE}+", HOLE, name) or HOLE for name in names]))


def _binds(tokens: list[Token]) -> tuple[tuple[str, str], ...]:
    """Reads `as forms`, or `import field, label as caption with context`."""
    words = [token.text for token in takewhile(lambda token: not token.among("with", "without"), tokens)]
    if words[:1] == ["as"]:
        return ((words[-1], ""),)
    imported = [part.split() for part in " ".join(words[1:]).split(",")]
    return tuple([(part[-1], part[0]) for part in imported if part])
