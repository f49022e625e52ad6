"""An exact, incremental graph of a repository's code. The names in `__all__` are the public API."""

# Type checkers take this name for `typing`'s, whose import would slow a command that a watcher answers.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from graphify.api import load, update
    from graphify.model.errors import AmbiguousName, GraphifyError, NoMatch, WriteError
    from graphify.model.records import Problem, Summary
    from graphify.model.version import VERSION as __version__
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

_MODULES = {
    **dict.fromkeys(("AmbiguousName", "GraphifyError", "NoMatch", "WriteError"), "model.errors"),
    **dict.fromkeys(("Problem", "Summary"), "model.records"),
    **dict.fromkeys(("load", "update"), "api"),
    "Queries": "query.queries",
    "__version__": "model.version",
}


def __getattr__(name: str) -> object:
    # Imported on first use: workers and commands load this module too, and need little of the rest.
    from importlib import import_module

    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(
        import_module(f"{__name__}.{_MODULES[name]}"), "VERSION" if name == "__version__" else name
    )


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
