"""Runs a language's code. A fault in it costs one file, not the graph."""

import sqlite3

from graphify.model.errors import GraphifyError

# These are no fault of the file or of its language, and end the run.
FATAL = (GraphifyError, ImportError, MemoryError, OSError, sqlite3.Error)


def describe(step: str, error: Exception) -> str:
    return f"{step} failed with {ascii(error)[:200]}"
