"""Adds our server to the end of a TOML file and removes it, leaving every other line alone."""

import json
import re
import tomllib
from contextlib import suppress
from typing import Any

from msgspec import Struct

from graphify.setup.text_edits import (
    BYTE_ORDER_MARK,
    SERVER_NAME,
    Insertion,
    NotUnderstood,
    Presence,
    as_last_paragraph,
    without_paragraph,
)

# The two keys of our table, also after a formatter has sorted, aligned or wrapped them.
_KEYS = r"""(?:\s*+(?:command *= *(?:"(?:[^"\\]|\\.)*"|'[^']*')|args *= *\[[^\]#]*\])){2}(?=\r?\n|\Z)"""


class TomlServer(Struct, frozen=True, tag="toml"):
    """Our table in the table of servers, which the client keeps under `key`."""

    key: str
    command: str
    arguments: tuple[str, ...]

    def presence(self, text: str) -> Presence:
        entry = self._parse(text)[self.key].get(SERVER_NAME)
        if entry is None:
            return "absent"
        return "same" if entry == self._entry() and self.removed(text, "") != text else "different"

    def insertion(self, text: str) -> Insertion:
        # These JSON strings and arrays are TOML too.
        keys = [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in self._entry().items()]
        insertion = as_last_paragraph(text, [self._header(), *keys])
        try:
            self._parse(text + insertion.text)
        except NotUnderstood:
            raise NotUnderstood(
                f"has {self.key} as an inline table, which cannot be extended; use [{self.key}.NAME] tables"
            ) from None
        return insertion

    def removed(self, text: str, inserted: str) -> str:
        """Returns the text without our table, or as it is if that cannot be cut out with nothing else."""
        expected = self._parse(text)
        del expected[self.key][SERVER_NAME]
        for table in re.finditer(re.escape(self._header()) + _KEYS, text):
            rest = without_paragraph(text, *table.span())
            with suppress(NotUnderstood):
                if self._parse(rest) == expected:
                    return rest
        return text

    def _header(self) -> str:
        return f"[{self.key}.{SERVER_NAME}]"

    def _entry(self) -> dict[str, object]:
        return {"command": self.command, "args": list(self.arguments)}

    def _parse(self, text: str) -> dict[str, Any]:
        try:
            document = tomllib.loads(text.removeprefix(BYTE_ORDER_MARK), parse_float=str)
            # A table that is nested too deeply to be printed cannot be compared either.
            repr(document)
        except (ValueError, RecursionError) as error:
            raise NotUnderstood(f"is not valid TOML: {error}") from None
        if not isinstance(document.setdefault(self.key, {}), dict):
            raise NotUnderstood(f"has an {self.key} that is not a table")
        return document
