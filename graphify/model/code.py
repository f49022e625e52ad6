"""How a framework reads code, in any language. Each language implements these classes.

Nothing is worked out until it is asked for, and every answer goes through `Lookup`. So a framework rests on
only what it asked. Expressions and invocations serve one link: keep none in a memo or a table.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

from msgspec import Struct

from graphify.model import ids
from graphify.model.frameworks import HOLE as HOLE

if TYPE_CHECKING:
    from re import Pattern

    from graphify.model.declarations import Declarations
    from graphify.model.facts import Definition
    from graphify.model.lookup import Lookup

# Stands in a traced text for a part that a caller would supply. See `toolkit.web.wrappers`.
OPEN = "\1"
# The keyword under which a JSX element is passed the nearest element of the same name around it.
OUTER_ELEMENT = "<"
# The name under which a script also lists each call whose first argument is `() => import(...)`.
PASSES_LOADER = "import()"

_T = TypeVar("_T")


class Symbol(Struct, frozen=True, array_like=True):
    """A definition, a module, or something outside the project. It may be kept in a memo or a table."""

    # A `field` is a variable with no node. `missing` is what a project's module is asked for, and lacks.
    # An `inline` function has no node either. Its name is that of its holder, a space and a number.
    kind: Literal["module", "class", "function", "inline", "variable", "field", "outside", "missing"]
    # Empty for what is outside.
    path: str
    # The qualified name in the file, or the dotted name of what is outside, such as `flask.Flask.route`.
    name: str = ""

    @property
    def label(self) -> str:
        """Returns its own short name, without the parameter types that tell overloads apart."""
        return (self.name.partition("(")[0] if self.path else self.name).rpartition(".")[2]

    @property
    def holder(self) -> str:
        """Returns the qualified name of the definition that an inline function stands in, or else its own."""
        return self.name.rpartition(" ")[0] if self.kind == "inline" else self.name

    @property
    def targets(self) -> tuple[ids.Target, ...]:
        """Returns its node, if the project has one for it."""
        has_node = self.path and self.kind not in ("inline", "field", "outside", "missing")
        return (ids.Target(ids.symbol_id(self.path, self.name)),) if has_node else ()

    def is_of(self, package: str, *names: str) -> bool:
        """Tells whether it is one of these names of an outside package, through whichever of its modules.

        `is_of("flask", "Flask.route")` holds for `flask.app.Flask.route` too. With no names, any will do.
        """
        return (
            self.kind == "outside"
            and f"{self.name}.".startswith(f"{package}.")
            and (not names or self.name.endswith(tuple([f".{name}" for name in names])))
        )


class Expression:
    """An expression, followed through variables, imports, branches and the results of functions.

    Each method gives all that the expression may be. This base class is the expression that is unknown.
    """

    def remembered(self, compute: Callable[[Expression, int], _T], depth: int) -> _T:
        """Returns `compute(self, depth)`, perhaps from an earlier call. It is for recursive questions."""
        return compute(self, depth)

    def texts(self) -> Sequence[str]:
        """Returns the strings that it may be. They may hold `HOLE`."""
        return ()

    def constants(self) -> Sequence[bool | int | None]:
        """Returns the truth values, whole numbers and nulls that it may be."""
        return ()

    def items(self) -> Sequence[Expression]:
        """Returns the items of a list. A part that is spliced in, and is not written out, is one item."""
        return ()

    def entries(self) -> Sequence[tuple[str, Expression]]:
        """Returns the entries of a map that have a literal key."""
        return ()

    def pairs(self) -> Sequence[tuple[Expression, Expression]]:
        """Returns the keys and values of a map, also where a key is no string. Python does not say."""
        return ()

    def keys(self) -> Sequence[str]:
        """Returns the strings among the keys of a map, also where nothing is known of their values."""
        return ()

    def values(self) -> Sequence[Expression]:
        """Returns the values of a map, whatever their keys."""
        return ()

    def entry(self, key: str) -> Expression:
        """Returns what a map or an object holds under a key. Python does not say."""
        return UNKNOWN

    def accesses(self) -> Sequence[tuple[Expression | None, str]]:
        """Returns `(a, "b")` for each `a.b` that it comes from, and `(None, "b")` for a script's global."""
        return ()

    def places(self) -> Sequence[tuple[str, str]]:
        """Returns the file of each map that has a key in `Framework.literals`, with a key for `line_of`."""
        return ()

    def invocations(self) -> Sequence[Invocation]:
        """Returns the calls that it is the result of."""
        return ()

    def selections(self) -> Sequence[tuple[Expression, str]]:
        """Returns `(a, "b")` for `a.b` or `a["b"]`, where the project's code does not say what that holds."""
        return ()

    def owner(self) -> Expression:
        """Returns `a` for what is written as `a.b` or `a.b()`, whatever that holds."""
        return UNKNOWN

    def starts(self) -> Sequence[Expression]:
        """Returns the first parts of a string that is put together: `a` for `a + b` and `f"{a}?b"`."""
        return ()

    def symbols(self) -> Sequence[Symbol]:
        """Returns what it names. A variable is followed by the functions, classes or modules in it."""
        return ()

    def types(self) -> Sequence[Symbol]:
        """Returns the classes that it is an instance of."""
        return ()

    def parameters(self) -> Sequence[str]:
        """Returns the names of the parameters that it comes from, where no argument is known for them."""
        return ()

    def parameter_positions(self) -> Sequence[tuple[Symbol, int]]:
        """Returns the function and the position of each of its `parameters`. Python does not say."""
        return ()

    def is_unknown(self) -> bool:
        """Tells whether nothing is known of what kind of value it is."""
        return True

    def text(self) -> str | None:
        """Returns its string, if it is one string that is wholly known."""
        texts = self.texts()
        return texts[0] if len(texts) == 1 and HOLE not in texts[0] else None

    def as_list(self) -> Sequence[Expression]:
        """Returns its items if it is a list that has any, and otherwise itself alone."""
        return self.items() or (self,)

    def functions(self) -> list[Symbol]:
        """Returns the project's functions among its `symbols`, with those that are written inline."""
        return [one for one in self.symbols() if one.kind in ("function", "inline")]

    def classes(self) -> list[Symbol]:
        """Returns the project's classes among its `symbols`."""
        return [one for one in self.symbols() if one.kind == "class"]


