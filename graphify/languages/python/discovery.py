"""Reads pytest's settings, to learn where it looks for tests."""

import configparser
import tomllib
from collections.abc import Callable

from graphify.model import paths
from graphify.model.suites import Discovery
from graphify.model.text import decode

# The settings files in pytest's order, each with the section that it must have to count, if any.
_FILES = {
    "pytest.toml": None,
    ".pytest.toml": None,
    "pytest.ini": None,
    ".pytest.ini": None,
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}


def discovery(start: str, read: Callable[[str], bytes | None]) -> Discovery:
    """Returns the file patterns and test folders that pytest would use when run from the folder `start`."""
    for folder in paths.ancestors(paths.child(start, "-")):
        for name, section in _FILES.items():
            data = read(paths.child(folder, name))
            options = None if data is None else _options(name, data, section or "pytest")
            if options is not None or (data is not None and section is None):
                options = options or {}
                # As in pytest, `testpaths` holds only for a run from the folder of the settings.
                places = _words(options.get("testpaths")) if folder == start else ()
                return Discovery(
                    _words(options.get("python_files")), tuple(paths.join(folder, p) for p in places)
                )
    return Discovery()


def _options(name: str, data: bytes, section: str) -> dict[str, object] | None:
    """Returns pytest's section of a TOML or INI file, or None if there is none that can be read."""
    try:
        text = decode(data)
        if not name.endswith(".toml"):
            parser = configparser.ConfigParser(interpolation=None, strict=False)
            parser.read_string(text)
            return dict(parser[section]) if section in parser else None
        table: object = tomllib.loads(text)
    except (ValueError, RecursionError, configparser.Error):
        return None
    for key in section.split("."):
        table = table.get(key) if isinstance(table, dict) else None
    if isinstance(table, dict):
        table = table.get("ini_options", table)
    return table if isinstance(table, dict) else None


def _words(value: object) -> tuple[str, ...]:
    if isinstance(value, list):
        return tuple(word for word in value if isinstance(word, str))
    return tuple(value.split()) if isinstance(value, str) else ()
