"""Follows the flow of control through a block, so that each name has the values that can reach it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable

from tree_sitter import Node

from graphify.languages.python.extraction.bindings import Bindings
from graphify.languages.python.extraction.nodes import CONDITION, KINDS, by_kind_id, parts, text
from graphify.languages.python.extraction.scopes import Flow
from graphify.languages.python.terms import Attribute, Declared, Narrowed, Term
from graphify.toolkit.syntax import named_children

_ASSIGNED = re.compile(rb"\b(\w+) *=[^=]")
_TYPE_CHECKING = re.compile(rb"(?:\w+\.)?TYPE_CHECKING")
_VERSION_TEST = re.compile(rb"version_info|hexversion|(?i:py_?[23]|python_?[23])")
_MANY_NAMES = 256
_GUARDS = ("suppress", "raises", "assertRaises", "assertRaisesRegex")


class Statements(Bindings, ABC):
    """Each method tells whether control can run on past its statement."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        # The flows at each `break` and `continue` of the innermost loop.
        self._jumps: list[Flow] = []

    @abstractmethod
    def define(self, node: Node) -> None:
        """Read a function or class, decorated or not."""

    def run(self, block: Node | None) -> bool:
        goes_on = True
        for statement in block.named_children if block else ():
            goes_on &= _STATEMENTS[statement.kind_id](self, statement) is not False
        return goes_on

    def _suite(self, node: Node) -> bool:
        """Run the block of a clause."""
        goes_on = True
        for child in named_children(node, node.named_child_count):
            if KINDS[child.kind_id] == "block":
                self.outline.end_block(child.end_byte)
                goes_on &= self.run(child)
            elif child.is_error:
                self.run(child)
        return goes_on

    def _other(self, node: Node) -> None:
        if node.is_error or node.type == "block":
            self.run(node)
        else:
            self.read(node)

    def _expression(self, node: Node) -> None:
        for child in named_children(node, node.named_child_count):
            kind = KINDS[child.kind_id]
            if kind == "assignment":
                self.assignment(child)
            elif kind == "augmented_assignment":
                self.augmented_assignment(child)
            else:
                term = self.read(child)
                if kind == "call" and self.source.startswith(b"__all__.", child.start_byte):
                    self.changes_exports(child, term)

    def _return(self, node: Node) -> bool:
        self.scope.returned += [self.read(child) for child in named_children(node, node.named_child_count)]
        return False

    def _raise(self, node: Node) -> bool:
        self.read(node)
        return False

    def _jump(self, node: Node) -> bool:
        self._jumps.append(self.scope.flow.copy())
        return False

    def _assert(self, node: Node) -> None:
        self.read(node)
        if node.named_child_count:
            self.assume(node.named_children[0], True)

    def _declare_foreign(self, node: Node) -> None:
        for child in parts(node):
            name, owner = text(child), self.scope.parent
            while owner and owner.parent and not (owner.kind == "function" and name in owner.bindings):
                owner = owner.parent
            if owner is not None:
                self.scope.foreign[name] = self.module if node.type == "global_statement" else owner

    def _meet(self, flows: list[Flow]) -> bool:
        if flows:
            self.scope.flow = self.slots.join(flows)
        return bool(flows)

    def _branching(self, node: Node) -> bool | None:
        """Each branch copies the flow, so a large one is first cut down to the names that are written."""
        scope, whole, follow = self.scope, self.scope.flow, _BRANCHING[KINDS[node.kind_id]]
        # A jump or a narrowed attribute reaches beyond the statement, and `import *` rebinds every name.
        if len(whole) < _MANY_NAMES or self._jumps or self.narrows_attributes:
            return follow(self, node)
        written = self.text(node)
        if not written.isascii() or re.search(r"import[\s\\]*\*", written):
            return follow(self, node)
        scope.flow = {name: whole[name] for name in re.findall(r"\w+", written) if name in whole}
        goes_on = follow(self, node)
        whole.update(scope.flow)
        scope.flow = whole
        return goes_on

    def _if(self, node: Node) -> bool:
        scope, guarded, type_only = self.scope, self.guarded, self.type_only
        ends: list[Flow] = []
        falls_through = True
        for clause in (node, *node.children_by_field_name("alternative")):
            condition = clause.child_by_field_id(CONDITION)
            otherwise = scope.flow
            if condition is None:
                falls_through = False
            else:
                self.guarded |= bool(_VERSION_TEST.search(self.source, *condition.byte_range))
                self.read(condition)
                otherwise = scope.flow
                scope.flow = otherwise.copy()
                self.assume(condition, True)
                self.type_only |= bool(_TYPE_CHECKING.fullmatch(self.source, *condition.byte_range))
            if self._suite(clause):
                ends.append(scope.flow)
            self.type_only = type_only
            if condition is not None:
                scope.flow = otherwise
                self.assume(condition, False)
        self.guarded = guarded
        return self._meet([*ends, scope.flow] if falls_through else ends)

    def _loop(self, node: Node) -> None:
        scope = self.scope
        items = self.iterate(node, self.read(node.child_by_field_name("right")))
        carried = self._carry(node) if scope.kind == "function" else {}
        outer, self._jumps = self._jumps, [scope.flow.copy()]
        if target := node.child_by_field_name("left"):
            self.assign(target, items)
        if condition := node.child_by_field_name("condition"):
            self.read(condition)
            self.assume(condition, True)
        self._meet([*self._jumps, scope.flow] if self._suite(node) else self._jumps)
        self._jumps = outer
        for name, (slot, before) in carried.items():
            after = scope.flow.get(name)
            self.body.slots[slot] = self.slots.either([before, None if after == slot else after])
        if otherwise := node.child_by_field_name("alternative"):
            broken = scope.flow.copy()
            self._meet([broken, scope.flow] if self._suite(otherwise) else [broken])

    def _carry(self, loop: Node) -> dict[str, tuple[int, Term]]:
        """Give each name that the loop may assign a slot, to be filled once its last value is known."""
        flow = self.scope.flow
        carried: dict[str, tuple[int, Term]] = {}
        for match in _ASSIGNED.findall(self.source, *loop.byte_range):
            name = match.decode()
            if name in flow and name not in carried:
                carried[name] = (self.slots.keep(None), flow[name])
                flow[name] = carried[name][0]
        return carried

    def _try(self, node: Node) -> bool:
        scope, guarded = self.scope, self.guarded
        clauses = [child for child in node.named_children if child.type.endswith("_clause")]
        handlers = [clause for clause in clauses if clause.type.startswith("except")]
        before = scope.flow.copy()
        self.guarded |= bool(handlers)
        goes_on = self._suite(node)
        self.guarded = guarded
        interrupted = self.slots.join([before, scope.flow])
        for clause in clauses:
            if clause.type == "else_clause":
                goes_on &= self._suite(clause)
        ends = [scope.flow] if goes_on else []
        for handler in handlers:
            scope.flow = interrupted.copy()
            if self._except(handler):
                ends.append(scope.flow)
        scope.flow = interrupted
        goes_on = self._meet(ends)
        if clauses and clauses[-1].type == "finally_clause":
            goes_on &= self._suite(clauses[-1])
        return goes_on

    def _except(self, clause: Node) -> bool:
        guarded = self.guarded
        for caught in clause.children_by_field_name("value"):
            # A fallback for another Python or platform.
            self.guarded |= any(name in text(caught) for name in ("ImportError", "NameError"))
            classes = self.read(caught)
            if alias := _alias(caught):
                self.assign(alias, self.step("instances", classes))
        if alias := clause.child_by_field_name("alias"):
            self.assign(alias, None)
        goes_on = self._suite(clause)
        self.guarded = guarded
        return goes_on

    def _with(self, node: Node) -> bool:
        guarded, guards = self.guarded, False
        is_async = node.children[0].type == "async"
        for clause in node.named_children:
            for item in parts(clause) if clause.type == "with_clause" else ():
                guards |= self._enter(item, is_async)
        self.guarded |= guards
        goes_on = self._suite(node)
        self.guarded = guarded
        return goes_on or guards

    def _enter(self, item: Node, is_async: bool) -> bool:
        """Tells whether the context manager is one that swallows exceptions."""
        if item.type in ("with_item", "parenthesized_expression", "tuple"):
            return sum(self._enter(inner, is_async) for inner in parts(item)) > 0
        term = self.read(item)
        if alias := _alias(item):
            self.assign(alias, self.step("async_enter" if is_async else "enter", term))
        manager = item.children[0] if item.type == "as_pattern" else item
        return manager.type == "call" and text(manager.children[0]).rpartition(".")[2] in _GUARDS

    def _match(self, node: Node) -> bool:
        scope = self.scope
        subjects = node.children_by_field_name("subject")
        terms = [self.read(subject) for subject in subjects]
        before, body = scope.flow, node.child_by_field_name("body")
        ends = [before]
        for case in parts(body) if body else ():
            scope.flow = before.copy()
            for child in parts(case):
                if child.type == "case_pattern":
                    classes = self._pattern(child, terms[0] if len(terms) == 1 else None)
                    if classes is not None and len(subjects) == 1:
                        self.narrow(subjects[0], classes, True)
                elif child.type == "if_clause":
                    self.read(child)
            if self._suite(case):
                ends.append(scope.flow)
        return self._meet(ends)

    def _pattern(self, node: Node, subject: Term) -> Term:
        """Bind what a pattern captures. Gives the classes that it tests the subject for."""
        kind, children = node.type, parts(node)
        if kind == "identifier" or (kind == "dotted_name" and len(children) == 1):
            self.bind_name(node, subject)
        elif kind == "dotted_name":
            self._dotted(node)
        elif kind in ("case_pattern", "union_pattern"):
            return self.slots.either([self._pattern(child, subject) for child in children])
        elif kind == "as_pattern":
            classes = self._pattern(children[0], subject)
            self.bind_name(children[-1], subject if classes is None else Narrowed(subject, classes, True))
            return classes
        elif kind == "class_pattern":
            classes = self._dotted(children[0])
            self._class_arguments(children[1:], self.slots.keep(Declared(classes)))
            return classes
        else:
            for child in children if kind != "string" else ():
                self._pattern(child, None)
        return None

    def _class_arguments(self, arguments: list[Node], instance: Term) -> None:
        for argument in arguments:
            inner = argument.children[0] if argument.child_count else argument
            if inner.type == "keyword_pattern":
                self._pattern(
                    inner.children[-1], self.slots.keep(Attribute(instance, text(inner.children[0])))
                )
            else:
                self._pattern(argument, None)

    def _dotted(self, node: Node) -> Term:
        first, *rest = text(node).split(".")[:16]
        term = self.look_up(first.strip())
        for name in rest:
            term = Attribute(term, name.strip())
        self.use(term, node)
        return term

    def _definition(self, node: Node) -> None:
        self.define(node)


