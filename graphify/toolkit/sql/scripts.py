"""Reads the SQL of one file. sqlglot is slow, so it is imported late and given only what matters."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

from graphify.model import ids
from graphify.model.cuts import note_cut
from graphify.toolkit.sql import routines, splitting
from graphify.toolkit.sql.records import (
    DEFINES_COLUMN,
    DEFINES_SCHEMA,
    HOLE,
    OPEN,
    Alteration,
    Origin,
    Shape,
    Statement,
    Use,
)

# How much of one file is parsed, not counting the rows of a dump. Each attempt at a statement counts.
MAX_PARSED_CHARACTERS = 300_000
_MAX_BRACKETS = 60
_SHORT_CHARACTERS = 200
_MAX_ROWS_CHARACTERS = 2000
# In these dialects a backslash escapes a quote inside a string.
_BACKSLASH_DIALECTS = (
    "mysql",
    "bigquery",
    "clickhouse",
    "databricks",
    "hive",
    "snowflake",
    "spark",
    "spark2",
)

_KINDS = r"(?:table|view|schema)\b"
_MODIFIERS = r"(?:(?:or|replace|alter|temp\w*|global|local|unlogged|materialized|recursive|external|virtual|secure|transient|definer\S*|algorithm\S*|sql|security|invoker)\s+){0,20}"  # noqa: E501
# Matches the start of a statement that may read or write a table, or change the schema.
STATEMENT = (
    r"(?is)[\s(]*(?:select\b|with\b|(?:insert|replace)\b.{0,20}?\b(?:into|overwrite)\b|update\s.*?\bset\b"
    rf"|delete\b.{{0,40}}?\bfrom\b|merge\s+into\b|truncate\s|rename\s+table\b|(?:create|drop|alter)\s+{_MODIFIERS}{_KINDS})"
)
_NAME = r"""(?:[\w$.]|"[^"]+"|`[^`]+`|\[[^\]]+\])+"""
_DEFINITION = rf"(?i)\b(?:create|alter)\s+{_MODIFIERS}(?:table|view)\s+(?:if\s+(?:not\s+)?exists\s+)?(?:only\s+)?({_NAME})"  # noqa: E501
_NOT_A_COLUMN = (
    r"(?:constraint|primary|foreign|unique|index|key|check|default|not\s+null|generated|identity)\b"
)
_ALTERS_COLUMNS = rf"(?i)\b(?:(?:add|drop|rename)\s+(?!\s|{_NOT_A_COLUMN})|(?:modify|change|type|as)\s|alter\s+column\s+\S+\s+(?!set|drop|add))"  # noqa: E501
_NAMES_TABLE = rf"""(?i)\b(?:from|join|into|update|table|view|using)\s+(?:\(|["`\[]?[^\W{HOLE}])"""
_ROWS = r"(?is)((?:insert|replace)\b[^(]*?(?:\([^()]*\)\s*)?\bvalues)\s*\("
_FOREIGN_KEY = rf"(?i)\breferences\s+({_NAME})(?:\s*\(([^()]*)\))?"
_TRIGGER = rf"(?is)\A(?:create|alter)\b[^(;]{{0,120}}?\btrigger\b.{{1,1000}}?\bon\s+(?!database\b|all\b|schema\b)({_NAME})"  # noqa: E501
# The rows that a trigger is given, and the table that stands for none.
_NOT_TABLES = ("inserted", "deleted", "new", "old", "dual")
_MORE_THAN_ROWS = r"(?i)\b(?:select|returning|conflict|duplicate)\b"


