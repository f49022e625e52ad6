"""Notices that graphify or a parser was upgraded. Old code must not go on writing beside the new."""

import os
import subprocess
import sys
import time
from typing import NoReturn

from graphify.engine.digest import code_digest, installed_code_digest
from graphify.model.errors import GraphifyError

_SETTLE_SECONDS = 0.5


class Upgraded(Exception):
    """The installed code is new, whole, and able to start."""


def check_code() -> None:
    """Returns only if this process runs the code that is installed."""
    installed = _installed()
    if installed == code_digest():
        return
    time.sleep(_SETTLE_SECONDS)
    if installed is not None and _starts() and installed == _installed():
        raise Upgraded
    raise GraphifyError("graphify's installation has changed and does not start; finish or repair it")


def _installed() -> str | None:
    try:
        return installed_code_digest()
    except OSError:  # An installer is at work.
        return None


def _starts() -> bool:
    try:
        trial = subprocess.run([*_command(), "--help"], stdin=subprocess.DEVNULL, capture_output=True)
    except OSError:
        return False
    return trial.returncode == 0


def _command() -> list[str]:
    return [sys.executable, *sys.orig_argv[1:]]


def restart() -> NoReturn:
    if sys.platform == "win32":
        # There `exec` ends this process, and the shell would take the terminal back.
        sys.exit(subprocess.call(_command()))
    os.execv(sys.executable, _command())
