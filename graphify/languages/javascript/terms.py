"""The records that extraction hands to linking.

A file is a flat table of symbols. Each says in a *term* how its type follows from other symbols, and the
same terms stand for expressions and for type annotations. `None` is the term for what cannot be told.

| Key | Symbol |
|---|---|
| `name` | declared at the top of the file |
| `name@` | imported |
| `owner~name`, `owner~name~2` | anything inside a definition: locals, type parameters, results of calls |
| `key.name` | a member of the instances of `key`; `key.` lists their names, and `key!` the required ones |
| `key:name` | a static member, or a member of a namespace |
| `:name`, `=` | an export; what `module.exports` or `export =` is set to |
| `+name` | not exported, unless this is a declaration file |
| `?name`, `!name` | a global value, a global type |
| `=props`, `=instance`, ... | what a component tells its users: see `components/names.py` |
| `=class name` | the class whose definition has that name, for frameworks |
"""

from __future__ import annotations

from typing import Final, Literal, TypeAlias, final

from msgspec import Struct

from graphify.model.links import Arguments, Relation

MODULE_KEY: Final = "*"
ASSIGNED_EXPORT: Final = "="
CLASS: Final = "=class "
EXPORTED: Final = ":"
UNLISTED: Final = "+"
GLOBAL_VALUE: Final = "?"
GLOBAL_TYPE: Final = "!"
REQUIRED: Final = "!"
# A key holds this mark if its symbol is declared inside a definition.
LOCAL: Final = "~"
# The `node` of a symbol that is the file itself, as a component is.
WHOLE_FILE: Final = "."


def global_key(key: str) -> str:
    return f"js:global:{key}"


def augmented_key(name: str) -> str:
    return f"js:augmented:{name}"


class Record(Struct, array_like=True, gc=False, eq=False):
    """A record that is compared and hashed by identity, which keeps the caches of the checker cheap."""


@final
class Ref(Record, tag=0):
    """A symbol of the same file, or a global, by its key."""

    key: str


@final
class Member(Record, tag=1):
    owner: Term
    name: str


@final
class Import(Record, tag=2):
    """A module, as the file writes it. `required` tells `require` from `import`."""

    specifier: str
    required: bool = False
    # It is a call of `import()`, and not a statement or a type.
    dynamic: bool = False


@final
class Call(Record, tag=3):
    callee: Term
    arguments: tuple[Term, ...] = ()
    type_arguments: tuple[Term, ...] = ()
    constructs: bool = False
    spreads: bool = False
    # What is wanted of its result, if it is an argument and is passed a callback: `f(g((a) => ...))`.
    expected: Term = None


@final
class Named(Record, tag=4):
    """The type that a name declares. For a value such as a class, the type of its instances."""

    name: Term
    arguments: tuple[Term, ...] = ()


@final
class Atom(Record, tag=5):
    """A type with no members of the project's.

    `primitive` is a primitive of unknown kind. `nothing` is `null`, `undefined`, `void` and `never`.
    """

    kind: Literal["primitive", "string", "number", "boolean", "nothing", "object"]


@final
class Text(Record, tag=6):
    """A string literal type."""

    text: str


class Overload(Record):
    """One signature of a function. `generics` holds the keys of its type parameters."""

    generics: tuple[str, ...] = ()
    parameters: tuple[Term, ...] = ()
    required: int = 0
    variadic: bool = False
    returns: Term = None
    # A type guard `x is T` gives the position of `x`, and `T`.
    guards: tuple[int, Term] | None = None


@final
class Function(Record, tag=7):
    overloads: tuple[Overload, ...]
    node: str = ""
    # The key of its instances, for a function that is used with `new`.
    key: str = ""


@final
class Shape(Record, tag=8):
    """An interface, an object literal or the instances of a class. Each member is a symbol of its own."""

    key: str
    bases: tuple[Term, ...] = ()
    calls: tuple[Overload, ...] = ()
    constructs: tuple[Overload, ...] = ()
    index: Term = None


@final
class Class(Record, tag=9):
    key: str
    base: Term = None


@final
class Either(Record, tag=10):
    """A union type, or an expression with several outcomes."""

    options: tuple[Term, ...]


@final
class Both(Record, tag=11):
    """An intersection type."""

    parts: tuple[Term, ...]


@final
class Items(Record, tag=12):
    """A tuple type or an array literal."""

    items: tuple[Term, ...]


@final
class Derived(Record, tag=13):
    """A type that follows from one other: what it awaits to, iterates over, returns, or its keys."""

    how: Literal["awaited", "element", "returned", "keys"]
    operand: Term


@final
class Index(Record, tag=14):
    """The type of `owner[index]`."""

    owner: Term
    index: Term


@final
class Expected(Record, tag=15):
    """The type that the call with this key wants for one of its arguments."""

    call: str
    position: int


@final
class ParameterOf(Record, tag=16):
    """The type of one parameter of a function type."""

    function: Term
    position: int


@final
class This(Record, tag=17):
    """The type of `this` in the class, interface or object with this key."""

    key: str


@final
class TypeVariable(Record, tag=18):
    constraint: Term = None
    default: Term = None


@final
class Conditional(Record, tag=19):
    """The type `subject extends pattern ? then : otherwise`. `inferred` has the keys of each `infer X`."""

    subject: Term
    pattern: Term
    inferred: tuple[str, ...]
    then: Term
    otherwise: Term


@final
class Mapped(Record, tag=20):
    """The type `{ [variable in keys]: value }`."""

    variable: str
    keys: Term
    value: Term


