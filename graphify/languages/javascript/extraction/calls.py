"""Call sites: calls, `new`, tagged templates, decorators and JSX elements."""

from tree_sitter import Node

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction.annotations import type_arguments
from graphify.languages.javascript.extraction.walker import (
    Handler,
    Walker,
    children,
    first,
    member_of,
    string_value,
)
from graphify.languages.javascript.terms import Call, Expected, Import, Ref, Symbol, Term
from graphify.model.links import Arguments, Relation

_NEEDS_NO_CONTEXT = frozenset({"string", "number", "identifier", "member_expression", "call_expression"})


def _callee(walker: Walker, node: Node) -> tuple[Term, Node | None]:
    """What is called, and the node of its name. Calling a name is not also a reference to it."""
    kind = node.type
    if kind == "identifier":
        return walker.reference(walker.text(node)), node
    if kind == "member_expression":
        name = node.child_by_field_name("property")
        return member_of(walker.field(node, "object"), walker.text(name)), name
    if kind in ("non_null_expression", "parenthesized_expression") and (inner := first(node)) is not None:
        return _callee(walker, inner)
    if kind == "subscript_expression":
        index = node.child_by_field_name("index")
        if (literal := string_value(walker, index)) is not None:
            return member_of(walker.field(node, "object"), literal), index
    return walker.visit(node), node if kind == "super" else None


def _open(walker: Walker, callee: Node, call: Call) -> tuple[str, terms.Site]:
    """Gives the call a key and a site. Its arguments are filled in afterwards: they refer to the key."""
    call.callee, name_node = _callee(walker, callee)
    name = walker.text(name_node).strip("'\"`")
    key = walker.new_key(f"{name}()")
    walker.symbols[key] = Symbol(call)
    line, column = callee.end_point if name_node is None else name_node.start_point
    site = terms.Site(walker.owner, name, line + 1, column, None, key)
    walker.sites.append(site)
    return key, site


def _read_call(walker: Walker, node: Node, callee: Node, constructs: bool, awaited: bool) -> Ref:
    call = Call(None, constructs=constructs)
    key, site = _open(walker, callee, call)
    if walker.is_typed:
        call.type_arguments = type_arguments(walker, node)
    listed = node.child_by_field_name("arguments")
    found: list[Term] = []
    written = children(listed)
    if listed is not None and listed.type == "template_string":
        found.append(None)
        written = [part for part in written if part.type == "template_substitution"]
    for argument in written:
        kind = argument.type
        if kind == "spread_element" or call.spreads:
            call.spreads = True
            walker.visit(argument)
        else:
            has_context = call.callee is not None and kind not in _NEEDS_NO_CONTEXT
            found.append(walker.visit(argument, Expected(key, len(found)) if has_context else None))
    call.arguments = tuple(found)
    count = sum(argument.type != "spread_element" for argument in written) if call.spreads else len(found)
    site.arguments = Arguments(count, (), call.spreads, False, awaited)
    return Ref(key)


def _call(walker: Walker, node: Node, expected: Term) -> Term:
    callee = node.child_by_field_name("function")
    awaited = walker.awaited == node.id
    misplaced = None
    # With type arguments, the grammar reads `await f<T>()` as `(await f)<T>()`, and so for `!`.
    while callee is not None and callee.type in ("await_expression", "unary_expression"):
        misplaced = misplaced or callee.type
        awaited = callee.type == "await_expression"
        callee = first(callee)
    if callee is None:
        return None
    if callee.type == "import" or (callee.type == "identifier" and _is_require(walker, callee)):
        return _load(walker, node, is_dynamic=callee.type == "import")
    result = walker.tests[node.id] = _read_call(walker, node, callee, callee.type == "super", awaited)
    if misplaced is None:
        return result
    return terms.Derived("awaited", result) if misplaced == "await_expression" else terms.PRIMITIVE


def _is_require(walker: Walker, name: Node) -> bool:
    if walker.source[name.start_byte : name.end_byte] != b"require":
        return False
    # A variable of this name comes from `createRequire`, and a parameter from a module wrapper.
    symbol = walker.symbols.get(walker.scope.find("require") or "")
    return symbol is None or not isinstance(symbol.value, terms.Function)


def _load(walker: Walker, node: Node, is_dynamic: bool) -> Term:
    arguments = node.child_by_field_name("arguments")
    specifier = string_value(walker, first(arguments))
    if not specifier:
        return walker.visit(arguments)
    module = Import(specifier, required=not is_dynamic)
    is_type = is_dynamic and walker.is_typed and _is_in_type(node)
    is_dynamic = is_dynamic and not is_type
    walker.requires |= module.required
    relation: Relation = "dynamic_import" if is_dynamic else "imports"
    walker.dependencies.append(terms.Dependency(module, node.start_point[0] + 1, relation, []))
    return terms.builtin("Promise", module) if is_dynamic else module


def _is_in_type(node: Node) -> bool:
    parent = node.parent
    while parent is not None and parent.type == "member_expression":
        parent = parent.parent
    return parent is not None and "type" in parent.type.split("_") and parent.type != "type_assertion"


def _new(walker: Walker, node: Node, expected: Term) -> Term:
    callee = node.child_by_field_name("constructor")
    return None if callee is None else _read_call(walker, node, callee, True, walker.awaited == node.id)


def _decorator(walker: Walker, node: Node, expected: Term) -> Term:
    inner = first(node)
    if inner is not None and inner.type in ("identifier", "member_expression"):
        _open(walker, inner, Call(None, spreads=True))
    else:
        walker.visit(inner)
    return None


def _element(walker: Walker, node: Node, expected: Term) -> Term:
    name = node.child_by_field_name("name")
    props: Term = None
    if name is not None and _is_component(walker, name):
        key, _ = _open(walker, name, Call(None, (None,), type_arguments(walker, node), spreads=True))
        props = Expected(key, 0)
    for attribute in node.children_by_field_name("attribute"):
        parts = children(attribute)
        if attribute.type != "jsx_attribute":
            walker.visit(attribute)
        elif len(parts) > 1:
            walker.visit(parts[1], member_of(props, walker.text(parts[0])))
    return terms.OBJECT


def _is_component(walker: Walker, name: Node) -> bool:
    """Any other name is a tag of the host, such as `div`."""
    text = walker.text(name)
    is_tag = text[:1].islower() or "-" in text
    return name.type == "member_expression" or (name.type == "identifier" and not is_tag)


def _ignore(walker: Walker, node: Node, expected: Term) -> Term:
    return None


HANDLERS: dict[str, Handler] = {
    "call_expression": _call,
    "new_expression": _new,
    "decorator": _decorator,
    "jsx_opening_element": _element,
    "jsx_self_closing_element": _element,
    "jsx_closing_element": _ignore,
}
