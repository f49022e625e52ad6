"""Collects the definitions of a schema language that is read statement by statement, with no syntax tree."""

from graphify.model.facts import Definition, Facts
from graphify.model.text import line_count
from graphify.toolkit.fingerprint import digest


class StatementOutline:
    """The definitions of one file, each with the text of its own statements, and its first syntax error."""

    def __init__(self) -> None:
        self.definitions: dict[str, Definition] = {}
        # The statements of each definition, and under "" those of the rest of the file.
        self._statements: dict[str, list[str]] = {"": []}
        self._diagnostic = ""

    def define(self, definition: Definition, statement: str) -> None:
        """Adds a definition. Of two with one name the first stays, and has the statements of both."""
        self.definitions.setdefault(definition.name, definition)
        self.add_statement(definition.name, statement)

    def add_statement(self, owner: str, statement: str) -> None:
        """Counts a statement, without its comments and layout, towards the fingerprint of its owner."""
        self._statements.setdefault(owner, []).append(statement)

    def note_error(self, line: int) -> None:
        self._diagnostic = self._diagnostic or f"syntax error at line {line}"

    def facts(
        self, source: bytes, interface: dict[str, bytes], body: bytes, declares: tuple[str, ...]
    ) -> Facts:
        """Returns the file's facts, once all its statements are read."""
        for name, definition in self.definitions.items():
            definition.fingerprint = self._fingerprint(name)
        return Facts(
            definitions=list(self.definitions.values()),
            interface=interface,
            body=body,
            declares=declares,
            end_line=line_count(source),
            fingerprint=self._fingerprint(""),
            diagnostic=self._diagnostic,
        )

    def _fingerprint(self, owner: str) -> str:
        return digest("\n".join(self._statements[owner]).encode())
