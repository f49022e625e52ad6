"""Turns the paths that solutions and projects write into paths of the repository."""

from fnmatch import fnmatchcase

from graphify.languages.dotnet.records import PROJECTS
from graphify.model import paths
from graphify.model.lookup import Lookup

# Stands for the scan root in MSBuild's absolute paths: where the root really is must not matter.
_ROOT_MARK = "\x02"
ROOT = f"/{_ROOT_MARK}"


def absolute(path: str) -> str:
    return f"{ROOT}/{path}" if path else ROOT


def locate(folder: str, written: str) -> str | None:
    """Returns the repository path of one that is written in a folder. A URL or outside path gives None."""
    written = written.replace("\\", "/")
    if written == ROOT or written.startswith(f"{ROOT}/"):
        folder, written = "", written[len(ROOT) :].lstrip("/")
    if written.startswith("/") or ":" in written or _ROOT_MARK in written or "\0" in written:
        return None
    return paths.join(folder, written)


def file_above(lookup: Lookup, folder: str, name: str) -> str | None:
    """Returns the nearest file of that name, in the folder or above it."""
    if paths.leaves_root(folder):
        return None
    candidates = (paths.child(each, name) for each in (folder, *paths.ancestors(folder)))
    return next(filter(lookup.is_file, candidates), None)


def project_at(lookup: Lookup, path: str) -> str:
    """Returns `path`, or the one project that differs from it in case alone, which Windows would open."""
    if paths.leaves_root(path) or lookup.is_file(path):
        return path
    nothing: dict[str, list[str]] = {}
    alike = lookup.memo(_projects_by_lower_case, fallback=nothing).get(path.lower(), [])
    return alike[0] if len(alike) == 1 else path


def is_wildcard(path: str) -> bool:
    return "*" in path or "?" in path


def matches(pattern: str, path: str) -> bool:
    """Tells whether the path fits the pattern, whatever its case. `**` stands for any number of folders."""
    names = path.lower().split("/")
    reached = {0}
    for part in pattern.lower().replace("[", "[[]").split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
        if not reached:
            return False
    return len(names) in reached


def _projects_by_lower_case(lookup: Lookup) -> dict[str, list[str]]:
    projects: dict[str, list[str]] = {}
    for path in lookup.declarers(PROJECTS):
        projects.setdefault(path.lower(), []).append(path)
    return projects
