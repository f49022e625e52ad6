"""Finds the calls that declare routes, and the groups that each lies in, through closures and files."""

from collections.abc import Iterator
from typing import NamedTuple

from graphify.frameworks.laravel import DECLARING, LOADING, REFINING
from graphify.frameworks.laravel.extract import ROUTES
from graphify.frameworks.laravel.reading import chain_of, is_helper, is_on_facade, paths_meant
from graphify.languages.php.reading import PhpCode
from graphify.model import urls
from graphify.model.code import HOLE, Expression, Invocation, Symbol
from graphify.model.cuts import note_cut

_MAX_GROUPS = 32
_MAX_DEPTH = 40
_ROUTERS = ("Illuminate.Routing.Router", "Illuminate.Contracts.Routing.Registrar")


class Group(NamedTuple):
    """What the groups around a route give it."""

    prefix: str = ""
    name: str = ""
    namespace: str = ""
    controller: Expression | None = None
    middleware: tuple[Expression, ...] = ()
    constraints: tuple[tuple[str, Expression], ...] = ()
    caveat: str = ""

    def given(self, key: str, value: Expression) -> "Group":
        """Returns the group inside this one that has an attribute, such as `prefix`."""
        if key == "prefix":
            return self._replace(prefix=f"{self.prefix}/{written(value)}")
        if key in ("as", "name"):
            return self._replace(name=self.name + written(value))
        if key == "namespace":
            # `$this->namespace` is empty unless the provider sets it.
            own = written(value)
            outer = "" if own.startswith("\\") else self.namespace
            return self._replace(namespace="\\".join([outer, own.replace(HOLE, "")]).strip("\\"))
        if key == "middleware":
            return self._replace(middleware=(*self.middleware, *value.as_list()))
        if key == "where":
            return self._replace(constraints=(*self.constraints, *value.entries()))
        return self._replace(controller=value) if key == "controller" else self

    def after(self, calls: list[Invocation]) -> "Group":
        """Returns the group inside this one that calls such as `prefix('a')->name('a.')` describe."""
        group = self
        for call in calls:
            for value in call.arguments():
                group = group.given(call.name, value)
        return group


class Declaration(NamedTuple):
    """A chain such as `Route::middleware('auth')->get('/', ...)->name('home')`."""

    before: list[Invocation]
    call: Invocation
    after: list[Invocation]


def written(value: Expression) -> str:
    """Returns the one text that a value has. What is not known of it is a hole."""
    texts = value.texts()
    return texts[0] if len(texts) == 1 else "" if list(value.constants()) == [None] else HOLE


