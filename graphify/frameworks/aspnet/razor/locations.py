"""Where MVC looks for a view or a page by its name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from graphify.languages.dotnet.csharp import projects
from graphify.languages.dotnet.csharp.markup_classes import project_folder
from graphify.model import paths
from graphify.model.lookup import Lookup
from graphify.toolkit.spelling import capitalized

SUFFIX = ".cshtml"
_IN_PROJECT = re.compile(r"(?:Areas/([^/]+)/)?(?:(Views|Pages)/(.*))?", re.IGNORECASE | re.DOTALL)


class Location(NamedTuple):
    """The place of a file in its project, as in `Areas/{area}/{kind}/{rest}`."""

    area: str = ""
    # `views` or `pages`. Empty for a file in neither.
    kind: str = ""
    rest: str = ""

    @property
    def controller(self) -> str:
        """Returns the controller whose views the file lies among."""
        folder = self.rest.partition("/")[0] if self.kind == "views" and "/" in self.rest else ""
        return "" if folder.lower() == "shared" else folder


def in_project(lookup: Lookup, path: str) -> str:
    """Returns a path from the folder of its project. With no project, `Views` or the like starts it."""
    if not projects.home(lookup, path) and (top := re.search(r"(?:^|/)((?:Areas|Views|Pages)/.*)", path)):
        return top[1]
    return path.removeprefix(paths.child(project_folder(lookup, path), ""))


def location_of(lookup: Lookup, path: str) -> Location:
    match = _IN_PROJECT.match(in_project(lookup, path))
    return Location(match[1] or "", (match[2] or "").lower(), match[3] or "") if match else Location()


def in_area(area: str, path: str) -> str:
    return f"Areas/{area}/{path}" if area else path


def nearest(lookup: Lookup, viewer: str, files: Sequence[str]) -> list[str]:
    """Returns the files of the viewer's project, or else of those that it refers to or that refer to it."""
    own = projects.home(lookup, viewer)
    homes = {path: projects.home(lookup, path) for path in files}
    return (
        [path for path in files if homes[path] == own]
        or [path for path in files if projects.provider(lookup, own, path)]
        or [path for path in files if projects.provider(lookup, homes[path], viewer)]
    )


def files_called(lookup: Lookup, name: str) -> list[str]:
    """Returns all the views with the last part of a name. Its first letter may be in either case."""
    last = paths.name(name).removesuffix(SUFFIX)
    spellings = dict.fromkeys([last, capitalized(last), last[:1].lower() + last[1:]])
    return [path for one in spellings for path in lookup.named(one + SUFFIX) if lookup.is_file(path)]


def find(lookup: Lookup, viewer: str, name: str, folders: Sequence[str]) -> list[str]:
    """Returns the view that a name means in the first of a project's folders that has one. A path wins."""
    if name.startswith(("/", "~/")):
        name, folders = name.removeprefix("~"), [""]
    elif name.endswith(SUFFIX) and viewer.endswith(SUFFIX):
        folders = [paths.parent(in_project(lookup, viewer))]
    places = {path: in_project(lookup, path).lower() for path in files_called(lookup, name)}
    for folder in folders:
        wanted = paths.join(folder, name.removesuffix(SUFFIX) + SUFFIX).lower()
        if found := nearest(lookup, viewer, [path for path, place in places.items() if place == wanted]):
            return found
    return []


def shared_folders(area: str) -> list[str]:
    own = [in_area(area, f"{kind}/Shared") for kind in ("Views", "Pages")] if area else []
    return [*own, "Views/Shared", "Pages/Shared"]


def folders_around(lookup: Lookup, view: str) -> list[str]:
    """Returns the folders in which a view's layout and partial views are sought."""
    location, own = location_of(lookup, view), in_project(lookup, view)
    depth = location.rest.count("/") + 1 if location.kind == "pages" else 1
    nearby = list(paths.ancestors(own))[:depth]
    if location.controller:
        nearby.append(in_area(location.area, f"Views/{location.controller}"))
    shared = shared_folders(location.area)
    if location.kind == "pages":
        shared.sort(key=lambda folder: (not folder.startswith("Areas/"), "Views/" in folder))
    return [*nearby, *shared]
