"""Finds the Cargo features without which a file's tests are not compiled."""

import re
from collections.abc import Iterator, Mapping

from graphify.model.runners import Codebase

_ATTRIBUTES = re.compile(r"((?:#\[[^\]]*\]\s*(?://.*\s*)*)+)(?:pub(?:\([^)]*\))?\s+)?(?:mod\s+(?:r#)?(\w+))?")
_CONDITION = re.compile(r"\[cfg\(([^\]]*)\)\]")
_OF_FILE = re.compile(r"^[ \t]*#!(\[[^\]]*\])", re.MULTILINE)
_TOKEN = re.compile(r'feature\s*=\s*"([^"]+)"|\b(\w+)\s*\(|\)')


def features_for(codebase: Codebase, path: str, modules: Mapping[str, str]) -> tuple[str, ...]:
    """Returns the features that gate a file, a module above it, or its tests. `modules` is its crate's."""
    gates = [
        attributes
        for attributes, module in _ATTRIBUTES.findall(codebase.text(path))
        if re.search(r"\btest\b", attributes) or module in ("test", "tests")
    ]
    for file, prefix in modules.items():
        if modules[path].startswith(prefix):
            text, below = codebase.text(file), modules[path].removeprefix(prefix).split("::")[:-1]
            gates += _OF_FILE.findall(text)
            gates += [attributes for attributes, module in _ATTRIBUTES.findall(text) if module in below]
    conditions = _CONDITION.findall("".join(gates))
    return tuple(sorted({feature for each in conditions for feature in _wanted(each)}))


def _wanted(condition: str) -> Iterator[str]:
    """Yields the features that make a condition hold: none under a `not`, and the first of an `any`."""
    around: list[str] = []
    for feature, operator in _TOKEN.findall(condition):
        if operator:
            around.append(operator)
        elif not feature:
            around = around[:-1]
        elif "not" not in around and "met" not in around:
            yield feature
            if around[-1:] == ["any"]:
                around[-1] = "met"
