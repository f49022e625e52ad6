"""The plug-ins that `@fastify/autoload` finds in a folder, and the prefixes that it gives them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphify.model import ids, paths
from graphify.model.code import HOLE, UNKNOWN, Code, Expression, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.toolkit.web.script_servers.routers import is_from

_SCRIPT = re.compile(r".*(?<!\.d)\.[cm]?[jt]s").fullmatch
_INDEX = re.compile(r"index\.[cm]?[jt]s").fullmatch
_HOOKS = re.compile(r"(?i)[_.]?auto_?hooks\.[cm]?[jt]s").fullmatch
_MAX_CALLS = 3


class Loaded(NamedTuple):
    """A module that autoload registers."""

    module: Symbol
    prefix: str
    # The modules of hooks that run for its routes.
    hooks: tuple[Symbol, ...]


def link(file: SourceFile, links: Links) -> None:
    """Links `register(autoload, ...)` to the modules that it loads."""
    for call in filter(is_autoload, file.invocations("register")):
        for loaded in loaded_by(file.code, call):
            for module in (loaded.module, *loaded.hooks):
                links.add(
                    call.source, ids.Target(ids.file_id(module.path)), "dynamic_import", call.line, True
                )
                for plugin in file.code.member(module, "default").symbols()[:1]:
                    for target in plugin.targets if plugin.kind != "module" else ():
                        links.add(call.source, target, "calls", call.line, inferred=True)


def is_autoload(call: Invocation) -> bool:
    return any(is_from(one, "@fastify/autoload", "fastify-autoload") for one in call.argument(0).symbols())


def loaded_by(code: Code, call: Invocation) -> Iterator[Loaded]:
    """Yields what a registration of autoload loads. Its filters are not applied."""
    options = dict(call.argument(1).entries())
    # What the folder is joined to is not known, so it is looked for beside the file and then above it.
    written = _written_path(options.get("dir", UNKNOWN)).lstrip("/")
    choices = [paths.join(above, written) for above in paths.ancestors(call.path)] if written else []
    if top := next(filter(code.lookup.is_folder, choices), None):
        yield from _Loader(code, options).folder(top, "", (), 0)


def _written_path(value: Expression, depth: int = 0) -> str:
    """Returns `/routes` for `join(__dirname, "routes")` and its like."""
    if texts := value.texts():
        return texts[0].rpartition(HOLE)[2]
    calls = value.invocations()[:1] if depth < _MAX_CALLS else ()
    return "/".join(
        filter(None, [_written_path(one, depth + 1) for call in calls for one in call.arguments()])
    )


class _Loader:
    def __init__(self, code: Code, options: dict[str, Expression]) -> None:
        self._code, self._options = code, options

    def folder(self, folder: str, prefix: str, hooks: tuple[Symbol, ...], depth: int) -> Iterator[Loaded]:
        lookup = self._code.lookup
        names = lookup.children(folder)
        modules = {name: Symbol("module", paths.child(folder, name)) for name in filter(_SCRIPT, names)}
        if self._is_on("autoHooks") and (own := [modules[name] for name in filter(_HOOKS, modules)][:1]):
            hooks = (*(() if self._is_on("overwriteHooks") else hooks), *own)
        for name in list(filter(_INDEX, modules))[:1] or [one for one in modules if not _HOOKS(one)]:
            if False not in self._export(modules[name], "autoload").constants():
                yield Loaded(modules[name], self._prefix(modules[name], prefix), hooks)
        if depth in self._options.get("maxDepth", UNKNOWN).constants():
            return
        for name in names:
            if lookup.is_folder(inner := paths.child(folder, name)):
                passed_on = hooks if self._is_on("cascadeHooks") else ()
                yield from self.folder(inner, prefix + self._segment(name), passed_on, depth + 1)

    def _is_on(self, option: str) -> bool:
        return True in self._options.get(option, UNKNOWN).constants()

    def _segment(self, name: str) -> str:
        if "dirNameRoutePrefix" not in self._options or self._is_on("dirNameRoutePrefix"):
            return f"/{name}"
        return "" if self._options["dirNameRoutePrefix"].constants() else f"/{HOLE}"

    def _export(self, module: Symbol, name: str) -> Expression:
        return self._code.member(module, name)

    def _prefix(self, module: Symbol, of_folder: str) -> str:
        if (override := self._export(module, "prefixOverride").text()) is not None:
            return override
        own = self._export(module, "autoPrefix").text()
        if own is not None:
            of_folder = f"{of_folder * self._is_on('appendAutoPrefix')}/{own.lstrip('/')}"
        given = [
            *self._export(module, "autoConfig").entries(),
            *self._options.get("options", UNKNOWN).entries(),
        ]
        common = dict(given).get("prefix")
        whole = (next(iter(common.texts()), HOLE).rstrip("/") if common else "") + of_folder
        if not self._is_on("routeParams"):
            return whole
        return whole.replace("__", ":") if "__" in whole else whole.replace("/_", "/:")
