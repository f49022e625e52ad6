"""Reads the preprocessor's lines, and blanks them for the parser. Every byte keeps its offset.

No condition is evaluated but a literal 0 or 1. All branches are kept where they make sense one after the
other, and otherwise the first.
"""

import re
from typing import NamedTuple

from graphify.toolkit.rewriting import blank, emptied

from .records import Include

# A comment, which alone has a group 1, or a literal. A quote after a digit separates digits.
# Each choice starts with a plain character, outside any group, which makes the search several times faster.
LEXEMES = (
    rb"/(/(?>(?:[^\n\\]++|\\\n?)*)|\*(?s:.*?)(?:\*/|\Z))"
    rb'|R"(?P<fence>[^\s()\\"]{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z)'
    rb'|"(?>(?:[^"\\\n]++|\\(?s:.))*)"'
    rb"|'(?<![0-9a-fA-F]')(?:\\.|[^'\\\n]){1,10}'"
)
# The number of bytes before an `#if` in which a `do` is looked for.
_LOOK_BACK = 500
_REST_OF_LINE = rb"(?>(?:[^\n\\]++|\\(?:[ \t]*\n)?)*)"
_DIRECTIVE = rb"(?m)^[ \t]*#[ \t]*(\w*)(%b)" % _REST_OF_LINE
_INCLUDE = re.compile(rb'\s*(?:"([^"\n]+)"|<([^>\n]+)>)')
_DEFINE = re.compile(rb"(?s)\s*([A-Za-z_]\w*)(?:\(([^)]*)\))?(.*)")
# Syntax that only C++ has.
_CPP = (
    rb"\bnamespace\s+[\w{]|\btemplate\s*<|\bclass(?>(?:\s++\w++){1,20})\s*+[{:;]|\w::[\w~]"
    rb"|\b(?:public|private|protected)\s*:"
    rb"|\b(?:virtual|constexpr|using)\s+\w|\boperator\s*[-+=<(\[]|\bconst\s+\w+\s*&|\)\s*const\s*[;{]"
    rb"|\bstruct\s+\w+\s*:\s*[A-Za-z]|~\w+\(\)\s*[;{]|[(,]\s*\w+&\s+\w+\s*[,)]"
    rb"|\bstruct\s+\w+\s*\{(?:[^{}]{0,2000};)?\s*[\w\s]{1,80}[\s*]\w+\([^()*][^()]*\)\s*\{"
    rb"|\bstruct\s+\w+\s*\{(?:[^{}]{0,2000};)?\s*\w[\w ]{0,80}[ *]+[a-z]\w*\((?:[^()*][^()]*)?\)\s*[;{]"
)


class Macro(NamedTuple):
    """A `#define`, with its offsets."""

    name: str
    # The parameters are None if the macro has no brackets.
    parameters: tuple[str, ...] | None
    start: int
    body_start: int
    end: int


class _Branch(NamedTuple):
    """One branch of an `#if`."""

    start: int
    # Whether it is known to be left out, or known to be taken.
    never: bool
    always: bool
    is_for_cpp: bool


