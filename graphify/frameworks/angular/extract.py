"""Keeps the text of templates, with its place. It is parsed only once a component is known to use it."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, msgpack
from tree_sitter import Node

from graphify.model import paths
from graphify.model.facts import Definition, Facts
from graphify.model.settings import Limits
from graphify.toolkit.passes import ParsedFile
from graphify.toolkit.rewriting import blank
from graphify.toolkit.walker import node_text

# Before a file's name, this is the key in `Facts.declares` of a script with such a `templateUrl`.
# Alone, it is the key of the entry that lists the script's classes, each with its `templateUrl`.
TEMPLATE_URL = "angular:templateUrl "
# `host` is one expression of the `host` object. A `computed` template is no literal, and has no text here.
FragmentKind = Literal["template", "computed", "templateUrl", "host"]

# The marks of Django, Go, Handlebars, Thymeleaf and ERB. A file that has one is left to others.
_OTHER_SYNTAX = re.compile(
    rb'(?m)^[ \t]*+\{%|\{\{-? *(?:\.[A-Za-z]|(?:define|template|include) +")|\{\{[#/>] *\w|\sth:\w+=|<%[=@]'
)
_DECORATOR = re.compile(rb"@(?:\w+\.)?(?:Component|Directive)\s*\(")
_HOOK = re.compile(
    r"ng(?:On(?:Changes|Init|Destroy)|Do(?:Check|Bootstrap)|After(?:Content|View)(?:Init|Checked))"
)
# The methods that Angular calls on a class that need not say `implements`, each with a word of such a file.
_PROTOCOLS = {
    **dict.fromkeys(
        ("writeValue", "registerOnChange", "registerOnTouched", "setDisabledState"), b"@angular/forms"
    ),
    **dict.fromkeys(
        ("canActivate", "canActivateChild", "canDeactivate", "canMatch", "canLoad"), b"@angular/"
    ),
    "validate": b"_VALIDATORS",
    "resolve": b"@angular/router",
    "intercept": b"@angular/common/http",
}
_ESCAPE = re.compile(r"""\\(?:(['"`\\$])|[nrt]|(?=\n))""")


class Fragment(Struct, array_like=True):
    """A string in the decorator of a class."""

    kind: FragmentKind
    owner: str
    line: int
    column: int
    text: str


class Callback(Struct, array_like=True):
    """A method that Angular calls."""

    # Its class, if every instance has it called. Otherwise empty.
    owner: str
    name: str
    line: int
    role: str


class Body(Struct, array_like=True):
    fragments: list[Fragment]
    callbacks: list[Callback]


def page(source: bytes, limits: Limits) -> Facts | None:
    return None if _OTHER_SYNTAX.search(source) else Facts(body=source)


def script(file: ParsedFile) -> Facts | None:
    if b"@angular/" not in file.source and b"ngOn" not in file.source:
        return None
    body = Body(
        list(_fragments(file)), list(filter(None, [_callback(one, file.source) for one in file.definitions]))
    )
    if not (body.fragments or body.callbacks):
        return None
    urls = [(one.owner, one.text) for one in body.fragments if one.kind == "templateUrl"]
    return Facts(
        interface={TEMPLATE_URL: msgpack.encode(urls)} if urls else {},
        declares=tuple(sorted({TEMPLATE_URL + paths.name(url) for _, url in urls})),
        body=msgpack.encode(body),
    )


def _callback(method: Definition, source: bytes) -> Callback | None:
    if method.kind == "method" and _HOOK.fullmatch(method.label):
        return Callback(method.parent, method.name, method.line, "an Angular lifecycle hook")
    if "HostListener" in method.decorators:
        return Callback(method.parent, method.name, method.line, "an Angular host listener")
    if method.kind == "method" and method.label in _PROTOCOLS and _PROTOCOLS[method.label] in source:
        return Callback("", method.name, method.line, "called by Angular")
    return None


def _fragments(file: ParsedFile) -> Iterator[Fragment]:
    classes: dict[str, list[Definition]] = {}
    for definition in file.definitions:
        if definition.kind == "class":
            classes.setdefault(definition.label, []).append(definition)
    for found in _DECORATOR.finditer(file.source) if b"@angular/" in file.source else ():
        decorator = file.root.named_descendant_for_byte_range(*found.span())
        if not (decorator and decorator.type == "decorator" and (owner := _decorated(decorator, classes))):
            continue
        for key, value in _settings(decorator):
            if key in ("template", "templateUrl"):
                yield from _fragment("template" if key == "template" else "templateUrl", owner, value)
            for bound, expression in _pairs(value) if key == "host" else ():
                yield from _fragment("host", owner, expression) if bound.startswith(("(", "[")) else ()


def _decorated(decorator: Node, classes: dict[str, list[Definition]]) -> str:
    """Returns the name of the definition of the class that a decorator stands before."""
    whole = decorator.parent
    declared = whole and (
        whole.child_by_field_name("declaration") or whole.child_by_field_name("value") or whole
    )
    name = declared and declared.child_by_field_name("name")
    if not name:
        return ""
    line = name.start_point[0] + 1
    return next(
        (one.name for one in classes.get(node_text(name), ()) if one.line <= line <= one.end_line), ""
    )


def _settings(decorator: Node) -> Iterator[tuple[str, Node]]:
    arguments = decorator.named_children[0].child_by_field_name("arguments")
    for argument in arguments.named_children if arguments else ():
        yield from _pairs(argument)


def _pairs(literal: Node) -> Iterator[tuple[str, Node]]:
    for pair in literal.named_children if literal.type == "object" else ():
        key, value = pair.child_by_field_name("key"), pair.child_by_field_name("value")
        if key and value:
            yield node_text(key).strip("'\""), value


def _fragment(kind: FragmentKind, owner: str, value: Node) -> Iterator[Fragment]:
    """Yields the text of a string. Escapes and substitutions become blanks, so that nothing moves."""
    if value.type not in ("string", "template_string"):
        if kind == "template":
            yield Fragment("computed", owner, value.start_point[0] + 1, 0, "")
        return
    written = bytearray(value.text or b"")
    for part in value.named_children:
        if part.type == "template_substitution":
            blank(written, part.start_byte - value.start_byte, part.end_byte - value.start_byte)
    text = _ESCAPE.sub(lambda one: (one[1] or "").rjust(len(one[0])), written[1:-1].decode(errors="replace"))
    yield Fragment(kind, owner, value.start_point[0] + 1, value.start_point[1] + 1, text)
