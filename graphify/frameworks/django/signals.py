"""Links whatever sends a signal to the functions that receive it."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from graphify.frameworks.django import hooks, settings
from graphify.frameworks.django.orm import models, querysets
from graphify.languages.python.reading.expressions import values_of
from graphify.model import ids
from graphify.model.code import Code, Expression, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table

_SEND = ("send", "send_robust", "asend", "asend_robust")
_SAVE, _DELETE = ("pre_save", "post_save"), ("pre_delete", "post_delete")
# The signals that a method of a model, and one of a manager or a queryset, sends.
_OF_MODEL = {"save": _SAVE, "delete": _DELETE}
_OF_QUERY = {"create": _SAVE, "get_or_create": _SAVE, "update_or_create": _SAVE, "delete": _DELETE}
_WRITES = tuple([prefix + name for name in {**_OF_MODEL, **_OF_QUERY} for prefix in ("", "a")])
# The signals that functions of `django.contrib.auth`, and their likes on the test client, send.
_OF_AUTH = {
    "login": "user_logged_in",
    "force_login": "user_logged_in",
    "logout": "user_logged_out",
    "authenticate": "user_login_failed",
}


class _Receiver(Struct, array_like=True, frozen=True):
    function: Symbol
    # Empty if it listens to every sender, or if its sender cannot be told.
    senders: tuple[Symbol, ...]


def link(file: SourceFile, links: Links) -> None:
    for one in file.lookup.derived(_receivers, (), f"file:{file.path}") or ():
        links.entry_point(ids.symbol_id(file.path, one.function.name), "a receiver of a Django signal")
    for call in file.invocations(*_SEND):
        senders = [one for one in call.argument(0, "sender").symbols() if _is_class(one)]
        _deliver(file, call, _signals(call.receiver()), senders, links)
    for call in file.invocations(*_WRITES):
        _link_write(file, call, links)
    for call in file.invocations(*_OF_AUTH):
        if call.is_of("django") or call.is_of("rest_framework"):
            _deliver(file, call, [_OF_AUTH[call.name]], (), links)
            for backend in _backends(file) if call.name == "authenticate" else ():
                links.add(call.source, backend.targets[0], "calls", call.line, inferred=True)


def _backends(file: SourceFile) -> list[Symbol]:
    names = settings.strings(file.lookup, file.path, "AUTHENTICATION_BACKENDS")
    classes = [one for name in names for one in file.code.find(name, file.path)]
    return hooks.methods(file.code, classes, ("authenticate",))


def _link_write(file: SourceFile, call: Invocation, links: Links) -> None:
    lookup, method, receiver = file.lookup, call.name.removeprefix("a"), call.receiver()
    if written := [one for one in receiver.types() if models.is_model(lookup, one)]:
        _deliver(file, call, _OF_MODEL.get(method, ()), written, links)
    if written := querysets.models_of(lookup, values_of(receiver)):
        _deliver(file, call, _OF_QUERY.get(method, ()), written, links)


def _deliver(
    file: SourceFile, call: Invocation, signals: Sequence[str], senders: Sequence[Symbol], links: Links
) -> None:
    """Adds a call of each function that receives one of the signals from one of the senders, or from any."""
    for function in _listening(file.lookup, signals, senders):
        links.add(call.source, function.targets[0], "calls", call.line, inferred=True)


def of_models(lookup: Lookup, written: Sequence[Symbol], method: str) -> list[Symbol]:
    """Returns the receivers that run when an instance of one of the models is told to `save` or `delete`."""
    return _listening(lookup, _OF_MODEL[method], written) if written else []


def _listening(lookup: Lookup, signals: Sequence[str], senders: Sequence[Symbol]) -> list[Symbol]:
    found = [one for signal in signals for one in lookup.derived(_receivers, (), signal) or ()]
    return [
        one.function for one in found if not senders or not one.senders or set(senders) & set(one.senders)
    ]


def _is_class(symbol: Symbol) -> bool:
    return symbol.kind == "class" or (symbol.kind == "outside" and symbol.label[:1].isupper())


def _signals(expression: Expression) -> list[str]:
    """Returns the keys of the signals that an expression may be."""
    symbols = expression.symbols()
    if any(one.is_of("django", "Signal", "ModelSignal") for one in expression.types()):
        return [f"{one.path}:{one.name}" for one in symbols if one.kind == "variable"]
    outside = [one for one in symbols if one.kind == "outside" and ".signals." in one.name]
    return [one.label if one.is_of("django") else one.name for one in outside]


def _connections(code: Code) -> Iterator[tuple[Invocation, Expression, Sequence[Symbol]]]:
    """Yields each call that connects receivers, with its signals and those receivers."""
    for call in code.invocations("@receiver"):
        if call.is_of("django", "receiver"):
            given = call.argument(0, "signal")
            for signal in (given, *given.items()):
                yield call, signal, [Symbol("function", call.path, call.holder)]
    for call in [one for written in code.invocations("connect") for one in written.rounds()]:
        yield (
            call,
            call.receiver(),
            [one for one in call.argument(0, "receiver").symbols() if one.kind == "function"],
        )


@derived_table(list[_Receiver])
def _receivers(lookup: Lookup) -> dict[str, list[_Receiver]]:
    """Lists the receivers by their signal, and by `file:PATH`."""
    table: dict[str, dict[_Receiver, None]] = {}
    for call, signal, functions in _connections(lookup.code("python")):
        for key in _signals(signal) if functions else ():
            sender = call.argument(1, "sender")
            labelled = [one for label in sender.texts() for one in models.named(lookup, call.path, label)]
            senders = (*filter(_is_class, sender.symbols()), *labelled)
            for function in functions:
                table.setdefault(key, {})[_Receiver(function, senders)] = None
                table.setdefault(f"file:{function.path}", {})[_Receiver(function, ())] = None
    return {key: list(found) for key, found in table.items()}
