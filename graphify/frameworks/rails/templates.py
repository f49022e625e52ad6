"""Finds views, partials and layouts by name, as Rails does. They need not be of a kind that is read."""

import re

from graphify.languages.ruby.ancestry import ancestors, includers
from graphify.languages.ruby.constants import has_parts, is_anonymous
from graphify.languages.ruby.records import Value
from graphify.model import paths
from graphify.model.code import HOLE
from graphify.model.ids import Target
from graphify.model.lookup import Lookup, derived_table

from .macros import Macro, own_macros
from .names import application_of, class_at, underscore

VIEWS = "app/views/"
_MAX_FITS = 40


def is_view(path: str) -> bool:
    return f"/{VIEWS}" in f"/{path}"


def applies(macro: Macro, action: str) -> bool:
    """Tells whether the `only` and `except` of a macro may let an action through."""
    only = macro.options.get("only")
    return (not only or action in only) and action not in macro.options.get("except", ())


@derived_table(list[str])
def _in_folder(lookup: Lookup, folder: str) -> dict[str, list[str]]:
    """Lists a folder's templates by their names, without locale, format and handler."""
    table: dict[str, list[str]] = {}
    for name in lookup.children(folder):
        if "." in name and lookup.is_file(path := paths.child(folder, name)):
            table.setdefault(name.partition(".")[0], []).append(path)
    return table


def _roots(lookup: Lookup, path: str) -> list[str]:
    """Returns the folders of views: that of a file's own application, and then those of any others."""
    others = [f"{one}/" for one in lookup.named("views") if f"/{one}/".endswith(f"/{VIEWS}")]
    return list(dict.fromkeys([application_of(path) + VIEWS, *others]))


def _at(lookup: Lookup, path: str, name: str) -> list[Target]:
    folder, _, last = name.strip("/").rpartition("/")
    stem, _, ending = last.partition(".")
    for root in _roots(lookup, path) if HOLE not in folder else ():
        where, stems = ((root + folder).rstrip("/"),), [stem]
        if not lookup.is_folder(where[0]):
            continue
        if HOLE in stem:
            pattern = re.compile(
                re.escape(stem.partition(HOLE)[0]) + ".*" + re.escape(stem.rpartition(HOLE)[2])
            )
            stems = list(filter(pattern.fullmatch, lookup.derived_keys(_in_folder, where)))[:_MAX_FITS]
        found = [one for each in stems for one in lookup.derived(_in_folder, where, each) or ()]
        if found:
            of_format = [one for one in found if ending and f".{ending}" in paths.name(one)]
            return list(map(lookup.file_target, of_format or found))
    return []


def folder_of(lookup: Lookup, controller: str) -> str:
    """Returns the folder of views that a controller or a mailer is named after."""
    return underscore(lookup, controller).removesuffix("_controller")


def _lineage(lookup: Lookup, controller: str) -> list[str]:
    names = [one.name for one in ancestors(lookup, Value(controller))] if controller else []
    return [name for name in names if not is_anonymous(name) and has_parts(lookup, name)]


def find(lookup: Lookup, path: str, controller: str, name: str, is_partial: bool = False) -> list[Target]:
    """Returns the templates, of all formats, that a name means in a file which runs for a controller."""
    folder, slash, last = name.rpartition("/")
    last = "_" * is_partial + last
    if slash:
        return _at(lookup, path, f"{folder}/{last}")
    folders = [folder_of(lookup, one) for one in _lineage(lookup, controller)]
    if is_view(path):
        folders.insert(0, paths.parent(path).rpartition(VIEWS)[2])
    found = next(filter(None, (_at(lookup, path, f"{one}/{last}") for one in folders)), [])
    if found or not controller or controller.endswith(("Controller", "Mailer")):
        return found
    # In a concern, it is each controller's own.
    users = [folder_of(lookup, one.name) for one in includers(lookup, Value(controller))[:_MAX_FITS]]
    return [target for one in users for target in _at(lookup, path, f"{one}/{last}")]


def layout_named(lookup: Lookup, path: str, name: str) -> list[Target]:
    return _at(lookup, path, name if name.startswith("layouts/") else f"layouts/{name}")


def layouts(lookup: Lookup, path: str, controller: str, action: str) -> list[Target]:
    """Returns the layouts that an action may have by default. If code chooses, that is any of them."""
    if Value("ActionController::API") in ancestors(lookup, Value(controller)):
        return []
    for owner in _lineage(lookup, controller):
        for macro in own_macros(lookup, owner, "layout")[-1:]:
            if applies(macro, action):
                name = next(iter(macro.arguments), HOLE)
                named = [] if name == "false" else layout_named(lookup, path, name)
                return named if named or name == "false" else layout_named(lookup, path, HOLE)
        if found := layout_named(lookup, path, folder_of(lookup, owner)):
            return found
    return []


def controller_of(lookup: Lookup, path: str) -> str:
    """Returns the controller or the mailer that a view's folder is named after, or else the application's."""
    folder = paths.parent(path).rpartition(VIEWS)[2] if is_view(path) else ""
    if folder == "layouts":
        folder = paths.name(path).partition(".")[0]
    for one in filter(None, (folder, *paths.ancestors(folder))):
        if found := class_at(lookup, f"{one}_controller"):
            return found
        if (found := class_at(lookup, one)) and is_mailer(lookup, found):
            return found
    return class_at(lookup, "application_controller")


def is_mailer(lookup: Lookup, name: str) -> bool:
    return Value("ActionMailer::Base") in ancestors(lookup, Value(name))
