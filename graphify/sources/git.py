"""Runs git. Every git process starts with the words of `git_command`."""

import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from graphify.model import paths
from graphify.model.errors import GraphifyError
from graphify.sources.process import environment, find_program, run_process

_TIMEOUT: ContextVar[float | None] = ContextVar("timeout", default=None)


class GitMissing(GraphifyError):
    def __init__(self) -> None:
        super().__init__("git is not on the PATH; install it")


class GitFailed(GraphifyError):
    def __init__(self, command: str, status: int, stderr: str) -> None:
        lines = stderr.strip().splitlines()
        cause = next((line for line in lines if line.startswith(("fatal:", "error:"))), None)
        # Git's remedy for a folder that another user owns stands on a later line.
        if cause and (remedy := next((line for line in lines if "--add safe.directory" in line), None)):
            cause += f"; if you trust its owner, run `{remedy.strip()}`"
        super().__init__(f"git {command} failed: {cause or ' '.join(lines) or f'exit status {status}'}")
        self.status = status


@contextmanager
def timeout(seconds: float) -> Iterator[None]:
    """Limits the time of each git command that is run inside the `with`."""
    token = _TIMEOUT.set(seconds)
    try:
        yield
    finally:
        _TIMEOUT.reset(token)


def git_command(folder: str) -> list[str]:
    """Returns the words that start git in `folder`."""
    # Without this, Git for Windows passes over what lies deeper than 260 characters.
    long_paths = ["-c", "core.longpaths=true"] if sys.platform == "win32" else []
    try:
        return [find_program("git"), *long_paths, "-C", folder]
    except FileNotFoundError:
        raise GitMissing from None


def git(folder: str, *arguments: str | bytes, feed: bytes = b"") -> bytes:
    """Returns the output of a git command run in `folder`. Any exit status but 0 raises `GitFailed`."""
    command, name = [*git_command(folder), *arguments], os.fsdecode(arguments[0])
    env = {**environment(), "LC_ALL": "C"}
    try:
        if (seconds := _TIMEOUT.get()) is None:
            # Git stays in our process group, so that whatever ends us ends it too.
            done = subprocess.run(command, input=feed, capture_output=True, env=env)
            status, stdout, stderr = done.returncode, done.stdout, done.stderr.decode(errors="replace")
        else:
            outcome = run_process(command, seconds, feed=feed, env=env)
            if outcome.status is None:
                raise GraphifyError(f"git {name} {outcome.failure()}; find what holds it up")
            status, stdout, stderr = outcome.status, outcome.stdout, outcome.stderr
    except (FileNotFoundError, PermissionError):
        raise GitMissing from None
    if status:
        raise GitFailed(name, status, stderr)
    return stdout


def ask(folder: str, *arguments: str | bytes, feed: bytes = b"") -> bytes | None:
    """Runs a git command whose exit status 1 means "no", and returns None for that answer."""
    try:
        return git(folder, *arguments, feed=feed)
    except GitFailed as failure:
        if failure.status != 1:
            raise
        return None


def commit_id(folder: str, revision: str) -> str | None:
    """Returns the commit that a revision names, or None, as for HEAD before the first commit."""
    found = ask(folder, "rev-parse", "--quiet", "--verify", "--end-of-options", revision + "^{commit}")
    return found.decode().strip() if found else None


def check_ignore(folder: str, listed: Iterable[str], *options: str) -> set[str]:
    """Returns those of the paths below `folder` that git ignores."""
    # Without the `./`, git would read a leading colon as pathspec magic.
    feed = b"".join(b"./" + paths.encode(path) + b"\0" for path in listed)
    answer = feed and ask(folder, "check-ignore", *options, "-z", "--stdin", feed=feed)
    return {path.removeprefix("./") for path in paths.decode(answer or b"").split("\0")[:-1]}
