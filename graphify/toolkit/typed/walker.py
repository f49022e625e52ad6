"""The state of a typed language's walk over one file: lexical scopes, definitions and expressions."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, ClassVar

from msgspec import msgpack
from tree_sitter import Node, Parser

from graphify.model import text
from graphify.model.facts import Definition, DefinitionKind, Facts, Signature
from graphify.model.frameworks import Interests, load
from graphify.model.links import Relation
from graphify.model.settings import Limits
from graphify.toolkit import strings, syntax
from graphify.toolkit.fingerprint import Mark, Span
from graphify.toolkit.outline import FILE, Outline
from graphify.toolkit.passes import run_passes
from graphify.toolkit.walker import Walker, children, end_line, handler_table, position, visit_children

from .interface import InterfaceWriter
from .records import (
    NOTHING,
    UNWRITTEN,
    WILDCARD,
    Body,
    Expression,
    Import,
    Mention,
    Operation,
    Origin,
    Scope,
    TypeRef,
)

if TYPE_CHECKING:
    from .recorder import TypedRecorder

# Takes the language's walker and a node. Returns the index of the node's expression, or NOTHING.
Handler = Callable[..., int]

# How deep a language may nest the types that it records.
MAX_TYPE_DEPTH = 12
# The binary operators that give a truth value.
COMPARISONS = ("==", "!=", "<", ">", "<=", ">=", "&&", "||")
_MAX_SIGNATURE = 300


class Grammar:
    """A parser, and the handlers for its nodes. A node with no handler has its children visited."""

    def __init__(self, package: str, handlers: Mapping[str, Handler], function: str = "language") -> None:
        """`package` is one such as `tree_sitter_java`, and `handlers` are listed by node type."""
        language = syntax.grammar(package, function)
        self.parser = Parser(language)
        self.handlers: dict[int, Handler] = handler_table(language, handlers, visit_children)


def is_broken(body: Node | None) -> bool:
    """Tells whether members of a type may be lost to a syntax error between them."""
    return body is not None and any(child.is_error or child.is_missing for child in body.children)


class TypedWalker(Walker[int], ABC):
    """Collects the facts of one file, as the handlers of a language report them.

    A language has one subclass, which holds its own state and the hooks. Its handlers are functions.
    """

    language: ClassVar[str]
    # Matches each comment, which alone has a group 1, and each string or character literal.
    lexemes: ClassVar[bytes]
    # Its subclass of `TypedRecorder`, as `module:name`. It is loaded only if the language has a framework.
    recorder_type: ClassVar[str]
    # What stands between the parts of a name in `Framework.packages`.
    package_separator: ClassVar[str] = "."
    # The types of node that `dotted` takes for a name, and those that join names.
    name_nodes: ClassVar[tuple[str, ...]] = ()
    dotted_nodes: ClassVar[tuple[str, ...]] = ()

    def __init__(self, source: bytes, grammar: Grammar) -> None:
        super().__init__(source, grammar.handlers, NOTHING)
        self.grammar, self.parser = grammar, grammar.parser
        self.recorder: TypedRecorder | None = None
        self.interface = InterfaceWriter(self.language)
        self.body = Body([], [], [], [], [])
        self.outline = Outline(len(source))
        self.definitions = self.outline.definitions
        # The definition being read, and the scope of its names. Change them with `inside`.
        self.current = FILE
        self.scope = Scope()
        self._origins: dict[tuple[str, Scope], int] = {}
        self._locals: list[dict[str, int]] = [{}]
        self._local_types: list[dict[str, TypeRef]] = [{}]

    def extract(self, limits: Limits, interests: Interests) -> Facts:
        """Parses the source, walks it and returns its facts."""
        root = syntax.parse_repaired(self.parser, self.source, limits, self.repaired)
        self.record(interests)
        self.visit(root)
        return self.facts(root, limits, interests)

    def record(self, interests: Interests) -> None:
        """Makes the walk record what frameworks ask for. Call it before the walk."""
        if interests.literals:
            self.recorder = load(self.recorder_type)(self, self.grammar, interests)

    def facts(self, root: Node, limits: Limits, interests: Interests) -> Facts:
        """Returns the facts once the walk is over. A language that parses for itself calls this directly."""
        self.outline.marks += self.marks(root)
        fingerprint = self.outline.take_fingerprints(self.source)
        recorded = self.recorder.finish() if self.recorder else Facts()
        # The recorder refers to the walker, and the two should be freed without the garbage collector.
        self.body.positions, self.recorder = recorded.body, None
        used = interests.switched_on_by(self.imported(), self.package_separator) if interests.packages else ()
        facts = Facts(
            list(self.definitions.values()),
            self.interface.entries() | recorded.interface,
            msgpack.encode(self.body),
            (*self.interface.keys(), *recorded.declares, *used),
            text.line_count(self.source),
            fingerprint,
            syntax.diagnostic(root),
            strings.only(self.source, [(start, end) for start, end, kept in self.outline.marks if kept]),
        )
        return run_passes(facts, self.source, root, limits, interests)

    # Hooks.

    @abstractmethod
    def type_of(self, node: Node | None) -> TypeRef:
        """Returns the type that a node spells."""

    def repaired(self) -> bytes:
        """Returns the source with what the grammar lacks rewritten. It is asked for after a syntax error."""
        return self.source

    def marks(self, root: Node) -> Iterable[Mark]:
        """Yields the comments and the strings, which fingerprints treat apart."""
        for match in re.finditer(self.lexemes, self.source):
            yield match.start(), match.end(), b"" if match[1] else match[0]

    def doc(self, node: Node) -> str:
        """Returns the first line of the comments that end just above a node."""
        first = node
        for above in syntax.siblings_before(node):
            if not above.type.endswith("comment") or above.end_point[0] + 1 < first.start_point[0]:
                break
            if self.source[above.start_byte - above.start_point[1] : above.start_byte].strip():
                break
            first = above
        comments = self.source[first.start_byte : node.start_byte].decode("utf-8", "replace")
        lines = (line.strip().removesuffix("*/").lstrip("/*!").strip() for line in comments.splitlines())
        return next(filter(None, lines), "")

    def decorators(self, node: Node) -> Iterable[str]:
        """Returns the names of the annotations or attributes of a declaration."""
        return ()

    def imported(self) -> Iterable[str]:
        """Returns the names that switch frameworks on."""
        return [".".join(filter(None, imported.parts)) for imported, _ in self.body.imports]

    def qualify(self, name: str) -> str:
        """Returns the name of a definition inside the current one."""
        return f"{self.current}.{name}" if self.current else name

    # Text.

    def dotted(self, node: Node | None) -> list[Node]:
        """Returns the nodes of the names in `a.b.C<T>.D`."""
        if node is None or node.type in self.name_nodes:
            return [node] if node else []
        parts = children(node) if node.type in self.dotted_nodes else []
        return [name for part in parts for name in self.dotted(part)]

    def header(self, start: int, end: int) -> str:
        """Returns a stretch of code on one line, with no comments."""
        code = re.sub(self.lexemes, lambda match: b" " if match[1] else match[0], self.source[start:end])
        line = " ".join(code.decode("utf-8", "replace").split()).replace("( ", "(").replace(" )", ")")
        return line.rstrip(" ;={")[:_MAX_SIGNATURE]

    def one_line(self, node: Node | None) -> str:
        return self.header(node.start_byte, node.end_byte) if node else ""

    # Lexical scopes.

    @contextmanager
    def block(self) -> Iterator[None]:
        """Opens a lexical scope for locals and local types."""
        self._locals.append({})
        self._local_types.append({})
        recorder = self.recorder
        outer = recorder.newest if recorder else None
        yield
        if recorder:
            recorder.newest = outer
        self._locals.pop()
        self._local_types.pop()

    @contextmanager
    def inside(self, definition: str, scope: Scope | None = None) -> Iterator[None]:
        """Opens a block whose edges start from `definition`."""
        outer = self.current, self.scope
        self.current, self.scope = definition, scope or self.scope
        with self.block():
            yield
        self.current, self.scope = outer

    def bind(self, name: str, expression: int) -> None:
        """Declares a local. Even with NOTHING for a value, it hides outer names."""
        self._locals[-1][name] = expression
        if self.recorder:
            self.recorder.bind(name, expression)

    def note_value(self, value: Node | None, local: str = "") -> None:
        """Notes for frameworks the initial value of a local that was just bound, or else of `current`."""
        if self.recorder and value and local:
            self.recorder.initialize(local, value)
        elif self.recorder and value:
            self.recorder.values.setdefault(self.current, []).append(self.recorder.spot(value))

    def local(self, name: str) -> int | None:
        """Returns the expression that a local is bound to, or None if the name is no local."""
        for frame in reversed(self._locals):
            if name in frame:
                return frame[name]
        return None

    def is_bound_here(self, name: str) -> bool:
        """Tells whether the innermost block itself declares the local."""
        return name in self._locals[-1]

    @property
    def is_top_level(self) -> bool:
        return len(self._locals) == 1

    def bind_type(self, name: str, type: TypeRef) -> None:
        """Declares a type variable or a local type."""
        self._local_types[-1][name] = type

    def named_type(self, parts: Sequence[str], arguments: tuple[TypeRef, ...] = ()) -> TypeRef:
        """Returns the type for a dotted name, which may start with a type variable or a local type."""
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
        """Adds a definition inside the current one, and returns its unique name.

        A `name` that is taken gets `#2`, unless the two are to `merge` into one node.
        """
        if not merge:
            name = self.outline.unique_name(name)
        self.add_span(name, (node.start_byte, node.end_byte))
        if name not in self.definitions:
            lines = (line or node.start_point[0] + 1, end_line(node))
            header = self.header(node.start_byte, header_end or node.end_byte)
            signatures = (signature,) if signature else ()
            self.definitions[name] = Definition(
                name, label, kind, *lines, self.current, "", header, signatures, self.doc(node)
            )
        self.decorate(name, self.decorators(node))
        return name

    def decorate(self, definition: str, names: Iterable[str]) -> None:
        """Adds to the decorators of a definition, which has those of all its declarations."""
        found = self.definitions[definition]
        found.decorators = tuple(dict.fromkeys([*found.decorators, *names]))

    def add_span(self, definition: str, span: Span) -> None:
        """Counts a stretch of code towards a definition's fingerprint, and not towards the current one's."""
        self.outline.add_span(definition, span, self.current)

    # Imports, mentions and expressions.

    def origin(self) -> int:
        """Returns the index in `Body.origins` of the current definition and scope."""
        key = (self.current, self.scope)
        index = self._origins.get(key)
        if index is None:
            index = self._origins[key] = len(self.body.origins)
            self.body.origins.append(Origin(*key))
        return index

    def add_import(self, imported: Import, node: Node, everywhere: bool = False) -> None:
        self.interface.add_import(imported, everywhere)
        self.body.imports.append((imported, node.start_point[0] + 1))
        if self.recorder and imported.parts and imported.name != WILDCARD:
            self.recorder.note_import(imported.name, imported.parts[-1])

    def mention(self, type: TypeRef, node: Node, relation: Relation = "references") -> TypeRef:
        """Records that a type is named at a node, and returns the type."""
        if type.form in ("named", "local") or (type.form == "builtin" and type.arguments):
            self.body.mentions.append(Mention(self.origin(), type, node.start_point[0] + 1, relation))
        return type

    def written_type(self, node: Node | None) -> TypeRef:
        """Returns the type that a node spells, and records a mention of it."""
        return self.mention(self.type_of(node), node) if node else UNWRITTEN

    def field_type(self, node: Node) -> TypeRef:
        """Returns the `written_type` of the node's field `type`."""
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
        """Adds an expression, and returns its index. It gives edges only if it is `at` a node."""
        line, column = position(at) if at else (0, 0)
        index = len(self.body.expressions)
        self.body.expressions.append(
            Expression(
                operation, name, (*operands,), types, count, NOTHING, keywords, self.origin(), line, column
            )
        )
        if operation in ("call", "new", "chain"):
            for argument in operands[1:]:
                self.expect(argument, index)
            if self.recorder and at and operation != "chain":
                self.recorder.note_call(name, at)
        return index

    def typed(self, type: TypeRef) -> int:
        """Adds an expression for some value of the type."""
        return NOTHING if type.form == "unknown" else self.emit("typed", types=(type,))

    def operator(self, name: str, *operands: int) -> int:
        """Adds an `operator` expression. Returns NOTHING if nothing is known of any operand."""
        is_known = any(operand != NOTHING for operand in operands)
        return self.emit("operator", name, operands) if is_known else NOTHING

    def as_receiver(self, expression: int) -> int:
        """Replaces NOTHING by an unknown value, since a call on NOTHING is a call of a bare name."""
        return self.emit("typed", types=(UNWRITTEN,)) if expression == NOTHING else expression

    def identifier(self, node: Node) -> int:
        """Returns the expression for a bare name: that of a local, or else a new one."""
        name = self.text(node)
        local = self.local(name)
        return self.emit("name", name, at=node) if local is None else local

    def expect(self, expression: int, context: int) -> None:
        """Lets a lambda or method reference take its parameter types from `context`."""
        if expression != NOTHING:
            function = self.body.expressions[expression]
            if function.operation in ("lambda", "reference") and function.context == NOTHING:
                function.context = context
