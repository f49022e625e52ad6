"""Goes through a file's statements in order, one function at a time."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

from tree_sitter import Node

from graphify.languages.python.data.expressions import Expressions, element
from graphify.languages.python.data.records import Flow, Function, parameter_name
from graphify.languages.python.data.values import (
    FRAMES,
    Client,
    Data,
    Items,
    Named,
    Text,
    Value,
    either,
    names_in,
)
from graphify.languages.python.extraction.nodes import dotted, parts, text
from graphify.toolkit.sql.records import OPEN, Column, Origin, Shape, all_of

_LEAVING = ("return_statement", "raise_statement")
_MISSING_KEY = ("KeyError", "LookupError", "ColumnNotFound")

Variables = dict[str, Value]


def read_flow(root: Node, dialect: str, marks: Sequence[int] | None = None) -> Flow:
    """With `marks`, only of the functions that hold one of those byte offsets, and not across calls."""
    reader = _Statements(dialect, marks)
    return Flow(reader.module(root), reader.calls)


class _Statements(Expressions):
    def __init__(self, dialect: str, marks: Sequence[int] | None) -> None:
        super().__init__(dialect, follows_calls=marks is None)
        self._marks = marks
        # The name of the class or function being read.
        self._scope = ""
        # Each function to read, with its name and the variables of the class around it.
        self._pending: list[tuple[Node, str, Variables]] = []
        self._members: Variables = {}

    def module(self, root: Node) -> list[Function]:
        self.read(root)
        imported = {v.name.partition(".")[0] for v in self.variables.values() if isinstance(v, Named)}
        functions = [self.function]
        if len(libraries := [each for each in FRAMES if each in imported]) == 1:
            self.library = "pandas" if libraries == ["pandas"] else "polars"
        return functions + self._functions()

    def read(self, node: Node | None) -> Value:
        if node is None:
            return None
        handler: Callable[[Node], Value] | None = getattr(self, f"on_{node.type}", None)
        if handler:
            return handler(node)
        for child in node.named_children:
            self.read(child)
        return None

    def _functions(self) -> list[Function]:
        found: list[Function] = []
        pending, around, self._pending = self._pending, self.variables, []
        for node, name, members in pending:
            self.variables, self._members = around | members, members
            self.function, self._scope, self.tested = Function(name), name, set()
            self._parameters(node.child_by_field_name("parameters"))
            self.read(node.child_by_field_name("body"))
            if name.endswith(".__init__"):
                members |= {
                    k: v
                    for k, v in self.variables.items()
                    if k.startswith("self.") and isinstance(v, (Text, Client))
                }
            found += [self.function, *self._functions()]
        return found

    def _parameters(self, node: Node | None) -> None:
        for parameter in parts(node) if node else ():
            written = text(parameter).partition(":")[0].partition("=")[0].strip()
            name = written.lstrip("*")
            if name.isidentifier():
                self.function.parameters += (written,)
                is_data = self.follows_calls and name == written and name not in ("self", "cls")
                origin = Origin("parameter", parameter_name(self._scope, name))
                self.variables[name] = Data("unknown", all_of(origin)) if is_data else None

    def _is_marked(self, node: Node) -> bool:
        marks = self._marks
        return marks is None or bisect_left(marks, node.start_byte) < bisect_left(marks, node.end_byte)

    def _qualified(self, node: Node) -> str:
        name = node.child_by_field_name("name")
        self.variables.pop(own := text(name) if name else "", None)
        return f"{self._scope}.{own}" if self._scope else own

    def on_function_definition(self, node: Node) -> None:
        name = self._qualified(node)
        if self._is_marked(node) or name.endswith(".__init__"):
            self._pending.append((node, name, self._members))

    def on_class_definition(self, node: Node) -> None:
        name = self._qualified(node)
        if not self._is_marked(node):
            return
        outer = self._scope, self._members, self.variables
        self._scope, self._members, self.variables = name, {}, dict(self.variables)
        self.read(node.child_by_field_name("body"))
        for key, value in self.variables.items():
            if value is not outer[2].get(key):
                self._members |= {f"{owner}.{key}": value for owner in ("self", "cls", name)}
        self._scope, self._members, self.variables = outer

    def on_import_statement(self, node: Node) -> None:
        module = node.child_by_field_name("module_name")
        for imported in node.children_by_field_name("name"):
            name = dotted(imported.child_by_field_name("name") or imported)
            alias = imported.child_by_field_name("alias")
            if not module and not alias:
                name = name.partition(".")[0]
            self.variables[text(alias) if alias else name] = Named(
                f"{dotted(module)}.{name}" if module else name
            )

    on_import_from_statement = on_import_statement

    def on_assignment(self, node: Node) -> Value:
        if (right := node.child_by_field_name("right")) is None:
            return None
        self._bind(node.children[0], value := self.read(right))
        return value

    def on_named_expression(self, node: Node) -> Value:
        self._bind(node.children[0], value := self.read(node.children[-1]))
        return value

    def on_augmented_assignment(self, node: Node) -> None:
        self._bind(node.children[0], self.on_binary_operator(node))

    def on_as_pattern(self, node: Node) -> None:
        value = self.read(node.children[0])
        for target in parts(node.children[-1]):
            self._bind(target, value)

    def _bind(self, target: Node, value: Value) -> None:
        if target.type == "subscript":
            self._store(target, value)
        elif target.type == "attribute" and text(target.children[-1]) == "columns":
            names = names_in(value)
            shape = Shape(tuple([Column(name.text, name.line_at(0)) for name in names])) if names else OPEN
            if isinstance(frame := self.variables.get(variable := text(target.children[0])), Data):
                self.variables[variable] = frame._replace(shape=shape)
        elif target.type in ("identifier", "attribute"):
            self.variables[text(target)] = value
        else:
            targets = parts(target)
            fits = isinstance(value, Items) and len(value.items) == len(targets)
            for index, each in enumerate(targets):
                self._bind(each, value.items[index] if isinstance(value, Items) and fits else None)

    def _store(self, target: Node, value: Value) -> None:
        owner = target.children[0]
        keys = [self.read(index) for index in target.children_by_field_name("subscript")]
        if owner.type == "attribute" and text(owner.children[-1]) in ("loc", "at", "iloc", "iat"):
            if len(keys) < 2 or text(owner.children[-1]).startswith("i"):
                return
            # Only some rows are set, so the type is not that of the value.
            owner, value = owner.children[0], None
        frame = self.read(owner)
        if isinstance(frame, Data) and keys:
            self.store(text(owner), frame, keys[-1], value)
        elif frame is not None:
            self.variables[text(owner)] = None

    def on_delete_statement(self, node: Node) -> None:
        for given in parts(node):
            for target in parts(given) if given.type == "expression_list" else [given]:
                self.read(target)
                if target.type == "subscript" and isinstance(
                    frame := self.variables.get(text(target.children[0])), Data
                ):
                    names = names_in(self.read(target.child_by_field_name("subscript")))
                    shape = frame.shape.without([name.text for name in names]) if names else OPEN
                    self.variables[text(target.children[0])] = frame._replace(shape=shape)

    def on_return_statement(self, node: Node) -> None:
        function = self.function
        for value in map(self.read, parts(node)):
            if value != Named("None"):
                shape = value.shape if isinstance(value, Data) else OPEN
                function.returns = shape if function.returns is None else function.returns.either(shape)
                function.returns_frame |= isinstance(value, Data) and self._is_frame(value)

    def _is_frame(self, value: Data) -> bool:
        """What is given columns in a file that imports pandas or polars is taken for a frame."""
        is_altered = bool(value.shape.columns) or any(star.without for star in value.shape.stars)
        return value.kind in FRAMES or (value.kind == "unknown" and self.library in FRAMES and is_altered)

    def on_if_statement(self, node: Node) -> None:
        clauses = [node, *node.children_by_field_name("alternative")]
        for clause in clauses:
            self.read(clause.child_by_field_name("condition"))
        blocks = [c.child_by_field_name("consequence") or c.child_by_field_name("body") for c in clauses]
        self._branches(blocks if clauses[-1].type == "else_clause" else [*blocks, None])

    def on_match_statement(self, node: Node) -> None:
        self.read(node.child_by_field_name("subject"))
        body = node.child_by_field_name("body")
        self._branches([*(parts(body) if body else ()), None])

    def on_try_statement(self, node: Node) -> None:
        handlers = [child for child in parts(node) if child.type == "except_clause"]
        caught = "".join(text(handler).partition(":")[0] for handler in handlers)
        lenient, self.lenient = self.lenient, self.lenient or any(name in caught for name in _MISSING_KEY)
        self.read(node.child_by_field_name("body"))
        self.lenient = lenient
        self._branches([None, *[handler.children[-1] for handler in handlers]])
        for child in parts(node):
            if child.type in ("else_clause", "finally_clause"):
                self.read(child)

    def on_for_statement(self, node: Node) -> None:
        self.on_for_in_clause(node)
        self._branches([node.child_by_field_name("body"), None])
        self.read(node.child_by_field_name("alternative"))

    def on_for_in_clause(self, node: Node) -> None:
        value = element(self.read(node.child_by_field_name("right")))
        if target := node.child_by_field_name("left"):
            self._bind(target, value)

    def on_list_comprehension(self, node: Node) -> Value:
        outer, self.variables = self.variables, dict(self.variables)
        body, *clauses = parts(node) or [node.children[0]]
        for clause in clauses:
            self.read(clause)
        value = self.read(body)
        self.variables = outer
        if isinstance(value, Data):
            return value if value.kind in ("rows", "json") else None
        return None if isinstance(value, Text) or value is None else Items((value,))

    on_generator_expression = on_set_comprehension = on_dictionary_comprehension = on_list_comprehension

    def _branches(self, blocks: Iterable[Node | None]) -> None:
        """Reads each from the same start. Afterwards, a variable is what any of them left it as."""
        start = self.variables
        ends: list[Variables] = []
        for block in blocks:
            self.variables = dict(start)
            self.read(block)
            if block is None or not any(child.type in _LEAVING for child in block.named_children):
                ends.append(self.variables)
        self.variables = ends[0] if ends else start
        for end in ends[1:]:
            joined = self.variables
            for name in [name for name, value in end.items() if joined.get(name, end) is not value]:
                joined[name] = either(joined.get(name, end[name]), end[name])
