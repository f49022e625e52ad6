"""Reads the front matter and the markup of an `.astro` file."""

import re

from graphify.languages.javascript.components.braces import Braced, BraceScanner
from graphify.languages.javascript.components.template import Evaluate, Prop, Render, Script, Template
from graphify.toolkit.markup import Element, Lines, Text

_FRONT_MATTER = re.compile(
    r"(?>(?:\s++|<!--(?s:.*?)-->)*)---((?s:.*?))(?:^[ \t]*---(?![\w-])|\Z)", re.MULTILINE
)
_ONLY_COMMENTS = re.compile(r"(?>(?:\s++|//.*|/\*(?s:.*?)\*/)*)")
# This takes the place of elements in an expression. The shortest of them is as long.
_PLACEHOLDER = "null"


def read(text: str) -> Template:
    template, scanner = Template(Lines(text)), BraceScanner(text, is_jsx=True)
    front_matter = _FRONT_MATTER.match(text)
    start, end = front_matter.span(1) if front_matter else (0, 0)
    template.scripts.append(Script(start, end, "ts"))
    scanner.position = front_matter.end() if front_matter else 0
    _nodes(template, scanner, scanner.nodes())
    return template


def _nodes(template: Template, scanner: BraceScanner, nodes: list[Element | Text]) -> None:
    for node in nodes:
        if isinstance(node, Element):
            _element(template, scanner, node)
        else:
            for braced in scanner.braced_in(node):
                _expression(template, scanner, braced)


def _expression(template: Template, scanner: BraceScanner, braced: Braced) -> None:
    code, start = braced.code
    if _ONLY_COMMENTS.fullmatch(code):
        return
    pieces, position = [], 0
    for island in braced.islands:
        blanks = re.sub(r"[^\n]", " ", code[island.start - start : island.end - start])
        pieces += [code[position : island.start - start], _PLACEHOLDER, re.sub(r"^ {1,4}", "", blanks)]
        position = island.end - start
    # A spread is an expression once its dots are gone.
    plain = re.sub(r"^(\s*)\.\.\.", r"\1   ", "".join([*pieces, code[position:]]))
    fragment = template.expression(Text(plain, start))
    outer, offset = template.steps, fragment.start + len("(")
    for number, island in enumerate(braced.islands):
        before, placeholder, blanks = pieces[3 * number : 3 * number + 3]
        template.steps = template.nested[offset + len(before)] = []
        _nodes(template, scanner, island.nodes)
        offset += len(before + placeholder + blanks)
    template.steps = outer
    outer.append(Evaluate(fragment))


def _element(template: Template, scanner: BraceScanner, element: Element) -> None:
    props = []
    for name, start, written, value_start in element.attributes:
        value = Text(written or "", value_start)
        if found := next(scanner.braced_in(value), None):
            _expression(template, scanner, found)
            name = name or found.code.value.strip()
        elif value.value.startswith("`"):
            template.evaluate(value)
        elif name != "class":
            template.unread.append(value)
        if name != "slot" and (":" not in name or name.startswith("...")):
            props.append(Prop(name, start))
    if element.name == "script":
        for script in template.script_in(element):
            template.run_apart(Text(scanner.text[script.start : script.end], script.start))
    elif (element.name[:1].isupper() or "." in element.name) and element.name != "Fragment":
        is_listed = not any(prop.name.startswith("...") for prop in props)
        given = ["children", *(prop.name for prop in props)] if is_listed else None
        template.steps.append(Render(element.name, element.start, props, given))
    _nodes(template, scanner, element.children)
