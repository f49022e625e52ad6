"""Parses the expressions of templates. They look like JavaScript, but `|` is a pipe.

Only what decides a name's meaning or a value's type is kept. Each `at` is an offset in the template.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from html import unescape
from typing import NamedTuple, TypeAlias

from graphify.model.cuts import note_cut

_MAX_DEPTH = 200
_TOKEN = re.compile(
    r"""(?P<skip>\s++|//.*)|(?P<name>(?:[^\W\d]|[$#])[\w$]*+)|(?P<number>\.?\d[\w.]*+)"""
    r"""|(?P<string>'(?>(?:[^'\\]++|\\.)*)'|"(?>(?:[^"\\]++|\\.)*)")"""
    r"|(?P<sign>\?\.(?!\d)|\.\.\.|=>|[=!]==?|[<>]=|(?:&&|\|\||\?\?|\*\*|[-+*/%])=?|\S)"
)
_TEMPLATE_TEXT = re.compile(r"(?s)(?>(?:[^`$\\]++|\\.|\$(?!\{))*)")
_PATTERN = re.compile(r"(?>(?:[^/\\\[]++|\\.|\[(?>(?:[^\]\\]++|\\.)*)\])+)/\w*")
_ARROW = re.compile(r"(?:([\w$]++)|\(([\w$,\s]*+)\))\s*+=>")
_ENTITIES = re.compile(r"(?:&(?:amp|lt|gt|quot|apos|#39);)+")
_LITERALS = ("true", "false", "null", "undefined")
_PREFIXES = ("!", "-", "+", "typeof", "void")
_ALTERNATIVES = ("||", "??")
_ARITHMETIC = ("+", "-", "*", "/", "%", "**")
_OPERATORS = (*_ARITHMETIC, "==", "===", "!=", "!==", "<", ">", "<=", ">=", "in", "instanceof")
_ASSIGNMENTS = ("=", *[f"{sign}=" for sign in (*_ARITHMETIC, *_ALTERNATIVES, "&&")])


class Name(NamedTuple):
    text: str
    at: int


class Read(NamedTuple):
    """`owner.name`, or `owner["name"]`."""

    owner: Expression
    name: str
    at: int


class Keyed(NamedTuple):
    owner: Expression
    key: Expression


class Call(NamedTuple):
    callee: Expression
    arguments: list[Expression]
    spreads: bool = False


class Piped(NamedTuple):
    name: str
    at: int
    # The value before the `|` comes first.
    arguments: list[Expression]


class Operation(NamedTuple):
    """Has the value of one of its `results`. With none it is a primitive, as a literal is."""

    operands: list[Expression]
    results: list[Expression]


class ArrayLiteral(NamedTuple):
    items: list[Expression]
    spread: list[Expression]


class ObjectLiteral(NamedTuple):
    # A spread has no key.
    entries: list[tuple[str, Expression]]


class Arrow(NamedTuple):
    parameters: list[str]
    body: Expression


class String(NamedTuple):
    text: str
    at: int


Expression: TypeAlias = (
    Name | Read | Keyed | Call | Piped | Operation | ArrayLiteral | ObjectLiteral | Arrow | String
)


class Malformed(Exception):
    """The text is no expression, and the compiler would refuse it too."""


