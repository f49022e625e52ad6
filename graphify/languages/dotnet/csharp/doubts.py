"""Tells which placeholders a source generator, a package or an SDK may account for."""

from graphify.languages.dotnet.evaluation import dependencies
from graphify.model import ids, paths
from graphify.model.lookup import Lookup

from . import projects
from .markup_classes import CSharpIndex
from .records import EXTENSIONS


def may_exist(lookup: Lookup, placeholder: str) -> bool:
    """Tells whether a type or member that no source declares may be there when the project is compiled."""
    home, name = ids.path_of(placeholder), ids.qualified_name(placeholder)
    if not name or not lookup.is_file(home):
        return False
    if paths.suffix(home) == ".csproj":
        return lookup.memo(_may_gain_types, home, fallback=True)
    index, (holder, _, member) = CSharpIndex(lookup), name.partition("(")[0].rpartition(".")
    # A member of an `extension` block can be called as a static method of the class around it too.
    if index.members(home, EXTENSIONS, member):
        return True
    # A generator can add members only to a partial type.
    owner = index.type(home, holder)
    return owner is None or "partial" in owner.flags


def _may_gain_types(lookup: Lookup, project: str) -> bool:
    """Tells whether a project, or one that it refers to, compiles more than its C# sources."""
    return any(
        paths.suffix(each) != ".csproj"
        or not projects.project(lookup, each).is_plain
        or any(dependency.kind == "package" for dependency in dependencies(lookup, each))
        for each in projects.closure(lookup, project)
    )
