"""Handlers for assignments, branches, loops and patterns. They track what each local variable holds."""

from tree_sitter import Node

from graphify.toolkit.walker import children, first_child

from .calls import ONE_ARGUMENT, operator
from .declarations import define_constant
from .literals import NO_ARGUMENTS, written_constant
from .macros import made_class, makes_class
from .parameters import argument_terms
from .records import INSTANCE, MAIN, NOTHING, RESULT, SINGLETON, Member
from .walker import RubyWalker

_TARGET_LISTS = ("left_assignment_list", "destructured_left_assignment", "rest_assignment")
_CLASS_TESTS = ("is_a?", "kind_of?", "instance_of?")


def _sequence(walker: RubyWalker, node: Node) -> int:
    """Visits statements, and returns the value of the last, or else that of a `rescue`."""
    last, rescued = NOTHING, []
    for child in children(node):
        kind, value = child.type, walker.visit(child)
        if kind == "rescue":
            rescued.append(value)
        elif kind not in ("ensure", "empty_statement"):
            last = value
            if kind in ("identifier", "return", "break", "next", "yield", "super"):
                # A line break after one of these keeps the next line from being its argument.
                walker.outline.marks.append((child.end_byte, child.end_byte, b";"))
    return walker.either((last, *rescued)) if rescued else last


def _variable(walker: RubyWalker, node: Node) -> int:
    name, place = walker.text(node), walker.place
    owner = walker.term("module", place.nesting) if name.startswith("@@") else place.self_term
    return walker.term("variable", name, owner)


def _set_variable(walker: RubyWalker, name: str, value: int) -> None:
    """Notes a value of an instance variable, where it is known whose variable that is."""
    terms = walker.body.terms
    owner = terms[walker.place.self_term]
    while owner.operation == "block_self" and terms[owner.operands[0]].operation != "module":
        owner = terms[owner.operands[0]]
    if name.startswith("@@"):
        member = Member(SINGLETON + name, walker.place.nesting)
    elif owner.operation == "self":
        member = Member(owner.name + name, terms[owner.operands[0]].name)
    elif owner.operation in ("module", "main"):
        member = Member(SINGLETON + name, owner.name) if owner.name else Member(INSTANCE + name, MAIN)
    else:
        return
    if value and member.scope:
        walker.members[member.scope][member] = None
        walker.offered[RESULT + member.key].append(value)


def _store(walker: RubyWalker, target: Node, value: int, sign: Node | None = None) -> int:
    """Assigns a value, and returns what the target then holds. `sign` is the operator of `+=` or `||=`."""
    kind, name = target.type, walker.text(target)

    def combined(old: int) -> int:
        if sign is None:
            return value
        if sign.type in ("||=", "&&="):
            return walker.either((old, value) if old else (value,))
        return operator(walker, sign.type[:-1], old, sign, ONE_ARGUMENT)

    if kind == "identifier":
        walker.assign(name, combined(walker.locals.get(name, NOTHING)))
        return walker.locals[name]
    if kind in ("instance_variable", "class_variable"):
        _set_variable(walker, name, value if sign is None or sign.type == "||=" else NOTHING)
        return combined(_variable(walker, target))
    if kind == "call" and (method := target.child_by_field_name("method")):
        receiver, called = walker.visit_field(target, "receiver"), walker.text(method)
        old = walker.term("call", called, receiver, NOTHING)
        result = combined(walker.add_call(old, method, NO_ARGUMENTS) if sign else NOTHING)
        walker.add_call(walker.term("call", f"{called}=", receiver, NOTHING, result), method, ONE_ARGUMENT)
        return result
    if kind == "element_reference":
        receiver, bracket = walker.visit_field(target, "object"), target.child(1) or target
        argument_terms(walker, children(target)[1:])
        result = combined(operator(walker, "[]", receiver, bracket, None) if sign else NOTHING)
        operator(walker, "[]=", receiver, bracket, None)
        return result
    if kind in _TARGET_LISTS:
        term, targets = walker.body.terms[value], children(target)
        is_paired = term.operation == "array" and len(term.operands) == len(targets) and "*" not in name
        for index, each in enumerate(targets):
            _store(walker, each, term.operands[index] if is_paired else NOTHING)
    elif written := written_constant(walker, target):
        define_constant(walker, written, target, None)
    return value


def _assignment(walker: RubyWalker, node: Node) -> int:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is None:
        return walker.visit(right)
    if written := written_constant(walker, left):
        if right is not None and makes_class(walker, right):
            return made_class(walker, right, written, node)
        return define_constant(walker, written, node, right)
    if left.type == "identifier" and walker.text(left) not in walker.locals:
        walker.assign(walker.text(left), NOTHING)
    return _store(walker, left, walker.visit(right), node.child_by_field_name("operator"))