@final
class Narrowed(Record, tag=21):
    """A variable where a test of it has passed or failed: `instanceof`, or a call that may be a guard."""

    subject: Term
    test: Term
    # Which argument of the call it is. None for `instanceof`, whose test is the type.
    position: int | None
    passed: bool


@final
class Names(Record, tag=22):
    """The names of some members of a shape."""

    names: tuple[str, ...]


@final
class Instance(Record, tag=30):
    """The `this` of a Vue component with these options, or only its props."""

    options: Term
    only_props: bool = False


@final
class Viewed(Record, tag=31):
    """The first of the choices that names something, with the type of the value in that ref or store."""

    choices: tuple[Term, ...]
    how: Literal["unwrapped", "subscribed"]


Term: TypeAlias = (
    Ref
    | Member
    | Import
    | Call
    | Named
    | Atom
    | Text
    | Function
    | Shape
    | Class
    | Either
    | Both
    | Items
    | Derived
    | Index
    | Expected
    | ParameterOf
    | This
    | TypeVariable
    | Conditional
    | Mapped
    | Narrowed
    | Names
    | Instance
    | Viewed
    | None
)

PRIMITIVE: Final = Atom("primitive")
STRING: Final = Atom("string")
NUMBER: Final = Atom("number")
BOOLEAN: Final = Atom("boolean")
NOTHING: Final = Atom("nothing")
OBJECT: Final = Atom("object")
# The type of each kind of literal, by the grammar's name for it.
LITERALS: Final = {"string": STRING, "number": NUMBER, "true": BOOLEAN, "false": BOOLEAN}

# These are the roles of a symbol. A `PLAIN` one is what its declaration says.
PLAIN: Final = 0
# An `IMPORT` is another name for what its value names.
IMPORT: Final = 1
# An `ALIAS`, as in `const g = f`, is another name for its value only when it is called.
ALIAS: Final = 2
# A `VARYING` symbol, such as a parameter or a variable that is set again, may hold something else later.
VARYING: Final = 3


class Symbol(Record):
    """Anything that has a key. One name can declare both a value and a type, as a class does."""

    value: Term = None
    role: int = PLAIN
    # The name of its definition, if it is a node of the graph.
    node: str = ""
    # The type that it declares, and the keys of its type parameters.
    meaning: Term = None
    generics: tuple[str, ...] = ()
    has_statics: bool = False


class ModuleInfo(Record):
    """A module's `export *` lines, and how far the list of its exports can be trusted."""

    stars: tuple[Import, ...] = ()
    # It is an ES module that parsed whole, so it has no exports but those that are listed.
    closed: bool = False
    is_es: bool = False
    # It is CommonJS that parsed whole, and does nothing with its exports but assign to them by name.
    lists_names: bool = False


class Site(Record):
    """A call site in the definition `source`. `call` is the key of the symbol that holds its `Call`."""

    source: str
    name: str
    line: int
    column: int
    arguments: Arguments | None
    call: str
    # The props of a JSX element. None for any other site, and where a spread hides them.
    props: tuple[str, ...] | None = None


class Use(Record):
    """An edge to whatever the term names."""

    source: str
    term: Term
    line: int
    relation: Relation = "references"
    # The edge runs from a member to the member of a base or an interface.
    of_member: bool = False


class Dependency(Record):
    """A module that the file loads, with the names that it takes from it and their lines."""

    module: Import
    line: int
    relation: Relation
    names: list[tuple[str, int]] = []
    # It is an `import` or `export` statement, in which a name that the module lacks is an error.
    static: bool = False
    # It is an `import type` or `export type`, which the compiler erases.
    type_only: bool = False
    # Its author allows for it to fail: it stands in a `try` with a `catch`, or under `@ts-ignore`.
    guarded: bool = False


class FileSet(Record):
    """Files that a bundler loads: by `import.meta.glob`, `require.context`, `new URL` or a template."""

    kind: Literal["glob", "folder", "url", "template"]
    # As they are written. A template has a `HOLE` for each computed part.
    patterns: tuple[str, ...]
    line: int
    # For a folder: whether those below it count, and what a path must match.
    is_recursive: bool = True
    regex: str = ""
    # The folder that globs start from, if that is not the file's own.
    base: str = ""


class Tag(Record):
    """An element of a template that may be a component. `term` is None if the script does not name it."""

    name: str
    line: int
    term: Term
    # The attributes that may be props, with their lines.
    props: list[tuple[str, int]]
    # The names of all that it gives the component. None if that cannot be told, as with a spread.
    given: list[str] | None


class Markup(Record):
    """What a component's template has beside its sites and uses."""

    tags: list[Tag]
    # Each use of a name that the template does not declare itself, with its line.
    names: list[tuple[str, int, Term]]


class Body(Record):
    """All that only the file's own linker reads."""

    symbols: dict[str, Symbol]
    dependencies: list[Dependency]
    sites: list[Site]
    uses: list[Use]
    # The `Positions` of what is recorded for frameworks.
    positions: bytes = b""
    file_sets: list[FileSet] = []
    markup: Markup | None = None


def builtin(name: str, *arguments: Term) -> Named:
    """Returns the term for a global type, such as `Array<T>`."""
    return Named(Ref(GLOBAL_TYPE + name), arguments)


def is_primitive(term: object) -> bool:
    return type(term) is Atom and term.kind not in ("nothing", "object")


def either(options: list[Term]) -> Term:
    """Returns the union of the options, in the smallest form that means the same to the checker."""
    if len(options) == 1:
        return options[0]
    distinct = [option for option in dict.fromkeys(options) if option is not NOTHING]
    if len(distinct) > 1:
        return Either(tuple(distinct))
    return distinct[0] if distinct else NOTHING