class ScriptReader:
    """Reads all the SQL of one file, which shares temporary tables and a limit on what is parsed."""

    def __init__(self, dialect: str) -> None:
        self._dialect = dialect
        self._characters_left = MAX_PARSED_CHARACTERS
        self._temporary: dict[str, Shape] = {}
        # The parameters and variables of the routine being read.
        self._variables: set[str] = set()
        # Says which statement was the first to be left unread, and why.
        self.diagnostic = ""

    def read(self, text: str, line_at: Callable[[int], int]) -> Iterator[Statement]:
        """Yields the statements of a script. `line_at` gives the line of an offset in the text."""
        dialects = self._dialects(text)
        inserts: set[str] = set()
        repeated = ";"
        # Routines have a limit of their own, so that they cannot keep a table's definition from being read.
        inner = ScriptReader(self._dialect)
        for start, sql, in_routine in splitting.pieces(text, dialects[0] in _BACKSLASH_DIALECTS):
            if in_routine:
                yield from inner._routine(sql, dialects, _shifted(line_at, start))
                continue
            # A dump has a statement for each row, and they all say the same of the table.
            if len(text) > MAX_PARSED_CHARACTERS and sql.startswith(repeated):
                continue
            if rows := re.match(_ROWS, sql):
                repeated = rows[1]
                if len(sql) > _MAX_ROWS_CHARACTERS or not re.search(_MORE_THAN_ROWS, sql):
                    sql = f"{rows[1]} (0)"
                if sql in inserts:
                    continue
                inserts.add(sql)
            statement = self._statement(sql, dialects, _shifted(line_at, start))
            if keys := _foreign_keys(sql, _shifted(line_at, start)):
                statement = statement or Statement(line_at(start))
                statement.references = keys
            if statement:
                yield statement
        if inner._characters_left < 0:
            self.diagnostic = (
                self.diagnostic or f"only {MAX_PARSED_CHARACTERS:,} characters of routines are parsed"
            )

    def _routine(
        self, piece: str, dialects: tuple[str, ...], line_at: Callable[[int], int]
    ) -> Iterator[Statement]:
        """Yields what a piece of a routine reads and writes. It changes no schema until it is called."""
        if re.match(splitting.ROUTINE, piece):
            self._variables, self._temporary = set(), {}
        if trigger := re.match(_TRIGGER, splitting.masked(piece)):
            yield Statement(line_at(0), references=_named(trigger[1], [""], line_at(trigger.start(1))))
        if self._characters_left < 0:
            return
        piece = routines.unquoted(piece)
        self._variables |= routines.variables(piece)
        for start, sql in routines.statements(piece):
            is_parsed = self._characters_left >= 0 and re.search(_NAMES_TABLE + r"|\Atruncate", sql)
            if is_parsed and (found := self._parsed(sql, dialects, _shifted(line_at, start))):
                # A name with a table in front is a column, whatever is declared.
                variables = self._variables - set(re.findall(r"(?<!\bnew)(?<!\bold)\.(\w+)", sql.lower()))
                yield Statement(found.line, [use for use in found.uses if not _is_variable(use, variables)])

    def _dialects(self, text: str) -> tuple[str, ...]:
        """Returns the dialects to try on a script, the likeliest first."""
        if self._dialect:
            return (self._dialect,)
        if re.search(r"(?i)\b(?:from|join|table|view|into|update|exists)\s+`", text):
            return ("bigquery", "mysql") if re.search(r"`[\w-]+\.[\w.*-]+`", text) else ("mysql", "bigquery")
        if re.search(r"(?i)\b(?:from|join|table|view|into|update)\s+\[", text):
            return ("tsql", "sqlite")
        # Each dialect costs an import, and a short template fails more often for its holes than its dialect.
        common = ("postgres", "mysql", "sqlite")
        return (
            common
            if re.search(f"{HOLE}|%s", text) and len(text) < _SHORT_CHARACTERS
            else (*common, "snowflake", "bigquery", "tsql")
        )

    def _statement(
        self, text: str, dialects: tuple[str, ...], line_at: Callable[[int], int]
    ) -> Statement | None:
        """Returns what one statement does, or None if it concerns no table or column."""
        line, verb = line_at(0), text[:6].lower()
        if self._characters_left < 0 and self.diagnostic:
            note_cut("sql: characters parsed in one file")
            return (
                _not_understood(text, line)
                if verb.startswith("alter") and re.search(_ALTERS_COLUMNS, text)
                else None
            )
        if not re.match(STATEMENT, text):
            # A block of procedural code may alter tables.
            return _not_understood(text, line) if re.match(r"(?i)(?:do|if|begin|declare)\b", text) else None
        if verb.startswith("alter") and not re.search(_ALTERS_COLUMNS, text):
            return None
        if verb == "select" and not re.search(r"(?i)\b(?:from|as)\b", text):
            return None
        if verb == "rename":
            pairs = re.findall(rf"""(?i)(?<![\w$."`\]])({_NAME})\s+to\s+({_NAME})""", text)
            return Statement(
                line, [], [Alteration("rename", _table_name(a), line, to=_table_name(b)) for a, b in pairs]
            )
        statement = None if _names_nothing(text) else self._parsed(text, dialects, line_at)
        if statement is None and verb.lstrip("( \n").startswith(("sel", "wit")):
            return Statement(line, result=OPEN)
        return statement or _not_understood(text, line)

    def _parsed(
        self, text: str, dialects: tuple[str, ...], line_at: Callable[[int], int]
    ) -> Statement | None:
        """Parses a statement if the limits allow. If it cannot, it returns None and notes why."""
        self._characters_left -= len(text)
        if self._characters_left < 0:
            note_cut("sql: characters parsed in one file")
            reason = f"only {MAX_PARSED_CHARACTERS:,} characters of SQL are parsed; stopped"
        elif _bracket_depth(text) > _MAX_BRACKETS:
            note_cut("sql: depth of brackets")
            reason = "SQL nested too deeply"
        else:
            from graphify.toolkit.sql.parsing import parse

            if statement := parse(text, dialects, line_at, self._temporary):
                return statement
            self._characters_left -= max(len(text), _SHORT_CHARACTERS) * (len(dialects) - 1)
            reason = "SQL not understood"
        self.diagnostic = self.diagnostic or f"{reason} at line {line_at(0)}"
        return None