def _alias(node: Node) -> Node | None:
    """The target after `as`. In `a if b else c as d`, the grammar hangs it on `c`."""
    while node.type in ("conditional_expression", "lambda", "boolean_operator"):
        node = node.children[-1]
    return node.children[-1] if node.type == "as_pattern" else None


_BRANCHING: dict[str, Callable[[Statements, Node], bool | None]] = {
    "if_statement": Statements._if,
    "for_statement": Statements._loop,
    "while_statement": Statements._loop,
    "try_statement": Statements._try,
    "match_statement": Statements._match,
}
_BY_KIND: dict[str, Callable[[Statements, Node], bool | None]] = {
    **dict.fromkeys(_BRANCHING, Statements._branching),
    "expression_statement": Statements._expression,
    "return_statement": Statements._return,
    "raise_statement": Statements._raise,
    "break_statement": Statements._jump,
    "continue_statement": Statements._jump,
    "assert_statement": Statements._assert,
    "global_statement": Statements._declare_foreign,
    "nonlocal_statement": Statements._declare_foreign,
    "with_statement": Statements._with,
    "function_definition": Statements._definition,
    "class_definition": Statements._definition,
    "decorated_definition": Statements._definition,
    "import_statement": Statements.import_modules,
    "import_from_statement": Statements.import_names,
    "future_import_statement": Statements.import_names,
    "type_alias_statement": Statements.type_alias,
    # These two stand alone only in broken code.
    "assignment": Statements.assignment,
    "augmented_assignment": Statements.augmented_assignment,
}
_STATEMENTS = by_kind_id(_BY_KIND, Statements._other)
