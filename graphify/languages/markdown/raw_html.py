"""Finds links, anchors and headings in raw HTML."""

import re
from collections.abc import Iterator
from html import unescape

from graphify.languages.markdown.elements import Anchor, Element, Heading, LineCounter, Link

# As in a browser, whatever is left open runs to the end. No match can fail late, so a scan is linear.
_MARKUP = re.compile(
    r"""<!--(?:-?>|.*?(?:-->|(?P<open_comment>\Z)))
    | <(?P<closing>/?)(?P<tag>[a-z][^\s/>]*+)
      (?P<attributes>(?>(?:[^>=]++|=\s*+"[^"]*+"?|=\s*+'[^']*+'?|=)*))>?""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|(\S*+)))?""")
# `html.unescape` raises on a number of thousands of digits.
_LONG_NUMBER = re.compile(r"&#\d{20,}")
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_RAW_TEXT = ("script", "style", "textarea")


def elements(html: str, first_line: int) -> Iterator[Element]:
    lines = LineCounter(html, first_line)
    # The line, the level and the offset of the text of the heading that is open.
    opened: tuple[int, int, int] | None = None
    for match in _tags(html):
        tag, line = match["tag"].lower(), lines.at(match.start())
        if not match["closing"]:
            yield from _attributes(match, lines)
            if tag in _HEADINGS:
                opened = line, _HEADINGS[tag], match.end()
        elif opened and tag in _HEADINGS:
            line, level, start = opened
            yield Heading(line, level, _decode(_MARKUP.sub("", html[start : match.start()])))
            opened = None


def ends_in_comment(html: str) -> bool:
    return "<!--" in html and any(match["open_comment"] is not None for match in _MARKUP.finditer(html))


def _tags(html: str) -> Iterator[re.Match[str]]:
    offset = 0
    while match := _MARKUP.search(html, offset):
        offset = match.end()
        if tag := match["tag"]:
            yield match
            if not match["closing"] and tag.lower() in _RAW_TEXT:
                end = re.compile(f"</{tag}", re.IGNORECASE).search(html, offset)
                offset = end.start() if end else len(html)


def _attributes(element: re.Match[str], lines: LineCounter) -> Iterator[Element]:
    for match in _ATTRIBUTE.finditer(element.string, *element.span("attributes")):
        name, value = match[1].lower(), _decode(match[2] or match[3] or match[4] or "").strip()
        if not value:
            continue
        if name in ("href", "src", "poster"):
            yield Link(lines.at(match.start()), value)
        elif name == "srcset":
            line = lines.at(match.start())
            yield from (Link(line, source) for source in _sources(value))
        elif name in ("id", "name"):
            yield Anchor(lines.at(match.start()), value)


def _sources(srcset: str) -> list[str]:
    """Returns the addresses in `a.png 1x, b.png 2x`. An address may itself hold commas."""
    return [address.rstrip(",") for address in re.findall(r"([^\s,]\S*+)(?:(?<!,)[^,]*)?", srcset)]


def _decode(text: str) -> str:
    return unescape(_LONG_NUMBER.sub("\ufffd", text)) if "&" in text else text
