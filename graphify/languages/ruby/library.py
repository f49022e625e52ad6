"""How a framework tells Ruby's linker what a gem does. `Framework.types` names a `Library`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from graphify.model.frameworks import load
from graphify.model.lookup import Lookup

from .records import INSTANCE, LANGUAGE, Value

if TYPE_CHECKING:
    from .reading import RubyInvocation

    # It is asked once for each value that the receiver may be, or once with None if that is not known.
    CallRule = Callable[[RubyInvocation, Value | None], Iterable[Value]]


class AddedMethod(NamedTuple):
    """A method that a macro makes. It gets a node at the macro's line, which holds the macro's lambda."""

    name: str
    side: str = INSTANCE
    result: tuple[Value, ...] = ()
    # The methods of one macro that have the same group share a node, which is named after the first.
    group: str = ""


class Library(NamedTuple):
    """The rules of one gem. Those for calls are asked only where the project's code has no such method.

    In another file's method, a call keeps only its first argument, if that is a symbol or a constant.
    """

    # What a call returns.
    result: CallRule | None = None
    # What `self` is in a call's block, or in a lambda among the arguments of a call in a class's body.
    block_self: CallRule | None = None
    # What a call passes first to its block.
    yielded: CallRule | None = None
    # The methods that a call in a class's body makes. Its name must be in `Framework.shared`.
    # This may ask for constants and ancestors, but not for the members of a class.
    methods: Callable[[RubyInvocation], Iterable[AddedMethod]] | None = None
    # What `self` is at the top of the file with a path.
    top_self: Callable[[Lookup, str], Iterable[Value]] | None = None
    # The superclass of each of the gem's classes, by their full names.
    superclasses: Mapping[str, str] = {}
    # Where a call goes that its receiver has no method for: other receivers, each with the name to look for.
    # It is passed the file, the receiver and the name, which may also be that of an instance variable.
    forwards: Callable[[Lookup, str, Value, str], Iterable[tuple[Value, str]]] | None = None


def libraries(lookup: Lookup) -> list[Library]:
    """Returns the rules of the frameworks that the project uses."""
    return [load(name) for framework in lookup.frameworks(LANGUAGE) for name in framework.types]
