"""Declarations and code as written, before any name is resolved."""

from collections.abc import Sequence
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
# Keys of interface entries for frameworks. The first lists a file's abstract definitions. After the second
# comes the label of a base, whose subclasses it lists, and after the third the name of a function.
ABSTRACT = "=abstract"
DERIVED = "=derived "
PARAMETER_NAMES = "=parameters "
# After this comes the name of a definition. The entry pairs the key of each annotation with its parameter.
ANNOTATIONS = "=annotations "


class TypeRef(Struct, array_like=True, frozen=True, gc=False, omit_defaults=True):
    """A type as written.

    Only a `named` one is looked up. A `variable` has its bounds for arguments, a `local` one has the name of
    a definition in the same file, and an `outside` one has its qualified name.
    """

    form: Literal["named", "builtin", "variable", "local", "outside", "unknown"]
    parts: tuple[str, ...] = ()
    arguments: "tuple[TypeRef, ...]" = ()


# The type of what has none written, or one that cannot be read.
UNWRITTEN = TypeRef("unknown")


def builtin_ref(name: str, *arguments: TypeRef) -> TypeRef:
    return TypeRef("builtin", (name,), arguments)


def within(namespace: str, name: str) -> str:
    """Returns the qualified name of something in a namespace."""
    return f"{namespace}.{name}" if namespace else name


class Scope(Struct, array_like=True, frozen=True, gc=False, omit_defaults=True):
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
# The operations that have a callee.
CALLS = ("call", "new", "chain", "reference")


class Expression(Struct, array_like=True, gc=False):
    """One step of code. It refers to its operands by their index in `Body.expressions`.

    In a call, operand 0 is the receiver and the arguments follow.
    """

    operation: Operation
    name: str = ""
    operands: tuple[int, ...] = ()
    types: tuple[TypeRef, ...] = ()
    count: int = 0
    # What gives a lambda or reference its types: the call that it is passed to, or a value of its type.
    context: int = NOTHING
    # The names of the last arguments of a call.
    keywords: tuple[str, ...] = ()
    # An index into `Body.origins`.
    origin: int = 0
    # Lines count from 1. An expression with no line has a type, but gives no edge.
    line: int = 0
    column: int = 0


class Formal(Struct, array_like=True, frozen=True, gc=False, omit_defaults=True):
    """A parameter of a function."""

    # A variadic parameter has the type of one element.
    type: TypeRef
    optional: bool = False
    variadic: bool = False
    # The name is kept only where a call can use it, so that renaming does not relink the callers.
    name: str = ""


def argument_counts(formals: Sequence[Formal]) -> tuple[int, int | None]:
    """Returns the fewest and the most arguments that fit. None stands for any number."""
    fewest = sum(not (one.optional or one.variadic) for one in formals)
    return fewest, None if any(one.variadic for one in formals) else len(formals)


class Member(Struct, array_like=True, frozen=True, gc=False, omit_defaults=True):
    """A field or one overload, of a type or of a namespace."""

    name: str
    # The name of its definition. It is empty if the compiler supplies the member.
    definition: str
    scope: Scope
    # The type of the field, or of the function's result.
    type: TypeRef = UNWRITTEN
    # None for what is not a function.
    parameters: tuple[Formal, ...] | None = None
    variables: tuple[TypeRef, ...] = ()
    # The shared code reads `static`, `private`, `override` and `generated`. The rest are the language's.
    flags: tuple[str, ...] = ()
    # The receiver of a method declared apart from its type. Matching it with the real one binds `variables`.
    receiver: TypeRef | None = None
    # Gives the type where none is written. The last expression is the whole.
    initializer: tuple[Expression, ...] = ()


class TypeDeclaration(Struct, array_like=True, frozen=True, gc=False):
    """A class, interface, alias or the like, as its file publishes it."""

    definition: str
    qualified: str
    # The scope around the declaration, not the one inside it.
    scope: Scope
    variables: tuple[TypeRef, ...] = ()
    bases: tuple[TypeRef, ...] = ()
    # The shared code reads `interface`, `alias` (of its one base) and `open` (it may have unseen members).
    flags: tuple[str, ...] = ()


class Import(Struct, array_like=True, frozen=True, gc=False):
    """One name, or one whole namespace, that a file imports."""

    # The name that it binds, or WILDCARD.
    name: str
    parts: tuple[str, ...]
    flags: tuple[str, ...] = ()
    # The namespace in which it holds.
    namespace: str = ""


class Origin(Struct, array_like=True, frozen=True, gc=False):
    """The definition and the scope in which some expressions and mentions stand."""

    # The definition that edges start from. Empty for the file.
    source: str
    scope: Scope


class Mention(Struct, array_like=True, gc=False):
    """A place where a type is named. A base is `inherits` until `Rules.base_relation` corrects it."""

    origin: int
    type: TypeRef
    line: int
    relation: Relation = "references"


class Body(Struct, array_like=True):
    """What the linker needs of one file. No other file reads it."""

    origins: list[Origin] = []
    expressions: list[Expression] = []
    mentions: list[Mention] = []
    # The imports, and the methods that may override others, each with its line.
    imports: list[tuple[Import, int]] = []
    methods: list[tuple[Member, int]] = []
    # The language's own records, such as includes, in msgpack.
    extra: bytes = b""
    # The `Positions` of what is recorded for frameworks.
    positions: bytes = b""