UNKNOWN = Expression()


class Parameter(NamedTuple):
    # The qualified name of its function.
    function: str
    name: str
    line: int
    annotation: Expression
    default: Expression


class NameInString(Struct, array_like=True, frozen=True, gc=False):
    """A string that looks like a name."""

    holder: str
    text: str
    line: int
    # The key that it is the value of, if `Framework.literals` asks for that.
    key: str = ""


class Invocation(ABC):
    """A call, a decorator, an annotation, or a JSX element with its attributes as keywords."""

    # The called name: `route` in `app.route("/")`.
    name: str
    path: str
    # The qualified name of the definition that it stands in, or decorates. Empty at the top of a file.
    holder: str
    is_decorator: bool
    # Tells it from the file's other invocations, and stays the same as lines move. Empty if its literals
    # were not kept.
    key: str
    # 0 unless it was read from the file that is being linked.
    line: int
    # How many positional arguments it has, and the names of the others.
    count: int
    keywords: tuple[str, ...]

    @property
    def source(self) -> str:
        """Returns the id of its holder."""
        return ids.symbol_id(self.path, self.holder)

    @abstractmethod
    def callees(self) -> Sequence[Symbol]:
        """Returns what it calls. A class is followed by its outside bases, which may supply a member too."""

    def callee(self) -> Expression:
        """Returns `app.route` in `app.route("/")`. Python does not say."""
        return UNKNOWN

    @abstractmethod
    def receiver(self) -> Expression:
        """Returns `app` in `app.route("/")`, and `route("/")` in `route("/")(view)`."""

    @abstractmethod
    def argument(self, position: int | None, keyword: str = "") -> Expression:
        """Returns the argument that is passed at a position, or else by a keyword."""

    def spread(self) -> Expression:
        """Returns a list of the positional arguments from the first that is spliced in, as in `f(*a, b)`."""
        return UNKNOWN

    def enclosing_class(self) -> Symbol | None:
        """Returns the class that is its holder, or that its holder lies in. Python does not say."""
        return None

    def called_from(self, caller: Invocation) -> Invocation:
        """Returns this invocation as it runs for one call of its holder, and placed at that call."""
        return self

    def rounds(self) -> Sequence[Invocation]:
        """Returns one of `Code.invocations` as it runs for each item, if it loops over a written list."""
        return (self,)

    def arguments(self) -> list[Expression]:
        return [self.argument(position) for position in range(self.count)]

    def project_callees(self) -> list[Symbol]:
        """Returns the project's own named functions among its `callees`."""
        return [one for one in self.callees() if one.kind == "function"]

    def is_of(self, package: str, *names: str) -> bool:
        """Tells whether it calls one of these names of an outside package. See `Symbol.is_of`."""
        return any(callee.is_of(package, *names) for callee in self.callees())


