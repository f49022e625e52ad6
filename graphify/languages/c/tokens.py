"""The words and signs of a declaration, as the search for macros reads them before the parser does."""

from typing import NamedTuple

PRIMITIVES = frozenset(b"void char short int long float double signed unsigned bool auto _Complex".split())
QUALIFIERS = frozenset(
    b"""static extern inline const volatile restrict register typedef virtual explicit constexpr consteval
    constinit mutable friend typename thread_local _Thread_local _Atomic _Noreturn class struct union enum
    noexcept override final""".split()
)


class Token(NamedTuple):
    """A word or sign. The token of an opening bracket extends past the closing one."""

    text: bytes
    start: int
    end: int

    @property
    def is_word(self) -> bool:
        return self.text[:1].isalpha() or self.text[:1] == b"_"


def is_access(word: bytes) -> bool:
    return word in (b"public", b"private", b"protected")


def continues(name: Token, token: Token) -> bool:
    """Tells whether a token is the next part of a qualified name."""
    return name.text.endswith((b"::", b"~")) or (token.text == b"::" and name.text not in PRIMITIVES)


def until(tokens: list[Token], stops: tuple[bytes, ...]) -> list[Token]:
    return tokens[: next((at for at, token in enumerate(tokens) if token.text in stops), len(tokens))]


def without_angles(tokens: list[Token]) -> list[Token]:
    """Returns the tokens without `template` and whatever is in angle brackets."""
    kept, depth = [], 0
    for token in tokens:
        depth += token.text == b"<"
        if not depth and token.text != b"template":
            kept.append(token)
        depth -= bool(depth) and token.text == b">"
    return kept
