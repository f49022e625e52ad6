"""Tells whether a column's new type can break its readers."""

import re
from typing import Literal

_DTYPE = r"u?int(?:8|16|32|64)|float(?:16|32|64)|string|bool|category"
# Each family of SQL types runs from the narrowest to the widest.
_FAMILIES = (
    ("tinyint", "smallint", "mediumint", "int", "bigint"),
    ("float", "double"),
    ("decimal", "bigdecimal"),
    ("char", "nchar", "varchar", "nvarchar", "text", "mediumtext", "longtext"),
    ("binary", "varbinary", "blob", "mediumblob", "longblob"),
    ("datetime", "timestamp", "timestampntz", "timestamptz"),
    ("json", "jsonb"),
    ("boolean",),
)
# The SQL type that each of a frame's dtypes stands for.
_READ_AS = {"int64": "int", "float64": "float", "string": "text", "bool": "boolean"}


def type_change(before: str, after: str) -> Literal["none", "widened", "changed"]:
    """Compares two types. If either is unknown, that counts as no change."""
    if not before or not after or before == after:
        return "none"
    are_dtypes = [re.fullmatch(_DTYPE, each) is not None for each in (before, after)]
    if all(are_dtypes):
        return "changed"
    old, new = [re.split(r"[( ]", _READ_AS.get(each, each))[0] for each in (before, after)]
    family = next((each for each in _FAMILIES if old in each), (old,))
    if new not in family:
        return "changed"
    if any(are_dtypes):
        return "none"
    if old == new == "enum":
        old_values, new_values = (set(re.findall(r"'[^']*'", each)) for each in (before, after))
        return "widened" if old_values <= new_values else "changed"
    if "<" in before or "[" in before + after:
        return "changed"
    sizes = [[int(digits) for digits in re.findall(r"\b\d{1,12}\b", each)] for each in (before, after)]
    is_shorter = any(now < then for then, now in zip(*sizes, strict=False))
    is_text = "text" in family and (not sizes[1] or bool(sizes[0]))
    return "changed" if is_shorter or (family.index(new) < family.index(old) and not is_text) else "widened"
