"""Links the calls that send a task, by its function or by its name, and the entries of schedules."""

from graphify.model import ids
from graphify.model.code import Code, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table

_DECORATORS = ("task", "shared_task")
_SENDERS = (
    "delay",
    "delay_on_commit",
    "apply_async",
    "apply_async_on_commit",
    "apply",
    "s",
    "si",
    "signature",
)
_HOOKS = ("__call__", "before_start", "on_success", "on_failure", "on_retry", "after_return")


def link(file: SourceFile, links: Links) -> None:
    code = file.code
    for call in file.invocations(*_SENDERS):
        for target in _run_by(code, call):
            links.add(call.source, target, "calls", call.line, inferred=True)
    for call in file.invocations("send_task", "signature"):
        is_ours = call.is_of("celery", call.name) or (call.name == "send_task" and not call.callees())
        if is_ours and (name := call.argument(0, "name").text()):
            links.use(call.source, "task", name, call.line, _named(file, name), "calls", inferred=True)
    for entry in file.names_in_strings("task"):
        source, targets = ids.symbol_id(file.path, entry.holder), _named(file, entry.text)
        links.use(source, "task", entry.text, entry.line, targets, "calls", inferred=True)
    for call in filter(_makes_task, file.invocations(*_DECORATORS)):
        links.entry_point(call.source, "a Celery task")
        for base in call.argument(None, "base").symbols():
            for target in _methods(code, base, *_HOOKS):
                links.add(call.source, target, "calls", call.line, inferred=True)
    for call in file.invocations("connect"):
        if call.is_decorator and call.is_of("celery"):
            links.entry_point(call.source, "a receiver of a Celery signal")


def _makes_task(call: Invocation) -> bool:
    return call.is_decorator and (call.is_of("celery", call.name) or not call.callees())


def _run_by(code: Code, call: Invocation) -> list[ids.Target]:
    """Returns the task that a call sends. A function has no such method unless it was made a task."""
    receiver = call.receiver()
    if functions := [one for one in receiver.symbols() if one.kind == "function"]:
        return [target for one in functions for target in one.targets]
    classes = [one for one in receiver.types() if code.extends(one, "celery", "Task")]
    return [target for of in classes for target in _methods(code, of, "run", *_HOOKS)]


def _methods(code: Code, of: Symbol, *names: str) -> list[ids.Target]:
    return [target for one in code.methods(of, *names) for target in one.targets]


def _named(file: SourceFile, name: str) -> list[ids.Target]:
    """Returns the tasks that are given a name, or else the one that has it as its dotted name."""
    found = file.lookup.derived(_tasks, (), f"name:{name}") or [
        one
        for one in file.code.find(name, file.path)
        if one.kind == "function" and not file.lookup.derived(_tasks, (), f"renamed:{one.targets[0].id}")
    ]
    return [target for one in found for target in one.targets]


@derived_table(list[Symbol])
def _tasks(lookup: Lookup) -> dict[str, list[Symbol]]:
    """Lists the tasks whose decorator gives them a name, by `name:NAME` and by `renamed:ID`."""
    table: dict[str, list[Symbol]] = {}
    code = lookup.code("python")
    for call in [call for decorator in _DECORATORS for call in code.invocations(f"@{decorator}")]:
        if (name := call.argument(None, "name").text()) and _makes_task(call):
            for key in (f"name:{name}", f"renamed:{call.source}"):
                table.setdefault(key, []).append(Symbol("function", call.path, call.holder))
    return table
