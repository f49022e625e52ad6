"""Turns type annotations into terms."""

from tree_sitter import Node

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction.nodes import (
    first_parts,
    string_value,
)
from graphify.languages.javascript.extraction.symbols import (
    declare,
    member_of,
    open_scope,
    reference,
)
from graphify.languages.javascript.extraction.walker import Handler, ScriptWalker
from graphify.languages.javascript.terms import Named, Ref, Term, TypeVariable
from graphify.model.links import Relation
from graphify.toolkit.walker import children, first_child

_PREDEFINED: dict[str, Term] = {
    "any": None,
    "unknown": None,
    "string": terms.STRING,
    "number": terms.NUMBER,
    "boolean": terms.BOOLEAN,
    "object": terms.OBJECT,
    "void": terms.NOTHING,
    "never": terms.NOTHING,
    "null": terms.NOTHING,
    "undefined": terms.NOTHING,
}


def type_parameters(walker: ScriptWalker, declaration: Node) -> tuple[str, ...]:
    """Declares the type parameters in the current scope, and returns their keys."""
    listed = declaration.child_by_field_id(walker.fields.type_parameters)
    if listed is None:
        return ()
    keys = []
    for node in children(listed):
        key = declare(walker, walker.text(node.child_by_field_id(walker.fields.name)), value=False, type=True)
        constraint, default = walker.visit_field(node, "constraint"), walker.visit_field(node, "value")
        walker.symbols[key].meaning = TypeVariable(constraint, default)
        keys.append(key)
    return tuple(keys)


def type_arguments(walker: ScriptWalker, node: Node) -> tuple[Term, ...]:
    arguments = node.child_by_field_id(walker.fields.type_arguments)
    return () if arguments is None else tuple([walker.visit(child) for child in children(arguments)])


def named_type(walker: ScriptWalker, node: Node, relation: Relation) -> Term:
    """Returns the term of a type's name with its arguments, and notes a use of the name."""
    name = (
        node.child_by_field_id(walker.fields.name) if walker.kinds[node.kind_id] == "generic_type" else node
    )
    if name is None:
        return None
    term = qualified_name(walker, name)
    walker.use(term, name, relation)
    return Named(term, () if name is node else type_arguments(walker, node))


def qualified_name(walker: ScriptWalker, node: Node) -> Term:
    """Returns the term of a type's name such as `a.b.C`, where `a` is a namespace or an import."""
    text = walker.text(node)
    if "." not in text:
        return reference(walker, text.strip(), "type")
    head, *rest = [part.strip() for part in text.split(".")]
    term: Term = reference(walker, head, "type")
    for part in first_parts(rest):
        term = terms.Member(term, part)
    return term


def _named(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    return named_type(walker, node, "references")


def _inner(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    inner = first_child(node)
    term = walker.visit(inner)
    # An expression where a type belongs is `import('./a').B`.
    return Named(term) if inner is not None and inner.type == "member_expression" else term


def _typeof(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    return walker.visit(first_child(node))


def _predefined(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    return _PREDEFINED.get(walker.text(node), terms.PRIMITIVE)


def _literal(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    text = string_value(walker, first_child(node))
    return _predefined(walker, node, None) if text is None else terms.Text(text)


def operands(node: Node) -> list[Node]:
    """Returns the operands of a chain of `|` or of `&`, which the grammar nests to the left."""
    kind, found = node.type, []
    pending = [node]
    while pending:
        current = pending.pop()
        if current.type == kind:
            pending += reversed(children(current))
        else:
            found.append(current)
    return found


def _union(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    return terms.either([walker.visit(option) for option in operands(node)])


def _intersection(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    return terms.Both(tuple([walker.visit(part) for part in operands(node)]))


def _array(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    return terms.builtin("Array", walker.visit(first_child(node)))


def _tuple(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    items = []
    for item in children(node):
        term = walker.visit(item.child_by_field_name("type") if item.type.endswith("parameter") else item)
        spreads = walker.source.startswith(b"...", item.start_byte)
        items.append(terms.Derived("element", term) if spreads else term)
    return terms.Items(tuple(items))


def _indexed_access(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    parts = [walker.visit(child) for child in children(node)]
    if len(parts) != 2:
        return None
    owner, index = parts
    return member_of(owner, index.text) if type(index) is terms.Text else terms.Index(owner, index)


def _keyof(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    return terms.Derived("keys", walker.visit(first_child(node)))


def _this(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    return walker.receiver.this


def _conditional(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    subject = walker.visit_field(node, "left")
    outer, outer_inferred = open_scope(walker), walker.notes.inferred
    walker.notes.inferred = []
    pattern = walker.visit_field(node, "right")
    inferred, walker.notes.inferred = tuple(walker.notes.inferred), outer_inferred
    then = walker.visit_field(node, "consequence")
    walker.scope = outer
    return terms.Conditional(subject, pattern, inferred, then, walker.visit_field(node, "alternative"))


def _infer(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    parts = children(node)
    if not parts:
        return None
    key = walker.new_key(walker.text(parts[0]))
    # The variable belongs to the conditional type, however many function types lie in between.
    scope = walker.scope
    while scope.function is scope and scope.parent is not None:
        scope = scope.parent
    scope.types[walker.text(parts[0])] = key
    constraint = walker.visit(parts[1]) if len(parts) > 1 else None
    walker.symbols[key] = terms.Symbol(meaning=TypeVariable(constraint))
    walker.notes.inferred.append(key)
    return Named(Ref(key))


def mapped_type(walker: ScriptWalker, signature: Node, clause: Node) -> Term:
    """Returns the term of `{ [K in Keys]: Value }`, or None if `as` renames its keys."""
    keys = walker.visit_field(clause, "type")
    outer = open_scope(walker)
    variable = declare(walker, walker.text(clause.child_by_field_name("name")), value=False, type=True)
    walker.symbols[variable].meaning = TypeVariable()
    walker.visit_field(clause, "alias")
    value = walker.visit_field(signature, "type")
    walker.scope = outer
    return None if clause.child_by_field_name("alias") else terms.Mapped(variable, keys, value)


def _primitive(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    for child in node.named_children:
        walker.visit(child)
    return terms.PRIMITIVE


# The nodes that stand for the one type inside them.
_TRANSPARENT = (
    "type_annotation",
    "opting_type_annotation",
    "omitting_type_annotation",
    "adding_type_annotation",
    "parenthesized_type",
    "readonly_type",
    "optional_type",
    "rest_type",
    "constraint",
    "default_type",
)

HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(_TRANSPARENT, _inner),
    "type_identifier": _named,
    "nested_type_identifier": _named,
    "generic_type": _named,
    "type_query": _typeof,
    "predefined_type": _predefined,
    "literal_type": _literal,
    "template_literal_type": _primitive,
    "union_type": _union,
    "intersection_type": _intersection,
    "array_type": _array,
    "tuple_type": _tuple,
    "lookup_type": _indexed_access,
    "index_type_query": _keyof,
    "this_type": _this,
    "conditional_type": _conditional,
    "infer_type": _infer,
}
