"""Declarations and code as written, before any name is resolved."""

from typing import Literal

from msgspec import Struct

from graphify.model.links import Relation

# The index of an expression that is absent, or of which nothing is known.
NOTHING = -1
# Names of members that have none of their own: constructors, and the way to call a value of the type.
CONSTRUCTOR = "<init>"
INVOKE = "()"
# The name under which imports of a whole namespace are kept.
WILDCARD = "*"
# Built-in types. The arguments of a function type are its parameters and then its result.
ARRAY = "[]"
FUNCTION = "->"


class TypeRef(Struct, array_like=True, frozen=True, gc=False):
    """A type as written.

    Only a `named` one is looked up. A `variable` has its bounds for arguments, a `local` one has the name
    of a definition in the same file, and an `outside` one has its qualified name.
    """

    form: Literal["named", "builtin", "variable", "local", "outside", "unknown"]
    parts: tuple[str, ...] = ()
    arguments: "tuple[TypeRef, ...]" = ()


UNWRITTEN = TypeRef("unknown")


def builtin_ref(name: str, *arguments: TypeRef) -> TypeRef:
    return TypeRef("builtin", (name,), arguments)


def within(namespace: str, name: str) -> str:
    return f"{namespace}.{name}" if namespace else name


class Scope(Struct, array_like=True, frozen=True, gc=False):
    """Where in its file a name is written."""

    namespace: str = ""
    # The definition name of the innermost type around it.
    owner: str = ""


Operation = Literal[
    "typed",  # A value of `types[0]`.
    "type",  # `types[0]` itself.
    "self",  # The instance of the type around.
    "base",  # The same, seen as its base.
    "name",  # A bare `name` that is no local.
    "member",  # `name` of operand 0.
    "call",  # `name` of operand 0, or a bare one if that is NOTHING. `types` are its type arguments.
    "invoke",  # A call of the value of operand 0.
    "new",  # Makes an instance of the type of operand 0.
    "chain",  # One constructor calls another, of the type of operand 0.
    "lambda",  # Has `count` parameters, and returns operand 0.
    "parameter",  # Number `count` of the lambda that is operand 0.
    "reference",  # The method `name` of operand 0, as a value.
    "operator",  # Whatever `Rules.operate` makes of `name` and the operands.
]


class Expression(Struct, array_like=True, gc=False):
    """Refers to others by their index in one flat list. In a call, the arguments follow operand 0."""

    operation: Operation
    name: str = ""
    operands: tuple[int, ...] = ()
    types: tuple[TypeRef, ...] = ()
    count: int = 0
    # Of a lambda or reference: the call that it is an argument of, or a value of the type that it must have.
    context: int = NOTHING
    # The names of the last arguments of a call.
    keywords: tuple[str, ...] = ()
    # An index into `Body.origins`.
    origin: int = 0
    # From 1. An expression with no line has a type, but gives no edge.
    line: int = 0
    column: int = 0


class Formal(Struct, array_like=True, frozen=True, gc=False):
    # Of one element, if it is variadic.
    type: TypeRef
    optional: bool = False
    variadic: bool = False
    # Only where a call can name it: otherwise renaming it would relink the callers.
    name: str = ""


class Member(Struct, array_like=True, frozen=True, gc=False):
    """A field or one overload, of a type or of a namespace."""

    name: str
    # Its node. Empty if the compiler supplies it.
    definition: str
    scope: Scope
    # Of the field, or of the result.
    type: TypeRef = UNWRITTEN
    # None for what is not a function.
    parameters: tuple[Formal, ...] | None = None
    variables: tuple[TypeRef, ...] = ()
    # The shared code reads `static`, `private` and `override`. The rest are the language's own.
    flags: tuple[str, ...] = ()
    # Of a method declared apart from its type. Matching it with the real receiver binds `variables`.
    receiver: TypeRef | None = None
    # Gives the type where none is written. The last expression is the whole.
    initializer: tuple[Expression, ...] = ()


class TypeDeclaration(Struct, array_like=True, frozen=True, gc=False):
    definition: str
    qualified: str
    # Around the declaration, not inside it.
    scope: Scope
    variables: tuple[TypeRef, ...] = ()
    bases: tuple[TypeRef, ...] = ()
    # The shared code reads `interface`, `alias` (of its one base) and `open` (it may have unseen members).
    flags: tuple[str, ...] = ()


class Import(Struct, array_like=True, frozen=True, gc=False):
    # The name that it binds, or WILDCARD.
    name: str
    parts: tuple[str, ...]
    flags: tuple[str, ...] = ()
    # The namespace in which it holds.
    namespace: str = ""


class Origin(Struct, array_like=True, frozen=True, gc=False):
    # The definition that edges start from. Empty for the file.
    source: str
    scope: Scope


class Mention(Struct, array_like=True, gc=False):
    """A type that is written somewhere. A base is `inherits` until `Rules.base_relation` says better."""

    origin: int
    type: TypeRef
    line: int
    relation: Relation = "references"


class Body(Struct, array_like=True):
    origins: list[Origin] = []
    expressions: list[Expression] = []
    mentions: list[Mention] = []
    # Each with its line.
    imports: list[tuple[Import, int]] = []
    methods: list[tuple[Member, int]] = []
    # For a language's own records, such as includes.
    extra: bytes = b""