class Parser:
    """Reads one text, which starts at `offset` in its template. `token` is the next one to be taken."""

    def __init__(self, text: str, offset: int) -> None:
        self._text = _ENTITIES.sub(lambda found: unescape(found[0]).rjust(len(found[0])), text)
        self._offset = offset
        self._depth = self._start = self._end = 0
        self.token = self.kind = ""
        self.take()

    @property
    def at(self) -> int:
        return self._offset + self._start

    def take(self) -> str:
        """Returns the token, and moves to the next. At the end that is empty."""
        taken = self.token
        while (found := _TOKEN.match(self._text, self._end)) and found.lastgroup == "skip":
            self._end = found.end()
        self._start, self._end = found.span() if found else (self._end, self._end)
        self.token, self.kind = (found[0], found.lastgroup or "") if found else ("", "")
        return taken

    def accept(self, *tokens: str) -> bool:
        return self.token in tokens and bool(self.take())

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise Malformed

    def name(self) -> Name:
        if self.kind != "name":
            raise Malformed
        at = self.at
        return Name(self.take(), at)

    def statements(self) -> Expression:
        """Reads the whole text: one expression, or several with `;` between them."""
        found = []
        while self.token:
            if not self.accept(";"):
                found.append(self.expression())
                if self.token not in (";", ""):
                    raise Malformed
        return Operation(found[:-1], found[-1:])

    def expression(self) -> Expression:
        outer = self._descend()
        value = self._conditional()
        while self.accept("|"):
            self._descend()
            name, arguments = self.name(), [value]
            while self.accept(":"):
                arguments.append(self._conditional())
            value = Piped(name.text, name.at, arguments)
        self._depth = outer
        return value

    def _descend(self) -> int:
        """Counts one more level, and returns the depth to go back to."""
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            note_cut("angular: depth of an expression")
            raise Malformed
        return self._depth - 1

    def _conditional(self) -> Expression:
        options = self._series(self._conjunction, _ALTERNATIVES)
        value = options[0] if len(options) == 1 else Operation([], options)
        if self.accept(*_ASSIGNMENTS):
            return Operation([value], [self.expression()])
        if not self.accept("?"):
            return value
        then = self.expression()
        self.expect(":")
        return Operation([value], [then, self.expression()])

    def _conjunction(self) -> Expression:
        parts = self._series(self._arithmetic, ("&&",))
        return parts[0] if len(parts) == 1 else Operation(parts[:-1], parts[-1:])

    def _arithmetic(self) -> Expression:
        parts = self._series(self._prefixed, _OPERATORS)
        return parts[0] if len(parts) == 1 else Operation(parts, [])

    def _series(self, read: Callable[[], Expression], separators: tuple[str, ...]) -> list[Expression]:
        parts = [read()]
        while self.accept(*separators):
            parts.append(read())
        return parts

    def _prefixed(self) -> Expression:
        has_prefix = self.token in _PREFIXES
        while self.token in _PREFIXES:
            self.take()
        value = self._postfixed()
        return Operation([value], []) if has_prefix else value

    def _postfixed(self) -> Expression:
        outer, value = self._depth, self._primary()
        while self.token in (".", "?.", "[", "(", "!", "`"):
            self._descend()
            if self.token == "`":
                value = Call(value, [self._template()], spreads=True)
            elif self.accept("("):
                items, spread = self._list(")")
                value = Call(value, [*items, *spread], bool(spread))
            elif self.accept("["):
                key = self.expression()
                self.expect("]")
                value = Read(value, *key) if isinstance(key, String) else Keyed(value, key)
            elif self.take() != "!" and self.token not in ("(", "["):
                value = Read(value, *self.name())
        self._depth = outer
        return value

    def _primary(self) -> Expression:
        at = self.at
        if arrow := _ARROW.match(self._text, self._start):
            self._continue_at(arrow.end())
            return Arrow(re.findall(r"[\w$]+", arrow[0]), self.expression())
        if self.kind == "string":
            return String(self.take()[1:-1], at)
        if self.kind == "number" or self.token in _LITERALS:
            self.take()
            return Operation([], [])
        if self.token == "`":
            return self._template()
        if self.token.startswith("/") and (pattern := _PATTERN.match(self._text, self._start + 1)):
            self._continue_at(pattern.end())
            return Operation([], [])
        if self.accept("["):
            return ArrayLiteral(*self._list("]"))
        if self.accept("{"):
            return self._object()
        if not self.accept("("):
            return self.name()
        inner = self.expression()
        self.expect(")")
        return inner

    def _continue_at(self, position: int) -> None:
        self._end = position
        self.take()

    def _list(self, closing: str) -> tuple[list[Expression], list[Expression]]:
        """Returns the plain items, and those that are spread."""
        items: list[Expression] = []
        spread: list[Expression] = []
        while not self.accept(closing):
            (spread if self.accept("...") else items).append(self.expression())
            if self.token != closing:
                self.expect(",")
        return items, spread

    def _object(self) -> Expression:
        entries: list[tuple[str, Expression]] = []
        while not self.accept("}"):
            if self.accept("..."):
                entries.append(("", self.expression()))
            else:
                key = Name(self.token.strip("'\""), self.at)
                self.take()
                entries.append((key.text, self.expression() if self.accept(":") else key))
            if self.token != "}":
                self.expect(",")
        return ObjectLiteral(entries)

    def _template(self) -> Expression:
        """Reads a template literal. The token is its opening quote."""
        parts: list[Expression] = []
        while (text := _TEMPLATE_TEXT.match(self._text, self._end)) and self._text.startswith(
            "${", text.end()
        ):
            self._continue_at(text.end() + len("${"))
            parts.append(self.expression())
            if self.token != "}":
                raise Malformed
        if not (text and self._text.startswith("`", text.end())):
            raise Malformed
        self._continue_at(text.end() + 1)
        return Operation(parts, [])
