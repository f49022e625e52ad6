"""Runs a language's code. A fault in it costs one file, not the graph."""

import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

from graphify.model.errors import GraphifyError
from graphify.model.settings import Limits

# These are no fault of the file or of its language, and end the run.
FATAL = (GraphifyError, ImportError, MemoryError, OSError, sqlite3.Error)

_FRAMES_PER_LEVEL = 8
_FRAMES_BESIDES = 8000


@cache
def function(name: str) -> Callable[..., Any]:
    """The function that `module:function` names."""
    module, _, attribute = name.partition(":")
    found: Callable[..., Any] = getattr(import_module(module), attribute)
    return found


def describe(step: str, error: Exception) -> str:
    return f"{step} failed with {ascii(error)[:200]}"


@contextmanager
def room_to_recurse(limits: Limits) -> Iterator[None]:
    """Depth is bounded by the limits, which every machine agrees on, and not by the caller's stack."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, limits.max_depth * _FRAMES_PER_LEVEL + _FRAMES_BESIDES))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)
