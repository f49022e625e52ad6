"""Assignments, which in JavaScript also declare: CommonJS exports, prototypes and members of `this`."""

from tree_sitter import Node

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction import functions, jsdoc, loaders, values
from graphify.languages.javascript.extraction.definitions import define, define_member, inside
from graphify.languages.javascript.extraction.members import unwrap
from graphify.languages.javascript.extraction.patterns import destructure, imported_module
from graphify.languages.javascript.extraction.state import Assignment, Receiver
from graphify.languages.javascript.extraction.symbols import (
    declare,
    declare_member,
    reference,
)
from graphify.languages.javascript.extraction.variables import declare_variable
from graphify.languages.javascript.extraction.walker import Handler, ScriptWalker
from graphify.languages.javascript.terms import ASSIGNED_EXPORT, Member, Ref, Shape, Symbol, Term
from graphify.toolkit.walker import first_child

# No target that declares something has more members than this.
_MAX_PATH = 4


def _dotted(walker: ScriptWalker, node: Node | None) -> list[str]:
    """Returns the parts of `a.b.c`, or an empty list for any other expression."""
    parts: list[str] = []
    while node is not None and walker.kinds[node.kind_id] == "member_expression" and len(parts) < _MAX_PATH:
        parts.append(walker.text(node.child_by_field_id(walker.fields.property)))
        node = node.child_by_field_id(walker.fields.object)
    if node is None or walker.kinds[node.kind_id] not in ("identifier", "this"):
        return []
    return [walker.text(node), *reversed(parts)]


