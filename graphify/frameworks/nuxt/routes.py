"""Lists the routes that the files of `pages`, `server/api` and `server/routes` declare."""

import re
from collections.abc import Iterator

from graphify.languages.javascript.resolution.nuxt import App, all_apps
from graphify.languages.javascript.resolution.walking import files_below
from graphify.model import paths, urls
from graphify.model.code import Code
from graphify.toolkit.web import colon_paths
from graphify.toolkit.web.pages import METHODS, bracketed, exported, exported_by_all, patterns_of
from graphify.toolkit.web.routes import Route

from .options import SUFFIXES, file_named, page_options


def routes(code: Code) -> Iterator[Route]:
    for app in all_apps(code.lookup):
        yield from _pages(code, app)
        yield from _server_routes(code, app)


def _files(code: Code, folders: list[str]) -> dict[tuple[str, ...], str]:
    """Returns the scripts below some folders, by the parts of their paths. An earlier folder wins."""
    return {
        tuple(path.removeprefix(folder).rpartition(".")[0].split("/")[1:]): path
        for folder in reversed(folders)
        for path in sorted(files_below(code.lookup, folder, -1))
        if path.endswith(SUFFIXES) and not re.search(r"/-[^/]*$|\.(d|spec|test|stories)\.\w+$", path)
    }


def _pages(code: Code, app: App) -> Iterator[Route]:
    files = _files(code, [paths.child(layer.source, "pages") for layer in app.layers])
    middleware = _files(code, [paths.child(layer.source, "middleware") for layer in app.layers])
    always = [path for parts, path in middleware.items() if parts[-1].endswith(".global")]
    always += filter(code.lookup.is_file, [paths.child(app.layers[0].source, "app.vue")])
    for parts, path in files.items():
        # `a.vue` is shown around the pages of the folder `a`.
        chain = [files[parts[:end]] for end in range(1, len(parts) + 1) if parts[:end] in files]
        options = [page_options(code, one) for one in chain]
        layout = next((name for one in reversed(options) for name in one.layouts), "default")
        named = [("layouts", layout), *[("middleware", name) for one in options for name in one.middleware]]
        around = [found for folder, name in named if (found := file_named(code.lookup, app, folder, name))]
        runs = exported_by_all(code, [*always, *around, *chain[:-1]], "default")
        shown = exported(code, path, "default")
        segments = [_forms(part, app.version) for part in parts[: len(parts) - (parts[-1] == "index")]]
        patterns = colon_paths.patterns_of(options[-1].path) if options[-1].path else patterns_of(segments)
        name = options[-1].name or _name(parts)
        yield from (Route(path, "", "GET", one, shown, name, runs, is_page=True) for one in patterns if shown)


def _forms(part: str, version: int) -> list[str]:
    if version < 3 and part.startswith("_"):
        return [urls.REST if part == "_" else urls.PARAMETER]
    return bracketed(part)


def _name(parts: tuple[str, ...]) -> str:
    """Returns the name that Nuxt gives to a page: `users-id` for `users/[id].vue`."""
    words = [re.sub(r"^_|\[+(\.\.\.)?|\]+", "", part) for part in parts if not part.startswith("(")]
    return "-".join(words).removesuffix("-index")


def _server_routes(code: Code, app: App) -> Iterator[Route]:
    def files(folder: str) -> dict[tuple[str, ...], str]:
        return _files(code, [paths.child(layer.server, folder) for layer in app.layers])

    before = exported_by_all(code, files("middleware").values(), "default")
    served = {("api", *parts): path for parts, path in files("api").items()} | files("routes")
    for (*folders, name), path in served.items():
        stem, _, method = name.rpartition(".")
        if method.upper() not in METHODS:
            stem, method = name, urls.ANY
        handlers = exported(code, path, "default")
        for pattern in patterns_of(map(bracketed, folders if stem == "index" else [*folders, stem])):
            yield from [Route(path, "", method.upper(), pattern, handlers, runs=before)] if handlers else ()
