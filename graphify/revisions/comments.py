"""Finds the comments that silence a finding of `check`, such as `# graphify: ignore[placeholder]`."""

import re
from collections.abc import Iterator

from msgspec import Struct

from graphify.unseen.code import CodeText, CodeTexts

_DIRECTIVE = re.compile(r"(?<![\w`])graphify:\s*ignore\b(?:\s*\[([^\]\n]*)\]?)?")
# What may stand between a comment and the line that it is about: a decorator, an attribute or a return type.
_IN_BETWEEN = re.compile(
    r"\s*+(@[\w.]+(\(.*\))?|#?\[[^\]]*\]|(static|inline|template|void|int)\b[^;(){}=]*+)?\s*"
)


class SilencingComment(Struct, frozen=True):
    # The path as `ids.source_file` spells it.
    file: str
    # The lines that it covers.
    line: int
    end_line: int
    # The kinds of finding, as written. With none, it covers every kind.
    kinds: tuple[str, ...] = ()


def silencing_comments(sources: CodeTexts) -> list[SilencingComment]:
    return [comment for file in sources if b"graphify:" in file.data for comment in _comments_in(file)]


def _comments_in(file: CodeText) -> Iterator[SilencingComment]:
    for comment in file.comments():
        if found := _DIRECTIVE.search(comment[0]):
            line = end = file.text.count("\n", 0, comment.start() + found.start()) + 1
            # Markup wraps a comment in braces.
            while end < len(file.lines) and _IN_BETWEEN.fullmatch(file.lines[end - 1].replace("{ }", "")):
                end += 1
            kinds = (re.sub(r"[ -]", "_", kind.strip()) for kind in (found[1] or "").split(","))
            yield SilencingComment(file.node.file, line, end, tuple(filter(None, kinds)))
