"""The types of columns, under one name each whether pandas, numpy or polars spells them."""

import re

from graphify.frameworks.python_data.values import Items, Named, Series, Text, Value, literal

_SYNONYMS = {
    "int": "int64",
    "float": "float64",
    "double": "float64",
    "str": "string",
    "utf8": "string",
    "boolean": "bool",
    "categorical": "category",
    "datetime64": "datetime",
}
_KNOWN = r"u?int(?:8|16|32|64)|float(?:16|32|64)|string|bool|category|datetime|date"


def dtype_named(value: Value) -> str:
    """Returns the type that `"int32"`, `float` or `pl.Utf8` names, or "" for `object` and unknown ones."""
    spelling = value.name.rpartition(".")[2] if isinstance(value, Named) else literal(value) or ""
    name = spelling.lower().partition("[")[0].removesuffix("dtype").rstrip("_")
    name = _SYNONYMS.get(name, name)
    return name if re.fullmatch(_KNOWN, name) else ""


def dtype_of(value: Value) -> str:
    """Returns the type of a column that is made from the value, or "" if it is not known."""
    if isinstance(value, Items):
        kinds = {"" if isinstance(item, Items) else dtype_of(item) for item in value.items}
        return kinds.pop() if len(kinds) == 1 else "float64" if kinds == {"int64", "float64"} else ""
    return value.column.type if isinstance(value, Series) else "string" if isinstance(value, Text) else ""