class Groups:
    """The route files of a project, and what loads each of them."""

    def __init__(self, code: PhpCode) -> None:
        self._code = code
        self._files = code.lookup.declarers(ROUTES)
        # For a file or a closure: each call that runs it as routes, with the parameter that it is passed as.
        self._loaders: dict[Symbol, list[tuple[Invocation, str]]] = {}
        self._known: dict[Symbol, list[Group]] = {}
        self._has_unread_loader = False
        pending = list(self._files)
        for path in pending:
            calls = [one for name in LOADING for one in code.invocations(name, path)]
            for call in [one for each in calls for one in each.rounds()]:
                for loaded in self._note_loader(call):
                    # A file may do nothing but require others.
                    pending += [loaded.path] * (loaded.path not in pending)

    def _note_loader(self, call: Invocation) -> list[Symbol]:
        if call.name == "group" and not self._is_on_router(chain_of(call)[0]):
            return []
        if call.name == "withRouting":
            given = [("web", call.argument(1, "web")), ("api", call.argument(2, "api"))]
        else:
            given = [
                (
                    "",
                    call.argument(None, "routes") if call.keywords else call.argument(max(call.count - 1, 0)),
                )
            ]
        found = []
        for parameter, value in given:
            loaded = [one for one in value.symbols() if one.kind == "inline"]
            loaded += [Symbol("module", path) for path in paths_meant(self._code.lookup, value, call.path)]
            self._has_unread_loader |= not loaded and (not parameter or parameter in call.keywords)
            for one in loaded:
                self._loaders.setdefault(one, []).append((call, parameter))
            found += loaded
        return found

    def _is_on_router(self, call: Invocation) -> bool:
        receiver = call.receiver()
        if is_on_facade(call, "Route") or any(one.name in _ROUTERS for one in receiver.types()):
            return True
        if is_helper(call, "app") and call.argument(0).text() == "router":
            return True
        # A route file, and the closure of a group, are given the router in a variable that has no type.
        is_given = not call.holder or any(one in self._loaders for one in self._code.closures_around(call))
        is_bare = call.name in (*DECLARING, "group") and not call.callees() and receiver.is_unknown()
        return is_given and is_bare and call.count > 1

    def health_checks(self) -> list[Invocation]:
        """Returns the calls of `withRouting` that give a path for the framework's own status page."""
        calls = [one for path in self._files for one in self._code.invocations("withRouting", path)]
        return [one for one in calls if one.argument(None, "health").text()]

    def declarations(self) -> Iterator[Declaration]:
        for path in self._files:
            calls = [one for name in (*DECLARING, *REFINING) for one in self._code.invocations(name, path)]
            found: dict[tuple[str, int], Declaration] = {}
            # A call in a loop over a written array counts once for each round.
            chains = [(chain_of(one), round) for call in calls for round, one in enumerate(call.rounds())]
            for chain, round in sorted(chains, key=lambda one: len(one[0])):
                at = next((at for at, one in enumerate(chain) if one.name in DECLARING), None)
                if at is not None and chain[at].path == path and self._is_on_router(chain[0]):
                    known = found.get((chain[at].key, round))
                    after = {one.key: one for one in (*(known.after if known else ()), *chain[at + 1 :])}
                    found[chain[at].key, round] = Declaration(chain[:at], chain[at], list(after.values()))
            yield from found.values()

    def around(self, call: Invocation, depth: int = 0) -> list[Group]:
        """Returns the attributes that a call is given, once for each way in which it is loaded."""
        closure = next((one for one in self._code.closures_around(call) if one in self._loaders), None)
        if closure is None and (call.holder or call.path.endswith("bootstrap/app.php")):
            return [Group()]
        scope = closure or Symbol("module", call.path)
        if scope not in self._loaders:
            return [Group(caveat=urls.PREFIX_UNKNOWN if self._has_unread_loader else urls.NOT_INCLUDED)]
        if scope not in self._known:
            # A file that loads itself adds nothing.
            self._known[scope] = []
            loaders = self._loaders[scope] if depth < _MAX_DEPTH else []
            groups = [one for loader in loaders for one in self._inside(*loader, depth + 1)]
            if len(groups) > _MAX_GROUPS or depth >= _MAX_DEPTH:
                note_cut("laravel: groups around a route")
            self._known[scope] = groups[:_MAX_GROUPS]
        return self._known[scope]

    def _inside(self, loader: Invocation, parameter: str, depth: int) -> Iterator[Group]:
        if loader.name == "withRouting":
            prefix = written(loader.argument(None, "apiPrefix")) if "apiPrefix" in loader.keywords else "api"
            yield Group(prefix if parameter == "api" else "", middleware=(_Name(parameter),))
            return
        for group in self.around(loader, depth):
            if loader.name == "group":
                group = group.after(chain_of(loader)[:-1])
                attributes = loader.argument(0) if loader.count > 1 else Expression()
                for key, value in attributes.entries():
                    group = group.given(key, value)
                if loader.count > 1 and attributes.is_unknown():
                    group = group._replace(caveat=urls.PREFIX_UNKNOWN)
            yield group


class _Name(Expression):
    def __init__(self, text: str) -> None:
        self._text = text

    def texts(self) -> list[str]:
        return [self._text]
