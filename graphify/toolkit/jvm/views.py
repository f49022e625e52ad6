"""Finds views by name as Spring's resolvers do, and the routes that links and redirects lead to."""

from functools import partial

from graphify.model import ids, paths, urls
from graphify.model.code import HOLE
from graphify.model.links import Links, Relation
from graphify.model.lookup import Lookup
from graphify.toolkit.web import routes
from graphify.toolkit.web.templates import Finder, SearchPath

from .modules import module_of, runs_with

_FOLDERS = (
    "resources/templates",
    *(f"webapp/WEB-INF/{name}" for name in ("templates", "views", "view", "jsp", "pages")),
)
_SUFFIXES = (".html", ".jsp", ".ftlh", ".ftl", ".mustache", ".jte", ".tpl", ".vm")
# The views that Spring Boot has of its own.
_SUPPLIED = r"error\.html$"


def link_view(lookup: Lookup, path: str, source: str, name: str, line: int, links: Links) -> list[str]:
    """Links a use of a view's name, such as `owners/form`, in the file at `path`. Returns its files."""
    name = name.strip().lstrip("/")
    if not name.strip(f"/{HOLE}"):
        return []
    if not name.endswith(_SUFFIXES):
        name += next((one for one in _SUFFIXES if lookup.named(paths.name(name) + one)), _SUFFIXES[0])
    folders = tuple([f"{module_of(path)}src/main/{folder}" for folder in _FOLDERS])
    found = Links()
    # The finder takes a template that names itself to mean another, which holds for Django only.
    targets = Finder(lookup, f"{path}/", SearchPath(folders), _SUPPLIED).link(source, [name], line, found)
    # The use goes by the name less its suffix, which is not known once the file is gone.
    for use in found.uses:
        is_sure = any(edge in found.extracted for edge in found.sites)
        shown = use.name.rpartition(".")[0]
        links.use(source, "view", shown, line, targets, inferred=not is_sure, doubt=use.doubt)
    return [ids.path_of(target.id) for target in targets]


def link_path(
    lookup: Lookup,
    path: str,
    source: str,
    request: tuple[str, str],
    line: int,
    relation: Relation,
    links: Links,
    keeps_unmatched: bool = True,
) -> None:
    """Links a method and a URL that starts with a slash to the routes of the file's own application."""
    method, url = request
    asked = urls.path_of(url) if url.startswith("/") and not url.startswith("//") else None
    if asked is None or (HOLE in asked and not asked.strip(f"/{HOLE}")):
        return
    # What is added to a whole path is a query.
    tried = (asked,) if asked.rstrip(HOLE).endswith("/") else (asked, asked.rstrip(HOLE))
    counts = partial(runs_with, lookup, path)
    targets = next(filter(None, (routes.requested(lookup, method, one, counts) for one in tried)), [])
    if targets or keeps_unmatched:
        links.use(source, "route", urls.label(method, asked), line, targets, relation, len(targets) > 1)
