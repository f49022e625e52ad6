"""Reads the signatures of what can be called: functions, tuple structs and tuple variants."""

from tree_sitter import Node

from graphify.model.facts import Parameter, Signature

from .walker import RustWalker


def function_signature(walker: RustWalker, node: Node, parameters: list[Node]) -> Signature:
    listed = []
    for position, each in enumerate(parameters, 1):
        name = "self" if each.type == "self_parameter" else walker.field_name(each, "pattern")
        listed.append(
            Parameter(
                f"#{position}" if name in ("", "_") else name,
                "variadic" if each.type == "variadic_parameter" else "positional_only",
                _is_conditional(walker, each),
                " ".join(walker.field_name(each, "type").split()),
            )
        )
    modifiers = [walker.text(each) for each in node.children if each.type == "function_modifiers"]
    returns = " ".join(walker.field_name(node, "return_type").split())
    # An attribute such as `runtime::main` turns an async function into one that blocks.
    is_async = any("async" in each.split() for each in modifiers) and not any(
        each.endswith("::main") for each in walker.decorators(node)
    )
    return Signature(tuple(listed), returns, is_async)


def tuple_signature(walker: RustWalker, body: Node | None) -> Signature | None:
    """Returns the signature of a tuple struct or variant, which is called like a function."""
    if body is None or body.type != "ordered_field_declaration_list":
        return None
    fields = enumerate(body.children_by_field_name("type"))
    return Signature(
        tuple(
            Parameter(f".{at}", "positional_only", _is_conditional(walker, each), walker.one_line(each))
            for at, each in fields
        )
    )


def _is_conditional(walker: RustWalker, node: Node) -> bool:
    """Tells whether a parameter or a field has a `cfg`, so that a call may leave it out."""
    before = node.prev_named_sibling
    return "cfg" in walker.decorators(before if before and before.type == "visibility_modifier" else node)
