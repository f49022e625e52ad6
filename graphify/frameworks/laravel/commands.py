"""Links the code that runs an Artisan command by its name."""

import re

from graphify.model.code import HOLE, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table

from . import RUNNING_COMMANDS
from .reading import classes_in, is_on_facade, php_code

_COMMAND = Symbol("outside", "", "Illuminate.Console.Command")
_NAME = re.compile(rf"\s*([^\s{{{HOLE}]+)(?:[\s{{]|$)")


def _names(texts: list[str]) -> list[str]:
    """Returns `mail:send` for `mail:send {user}`."""
    return [found[1] for text in texts if (found := _NAME.match(text))]


@derived_table(list[Symbol])
def _commands(lookup: Lookup) -> dict[str, list[Symbol]]:
    code, found = php_code(lookup), dict[str, list[Symbol]]()
    for command in code.declarations.subclasses(_COMMAND):
        texts = [*code.member(command, "$signature").texts(), *code.member(command, "$name").texts()]
        for name in _names(texts)[:1]:
            found.setdefault(name, []).append(command)
    return found


def link(file: SourceFile, links: Links) -> None:
    for call in filter(_runs_a_command, file.invocations(*RUNNING_COMMANDS)):
        for method in _handlers(file, classes_in(call.argument(0))):
            links.add(call.source, method.targets[0], "calls", call.line, inferred=True)
        for name in _names(list(call.argument(0).texts())):
            methods = _handlers(file, file.lookup.derived(_commands, (), name) or [])
            targets = [one.targets[0] for one in methods]
            links.use(call.source, "command", name, call.line, targets, "calls", inferred=True)


def _handlers(file: SourceFile, commands: list[Symbol]) -> list[Symbol]:
    return [method for one in commands for method in file.code.methods(one, "handle", "__invoke")[:1]]


def _runs_a_command(call: Invocation) -> bool:
    if call.name == "artisan":
        return True
    if call.name == "command":
        return is_on_facade(call, "Schedule") or call.is_of("Illuminate.Console.Scheduling")
    return is_on_facade(call, "Artisan") or call.is_of(_COMMAND.name)
