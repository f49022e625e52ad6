"""Hands a command to a running watcher. A process that gets its answer here imports nothing else.

The two talk through a Unix socket in Linux's abstract namespace, which leaves no file behind. Each checks
that the other is the same user. A message is one `marshal` value, and ends when its sender stops writing.
"""

import marshal
import os
import sys

# What the watcher sends first, to say that it has begun.
BEGUN = b"."

_SWITCH = "GRAPHIFY_NO_WATCHER"
_STATE_FILE = ".graphify/watch.json"
# A watcher that takes longer is stopped, or busy with a large update.
_BEGIN_SECONDS, _ANSWER_SECONDS = 0.5, 10.0
# The starts of the variables that decide what is visible, which plug-ins are found, and what is printed.
_VARIABLES = (
    "GIT_CONFIG",
    "GIT_CEILING",
    "GIT_DISCOVERY",
    "GRAPHIFY_DEBUG",
    "HOME",
    "PYTHONPATH",
    "XDG_CONFIG_HOME",
)

# An exit status, and each piece of output with its descriptor: 1 or 2.
Answer = tuple[int, list[tuple[int, str]]]


def ask_watcher(words: list[str], trigger: str = "") -> Answer | None:
    """Returns a watcher's answer to a command line, or None if the caller has to run it itself."""
    if sys.platform != "linux" or os.environ.get(_SWITCH, "") not in ("", "0"):
        return None
    try:
        root = _watched_root(words)
        return _exchange(address_of(root), (identity(), os.getcwd(), words, trigger)) if root else None
    except (OSError, EOFError, ValueError):
        return None


def address_of(root: str) -> str:
    status = os.stat(root)
    return f"\0graphify/{os.geteuid()}/{status.st_dev}/{status.st_ino}"


def identity() -> tuple[object, ...]:
    """Returns what two processes must share to give the same answers."""
    variables = sorted(each for each in os.environ.items() if each[0].startswith(_VARIABLES))
    return os.path.realpath(__file__), sys.prefix, sys.version, sys.getfilesystemencoding(), variables


def is_own_user(credentials: bytes) -> bool:
    """Reads the value of `SO_PEERCRED`: a process id, a user id and a group id."""
    return memoryview(credentials).cast("I")[1] == os.geteuid()


def _watched_root(words: list[str]) -> str | None:
    """Returns the nearest folder that has had a watcher. That one checks whether its root is meant."""
    named = [after for word, after in zip(words, words[1:], strict=False) if word == "--root"]  # noqa: RUF007
    named += [word.removeprefix("--root=") for word in words if word.startswith("--root=")]
    folder = os.path.realpath(named[-1]) if named else os.getcwd()
    while not os.path.exists(os.path.join(folder, _STATE_FILE)):
        if folder == "/":
            return None
        folder = os.path.dirname(folder)
    return folder


def _exchange(address: str, question: object) -> Answer | None:
    # The module `socket` takes longer to import than the watcher takes to answer.
    import _socket

    connection = _socket.socket(_socket.AF_UNIX)
    try:
        connection.settimeout(_BEGIN_SECONDS)
        connection.connect(address)
        if not is_own_user(connection.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)):
            return None
        connection.sendall(marshal.dumps(question))  # type: ignore[arg-type]
        connection.shutdown(_socket.SHUT_WR)
        if connection.recv(1) != BEGUN:
            return None
        connection.settimeout(_ANSWER_SECONDS)
        answer: Answer | None = marshal.loads(b"".join(iter(lambda: connection.recv(1 << 16), b"")))
        return answer
    finally:
        connection.close()
