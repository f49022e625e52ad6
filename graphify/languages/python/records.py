"""What extraction hands to linking: the entries of an interface, and the body.

| Key | Entry |
|---|---|
| `run`, `Engine.run` | The term that a module or a class binds the name to. |
| `=limit`, `=Engine.limit` | The value of a variable or field. |
| `(run` | `Returns` of each overload of a function. |
| `@run` | The decorators of a function, outermost first. |
| `^Engine` | `Bases` of a class. |
| `+run` | Present if `__all__` lists the name. |
| `!client`, `!TestApp.client` | The function that is the pytest fixture of that name. |
| `*` | The module's `Openness`. |
| `!` | The modules in `pytest_plugins`. |

A name and its value are apart so that only those who use the value are relinked when it changes.
"""

from typing import Literal

from msgspec import Struct

from graphify.languages.python.terms import Fixture, Term

VALUE = "="
RETURNS = "("
DECORATORS = "@"
BASES = "^"
LISTED = "+"
FIXTURE = "!"
OPENNESS = "*"
PLUGINS = "!"
# Before a name in `Facts.declares`: this file puts it into `builtins`.
ADDED_BUILTIN = "python-builtin:"
# Likewise: this file assigns it on something that it imported, which may be a module.
ADDED_ATTRIBUTE = "python-attribute:"


class _Record(Struct, array_like=True, gc=False):
    pass


class Returns(_Record):
    value: Term
    # The names of the parameters that take positional arguments.
    positional: tuple[str, ...] = ()
    # Of the parameters whose annotation may hold a type variable.
    annotations: dict[str, Term] = {}
    # For an overload: the parameters with no default, and the keywords it takes (None for any).
    required: tuple[str, ...] = ()
    keywords: tuple[str, ...] | None = None
    is_variadic: bool = True


class Bases(_Record):
    bases: tuple[Term, ...] = ()
    metaclass: Term = None
    # Those of `class Box[T]`.
    parameters: tuple[str, ...] = ()


class Openness(_Record):
    """Where names can come from, apart from the module's own bindings, and which of them `*` hands on."""

    stars: tuple[str, ...] = ()
    # It makes names as it runs, or is only partly parsed.
    is_dynamic: bool = False
    # What `__all__` is: absent, a literal, or computed.
    exports: Literal["public", "listed", "computed"] = "public"


class Import(_Record):
    module: str
    # Empty for `import module`, and `*` for a star import.
    name: str
    line: int
    statement_line: int
    guarded: bool = False
    # Under `if TYPE_CHECKING:`.
    type_only: bool = False
    # Written as a re-export, `import x as x`, or listed in `__all__`.
    exported: bool = False
    # The name that it binds in the module. Empty inside a function or class.
    binds: str = ""


class DynamicImport(_Record):
    source: str
    module: str
    line: int


class Site(_Record):
    """A call."""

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
    # The target of an assignment, which need not be there before.
    assigns: bool = False


class Heir(_Record):
    """A class with bases."""

    name: str
    line: int
    bases: tuple[Term, ...]
    # Each method's name and line.
    methods: dict[str, int]
    guarded: bool = False


class Request(_Record):
    """A pytest fixture that `source` asks for."""

    source: str
    fixture: Fixture
    line: int


class Body(_Record):
    slots: list[Term] = []
    imports: list[Import] = []
    dynamic_imports: list[DynamicImport] = []
    sites: list[Site] = []
    # The slots of calls that are not written out: that of the decorator which `@factory(...)` gives.
    implied_calls: list[int] = []
    uses: list[Use] = []
    heirs: list[Heir] = []
    requests: list[Request] = []
    # For each function, the names of the parameters that take positional arguments.
    parameters: dict[str, tuple[str, ...]] = {}
    # The SQL that it runs and the columns that it reads, as `tabular.link` takes them. Mostly empty.
    data: bytes = b""