def _assignment(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    left, right = node.child_by_field_id(walker.fields.left), node.child_by_field_id(walker.fields.right)
    if left is None or right is None:
        return walker.visit(left or right)
    if left.start_byte > node.start_byte and walker.kinds[left.kind_id] == "identifier":
        # The TypeScript grammar reads `using x = ...` as an assignment.
        declare_variable(walker, node, left, right, hoisted=False)
        return None
    if walker.recorder and walker.kinds[left.kind_id] == "member_expression":
        walker.recorder.note_setting(node, left)
    path = _dotted(walker, left)
    match path:
        case ["module", "exports"] if _is_commonjs(walker, "module"):
            return assign_module(walker, node, right)
        case ["module", "exports", name] | ["exports", name] if _is_commonjs(walker, path[0]):
            return _assign_export(walker, node, name, right)
        case ["this", name] if walker.receiver.this is not None:
            return _assign_own(walker, node, left, name, right)
        case [holder, "prototype", name] if holder != "this":
            return _assign_member(walker, node, holder, f".{name}", right)
        case [holder, "prototype"] if holder != "this":
            return _assign_prototype(walker, holder, right)
        case [holder, name] if _takes_members(walker, holder):
            return _assign_member(walker, node, holder, f":{name}", right)
    return _assign(walker, left, right)


def _is_commonjs(walker: ScriptWalker, name: str) -> bool:
    """Tells whether `module` or `exports` is the module system's, and if so notes that the file uses it."""
    found = walker.scope.find(name) is None or (name == "exports" and name in walker.module.values)
    walker.file.assigns_exports |= found
    return found


def _assign(walker: ScriptWalker, left: Node, right: Node) -> Term:
    """Walks an assignment that declares nothing."""
    if left.type in ("object_pattern", "array_pattern"):
        value = walker.shared(walker.visit(right), "=")
        for bound in destructure(walker, left, value):
            name = reference(walker, walker.text(bound.name))
            walker.assignments.found.append(Assignment(name, "", Symbol(bound.value)))
        return value
    target = walker.visit(left)
    owner = first_child(left) if left.type in ("member_expression", "subscript_expression") else None
    if right.type == "function_expression" and owner is not None and owner.type == "identifier":
        # In `a[name] = function () {}`, `this` is `a`.
        return functions.function_value(
            walker, right, target, Symbol(), Receiver(reference(walker, walker.text(owner)))
        )
    value = walker.visit(right, target)
    if left.type == "identifier" and type(target) is Ref:
        value = walker.shared(value, "=") if value is not terms.NOTHING else value
        walker.assignments.found.append(Assignment(target, "", Symbol(value)))
        if walker.recorder:
            walker.recorder.note_assignment(target, right)
    return value


def _takes_members(walker: ScriptWalker, name: str) -> bool:
    """Tells whether assigning to a member of the variable declares it, by the compiler's rules."""
    symbol = walker.symbols.get(walker.scope.find(name) or "")
    if symbol is None or symbol.role in (terms.VARYING, terms.IMPORT):
        return False
    if type(symbol.value) is terms.Function:
        return True
    is_object = symbol.value is terms.OBJECT or isinstance(symbol.value, Shape | terms.Class)
    return not walker.is_typed and (is_object or bool(symbol.node))


def _assign_member(walker: ScriptWalker, node: Node, holder: str, suffix: str, right: Node) -> Term:
    """Walks `holder.name = ...` or `holder.prototype.name = ...`, which declares that member."""
    symbol, owner = Symbol(), reference(walker, holder)
    walker.assignments.found.append(Assignment(owner, suffix, symbol))
    kind = values.kind_of(right, "method")
    if kind != "variable":
        known = walker.symbols.get(walker.scope.find(holder) or "")
        name = known.node if known is not None and known.node else walker.prefix + holder
        define_member(walker, symbol, name, suffix[1:], kind, node)
    receiver = Receiver(terms.Named(owner) if suffix[0] == "." else owner)
    with inside(walker, symbol):
        symbol.value = values.held_value(walker, symbol, right, None, receiver)
    symbol.role = values.role_of(symbol.value)
    return symbol.value


def _assign_prototype(walker: ScriptWalker, holder: str, right: Node) -> Term:
    with inside(walker, Symbol(), holder):
        value = walker.visit(right)
    walker.assignments.found.append(Assignment(reference(walker, holder), ":prototype", Symbol(value)))
    return value


def _assign_own(walker: ScriptWalker, node: Node, left: Node, name: str, right: Node) -> Term:
    """Walks `this.name = ...`, which types an untyped field, and in JavaScript declares a new one."""
    this, owner = walker.receiver.this, walker.receiver.declares_on
    key = f"{owner or (this.key if type(this) is terms.This else '')}.{name}"
    if owner and key not in walker.symbols and key not in walker.assignments.declared_members:
        symbol = declare_member(walker, owner, f".{name}")
        symbol.value = jsdoc.documented(walker, node).type
        if symbol.value is None:
            walker.assignments.untyped.add(symbol)
        if values.kind_of(right, "method") == "method":
            define_member(walker, symbol, walker.symbols[owner].node, name, "method", node)
            with inside(walker, symbol):
                symbol.value = values.held_value(walker, symbol, right, None, walker.receiver)
            return symbol.value
    if walker.recorder:
        walker.recorder.note_assignment(Ref(key), right)
    value = walker.visit(right, walker.visit(left))
    if value is not terms.NOTHING:
        value = walker.shared(value, "=")
        walker.assignments.found.append(Assignment(Ref(key), "", Symbol(value)))
    return value


def export_value(walker: ScriptWalker, symbol: Symbol, node: Node, label: str, value: Node) -> Term:
    """Exports an expression. A name stands for its declaration, and anything else becomes a definition."""
    inner = unwrap(value) or value
    kind = values.kind_of(value, "function")
    if inner.type in ("identifier", "member_expression", "assignment_expression"):
        uses = len(walker.uses)
        symbol.value = walker.visit(value)
        if inner.type == "identifier" and value is not inner:
            symbol.value = reference(walker, walker.text(inner))
        if inner.type == "identifier":
            del walker.uses[uses:]
        symbol.role = terms.IMPORT if isinstance(symbol.value, Ref | Member) else terms.PLAIN
    elif inner.type == "call_expression" and loaders.is_require(walker, first_child(inner)):
        symbol.value = walker.visit(value)
        symbol.role = terms.IMPORT if imported_module(symbol.value) else terms.PLAIN
    else:
        if label == "default" and kind != "variable":
            label = walker.text(inner.child_by_field_name("name")) or label
        define(walker, symbol, label, kind, node)
        with inside(walker, symbol):
            key = walker.new_key("new")
            walker.symbols[key] = Symbol(node=symbol.node)
            receiver = (
                functions.own_receiver(walker, key) if label[:1].isupper() else Receiver(terms.Import(""))
            )
            symbol.value = values.held_value(walker, symbol, value, None, receiver, key)
    return symbol.value


def assign_module(walker: ScriptWalker, node: Node, value: Node) -> Term:
    """Walks `module.exports = value` or `export = value`."""
    symbol = declare_member(walker, "", ASSIGNED_EXPORT)
    inner = unwrap(value)
    if inner is not None and inner.type == "object":
        # Its members are the exports, and are named as such.
        walker.notes.holders[inner.id] = symbol
        symbol.value = walker.visit(value)
        if walker.recorder:
            walker.recorder.note_value(symbol, value)
    else:
        export_value(walker, symbol, node, "default", value)
    return Ref(ASSIGNED_EXPORT)


def _assign_export(walker: ScriptWalker, node: Node, name: str, value: Node) -> Term:
    # Compiled code starts with `exports.a = exports.b = void 0`.
    if walker.source.endswith(b"void 0", 0, value.end_byte) or name == "__esModule":
        return walker.visit(value)
    export_value(walker, declare_member(walker, "", f":{name}"), node, name, value)
    return Ref(f":{name}")


def declare_commonjs(walker: ScriptWalker) -> None:
    """Makes `exports` and `module.exports` mean this module where they are read."""
    if "exports" not in walker.module.values:
        symbol = walker.symbols[declare(walker, "exports")]
        symbol.value, symbol.role = terms.Import(""), terms.VARYING
    if "module" not in walker.module.values:
        key = declare(walker, "module")
        walker.symbols[key].value = Shape(key)
        declare_member(walker, key, ".exports").value = terms.Import("")


def uses_exports_whole(walker: ScriptWalker) -> bool:
    """Tells whether the exports are passed on whole: `Object.assign(exports, ...)` adds unseen names."""
    if b"exports" not in walker.source:
        return False
    callees = [walker.symbols[site.call].value for site in walker.sites]
    read = [
        *(use.term for use in walker.uses),
        *(call.callee for call in callees if type(call) is terms.Call),
    ]
    owners = {term.owner for term in read if type(term) is Member}
    return any(_is_exports(term) and term not in owners for term in read)


def _is_exports(term: Term) -> bool:
    if type(term) is Member and term.name == "exports":
        return type(term.owner) is Ref and term.owner.key in ("?module", "module")
    return type(term) is Ref and term.key in ("?exports", "exports")


def _augmented(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    target = walker.visit(left)
    if walker.recorder and type(target) is Ref:
        walker.recorder.note_assignment(target, node)
    if walker.text(node.child_by_field_name("operator")) not in ("||=", "??=", "&&="):
        walker.visit(right)
        return terms.PRIMITIVE
    value = walker.shared(walker.visit(right, target), "=")
    if left is not None and left.type == "identifier" and type(target) is Ref:
        walker.assignments.found.append(Assignment(target, "", Symbol(value)))
    return terms.either([target, value])


def apply_assignments(walker: ScriptWalker) -> None:
    """Gives the assignments their effect, once every name has its key."""
    assigned: dict[Symbol, list[Term]] = {}
    for name, suffix, symbol in walker.assignments.found:
        key = walker.assignments.narrowed.get(name.key, name.key)
        holder = walker.symbols.get(key)
        if holder is None:
            continue
        if not suffix:
            assigned.setdefault(holder, []).append(symbol.value)
            continue
        if type(holder.value) is Ref and holder.value.key == ASSIGNED_EXPORT and suffix[0] == ":":
            # `var app = module.exports = {}`: a member of one is a member of the other.
            key, holder = ASSIGNED_EXPORT, walker.symbols[ASSIGNED_EXPORT]
        if key + suffix not in walker.symbols:
            declare_member(walker, key, suffix)
            walker.symbols[key + suffix] = symbol
            holder.has_statics |= suffix[0] == ":"
    for holder, found in assigned.items():
        if holder in walker.assignments.untyped:
            holder.value = terms.either(found if holder.value is None else [holder.value, *found])
        if holder.role == terms.ALIAS or (holder in walker.assignments.untyped and len(found) > 1):
            holder.role = terms.VARYING


HANDLERS: dict[str, Handler] = {
    "assignment_expression": _assignment,
    "augmented_assignment_expression": _augmented,
}
