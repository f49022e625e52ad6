"""Reads the parameter list and the docstring of a function."""

from collections.abc import Callable

from msgspec import Struct, structs
from tree_sitter import Node

from graphify.languages.python.extraction.nodes import leftmost, one_line, text
from graphify.model.facts import Parameter, ParameterKind, Signature

_MAX_DEFAULT = 40
_MAX_DOC = 200
POSITIONAL = ("positional", "positional_only")
_STARS = {"variadic": "*", "keywords": "**"}


class ParameterSyntax(Struct, gc=False):
    """One parameter, with the syntax nodes of its parts."""

    name: str
    kind: ParameterKind
    annotation: Node | None
    default: Node | None
    node: Node


def read_parameters(node: Node | None, text: Callable[[Node], str] = text) -> list[ParameterSyntax]:
    """Reads a list of parameters. A walker passes its own `text`, which is faster."""
    found: list[ParameterSyntax] = []
    kind: ParameterKind = "positional"
    for child in node.named_children if node else ():
        form = child.type
        if form == "identifier":
            found.append(ParameterSyntax(text(child), kind, None, None, child))
        elif form == "positional_separator":
            found = [structs.replace(one, kind="positional_only") for one in found]
        elif form == "keyword_separator":
            kind = "keyword_only"
        elif not child.is_extra and child.named_child_count:
            found.append(_parameter(child, kind, text))
            if found[-1].kind == "variadic":
                kind = "keyword_only"
    return found


def _parameter(node: Node, kind: ParameterKind, text: Callable[[Node], str]) -> ParameterSyntax:
    name = text(node if node.type.endswith("splat_pattern") else node.named_children[0])
    if name.startswith("*"):
        kind = "keywords" if name.startswith("**") else "variadic"
    annotation, default = node.child_by_field_name("type"), node.child_by_field_name("value")
    return ParameterSyntax(name.lstrip("* "), kind, annotation, default, node)


def signature(parameters: list[ParameterSyntax], returns: Node | None, is_async: bool) -> Signature:
    listed: list[Parameter] = []
    for one in parameters:
        is_optional = one.default is not None or one.kind in _STARS
        listed.append(
            Parameter(one.name, one.kind, is_optional, one_line(one.annotation) if one.annotation else "")
        )
    return Signature(tuple(listed), one_line(returns), is_async)


def headline(name: str, parameters: list[ParameterSyntax], signature: Signature) -> str:
    """Returns the signature on one line, for people to read."""
    pieces: list[str] = []
    previous = ""
    for syntax, parameter in zip(parameters, signature.parameters, strict=True):
        if previous == "positional_only" and parameter.kind != previous:
            pieces.append("/")
        if parameter.kind == "keyword_only" and previous not in ("variadic", "keyword_only"):
            pieces.append("*")
        is_bare = not parameter.optional and not parameter.annotation
        pieces.append(parameter.name if is_bare else _parameter_text(parameter, syntax.default))
        previous = parameter.kind
    if previous == "positional_only":
        pieces.append("/")
    returns = f" -> {signature.returns}" if signature.returns else ""
    return f"{'async ' if signature.is_async else ''}def {name}({', '.join(pieces)}){returns}"


def _parameter_text(parameter: Parameter, default: Node | None) -> str:
    piece = _STARS.get(parameter.kind, "") + parameter.name
    if parameter.annotation:
        piece += f": {parameter.annotation}"
    if default is None:
        return piece
    value = one_line(default)
    return piece + (" = " if parameter.annotation else "=") + (value if len(value) <= _MAX_DEFAULT else "...")


def docstring(body: Node) -> Node | None:
    """Returns the string literal that a body starts with, if there is one."""
    first = body.named_child(0) if body.named_child_count else None
    if first is not None and first.is_extra:
        first = next((child for child in body.named_children if not child.is_extra), None)
    if first is None or first.type != "expression_statement":
        return None
    literal = leftmost(first)
    return literal if literal.type == "string" else None


def first_line(literal: Node) -> str:
    for child in literal.named_children:
        if child.type == "string_content":
            return text(child).lstrip(" \t\n\\").partition("\n")[0].strip()[:_MAX_DOC]
    return ""