def schema_keys(statements: Iterable[Statement]) -> tuple[str, ...]:
    """Returns the keys for `Facts.declares` that say which columns the statements define."""
    keys = set()
    for statement in statements:
        for each in statement.alterations:
            keys.add(DEFINES_SCHEMA)
            names = [column.name for column in each.shape.columns]
            names += {"add_column": [each.column], "rename_column": [each.to]}.get(each.action, [])
            keys |= {DEFINES_COLUMN + ids.table(each.table, name).id for name in names}
    return tuple(sorted(keys))


def _foreign_keys(text: str, line_at: Callable[[int], int]) -> list[Use]:
    """Returns what the foreign keys of a statement refer to. They are found even if it cannot be parsed."""
    if not re.match(r"(?is)(?:create|alter)\b.*\breferences\b", text):
        return []
    keys = re.finditer(_FOREIGN_KEY, splitting.masked(text)) if re.match(_DEFINITION, text) else ()
    return [use for key in keys for use in _named(key[1], (key[2] or "").split(","), line_at(key.start(1)))]


def _named(table: str, columns: list[str], line: int) -> list[Use]:
    name = _table_name(table)
    written = [_table_name(column.strip()) for column in columns] if name and HOLE not in name else []
    return [Use((Origin("table", name),), column, line) for column in written if HOLE not in column]


def _is_variable(use: Use, variables: set[str]) -> bool:
    is_row = any(origin.name in _NOT_TABLES for origin in use.origins)
    return is_row or (use.column.lower() in variables and not use.writes)


def _shifted(line_at: Callable[[int], int], start: int) -> Callable[[int], int]:
    return lambda offset: line_at(start + offset)


def _names_nothing(text: str) -> bool:
    """Tells whether a template leaves all its tables and output columns to be filled in."""
    outputs = re.match(r"(?is)\s*select\b(.*?)\bfrom\b", text)
    if (outputs and not re.search(f"{HOLE}|%", outputs[1])) or not re.search(rf"{HOLE}|%[s(]", text):
        return False
    return not re.search(_NAMES_TABLE, text)


def _bracket_depth(text: str) -> int:
    if text.count("(") <= _MAX_BRACKETS:
        return 0
    return max(accumulate([1 if bracket == "(" else -1 for bracket in re.findall(r"[()]", text)]))


def _not_understood(text: str, line: int) -> Statement | None:
    """Returns a statement that marks as unknown each table that the unparsed text creates or alters."""
    names = [_table_name(name) for name in re.findall(_DEFINITION, text) if HOLE not in name]
    alterations = [Alteration("unknown", name, line) for name in dict.fromkeys(names) if name]
    return Statement(line, [], alterations) if alterations else None


def _table_name(name: str) -> str:
    """Returns a table's name in lower case, without quotes or the default schema."""
    return re.sub(r"^(?:public|dbo|main)\.(?=[^.]+$)", "", re.sub(r'["`\[\]]', "", name).lower())
