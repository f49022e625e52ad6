"""The constructor that a dataclass or a named tuple gets from its fields."""

from tree_sitter import Node

from graphify.languages.python.extraction.nodes import keyword, one_line, parts, text
from graphify.model.facts import Parameter, ParameterKind, Signature


def from_fields(body: Node, options: list[Node]) -> Signature | None:
    """Returns the constructor's signature without `self`, or None if the class has one of its own.

    `options` are the arguments of the class's decorator.
    """
    parameters: list[Parameter] = []
    by_keyword = _flag(options, "kw_only", False)
    for statement in parts(body):
        name = (statement.child_by_field_name("definition") or statement).child_by_field_name("name")
        if name is not None and text(name) in ("__init__", "__new__"):
            return None
        field = statement.children[0] if statement.type == "expression_statement" else statement
        annotation = one_line(field.child_by_field_name("type")) if field.type == "assignment" else ""
        if annotation.endswith("KW_ONLY"):
            by_keyword = True
        elif annotation and "ClassVar" not in annotation:
            parameters += _parameter(field, annotation, by_keyword)
    parameters.sort(key=lambda parameter: parameter.kind == "keyword_only")
    return Signature(tuple(parameters)) if _flag(options, "init", True) else None


def _parameter(field: Node, annotation: str, by_keyword: bool) -> list[Parameter]:
    """Returns the parameter that sets a field. There is none for `field(init=False)`."""
    value = field.child_by_field_name("right")
    optional = value is not None
    if value is not None and value.type == "call" and text(value.children[0]).rpartition(".")[2] == "field":
        options = parts(value.children[-1])
        if not _flag(options, "init", True):
            return []
        optional = any(keyword(options, name) for name in ("default", "default_factory"))
        by_keyword = _flag(options, "kw_only", by_keyword)
    kind: ParameterKind = "keyword_only" if by_keyword else "positional"
    return [Parameter(text(field.children[0]), kind, optional, annotation)]


def _flag(options: list[Node], name: str, default: bool) -> bool:
    """Returns the value of a keyword argument that is true or false."""
    value = keyword(options, name)
    return default if value is None else value.type != "false"
