"""Rewrites valid code that a grammar refuses. Every offset and line stays as it was."""

import re

from graphify.toolkit.rewriting import spaces

_CONDITION = re.compile(
    rb"^[ \t]*#[ \t]*(?:if|ifdef|ifndef|elif|elseif|else|endif|error|warning)\b(?:\\\n|.)*", re.MULTILINE
)
_ENUM = re.compile(rb"typedef\s+(?:NS|CF)_(?:CLOSED_|ERROR_)?(?:ENUM|OPTIONS)\s*\([\w\s]+,\s*(\w+)\s*\)")
# Apple's macros for attributes, and those that libraries name after them.
_ATTRIBUTE = re.compile(
    rb"\b(?:(?:NS|CF|API|UI)_(?!ENUM|OPTIONS)[A-Z_]+|__(?:OSX|IOS|TVOS|WATCHOS)_[A-Z_]+|__attribute__|__unused"
    rb"|(?:[A-Z]+_)*(?:AVAILABLE|EXPORT|EXTERN|INLINE|DEPRECATED|UNAVAILABLE|NOESCAPE)(?:_[A-Z]+)*)\b"
    rb"(?:[ \t]*\((?>(?:[^()]++|\((?>(?:[^()]++|\([^()]*+\))*)\))*)\))?"
)
_EMPTY_TUPLE = re.compile(rb"(?:(?<=\()|(?<=[:,] ))\(\)(?=[,)])")
# An empty container, and the words that are no longer keywords.
_NEWER_ZIG = re.compile(
    rb"\b(?:(?:(?:extern|packed) )?(?:struct|enum|union|opaque) \{\}|(?:async|await)\b(?! \w))"
)


def _as_name(found: re.Match[bytes]) -> bytes:
    return b"x" * len(found[0])


def _blanked(found: re.Match[bytes]) -> bytes:
    return spaces(found[0])


def _without_conditions(source: bytes) -> bytes:
    """Takes out the lines of `#if`, so that all its branches are read one after the other."""
    return _CONDITION.sub(_blanked, source)


def swift(source: bytes) -> bytes:
    return _EMPTY_TUPLE.sub(_as_name, _without_conditions(source))


def zig(source: bytes) -> bytes:
    return _NEWER_ZIG.sub(_as_name, source)


def objective_c(source: bytes) -> bytes:
    return _ATTRIBUTE.sub(_attribute, _ENUM.sub(_plain_enum, _without_conditions(source)))


def _attribute(found: re.Match[bytes]) -> bytes:
    is_defined = found.string.endswith(b"define ", 0, found.start())
    return found[0] if is_defined else _blanked(found)


def _plain_enum(found: re.Match[bytes]) -> bytes:
    """Turns `typedef NS_ENUM(int, Kind)` into `enum Kind`."""
    blank, start, end = _blanked(found), found.start(1) - found.start(), found.end(1) - found.start()
    return b"enum" + blank[len(b"enum") : start] + found[1] + blank[end:]
