"""Call sites: calls, `new`, tagged templates, decorators and JSX elements."""

from tree_sitter import Node

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction.annotations import type_arguments
from graphify.languages.javascript.extraction.loaders import is_require
from graphify.languages.javascript.extraction.nodes import (
    string_value,
)
from graphify.languages.javascript.extraction.symbols import (
    member_of,
    reference,
)
from graphify.languages.javascript.extraction.walker import Handler, ScriptWalker
from graphify.languages.javascript.terms import (
    PRIMITIVE,
    Call,
    Expected,
    Import,
    Member,
    Ref,
    Site,
    Symbol,
    Term,
)
from graphify.model.links import Arguments, Relation
from graphify.toolkit.syntax import named_children
from graphify.toolkit.walker import children, first_child, line

_PREFIXED = frozenset({"await_expression", "unary_expression"})
_FUNCTION_ENDINGS = ("function", "function_declaration", "function_expression", "method_definition")
# The arguments whose type does not depend on the type that the call expects of them.
_NEEDS_NO_CONTEXT = frozenset({"identifier", "member_expression", "call_expression"})


def _callee(walker: ScriptWalker, node: Node, kind: str) -> tuple[Term, Node | None, str]:
    """Returns the callee's term, the node of its name, and the name. It notes no use of that name."""
    if kind == "identifier":
        name = walker.text(node)
        return reference(walker, name), node, name
    if kind == "member_expression":
        name_node = node.child_by_field_id(walker.fields.property)
        owner, name = walker.visit(node.child_by_field_id(walker.fields.object)), walker.text(name_node)
        return None if owner is None else Member(owner, name), name_node, name
    if (
        kind in ("non_null_expression", "parenthesized_expression")
        and (inner := first_child(node)) is not None
    ):
        return _callee(walker, inner, inner.type)
    if kind == "subscript_expression":
        index = node.child_by_field_name("index")
        if (literal := string_value(walker, index)) is not None:
            return member_of(walker.visit_field(node, "object"), literal), index, literal.strip("'\"`")
    term = walker.visit(node)
    return (term, node, kind) if kind == "super" else (term, None, "")


def _add_site(walker: ScriptWalker, callee: Node, kind: str, call: Call) -> Site:
    """Gives the call a key and a site. Its arguments are filled in afterwards, as they refer to the key."""
    call.callee, name_node, name = _callee(walker, callee, kind)
    key = walker.new_key(name + "()")
    walker.symbols[key] = Symbol(call)
    row, column = callee.end_point if name_node is None else name_node.start_point
    site = Site(walker.owner, name, row + 1, column, None, key)
    walker.sites.append(site)
    return site


def _read_call(
    walker: ScriptWalker, node: Node, callee: Node, kind: str, constructs: bool, awaited: bool
) -> Ref:
    call = Call(None, (), (), constructs)
    site = _add_site(walker, callee, kind, call)
    listed = node.child_by_field_id(walker.fields.arguments)
    if walker.recorder:
        walker.recorder.note_call(node, site.name, listed)
    if walker.is_typed and (listed is None or listed.start_byte != callee.end_byte):
        call.type_arguments = type_arguments(walker, node)
    count = 0 if listed is None else _read_arguments(walker, listed, call, site.call)
    site.arguments = Arguments(count, (), call.spreads, False, awaited)
    return Ref(site.call)


def _read_arguments(walker: ScriptWalker, listed: Node, call: Call, key: str) -> int:
    """Fills in the call's arguments, and returns the number of those that are not spread."""
    kinds, count = walker.kinds, listed.named_child_count
    found: list[Term] = []
    if kinds[listed.kind_id] == "template_string":
        found.append(None)
        given = [part for part in listed.named_children if part.type == "template_substitution"]
    elif count:
        given = named_children(listed, count)
    else:
        return 0
    for argument in given:
        kind = kinds[argument.kind_id]
        if kind in terms.LITERALS and not call.spreads:
            found.append(terms.LITERALS[kind])
        elif argument.is_extra:
            continue
        elif kind == "spread_element" or call.spreads:
            call.spreads = True
            walker.visit(argument)
        elif kind in _NEEDS_NO_CONTEXT or call.callee is None:
            found.append(walker.visit(argument))
            if kind == "call_expression" and call.callee is not None:
                _note_expected(walker, found[-1], key, len(found) - 1)
        else:
            found.append(walker.visit(argument, Expected(key, len(found))))
    call.arguments = tuple(found)
    return sum(part.type != "spread_element" for part in children(listed)) if call.spreads else len(found)


def _note_expected(walker: ScriptWalker, argument: Term, outer: str, position: int) -> None:
    inner = walker.symbols.get(argument.key) if type(argument) is Ref else None
    if inner and type(call := inner.value) is Call and terms.Function in map(type, call.arguments[:1]):
        call.expected = Expected(outer, position)


