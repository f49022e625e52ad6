"""Where a graph came from, and when two graphs may be compared."""

import json
from typing import Any, Literal

from msgspec import Struct

from graphify.model import ids
from graphify.model.errors import GraphifyError
from graphify.model.settings import Settings
from graphify.model.version import VERSION
from graphify.sources.git import git
from graphify.sources.root import Root

Policy = Literal["same-root", "git-worktree", "project-id", "explicit-root-equivalence"]


class Provenance(Struct, frozen=True):
    """Where and how a graph was scanned. Comparing uses this and not the disk, where the root may be gone."""

    root: str
    # The root's path below the git top level.
    root_prefix: str
    git_common_dir: str | None
    # The commit that was scanned, or that the working tree stood on.
    revision: str | None
    # Whether the working tree differed from that commit. None where git was not asked.
    dirty: bool | None
    scope: dict[str, Any]
    version: str
    project_id: str | None = None


def provenance_of(root: Root, settings: Settings, commit: str | None) -> Provenance:
    """Returns the provenance of a commit's graph, or with no commit that of the working tree's."""
    repository = root.repository
    return Provenance(
        root=ids.source_file(root.path),
        root_prefix=ids.source_file(repository.prefix) if repository else "",
        git_common_dir=ids.source_file(repository.common_dir) if repository else None,
        revision=commit or root.head(),
        dirty=False if commit else None,
        scope=settings.scope(),
        version=VERSION,
        project_id=settings.project_id,
    )


def is_dirty(root: Root) -> bool:
    """Tells whether a file below the root is changed, or is neither tracked nor ignored."""
    return bool(git(root.path, "status", "--porcelain", "--untracked-files=normal", "--", "."))


def comparison_policy(base: Provenance, current: Provenance, allow_root_relocation: bool = False) -> Policy:
    """Returns why the two may be compared. Raises `GraphifyError` if they may not."""
    if differences := _scope_differences(base.scope, current.scope):
        raise GraphifyError(
            f"the two graphs have different scopes: {'; '.join(differences)}; "
            "scan both under the same settings"
        )
    if base.root == current.root:
        return "same-root"
    if base.root_prefix == current.root_prefix:
        if base.git_common_dir and base.git_common_dir == current.git_common_dir:
            return "git-worktree"
        if base.project_id and base.project_id == current.project_id:
            return "project-id"
    if allow_root_relocation:
        return "explicit-root-equivalence"
    raise GraphifyError(
        f"the roots {base.root} and {current.root} {_why_unrelated(base, current)}; "
        "if they are the same project, pass --allow-root-relocation"
    )


def _why_unrelated(base: Provenance, current: Provenance) -> str:
    if base.root_prefix != current.root_prefix:
        one, other = (repr(side.root_prefix or ".") for side in (base, current))
        return f"lie at different paths below their top levels, {one} and {other}"
    if base.project_id and current.project_id:
        return f"have different project_id settings, {base.project_id!r} and {current.project_id!r}"
    return "are not worktrees of one repository and share no project_id setting"


def _scope_differences(base: dict[str, Any], current: dict[str, Any]) -> list[str]:
    # A release that did not know a setting scanned as its default does.
    one, other = ({**Settings().scope(), **scope} for scope in (base, current))
    return [
        f"{name} is {json.dumps(one.get(name))} in the base and {json.dumps(other.get(name))} now"
        for name in sorted(one.keys() | other.keys())
        if one.get(name) != other.get(name)
    ]
