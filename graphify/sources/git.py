"""The one place that runs git."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from graphify.model.errors import GraphifyError

# Git sets these for its hooks. Inherited, they would point a command at another tree or index.
_INHERITED = frozenset(
    {
        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
        "GIT_COMMON_DIR",
        "GIT_DIR",
        "GIT_GRAFT_FILE",
        "GIT_IMPLICIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_INTERNAL_SUPER_PREFIX",
        "GIT_NAMESPACE",
        "GIT_OBJECT_DIRECTORY",
        "GIT_PREFIX",
        "GIT_QUARANTINE_PATH",
        "GIT_SHALLOW_FILE",
        "GIT_WORK_TREE",
    }
)

_CEILING: ContextVar[float | None] = ContextVar("ceiling", default=None)


class GitMissing(GraphifyError):
    pass


class GitFailed(GraphifyError):
    def __init__(self, command: str, status: int, complaint: bytes) -> None:
        lines = complaint.decode(errors="replace").strip().splitlines()
        cause = next((line for line in lines if line.startswith(("fatal:", "error:"))), None)
        super().__init__(f"git {command} failed: {cause or ' '.join(lines) or f'exit status {status}'}")
        self.status = status


def environment() -> dict[str, str]:
    """For git and for what we start from its hooks. Nothing run in it locks or refreshes the index."""
    kept = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    return {**kept, "GIT_OPTIONAL_LOCKS": "0"}


@contextmanager
def ceiling(seconds: float) -> Iterator[None]:
    """Inside it, a git command that takes longer is ended."""
    token = _CEILING.set(seconds)
    try:
        yield
    finally:
        _CEILING.reset(token)


def git(folder: str, *arguments: str | bytes, feed: bytes = b"") -> bytes:
    """The output of a git command run in `folder`. Any exit status but 0 raises `GitFailed`."""
    started = time.monotonic()
    try:
        done = subprocess.run(
            ["git", "-C", folder, *arguments],
            input=feed,
            capture_output=True,
            env={**environment(), "LC_ALL": "C"},
            check=False,
            timeout=_CEILING.get(),
        )
    except subprocess.TimeoutExpired as late:
        after = f"its ceiling of {late.timeout:g} s, after {time.monotonic() - started:.1f} s"
        raise GraphifyError(
            f"git {os.fsdecode(arguments[0])} was stopped at {after}; find what holds it up"
        ) from None
    except (FileNotFoundError, PermissionError):
        raise GitMissing("git is not on the PATH; install it") from None
    if done.returncode:
        raise GitFailed(os.fsdecode(arguments[0]), done.returncode, done.stderr)
    return done.stdout


def ask(folder: str, *arguments: str | bytes, feed: bytes = b"") -> bytes | None:
    """Like `git`, for the commands whose exit status 1 means "no". That gives None."""
    try:
        return git(folder, *arguments, feed=feed)
    except GitFailed as failure:
        if failure.status != 1:
            raise
        return None


def commit_id(folder: str, revision: str) -> str | None:
    """The commit that a revision names. None if there is none, as for HEAD before the first commit."""
    found = ask(folder, "rev-parse", "--quiet", "--verify", "--end-of-options", revision + "^{commit}")
    return found.decode().strip() if found else None
