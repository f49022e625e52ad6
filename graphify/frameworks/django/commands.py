"""Links `call_command` to management commands, and marks what Django calls in one."""

from graphify.frameworks.django import hooks, settings
from graphify.model import paths
from graphify.model.code import HOLE, SourceFile, Symbol
from graphify.model.links import Links

_FOLDER = "/management/commands"
_METHODS = ("__init__", "add_arguments", "create_parser", "execute")
_HANDLERS = ("handle", "handle_label", "handle_app_config")
# Django has these, so a project's command of the same name only replaces one.
_BUILT_IN = frozenset(
    """changepassword check clearsessions collectstatic compilemessages createcachetable createsuperuser
    dbshell dumpdata flush loaddata makemessages makemigrations migrate runserver sendtestemail shell
    showmigrations sqlmigrate startapp test""".split()  # noqa: SIM905
)


def link(file: SourceFile, links: Links) -> None:
    code = file.code
    if _is_command(file.path):
        for of in _classes(file, file.path):
            for one in (of, *hooks.methods(code, [of], (*_METHODS, *_HANDLERS))):
                if one.path == file.path:
                    links.entry_point(one.targets[0].id, "a Django management command")
    for call in file.invocations("call_command"):
        given = call.argument(0, "command_name")
        if call.is_of("django", "call_command"):
            run = list(given.types())
            for name in [name for name in given.texts() if HOLE not in name]:
                named = [of for path in _files(file, name) for of in _classes(file, path)]
                handlers = [
                    node
                    for of in named
                    for one in hooks.methods(code, [of], _HANDLERS) or [of]
                    for node in one.targets
                ]
                doubt = "Django has a command of that name" * (name in _BUILT_IN)
                links.use(call.source, "command", name, call.line, handlers, "calls", doubt=doubt)
                run += named
            for one in (*run, *hooks.methods(code, run, (*_METHODS, *_HANDLERS))):
                for target in one.targets:
                    links.add(call.source, target, "calls", call.line, inferred=True)


def _is_command(path: str) -> bool:
    return f"/{paths.parent(path)}".endswith(_FOLDER) and not paths.name(path).startswith("_")


def _files(file: SourceFile, name: str) -> list[str]:
    """Returns the files of a command: those in the caller's project, or else all."""
    found = list(filter(_is_command, file.lookup.named(f"{name}.py")))
    return settings.nearest(file.lookup, file.path, found)


def _classes(file: SourceFile, path: str) -> list[Symbol]:
    return [
        one for one in file.code.member(Symbol("module", path), "Command").symbols() if one.kind == "class"
    ]
