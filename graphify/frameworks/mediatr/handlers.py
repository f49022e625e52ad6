"""Finds the classes that take each message: its handlers, and the behaviours that are registered."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from graphify.frameworks.mediatr import PACKAGE, REGISTERING
from graphify.languages.dotnet.csharp.projects import provider_for
from graphify.languages.dotnet.csharp.records import LANGUAGE
from graphify.model.code import Code, SourceFile, Symbol
from graphify.model.declarations import DeclaredType
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.typed.chains import library_calls, types_given
from graphify.toolkit.web.clients import is_test_code

NOTIFICATION, STREAM = "INotification", "IStreamRequest"
MESSAGES = ("IRequest", "IBaseRequest", NOTIFICATION, STREAM)
# The message that each base takes. It is the base's first type argument, and the first of `_METHODS`.
_HANDLERS = {
    **dict.fromkeys(("IRequestHandler", "AsyncRequestHandler", "RequestHandler"), "IRequest"),
    **dict.fromkeys(("INotificationHandler", "NotificationHandler"), NOTIFICATION),
    "IStreamRequestHandler": STREAM,
}
_BEHAVIOURS = {
    **dict.fromkeys(("IPipelineBehavior", "IRequestPreProcessor", "IRequestPostProcessor"), "IRequest"),
    "IStreamPipelineBehavior": STREAM,
}
_METHODS = ("Handle", "Process")
# The key of the classes that take any message, or any with some base.
_OPEN = ""


class Taker(Struct, frozen=True, array_like=True):
    """A handler or a behaviour."""

    message: DeclaredType
    # One of `MESSAGES`.
    kind: str
    # The method, or the class if it implements the method explicitly.
    method: Symbol
    constructors: tuple[Symbol, ...]
    # The file that registers a behaviour. It is empty for a handler.
    registered_in: str = ""


@derived_table(list[Taker])
def _takers(lookup: Lookup) -> dict[str, list[Taker]]:
    """Lists the takers by the id of their message's class."""
    code = lookup.code(LANGUAGE)
    known = code.declarations
    handlers = [
        one for name in _HANDLERS for one in known.subclasses(Symbol("outside", "", f"{PACKAGE}.{name}"))
    ]
    found = [
        one for of in dict.fromkeys(handlers) for one in _takers_in(code, DeclaredType((of,)), _HANDLERS, "")
    ]
    for call in library_calls(code, *REGISTERING):
        found += [
            one for of in types_given(code, call) for one in _takers_in(code, of, _BEHAVIOURS, call.path)
        ]
    table: dict[str, list[Taker]] = {}
    for taker in dict.fromkeys(found):
        message = taker.message.project_class
        if taker.message.variable or message:
            key = message.targets[0].id if message and not taker.message.variable else _OPEN
            table.setdefault(key, []).append(taker)
    return table


def _takers_in(code: Code, type: DeclaredType, bases: dict[str, str], registered_in: str) -> Iterator[Taker]:
    known, of = code.declarations, type.project_class
    if of is None or "abstract" in known.modifiers(of):
        return
    # The arguments of `typeof(A<,>)` are not written.
    type = type if all(one.symbols for one in type.arguments) else DeclaredType((of,))
    for name, kind in bases.items():
        for base in known.seen_as(type, PACKAGE, name):
            message = base.argument(0)
            method = _method_for(code, type, message) or of
            yield Taker(message, kind, method, tuple(known.constructors(of)), registered_in)


def _method_for(code: Code, type: DeclaredType, message: DeclaredType) -> Symbol | None:
    """Returns the method of a class, its own or inherited, that takes a message."""
    known = code.declarations
    for each in (type, *known.bases(type)):
        if (of := each.project_class) and "interface" not in known.modifiers(of):
            bindings = dict(zip(known.variables(of), each.arguments, strict=False))
            for method in [one for one in code.methods(of, *_METHODS) if one.name.startswith(f"{of.name}.")]:
                if any(one.type.filled(bindings).may_be(message) for one in known.parameters(method)[:1]):
                    return method
    return None


def takers_of(file: SourceFile, message: DeclaredType) -> list[Taker]:
    """Returns what runs when a file sends an instance of exactly this class."""
    lookup, of = file.lookup, message.project_class
    if of is None:
        return []
    lineage = [message, *file.code.declarations.bases(message)]
    kind = next((one for one in (NOTIFICATION, STREAM) if _has(lineage, one)), "IRequest")
    exact = [
        one for one in lookup.derived(_takers, (), of.targets[0].id) or () if one.message.may_be(message)
    ]
    general = [
        one
        for one in lookup.derived(_takers, (), _OPEN) or ()
        if one.kind == kind and _is_within(lineage, one.message)
        if provider_for(lookup, one.registered_in or one.method.path, of.path) is not None
        or provider_for(lookup, file.path, one.registered_in or one.method.path) is not None
    ]
    is_test = is_test_code(file.path)
    return [
        one for one in exact + general if is_test or not is_test_code(one.registered_in or one.method.path)
    ]


def _has(lineage: Sequence[DeclaredType], *names: str) -> bool:
    return any(one.is_of(PACKAGE, *names) for one in lineage)


def _is_within(lineage: Sequence[DeclaredType], variable: DeclaredType) -> bool:
    """Tells whether a message meets the bound of a type variable."""
    bound = variable.project_class
    return bound is None or any(one.project_class == bound for one in lineage)
