"""Adds our server to a JSON file and removes it, keeping the file's comments, commas and layout."""

import json
import re
from typing import NamedTuple

from msgspec import Struct

from graphify.setup.text_edits import (
    BYTE_ORDER_MARK,
    SERVER_NAME,
    Insertion,
    NotUnderstood,
    Presence,
    as_last_paragraph,
    newline_of,
)

_STRING = r'"(?>(?:[^"\\\r\n]++|\\.)*)"?'
_COMMENT = r"//[^\r\n]*|/\*(?s:.*?)\*/"
_UNCLOSED_COMMENT = r"/\*(?s:.*)"
_COMMENTS = re.compile(rf"\A{BYTE_ORDER_MARK}|{_COMMENT}|({_STRING}|{_UNCLOSED_COMMENT})")
_TRAILING_COMMAS = re.compile(rf",(?=\s*+[\]}}])|({_STRING})")
_REST_OF_LINE = re.compile(rf"(?>(?:[ \t]++|{_COMMENT})*)(?=[\r\n])")
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder()


class JsonServer(Struct, frozen=True, tag="json"):
    """Our entry in the object of servers, which the client keeps under `key`."""

    key: str
    command: str
    arguments: tuple[str, ...]

    def presence(self, text: str) -> Presence:
        document = _Document(text)
        servers = self._servers(document)
        entry = servers and document.members(servers.value_start).get(SERVER_NAME)
        if not entry:
            return "absent"
        return "same" if entry.value == self._entry() and not document.has_comment(entry) else "different"

    def insertion(self, text: str) -> Insertion:
        document = _Document(text)
        ours = {SERVER_NAME: self._entry()}
        if document.start is None:
            return as_last_paragraph(text, ["{", *_indented(_lines(self.key, ours, "  "), "  "), "}"])
        if servers := self._servers(document):
            return document.as_first_member(servers.value_start, SERVER_NAME, self._entry())
        return document.as_first_member(document.start, self.key, ours)

    def removed(self, text: str, inserted: str) -> str:
        """Returns the text without our entry, nor the objects that were `inserted` only to hold it."""
        document = _Document(text)
        servers = self._servers(document)
        assert servers and document.start is not None
        is_alone = servers.value == {SERVER_NAME: self._entry()} and not document.has_comment(servers)
        if not (is_alone and f'"{self.key}"' in inserted):
            return document.without_member(servers.value_start, SERVER_NAME)
        rest = document.without_member(document.start, self.key)
        return "" if rest.strip() == "{}" and inserted.startswith("{") else rest

    def _entry(self) -> dict[str, object]:
        return {"type": "stdio", "command": self.command, "args": list(self.arguments)}

    def _servers(self, document: "_Document") -> "_Member | None":
        servers = None if document.start is None else document.members(document.start).get(self.key)
        if servers and not isinstance(servers.value, dict):
            raise NotUnderstood(f'has a "{self.key}" that is not an object')
        return servers


class _Member(NamedTuple):
    start: int
    value_start: int
    end: int
    value: object


class _Document:
    """A JSON text that may have comments and trailing commas. Those are blanked, so offsets stay true."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._uncommented = _COMMENTS.sub(_blanked, text)
        self._strict = _TRAILING_COMMAS.sub(_blanked, self._uncommented)
        # The offset of the outermost object, if the text has more than comments.
        self.start = self._skip_space(0) if self._strict.strip() else None
        try:
            if self.start is not None and not isinstance(json.loads(self._strict), dict):
                raise NotUnderstood("does not hold a JSON object")
        except (ValueError, RecursionError) as error:
            raise NotUnderstood(f"is not valid JSON: {error}") from None

    def members(self, brace: int) -> dict[str, _Member]:
        """Returns the members of the object that opens at an offset. Of two namesakes, the last counts."""
        found = {}
        at = self._skip_space(brace + 1)
        while self._strict[at] != "}":
            name, name_end = _DECODER.raw_decode(self._strict, at)
            value_start = self._skip_space(self._skip_space(name_end) + 1)
            value, end = _DECODER.raw_decode(self._strict, value_start)
            found[name] = _Member(at, value_start, end, value)
            at = self._skip_space(end)
            if self._strict[at] == ",":
                at = self._skip_space(at + 1)
        return found

    def has_comment(self, member: _Member) -> bool:
        return self._text[member.start : member.end] != self._uncommented[member.start : member.end]

    def as_first_member(self, brace: int, name: str, value: object) -> Insertion:
        """Adds a member to an object. It goes first, where no other line needs a new comma."""
        first = self._skip_space(brace + 1)
        is_empty = self._strict[first] == "}"
        line_end = _REST_OF_LINE.match(self._text, brace + 1)
        if not (line_end or is_empty):
            return Insertion(first, f"{json.dumps(name)}: {json.dumps(value)}, ")
        newline, outer = newline_of(self._text), self._indent_at(brace)
        indented_line = re.search(r'[\r\n]([ \t]+)"', self._strict)
        step = indented_line[1] if indented_line else "  "
        indent = outer + step if is_empty else self._indent_at(first)
        added = "".join(newline + line for line in _indented(_lines(name, value, step), indent))
        if line_end:
            return Insertion(line_end.end(), added if is_empty else added + ",")
        return Insertion(brace + 1, added + newline + outer)

    def without_member(self, brace: int, name: str) -> str:
        """Returns the text without one member of an object and its comma. Comments around it stay."""
        member = self.members(brace)[name]
        before, after = self._text[: member.start], self._text[member.end :]
        following = len(self._text) - len(self._uncommented[member.end :].lstrip())
        preceding = len(self._uncommented[: member.start].rstrip()) - 1
        if self._uncommented[following] == ",":
            after = self._text[member.end : following] + self._text[following + 1 :]
        elif preceding != brace:
            before = before[:preceding] + before[preceding + 1 :]
        after = after.lstrip(" \t")
        if not before[brace + 1 :].strip() and after.lstrip().startswith("}"):
            return before[: brace + 1] + after.lstrip()
        if after.startswith(("\r", "\n")):
            before = before.rstrip(" \t").removesuffix("\n").removesuffix("\r")
        return before + after

    def _skip_space(self, at: int) -> int:
        space = _SPACE.match(self._strict, at)
        return space.end() if space else at

    def _indent_at(self, at: int) -> str:
        line = self._text[max(self._text.rfind(end, 0, at) for end in "\r\n") + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]


def _blanked(match: re.Match[str]) -> str:
    """Keeps the first group, and turns any other match into spaces on the same lines."""
    return match[1] or re.sub(r"[^\r\n]", " ", match[0])


def _lines(name: str, value: object, step: str) -> list[str]:
    """Writes a member with one line for each member inside it. An array stays on its line."""
    if not isinstance(value, dict):
        return [f"{json.dumps(name)}: {json.dumps(value)}"]
    inner: list[str] = []
    for key, each in value.items():
        if inner:
            inner[-1] += ","
        inner += _lines(key, each, step)
    return [f"{json.dumps(name)}: {{", *_indented(inner, step), "}"]


def _indented(lines: list[str], indent: str) -> list[str]:
    return [indent + line for line in lines]
