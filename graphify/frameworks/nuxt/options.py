"""Reads what a page says of itself, and finds the layouts and middleware that it names."""

import re
from typing import NamedTuple

from graphify.languages.javascript.resolution.nuxt import App
from graphify.model import paths
from graphify.model.code import UNKNOWN, Code, Expression, Symbol
from graphify.model.lookup import Lookup
from graphify.toolkit.spelling import capitalized

SUFFIXES = (".vue", ".ts", ".js", ".tsx", ".jsx", ".mjs")


class PageOptions(NamedTuple):
    layouts: list[str]
    middleware: list[str]
    name: str
    path: str
    # The `Invocation.key` of the call that holds them.
    key: str


def page_options(code: Code, path: str) -> PageOptions:
    """Returns what `definePageMeta` is passed or, as in Nuxt 2, the options of the component."""
    if calls := code.invocations("definePageMeta", path):
        parts = dict(calls[0].argument(0).entries())
        name, written = (parts.get(key, UNKNOWN).text() or "" for key in ("name", "path"))
    else:
        component = code.member(Symbol("module", path), "default")
        calls, name, written = component.invocations(), "", ""
        parts = dict((calls[0].argument(0) if calls else component).entries())
    layouts, middleware = (_names(parts.get(key, UNKNOWN)) for key in ("layout", "middleware"))
    return PageOptions(layouts, middleware, name, written, calls[0].key if calls else "")


def _names(written: Expression) -> list[str]:
    return [name for one in written.as_list() if (name := one.text())]


def file_named(lookup: Lookup, app: App, folder: str, name: str) -> str:
    """Returns the file of a layout or of middleware. `myGuard.ts` goes by `my-guard`."""
    camel = re.sub(r"-(\w)", lambda found: found[1].upper(), name)
    stems = dict.fromkeys([name, camel, capitalized(camel), f"{name}/index"])
    folders = [paths.child(layer.source, folder) for layer in app.layers]
    options = [f"{one}/{stem}{suffix}" for one in folders for stem in stems for suffix in SUFFIXES[:3]]
    return next(filter(lookup.is_file, options), "")
