"""The ways in which Rust code is in use with no edge to it."""

import re
from itertools import takewhile

from graphify.model import ids
from graphify.model.usage import CHARACTER, SLASH_COMMENT, Declaration, Packaging, Usage

_BLOCK = re.compile(r"\s*(pub\S* )?(unsafe )?(impl|trait)\b")


def _attributes(lines: list[str], number: int) -> list[str]:
    """Returns the attributes on the lines above the one with this number."""
    above = (line.strip() for line in reversed(lines[: number - 1]))
    return list(takewhile(lambda line: line.startswith("#[") or line == ")]", filter(None, above)))


def _is_public(declaration: Declaration) -> bool:
    node, lines = declaration
    if "pub" in declaration.modifiers or node.kind != "method":
        return "pub" in declaration.modifiers
    # The methods of a trait are as public as the trait.
    blocks = (line for line in reversed(lines[: node.first_line]) if _BLOCK.match(line))
    return "pub trait" in next(blocks, "")


def _is_needed(declaration: Declaration) -> bool:
    node, lines = declaration
    return (
        " as " in ids.qualified_name(node.id)
        or node.label.startswith("_")
        or "extern" in declaration.modifiers
        or any("dead_code" in each or "unused" in each for each in _attributes(lines, node.first_line))
    )


USAGE = Usage(
    comment=SLASH_COMMENT,
    string=rf'\bb?r(?P<hashes>#*)"(?s:.*?)"(?P=hashes)|"(?>(?:[^"\\]++|\\(?s:.))*)"|{CHARACTER}',
    is_public=_is_public,
    is_needed=_is_needed,
    # A trait's methods stand in an `impl` of their own.
    may_override=lambda declaration: False,
    alternatives="folder",
    packaging=Packaging(
        manifests=("Cargo.toml",),
        published=r"(?m)^(documentation|keywords|categories)\s*=\s*[\"\[]",
        private=r"(?m)^publish\s*=\s*false",
        internal=r"(^|/)(src/bin/|src/main\.rs|build\.rs)",
    ),
)