def _call(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    callee, notes, node_id = node.child_by_field_id(walker.fields.function), walker.notes, node.id
    awaited = notes.awaited == node_id
    misplaced = None
    # With type arguments, the grammar reads `await f<T>()` as `(await f)<T>()`, and likewise with `!`.
    while callee is not None and (kind := walker.kinds[callee.kind_id]) in _PREFIXED:
        misplaced = misplaced or kind
        awaited = kind == "await_expression"
        callee = first_child(callee)
    if callee is None:
        return None
    if kind == "import" or (walker.file.says_require and kind == "identifier" and is_require(walker, callee)):
        return _load_module(walker, node, is_dynamic=kind == "import")
    result = notes.tests[node_id] = _read_call(walker, node, callee, kind, kind == "super", awaited)
    if misplaced is None:
        return result
    return terms.Derived("awaited", result) if misplaced == "await_expression" else PRIMITIVE


def _load_module(walker: ScriptWalker, node: Node, is_dynamic: bool) -> Term:
    """Walks `require(...)` or `import(...)`, and notes the dependency."""
    arguments = node.child_by_field_name("arguments")
    specifier = string_value(walker, first_child(arguments))
    if not specifier:
        return walker.visit(arguments)
    is_type = is_dynamic and walker.is_typed and _is_in_type(node)
    module = Import(specifier, required=not is_dynamic, dynamic=is_dynamic and not is_type)
    if walker.recorder:
        walker.recorder.loaded[node] = module
    walker.file.requires |= module.required
    relation: Relation = "dynamic_import" if module.dynamic else "imports"
    walker.dependencies.append(terms.Dependency(module, line(node), relation, [], guarded=_is_tried(node)))
    return terms.builtin("Promise", module) if module.dynamic else module


def _is_tried(node: Node) -> bool:
    """Tells whether the node is in the body of a `try` that has a `catch`, in the same function."""
    while (parent := node.parent) is not None and not parent.type.endswith(_FUNCTION_ENDINGS):
        if parent.type == "try_statement" and node == parent.child_by_field_name("body"):
            return parent.child_by_field_name("handler") is not None
        node = parent
    return False


def _is_in_type(node: Node) -> bool:
    """Tells whether an `import(...)` is a part of a type, and so loads nothing at run time."""
    parent = node.parent
    while parent is not None and parent.type == "member_expression":
        parent = parent.parent
    return parent is not None and "type" in parent.type.split("_") and parent.type != "type_assertion"


def _new(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    callee = node.child_by_field_name("constructor")
    if callee is None:
        return None
    return _read_call(walker, node, callee, callee.type, True, walker.notes.awaited == node.id)


def _decorator(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    inner = first_child(node)
    if walker.recorder:
        walker.recorder.decorator = inner
    if inner is not None and inner.type in ("identifier", "member_expression"):
        site = _add_site(walker, inner, inner.type, Call(None, spreads=True))
        if walker.recorder:
            walker.recorder.note_call(inner, site.name, None)
    else:
        walker.visit(inner)
    return None


def _jsx_element(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    name = node.child_by_field_name("name")
    attributes = node.children_by_field_name("attribute")
    props: Term = None
    if name is not None and walker.recorder:
        walker.recorder.note_call(node, walker.text(name.child_by_field_name("property") or name), None)
    if name is not None and _is_component(walker, name):
        call = Call(None, (None,), type_arguments(walker, node), spreads=True)
        site = _add_site(walker, name, name.type, call)
        props = Expected(site.call, 0)
        if all(attribute.type == "jsx_attribute" for attribute in attributes):
            content = ("children",) if node.type == "jsx_opening_element" else ()
            site.props = (*content, *[walker.text(first_child(attribute)) for attribute in attributes])
    for attribute in attributes:
        parts = children(attribute)
        if attribute.type != "jsx_attribute":
            walker.visit(attribute)
        elif len(parts) > 1:
            walker.visit(parts[1], member_of(props, walker.text(parts[0])))
    return terms.OBJECT


def _is_component(walker: ScriptWalker, name: Node) -> bool:
    """Tells whether a JSX element's name is a component, and not a tag of the host such as `div`."""
    text = walker.text(name)
    is_tag = text[:1].islower() or "-" in text
    return name.type == "member_expression" or (name.type == "identifier" and not is_tag)


def _ignore(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    return None


HANDLERS: dict[str, Handler] = {
    "call_expression": _call,
    "new_expression": _new,
    "decorator": _decorator,
    "jsx_opening_element": _jsx_element,
    "jsx_self_closing_element": _jsx_element,
    "jsx_closing_element": _ignore,
}
