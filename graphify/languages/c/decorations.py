"""Blanks the macros that stand in and between declarations, such as `API` in `API int open(void);`.

Their definitions are in other files, so they are told by their spelling and by being one word too many.
"""

import re
from typing import NamedTuple

from .directives import Preprocessed
from .statements import mend_statements

_TOKEN = re.compile(rb'[\w$\x80-\xff]+|"[^"]*"|::|->|\S')
_MACRO = re.compile(rb"_*[A-Z][A-Z0-9_]+|__\w+|_[A-Z]\w*_")
_TELLING = re.compile(rb"API|EXPORT|EXTERN|IMPORT|PUBLIC|CALL|INLINE|DECL|ATTR|NORETURN|CONSTEXPR|STATIC|^__")
_FUNCTION_POINTER = re.compile(rb"\([\w\s]*\*\s*\w+\s*\)\s*\(")
_ATTRIBUTES = (b"__attribute__", b"__declspec", b"alignas", b"_Alignas", b"__asm__", b"__asm")
_QT_LABELS = (b"slots", b"signals", b"Q_SLOTS", b"Q_SIGNALS")
_TAGS = (b"class", b"struct", b"union", b"enum")
_PRIMITIVES = frozenset(b"void char short int long float double signed unsigned bool auto _Complex".split())
_QUALIFIERS = frozenset(
    b"""static extern inline const volatile restrict register typedef virtual explicit constexpr consteval
    constinit mutable friend typename thread_local _Thread_local _Atomic _Noreturn class struct union enum
    noexcept override final""".split()
)
_CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}
# Stands for a head such as `TEST(Shop, Adds)`.
_STAND_IN = b"A B()"


class _Token(NamedTuple):
    """A word or sign. A bracket stands for all up to its partner."""

    text: bytes
    start: int
    end: int

    @property
    def is_word(self) -> bool:
        return self.text[:1].isalpha() or self.text[:1] == b"_"


