"""The facts of a Markdown document: its sections, its anchors and its links."""

from msgspec.msgpack import encode

from graphify.languages.markdown import destinations, document
from graphify.languages.markdown.marks import Anchor, Conflict, Heading, Link
from graphify.languages.markdown.outline import Outline
from graphify.languages.markdown.records import Reference, anchor_key
from graphify.model.facts import Facts
from graphify.model.settings import Limits
from graphify.model.text import line_count

# How far above a heading an anchor may stand, blank lines included, and still be meant for it.
_ANCHOR_REACH = 3


def extract(source: bytes, limits: Limits) -> Facts:
    text = source.decode().replace("\0", "\ufffd")
    lines = text.split("\n")
    marks = list(document.marks(text, limits.max_depth))
    outline = Outline(lines, [mark for mark in marks if isinstance(mark, Heading)])
    fingerprints = outline.fingerprints()
    for section in outline.sections:
        section.fingerprint = fingerprints[section.name]
    conflicts = [mark.line for mark in marks if isinstance(mark, Conflict)]
    return Facts(
        definitions=outline.sections,
        interface=_interface([mark for mark in marks if isinstance(mark, Anchor)], outline, lines),
        body=encode(_references([mark for mark in marks if isinstance(mark, Link)], outline)),
        end_line=line_count(source),
        fingerprint=fingerprints[""],
        diagnostic=f"conflict marker at line {conflicts[0]}" if conflicts else "",
    )


def _interface(anchors: list[Anchor], outline: Outline, lines: list[str]) -> dict[str, bytes]:
    leads_to = {section.name: section.name for section in outline.sections}
    headed = {section.line for section in outline.sections}
    places = {line: _place(line, headed, lines) for line in {anchor.line for anchor in anchors}}
    for anchor in anchors:
        leads_to.setdefault(anchor.name, outline.section_at(places[anchor.line]))
    return {anchor_key(anchor): encode(section) for anchor, section in leads_to.items()}


def _place(line: int, headed: set[int], lines: list[str]) -> int:
    """The line that an anchor stands for: one that is alone above a heading names that heading."""
    text = lines[line - 1].strip()
    if line in headed or not (text.startswith("<") and text.endswith(">")):
        return line
    below = range(line + 1, min(line + _ANCHOR_REACH, len(lines)) + 1)
    following = next((each for each in below if lines[each - 1].strip()), line)
    return following if following in headed else line


def _references(links: list[Link], outline: Outline) -> list[Reference]:
    sites: dict[str, list[tuple[str, int]]] = {}
    for link in links:
        sites.setdefault(link.destination, []).append((outline.section_at(link.line), link.line))
    return [
        Reference(*destinations.split(destination), found)
        for destination, found in sites.items()
        if destinations.is_local(destination)
    ]
