"""Restarts the watcher after graphify, a parser or a plug-in has been upgraded."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from typing import NoReturn

from graphify.engine.digest import installed_code_digest
from graphify.engine.freshness import RunningCode
from graphify.model.errors import GraphifyError
from graphify.sources.process import run_process

_INSTALLER_PAUSE_SECONDS = 0.5
_START_TIMEOUT_SECONDS = 60


class Upgraded(Exception):
    """The installed code is new, complete, and able to start."""


def check_upgrade(code: RunningCode) -> None:
    """Raises `Upgraded` after an upgrade, and `GraphifyError` while one is unfinished."""
    if code.is_installed():
        return
    with suppress(OSError):  # An installer is at work.
        installed = installed_code_digest()
        time.sleep(_INSTALLER_PAUSE_SECONDS)
        if _starts() and installed == installed_code_digest():
            raise Upgraded
    raise GraphifyError("graphify's installation has changed and does not start; finish or repair it")


def _starts() -> bool:
    return run_process([*_own_command(), "--help"], _START_TIMEOUT_SECONDS).status == 0


def _own_command() -> list[str]:
    return [sys.executable, *sys.orig_argv[1:]]


def restart() -> NoReturn:
    if sys.platform == "win32":
        # There `exec` ends this process, and the shell would take the terminal back.
        sys.exit(subprocess.call(_own_command()))
    os.execv(sys.executable, _own_command())
