"""The facts of one template."""

import re
from collections.abc import Iterator

from msgspec import msgpack

from graphify.languages.templates import inclusions
from graphify.languages.templates.records import MACRO, Body, Load, Use
from graphify.languages.templates.scanning import Element, Token, elements
from graphify.model.errors import Skip
from graphify.model.facts import Definition, Facts
from graphify.model.frameworks import TEMPLATE, TEMPLATE_ATTRIBUTE
from graphify.model.settings import Limits
from graphify.model.text import line_count
from graphify.toolkit.fingerprint import digest

# The marks of Go and Helm, Handlebars, Thymeleaf, Angular, and ERB, EJS and JSP.
_OTHER_SYNTAX = re.compile(
    r"\{\{-? *(?:\.\w|(?:define|template|include) +\"|end *-?\}\})|\{\{[#/>] *\w"
    r"|\s(?:xmlns:th|th:[a-z]+|\*ng[A-Z]\w+)=|<%[=@]"
)
_DOTTED_NAME = re.compile(r"[^\W\d]\w*+(?>(?:\.\w++)*)")
_KEYWORDS = ("and", "elif", "else", "if", "in", "is", "not", "or")
_NOWHERE = Token("sign", "", 0)


def extract(source: bytes, limits: Limits) -> Facts:
    text = source.decode()
    if "{%" not in text and _OTHER_SYNTAX.search(text):
        raise Skip("a template in another syntax than Django's and Jinja's")
    reader = _Reader(text)
    for element in elements(text):
        reader.read(element)
    reader.body.macros = list(reader.macros)
    return Facts(
        definitions=list(reader.macros.values()),
        interface={MACRO + name: msgpack.encode(True) for name in reader.macros},
        body=msgpack.encode(reader.body),
        declares=(TEMPLATE, *[TEMPLATE_ATTRIBUTE + name for name in sorted(reader.attributes)]),
        end_line=line_count(source),
        fingerprint=reader.fingerprint(),
    )


class _Reader:
    """Collects the macros, uses and attribute names of a template, one element at a time."""

    def __init__(self, text: str) -> None:
        self.body = Body()
        self.macros: dict[str, Definition] = {}
        self.attributes: set[str] = set()
        self._text = text
        # The macros that have not ended yet, each with its start. Only the outermost is a definition.
        self._open: list[tuple[Definition, int]] = []
        self._outside: list[str] = []
        self._last_macro_end = 0

    def fingerprint(self) -> str:
        """Returns a hash of the text outside the macros."""
        return digest("".join([*self._outside, self._text[self._last_macro_end :]]).encode())

    def read(self, element: Element) -> None:
        tokens = element.tokens
        if element.kind == "tag" and tokens[0].among("macro") and tokens[1:]:
            self._start_macro(element)
            tokens = tokens[2:]
        elif element.kind == "tag":
            self._read_tag(element)
            tokens = tokens[1:]
        self.body.uses += _uses(tokens, self._holder)
        self.attributes.update(_attributes(tokens))

    @property
    def _holder(self) -> str:
        return self._open[0][0].name if self._open else ""

    def _read_tag(self, element: Element) -> None:
        tag, *rest = element.tokens
        if tag.among(*inclusions.TAGS):
            self.body.inclusions.append(inclusions.read_inclusion(element.tokens, self._holder))
        elif tag.among("load"):
            self.body.loads += _loads(element.text.split()[1:], tag.line)
        elif tag.among("endmacro") and self._open:
            self._end_macro(element)
        elif tag.among("filter") and rest:
            self.body.uses.append(Use("filter", rest[0].text, tag.line, self._holder))
        else:
            self.body.uses.append(Use("tag", tag.text, tag.line, self._holder, _first_string(rest)))

    def _start_macro(self, element: Element) -> None:
        _, name, line = element.tokens[1]
        macro = Definition(name, name, "function", line, line, signature=" ".join(element.text.split()))
        if not self._open:
            macro = self.macros.setdefault(name, macro)
        self._open.append((macro, element.start))

    def _end_macro(self, element: Element) -> None:
        macro, start = self._open.pop()
        if not self._open and not macro.fingerprint:
            macro.end_line = element.tokens[0].line
            macro.fingerprint = digest(self._text[start : element.end].encode())
            self._outside.append(self._text[self._last_macro_end : start].strip())
            self._last_macro_end = element.end


def _loads(words: list[str], line: int) -> list[Load]:
    if len(words) > 2 and words[-2] == "from":
        return [Load(words[-1], line, tuple(words[:-2]))]
    return [Load(word, line) for word in words]


def _uses(tokens: list[Token], holder: str) -> Iterator[Use]:
    """Yields the filters, tests and calls among the tokens."""
    padded = [_NOWHERE, _NOWHERE, *tokens, _NOWHERE]
    for at, token in enumerate(tokens):
        if token.kind != "word" or token.among(*_KEYWORDS):
            continue
        earlier, before, _, after = padded[at : at + 4]
        if before.among("|"):
            yield Use("filter", token.text, token.line, holder)
        elif before.among("is") or (before.among("not") and earlier.among("is")):
            yield Use("test", token.text, token.line, holder)
        elif after.among("("):
            name = f"{earlier.text}.{token.text}" if before.among(".") else token.text
            yield Use("call", name, token.line, holder, _first_string(tokens[at + 2 : at + 4]))


def _first_string(arguments: list[Token]) -> str:
    first, following = [*arguments[:2], _NOWHERE, _NOWHERE][:2]
    return first.text if first.kind == "string" and not following.among("|", "~", "+", "%", ".") else ""


def _attributes(tokens: list[Token]) -> Iterator[str]:
    """Yields the names after a dot, and those in strings, as in `map(attribute="total")`."""
    for before, token in zip([_NOWHERE, *tokens], tokens, strict=False):
        is_name = token.kind == "string" or (token.kind == "word" and before.among("."))
        if is_name and _DOTTED_NAME.fullmatch(token.text):
            yield from token.text.split(".")
