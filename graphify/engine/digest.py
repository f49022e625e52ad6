"""Digests of all that facts and links depend on besides the files. When one changes, they are redone."""

import os
import sys
from collections.abc import Iterator
from functools import cache
from hashlib import sha1

from graphify.model.settings import Limits, Settings
from graphify.registry.formats import FORMATS

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_LAYERS = ("engine", "languages", "model", "registry", "sources", "store", "toolkit")


def installed_code_digest() -> str:
    """Of the code as it is on disk now."""
    # Python's version decides the Unicode tables and the codecs.
    digest = sha1(repr((sys.version_info[:2], _parser_versions())).encode(), usedforsecurity=False)
    for name in _code_files():
        with open(os.path.join(_PACKAGE, name), "rb", buffering=0) as file:
            digest.update(os.fsencode(name) + b"\0" + file.read() + b"\0")
    return digest.hexdigest()


def code_locations() -> set[str]:
    """The files and folders of which one gets a new stamp when that digest changes."""
    files = [os.path.join(_PACKAGE, name) for name in _code_files()]
    return {*files, *map(os.path.dirname, files), *filter(os.path.isabs, sys.path)}


@cache
def code_digest() -> str:
    """Of the code that this process runs."""
    return installed_code_digest()


def facts_digest(limits: Limits) -> str:
    return _with_code(limits)


def store_digest(settings: Settings) -> str:
    return _with_code(settings.scope())


def _with_code(settings: object) -> str:
    return sha1(ascii((code_digest(), settings)).encode(), usedforsecurity=False).hexdigest()[:20]


def _code_files() -> list[str]:
    return sorted(path for layer in _LAYERS for path in _files_below(layer))


def _files_below(folder: str) -> Iterator[str]:
    with os.scandir(os.path.join(_PACKAGE, folder)) as entries:
        for entry in entries:
            if entry.name.startswith(".") or entry.name == "__pycache__":
                continue
            path = f"{folder}/{entry.name}"
            yield from _files_below(path) if entry.is_dir() else (path,)


def _parser_versions() -> list[str]:
    """From the names of the metadata folders, since `importlib.metadata` costs more than a small update."""
    parsers = tuple({name for format in FORMATS.values() for name in format.parsers})
    found = set()
    for folder in filter(os.path.isdir, sys.path):
        if os.access(folder, os.R_OK):
            names = (name.lower() for name in os.listdir(folder))
            found |= {name for name in names if name.endswith("-info") and name.startswith(parsers)}
    return sorted(found)
