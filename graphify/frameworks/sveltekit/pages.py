"""Marks the exports that SvelteKit calls, and links `<a>`, `goto` and `redirect` to their pages."""

import re

from graphify.languages.javascript.components.names import LINK
from graphify.model import paths
from graphify.model.code import SourceFile
from graphify.model.links import Links
from graphify.toolkit.web.pages import METHODS, link_navigation, mark_exports

from .routes import applications, form_actions, kind_of

_HOOKS = ("handle", "handleFetch", "handleError", "handleValidationError", "init", "reroute", "transport")


def link(file: SourceFile, links: Links) -> None:
    found = (file.lookup.derived(applications, (), one) for one in paths.ancestors(file.path))
    application = next(filter(None, found), None)
    if application is None:
        return
    inside = file.path.removeprefix(paths.child(application.source, ""))
    if kind_of(file.path) and application.routes in paths.ancestors(file.path):
        mark_exports(file, ("load", "entries", "fallback", *METHODS), "part of a SvelteKit route", links)
        for action in [one for one in form_actions(file.code, file.path) if one.path == file.path]:
            links.entry_point(action.targets[0].id, "a SvelteKit form action")
    elif re.fullmatch(r"hooks(\.server|\.client)?(/index)?\.[jt]s", inside):
        mark_exports(file, _HOOKS, "a SvelteKit hook", links)
    elif paths.parent(inside) == "params":
        mark_exports(file, ["match"], "a SvelteKit parameter matcher", links)
    for call in file.invocations("goto", "redirect", LINK):
        if call.name == LINK or call.is_of("$app/navigation") or call.is_of("@sveltejs/kit"):
            destination = call.argument(int(call.name == "redirect"))
            link_navigation(file, "sveltekit", call, destination, links, folder=application.root)
