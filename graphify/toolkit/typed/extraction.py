"""The base of an extractor: lexical scopes, definitions and symbolic expressions."""

from abc import ABC, abstractmethod
from bisect import insort
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import ClassVar

from msgspec import msgpack, structs
from tree_sitter import Node, Parser

from graphify.model import text
from graphify.model.facts import Definition, DefinitionKind, Facts, Signature
from graphify.model.links import Relation
from graphify.model.settings import Limits
from graphify.toolkit import syntax
from graphify.toolkit.fingerprint import Fingerprints, Span

from .interface import InterfaceWriter
from .records import NOTHING, UNWRITTEN, Body, Expression, Import, Mention, Operation, Origin, Scope, TypeRef
from .walk import Walker

# How deep a language may nest the types that it records.
MAX_TYPE_DEPTH = 12
# The binary operators that give a truth value.
COMPARISONS = ("==", "!=", "<", ">", "<=", ">=", "&&", "||")
_MAX_INITIALIZER = 40


class Extractor(Walker, ABC):
    """Collects the facts of one file, as the handlers of a language report them."""

    language: ClassVar[str]

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.interface = InterfaceWriter(self.language)
        self.body = Body([], [], [], [], [])
        self.definitions: dict[str, Definition] = {}
        # The definition being read, and the scope of its names. Change them with `inside`.
        self.current = ""
        self.scope = Scope()
        self._origins: dict[tuple[str, Scope], int] = {}
        self._locals: list[dict[str, int]] = [{}]
        self._local_types: list[dict[str, TypeRef]] = [{}]
        self._spans: dict[str, list[Span]] = {"": [(0, len(source))]}
        self._holes: dict[str, list[Span]] = {}
        self._repeats: dict[str, int] = {}

    def extract(self, parser: Parser, limits: Limits) -> Facts:
        root = self.parse(parser, limits)
        self.read(root)
        fingerprints = Fingerprints(self.source, self.marks(root))
        prints = {
            name: fingerprints.of(spans, sorted(self._holes.get(name, ())))
            for name, spans in self._spans.items()
        }
        for definition in self.definitions.values():
            definition.fingerprint = prints[definition.name]
        return Facts(
            list(self.definitions.values()),
            self.interface.entries(),
            msgpack.encode(self.body),
            self.interface.keys(),
            text.line_count(self.source),
            prints[""],
            syntax.diagnostic(root),
        )

    def parse(self, parser: Parser, limits: Limits) -> Node:
        """A language may parse other text than `source`, as long as the offsets are the same."""
        return syntax.parse(parser, self.source, limits).root_node

    @abstractmethod
    def type_of(self, node: Node | None) -> TypeRef:
        """The type that a node spells."""

    def read(self, root: Node) -> None:
        self.visit(root)

    # Lexical scopes.

    @contextmanager
    def block(self) -> Iterator[None]:
        self._locals.append({})
        self._local_types.append({})
        yield
        self._locals.pop()
        self._local_types.pop()

    @contextmanager
    def inside(self, definition: str, scope: Scope | None = None) -> Iterator[None]:
        """A block whose edges start from `definition`."""
        outer = self.current, self.scope
        self.current, self.scope = definition, scope or self.scope
        with self.block():
            yield
        self.current, self.scope = outer

    def walk_block(self, node: Node) -> int:
        """The handler of a node whose locals end with it."""
        with self.block():
            return self.walk(node)

    def bind(self, name: str, expression: int) -> None:
        """Declare a local. With NOTHING, it still hides its namesakes."""
        self._locals[-1][name] = expression

    def local(self, name: str) -> int | None:
        return next((frame[name] for frame in reversed(self._locals) if name in frame), None)

    def is_bound_here(self, name: str) -> bool:
        """Whether the innermost block itself declares the local."""
        return name in self._locals[-1]

    @property
    def is_top_level(self) -> bool:
        return len(self._locals) == 1

    def bind_type(self, name: str, type: TypeRef) -> None:
        """Declare a type variable or a local type."""
        self._local_types[-1][name] = type

    def bind_type_variables(
        self, bounds: Mapping[str, Sequence[Node]], read: Callable[[Sequence[Node]], Iterable[TypeRef]]
    ) -> tuple[TypeRef, ...]:
        """Declare type variables, each with the bounds that `read` makes of its nodes."""
        for name in bounds:
            self.bind_type(name, TypeRef("variable", (name,)))
        # Each is read while its siblings have no bounds, so that bounds do not nest without end.
        variables = tuple([TypeRef("variable", (name,), (*read(nodes),)) for name, nodes in bounds.items()])
        for variable in variables:
            self.bind_type(variable.parts[0], variable)
        return variables

    def named_type(self, parts: Sequence[str], arguments: tuple[TypeRef, ...] = ()) -> TypeRef:
        for frame in reversed(self._local_types):
            if known := frame.get(parts[0]):
                if known.form == "local":
                    return TypeRef("local", (".".join([*known.parts, *parts[1:]]),), arguments)
                return known if len(parts) == 1 else TypeRef("unknown")
        return TypeRef("named", tuple(parts), arguments)

    # Definitions.

    def define(
        self,
        name: str,
        label: str,
        kind: DefinitionKind,
        node: Node,
        header_end: int | None = None,
        signature: Signature | None = None,
        line: int | None = None,
        merge: bool = False,
    ) -> str:
        """Add a definition to the current one, and give its unique name.

        A `name` that is taken gets `#2`, unless the two are to `merge` into one node.
        """
        if name in self.definitions and not merge:
            self._repeats[name] = self._repeats.get(name, 1) + 1
            name = f"{name}#{self._repeats[name]}"
        self.add_span(name, (node.start_byte, node.end_byte))
        if name not in self.definitions:
            lines = (line or node.start_point[0] + 1, node.end_point[0] + 1)
            header = self.header(node.start_byte, header_end or node.end_byte)
            signatures = (signature,) if signature else ()
            self.definitions[name] = Definition(
                name, label, kind, *lines, self.current, "", header, signatures, self.doc(node)
            )
        return name

    def add_span(self, definition: str, span: Span) -> None:
        """Count a stretch of code towards a definition's fingerprint, and not towards the current one's."""
        self._holes.setdefault(self.current, []).append(span)
        insort(self._spans.setdefault(definition, []), span)

    def qualify(self, name: str) -> str:
        return f"{self.current}.{name}" if self.current else name

    # References.

    def origin(self) -> int:
        key = (self.current, self.scope)
        if key not in self._origins:
            self._origins[key] = len(self.body.origins)
            self.body.origins.append(Origin(*key))
        return self._origins[key]

    def add_import(self, imported: Import, node: Node, everywhere: bool = False) -> None:
        self.interface.add_import(imported, everywhere)
        self.body.imports.append((imported, node.start_point[0] + 1))

    def mention(self, type: TypeRef, node: Node, relation: Relation = "references") -> TypeRef:
        if type.form in ("named", "local") or (type.form == "builtin" and type.arguments):
            self.body.mentions.append(Mention(self.origin(), type, node.start_point[0] + 1, relation))
        return type

    def written_type(self, node: Node | None) -> TypeRef:
        """The type that a node spells, with a mention of it."""
        return self.mention(self.type_of(node), node) if node else UNWRITTEN

    def field_type(self, node: Node) -> TypeRef:
        """The same, of the node's field `type`."""
        return self.written_type(node.child_by_field_name("type"))

    def emit(
        self,
        operation: Operation,
        name: str = "",
        operands: Sequence[int] = (),
        types: tuple[TypeRef, ...] = (),
        at: Node | None = None,
        count: int = 0,
        keywords: tuple[str, ...] = (),
    ) -> int:
        """Add an expression. Only one that is `at` a name gives edges."""
        line, column = (at.start_point[0] + 1, at.start_point[1]) if at else (0, 0)
        index = len(self.body.expressions)
        self.body.expressions.append(
            Expression(
                operation, name, (*operands,), types, count, NOTHING, keywords, self.origin(), line, column
            )
        )
        if operation in ("call", "new", "chain"):
            for argument in operands[1:]:
                self.expect(argument, index)
        return index

    def typed(self, type: TypeRef) -> int:
        return NOTHING if type.form == "unknown" else self.emit("typed", types=(type,))

    def operator(self, name: str, *operands: int) -> int:
        """NOTHING, if nothing is known of any operand."""
        is_known = any(operand != NOTHING for operand in operands)
        return self.emit("operator", name, operands) if is_known else NOTHING

    def as_receiver(self, expression: int) -> int:
        """A receiver of which nothing is known must not make its call look bare."""
        return self.emit("typed", types=(UNWRITTEN,)) if expression == NOTHING else expression

    def identifier(self, node: Node) -> int:
        name = self.text(node)
        local = self.local(name)
        return self.emit("name", name, at=node) if local is None else local

    def expect(self, expression: int, context: int) -> None:
        """If the expression is a lambda or reference, let it take its parameter types from `context`."""
        if expression != NOTHING:
            function = self.body.expressions[expression]
            if function.operation in ("lambda", "reference") and function.context == NOTHING:
                function.context = context

    def emit_lambda(self, parameters: Sequence[tuple[str, TypeRef]], body: Callable[[], int]) -> int:
        """`body` visits the body, and gives the expression that it returns."""
        index = self.emit("lambda", operands=[NOTHING], count=len(parameters))
        with self.block():
            for position, (name, type) in enumerate(parameters):
                is_inferred = type.form == "unknown"
                value = (
                    self.emit("parameter", operands=[index], count=position)
                    if is_inferred
                    else self.typed(type)
                )
                self.bind(name, value)
            self.body.expressions[index].operands = (body(),)
        return index

    def detach(self, index: int) -> tuple[Expression, ...]:
        """An expression on its own and with no lines, for `Member.initializer`. Empty if it is too large."""
        needed, pending = set[int](), [index]
        while pending and len(needed) <= _MAX_INITIALIZER:
            if (each := pending.pop()) != NOTHING and each not in needed:
                needed.add(each)
                if self.body.expressions[each].operation != "lambda":
                    pending += self.body.expressions[each].operands
        moved = {} if pending else {old: new for new, old in enumerate(sorted(needed))}
        detached = []
        for old in moved:
            expression = self.body.expressions[old]
            operands = tuple([moved.get(operand, NOTHING) for operand in expression.operands])
            detached.append(
                structs.replace(expression, operands=operands, context=NOTHING, origin=0, line=0, column=0)
            )
        return tuple(detached)
