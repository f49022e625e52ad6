"""Links the code that dispatches a job or an event to the methods that handle it."""

import re
from collections.abc import Iterator

from graphify.languages.php.reading import PhpCode
from graphify.model import paths
from graphify.model.code import Code, Expression, Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.typed.steps import Step, TypedFile

from .reading import classes_in, facade_names, is_on_facade, php_code

_PROVIDER = Symbol("outside", "", "Illuminate.Foundation.Support.Providers.EventServiceProvider")
_DISPATCH = (
    "dispatch",
    "dispatchIf",
    "dispatchUnless",
    "dispatchSync",
    "dispatchNow",
    "dispatchAfterResponse",
)
_HELPERS = ("event", "broadcast", "dispatch", "dispatch_sync")
_OF_EVENTS = (
    *facade_names("Event"),
    "Illuminate.Contracts.Events.Dispatcher",
    "Illuminate.Events.Dispatcher",
)
_OF_JOBS = (*facade_names("Bus"), *facade_names("Queue"), *facade_names("Schedule"))
_SENDS = ("send", "sendNow", "queue", "later", "notify", "notifyNow")
# What Laravel calls on a mail or a notification that is sent.
_OF_MESSAGES = re.compile(r"build|envelope|content|attachments|headers|via|shouldSend|to[A-Z]\w*")


def _key(event: Symbol) -> str:
    return f"{event.path}::{event.name}"


def _listeners_in(code: Code, listed: Expression) -> list[Symbol]:
    """Returns the methods for `A::class` or `[A::class, 'b']`."""
    method = listed.items()[-1].text() if listed.items() else None
    names = [method] if method else ["handle", "__invoke"]
    return [one for owner in classes_in(listed) for one in code.methods(owner, *names)[:1]]


def _discovered(code: PhpCode) -> Iterator[tuple[Symbol, Symbol]]:
    """Yields each method `handle...` below a folder `app/Listeners`, after the type of its parameter."""
    pending = [one for one in code.lookup.named("Listeners") if paths.name(paths.parent(one)) == "app"]
    for path in pending:
        pending += [paths.child(path, name) for name in code.lookup.children(path)]
        for owner in code.classes_of_file(path):
            own = [one.label for one in code.declarations.members(owner) if one.label.startswith("handle")]
            for method in code.methods(owner, *dict.fromkeys(["handle", "__invoke", *own])):
                for parameter in code.declarations.parameters(method)[:1]:
                    yield from ((event, method) for event in parameter.type.symbols)


@derived_table(list[Symbol])
def _listeners(lookup: Lookup) -> dict[str, list[Symbol]]:
    code = php_code(lookup)
    pairs = list(_discovered(code))
    for provider in code.declarations.subclasses(_PROVIDER):
        for events, listed in code.member(provider, "$listen").pairs():
            methods = [one for item in listed.items() for one in _listeners_in(code, item)]
            pairs += [(event, method) for event in classes_in(events) for method in methods]
    for call in code.invocations("listen"):
        if is_on_facade(call, "Event") or any(one.name in _OF_EVENTS for one in call.receiver().types()):
            methods = _listeners_in(code, call.argument(1))
            pairs += [(event, method) for event in classes_in(call.argument(0)) for method in methods]
    found: dict[str, list[Symbol]] = {}
    for event, method in dict.fromkeys(pairs):
        found.setdefault(_key(event), []).append(method)
    return found


def link(file: TypedFile, links: Links) -> None:
    for call in file.calls(*_DISPATCH, *_HELPERS, *_SENDS, "job", "push", "factory"):
        if not call.project_members():
            for method in _run_by(file, call):
                for source in call.sources():
                    links.add(source, method.targets[0], "calls", call.line, inferred=True)


def _run_by(file: TypedFile, call: Step) -> Iterator[Symbol]:
    code, receiver = file.code, call.receiver()
    given = [one.type().project_class for one in call.arguments() if one]
    owner = receiver.type() if receiver else None
    own, names = owner.project_class if owner else None, [one.name for one in owner.symbols] if owner else []
    if call.name in _SENDS:
        for message in filter(None, given):
            if code.extends(message, "Illuminate", "Mail.Mailable", "Notifications.Notification"):
                classes = code.project_lineage(message)
                labels = [one.label for each in classes for one in code.declarations.members(each)]
                yield from code.methods(message, *dict.fromkeys(filter(_OF_MESSAGES.fullmatch, labels)))
    elif call.name == "factory":
        for factory in code.find(f"Database.Factories.{own.label}Factory", file.path) if own else ():
            yield from code.methods(factory, "definition", "configure")
    elif own and call.is_static():
        if code.extends(own, "Illuminate.Foundation", "Events.Dispatchable"):
            yield from _listening_to(file, own)
        elif code.extends(own, "Illuminate.Foundation", "Bus.Dispatchable", "Queue.Queueable"):
            yield from code.methods(own, "handle", "__invoke")[:1]
    elif given and given[0] and (receiver or call.name in _HELPERS):
        if call.name in ("event", "broadcast") if receiver is None else set(names) & set(_OF_EVENTS):
            yield from _listening_to(file, given[0])
        elif receiver is None or set(names) & set(_OF_JOBS) or _dispatches_jobs(code, own, names):
            yield from code.methods(given[0], "handle", "__invoke")[:1]


def _dispatches_jobs(code: Code, own: Symbol | None, names: list[str]) -> bool:
    if own:
        return code.extends(own, "Illuminate.Foundation.Bus", "DispatchesJobs")
    return any(
        name.startswith("Illuminate.") and name.endswith((".Bus.Dispatcher", ".Schedule")) for name in names
    )


def _listening_to(file: TypedFile, event: Symbol) -> list[Symbol]:
    """Returns the listeners of an event's class, and of its interfaces."""
    above = [one for one in file.code.ancestors(event) if one.kind == "class"]
    interfaces = [one for one in above if "interface" in file.code.declarations.modifiers(one)]
    return [
        one for each in (event, *interfaces) for one in file.lookup.derived(_listeners, (), _key(each)) or ()
    ]
