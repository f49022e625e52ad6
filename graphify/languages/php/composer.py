"""Reads `composer.json`: where classes are autoloaded from, and which packages are required."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import msgpack

from graphify.model import paths, text
from graphify.model.facts import Facts
from graphify.model.frameworks import Interests
from graphify.model.lookup import Lookup
from graphify.model.settings import Limits

# With a namespace after it, this is the key of an entry that lists `Root`s, and is also declared.
_PREFIX = "php prefix "
_CLASSMAP = "classmap"
_SECTIONS = ("autoload", "autoload-dev")


class Root(NamedTuple):
    """A folder from which the classes of a namespace are loaded."""

    folder: str
    is_psr0: bool


_ROOTS = msgpack.Decoder(tuple[Root, ...])
_PATHS = msgpack.Decoder(tuple[str, ...])


def parse(source: bytes | str) -> dict[str, Any] | None:
    """Returns the settings, or None if they are not a JSON object."""
    try:
        settings = json.loads(source)
    except (ValueError, RecursionError):
        return None
    return settings if isinstance(settings, dict) else None


def table(settings: dict[str, Any] | None, key: str) -> dict[str, Any]:
    value = (settings or {}).get(key)
    return value if isinstance(value, dict) else {}


def _strings(value: object) -> list[str]:
    listed = value if isinstance(value, list) else [value]
    return [one for one in listed if isinstance(one, str) and one.isprintable()]


def autoloaded(settings: dict[str, Any] | None, key: str) -> list[str]:
    """Returns the paths that are listed under `files` or `classmap`."""
    return [path for section in _SECTIONS for path in _strings(table(settings, section).get(key))]


def extract(source: bytes, limits: Limits, interests: Interests) -> Facts:
    settings = parse(source)
    if settings is None:
        return Facts(end_line=text.line_count(source), diagnostic="not a JSON object")
    roots: dict[str, list[Root]] = {}
    for section in _SECTIONS:
        for standard in ("psr-4", "psr-0"):
            for prefix, folders in table(table(settings, section), standard).items():
                key = _PREFIX + prefix.strip("\\_").replace("\\", ".")
                if key.isprintable():
                    roots.setdefault(key, []).extend(
                        Root(one, standard == "psr-0") for one in _strings(folders)
                    )
    entries = {**roots, _CLASSMAP: autoloaded(settings, _CLASSMAP)}
    packages = [*table(settings, "require"), *table(settings, "require-dev"), *_strings(settings.get("name"))]
    return Facts(
        interface={key: msgpack.encode(value) for key, value in entries.items()},
        declares=(*roots, *interests.switched_on_by(packages, "/")),
        end_line=text.line_count(source),
    )


def autoload_paths(lookup: Lookup, parts: tuple[str, ...]) -> Iterator[str]:
    """Yields the files in which Composer looks for a class, those of the longest prefix first.

    An empty prefix is left out, since it would claim the classes of every library too.
    """
    *namespace, last = parts
    words = last.split("_")
    prefixes = [(".".join(namespace[:end]), end) for end in range(len(namespace), 0, -1)]
    if not namespace:
        prefixes = [("_".join(words[:end]), 0) for end in range(len(words) - 1, 0, -1)]
    for prefix, length in prefixes:
        for manifest in lookup.declarers(_PREFIX + prefix):
            for folder, is_psr0 in lookup.entry(manifest, _PREFIX + prefix, _ROOTS) or ():
                below = [*namespace, *words] if is_psr0 else parts[length:]
                if is_psr0 or namespace:
                    yield paths.join(paths.parent(manifest), f"{folder}/{'/'.join(below)}.php")


def is_in_classmap(lookup: Lookup, path: str) -> bool:
    """Tells whether a `composer.json` above a file lists it, or a folder that holds it, under `classmap`."""
    return any(
        f"{path}/".startswith(paths.child(paths.join(folder, listed), ""))
        for folder in paths.ancestors(path)
        for listed in lookup.entry(paths.child(folder, "composer.json"), _CLASSMAP, _PATHS) or ()
    )
