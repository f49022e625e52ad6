"""The parts of a declaration as the extractor reads them. They hold nodes, so they are never stored."""

from typing import NamedTuple

from tree_sitter import Node

from graphify.toolkit.typed.records import Formal, TypeRef


class QualifiedName(NamedTuple):
    """A name such as `shop::Cart<T>`."""

    # The first part is empty after a leading `::`.
    parts: tuple[str, ...]
    # The node of the last part, and its template arguments.
    last: Node
    arguments: Node | None


class Declarator(NamedTuple):
    """What one declarator declares, such as `*next = 0` in `node *next = 0;`."""

    # An abstract declarator has no name.
    name: Node | None
    # The declared type, or the result type of a function.
    type: TypeRef
    # The declarator with the parameters, if a function is declared.
    function: Node | None
    value: Node | None


class WrittenParameter(NamedTuple):
    """A parameter as its declaration spells it."""

    name: str
    type_text: str
    formal: Formal
    node: Node
