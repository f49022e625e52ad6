"""Blanks the macros that stand in and between declarations, such as `API` in `API int open(void);`.

They are defined in other files, so they are recognised by their spelling and by being one word too many.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from graphify.toolkit.rewriting import bracket_ends

from .directives import Preprocessed
from .statement_macros import mend_statements
from .tokens import PRIMITIVES, QUALIFIERS, Token, continues, is_access, until, without_angles

_TOKEN = re.compile(rb'[\w$\x80-\xff]+|"[^"]*"|::|->|\S')
_MACRO = re.compile(rb"_*[A-Z][A-Z0-9_]+|__\w+|_[A-Z]\w*_|\w+_(?:API|EXPORTS?|Export|IMPORT|DECL|DLL|PUBLIC)")
# Among several macros, those with these words are the least likely to be the type.
_SPECIFIER_WORDS = re.compile(
    rb"API|EXPORT|EXTERN|IMPORT|PUBLIC|CALL|INLINE|DECL|ATTR|NORETURN|CONSTEXPR|STATIC|^__"
)
_FUNCTION_POINTER = re.compile(rb"\([\w\s]*\*\s*\w+\s*\)\s*\(")
_ATTRIBUTES = (b"__attribute__", b"__declspec", b"alignas", b"_Alignas", b"__asm__", b"__asm")
_QT_LABELS = (b"slots", b"signals", b"Q_SLOTS", b"Q_SIGNALS")
_TAGS = (b"class", b"struct", b"union", b"enum")
# The parser reads this in place of a head such as `TEST(Shop, Adds)`.
_STAND_IN = b"A B()"


class _Body(NamedTuple):
    """The body of a namespace or type that is being scanned."""

    # The name of the type. It is empty for a namespace.
    name: bytes
    start: int


class BlankedMacros(NamedTuple):
    """What the extractor must know of the macros that the parser does not see."""

    # Maps the offset of each function body whose head is a macro to the offset of that head.
    heads: dict[int, int]
    # The offsets of the bodies of types in which a macro may declare members.
    open_bodies: set[int]
    # The start and the end of each function body.
    function_bodies: list[tuple[int, int]]


def blank_macros(file: Preprocessed) -> BlankedMacros:
    """Blanks the macros that would keep a file from parsing, in its declarations and in its functions."""
    scanner = _Scanner(file)
    scanner.scan()
    mend_statements(file, scanner.bracket_ends, scanner.function_bodies)
    return BlankedMacros(scanner.heads, scanner.open_bodies, scanner.function_bodies)


class _Scanner:
    """Splits the code outside functions into statements, and blanks the macros in each."""

    def __init__(self, file: Preprocessed) -> None:
        self._file = file
        self._code = bytes(file.code)
        self._around = [_Body(b"", -1)]
        self.bracket_ends = bracket_ends(self._code)
        self.function_bodies: list[tuple[int, int]] = []
        self.heads: dict[int, int] = {}
        self.open_bodies: set[int] = set()

    def _token_from(self, start: int) -> Token | None:
        match = _TOKEN.search(self._code, start)
        if match is None:
            return None
        end = self.bracket_ends.get(match.start(), match.end())
        return Token(match[0], match.start(), end)

    def scan(self) -> None:
        statement: list[Token] = []
        offset = 0
        while token := self._token_from(offset):
            offset = token.end
            if self._code.startswith(b"[[", token.start):
                continue
            if (
                token.text == b":"
                and statement
                and statement[-1].text in _QT_LABELS
                and self._is_label(statement)
            ):
                is_alone = not (len(statement) > 1 and is_access(statement[-2].text))
                self._file.blank(statement.pop().start, token.end if is_alone else token.start)
                if is_alone:
                    continue
            is_label = token.text == b":" and statement and is_access(statement[-1].text)
            if token.text == b"{":
                if (name := self._name_of_body(statement)) is not None:
                    self._around.append(_Body(name, token.start))
                    offset, statement = token.start + 1, []
                else:
                    statement = self._skip_body(statement, token)
            elif token.text == b"}" or is_label:
                self._blank_if_all_macros(statement[: -1 if is_label else None])
                statement = []
                if token.text == b"}" and len(self._around) > 1 and self._around.pop().name:
                    # The type that ends here is the type of any declarators that follow.
                    statement = [Token(b"int", offset, offset)]
            elif token.text == b";":
                self._blank_in_declaration(statement, token)
                statement = []
            else:
                statement.append(token)
        self._blank_if_all_macros(statement)

    def _skip_body(self, head: list[Token], body: Token) -> list[Token]:
        """Deals with a body that holds no declarations.

        Returns the tokens that stand for it in its statement.
        """
        texts = [token.text for token in head]
        if b"enum" in texts and b"(" not in texts[-1:]:
            # A macro in place of an enumerator lists several.
            for macro in re.compile(rb"[{,]\s*(\w+)\s*(?=\()").finditer(self._code, body.start, body.end):
                self._file.blank(macro.start(1), self.bracket_ends.get(macro.end(), macro.end()))
            for macro in re.compile(rb"\b[A-Z]\w*(?=[ \t]*\n\s*\w)").finditer(
                self._code, body.start, body.end
            ):
                self._file.blank(*macro.span())
            return [Token(b"int", body.end, body.end)]
        self._blank_in_declaration(head, body)
        if b"(" in texts:
            self.function_bodies.append((body.start, body.end))
        # A value or a member's initialiser does not end the statement.
        after = self._token_from(body.end)
        if after and after.text in (b",", b"{"):
            return [Token(b"=", body.end, body.end), body._replace(text=b"(")]
        return []

    def _is_label(self, statement: list[Token]) -> bool:
        """Tells whether the last word is a label, and not a bit field as in `int slots : 3`."""
        return all(is_access(each.text) or self._is_macro(each) for each in statement[-2:-1])

    def _is_macro(self, token: Token) -> bool:
        return (
            bool(_MACRO.fullmatch(token.text))
            and token.text != self._around[-1].name
            and not self._code.startswith(b"<", token.end)
        )

    def _blank(self, token: Token) -> None:
        self._file.blank(token.start, token.end)

    def _blank_if_all_macros(self, tokens: list[Token]) -> None:
        """Blanks tokens that belong to no declaration, if they are all macros."""
        if tokens and all(
            self._is_macro(each) or each.text == b"(" or each.text.isupper() for each in tokens
        ):
            self._file.blank(tokens[0].start, tokens[-1].end)
            self.open_bodies.add(self._around[-1].start)

    def _name_of_body(self, tokens: list[Token]) -> bytes | None:
        """Returns the name of the type whose body follows: empty for a namespace, None for code or values."""
        texts = [token.text for token in tokens]
        if b"namespace" in texts:
            at = texts.index(b"namespace")
            self._blank_if_all_macros([each for each in tokens[:at] if each.text != b"inline"])
            if texts[at + 2 : at + 3] not in ([], [b"::"]):
                self._blank_if_all_macros(tokens[at + 2 :])
            return b""
        if texts[-2:-1] == [b"extern"]:
            self._blank_if_all_macros(tokens[:-2])
            return b""
        tokens = without_angles(tokens)
        tag = next((at for at, token in enumerate(tokens) if token.text in _TAGS), None)
        if tag is None:
            return None
        rest = self._join_tokens(until(tokens[tag + 1 :], (b":",)))
        names = [each for each in rest if each.text not in QUALIFIERS]
        if not all(each.is_word and self._code[each.end - 1] != ord(")") for each in names[-1:]):
            if not names[-1].text.startswith(b"__"):
                return None
            names.append(Token(b"?", 0, 0))
        is_class = tokens[tag].text == b"class" or b":" in texts
        if len(names) > 1 and self._is_macro(names[-1]) and not self._is_macro(names[-2]) and is_class:
            # It stands for `final`.
            self._blank(names.pop())
        if not all(map(self._is_macro, names[:-1])):
            return None
        for macro in names[:-1]:
            self._blank(macro)
        self._blank_if_all_macros(
            [each for each in tokens[:tag] if each.text not in (*QUALIFIERS, b"template")]
        )
        if tokens[tag].text == b"enum":
            return None
        return names[-1].text if names else b"?"

    def _join_tokens(self, tokens: list[Token]) -> list[Token]:
        """Joins each macro with its arguments, and the parts of each qualified name."""
        folded: list[Token] = []
        for token in tokens:
            last = folded[-1] if folded else None
            takes_arguments = last and (self._is_macro(last) or last.text in (b"alignas", b"decltype"))
            if last and token.text == b"(" and takes_arguments and self._code[last.end - 1] != ord(")"):
                folded[-1] = last._replace(end=token.end)
            elif last and last.is_word and last.text not in QUALIFIERS and continues(last, token):
                folded[-1] = Token(last.text + token.text, last.start, token.end)
            else:
                folded.append(token)
        return folded

    def _blank_in_declaration(self, statement: list[Token], end: Token) -> None:
        if not any(map(self._is_macro, statement)):
            return
        statement = self._blank_before_keyword(statement)
        if self._blank_around_operator(statement):
            return
        tokens = self._join_tokens(
            until(without_angles(statement), (b"=", b":", b",", b"->", b"operator", b"using"))
        )
        if not tokens:
            return
        if all(map(self._is_macro, tokens)) and self._blank_whole_statement(tokens, end):
            return
        for attribute in [each for each in tokens if each.text in _ATTRIBUTES]:
            self._blank(attribute)
            tokens.remove(attribute)
        head = until(tokens, (b"(", b"["))
        tail = tokens[len(head) :]
        for token in tail:
            if self._is_macro(token):
                self._blank(token)
        # In `T (*f)(int)` and in `T operator+`, the name is yet to come.
        is_pointer = bool(tail and _FUNCTION_POINTER.match(self._code, tail[0].start))
        is_unnamed = is_pointer or any(each.text == b"operator" for each in statement)
        # Only a constructor has initialisers.
        has_initializers = any(one.text == b"(" and other.text == b":" for one, other in pairwise(statement))
        self._blank_extra_words(head, not is_unnamed, bool(tail), has_initializers)

    def _blank_around_operator(self, statement: list[Token]) -> bool:
        """Blanks the macros after an operator's parameters. Returns True if it is a conversion."""
        before = until(statement, (b"operator", b"="))
        rest = statement[len(before) :]
        if len(rest) < 2 or rest[0].text != b"operator":
            return False
        tail = until(rest[len(until(rest, (b"(",))) :], (b"->", b"requires", b"="))
        is_conversion = rest[1].is_word and rest[1].text not in (b"new", b"delete", b"co_await")
        for token in (
            *self._join_tokens(without_angles(before) if is_conversion else []),
            *self._join_tokens(tail),
        ):
            if self._is_macro(token):
                self._blank(token)
        return is_conversion

    def _blank_before_keyword(self, statement: list[Token]) -> list[Token]:
        """Blanks the macros in `BEGIN_NAMESPACE class Name;`, and returns the tokens after them."""
        at = next(
            (at for at, each in enumerate(statement) if not (self._is_macro(each) or each.text == b"(")), 0
        )
        if at and statement[at].text in (*_TAGS, b"template", b"using", b"typedef"):
            self._blank_if_all_macros(statement[:at])
            return statement[at:]
        return statement

    def _blank_whole_statement(self, tokens: list[Token], end: Token) -> bool:
        """Blanks a statement of nothing but macros. Returns False if they may be a type and a name."""
        last = tokens[-1]
        opening = self._code.find(b"(", last.start, last.end)
        follows_word = len(tokens) > 1 and self._code[tokens[-2].end - 1] != ord(")")
        if follows_word and (len(tokens) == 2 or end.text == b"{"):
            return False
        if opening >= 0 and re.match(rb"\(\s*\w+[\s*][\w\s*]*+\(", self._code[opening : last.end]):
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
            self.open_bodies.add(self._around[-1].start)
        return True

    def _blank_extra_words(
        self, head: list[Token], has_name: bool, ends_in_name: bool, has_initializers: bool
    ) -> None:
        """Blanks macros until only a type is left, and a name if the head has one."""
        words = [each for each in head if each.is_word and each.text not in QUALIFIERS]
        named = [each for each in words if each.text not in PRIMITIVES]
        # Primitive words make one type together. A type is needed, and perhaps a name.
        excess = len(named) + (len(named) < len(words)) - (2 if has_name else 1)
        is_constructor = ends_in_name and (has_initializers or self._is_constructor(words))
        if [each.text for each in head[:1]] == [b"class"] or is_constructor:
            excess += 1
        macros = [each for each in named if self._is_macro(each)]
        last = words[-1] if words and has_name else None
        # The last word is the name, unless it trails one as in `int count GUARDED_BY(lock)`.
        trails = len(words) > 2 and words[-2] in named and words[-2] not in macros and not ends_in_name
        if last in macros and not (
            trails and (words[0] not in macros or self._code[last.end - 1] == ord(")"))
        ):
            macros.remove(last)
        macros.sort(key=lambda each: (each != last, not _SPECIFIER_WORDS.search(each.text)))
        for position, macro in enumerate(macros):
            if position < excess:
                self._blank(macro)
                if self._code[macro.end : macro.end + 1] == b"\n":
                    self.open_bodies.add(self._around[-1].start)
            elif macro != last:
                self._file.blank(macro.start + len(macro.text), macro.end)

    def _is_constructor(self, words: list[Token]) -> bool:
        parts = words[-1].text.replace(b"~", b"").split(b"::") if words else [b"?"]
        return parts[-1] == (parts[-2] if len(parts) > 1 else self._around[-1].name)