class Decorations:
    def __init__(self, file: Preprocessed) -> None:
        self._file = file
        self._code = bytes(file.code)
        self._partners = _partners(self._code)
        # The functions whose head is a macro: by the offset of the body, where the head starts.
        self.heads: dict[int, int] = {}
        # The offsets of the bodies of types in which a macro may declare members.
        self.open_bodies: set[int] = set()
        # The name and the body's offset of each namespace and type that is being read.
        self._around: list[tuple[bytes, int]] = [(b"", -1)]
        self._bodies: list[tuple[int, int]] = []
        self._scan()
        mend_statements(file, self._partners, self._bodies)

    def _token_from(self, start: int) -> _Token | None:
        match = _TOKEN.search(self._code, start)
        if match is None:
            return None
        end = self._partners.get(match.start(), match.end())
        return _Token(match[0], match.start(), end)

    def _scan(self) -> None:
        statement: list[_Token] = []
        offset = 0
        while token := self._token_from(offset):
            offset = token.end
            if (
                token.text == b":"
                and statement
                and statement[-1].text in _QT_LABELS
                and self._is_label(statement)
            ):
                is_alone = not (len(statement) > 1 and _is_access(statement[-2].text))
                self._file.blank(statement.pop().start, token.end if is_alone else token.start)
                if is_alone:
                    continue
            is_label = token.text == b":" and statement and _is_access(statement[-1].text)
            if token.text == b"{":
                if (name := self._opened(statement)) is not None:
                    self._around.append((name, token.start))
                    offset, statement = token.start + 1, []
                else:
                    statement = self._block(statement, token)
            elif token.text == b"}" or is_label:
                self._leftovers(statement[: -1 if is_label else None])
                statement = []
                if token.text == b"}" and len(self._around) > 1 and self._around.pop()[0]:
                    statement = [_Token(b"int", offset, offset)]
            elif token.text == b";":
                self._declaration(statement, token)
                statement = []
            else:
                statement.append(token)
        self._leftovers(statement)

    def _block(self, head: list[_Token], body: _Token) -> list[_Token]:
        """Deals with a body that holds no declarations, and gives what stands for it in its statement."""
        texts = [token.text for token in head]
        if b"enum" in texts and b"(" not in texts[-1:]:
            # A macro in place of an enumerator lists several.
            for macro in re.compile(rb"[{,]\s*(\w+)\s*(?=\()").finditer(self._code, body.start, body.end):
                self._file.blank(macro.start(1), self._partners.get(macro.end(), macro.end()))
            for macro in re.compile(rb"\b[A-Z]\w*(?=[ \t]*\n\s*\w)").finditer(
                self._code, body.start, body.end
            ):
                self._file.blank(*macro.span())
            return [_Token(b"int", body.end, body.end)]
        self._declaration(head, body)
        if b"(" in texts:
            self._bodies.append((body.start, body.end))
        # A value or a member's initialiser does not end the statement.
        after = self._token_from(body.end)
        if after and after.text in (b",", b"{"):
            return [_Token(b"=", body.end, body.end), body._replace(text=b"(")]
        return []

    def _is_label(self, statement: list[_Token]) -> bool:
        """Whether the last word follows no type, as it would in `int slots : 3`."""
        return all(_is_access(each.text) or self._is_macro(each) for each in statement[-2:-1])

    def _is_macro(self, token: _Token) -> bool:
        return bool(_MACRO.fullmatch(token.text)) and token.text != self._around[-1][0]

    def _drop(self, token: _Token) -> None:
        self._file.blank(token.start, token.end)

    def _leftovers(self, tokens: list[_Token]) -> None:
        if tokens and all(
            self._is_macro(each) or each.text == b"(" or each.text.isupper() for each in tokens
        ):
            self._file.blank(tokens[0].start, tokens[-1].end)
            self.open_bodies.add(self._around[-1][1])

    def _opened(self, tokens: list[_Token]) -> bytes | None:
        """The name of the type whose body follows: empty for a namespace, None for code or values."""
        texts = [token.text for token in tokens]
        if b"namespace" in texts:
            self._leftovers([each for each in tokens[: texts.index(b"namespace")] if each.text != b"inline"])
            return b""
        if texts[-2:-1] == [b"extern"]:
            self._leftovers(tokens[:-2])
            return b""
        tokens = _without_angles(tokens)
        tag = next((at for at, token in enumerate(tokens) if token.text in _TAGS), None)
        if tag is None:
            return None
        rest = self._fold(_until(tokens[tag + 1 :], (b":",)))
        names = [each for each in rest if each.text not in _QUALIFIERS]
        if not all(each.is_word and self._code[each.end - 1] != ord(")") for each in names[-1:]):
            if not names[-1].text.startswith(b"__"):
                return None
            names.append(_Token(b"?", 0, 0))
        if not all(map(self._is_macro, names[:-1])):
            return None
        for macro in names[:-1]:
            self._drop(macro)
        self._leftovers([each for each in tokens[:tag] if each.text not in (*_QUALIFIERS, b"template")])
        if tokens[tag].text == b"enum":
            return None
        return names[-1].text if names else b"?"

    def _fold(self, tokens: list[_Token]) -> list[_Token]:
        """Joins each macro with its arguments, and the parts of each qualified name."""
        folded: list[_Token] = []
        for token in tokens:
            last = folded[-1] if folded else None
            if last and token.text == b"(" and self._is_macro(last) and self._code[last.end - 1] != ord(")"):
                folded[-1] = last._replace(end=token.end)
            elif last and last.is_word and last.text not in _QUALIFIERS and _continues(last, token):
                folded[-1] = _Token(last.text + token.text, last.start, token.end)
            else:
                folded.append(token)
        return folded

    def _declaration(self, statement: list[_Token], end: _Token) -> None:
        if not any(map(self._is_macro, statement)):
            return
        tokens = self._fold(
            _until(_without_angles(statement), (b"=", b":", b",", b"->", b"operator", b"using"))
        )
        if not tokens:
            return
        if all(map(self._is_macro, tokens)) and self._whole_macro(tokens, end):
            return
        for attribute in [each for each in tokens if each.text in _ATTRIBUTES]:
            self._drop(attribute)
            tokens.remove(attribute)
        head = _until(tokens, (b"(", b"["))
        tail = tokens[len(head) :]
        for token in tail:
            if self._is_macro(token):
                self._drop(token)
        # In `T (*f)(int)` and in `T operator+`, the name is yet to come.
        is_pointer = bool(tail and _FUNCTION_POINTER.match(self._code, tail[0].start))
        is_unnamed = is_pointer or any(each.text == b"operator" for each in statement)
        self._trim(head, 1 if is_unnamed else 2, bool(tail))

    def _whole_macro(self, tokens: list[_Token], end: _Token) -> bool:
        """Deals with a statement of nothing but macros, unless it may be a type and a name."""
        last = tokens[-1]
        opening = self._code.find(b"(", last.start, last.end)
        follows_word = len(tokens) > 1 and self._code[tokens[-2].end - 1] != ord(")")
        if follows_word and (len(tokens) == 2 or end.text == b"{"):
            return False
        if opening >= 0 and re.match(rb"\(\s*\w+[\s*]+[\w\s*]*\(", self._code[opening : last.end]):
            # It wraps a declaration.
            self._file.blank(tokens[0].start, opening + 1)
            self._file.blank(last.end - 1, last.end)
        elif (
            end.text == b"{"
            and opening >= 0
            and b"\n" not in self._code[last.start : last.start + len(_STAND_IN)]
        ):
            self._file.blank(tokens[0].start, last.end)
            if last.end - last.start >= len(_STAND_IN):
                self._file.text[last.start : last.start + len(_STAND_IN)] = _STAND_IN
                self.heads[end.start] = last.start
        elif end.text == b";":
            self._file.blank(tokens[0].start, end.end)
            self.open_bodies.add(self._around[-1][1])
        return True

    def _trim(self, head: list[_Token], wanted: int, ends_in_name: bool) -> None:
        """Drop macros until a type and a name are left."""
        words = [each for each in head if each.is_word and each.text not in _QUALIFIERS]
        named = [each for each in words if each.text not in _PRIMITIVES]
        excess = len(named) + (len(named) < len(words)) - wanted
        if [each.text for each in head[:1]] == [b"class"] or (ends_in_name and self._is_constructor(words)):
            excess += 1
        macros = [each for each in named if self._is_macro(each)]
        last = words[-1] if words and wanted == 2 else None
        # The last word is the name, unless it trails one as in `int count GUARDED_BY(lock)`.
        trails = len(words) > 2 and words[-2] in named and words[-2] not in macros and not ends_in_name
        if last in macros and not (
            trails and (words[0] not in macros or self._code[last.end - 1] == ord(")"))
        ):
            macros.remove(last)
        macros.sort(key=lambda each: (each != last, not _TELLING.search(each.text)))
        for position, macro in enumerate(macros):
            if position < excess:
                self._drop(macro)
                if self._code[macro.end : macro.end + 1] == b"\n":
                    self.open_bodies.add(self._around[-1][1])
            elif macro != last:
                self._file.blank(macro.start + len(macro.text), macro.end)

    def _is_constructor(self, words: list[_Token]) -> bool:
        parts = words[-1].text.replace(b"~", b"").split(b"::") if words else [b"?"]
        return parts[-1] == (parts[-2] if len(parts) > 1 else self._around[-1][0])


