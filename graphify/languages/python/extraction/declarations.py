"""The records in which a walk collects what a module declares, for the interface to be written from."""

from msgspec import Struct
from tree_sitter import Node

from graphify.languages.python.extraction.scopes import Scope
from graphify.languages.python.records import Bases, SearchPath
from graphify.languages.python.terms import Call, Term
from graphify.model.facts import Signature


class Decorator(Struct, gc=False):
    # The last part of its name: `route` in `@app.route("/")`.
    name: str
    term: Term
    arguments: list[Node]


class Function(Struct, gc=False):
    """One `def`. Overloads and other functions of the same name each have their own."""

    scope: Scope
    signature: Signature
    decorators: list[Decorator]
    # The declared type of each parameter that has one, and the declared return type.
    annotations: dict[str, Term]
    returns: Term
    # The return type that its docstring gives.
    documented: Term
    # The value of `PythonWalker.guarded` at the `def`.
    guarded: bool


class Declarations(Struct):
    """What a module declares, apart from the names that its scopes bind."""

    functions: list[Function] = []
    # The bases of each class, by its qualified name.
    bases: dict[str, Bases] = {}
    # The strings in `__all__`, or None if the module has no `__all__`.
    listed: list[str] | None = None
    listed_is_computed: bool = False
    # Whether the module makes names as it runs, as with `globals()` or `exec`.
    is_dynamic: bool = False
    # The `name` of each `imported.name = ...`.
    added_attributes: set[str] = set()
    # The classes that have a base, by the last part of the base's name.
    subclasses: dict[str, list[str]] = {}
    # The calls that may pass an object to another file, by name.
    passing: dict[str, list[Call]] = {}
    # The functions that each function sets on its first parameter, by the attribute's name.
    attached: dict[str, dict[str, Term]] = {}
    search_path: SearchPath | None = None
