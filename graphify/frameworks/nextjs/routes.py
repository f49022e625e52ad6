"""Lists the routes that the files of `app` and `pages` declare."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from graphify.languages.javascript.resolution.walking import files_below
from graphify.model import paths, urls
from graphify.model.code import Code, Expression, Symbol
from graphify.toolkit.web.pages import (
    ABSENT,
    METHODS,
    bracketed,
    exported,
    exported_by_all,
    patterns_of,
    served_below,
)
from graphify.toolkit.web.routes import Route

from .applications import Application, applications

# What Next.js calls in a page or a layout of each router.
APP_EXPORTS = ("default", "generateMetadata", "generateViewport", "generateStaticParams")
PAGES_EXPORTS = ("default", "getServerSideProps", "getStaticProps", "getStaticPaths")
# The files that may be shown around a page of their folder or below, or in its place.
AROUND_PAGES = ("layout", "template", "loading", "error", "global-error", "not-found", "default")
MIDDLEWARE = ("middleware", "proxy")
# The files that are served under another name.
GENERATED = {
    "sitemap": "sitemap.xml",
    "robots": "robots.txt",
    "manifest": "manifest.webmanifest",
    **{name: name for name in ("icon", "apple-icon", "opengraph-image", "twitter-image")},
}
_INTERCEPTS = re.compile(r"\(\.{1,3}\)")


def routes(code: Code) -> Iterator[Route]:
    for application in applications(code.lookup):
        middleware = _middleware(code, application)
        for route in (*_app_routes(code, application), *_page_routes(code, application)):
            before = [one for starts, one in middleware if route.pattern.startswith(starts)]
            yield served_below(application.base_path, route, before)


def _files(code: Code, application: Application, folder: str) -> dict[tuple[str, ...], str]:
    """Returns the files below a folder of the source, by their folders below that and their stems."""
    start = paths.child(application.source, folder)
    return {
        (*path.removeprefix(start).split("/")[1:-1], stem): path
        for path in sorted(files_below(code.lookup, start, -1))
        if (stem := application.stem_of(path))
    }


def _app_routes(code: Code, application: Application) -> Iterator[Route]:
    files = _files(code, application, "app")
    for (*folders, stem), path in files.items():
        if any(name.startswith("_") for name in folders):
            continue
        if stem == "page":
            names = [(*folders[:end], name) for end in range(len(folders) + 1) for name in AROUND_PAGES]
            around = [path, *[files[name] for name in names if name in files]]
            yield from _page(code, path, _app_patterns(folders), around, APP_EXPORTS)
        elif stem == "route":
            for method in METHODS:
                if handlers := exported(code, path, method):
                    yield from (Route(path, "", method, one, handlers) for one in _app_patterns(folders))
        elif stem in GENERATED:
            for pattern in _app_patterns([*folders, GENERATED[stem]]):
                yield Route(path, "", "GET", pattern, exported(code, path, "default"))


def _app_patterns(folders: Sequence[str]) -> list[str]:
    """Returns the patterns of a folder. `(..)photo` shows the route `photo` of the level above."""
    segments: list[list[str]] = []
    for name in folders:
        while mark := _INTERCEPTS.match(name):
            segments = {"(.)": segments, "(..)": segments[:-1], "(...)": []}[mark[0]]
            name = name[mark.end() :]
        if not name.startswith("@") and (forms := bracketed(unquote(name))) != [ABSENT]:
            segments.append(forms)
    return patterns_of(segments)


def _page_routes(code: Code, application: Application) -> Iterator[Route]:
    files = _files(code, application, "pages")
    frames = [files[name,] for name in ("_app", "_document") if (name,) in files]
    for (*folders, stem), path in files.items():
        patterns = patterns_of(map(bracketed, folders if stem == "index" else [*folders, stem]))
        if folders[:1] == ["api"]:
            if handlers := exported(code, path, "default"):
                yield from (Route(path, "", urls.ANY, pattern, handlers) for pattern in patterns)
        elif folders or stem not in ("_app", "_document", "_error"):
            yield from _page(code, path, patterns, [path, *frames], PAGES_EXPORTS)


def _page(
    code: Code, path: str, patterns: Sequence[str], around: Sequence[str], exports: Sequence[str]
) -> list[Route]:
    handlers = exported(code, path, "default")
    runs = [one for one in exported_by_all(code, around, *exports) if one not in handlers]
    return [
        Route(path, "", "GET", pattern, handlers, runs=runs, is_page=True) for pattern in patterns if handlers
    ]


def _middleware(code: Code, application: Application) -> list[tuple[tuple[str, ...], Symbol]]:
    """Returns the functions that run before routes, each with how the paths that it matches start."""
    names = [f"{stem}.{extension}" for stem in MIDDLEWARE for extension in application.extensions]
    found = []
    for path in filter(code.lookup.is_file, [paths.child(application.source, name) for name in names]):
        matcher = dict(code.member(Symbol("module", path), "config").entries()).get("matcher", Expression())
        texts = [one.text() or "" for one in matcher.as_list()]
        starts = tuple([re.split(r"/?[:(*{]", text)[0] for text in texts])
        found += [(starts, one) for one in exported(code, path, "default", *MIDDLEWARE)]
    return found
