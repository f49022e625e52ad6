"""Lists the pages of Angular's router, with their guards and the modules that it loads lazily."""

from collections.abc import Iterator, Sequence

from graphify.frameworks.angular import metadata
from graphify.model import urls
from graphify.model.code import HOLE, UNKNOWN, Code, Expression, Invocation, Symbol
from graphify.toolkit.web.nested_pages import Record, pages_of, paths_in
from graphify.toolkit.web.pages import lazily_loaded
from graphify.toolkit.web.routes import Route

ROUTER = "@angular/router"

# The keys of a record that list guards. A guard that is a class has a method of the same name.
_GUARDS = ("canActivate", "canActivateChild", "canDeactivate", "canMatch", "canLoad")


def routes(code: Code) -> Iterator[Route]:
    reader = _Reader(code)
    for call in _calls(code, "provideRouter", "forRoot"):
        yield from reader.pages(call)
    # What is not loaded lazily joins the root. Reading one of these may show that it loads another.
    rest = [(call, reader.pages(call)) for call in _calls(code, "forChild") if not reader.is_lazy(call)]
    caveat = urls.PREFIX_UNKNOWN if reader.has_unread_children else ""
    for call, pages in rest:
        yield from [] if reader.is_lazy(call) else [page._replace(caveat=caveat) for page in pages]


def _calls(code: Code, *names: str) -> list[Invocation]:
    return [call for call in code.invocations_of(*names) if call.is_of(ROUTER)]


class _Reader:
    """Reads trees of records, and remembers which calls of `forChild` they load."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._lazy: set[tuple[str, str]] = set()
        self.has_unread_children = False

    def is_lazy(self, call: Invocation) -> bool:
        return (call.path, call.key) in self._lazy

    def pages(self, call: Invocation) -> list[Route]:
        return list(pages_of(call.argument(0).items(), self._read, (call.path, call.key)))

    def _read(self, written: Expression) -> tuple[Record, Sequence[Expression]]:
        parts = dict(written.entries())
        shown = parts.get("component", UNKNOWN).classes()
        shown += lazily_loaded(self._code, parts.get("loadComponent", UNKNOWN), "default")
        callbacks = [(key, one) for key in _GUARDS for one in parts.get(key, UNKNOWN).items()]
        callbacks += [("resolve", one) for one in parts.get("resolve", UNKNOWN).values()]
        callbacks += [("resolve", parts[key]) for key in ("title", "matcher", "redirectTo") if key in parts]
        runs = [symbol for method, one in callbacks for symbol in self._run_for(one, method)]
        # The path of a named outlet stands in brackets in a URL, so it makes no page.
        paths = [HOLE] if "matcher" in parts else paths_in(parts.get("path"))
        is_secondary = parts.get("outlet", UNKNOWN).text() not in (None, "primary")
        record = Record(next(iter(written.places()), None), [] if is_secondary else paths, shown, runs)
        children = [*parts.get("children", UNKNOWN).items()]
        if "loadChildren" in parts:
            children += self._lazy_children(parts["loadChildren"])
        return record, [] if is_secondary else children

    def _run_for(self, callback: Expression, method: str) -> list[Symbol]:
        """Returns a function, the method of a class, or the factory in `hasRole("admin")`."""
        named = [*callback.symbols(), *[one for call in callback.invocations() for one in call.callees()]]
        functions = [one for one in named if one.kind in ("function", "inline")]
        return functions + [found for one in named for found in self._code.methods(one, method)]

    def _lazy_children(self, loader: Expression) -> list[Expression]:
        values = [value for function in loader.symbols() for value in self._loaded(function)]
        records = [item for value in values for item in value.items()]
        modules = [one for value in values for one in value.classes()]
        for call in self._child_routers(modules):
            self._lazy.add((call.path, call.key))
            records += call.argument(0).items()
        self.has_unread_children |= not (records or modules)
        return records

    def _loaded(self, function: Symbol) -> list[Expression]:
        """Returns the list of records or the NgModule that a function gives, at once or through `import`."""
        result = self._code.result_of(function)
        callbacks = [
            one for call in result.invocations() if call.name == "then" for one in call.argument(0).symbols()
        ]
        modules = [one for one in result.symbols() if one.kind == "module"]
        return [
            *map(self._code.result_of, callbacks),
            *[self._code.member(one, "default") for one in modules],
        ] or [result]

    def _child_routers(self, modules: list[Symbol]) -> Iterator[Invocation]:
        """Yields the calls of `forChild` among the imports of some NgModules, and among theirs."""
        pending = list(dict.fromkeys(modules))
        for module in pending:
            imports = (metadata.settings_of(self._code, module, "NgModule") or {}).get("imports", UNKNOWN)
            calls = [call for item in imports.items() for call in item.invocations()]
            yield from (call for call in calls if call.is_of(ROUTER, "forChild"))
            imported = dict.fromkeys(metadata.classes_in(self._code, imports))
            pending += [one for one in imported if one and one not in pending]