def _narrowed(walker: RubyWalker, subject: Node | None, classes: list[Node | None]) -> dict[str, int]:
    """Returns the class of a local variable, for a branch that has tested it against some constants."""
    name, written = walker.text(subject), [written_constant(walker, each) for each in classes]
    if name not in walker.locals or not written or not all(written):
        return {}
    return {name: walker.either([walker.term("instance", "", walker.constant(each)) for each in written])}


def _conditional(walker: RubyWalker, node: Node) -> int:
    condition, own = node.child_by_field_name("condition"), {}
    walker.visit(condition)
    is_positive = node.type in ("if", "elsif", "conditional", "if_modifier")
    if is_positive and condition and walker.text(condition.child_by_field_name("method")) in _CLASS_TESTS:
        tested = first_child(condition.child_by_field_name("arguments"))
        own = _narrowed(walker, condition.child_by_field_name("receiver"), [tested])
    with walker.branch(own):
        values = [walker.visit(node.child_by_field_name("consequence") or node.child_by_field_name("body"))]
    if alternative := node.child_by_field_name("alternative"):
        with walker.branch():
            values.append(walker.visit(alternative))
    return walker.either(values)


def _case(walker: RubyWalker, node: Node) -> int:
    subject, values = node.child_by_field_name("value"), []
    walker.visit(subject)
    for clause in children(node)[bool(subject) :]:
        patterns = clause.children_by_field_name("pattern")
        classes = [first_child(each) if clause.type == "when" else each for each in patterns]
        for pattern in patterns:
            _pattern(walker, pattern) if clause.type == "in_clause" else walker.visit(pattern)
        with walker.branch(_narrowed(walker, subject, classes)):
            walker.visit_field(clause, "guard")
            values.append(walker.visit(clause.child_by_field_name("body") if patterns else clause))
    return walker.either(values)


def _pattern(walker: RubyWalker, node: Node) -> None:
    """Binds the variables of a pattern."""
    kind, parts = node.type, children(node)
    if kind == "identifier":
        walker.assign(walker.text(node), NOTHING)
    elif kind == "keyword_pattern" and len(parts) == 1:
        walker.assign(walker.text(parts[0]), NOTHING)
    elif kind == "as_pattern" and parts and written_constant(walker, parts[0]):
        walker.assign(walker.text(parts[-1]), walker.term("instance", "", walker.visit(parts[0])))
    elif kind.endswith(("_pattern", "_parameter")) and "reference" not in kind:
        for part in parts:
            _pattern(walker, part)
    else:
        walker.visit(node)


def _match(walker: RubyWalker, node: Node) -> int:
    walker.visit_field(node, "value")
    if pattern := node.child_by_field_name("pattern"):
        _pattern(walker, pattern)
    return NOTHING


def _rescue(walker: RubyWalker, node: Node) -> int:
    classes = [walker.visit(each) for each in children(node.child_by_field_name("exceptions"))]
    with walker.branch():
        if variable := first_child(node.child_by_field_name("variable")):
            _store(walker, variable, walker.either([walker.term("instance", "", each) for each in classes]))
        return walker.visit_field(node, "body")


def _rescue_modifier(walker: RubyWalker, node: Node) -> int:
    return walker.either([walker.visit(each) for each in children(node)])


def _for(walker: RubyWalker, node: Node) -> int:
    each = walker.term("call", "each", walker.visit(first_child(node.child_by_field_name("value"))), NOTHING)
    with walker.branch():
        if target := node.child_by_field_name("pattern"):
            _store(walker, target, walker.term("yielded", "", each))
        walker.visit_field(node, "body")
    return NOTHING


def _return(walker: RubyWalker, node: Node) -> int:
    values = argument_terms(walker, children(first_child(node)))
    if walker.place.method and len(values) == 1:
        walker.place.method.results += values
    return NOTHING


def _other(walker: RubyWalker, node: Node) -> int:
    for child in children(node):
        walker.visit(child)
    return NOTHING


DEFAULT = _other
HANDLERS = {
    **dict.fromkeys(("program", "body_statement", "block_body", "then", "else", "do", "ensure"), _sequence),
    **dict.fromkeys(("begin", "parenthesized_statements", "interpolation"), _sequence),
    **dict.fromkeys(("if", "unless", "elsif", "conditional", "if_modifier", "unless_modifier"), _conditional),
    **dict.fromkeys(("while", "until", "while_modifier", "until_modifier"), _conditional),
    **dict.fromkeys(("assignment", "operator_assignment"), _assignment),
    **dict.fromkeys(("instance_variable", "class_variable"), _variable),
    **dict.fromkeys(("case", "case_match"), _case),
    **dict.fromkeys(("match_pattern", "test_pattern"), _match),
    "rescue": _rescue,
    "rescue_modifier": _rescue_modifier,
    "for": _for,
    "return": _return,
    "undef": lambda walker, node: NOTHING,
}
