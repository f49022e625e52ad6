"""The statements that bind names: assignments and imports."""

from tree_sitter import Node

from graphify.languages.python.extraction import nodes
from graphify.languages.python.extraction.documented import type_comment
from graphify.languages.python.extraction.expressions import Expressions
from graphify.languages.python.extraction.nodes import KINDS, RIGHT, TYPE, parts, text
from graphify.languages.python.records import Import
from graphify.languages.python.terms import (
    Assigned,
    Attribute,
    Call,
    Declared,
    Defined,
    Imported,
    Receiver,
    Term,
    TypeParameter,
)
from graphify.model.facts import Definition, DefinitionKind

_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list")
_WRAPPERS = ("as_pattern_target", "parenthesized_expression")


class Bindings(Expressions):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        # The strings in `__all__`. None if the module has none.
        self.listed: list[str] | None = None
        self.listed_is_computed = False
        self.plugins: list[str] = []
        # The `name` of each `imported.name = ...`.
        self.planted: set[str] = set()
        # The last statement that gave a name a type.
        self._annotated: Node | None = None

    def assignment(self, node: Node) -> None:
        targets = [node.children[0]]
        written, right = node.child_by_field_id(TYPE), node.child_by_field_id(RIGHT)
        while right is not None and KINDS[right.kind_id] == "assignment":
            targets.append(right.children[0])
            right = right.child_by_field_name("right")
        holder = self.holder
        is_alias = written is not None and text(written).endswith("TypeAlias")
        is_variable = self.scope.kind != "function" and targets[0].type == "identifier"
        if is_variable:
            self.holder = self._declare(targets[0], node, "type" if is_alias else "variable")
            self._special_assignment(self.text(targets[0]), right)
        annotation = self.annotation(written)
        if written is None and self.has_type_comments:
            annotation = self.written_type(type_comment(self.source, node.end_byte), node.end_point[0] + 1)
        term = self.annotation(right) if is_alias else self.read(right)
        self.holder = holder
        if annotation is not None and not is_alias:
            if targets[0].type == "identifier":
                self.scope.annotations[text(targets[0])], self._annotated = annotation, node
            elif targets[0].type == "attribute":
                term = self.slots.keep(Declared(annotation, term))
        if right is None and is_variable:
            # A bare annotation binds nothing that the rest of the body could read.
            name = text(targets[0])
            declared = Assigned(self.scope.qualify(name), self.slots.keep(Declared(annotation)))
            self.scope.bindings.setdefault(name, []).append((self.scope.count, declared))
            return
        for target in targets:
            self.assign(target, term, node)

    def _declare(self, target: Node, statement: Node, kind: DefinitionKind = "variable") -> str:
        label = self.text(target)
        if not label:
            # The parser made up a name that broken code lacks.
            return self.holder
        name = self.scope.qualify(label)
        annotation = nodes.one_line(statement.child_by_field_id(TYPE))
        definition = Definition(
            name,
            label,
            kind,
            nodes.line(statement),
            statement.end_point[0] + 1,
            self.scope.name,
            signature=f"{label}: {annotation}" if annotation else "",
        )
        self.outline.add(definition, statement.byte_range)
        return name

    def _special_assignment(self, name: str, right: Node | None) -> None:
        if right is None:
            return
        if name == "__all__" and self.scope is self.module:
            self.list_exports(right)
        elif name == "pytest_plugins":
            self.plugins += nodes.strings_in(right) or ()

    def list_exports(self, node: Node) -> None:
        strings = nodes.strings_in(node)
        self.listed = self.listed or []
        self.listed += strings or ()
        if strings is None:
            self.listed_is_computed = True
            for part in parts(node):
                self.list_exports(part)

    def assign(self, target: Node, term: Term, statement: Node | None = None) -> None:
        """Outside functions, the names that an assignment `statement` binds are variables with a node."""
        kind = KINDS[target.kind_id]
        if kind == "identifier":
            self._assign_name(target, term, statement)
        elif kind == "attribute":
            self._assign_attribute(target, term)
        elif kind in _WRAPPERS and target.named_child_count:
            self.assign(target.named_children[0], term, statement)
        elif kind == "as_pattern_target":
            self._assign_name(target, term, statement)
        elif kind in _PATTERNS:
            for part, share in self.unpack(target, term):
                self.assign(part, share, statement)
        else:
            self.read(target)
            if kind == "subscript":
                self.grow(target.children[0], term)

    def _assign_name(self, target: Node, term: Term, statement: Node | None) -> None:
        scope, name = self.scope, self.text(target)
        if not name:
            return
        if name in scope.annotations:
            is_later = statement is None or statement != self._annotated
            term = Declared(scope.annotations[name], term, is_later and scope.kind == "function")
        if scope.kind == "function" or statement is None or name in scope.foreign:
            scope.bind(name, self.local(term))
            return
        qualified = scope.qualify(name)
        if self.outline.last_span(qualified) != statement.byte_range:
            self._declare(target, statement)
        earlier, value = scope.flow.get(name), self.slots.open(term)
        if type(earlier) is Defined and type(value) is Call and earlier in value.positional:
            # `f = wrap(f)` is a decorator, written out.
            if self.last_name(value.callee) in ("staticmethod", "classmethod", "property"):
                scope.bind(name, Assigned(qualified, term))
            return
        scope.bind(name, Assigned(qualified, self.local(term)))

    def _assign_attribute(self, target: Node, term: Term) -> None:
        before, named = nodes.ends(target)
        owner, name = self.chain(before), self.text(named)
        if type(owner) is Receiver:
            self.classes[owner.owner].assigned_later.setdefault(name, []).append(self.local(term))
        elif self.origin(owner):
            self.planted.add(name)
        if owner is not None:
            self.use(Attribute(owner, name), target, assigns=True)
        if self.narrows_attributes:
            self.scope.flow.pop(text(target), None)

    def augmented_assignment(self, node: Node) -> None:
        target, right = node.children[0], node.children[-1]
        self.read(target)
        term = self.read(right)
        if text(target) == "__all__":
            self.list_exports(right)
        elif type(term) is int and node.children[1].type == "+=":
            self.grow(target, self.step("iterate", term))

    def type_alias(self, node: Node) -> None:
        children = parts(node)
        left, right = children[0].children[0], children[-1]
        if left.type not in ("identifier", "generic_type"):
            # The grammar takes `type(x).a = 1` for an alias.
            self.read(left)
            self.read(right)
            return
        target = left if left.type == "identifier" else left.children[0]
        scope, holder = self.scope, self.holder
        if scope.kind != "function":
            self.holder = self._declare(target, node, "type")
        outer = scope.flow
        scope.flow = outer | self.type_parameters(None if left is target else left.children[-1])
        term = self.annotation(right)
        scope.flow, self.holder = outer, holder
        self.assign(target, term, node)

    def type_parameters(self, node: Node | None) -> dict[str, Term]:
        """Those in the brackets of `def f[T]`, `class C[T]` or `type A[T]`."""
        found: dict[str, Term] = {}
        for child in parts(node) if node else ():
            name = text(child).partition(":")[0].strip("* ")
            inner = child.children[0] if child.child_count else child
            bound = self.annotation(inner.children[-1]) if inner.type == "constrained_type" else None
            found[name] = self.slots.keep(TypeParameter(name, bound))
        return found

    def import_modules(self, node: Node) -> None:
        for child in node.children_by_field_name("name"):
            module, alias = _name_and_alias(child)
            top = module.partition(".")[0]
            self._note_import(module, "", alias or top, alias == module, child, node)
            self.scope.bind(alias or top, Imported(module if alias else top))

    def import_names(self, node: Node) -> None:
        written = node.child_by_field_name("module_name")
        module = nodes.dotted(written) if written else "__future__"
        if "wildcard_import" in [child.type for child in node.children]:
            self._note_import(module, "*", "*", False, node, node)
            self.module.import_star(module, self.slots)
        for child in node.children_by_field_name("name"):
            name, alias = _name_and_alias(child)
            if not name:
                continue
            self._note_import(module, name, alias or name, alias == name, child, node)
            self.scope.bind(alias or name, Imported(module, name))
            if (alias or name) == "__all__":
                self.listed, self.listed_is_computed = self.listed or [], True

    def _note_import(
        self, module: str, name: str, binds: str, exported: bool, node: Node, statement: Node
    ) -> None:
        note = Import(module, name, nodes.line(node), nodes.line(statement), self.guarded, self.type_only)
        if self.scope is self.module:
            note.exported, note.binds = exported, binds
        self.body.imports.append(note)

    def changes_exports(self, call: Node, term: Term) -> None:
        """Follow `__all__.append(...)` and `__all__.extend(...)`."""
        value = self.slots.open(term)
        if (
            type(value) is Call
            and type(value.callee) is Attribute
            and value.callee.name in ("append", "extend")
        ):
            for argument in parts(call.children[-1]):
                self.list_exports(argument)


def _name_and_alias(node: Node) -> tuple[str, str]:
    if node.type == "aliased_import":
        return nodes.dotted(node.children[0]), text(node.children[-1])
    return nodes.dotted(node), ""
