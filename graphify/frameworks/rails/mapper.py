"""Works out the routes that the calls in `routes.draw` declare, by the rules of Rails's own mapper."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from msgspec import Struct

from graphify.languages.ruby.expressions import is_symbol
from graphify.languages.ruby.reading import RubyCode, RubyInvocation
from graphify.model import urls
from graphify.model.code import HOLE, Expression
from graphify.toolkit.budget import Budget

from . import VERBS, names
from .macros import options_of, own_macros, words
from .route_scopes import Level, Options, Resource, Scope, first, joined, patterns_of

_MAX_DEPTH = 30
_MAX_CALLS = 30_000
_LEVELS: dict[str, Level] = {"member": "member", "collection": "collection", "new": "new", "nested": "nested"}
_OF_RESOURCE = ("as", "controller", "path", "only", "except", "param", "concerns")
_OF_MEMBER = (("edit", "get"), ("show", "get"), ("update", "patch"), ("update", "put"), ("destroy", "delete"))
_OF_COLLECTION = (("index", "get"), ("create", "post"))


class Declared(Struct, array_like=True, frozen=True):
    """One route. The first six fields are those of `toolkit.web.routes.Route`."""

    path: str
    key: str
    method: str
    pattern: str
    name: str
    caveat: str
    # Such as `admin/users` and `show`. They are empty for a redirect or a Rack application.
    controller: str = ""
    action: str = ""
    # The full name of the class that answers instead.
    application: str = ""


def _options(call: RubyInvocation) -> dict[str, tuple[str, ...]]:
    return {key: _words(value) for key, value in options_of(call).items()}


def _words(expression: Expression) -> tuple[str, ...]:
    """Returns the `words` of an expression, or a hole if it is computed."""
    return words(expression) or (HOLE,) * (expression.is_unknown() or not expression.types())


def _written(call: RubyInvocation) -> list[str]:
    return [word for one in call.arguments() if not one.keys() for word in words(one) or (HOLE,)]


class Mapper:
    """Collects the routes of one application."""

    def __init__(self, code: RubyCode, engines: dict[str, list[RubyInvocation]]) -> None:
        """`engines` holds the `draw` calls of the project's engines, by their classes."""
        self.found: list[Declared] = []
        self.mounted: set[str] = set()
        self._code, self._lookup, self._engines = code, code.lookup, engines
        self._names: set[str] = set()
        self._concerns: dict[str, RubyInvocation] = {}
        self._open: set[tuple[str, str]] = set()
        self._budget = Budget("rails: routes", _MAX_DEPTH, _MAX_CALLS)

    def read(self, calls: Sequence[RubyInvocation], scope: Scope) -> None:
        for call in calls:
            # A file that draws itself, or an engine that mounts itself, is read once.
            if (call.path, call.key) not in self._open and self._budget.enter():
                self._open.add((call.path, call.key))
                is_own = not call.has_receiver or call.is_on_block_parameter
                reader = _READERS.get(call.name) if is_own else None
                (reader or Mapper._block)(self, call, scope)
                self._budget.leave()
                self._open.remove((call.path, call.key))

    def read_engine(self, engine: str, scope: Scope) -> None:
        isolated = [one.arguments for one in own_macros(self._lookup, engine, "isolate_namespace")]
        module = names.underscore(self._lookup, engine.rpartition("::")[0]) if isolated else ""
        outer_names, self._names = self._names, set()
        for draw in self._engines[engine]:
            self.read(draw.inner(), Scope(scope.path, module, shallow_path=scope.path, caveat=scope.caveat))
        self._names = outer_names

    def _block(self, call: RubyInvocation, scope: Scope) -> None:
        """Reads a block that leaves paths alone, such as that of `constraints` or of a loop."""
        for one in call.rounds():
            self.read(one.inner(), scope)

    def _scope(self, call: RubyInvocation, scope: Scope) -> None:
        options, written = _options(call), _written(call)
        if call.name == "namespace":
            scope = scope.at("nested") if scope.level in ("resource", "resources") else scope
            name = tuple(written[:1])
            options = {"module": name, "path": name, "as": name} | options
            options = {"shallow_path": options["path"], "shallow_prefix": options["as"]} | options
        elif call.name == "controller":
            options = {"controller": tuple(written)}
        elif call.name == "shallow":
            options = {"shallow": ("true",)}
        elif written:
            options["path"] = (joined("/", *[one for one in written if one != "false"]),)
        self.read(call.inner(), _with_path_names(scope, call).within(options))

    def _level(self, call: RubyInvocation, scope: Scope) -> None:
        self.read(call.inner(), scope.at(_LEVELS[call.name]))

    def _resources(self, call: RubyInvocation, scope: Scope) -> None:
        options = _options(call)
        if first(options, "shallow"):
            scope = replace(scope, is_shallow=True)
        if scope.level in ("resource", "resources"):
            scope = scope.at("nested")
        around = {key: value for key, value in options.items() if key not in _OF_RESOURCE}
        scope = _with_path_names(scope, call).within(around)
        for name in _written(call):
            self._resource(
                call, self._resource_scope(call.name == "resources", name, options, scope), options
            )

    def _resource_scope(self, is_plural: bool, name: str, options: Options, scope: Scope) -> Scope:
        called, path = first(options, "as") or name, first(options, "path", name)
        if is_plural:
            one = names.singular(self._lookup, called)
            resource = Resource(path, one, called + "_index" * (one == called), ":id")
        else:
            resource = Resource(path, called, called, "")
        controller = first(options, "controller") or (name if is_plural else names.plural(self._lookup, name))
        return replace(
            scope,
            level="resources" if is_plural else "resource",
            resource=resource,
            shallow_depth=scope.shallow_depth + scope.is_shallow,
            defaults={**scope.defaults, "controller": (controller,)},
        )

    def _resource(self, call: RubyInvocation, scope: Scope, options: Options) -> None:
        self.read(call.inner(), scope)
        self._use_concerns(options.get("concerns", ()), scope)
        limits = options if "only" in options or "except" in options else scope.defaults
        only, left_out = limits.get("only", ("all",)), limits.get("except", ())
        steps: list[tuple[Level, tuple[tuple[str, str], ...]]] = [("new", (("new", "get"),))]
        steps.append(("member", _OF_MEMBER))
        if scope.level == "resources":
            steps.insert(0, ("collection", _OF_COLLECTION))
        else:
            steps.append(("collection", _OF_COLLECTION[1:]))
        for level, actions in steps:
            for action, verb in actions:
                if {action, "all", HOLE}.intersection(only) and action not in left_out:
                    self._add(call, scope.at(level), action, None, {"via": (verb,)})

    def _use_concerns(self, wanted: Sequence[str], scope: Scope) -> None:
        for name in wanted:
            if name in self._concerns:
                self.read(self._concerns[name].inner(), scope)

    def _concern(self, call: RubyInvocation, scope: Scope) -> None:
        if call.name == "concern":
            self._concerns[call.argument(0).text() or ""] = call
        else:
            self._use_concerns(_written(call), scope)

    def _draw(self, call: RubyInvocation, scope: Scope) -> None:
        for name in _written(call):
            calls = self._code.shared_in(drawn_file(call.path, name))
            self.read([one for one in calls if one.call.outer < 0], scope)

    def _root(self, call: RubyInvocation, scope: Scope) -> None:
        options = {"as": ("root",), "via": ("get",), "to": tuple(_written(call))} | _options(call)
        self._match(call, scope.at("root") if scope.level == "resources" else scope, "/", "/", options)

    def _verb(self, call: RubyInvocation, scope: Scope) -> None:
        options = _options(call) | ({} if call.name == "match" else {"via": (call.name,)})
        for part in ("controller", "action"):
            if text := call.argument(None, "defaults").entry(part).text():
                options.setdefault(part, (text,))
        paths = [(text, not is_symbol(one)) for one in call.arguments() for text in one.texts() or (HOLE,)]
        if not paths:
            pairs = [(key, value) for key, value in call.options.pairs() if not is_symbol(key)][:1]
            for key, value in pairs:
                paths, to = [(text, True) for text in key.texts() or (HOLE,)], value.text()
                role = "action" if is_symbol(value) else "controller" if to and "#" not in to else "to"
                options[role] = _words(value)
        for text, is_path in paths:
            given = first(options, "path") if "path" in options else None
            self._match(call, scope, text, text if is_path else given, options)

    def _match(
        self, call: RubyInvocation, scope: Scope, word: str, path: str | None, options: Options
    ) -> None:
        if level := _LEVELS.get(first(options, "on")):
            scope = scope.at(level)
        elif scope.level in ("resources", "resource"):
            scope = scope.at("nested" if scope.level == "resources" else "member")
        self._add(call, scope, word, path, options)

    def _add(self, call: RubyInvocation, scope: Scope, word: str, path: str | None, given: Options) -> None:
        """Adds one route. `word` is its first argument, which may be a path or an action."""
        options = {**scope.defaults, **given}
        controller, action = _endpoint(scope, word, path == word, options)
        if path is None:
            path = "" if scope.is_canonical(word) else scope.path_names.get(word, word)
        whole = f"{scope.path}/{path}".rstrip("/") + ".:format" * (first(options, "format") == "true")
        name = self._name(scope, word if re.fullmatch(r"[-\w/]+", word) else "", given)
        caveat = scope.caveat or urls.PREFIX_UNKNOWN * (HOLE in whole)
        to = first(options, "to")
        application = self._code.resolve(to, call.path) if to[:1].isupper() and "#" not in to else ""
        for verb in options.get("via", ()):
            method = urls.ANY if verb in ("all", HOLE) else verb.upper()
            for pattern in patterns_of(whole):
                self.found.append(
                    Declared(
                        call.path, call.key, method, pattern, name, caveat, controller, action, application
                    )
                )

    def _name(self, scope: Scope, action: str, options: Options) -> str:
        """Returns a route's name. Unless `as` gives it, only the first route that would have it does."""
        if "as" in options:
            name = first(options, "as") and scope.route_name(first(options, "as"))
        else:
            name = scope.route_name("" if scope.is_canonical(action) else action)
            is_nameless = scope.resource and not action
            name = "" if is_nameless or name in self._names or not re.match("[_a-zA-Z]", name) else name
        self._names.add(name)
        return "" if HOLE in name else name

    def _mount(self, call: RubyInvocation, scope: Scope) -> None:
        pairs = [(call.argument(0), call.argument(None, "at"))] if call.count else call.options.pairs()[:1]
        for mounted, at in pairs:
            application = next((self._code.name_of(one) for one in mounted.symbols()), "")
            path = next(iter(at.texts()), HOLE)
            if application in self._engines:
                self.mounted.add(application)
                self.read_engine(application, scope.within({"path": (path,)}))
            else:
                # A gem's engine has a name of its own choice.
                is_engine = application.endswith("Engine")
                name = HOLE if is_engine else names.underscore(self._lookup, application).replace("/", "_")
                options = {"as": (name,), "via": ("all",)} | _options(call) | {"to": (application or HOLE,)}
                self._add(call, scope, "", f"{path}(/*rest)", options)


