"""Runs one input under a limit on CPU time, and keeps the inputs that show a fault."""

import re
import signal
import time
import traceback
from pathlib import Path

import graphify

HOME = Path(".fuzz").absolute()
FOLDER = HOME / "findings"
_PACKAGE = str(Path(graphify.__file__).parent)


class Overdue(BaseException):
    """The input has used up its time. No handler in graphify catches this."""


def _interrupt(number, frame):
    raise Overdue


def attempt(run, seed, limit):
    """Returns the CPU seconds that an input takes, and the exception that ended it, if any."""
    signal.signal(signal.SIGPROF, _interrupt)
    started, failure = time.thread_time(), None
    try:
        signal.setitimer(signal.ITIMER_PROF, limit)
        try:
            run(seed)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except (Exception, Overdue) as error:  # noqa: BLE001
        failure = error
    return time.thread_time() - started, failure


def place_of(error):
    """Returns the innermost function of graphify in a traceback, such as `razor.scanner._block`."""
    codes = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
    own = [code for code in codes if code.co_filename.startswith(_PACKAGE)] or codes
    path = Path(own[-1].co_filename)
    return f"{path.parent.name}.{path.stem}.{own[-1].co_name}"


def keep(target, seed, error, note="", place=None):
    """Writes the input's project and the traceback, unless that kind of failure in that place is known."""
    folder = FOLDER / re.sub(r"[^\w.-]", "_", f"{type(error).__name__}-{place or place_of(error)}")
    if folder.exists():
        return
    for path, data in seed.files().items():
        (folder / "files" / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / "files" / path).write_bytes(data)
    trace = "".join(traceback.format_exception(error, limit=-12))
    (folder / "report.txt").write_text(f"{target} {seed.path}\n{note}\n{trace}", errors="backslashreplace")
    print(f"finding: {folder}", flush=True)
