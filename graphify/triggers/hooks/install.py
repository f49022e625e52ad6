"""Installs and uninstalls the hooks. Git's configuration is never changed."""

import os
import sys
from pathlib import Path

from graphify.model.errors import GraphifyError
from graphify.sources.root import Root
from graphify.store import folder
from graphify.triggers.hooks import script
from graphify.triggers.hooks.placement import hooks_folder, is_private, places
from graphify.triggers.hooks.state import HOOKS, Installation, Mailbox, repository_of

# Where pre-commit and lefthook move a hook that is in their way.
_MOVED = ("", ".legacy", ".old")


def shipped_shim() -> bytes:
    """A wheel has it inside the package, and a checkout beside it."""
    package = Path(__file__).parents[2]
    for home in (package, package.parent):
        if shim := folder.read(str(home / "hooks" / "graphify-hook.sh")):
            return shim.replace(b"\r\n", b"\n")
    raise GraphifyError("this copy of graphify lacks graphify-hook.sh; install the package again")


def install(root: Root) -> None:
    """Does what can be done without editing a file that others share. `hook_health` tells what is left."""
    repository = repository_of(root)
    hooks = hooks_folder(repository)
    if os.path.exists(hooks) and not os.path.isdir(hooks):
        raise GraphifyError(f"git runs no hooks here, as {hooks} is not a folder; see core.hooksPath")
    installation = Installation(repository)
    python = Path(sys.executable).as_posix()
    installation.write(shipped_shim(), python, [*installation.roots(), repository.prefix])
    for place in places(repository):
        if place.is_ours_to_edit:
            os.makedirs(hooks, exist_ok=True)
            script.add(place.file, place.lines[0])
    Mailbox(repository).settle(None)


def uninstall(root: Root) -> list[str]:
    """At the top level, for every root. Returns the roots that the hooks still serve."""
    repository = repository_of(root)
    installation = Installation(repository)
    left = [prefix for prefix in installation.roots() if repository.prefix not in ("", prefix)]
    if left:
        installation.set_roots(left)
        return left
    for hooks in {hooks_folder(repository), os.path.realpath(os.path.join(repository.common_dir, "hooks"))}:
        if is_private(repository, hooks):
            for name in (hook + suffix for hook in HOOKS for suffix in _MOVED):
                script.remove(os.path.join(hooks, name))
            script.clear_aside(hooks)
    mailbox = Mailbox(repository)
    mailbox.settle(None)
    folder.remove(mailbox.request)
    installation.remove()
    return []
