"""Takes the preprocessor's lines out of a source, and leaves every other byte where it was.

Which symbols are defined differs from build to build, so all branches of an `#if` are kept where each is
a run of whole statements or members. Otherwise they could not be parsed together, and one is kept.
"""

import re
from typing import NamedTuple

from graphify.toolkit.fingerprint import Span
from graphify.toolkit.rewriting import blank

LEXEMES = (
    rb'(//[^\n]*|/\*[\s\S]*?(?:\*/|\Z))|(?P<raw>"{3,}+)[\s\S]*?(?:(?P=raw)|\Z)|@\$?"(?>(?:[^"]++|"")*)"|'
    rb'"(?>(?:\\.|[^"\\\n]++)*)"|' + rb"'(?:\\.[0-9a-fA-F]*|[^'\\\n]{1,4})'"
)
_DIRECTIVE = rb"(?m:^)[ \t]*#[ \t]*(?P<word>[a-z]*)(?P<rest>[^\n]*)"


class _Branch(NamedTuple):
    condition: bytes
    start: int
    end: int = 0


def resolve(source: bytes) -> tuple[bytes, list[Span]]:
    """Returns the source to parse, and the stretches taken out of it that bear on its meaning."""
    if not re.search(rb"(?m)^[ \t]*#", source):
        return source, []
    # `code` lacks comments and strings too, so that its brackets can be counted.
    kept, code = bytearray(source), bytearray(source)
    removed: list[Span] = []
    groups: list[list[_Branch]] = []
    for match in re.finditer(LEXEMES + b"|" + _DIRECTIVE, source):
        blank(code, *match.span())
        word = match["word"]
        if word is None:
            continue
        blank(kept, *match.span())
        if word in (b"if", b"elif", b"else", b"endif", b"define", b"undef"):
            removed.append((match.start(), match.start("rest") + len(match["rest"].partition(b"//")[0])))
        if word == b"if":
            groups.append([])
        elif groups and word in (b"elif", b"else", b"endif"):
            groups[-1][-1] = groups[-1][-1]._replace(end=match.start())
        if groups and word in (b"if", b"elif", b"else"):
            groups[-1].append(_Branch(match["rest"].partition(b"//")[0].strip(), match.end()))
        elif groups and word == b"endif":
            for branch in _dropped(groups.pop(), code):
                removed.append((branch.start, branch.end))
                blank(kept, *removed[-1])
                blank(code, *removed[-1])
    return bytes(kept), removed


def _dropped(branches: list[_Branch], code: bytearray) -> list[_Branch]:
    """Returns the branches of one `#if` that are left out of the parse."""
    live = [branch for branch in branches if branch.condition != b"false"]
    if live and live[0].condition == b"true":
        live = live[:1]
    if len(live) > 1:
        before = branches[0].start
        while before and code[before - 1] in b" \t\n":
            before -= 1
        is_between = not before or code[before - 1] in b";{}:"
        if not (is_between and all(_is_whole(code[each.start : each.end].strip()) for each in live)):
            # Symbols mostly name what newer frameworks have, so a branch that needs one is preferred.
            live = [next((each for each in live if not each.condition.startswith(b"!")), live[0])]
    return [branch for branch in branches if branch not in live]


def _is_whole(code: bytearray) -> bool:
    """Tells whether the code is a run of whole statements or members."""
    is_balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    is_continuation = re.match(rb"(?:else|catch|finally)\b", code)
    return not code or (is_balanced and code[-1] in b";}" and not is_continuation)
