"""Serves the requests that the shim leaves. Every hook starts a worker, and all but one leave at once."""

import math
import os
import signal
import sys
import time

from graphify.model import paths
from graphify.model.errors import GraphifyError
from graphify.model.settings import Settings
from graphify.sources.root import OUTPUT, Repository
from graphify.sources.settings import load_settings
from graphify.store import folder
from graphify.store.lock import Lock
from graphify.triggers.hooks import background, log
from graphify.triggers.hooks.state import Installation, Mailbox, is_rebasing

_REBASE_POLL_SECONDS = 0.1


def work(repository: Repository) -> None:
    background.detach()
    signal.signal(signal.SIGTERM, _stop)
    mailbox = Mailbox(repository)
    lock = Lock(mailbox.worker_lock)
    # A request is noted before its worker tries the lock, and looked for after each release: none is lost.
    while mailbox.has_request() and lock.try_acquire():
        with lock, Lock(mailbox.busy_lock).acquire(math.inf):
            if mailbox.has_request():
                _serve(repository, mailbox)


def _stop(number: int, frame: object) -> None:
    raise SystemExit(128 + number)


def _serve(repository: Repository, mailbox: Mailbox) -> None:
    mailbox.take()
    if not _outwait_rebase(repository):
        folder.remove(mailbox.taken)  # The end of the rebase will ask again.
        return
    hook = mailbox.take()
    failures = [
        f"{prefix}: {failure}" if prefix else failure
        for prefix, path in _roots(repository).items()
        if (failure := _update(path, hook))
    ]
    mailbox.settle("; ".join(failures))


def _roots(repository: Repository) -> dict[str, str]:
    """Those that this checkout has. A branch may lack one, or have a link to somewhere else in its place."""
    found = {}
    for prefix in Installation(repository).roots():
        path = os.path.normpath(os.path.join(repository.top, os.fsdecode(paths.encode(prefix))))
        if os.path.isdir(path) and os.path.realpath(path) == path:
            found[prefix] = path
    return found


def _outwait_rebase(repository: Repository) -> bool:
    """No hook runs after a rebase is over: `post-rewrite` comes just before, or not at all."""
    if is_rebasing(repository):
        deadline = time.monotonic() + max(map(_patience, _roots(repository).values()), default=0)
        while is_rebasing(repository):
            if time.monotonic() > deadline:
                return False
            time.sleep(_REBASE_POLL_SECONDS)
    return True


def _patience(root: str) -> int:
    try:
        return load_settings(root).hook_timeout_seconds
    except GraphifyError:  # The update will report it, if it is more than a conflict of the moment.
        return Settings().hook_timeout_seconds


def _update(root: str, hook: str) -> str | None:
    """Gives the reason if it failed."""
    limit = _patience(root)
    command = [sys.executable, "-P", "-m", "graphify.triggers.hooks.update", root, hook]
    status, said = background.run(command, limit)
    if status is None:
        said += f"stopped at the time limit of {limit} s; "
        said += "run `graphify update`, or raise hook_timeout_seconds"
    elif status < 0:
        said += f"the update was ended by signal {-status}"
    elif status and not said.strip():
        said = f"the update ended with status {status}"
    failure = None if status == 0 else said.strip().splitlines()[-1]
    try:
        if os.path.isdir(root):
            log.append(os.path.join(root, OUTPUT), hook, said)
    except (GraphifyError, OSError) as error:
        return failure or f"cannot write {log.NAME}: {error}"
    return failure
