"""Finds the scan root, and the repository around it."""

import os
from typing import NamedTuple

from graphify.model import paths
from graphify.model.errors import GraphifyError
from graphify.sources.git import GitFailed, GitMissing, check_ignore, commit_id, git

OUTPUT = ".graphify"


class Repository(NamedTuple):
    """Where a git repository keeps its working tree, that tree's own state, and what all worktrees share."""

    top: str
    git_dir: str
    common_dir: str
    # The scan root's path below `top`.
    prefix: str


class Root(NamedTuple):
    """The folder that is scanned."""

    # Absolute, with no symbolic links.
    path: str
    repository: Repository | None

    @property
    def output(self) -> str:
        return os.path.join(self.path, OUTPUT)

    @property
    def cache(self) -> str:
        if self.repository:
            return os.path.join(self.repository.common_dir, "graphify", "cache")
        return os.path.join(self.output, "cache")

    def head(self) -> str | None:
        return commit_id(self.path, "HEAD") if self.repository else None

    def relative(self, path: str) -> str | None:
        """Converts a path of the operating system to a path below the root, or None if it lies outside."""
        folder, name = os.path.split(os.path.abspath(path))
        for candidate in (os.path.join(os.path.realpath(folder), name), os.path.realpath(path)):
            if candidate == self.path:
                return ""
            if candidate.startswith(start := os.path.join(self.path, "")):
                return paths.decode(os.fsencode(candidate[len(start) :].replace(os.sep, "/")))
        return None


def find_root(folder: str | os.PathLike[str] | None = None) -> Root:
    """Returns `folder` as a root. The default is the git top level, or outside git the current folder."""
    try:
        start = os.path.realpath(os.getcwd() if folder is None else folder)
    except FileNotFoundError:
        raise GraphifyError("the current folder no longer exists; change to one that does") from None
    if not os.path.isdir(start):
        raise GraphifyError(f"{start} is not a folder; give the root of the project")
    repository = _repository_around(start)
    if repository and folder is None:
        return Root(repository.top, repository._replace(prefix=""))
    # A folder that git ignores, such as an unpacked library, is scanned as if it were outside git.
    if repository and repository.prefix and check_ignore(repository.top, [repository.prefix]):
        return Root(start, None)
    return Root(start, repository)


def _repository_around(folder: str) -> Repository | None:
    options = ("--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-prefix")
    try:
        answers = git(folder, "rev-parse", *options).split(b"\n")[:-1]
    except GitMissing:
        # Only git knows what is tracked, so a graph built without it would differ from the hook's.
        if os.path.lexists(os.path.join(folder, ".git")):
            raise
        return None
    except GitFailed as failure:
        if "not a git repository (or any" in str(failure):
            return None
        if "work tree" in str(failure):
            raise GraphifyError(
                f"{folder} is a bare repository or a .git folder, with no files to scan; use a checkout"
            ) from None
        raise
    if len(answers) != len(options):  # A path holds a newline.
        answers = [git(folder, "rev-parse", option)[:-1] for option in options]
    top, git_dir, common = (os.path.realpath(os.path.join(folder, os.fsdecode(path))) for path in answers[:3])
    return Repository(top, git_dir, common, paths.decode(answers[3]).rstrip("/"))