class Code(ABC):
    """All the project's code in one language."""

    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup

    @property
    def declarations(self) -> Declarations:
        """Returns what declared types say. Only the typed languages know of any."""
        from graphify.model.declarations import Declarations

        return Declarations()

    @abstractmethod
    def invocations(self, name: str, path: str = "") -> Sequence[Invocation]:
        """Returns the invocations of a name in `Framework.shared`, in one file or else in all.

        Any name will do for the calls that pass a string which starts with a slash.
        """

    def call_order(self, path: str) -> Sequence[str]:
        """Returns the keys of a file's invocations, in the order written. Python does not say."""
        return ()

    def modules_with(self, variable: str) -> Sequence[Symbol]:
        """Returns the modules that bind a name in `Framework.variables`."""
        return ()

    def star_imports(self, module: Symbol) -> Sequence[Symbol]:
        """Returns the modules that a module imports all the names of."""
        return ()

    def may_load(self, path: str, other: str) -> bool:
        """Tells whether the program of the file at `path` may hold another file. Only Rust rules any out."""
        return True

    def folder_of(self, name: str, path: str) -> str | None:
        """Returns the folder of the project's package that a dotted name means to the file at `path`."""
        return None

    @abstractmethod
    def find(self, name: str, path: str) -> Sequence[Symbol]:
        """Returns what a full dotted name means to the file at `path`."""

    @abstractmethod
    def member(self, owner: Symbol, name: str) -> Expression:
        """Returns a member of a module or a class, which may be inherited."""

    def result_of(self, function: Symbol) -> Expression:
        """Returns what a function gives, whatever it is called with."""
        return UNKNOWN

    @abstractmethod
    def member_names(self, owner: Symbol) -> Sequence[str]:
        """Returns the names that a class itself declares, in order. A module's are sorted."""

    @abstractmethod
    def ancestors(self, of: Symbol) -> Sequence[Symbol]:
        """Returns a class's bases and theirs, in the order that members are looked for."""

    def class_keyword(self, of: Symbol, name: str) -> Expression:
        """Returns a keyword in a class's own header, as in `class Hero(SQLModel, table=True)`."""
        return UNKNOWN

    def invocations_of(self, *names: str) -> list[Invocation]:
        """Returns the `invocations` of several names in all files, name by name."""
        return [call for name in names for call in self.invocations(name)]

    def project_lineage(self, of: Symbol) -> list[Symbol]:
        """Returns the project's classes among a class and its `ancestors`."""
        return [one for one in (of, *self.ancestors(of)) if one.kind == "class"]

    def methods(self, of: Symbol, *names: str) -> list[Symbol]:
        """Returns those of a class's methods, its own or inherited, that the project defines."""
        members = [self.member(of, name) for name in names] if of.kind == "class" else []
        return [one for member in members for one in member.symbols() if one.kind == "function"]

    def extends(self, of: Symbol, package: str, *names: str) -> bool:
        """Tells whether a class is, or derives from, one of these classes of an outside package."""
        return any(one.is_of(package, *names) for one in (of, *self.ancestors(of)))


class SourceFile(ABC):
    """The file that is being linked."""

    path: str
    code: Code
    # Its definitions, with their lines.
    definitions: Sequence[Definition] = ()

    @property
    def lookup(self) -> Lookup:
        return self.code.lookup

    @abstractmethod
    def invocations(self, *names: str) -> Sequence[Invocation]:
        """Returns its invocations of these names, also where an import has renamed them."""

    def invocations_passing(self, pattern: Pattern[str]) -> Sequence[Invocation]:
        """Returns its invocations, of any name, that pass a literal path or file name which fits."""
        return ()

    @abstractmethod
    def subclasses(self) -> Sequence[Symbol]:
        """Returns its classes that have a base."""

    def parameters(self) -> Sequence[Parameter]:
        """Returns the parameters of its functions whose annotation or default names something."""
        return ()

    def names_in_strings(self, key: str = "") -> Sequence[NameInString]:
        """Returns its kept strings that are dotted names, apart from the keys of maps.

        A name needs no dot at the top of the file, or in one of `Framework.variables`.
        With a key that is in `Framework.literals`, it returns the names that maps hold under that key.
        """
        return ()

    def invoked_names(self) -> Sequence[str]:
        """Returns every name that `invocations` has something for."""
        return ()

    def read_names(self) -> Sequence[str]:
        """Returns every name that `reads_of` has something for."""
        return ()

    def reads_of(self, name: str) -> Sequence[tuple[str, int, Expression]]:
        """Returns the holder's id, the line and `a`, for each `a.name` that is read and not called."""
        return ()

    def calls_in(self, function: Symbol) -> Sequence[tuple[ids.Target, int]]:
        """Returns what one of its inline functions calls in the project, each with the line."""
        return ()

    def line_span(self, function: Symbol) -> range:
        """Returns the lines of one of its inline functions."""
        return range(0)

    def lines_of(self, subclass: Symbol) -> Mapping[str, int]:
        """Returns the line of each member of a subclass or of an inner class, and its own under ""."""
        return {}

    @abstractmethod
    def line_of(self, key: str) -> int:
        """Returns the line of the invocation with that `Invocation.key`, or 0 if there is none."""

    def line_of_definition(self, symbol: Symbol) -> int:
        """Returns the line of one of its definitions, or 1 if it has none of that name."""
        return next((one.line for one in self.definitions if one.name == symbol.name), 1)