class Preprocessed:
    """A source with its directives blanked, and the includes and macros that they held."""

    def __init__(self, source: bytes) -> None:
        # The text that the parser reads.
        self.text = bytearray(source)
        # The same text with its comments blanked and its literals emptied, for searching.
        self.code = bytearray(emptied(source, LEXEMES))
        # Each include comes with its offset.
        self.includes: list[tuple[Include, int]] = []
        self.macros: list[Macro] = []
        # A copy of `code` that keeps the directives, for reading the bodies of macros.
        self.bare = bytes(self.code)
        self._source = source
        self._groups: list[list[_Branch]] = []
        self._for_cpp: list[tuple[int, int]] = []
        done = 0
        for directive in re.finditer(_DIRECTIVE, self.bare):
            if directive.start() >= done:
                done = self._read(directive)

    def blank(self, start: int, end: int) -> None:
        """Replaces a stretch of text by spaces, and keeps its line breaks."""
        blank(self.text, start, end)
        blank(self.code, start, end)

    def looks_like_cpp(self) -> bool:
        """Tells whether C++ is written outside the branches that test for `__cplusplus`."""
        code = self.code.copy()
        for start, end in self._for_cpp:
            blank(code, start, end)
        return re.search(rb"(?=\S)(?:%b)" % _CPP, code.strip()) is not None

    def _ends_of(self, start: int, end: int) -> tuple[int, int]:
        """Returns where a directive's code ends, and where its comments do. A comment may span lines."""
        code_end = end
        while self._source.find(b"/*", start, end) >= 0:
            comments = re.compile(LEXEMES).finditer(self._source, start, end)
            runs_on = any(each[0].startswith(b"/*") and not each[0].endswith(b"*/") for each in comments)
            closed = self._source.find(b"*/", end) if runs_on else -1
            if closed < 0 or not (rest := re.compile(_REST_OF_LINE).match(self.bare, closed + 2)):
                break
            start, end = rest.span()
            code_end = end if rest[0].strip() else code_end
        return code_end, end

    def _read(self, directive: re.Match[bytes]) -> int:
        """Reads and blanks one directive, and returns where it ends."""
        word, start = directive[1], directive.start()
        code_end, end = self._ends_of(start, directive.end())
        self.blank(start, end)
        if word in (b"if", b"ifdef", b"ifndef"):
            self._groups.append([])
        if self._groups and word.startswith((b"if", b"el")):
            condition = directive[2].strip()
            for_cpp = word != b"ifndef" and b"__cplusplus" in condition and b"!" not in condition
            self._groups[-1].append(_Branch(end, condition == b"0", condition == b"1", for_cpp))
        elif self._groups and word == b"endif":
            self._blank_unused_branches(self._groups.pop(), start)
        elif not any(group[-1].never for group in self._groups):
            self._record(directive, code_end)
        return end

    def _record(self, directive: re.Match[bytes], end: int) -> None:
        """Records an `#include` or a `#define`."""
        start = directive.start(2)
        if directive[1] in (b"include", b"include_next", b"import"):
            if named := _INCLUDE.match(self._source, start, end):
                name = (named[1] or named[2]).decode().replace("\\", "/")
                self.includes.append((Include(name, bool(named[1])), start))
        elif directive[1] == b"define" and (macro := _DEFINE.match(self.bare, start, end)):
            parameters = None if macro[2] is None else (*re.findall(r"\w*\.\.\.|\w+", macro[2].decode()),)
            self.macros.append(Macro(macro[1].decode(), parameters, directive.start(), macro.start(3), end))

    def _blank_unused_branches(self, branches: list[_Branch], end: int) -> None:
        """Blanks the branches of one `#if` that are never taken, or cannot follow an earlier one."""
        ends = [*(branch.start for branch in branches[1:]), end]
        is_settled = False
        if len(branches) > 1 and re.search(
            rb"\bdo$", self.code[max(branches[0].start - _LOOK_BACK, 0) : branches[0].start].rstrip()
        ):
            # Together the branches are more than the one statement that `do` takes.
            self.text[branches[0].start - 1], self.text[end] = b"{}"
        for branch, stop in zip(branches, ends, strict=True):
            if branch.is_for_cpp:
                self._for_cpp.append((branch.start, stop))
            if is_settled or branch.never:
                self.blank(branch.start, stop)
            elif stop != end:
                is_settled = branch.always or not _stands_alone(self.code[branch.start : stop].strip())


def _stands_alone(code: bytearray) -> bool:
    """Tells whether the code of a branch is complete enough for the next branch to follow it."""
    is_balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    if code.startswith((b"=", b":")) and not code.startswith(b"::"):
        # It ends a declaration that started before the `#if`.
        return False
    if code.startswith(b"{") and code.endswith(b"}") and b"," in code and b";" not in code:
        # It is the last item of a list.
        return False
    if not is_balanced or not code or code.endswith((b";", b"}", b",", b":", b"else", b"&&", b"||")):
        return is_balanced
    last = code[max(code.rfind(b";"), code.rfind(b"}")) + 1 :].lstrip()
    return re.match(rb"(?:if|[A-Z_0-9]+)\b", last) is not None
