"""Reads the blocks of a `.vue` file, and the directives and interpolations of its template."""

import html
import re

from graphify.languages.javascript.components.names import camel, pascal
from graphify.languages.javascript.components.template import (
    CLOSE,
    OPEN,
    PATH,
    Bind,
    Mention,
    Prop,
    Render,
    Template,
    part,
)
from graphify.toolkit.markup import INTERPOLATION, Attribute, Element, Lines, Scanner, Text

# Vue never takes these for a component, even if one has that name.
_NATIVE = """
    a abbr address animate area article aside audio b base bdi bdo blockquote body br button canvas caption
    circle cite clipPath code col colgroup data datalist dd defs del desc details dfn dialog div dl dt
    ellipse em embed fieldset figcaption figure filter footer foreignObject form g h1 h2 h3 h4 h5 h6 head
    header hgroup hr html i iframe image img input ins kbd label legend li line linearGradient link main map
    mark marker mask math menu meta meter nav noscript object ol optgroup option output p param path pattern
    picture polygon polyline pre progress q radialGradient rect rp rt ruby s samp script section select slot
    small source span stop strong style sub summary sup svg switch symbol table tbody td template text
    textarea textPath tfoot th thead time title tr track tspan u ul use var video view wbr
"""
_NATIVE_TAGS = frozenset(_NATIVE.split())
_DIRECTIVE = re.compile(r"(?:v-(?P<name>[\w-]+):?|(?P<sign>[:@#.]))(?P<argument>\[.*\]|[^.]*)")
_SIGNS = {":": "bind", ".": "bind", "@": "on", "#": "slot"}
_SLOT_SCOPES = ("slot-scope", "scope")
# Vue keeps these for itself, or puts them on the component's root element.
_NO_PROPS = ("key", "ref", "is", "class", "style", "slot")
_LINKS = ("RouterLink", "NuxtLink", "NLink")
_LOOP = re.compile(r"\s(?:in|of)\s")
_FUNCTION = re.compile(r"\s*(?:async\s+)?function\b")
_STYLE_BINDING = re.compile(
    r"""/\*(?s:.*?)(?:\*/|\Z)|v-bind\(\s*+(?:'([^'\n]*)'|"([^"\n]*)"|([^()'"\n]*)\))"""
)


class _BlockScanner(Scanner):
    def is_raw(self, element: Element) -> bool:
        return super().is_raw(element) or _is_foreign(element) or element.name in ("docs", "i18n")


def _is_foreign(element: Element) -> bool:
    return element.name == "template" and element.value("lang") not in ("", "html")


def read(text: str) -> Template:
    template = Template(Lines(text))
    for block in _BlockScanner(text).nodes():
        if isinstance(block, Text):
            continue
        content = Text(text[block.content_start : block.content_end], block.content_start)
        if block.name == "script":
            template.scripts += template.script_in(block)
        elif block.name == "style":
            for found in _STYLE_BINDING.finditer(content.value):
                if found.lastindex:
                    template.evaluate(part(content, *found.span(found.lastindex)))
        elif block.name == "template" and not _is_foreign(block):
            _children(template, block)
        else:
            template.unread.append(content)
    return template


def _children(template: Template, parent: Element) -> None:
    for child in parent.children:
        if isinstance(child, Text):
            for found in re.finditer(INTERPOLATION, child.value):
                template.evaluate(_unescaped(part(child, found.start() + 2, found.end() - 2)))
        elif not child.attribute("v-pre"):
            _element(template, child)


def _unescaped(code: Text) -> Text:
    """Replaces the entities of operators and quotes. Blanks keep the rest of the line in its columns."""
    entities = r"(?:&(?:amp|lt|gt|quot|apos|#39);)+=*"
    return Text(
        re.sub(entities, lambda found: html.unescape(found[0]).ljust(len(found[0])), code.value), code.start
    )


