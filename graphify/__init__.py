"""An exact, incremental graph of a repository's code. The names in `__all__` are the public API."""

from typing import TYPE_CHECKING

from graphify.model.errors import AmbiguousName, GraphifyError, NoMatch, WriteError
from graphify.model.records import Problem, Summary
from graphify.model.version import VERSION as __version__

if TYPE_CHECKING:
    from graphify.api import load, update
    from graphify.query.queries import Queries

__all__ = [
    "AmbiguousName",
    "GraphifyError",
    "NoMatch",
    "Problem",
    "Queries",
    "Summary",
    "WriteError",
    "__version__",
    "load",
    "update",
]


def __getattr__(name: str) -> object:
    # Imported on first use: workers and commands load this module too, and need little of the rest.
    if name == "Queries":
        from graphify.query.queries import Queries

        return Queries
    if name in __all__:
        from graphify import api

        return getattr(api, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
