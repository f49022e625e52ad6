"""Records JSX elements as invocations. Attributes are keywords, and inner elements are positional."""

import re

from tree_sitter import Node

from graphify.languages.javascript.extraction.members import unwrap
from graphify.model.code import OUTER_ELEMENT
from graphify.toolkit.reading import readers, terms
from graphify.toolkit.reading.carriers import may_give_url
from graphify.toolkit.reading.recorder import CallSyntax, Recorder, Spot
from graphify.toolkit.walker import children

TAGS: tuple[str, ...] = ("jsx_opening_element", "jsx_self_closing_element")
_SHOWS_ROUTES = re.compile(rb"<[\w.]+Route[rs]\b").search


def is_rendered(recorder: Recorder, results: list[Spot]) -> bool:
    """Tells whether a function's results are only what a component shows, which is not worth recording.

    That does not hold for a component that is named like a route, or that shows one such as `<AdminRoutes>`,
    since it may stand for the pages in it.
    """
    label = recorder.definitions[results[0].holder].label if results else ""
    if not label[:1].isupper() or may_give_url(label):
        return False
    if any(_SHOWS_ROUTES(recorder.source, one.node.start_byte, one.node.end_byte) for one in results):
        return False
    return any((inner := unwrap(one.node)) and inner.type in ("jsx_element", TAGS[1]) for one in results)


def element(recorder: Recorder, spot: Spot) -> terms.Term:
    """Reads an element that has content. A fragment is the list of what it holds."""
    tag = spot.node.child_by_field_name("open_tag")
    if tag is not None and tag.child_by_field_name("name") is not None:
        return recorder.term(spot, tag)
    return terms.Either(_content(recorder, spot, spot.node))


def _content(recorder: Recorder, spot: Spot, whole: Node | None) -> tuple[terms.Term, ...]:
    inner = [one for one in children(whole) if one.type in ("jsx_element", TAGS[1], "jsx_expression")]
    return readers.terms_of(recorder, spot, inner)


def syntax_of(recorder: Recorder, spot: Spot) -> CallSyntax | None:
    """Returns the parts of an opening or self-closing tag."""
    tag, name = spot.node, spot.node.child_by_field_name("name")
    if name is None:
        return None
    keywords: list[tuple[str, terms.Term]] = []
    for attribute in tag.children_by_field_name("attribute"):
        if attribute.type == "jsx_attribute":
            key, *value = children(attribute)
            keywords.append(
                (recorder.text(key), recorder.term(spot, value[0]) if value else terms.Constant(True))
            )
    whole = tag.parent if tag.type == TAGS[0] else tag
    if outer := _outer_namesake(recorder, whole, recorder.text(name)):
        keywords.append((OUTER_ELEMENT, recorder.term(spot, outer)))
    at = name.child_by_field_name("property") or name
    content = _content(recorder, spot, whole) if whole != tag else ()
    return CallSyntax(recorder.text(at), at, recorder.term(spot, name), content, keywords)


def _outer_namesake(recorder: Recorder, node: Node | None, name: str) -> Node | None:
    while node is not None and (node := node.parent):
        tag = node if node.type == TAGS[1] else node.child_by_field_name("open_tag")
        if tag is not None and recorder.text(tag.child_by_field_name("name")) == name:
            return tag
    return None