def _value(attribute: Attribute) -> Text:
    return _unescaped(Text(attribute.value or "", attribute.value_start))


def _directive(attribute: Attribute) -> tuple[str, str]:
    """Returns the name and the argument of a directive, or "" and the name of a plain attribute."""
    found = _DIRECTIVE.match(attribute.name)
    return (found["name"] or _SIGNS[found["sign"]], found["argument"]) if found else ("", attribute.name)


def _element(template: Template, element: Element) -> None:
    """Reads an element. `v-if` stands outside its loop, and only its children see its `v-slot`."""
    directives = [(*_directive(attribute), attribute) for attribute in element.attributes]
    steps, scopes = template.steps, 0
    for name, _, attribute in directives:
        if name in ("if", "else-if") and not element.attribute("v-for"):
            template.evaluate(_value(attribute))
    if loop := element.attribute("v-for"):
        steps += [OPEN, *_loop(template, _value(loop))]
        scopes += 1
    if (old_slot := element.attribute(*_SLOT_SCOPES)) and (
        old_slot.name != "scope" or element.name == "template"
    ):
        steps += [OPEN, Bind(template.patterns(_value(old_slot)))]
        scopes += 1
    for name, argument, attribute in directives:
        if loop or name not in ("if", "else-if"):
            _attribute(template, name, argument, attribute)
        if argument == "to" and attribute.value and pascal(element.name) in _LINKS:
            (template.link if name else template.link_to_path)(_value(attribute))
    _render(template, element, directives)
    for name, _, attribute in directives:
        if name == "slot" and attribute.value:
            steps += [OPEN, Bind(template.patterns(_value(attribute)))]
            scopes += 1
            break
    _children(template, element)
    steps += [CLOSE] * scopes


def _loop(template: Template, code: Text) -> list[Bind]:
    found = _LOOP.search(code.value)
    if found is None:
        template.unread.append(code)
        return []
    names = part(code, 0, found.start())
    if names.value.lstrip().startswith("("):
        names = part(names, names.value.find("(") + 1, names.value.rfind(")"))
    return [
        Bind(template.patterns(names), template.expression(part(code, found.end() - 1)), "element or value")
    ]


def _attribute(template: Template, directive: str, argument: str, attribute: Attribute) -> None:
    value = _value(attribute)
    if not directive:
        if argument == "ref":
            template.steps.append(Mention(value.value, value.start))
        elif argument not in ("class", *_SLOT_SCOPES):
            template.unread.append(value)
        return
    written = Text(argument, attribute.start + attribute.name.find(argument))
    if argument.startswith("["):
        template.evaluate(part(written, 1, -1))
    if directive == "on" and PATH.fullmatch(value.value):
        template.call(value)
    elif directive == "on" and argument and not _FUNCTION.match(value.value):
        template.run(value)
    elif directive == "bind" and attribute.value is None:
        template.evaluate(Text(camel(argument), written.start))
    elif directive not in ("for", "slot"):
        template.evaluate(value)
        template.steps += [Mention(f"v{pascal(directive)}", attribute.start)] * (
            directive not in ("bind", "on")
        )


def _render(template: Template, element: Element, directives: list[tuple[str, str, Attribute]]) -> None:
    name, start = element.name, element.start
    if name in ("component", "Component"):
        name = element.value("is")
    if not name or name in _NATIVE_TAGS:
        return
    props, given, is_listed = [], [], True
    for directive, argument, attribute in directives:
        if directive in ("bind", "on", "model") and (
            argument.startswith("[") or (directive != "model" and not argument)
        ):
            is_listed = False
        elif directive == "on":
            given.append(f"on{pascal(argument)}")
        elif directive == "model" and not argument:
            given += ["modelValue", "value"]
        elif directive in ("", "bind", "model") and argument not in _NO_PROPS:
            props.append(Prop(camel(argument), attribute.start))
    given += [prop.name for prop in props]
    template.steps.append(Render(name, start, props, given if is_listed else None))
