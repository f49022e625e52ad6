"""The facts of one Thymeleaf template."""

import re

from msgspec import msgpack

from graphify.frameworks.thymeleaf import expressions
from graphify.frameworks.thymeleaf.records import SELECTOR, Body, Inclusion, Link
from graphify.model import urls
from graphify.model.facts import Facts
from graphify.model.frameworks import TEMPLATE_ATTRIBUTE
from graphify.model.settings import Limits
from graphify.toolkit import markup
from graphify.toolkit.markup import Attribute, Element

_MARK = re.compile(rb"\s(xmlns:th|(th:|layout:|data-th-|data-layout-)[\w-]+)\s*=")
_PREFIX = re.compile(r"th:|layout:|data-th-|data-layout-")
_INCLUDING = ("insert", "replace", "include", "substituteby", "decorate", "decorator")
_URL_ATTRIBUTES = ("href", "src", "action", "formaction")
_HTMX = re.compile(r"hx-(get|post|put|patch|delete)")
_INLINE = re.compile(r"\[[\[(]")
_TRUE = msgpack.encode(True)


def extract(source: bytes, limits: Limits) -> Facts | None:
    if not _MARK.search(source):
        return None
    text = source.decode()
    reader = _Reader(markup.Lines(text))
    for element in markup.elements(markup.scan(text)):
        reader.read(element, text)
    return Facts(
        interface=dict.fromkeys([SELECTOR + name for name in sorted(reader.selectors)], _TRUE),
        body=msgpack.encode(Body(list(reader.inclusions), list(reader.links))),
        declares=tuple([TEMPLATE_ATTRIBUTE + name for name in sorted(reader.methods)]),
    )


class _Reader:
    def __init__(self, lines: markup.Lines) -> None:
        # Each is kept once, in the order written.
        self.inclusions: dict[Inclusion, None] = {}
        self.links: dict[Link, None] = {}
        self.selectors: set[str] = set()
        self.methods: set[str] = set()
        self._lines = lines

    def read(self, element: Element, text: str) -> None:
        self.selectors.add(element.name)
        names = {attribute.name for attribute in element.attributes}
        for attribute in element.attributes:
            self._read_attribute(element, attribute, names)
        parts = [one for one in element.children if isinstance(one, markup.Text)]
        if element.name == "script":
            parts = [markup.Text(text[element.content_start : element.content_end], element.content_start)]
        for value, start in parts:
            if _INLINE.search(value):
                self.methods.update(expressions.methods_in(value))
                self._add_links(urls.ANY, value, start, is_url=False, is_resource=True)

    def _read_attribute(self, element: Element, attribute: Attribute, names: set[str]) -> None:
        value, start = attribute.value or "", attribute.value_start
        name = _PREFIX.sub("", attribute.name, 1) if _PREFIX.match(attribute.name) else ""
        if attribute.name == "id":
            self.selectors.add(f"#{value}")
        if name in ("fragment", "ref"):
            self.selectors.add(value.partition("(")[0].strip())
        if name:
            self.methods.update(expressions.methods_in(value))
            line = self._lines.point(start)[0] + 1
            found = expressions.fragments_in(value, name in _INCLUDING)
            self.inclusions |= {Inclusion(template, selector, line): None for template, selector in found}
        # A plain attribute beside a computed one only serves a preview of the file.
        elif f"th:{attribute.name}" in names or f"data-th-{attribute.name}" in names:
            return
        name = name or attribute.name
        is_url = name in _URL_ATTRIBUTES or _HTMX.search(name) is not None
        is_resource = not is_url or name == "src" or element.name == "link"
        self._add_links(_method_of(element, name), value, start, is_url, is_resource)

    def _add_links(self, method: str, value: str, start: int, is_url: bool, is_resource: bool) -> None:
        for row, url in expressions.urls_in(value, is_url):
            self.links[Link(method, url, self._lines.point(start)[0] + row + 1, is_resource)] = None


def _method_of(element: Element, attribute: str) -> str:
    """Returns the HTTP method by which the URL in an attribute is requested."""
    if sent := _HTMX.search(attribute):
        return sent[1].upper()
    if attribute != "action":
        return "GET" if attribute in ("href", "src") else urls.ANY
    inputs = [one for one in element.children if isinstance(one, Element)]
    hidden = next((one.value("value") or "?" for one in inputs if one.value("name") == "_method"), "")
    method = (hidden or element.value("th:method") or element.value("method") or "get").strip("' ")
    return method.upper() if method.isalpha() else urls.ANY
