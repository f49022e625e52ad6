"""The records that extraction hands to linking: the entries of an interface, and the body.

| Key | Entry |
|---|---|
| `run`, `Engine.run` | The term that a module or a class binds the name to. |
| `=limit`, `=Engine.limit` | The value of a variable or field. |
| `(run` | `Returns` of each overload of a function. |
| `@run` | The decorators of a function, outermost first. |
| `^Engine` | `Bases` of a class. |
| `%Engine` | The special methods that a class defines, and `name.setter` or `name.deleter` for a property. |
| `<Engine` | The classes that have a base of that name. |
| `>run`, `>@run` | The calls of that name, or its uses as a decorator, that may pass it an object. |
| `.ordered` | The functions that a function sets on its first parameter, as a class decorator may. |
| `+run` | Present if `__all__` lists the name. |
| `~limit`, `~(run` | The value of a variable, or `Returns` of a function, with its literals. |
| `~!include_router`, `~!@get` | The calls, or decorators, of that name that frameworks look for. |
| `~,run` | The positional parameters of a function that holds one of those calls. |
| `~.Engine.run` | The calls in a method that `Framework.method_calls` asks for. |
| `&Engine` | The names that the body of a class binds, in order. |
| `*` | The module's `ModuleInfo`. |
| `/` | The module's `SearchPath`. |
| `?` | The `Notebook`, if the file is one. |

A name and its value have separate keys, so that only the files that use the value
are relinked when it changes.
"""

from typing import Literal

from msgspec import Struct

from graphify.languages.python.terms import Term
from graphify.model.code import NameInString

VALUE = "="
RETURNS = "("
DECORATORS = "@"
BASES = "^"
HOOKS = "%"
SUBCLASSES = "<"
PASSED = ">"
ATTACHED = "."
LISTED = "+"
LITERAL = "~"
INVOKED = "~!"
PARAMETERS = "~,"
METHOD_CALLS = "~."
MEMBERS = "&"
MODULE_INFO = "*"
SEARCH_PATH = "/"
NOTEBOOK = "?"
# These two are prefixes of names in `Facts.declares`. The first says that the file adds it to `builtins`.
ADDED_BUILTIN = "python-builtin:"
# The second says that the file assigns it on something that it imported, which may be a module.
ADDED_ATTRIBUTE = "python-attribute:"
# This one says that the file has an `INVOKED` entry for the name.
INVOKES = "python-invokes:"
# This one says that the file binds a variable which some framework looks for.
BINDS = "python-binds:"
# These say that it has a `SUBCLASSES` entry, and a `PASSED` entry.
EXTENDS = "python-extends:"
PASSES = "python-passes:"
# This prefix stands before the name of a script that the file may run in its own scope, as `exec` does.
EXECUTED = "python-executed:"

# This key says that the file adds a folder to `sys.path`.
CHANGES_PATH = "python-sys-path"
# What is done to an attribute.
Access = Literal["get", "set", "delete"]


# How the name of a module starts that stands for the path after `%run`.
RUN = "__run__"


def module_for_run(path: str) -> str:
    """Returns a name that a star import can have, and that holds the path of a file to run."""
    return RUN + path.encode().hex()


def path_for_run(module: str) -> str:
    """Undoes `module_for_run`. Any other name gives nothing."""
    try:
        return bytes.fromhex(module[len(RUN) :]).decode() if module.startswith(RUN) else ""
    except ValueError:
        return ""


def files_for_run(path: str) -> list[str]:
    """Returns the files that `%run path` may mean, which may leave out the suffix."""
    return [path] if path.endswith((".py", ".ipynb", ".ipy")) else [f"{path}.py", f"{path}.ipynb", path]


class _Record(Struct, array_like=True, omit_defaults=True, gc=False):
    pass


class Returns(_Record):
    """The result of a function or of one overload, with what is needed to match a call to it."""

    value: Term
    # The names of the parameters that take positional arguments.
    positional: tuple[str, ...] = ()
    # The parameters' annotations, which may hold type variables.
    annotations: dict[str, Term] = {}
    # Only an overload has these: the parameters with no default, and the keywords it takes (None for any).
    required: tuple[str, ...] = ()
    keywords: tuple[str, ...] | None = None
    is_variadic: bool = True


