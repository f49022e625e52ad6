"""The facts of one `.proto` file, in proto2, proto3 or an edition."""

import re
from typing import NamedTuple

from msgspec import msgpack

from graphify.model.errors import Skip
from graphify.model.facts import Definition, Facts
from graphify.model.settings import Limits
from graphify.toolkit.statement_outline import StatementOutline

from .records import EVERY_FILE, HEADER, NAMES, RPCS, TYPE, Body, Header, Names, TypeUse, qualified
from .statements import Statement, statements

# These match a statement's tokens, joined by spaces.
_BLOCK = re.compile(r"(message|enum|service|oneof|extend) ([\w.]++)").fullmatch
_GROUP = re.compile(r"(?:(?:optional|required|repeated) )?group (\w++) =").match
_RPC = re.compile(r"rpc (\w++) \( (?:stream )?([\w.]++) \) returns \( (?:stream )?([\w.]++) \)").fullmatch
_FIELD = re.compile(
    r"(?:(?:optional|required|repeated) )?(?:map < \w++ , ([\w.]++) >|([\w.]++)) (\w++) = "
).match
_VALUE = re.compile(r"(\w++) = ").match
_SPACE_TO_DROP = re.compile(r"(?<=[(<\[-]) | (?=[)>\],])|(?<=^map) |(?<=\w)(?<!returns) (?=\()")
_PLAIN = ("syntax", "edition", "option", "reserved", "extensions")
_SCALAR = re.compile(r"double|float|bool|string|bytes|([su]?int|s?fixed)(32|64)").fullmatch
_MAX_SIGNATURE = 300
# The limit of protoc.
_MAX_NESTING = 32


class _Block(NamedTuple):
    keyword: str
    # The name of the definition that its statements belong to. A `oneof` has that of its message.
    owner: str


class _Reader:
    def __init__(self) -> None:
        self.header, self.names, self.body = Header(), Names(), Body()
        self.rpcs: dict[str, list[str]] = {}
        self.outline = StatementOutline()
        self._blocks = [_Block("file", "")]

    def read(self, text: str) -> None:
        for statement in statements(text):
            if statement.end == "{":
                self._blocks.append(self._open(statement))
            elif statement.tokens and not (self._add(statement) and statement.end == ";"):
                self.outline.note_error(statement.line)
            if len(self._blocks) > 2 * _MAX_NESTING:
                raise Skip("nested deeper than protoc allows")
            if owner := self._blocks[-1].owner:
                self.outline.definitions[owner].end_line = statement.end_line
            if statement.end == "}" and len(self._blocks) > 1:
                self._blocks.pop()
            elif statement.end == "}":
                self.outline.note_error(statement.end_line)
        if len(self._blocks) > 1:
            self.outline.note_error(text.rstrip().count("\n") + 1)

    def _open(self, statement: Statement) -> _Block:
        text, around = " ".join(statement.tokens), self._blocks[-1]
        if around.keyword == "service" and (rpc := self._rpc(statement)):
            return _Block("rpc", rpc)
        found, group = _BLOCK(text.removeprefix("export ").removeprefix("local ")), _GROUP(text)
        keyword, label = found.groups() if found else ("message", group[1]) if group else ("", "")
        if keyword in ("message", "enum", "service"):
            name = self._define(statement, label, "class" if keyword == "message" else "type")
            (self.names.services if keyword == "service" else self.names.types).append(name)
            return _Block(keyword, name)
        if keyword == "extend":
            self.body.uses.append(TypeUse(around.owner, around.owner, label, statement.line))
        elif not keyword:
            self.outline.note_error(statement.line)
        self.outline.add_statement(around.owner, text)
        return _Block(keyword, around.owner)

    def _add(self, statement: Statement) -> bool:
        """Reads a statement that has no block, and tells whether it made sense."""
        tokens, block = statement.tokens, self._blocks[-1]
        text = " ".join(tokens)
        if block.keyword == "service" and self._rpc(statement):
            return True
        if block.keyword == "enum" and (value := _VALUE(text)):
            self.body.members.append((self._define(statement, value[1], "variable"), statement.line))
            return True
        if (
            block.keyword in ("message", "oneof", "extend")
            and tokens[0] != "option"
            and (field := _FIELD(text))
        ):
            name = self._define(statement, field[3], "variable")
            self.body.members.append((name, statement.line))
            self._use(name, field[1] or field[2], statement.line)
            return True
        self.outline.add_statement(block.owner, text)
        return (block.keyword == "file" and self._file_statement(statement)) or tokens[0] in _PLAIN

    def _file_statement(self, statement: Statement) -> bool:
        match statement.tokens:
            case ["package", name]:
                self.header.package = self.body.package = name
            case ["import", *modifiers, path]:
                self.body.imports.append((path.strip("\"'"), statement.line))
                if modifiers == ["public"]:
                    self.header.public_imports.append(path.strip("\"'"))
            case ["option", name, "=", value]:
                self.header.options[name] = value.strip("\"'")
            case _:
                return False
        return True

    def _rpc(self, statement: Statement) -> str:
        """Defines an rpc and returns its name, if the statement is one."""
        if not (found := _RPC(" ".join(statement.tokens))):
            return ""
        name = self._define(statement, found[1], "method")
        self.rpcs.setdefault(self._blocks[-1].owner, []).append(found[1])
        self.body.rpcs.append(name)
        self._use(name, found[2], statement.line)
        self._use(name, found[3], statement.line)
        return name

    def _use(self, source: str, type_name: str, line: int) -> None:
        if not _SCALAR(type_name):
            self.body.uses.append(TypeUse(source, self._blocks[-1].owner, type_name, line))

    def _define(self, statement: Statement, label: str, kind: str) -> str:
        parent, text = self._blocks[-1].owner, " ".join(statement.tokens)
        name = qualified(parent, label)
        definition = Definition(name, label, kind, statement.line, statement.end_line, parent)
        definition.signature = _SPACE_TO_DROP.sub("", text[:_MAX_SIGNATURE])
        definition.doc = statement.doc[:_MAX_SIGNATURE]
        self.outline.define(definition, text)
        return name


def extract(source: bytes, limits: Limits) -> Facts:
    reader = _Reader()
    reader.read(source.decode())
    entries: dict[str, object] = {HEADER: reader.header, NAMES: reader.names}
    entries |= {TYPE + name: True for name in reader.names.types}
    entries |= {RPCS + name: rpcs for name, rpcs in reader.rpcs.items()}
    interface = {key: msgpack.encode(entry) for key, entry in entries.items()}
    return reader.outline.facts(source, interface, msgpack.encode(reader.body), (EVERY_FILE,))
