"""Reads Thymeleaf's expressions, as far as they name templates, URLs and properties."""

import re
from collections.abc import Iterator

from graphify.model.frameworks import HOLE
from graphify.toolkit.spelling import capitalized

_BRACE = re.compile(r"[$*#@~]?\{|\}")
_PREPROCESSED = re.compile(f"__{HOLE}__")
_FRAGMENT = re.compile(r"~\{([^{}(]*+)")
_LINK = re.compile(r"@\{((?>(?:[^{}(]++|\{[^{}]*+\})*))")
_QUOTING = re.compile(r"['|]|(?<!\s)\s*+\+\s*+")
_PROPERTY = re.compile(r"(?:\.|\*\{)([^\W\d]\w*)")


def _with_holes(value: str) -> str:
    """Replaces each variable and message, such as `${pet.id}`, by a hole."""
    pieces, kept, depth = list[str](), 0, 0
    for brace in _BRACE.finditer(value):
        if depth:
            depth += -1 if brace[0] == "}" else 1
            kept = brace.end()
        elif brace[0][0] in "$*#":
            pieces += [value[kept : brace.start()], HOLE]
            depth = 1
    return _PREPROCESSED.sub(HOLE, "".join(pieces) + ("" if depth else value[kept:]))


def _string(written: str) -> str:
    """Returns the string that literals, holes and `+` make."""
    return _QUOTING.sub("", written.strip())


def fragments_in(value: str, is_fragment: bool) -> Iterator[tuple[str, str]]:
    """Yields the template and the selector of each `~{...}`. Where the value `is_fragment`, it needs none."""
    text = _with_holes(value)
    written = _FRAGMENT.findall(text)
    if is_fragment and "~{" not in text.partition("(")[0] and "?" not in text.partition("(")[0]:
        written.insert(0, text.partition("(")[0])
    for one in written:
        template, _, selector = one.partition("::")
        if _string(template) not in ("", "this", "_"):
            yield _string(template), _string(selector)


def urls_in(value: str, is_url: bool) -> Iterator[tuple[int, str]]:
    """Yields the row and the URL of each `@{/...}`. Where the value `is_url`, it needs no braces."""
    starts = [found.start() for found in re.finditer(r"@\{", value)]
    if is_url and not starts:
        value, starts = f"@{{{value}}}", [0]
    row = 0
    for before, start, end in zip([0, *starts], starts, [*starts[1:], len(value)], strict=False):
        row += value.count("\n", before, start)
        found = _LINK.match(_with_holes(value[start:end]))
        url = re.sub(r"\{[^{}]*\}", HOLE, _string(found[1] if found else "")).removeprefix("~")
        if url.startswith("/"):
            yield row, url


def methods_in(value: str) -> Iterator[str]:
    """Yields the names of the methods that may stand behind each property, such as `getName` for `a.name`."""
    for name in _PROPERTY.findall(value) if "${" in value or "*{" in value else ():
        yield from (name, *[verb + capitalized(name) for verb in ("get", "is", "set")])
