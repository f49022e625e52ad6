"""Notices that graphify or a parser was upgraded. Old code must not go on writing beside the new."""

import os
import subprocess
import sys
import time
from typing import NoReturn

from graphify.engine.digest import code_digest, code_locations, installed_code_digest
from graphify.model.errors import GraphifyError
from graphify.triggers.watch.marks import Marks, safely_past

_SETTLE_SECONDS = 0.5


class Upgraded(Exception):
    """The installed code is new, whole, and able to start."""


class Code:
    """The code that this process runs."""

    def __init__(self) -> None:
        code_digest()  # Taken now, before an upgrade can come between the code and its digest.
        self._as_installed: Marks | None = None

    def check(self) -> None:
        """Returns only if it is the code that is installed."""
        if self._as_installed and not self._as_installed.moved():
            return
        self._as_installed = _marks()
        installed = _installed()
        if installed == code_digest():
            return
        self._as_installed = None
        time.sleep(_SETTLE_SECONDS)
        if installed is not None and _starts() and installed == _installed():
            raise Upgraded
        raise GraphifyError("graphify's installation has changed and does not start; finish or repair it")


def _marks() -> Marks | None:
    """None while a stamp is so young that a second write could leave it as it is."""
    try:
        locations = code_locations()
        marks, past = Marks(locations), safely_past()
        youngest = max(os.stat(each).st_ctime_ns for each in locations if os.path.exists(each))
    except OSError:
        return None
    return marks if youngest < past else None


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
