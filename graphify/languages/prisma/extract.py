"""The facts of one Prisma schema. Its grammar has one declaration on each line."""

import re
from collections.abc import Iterator

from msgspec import msgpack

from graphify.languages.prisma.records import Block, Body, Field, key_of
from graphify.model.facts import Definition, Facts
from graphify.model.frameworks import USES
from graphify.model.settings import Limits
from graphify.toolkit.statement_outline import StatementOutline

_STRING = r'"(?>(?:[^"\\\n]++|\\.)*)"'
_COMMENT_OR_STRING = re.compile(r'"(?>(?:[^"\\\n]++|\\.)*)"?|//.*|/\*(?s:.*?)(?:\*/|\Z)')
_HEADER = re.compile(r"(model|view|enum|type|generator|datasource)\s++([\w-]++)\s*+\{\s*+(\}?)")
_FIELD = re.compile(r"(\w++)(?:\s++(\w++))?")
_MAX_SIGNATURE = 300


def _without_comment(found: re.Match[str]) -> str:
    return found[0] if found[0].startswith('"') else "\n" * found[0].count("\n")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Yields the lines that have code, with their numbers. Brackets may hold line ends."""
    start, depth, parts = 0, 0, list[str]()
    for number, line in enumerate(_COMMENT_OR_STRING.sub(_without_comment, text).split("\n"), 1):
        if parts and (line.strip() == "}" or _HEADER.match(line)):
            yield start, " ".join(parts)
            depth, parts = 0, []
        if line := " ".join(line.split()):
            start = start if parts else number
            parts.append(line)
            bare = _COMMENT_OR_STRING.sub("", line)
            depth = max(0, depth + bare.count("(") - bare.count(")"))
            if not depth:
                yield start, " ".join(parts)
                parts = []
    if parts:
        yield start, " ".join(parts)


def _text_of(attribute: str, line: str) -> str:
    """Returns `a` for `@map("a")` and `@map(name: "a")`."""
    found = re.search(rf"(?<!@){attribute} ?\( ?(?:name ?: ?)?({_STRING})", line)
    return found[1][1:-1] if found else ""


def _names_in(argument: str, line: str) -> list[str]:
    found = re.search(rf"\b{argument} ?: ?\[([\w, ]*+)\]", line)
    return re.findall(r"\w+", found[1]) if found else []


class _Reader:
    def __init__(self) -> None:
        self.blocks: dict[str, Block] = {}
        self.outline = StatementOutline()
        self._open: Block | None = None

    def read(self, text: str) -> None:
        number = 0
        for number, line in _lines(text):
            if header := _HEADER.fullmatch(line):
                if self._open:
                    self.outline.note_error(number)
                self._start(header[1], header[2], number)
                line = header[3]
            if self._open is None:
                self.outline.note_error(number)
            elif line:
                self._add(self._open, line, number)
        if self._open:
            self.outline.note_error(number)

    def _start(self, keyword: str, name: str, number: int) -> None:
        is_setting = keyword in ("generator", "datasource") or name in self.blocks
        block = self._open = Block(keyword, "" if is_setting else name, [])
        if block.name:
            self.blocks[name] = block
            kind = "class" if block.has_table else "type"
            self._define(Definition(name, name, kind, number, number), f"{keyword} {name}")

    def _add(self, block: Block, line: str, number: int) -> None:
        if block.name:
            self.outline.definitions[block.name].end_line = number
        if line == "}":
            self._open = None
        elif not block.name or line.startswith("@@"):
            self.outline.add_statement(block.name, line)
            block.table = _text_of("@@map", line) or block.table
            block.schema = _text_of("@@schema", line) or block.schema
        elif (field := _FIELD.match(line)) and (field[2] or block.keyword == "enum"):
            keys = zip(_names_in("fields", line), _names_in("references", line), strict=False)
            block.fields.append(
                Field(field[1], field[2] or "", _text_of("@map", line) or field[1], tuple(keys))
            )
            name = f"{block.name}.{field[1]}"
            self._define(Definition(name, field[1], "variable", number, number, block.name), line)
        else:
            self.outline.note_error(number)

    def _define(self, definition: Definition, line: str) -> None:
        definition.signature = line[:_MAX_SIGNATURE]
        self.outline.define(definition, line)


def extract(source: bytes, limits: Limits) -> Facts:
    reader = _Reader()
    reader.read(source.decode())
    interface = {key_of(name): msgpack.encode(block) for name, block in reader.blocks.items()}
    lines = {name: definition.line for name, definition in reader.outline.definitions.items()}
    body = msgpack.encode(Body(list(reader.blocks.values()), lines))
    return reader.outline.facts(source, interface, body, (USES + "prisma", *interface))
