"""Runs a project's tests, and records which of its frames run directly under which. See `observed_calls.py`.

python observed_tracer.py RESULT SCRIPT [ARGUMENTS]

It runs in the project's own environment (Python 3.12 or later) and folder, and imports nothing of graphify's.
An empty SCRIPT means pytest. The trace holds raw events: the scorer alone decides which of them count.
"""

import inspect
import json
import os
import runpy
import sys
from functools import cache
from itertools import islice
from types import FunctionType, MethodType

ROOT = os.getcwd()
_SUSPENDS = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
# A free one, so that coverage and debuggers keep theirs.
_TOOL = 4

# Code objects of different files can be equal, so the files are part of the key.
_events = {}


@cache
def project_path(filename):
    """Returns a file's path below the root, or None if it is no Python file of the project."""
    file = os.path.realpath(filename)
    if not file.startswith(ROOT + os.sep) or "site-packages" in file or not file.endswith(".py"):
        return None
    return os.path.relpath(file, ROOT).replace(os.sep, "/")


def record(event, caller, offset, callee):
    if project_path(caller.co_filename) and project_path(callee.co_filename):
        _events[event, caller.co_filename, callee.co_filename, caller, offset, callee] = None


def on_start(code, offset):
    if not project_path(code.co_filename):
        return sys.monitoring.DISABLE
    if not sys.monitoring.get_local_events(_TOOL, code):
        sys.monitoring.set_local_events(_TOOL, code, sys.monitoring.events.CALL)
    if caller := sys._getframe(1).f_back:
        record("start" if code.co_flags & _SUSPENDS else "call", caller.f_code, caller.f_lasti, code)
    return None


def on_resume(code, offset):
    if not project_path(code.co_filename):
        return sys.monitoring.DISABLE
    if caller := sys._getframe(1).f_back:
        record("resume", caller.f_code, caller.f_lasti, code)
    return None


def on_call(code, offset, called, first_argument):
    """Records who creates a generator or coroutine, since its frame first runs under whoever consumes it."""
    function = called.__func__ if type(called) is MethodType else called
    if type(function) is FunctionType and function.__code__.co_flags & _SUSPENDS:
        record("call", code, offset, function.__code__)


def described(code):
    return {"path": project_path(code.co_filename), "name": code.co_name, "line": code.co_firstlineno}


def write(result):
    rows = []
    for event, _, _, caller, offset, callee in list(_events):
        line, _, column, _ = next(islice(caller.co_positions(), offset // 2, None))
        rows.append(
            {
                "event": event,
                "caller": described(caller),
                "callee": described(callee),
                "line": line or caller.co_firstlineno,
                "column": column or 0,
            }
        )
    if rows:
        with open(result, "w") as file:
            json.dump(rows, file)


def main():
    result, script, *arguments = sys.argv[1:]
    sys.path[0] = os.path.dirname(os.path.join(ROOT, script))
    monitoring, events = sys.monitoring, sys.monitoring.events
    monitoring.use_tool_id(_TOOL, "observed calls")
    monitoring.register_callback(_TOOL, events.PY_START, on_start)
    monitoring.register_callback(_TOOL, events.PY_RESUME, on_resume)
    monitoring.register_callback(_TOOL, events.CALL, on_call)
    monitoring.set_events(_TOOL, events.PY_START | events.PY_RESUME)
    try:
        if script:
            sys.argv = [script, *arguments]
            runpy.run_path(script, run_name="__main__")
        else:
            import pytest

            pytest.main(["-q", "-p", "no:cacheprovider", *arguments])
    finally:
        monitoring.set_events(_TOOL, 0)
        write(result)


if __name__ == "__main__":
    main()
