"""Finds the folders in which a project's applications, blueprints and environments look for templates."""

from msgspec import Struct

from graphify.frameworks.jinja import FRAMEWORK, LOADERS
from graphify.model import paths
from graphify.model.code import Code, Invocation
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.web.templates import Finder, SearchPath, folders_meant, nearness

_APPLICATIONS = ("Flask", "Quart")
# The templates of Flask-Admin, Bootstrap-Flask and Flask-Security that projects override or build on.
_SUPPLIED = r"admin/(master|lib|model/|file/)|bootstrap\d?/|security/"


class Loader(Struct, array_like=True, frozen=True):
    # One of `LOADERS`.
    kind: str
    # The folder of the file that makes it.
    home: str
    folder: str


def is_jinjas(call: Invocation) -> bool:
    """Tells whether a call is one of Jinja's, or of a library that renders with it."""
    return any(call.is_of(package, call.name) for package in (*FRAMEWORK.packages, "flask_themes2"))


def all_loaders(lookup: Lookup) -> list[Loader]:
    return lookup.derived(_loaders, (), "") or []


def finder_for(lookup: Lookup, path: str) -> Finder:
    """Searches the nearest application or environment first, and then the blueprints and the other ones."""
    loaders = sorted(all_loaders(lookup), key=lambda one: _rank(one, path))
    homes = list(dict.fromkeys([one.home for one in loaders if one.kind in _APPLICATIONS]))
    own = [one.folder for one in loaders if one.kind not in _APPLICATIONS or one.home == homes[0]]
    home = homes[0] if len(homes) > 1 else ""
    return Finder(lookup, path, SearchPath(tuple(dict.fromkeys(own)), home), _SUPPLIED)


def _rank(loader: Loader, path: str) -> tuple[bool, bool, int, int]:
    is_blueprint, is_around = loader.kind == "Blueprint", loader.folder in paths.ancestors(path)
    return is_blueprint, not is_around, -nearness(loader.home, path), len(loader.home)


@derived_table(list[Loader])
def _loaders(lookup: Lookup) -> dict[str, list[Loader]]:
    code = lookup.code("python")
    found = [
        Loader(name, paths.parent(call.path), folder)
        for name in LOADERS
        for call in code.invocations(name)
        if is_jinjas(call)
        for folder in _folders(code, call, name)
    ]
    return {"": list(dict.fromkeys(found))}


def _folders(code: Code, call: Invocation, name: str) -> list[str]:
    if name in ("Jinja2Templates", "FileSystemLoader"):
        given = call.argument(0, "directory" if name == "Jinja2Templates" else "searchpath")
        return folders_meant(code.lookup, given, call.path)
    if name == "PackageLoader":
        package, keyword, given = (
            call.argument(0, "package_name"),
            "package_path",
            call.argument(1, "package_path"),
        )
    else:
        package, keyword = call.argument(int(name == "Blueprint"), "import_name"), "template_folder"
        given = call.argument(None, keyword)
    root = code.folder_of(package.text() or "", call.path) or paths.parent(call.path)
    if relative := given.text():
        return [paths.join(root, relative)]
    if keyword in call.keywords or name == "Blueprint":
        return folders_meant(code.lookup, given, call.path)
    return [paths.child(root, "templates")]
