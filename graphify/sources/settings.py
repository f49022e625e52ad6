"""Reads the settings from `graphify.toml`, or else from `[tool.graphify]` in `pyproject.toml`."""

import codecs
import os
import re
from collections.abc import Callable
from typing import Any

from graphify.model import paths
from graphify.model.errors import GraphifyError
from graphify.model.settings import Limits, Settings

FILES = ("graphify.toml", "pyproject.toml")
FORMAT = 1

# The least and the most for each whole number. Deeper trees than this would overflow the C stack.
_NUMBERS = {
    "format": (1, FORMAT),
    "max_file_bytes": (1, 500_000_000),
    "max_average_line_bytes": (1, 500_000_000),
    "max_depth": (10, 5000),
    "cache_megabytes": (0, 1_000_000),
    "hook_timeout_seconds": (1, 1_000_000),
}
_SQL_DIALECTS = (
    "athena bigquery clickhouse databricks doris dremio drill druid duckdb dune exasol fabric hive "
    "materialize mysql oracle postgres presto redshift risingwave snowflake spark spark2 sqlite starrocks "
    "teradata trino tsql"
)
_FOLDER_LISTS = ("python_roots", "include_dirs")
_KEYS = {*Limits._fields, *Settings._fields, *_NUMBERS} - {"limits"}


def load_settings(root: str) -> Settings:
    def read(name: str) -> bytes | None:
        path = os.path.join(root, name)
        if not os.path.isfile(path):
            return None
        try:
            with open(path, "rb") as file:
                return file.read()
        except OSError as error:
            raise GraphifyError(f"cannot read the settings in {name}: {error.strerror}") from None

    own, shared = FILES
    if (data := read(own)) is not None:
        return _settings(_table(data, own), own)
    if (data := read(shared)) is not None and _has_our_table(data):
        tools = _table(data, shared).get("tool")
        return _settings(tools.get("graphify", {}) if isinstance(tools, dict) else {}, shared)
    return Settings()


def _has_our_table(data: bytes) -> bool:
    """Spares most projects the parse, and a failure while their `pyproject.toml` is half edited."""
    text = data.translate(None, b" \t\"'\0").replace(b"\r", b"\n")
    return b"tool.graphify" in text or (b"graphify" in text and (b"[tool]" in text or b"tool={" in text))


def _table(data: bytes, name: str) -> dict[str, Any]:
    import tomllib

    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        return tomllib.loads(data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n"))
    except (ValueError, RecursionError) as error:
        raise GraphifyError(f"{name} is not valid TOML: {error}") from None


def _settings(table: object, name: str) -> Settings:
    if not isinstance(table, dict):
        raise GraphifyError(f"{name}: tool.graphify must be a table")
    values = {key.replace("-", "_"): value for key, value in table.items()}
    for key, value in values.items():
        if key not in _KEYS:
            raise GraphifyError(f"{name}: unknown setting {key!r}; there are {', '.join(sorted(_KEYS))}")
        expected, fits = _expectation(key)
        if not fits(value):
            raise GraphifyError(f"{name}: {key} must be {expected}, not {value!r}")
    values.pop("format", None)
    limits = Limits(**{key: values.pop(key) for key in Limits._fields if key in values})
    for key in _FOLDER_LISTS:
        values[key] = tuple(paths.join("", folder.replace("\\", "/")) for folder in values.get(key, ()))
    mapped = values.pop("extensions", {}).items()
    values["extensions"] = tuple(sorted({suffix.lower(): name for suffix, name in mapped}.items()))
    return Settings(limits, **values)


def _expectation(key: str) -> tuple[str, Callable[[Any], bool]]:
    if key in _NUMBERS:
        least, most = _NUMBERS[key]
        return f"a whole number from {least} to {most}", lambda n: type(n) is int and least <= n <= most
    if key == "extensions":
        return 'a table such as { ".inc" = "c" }', _maps_suffixes
    if key == "project_id":
        return "a string that is not empty", lambda text: isinstance(text, str) and bool(text.strip())
    if key == "sql_dialect":
        dialects = _SQL_DIALECTS.split()
        return f"one of {', '.join(dialects)}", lambda name: name in dialects
    if key in _FOLDER_LISTS:
        return "a list of folders inside the root", lambda to: isinstance(to, list) and all(map(_inside, to))
    return "true or false", lambda flag: isinstance(flag, bool)


def _maps_suffixes(table: object) -> bool:
    return isinstance(table, dict) and all(
        re.fullmatch(r"\.[^./]+", suffix) and isinstance(name, str) for suffix, name in table.items()
    )


def _inside(folder: object) -> bool:
    if not isinstance(folder, str) or os.path.isabs(folder):
        return False
    return not paths.leaves_root(paths.join("", folder.replace("\\", "/")))
