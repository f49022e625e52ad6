"""Lists the routes of React Router's framework mode: a `routes.ts` that names a file for each."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from graphify.languages.javascript.resolution.walking import files_below
from graphify.model import paths
from graphify.model.code import Code, Expression, Invocation, Symbol
from graphify.toolkit.web.nested_pages import Record, pages_of
from graphify.toolkit.web.pages import exported
from graphify.toolkit.web.routes import Route

_SUFFIXES = (".tsx", ".ts", ".jsx", ".js")
_RUNNING = (
    *(
        "loader",
        "clientLoader",
        "action",
        "clientAction",
        "middleware",
        "clientMiddleware",
        "shouldRevalidate",
    ),
    *("meta", "links", "headers", "Layout", "ErrorBoundary", "HydrateFallback"),
)
# A part of a file's name, up to a dot that is not in square brackets.
_SEGMENT = re.compile(r"(?:\[[^\]]*\]|[^.])+")


def configured_routes(code: Code) -> Iterator[Route]:
    calls = code.invocations_of("route", "index", "flatRoutes")
    for path in dict.fromkeys([one.path for one in calls if paths.name(one.path).startswith("routes.")]):
        folder = paths.parent(path)
        listed = code.member(Symbol("module", path), "default")
        root = _exports(code, _module(code, paths.child(folder, "root")), "default", *_RUNNING)
        read = partial(_read, code, folder)
        for route in pages_of(_calls_in(listed), read, (path, "")):
            yield from _by_method(code, route._replace(runs=[*root, *route.runs]))


def _by_method(code: Code, route: Route) -> Iterator[Route]:
    """Yields what a module answers. With no component it is no page, and its `loader` gives the answer."""
    path = route.handlers[0].path if route.handlers else ""
    if shown := _exports(code, path, "default"):
        yield route._replace(handlers=shown)
    elif loader := _exports(code, path, "loader"):
        yield route._replace(handlers=loader, runs=(), is_page=False)
    if action := _exports(code, path, "action"):
        yield route._replace(method="POST", handlers=action, runs=(), is_page=False)


def _module(code: Code, stem: str) -> str:
    return next(filter(code.lookup.is_file, [stem + suffix for suffix in _SUFFIXES]), "")


def _exports(code: Code, path: str, *names: str) -> list[Symbol]:
    return exported(code, path, *names) if path else []


def _calls_in(listed: Expression) -> list[Invocation | str]:
    calls = [call for item in listed.as_list() for call in item.invocations()]
    return [
        call
        for call in calls
        if call.is_of("@react-router/dev/routes") or call.is_of("@react-router/fs-routes")
    ]


def _read(code: Code, folder: str, entry: Invocation | str) -> tuple[Record, Sequence[Invocation | str]]:
    """Reads a call in `routes.ts`, or one of the files that `flatRoutes()` finds."""
    if isinstance(entry, str):
        return _flat_record(code, entry), ()
    if entry.name == "flatRoutes":
        named = dict(entry.argument(0).entries()).get("rootDirectory", Expression()).text()
        return Record(None, ()), _flat_files(code, paths.join(folder, named or "routes"))
    has_path = entry.name in ("route", "prefix")
    written = [entry.argument(0).text() or ""] if has_path else [""] * (entry.name == "index")
    name = entry.argument(int(has_path)).text()
    children = _calls_in(entry.argument(entry.count - 1)) if entry.count > 1 else []
    return _record(code, (entry.path, entry.key), written, paths.join(folder, name) if name else ""), children


def _record(code: Code, place: tuple[str, str], written: Sequence[str], path: str) -> Record:
    shows = _exports(code, path, "default") or _exports(code, path, "loader", "action")
    return Record(place, written, shows, _exports(code, path, *_RUNNING))


def _flat_files(code: Code, folder: str) -> list[str]:
    found = [path for path in sorted(files_below(code.lookup, folder, 2)) if path.endswith(_SUFFIXES)]
    return [path for path in found if paths.parent(path) == folder or _stem(path) == "route"]


def _stem(path: str) -> str:
    return paths.name(path).rpartition(".")[0]


def _flat_record(code: Code, path: str) -> Record:
    """Reads a name such as `_shop.items.$id_.edit.tsx`. Each shorter name is a layout around it."""
    unit = paths.parent(path) if _stem(path) == "route" else path.rpartition(".")[0]
    parts = _SEGMENT.findall(paths.name(unit))
    stems = [paths.child(paths.parent(unit), ".".join(parts[:end])) for end in range(1, len(parts))]
    layouts = [_module(code, stem) or _module(code, f"{stem}/route") for stem in stems]
    is_layout = parts[-1].startswith("_") and parts[-1] != "_index"
    written = "/".join([_segment(part) for part in parts if not part.startswith("_")])
    record = _record(code, (path, ""), [] if is_layout else [written], path)
    around = [symbol for one in layouts for symbol in _exports(code, one, "default", *_RUNNING)]
    return record._replace(runs=[*around, *record.runs])


def _segment(part: str) -> str:
    name = part.removesuffix("_")
    is_optional = name.startswith("(") and name.endswith(")")
    name = name[1:-1] if is_optional else name
    name = "*" if name == "$" else re.sub(r"^\$", ":", name).replace("[", "").replace("]", "")
    return name + "?" * (is_optional and name.startswith(":"))