def _is_access(word: bytes) -> bool:
    return word in (b"public", b"private", b"protected")


def _continues(name: _Token, token: _Token) -> bool:
    return name.text.endswith((b"::", b"~")) or (token.text == b"::" and name.text not in _PRIMITIVES)


def _until(tokens: list[_Token], stops: tuple[bytes, ...]) -> list[_Token]:
    return tokens[: next((at for at, token in enumerate(tokens) if token.text in stops), len(tokens))]


def _without_angles(tokens: list[_Token]) -> list[_Token]:
    kept, depth = [], 0
    for token in tokens:
        depth += token.text == b"<"
        if not depth and token.text != b"template":
            kept.append(token)
        depth -= bool(depth) and token.text == b">"
    return kept


def _partners(code: bytes) -> dict[int, int]:
    """For each opening bracket that is closed, the offset after its partner."""
    partners: dict[int, int] = {}
    opened: dict[bytes, list[int]] = {closer: [] for closer in _CLOSERS.values()}
    for bracket in re.finditer(rb"[(){}\[\]]", code):
        if bracket[0] in _CLOSERS:
            opened[_CLOSERS[bracket[0]]].append(bracket.start())
        elif starts := opened[bracket[0]]:
            partners[starts.pop()] = bracket.end()
    return partners