class Bases(_Record):
    """The header of a class statement."""

    bases: tuple[Term, ...] = ()
    metaclass: Term = None
    # The type parameters, as in `class Box[T]`.
    parameters: tuple[str, ...] = ()
    # The other keywords, as in `class Hero(SQLModel, table=True)`, with their literals.
    keywords: tuple[tuple[str, Term], ...] = ()
    # The decorators that are a plain name.
    decorators: tuple[Term, ...] = ()


class ModuleInfo(_Record):
    """A module's star imports and other sources of names, and which of its names `*` hands on."""

    stars: tuple[str, ...] = ()
    # The module makes names as it runs, or is only partly parsed.
    is_dynamic: bool = False
    # `public` means that there is no `__all__`, and `listed` that it is a literal.
    exports: Literal["public", "listed", "computed"] = "public"


class Notebook(_Record):
    """Where a notebook may get names from, besides its Python."""

    # The words of its magics, and of its cells that are not Python or are broken.
    may_bind: list[str] = []
    # The paths after `%run`, as they are written.
    runs: list[str] = []
    # Whether a magic may bind any name.
    is_open: bool = False


class Folder(_Record):
    """A path that is written in a file."""

    path: str
    # It starts from `__file__`, so that `..` is the file's folder. Any other starts from the working folder.
    is_anchored: bool = False


class SearchPath(_Record):
    """What a file changes about where modules are found."""

    # The folders that it puts at the start and at the end of `sys.path`.
    first: list[Folder] = []
    last: list[Folder] = []
    # The folders that it adds to `__path__`.
    package: list[Folder] = []
    # With `extend_path` or `declare_namespace`, it takes in the folders of its name in all source roots.
    is_spread: bool = False


class Import(_Record):
    """One module or name of an import statement."""

    module: str
    # Empty for `import module`, and `*` for a star import.
    name: str
    line: int
    statement_line: int
    # The code around it expects that it may fail, so a missing name is no fault.
    guarded: bool = False
    # It stands under `if TYPE_CHECKING:`.
    type_only: bool = False
    # It is written as a re-export, `import x as x`, or listed in `__all__`.
    exported: bool = False
    # The name that it binds in the module. Empty inside a function or class.
    binds: str = ""


class DynamicImport(_Record):
    """A call such as `importlib.import_module("name")`, made by the definition `source`."""

    source: str
    module: str
    line: int


class Site(_Record):
    """A call site in the definition `source`."""

    source: str
    # The slot of its `Call`.
    slot: int
    name: str
    line: int
    column: int
    guarded: bool = False


class Use(_Record):
    """A name or attribute that is not called."""

    source: str
    term: Term
    line: int
    guarded: bool = False
    access: Access = "get"
    # It need not be there: it is assigned, or named in a string as in `hasattr(a, "name")`.
    is_optional: bool = False


class Operation(_Record):
    """Something for which Python calls a special method, such as `a + b` or `for x in a`."""

    source: str
    # The method's name without its underscores, such as `add`. `call` is for a function that `map` is given.
    method: str
    line: int
    operand: Term
    # The right operand of an operator.
    right: Term = None


class Subclass(_Record):
    """A class with bases."""

    name: str
    line: int
    bases: tuple[Term, ...]
    # Each method's name and line.
    methods: dict[str, int]
    guarded: bool = False
    # Each variable's name and line.
    variables: dict[str, int] = {}


class Body(_Record):
    """All that only the file's own linker reads."""

    # The terms that other terms share, and refer to by index.
    slots: list[Term] = []
    imports: list[Import] = []
    dynamic_imports: list[DynamicImport] = []
    sites: list[Site] = []
    # The slots of calls that are not written out, such as the call of the result of `@factory(...)`.
    implied_calls: list[int] = []
    uses: list[Use] = []
    operations: list[Operation] = []
    heirs: list[Subclass] = []
    names: list[NameInString] = []
    # The classes in a class that have no base, such as a model's `Meta`.
    inner_classes: list[Subclass] = []
    # The names of the parameters that take positional arguments, by function.
    parameters: dict[str, tuple[str, ...]] = {}


# Extraction uses these names.
Heir = Subclass
Openness = ModuleInfo
OPENNESS = MODULE_INFO
