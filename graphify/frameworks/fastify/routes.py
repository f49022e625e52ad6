"""Lists the routes of Fastify applications. The instance that each plug-in is given counts as a router."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from graphify.frameworks.fastify.autoload import is_autoload, loaded_by
from graphify.frameworks.fastify.plugins import Plugin, plugins_in
from graphify.model.code import HOLE, UNKNOWN, Code, Expression, Invocation, Symbol
from graphify.toolkit.web.clients import methods_in
from graphify.toolkit.web.routers import Router
from graphify.toolkit.web.routes import Route
from graphify.toolkit.web.script_servers import METHODS, paths
from graphify.toolkit.web.script_servers.handlers import Handling, handling_of, passed, run_by
from graphify.toolkit.web.script_servers.routers import Library, Middleware, ScriptRouters

_REQUEST_HOOKS = (
    *("onRequest", "preParsing", "preValidation", "preHandler", "preSerialization", "onSend", "onResponse"),
    *("onError", "onTimeout", "onRequestAbort", "errorHandler"),
)
_LIBRARY = Library(
    "fastify",
    lambda call: any(one.is_of("fastify") and one.label in ("fastify", "default") for one in call.callees()),
    lambda symbol: symbol.is_of("fastify", "FastifyInstance"),
    chained=(
        *METHODS,
        "route",
        "register",
        "addHook",
        "withTypeProvider",
        "decorate",
        "setErrorHandler",
        "after",
    ),
    parameter_names=("fastify", "app", "server", "instance"),
)


class _Registration(NamedTuple):
    call: Invocation
    plugin: Plugin
    prefixes: Sequence[str]
    # The plug-ins that autoload runs on the same instance, for their hooks.
    hooks: Sequence[Plugin] = ()


def routes(code: Code) -> Iterator[Route]:
    routers = ScriptRouters(code, _LIBRARY)
    _mount_plugins(code, routers)
    decorations = [(call.argument(0).text(), call.argument(1)) for call in routers.calls("decorate")]

    def decorated(value: Expression) -> list[Expression]:
        """Returns what `decorate("check", ...)` was given, for `fastify.check`. Any other value stays."""
        names = [name for owner, name in value.selections() if routers.of(owner) or owner.parameters()]
        return [given for name, given in decorations if name in names] or [value]

    for call in (*routers.calls("addHook"), *code.invocations("setErrorHandler")):
        is_hook = call.name == "addHook"
        if not is_hook or call.argument(0).text() in _REQUEST_HOOKS:
            hooks = [one for value in passed(call, is_hook) for one in decorated(value)]
            routers.add_middleware(routers.called_on(call).routers, Middleware(run_by(hooks)))

    def is_application(router: Router) -> bool:
        # The command `fastify start` registers the plug-in in `app.js` or `server.js`.
        stem = router.call.path.rpartition("/")[2].partition(".")[0]
        return not routers.is_unseen(router) or stem in ("app", "server")

    for name in (*METHODS, "route"):
        for call in routers.calls(name):
            if (name == "route" or call.count > 1) and (on := routers.called_on(call).routers):
                yield from routers.routes(call, on, *_declared(call, decorated), is_application)


def _declared(
    call: Invocation, decorated: Callable[[Expression], list[Expression]]
) -> tuple[list[str], list[str], Handling]:
    """Returns the methods, the paths and the handlers that a call gives."""
    given = call.argument(0 if call.name == "route" else 1)
    options = dict(given.entries())
    hooks = [options[name] for name in _REQUEST_HOOKS if name in options]
    values = [one for hook in hooks for item in hook.as_list() for one in decorated(item)]
    if call.name != "route":
        handler = call.argument(2) if call.count > 2 else options.get("handler", given)
        return [call.name], paths.texts_in(call.argument(0)) or [HOLE], handling_of([*values, handler])
    method, url = options.get("method", UNKNOWN), options.get("url") or options.get("path", UNKNOWN)
    handling = handling_of([*values, options.get("handler", UNKNOWN)])
    return methods_in(method.as_list()), paths.texts_in(url) or [HOLE], handling


def _mount_plugins(code: Code, routers: ScriptRouters) -> None:
    mounted: list[tuple[Router, _Registration]] = []
    for one in _registrations(code):
        function = one.plugin.function
        instance: Router | Expression = one.call.receiver()
        if not one.plugin.is_shared:
            instance = Router(one.call, (function.path, function.name))
            mounted.append((instance, one))
        for plugin in (one.plugin, *one.hooks):
            routers.given.setdefault((plugin.function, 0), []).append(instance)
    # A plug-in may register others, so every instance must be known before any is looked for.
    for router, one in mounted:
        routers.mount_at([router], routers.called_on(one.call).routers, one.call, one.prefixes)


def _registrations(code: Code) -> Iterator[_Registration]:
    def default_of(module: Symbol) -> list[Plugin]:
        return list(plugins_in(code, code.member(module, "default")))

    for call in [one for written in code.invocations("register") for one in written.rounds()]:
        if is_autoload(call):
            for module, prefix, modules in loaded_by(code, call):
                hooks = [plugin for one in modules for plugin in default_of(one)]
                yield from (_Registration(call, one, [prefix], hooks) for one in default_of(module))
        else:
            given = dict(call.argument(1).entries()).get("prefix")
            prefixes = (paths.texts_in(given) or [HOLE]) if given else [""]
            yield from (_Registration(call, one, prefixes) for one in plugins_in(code, call.argument(0)))
