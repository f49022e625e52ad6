"""The state of a walk over one PHP file. The full name of a class follows from the file alone."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tree_sitter import Node

from graphify.toolkit.fingerprint import Mark
from graphify.toolkit.typed.handlers import is_too_deep
from graphify.toolkit.typed.records import NOTHING, UNWRITTEN, Member, TypeRef, builtin_ref
from graphify.toolkit.typed.walker import Grammar, TypedWalker
from graphify.toolkit.walker import children

from .records import INHERITED, INTERSECTION, STATIC, UNION, Include, array_of, joined

NAMES = ("name", "qualified_name", "relative_name")
# The expression that each variable holds, by its name. `this->a` is there while more is known of it than its
# declaration says.
Variables = dict[str, int]

_SCALARS = ("bool", "false", "float", "int", "never", "null", "string", "true", "void")
_OPEN_TAG = re.compile(rb"<\?|\Z")


@dataclass
class ClassState:
    """What is gathered of the class that is being read."""

    own: TypeRef = UNWRITTEN
    parent: TypeRef = UNWRITTEN
    is_trait: bool = False
    has_bases: bool = False
    # The types of the properties that have been published.
    properties: dict[str, TypeRef] = field(default_factory=dict)
    # The properties with no written type, and the types of what the class assigns to each property.
    untyped: list[Member] = field(default_factory=list)
    assigned: dict[str, list[TypeRef]] = field(default_factory=dict)


@dataclass
class Flow:
    """What is known at one point in a function."""

    variables: Variables = field(default_factory=dict)
    # Whether the code before has returned, thrown or jumped.
    has_left: bool = False
    # The variables at each `break` and `continue` of the loop or `switch` around.
    jumps: list[Variables] = field(default_factory=list)
    returned: list[int] = field(default_factory=list)
    # For each variable in a `@var` comment: its type, and where the statement after the comment ends.
    asserted: dict[str, tuple[TypeRef, int]] = field(default_factory=dict)


class PhpWalker(TypedWalker):
    language = "php"
    recorder_type = "graphify.languages.php.invocations:PhpRecorder"
    # The HTML between `?>` and `<?` counts as a string.
    lexemes = (
        rb"((?://|#(?!\[))(?>(?:[^\n?]++|\?(?!>))*)|/\*[\s\S]*?(?:\*/|\Z))"
        rb"""|'(?>(?:\\[\s\S]|[^'\\]++)*)'?|"(?>(?:\\[\s\S]|[^"\\]++)*)"?"""
        rb"""|<<<[ \t]*["']?(\w++)["']?\r?(?=\n)[\s\S]*?(?:\n[ \t]*+\2\b|\Z)|\?>[\s\S]*?(?:<\?|\Z)"""
    )

    def __init__(self, source: bytes, grammar: Grammar) -> None:
        super().__init__(source, grammar)
        # What `use` has imported, by its kind (`class`, `function` or `const`) and its name in lower case.
        self.aliases: dict[tuple[str, str], tuple[str, ...]] = {}
        # The class that each name in code stands for, by its offset. The imports change as the walk goes on.
        self.classes_named: dict[int, TypeRef] = {}
        self.includes: list[Include] = []
        self.subtypes: dict[str, list[str]] = {}
        self.in_class = ClassState()
        self.flow = Flow()

    # Hooks.

    def type_of(self, node: Node | None, depth: int = 0) -> TypeRef:
        if node is None or is_too_deep(self, depth):
            return UNWRITTEN
        if node.type in (*NAMES, "named_type", "primitive_type", "bottom_type", "relative_scope"):
            return self.type_named(self.text(node))
        options = [self.type_of(part, depth + 1) for part in children(node)]
        return joined(INTERSECTION if node.type == "intersection_type" else UNION, options)

    def marks(self, root: Node) -> Iterator[Mark]:
        start = next(_OPEN_TAG.finditer(self.source)).start()
        if start:
            yield 0, start, self.source[:start]
        for match in re.compile(self.lexemes).finditer(self.source, start):
            yield match.start(), match.end(), b"" if match[1] else match[0]

    def doc(self, node: Node) -> str:
        first = super().doc(node).lstrip("# ")
        return "" if first.startswith("@") else first

    def decorators(self, node: Node) -> list[str]:
        groups = children(node.child_by_field_name("attributes"))
        names = [name for group in groups for one in children(group) for name in children(one)[:1]]
        return [self.text(name).lstrip("\\").replace("\\", ".") for name in names]

    # Names.

    def type_named(self, written: str) -> TypeRef:
        """Returns the type for a name or a keyword."""
        word, around = written.lower(), self.in_class
        if word in _SCALARS:
            return builtin_ref(word)
        if word in ("array", "iterable"):
            return array_of()
        if word in ("", "callable", "mixed", "object"):
            return UNWRITTEN
        if word == "parent":
            return around.parent
        if word in ("self", STATIC):
            is_fixed = around.own == UNWRITTEN or (word == "self" and not around.is_trait)
            return around.own if is_fixed else TypeRef("variable", (STATIC,), (around.own,))
        return TypeRef("named", self.full_name(written))

    def full_name(self, written: str, kind: str = "class") -> tuple[str, ...]:
        """Returns the parts of the qualified name that a name stands for here."""
        first, *rest = "".join(written.split()).split("\\")
        namespace = tuple(filter(None, self.scope.namespace.split(".")))
        if rest and first.lower() in ("", "namespace"):
            return (*namespace, *rest) if first else tuple(rest)
        return (*self.aliases.get(("class" if rest else kind, first.lower()), (*namespace, first)), *rest)

    def global_name(self, written: str, kind: str) -> str:
        """Returns the name of a function or a constant: bare if PHP searches for it, or else after a dot."""
        is_fixed = "\\" in written or (kind, written.lower()) in self.aliases
        return "." + ".".join(self.full_name(written, kind)) if is_fixed else written

    # Variables.

    @contextmanager
    def function_body(self, captured: Variables | None = None) -> Iterator[Flow]:
        """Opens a function, which sees only the variables that it has captured."""
        outer, self.flow = self.flow, Flow(captured or {})
        with self.block():
            if self.recorder and captured is None:
                self.recorder.newest = None
            yield self.flow
        self.flow = outer

    def assign(self, name: str, value: int, written: Node | None = None) -> None:
        """Sets a variable from here on. For frameworks, it may hold any value that it is ever set to."""
        self.flow.variables[name] = value
        if not self.is_bound_here(name):
            self.bind(name, value)
            self.note_value(written, name)
        elif self.recorder and written:
            self.recorder.assign(name, written)

    def evident_type(self, index: int, depth: int = 0) -> TypeRef:
        """Returns the type of an expression if no other declaration is needed to tell it."""
        if index == NOTHING or is_too_deep(self, depth):
            return UNWRITTEN
        expression = self.body.expressions[index]
        if expression.operation in ("type", "typed"):
            return expression.types[0]
        if expression.operation == "operator" and expression.name.startswith(INHERITED):
            return self.evident_type(expression.operands[0], depth + 1)
        if expression.operation == "member" and (owner := expression.operands[0]) != NOTHING:
            is_own = self.body.expressions[owner].operation == "self"
            return self.in_class.properties.get(expression.name, UNWRITTEN) if is_own else UNWRITTEN
        if expression.operation == "self":
            return self.type_named(STATIC)
        if (
            expression.operation == "new"
            and self.body.expressions[expression.operands[0]].operation == "type"
        ):
            return self.evident_type(expression.operands[0], depth + 1)
        return UNWRITTEN


def keywords_of(node: Node) -> set[str]:
    """Returns the modifiers of a declaration, such as `static`."""
    return {
        (part.text or b"").decode("ascii", "replace").lower()
        for part in node.named_children
        if part.type.endswith("_modifier") and part.type != "reference_modifier"
    }