def drawn_file(path: str, name: str) -> str:
    """Returns the file that `draw(name)` loads."""
    return f"{names.application_of(path)}config/routes/{name}.rb"


def _with_path_names(scope: Scope, call: RubyInvocation) -> Scope:
    given = {
        key: text for key, value in call.argument(None, "path_names").entries() if (text := value.text())
    }
    return replace(scope, path_names={**scope.path_names, **given})


def _endpoint(scope: Scope, word: str, is_path: bool, options: Options) -> tuple[str, str]:
    """Returns the controller and the action of a route, or nothing if something else answers it."""
    to, controller, action = (first(options, key) for key in ("to", "controller", "action"))
    plain = word.removesuffix("(.:format)")
    if "#" in to:
        named, _, action = to.partition("#")
        controller = named or controller
    elif to:
        return "", ""
    elif not action and is_path and re.fullmatch(r"/?[-\w]+/[-\w/]+", plain):
        controller, _, action = plain.removeprefix("/").replace("-", "_").rpartition("/")
    elif not action and re.fullmatch(r"[-\w]+", word):
        action = word.replace("-", "_")
    controller = controller[1:] if controller.startswith("/") else joined("/", scope.module, controller)
    return (controller, action) if controller and action and HOLE not in controller + action else ("", "")


_READERS: dict[str, Callable[[Mapper, RubyInvocation, Scope], None]] = {
    **dict.fromkeys((*VERBS, "match"), Mapper._verb),
    **dict.fromkeys(("scope", "namespace", "controller", "shallow"), Mapper._scope),
    **dict.fromkeys(_LEVELS, Mapper._level),
    **dict.fromkeys(("resources", "resource"), Mapper._resources),
    **dict.fromkeys(("concern", "concerns"), Mapper._concern),
    **dict.fromkeys(("direct", "resolve", "redirect"), lambda mapper, call, scope: None),
    "root": Mapper._root,
    "draw": Mapper._draw,
    "mount": Mapper._mount,
}
