"""Links what the files of a Nuxt application name, and marks the exports that Nuxt calls."""

from graphify.languages.javascript.components.names import LINK
from graphify.languages.javascript.resolution.nuxt import App, app_of
from graphify.model import ids, paths
from graphify.model.code import SourceFile
from graphify.model.links import Links
from graphify.toolkit.web.pages import link_navigation, mark_exports, router_calls

from .options import file_named, page_options

# What the default export of a file is, by the folder that it lies in.
_IN_SOURCE = {
    "layouts": "a Nuxt layout",
    "middleware": "Nuxt middleware",
    "plugins": "a Nuxt plug-in",
    "modules": "a Nuxt module",
}
_IN_SERVER = {"middleware": "server middleware", "plugins": "a server plug-in", "tasks": "a server task"}


def link(file: SourceFile, links: Links) -> None:
    app = app_of(file.lookup, file.path)
    if app is None:
        return
    layer, above = app.layer_of(file.path), set(paths.ancestors(file.path))
    for start, roles in ((layer.source, _IN_SOURCE), (layer.server, _IN_SERVER)):
        for role in [role for folder, role in roles.items() if paths.child(start, folder) in above]:
            mark_exports(file, ["default"], role, links)
    if paths.child(layer.source, "pages") in above:
        _link_options(file, app, links)
    moves = [
        *file.invocations("navigateTo", LINK),
        *router_calls(file, lambda call: call.name == "useRouter"),
    ]
    for call in moves:
        link_navigation(file, "nuxt", call, call.argument(0), links, folder=app.layers[0].root)


def _link_options(file: SourceFile, app: App, links: Links) -> None:
    options = page_options(file.code, file.path)
    line = file.line_of(options.key) or 1
    for kind, folder, names in (
        ("layout", "layouts", options.layouts),
        ("middleware", "middleware", options.middleware),
    ):
        for name in names:
            found = file_named(file.lookup, app, folder, name)
            links.use(
                ids.file_id(file.path), kind, name, line, [file.lookup.file_target(found)] if found else []
            )
