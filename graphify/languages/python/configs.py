"""Reads what a project's settings say about imports and names: pytest's roots, dependencies and built-ins."""

import re
import shlex
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import msgpack

from graphify.languages.python.config_formats import INI_FILES, REQUIREMENTS_FILES, TOML_FILES
from graphify.model import paths
from graphify.model.facts import Facts
from graphify.model.lookup import Lookup
from graphify.model.settings import Limits

_ROOTS = "pythonpath"
_DEPENDENCY = "dependency "
_BUILTIN = "builtin "
_WORDS = msgpack.Decoder(tuple[str, ...])
_NAME = re.compile(r"^[ \t]*([A-Za-z][\w.-]*)", re.MULTILINE)


def toml(source: bytes, limits: Limits) -> Facts:
    # The linker imports this module, and has no use for the parsers.
    import tomli

    try:
        document = tomli.loads(source.decode())
    except (ValueError, RecursionError):
        return Facts(diagnostic="not valid TOML")

    def words(*places: str) -> list[str]:
        return [
            word for place in places for value in _at(document, place.split(".")) for word in _words(value)
        ]

    return _facts(
        words("pytest.pythonpath", "tool.pytest.pythonpath", "tool.pytest.ini_options.pythonpath"),
        words(
            "project.dependencies",
            "project.optional-dependencies.*",
            "dependency-groups.*",
            "tool.poetry.dependencies",
            "tool.poetry.group.*.dependencies",
            "packages",
        ),
        words("builtins", "tool.ruff.builtins", "tool.flake8.builtins", "tool.pylint.*.additional-builtins"),
    )


def ini(source: bytes, limits: Limits) -> Facts:
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(source.decode())
    except configparser.Error:
        return Facts(diagnostic="not a valid INI file")
    roots = [parser.get(section, _ROOTS, fallback="") for section in ("pytest", "tool:pytest")]
    return _facts(
        _words(" ".join(roots)),
        [parser.get("options", "install_requires", fallback="")],
        re.findall(r"\w+", parser.get("flake8", "builtins", fallback="")),
    )


def requirements(source: bytes, limits: Limits) -> Facts:
    return _facts([], [source.decode()], [])


def _at(value: Any, keys: list[str]) -> Iterator[object]:
    """Yields the values under a path of keys in nested tables, where `*` stands for every key."""
    if not keys:
        yield value
    elif isinstance(value, dict):
        for key in value if keys[0] == "*" else value.keys() & keys[:1]:
            yield from _at(value[key], keys[1:])


def _words(value: object) -> list[str]:
    """Returns the strings of a list, the keys of a table, or the words of a string."""
    if isinstance(value, list | dict):
        return [word for word in value if isinstance(word, str)]
    try:
        return shlex.split(value) if isinstance(value, str) else []
    except ValueError:
        return []


def _facts(roots: list[str], required: Iterable[str], builtins: Iterable[str]) -> Facts:
    names = {_DEPENDENCY + _normalised(name) for lines in required for name in _NAME.findall(lines)}
    marks = sorted(names | {_BUILTIN + name for name in builtins})
    entries: dict[str, list[str]] = {key: [] for key in marks} | ({_ROOTS: roots} if roots else {})
    return Facts(interface={key: msgpack.encode(value) for key, value in entries.items()})


def _normalised(name: str) -> str:
    return re.sub(r"[-.]", "_", name.lower())


def test_roots(lookup: Lookup, folder: str) -> list[str]:
    """Returns the folders that the nearest `pythonpath` setting of pytest adds, for the files in a folder."""
    for home, roots in _entries(lookup, folder, _ROOTS, (*TOML_FILES, *INI_FILES)):
        return [paths.join(home, root) for root in roots if not root.startswith("/")]
    return []


def is_dependency(lookup: Lookup, folder: str, name: str) -> bool:
    """Tells whether a project around the folder requires a distribution of that name."""
    files = (*TOML_FILES, *INI_FILES, *REQUIREMENTS_FILES)
    return any(_entries(lookup, folder, _DEPENDENCY + _normalised(name), files))


def is_declared_builtin(lookup: Lookup, folder: str, name: str) -> bool:
    """Tells whether a project around the folder tells its linter that the name is supplied at run time."""
    return any(_entries(lookup, folder, _BUILTIN + name, (*TOML_FILES, *INI_FILES)))


def _entries(
    lookup: Lookup, folder: str, key: str, names: Iterable[str]
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yields each value of a key in the files at or above the folder, nearest first, after its folder."""
    for home in (folder, *paths.ancestors(folder)):
        for name in names:
            if (found := lookup.entry(paths.child(home, name), key, _WORDS)) is not None:
                yield home, found
