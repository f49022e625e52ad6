"""Reads what coverage.py measured: its SQLite data file, or the report of `coverage json --show-contexts`."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import msgspec

from graphify.model.errors import GraphifyError
from graphify.model.text import decode

# For each file as coverage.py names it, and each context, the lines that ran. Bit `n` stands for line `n`.
Measured = dict[str, dict[str, int]]

# The schema of every release since coverage.py 5.0.
_SCHEMA = 7
_SQLITE = b"SQLite format 3\0"
_MOST_LINES = 10_000_000
_ROWS = "SELECT path, context, {} JOIN file ON file.id = file_id JOIN context ON context.id = context_id"


class _ReportedFile(msgspec.Struct):
    # The contexts of each line. They are there only with `--show-contexts`.
    contexts: dict[int, list[str]] | None = None


class _Report(msgspec.Struct):
    meta: dict[str, object]
    files: dict[str, _ReportedFile]


def read_coverage(name: str) -> Measured:
    """Reads the file that the user named, and never writes to it."""
    try:
        with open(name, "rb") as file:
            start = file.read(len(_SQLITE))
            return _read_database(name) if start == _SQLITE else _read_report(name, start + file.read())
    except OSError as error:
        parts = any(Path(name).parent.glob(".coverage.*"))
        way_out = "run `coverage combine` first" if parts else "give the path of coverage.py's data file"
        raise GraphifyError(f"cannot read {name}: {error.strerror}; {way_out}") from None


def _read_database(name: str) -> Measured:
    measured: Measured = defaultdict(lambda: defaultdict(int))
    try:
        with closing(sqlite3.connect(f"{Path(name).absolute().as_uri()}?mode=ro", uri=True)) as database:
            ((schema,),) = database.execute("SELECT version FROM coverage_schema")
            if schema != _SCHEMA:
                raise GraphifyError(
                    f"{name} has coverage.py's schema {schema}, and graphify reads schema {_SCHEMA}; "
                    "import the report of `coverage json --show-contexts` instead"
                )
            # A file that was watched is listed even if nothing in it ran.
            for (path,) in database.execute("SELECT path FROM file"):
                measured[str(path)][""] = 0
            for path, context, bits in database.execute(_ROWS.format("numbits FROM line_bits")):
                measured[str(path)][str(context)] |= int.from_bytes(bits, "little")
            for path, context, *ends in database.execute(_ROWS.format("fromno, tono FROM arc")):
                measured[str(path)][str(context)] |= _bit(ends[0]) | _bit(ends[1])
    except (sqlite3.Error, TypeError, ValueError) as error:
        raise GraphifyError(f"{name} is damaged, or is not coverage.py's data ({error})") from None
    return measured


def _read_report(name: str, data: bytes) -> Measured:
    measured: Measured = defaultdict(lambda: defaultdict(int))
    try:
        for path, file in msgspec.json.decode(decode(data), type=_Report).files.items():
            if file.contexts is None:
                raise GraphifyError(f"{name} has no contexts; write it with `coverage json --show-contexts`")
            measured[path][""] = 0
            for line, contexts in file.contexts.items():
                for context in contexts:
                    measured[path][context] |= _bit(line)
    except (msgspec.MsgspecError, RecursionError, ValueError) as error:
        raise GraphifyError(
            f"{name} is neither coverage.py's data file nor its JSON report ({error})"
        ) from None
    return measured


def _bit(line: int) -> int:
    """Returns the bit of a line. A branch into or out of a function has a negative end, which is no line."""
    if line > _MOST_LINES:
        raise ValueError(f"it names line {line}")
    return 1 << line if line > 0 else 0
