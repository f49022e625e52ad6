"""Tells which language a file is in, and which of several declarations of one name it sees."""

import re
from collections.abc import Mapping, Sequence

from msgspec import msgpack

from graphify.model.lookup import Lookup
from graphify.model.paths import closest
from graphify.toolkit.typed.interface import namespace_of

from .records import FACADE, KOTLIN

_FLAG = msgpack.Decoder(bool)
_SOURCE_SET = re.compile(r"(?:^|/)src/(\w+?)(?:Main|(?:Unit|Host|Device|Instrumented)?Test)/")


def is_kotlin(lookup: Lookup, path: str) -> bool:
    if not path or path.endswith(".java"):
        return False
    # The settings may have given either language another suffix.
    return path.endswith((".kt", ".kts")) or bool(lookup.entry(path, KOTLIN, _FLAG))


def package_of(interface: dict[str, bytes], definition: str) -> str:
    """Returns the package of any definition of a Kotlin file, for `Conventions.namespace_of`."""
    return namespace_of(interface, definition) or namespace_of(interface, FACADE)


def platform_of(path: str) -> str:
    """Returns `js` for a file in `src/jsMain` or `src/jsTest`, and `jvm` outside such source sets."""
    found = _SOURCE_SET.search(path)
    return found[1] if found else "jvm"


def nearest(path: str, others: Sequence[str]) -> list[str]:
    """Returns the files that share the most folders with `path`. In a tie, tests come second."""
    near = closest(path, others)
    return [other for other in near if "/test/" not in f"/{other}"] or near


def seen_from(path: str, flags: Mapping[str, Sequence[str]]) -> list[str]:
    """Returns the files whose declaration of a name `path` means, given the flags of each file's.

    An `actual` one wins if it is for the same platform or is the nearest. Otherwise the `expect` one does.
    """
    expected = [other for other in flags if "expect" in flags[other]]
    near = nearest(path, list(flags))
    if not expected or len(near) == 1:
        return near
    own = [other for other in near if other not in expected and platform_of(other) == platform_of(path)]
    return own if len(own) == 1 else nearest(path, expected)
