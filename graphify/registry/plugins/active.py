"""The plug-ins that are in use: those of the root that this thread is working on.

One process may serve roots with different settings. So whatever builds or reads a root's graph does it inside
`using(plugins_of(root, settings))`, and the lists of formats and frameworks follow.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import Any, NamedTuple, TypeVar, cast

from graphify.model.plugins import Plugin
from graphify.model.settings import Settings
from graphify.sources.root import Root

Function = TypeVar("Function", bound=Callable[..., Any])

_CACHED_RESULTS = 16_384


class Installation(NamedTuple):
    """An installed plug-in. This is all that a worker needs to load it."""

    name: str
    version: str
    # The entry point's `module:name`.
    target: str
    # The name of the package, or the single module, that holds its code, and a hash of that code.
    package: str
    code: str


class Loaded:
    """A plug-in that this process has imported."""

    def __init__(self, installation: Installation, plugin: Plugin) -> None:
        self.installation = installation
        self.plugin = plugin


Plugins = tuple[Loaded, ...]

# A process imports each plug-in once, whichever roots name it.
LOADED: dict[str, Loaded] = {}
_IN_USE: ContextVar[Plugins] = ContextVar("plugins", default=())
in_use = _IN_USE.get


def plugins_of(root: Root, settings: Settings) -> Plugins:
    """Loads the plug-ins that a root's settings name. Raises `GraphifyError` if one cannot be used."""
    if not settings.plugins:
        return ()
    from graphify.registry.plugins.importing import load_named

    return load_named(settings.plugins, root.repository.top if root.repository else root.path)


def plugins_again(installations: list[Installation]) -> Plugins:
    """Loads in a worker the plug-ins that its parent has in use."""
    if not installations:
        return ()
    from graphify.registry.plugins.importing import load_in_worker

    return tuple(map(load_in_worker, installations))


@contextmanager
def using(plugins: Plugins) -> Iterator[None]:
    token = _IN_USE.set(plugins)
    try:
        yield
    finally:
        _IN_USE.reset(token)


def cached_by_plugins(function: Function) -> Function:
    """Caches a function of positional arguments whose results also depend on the plug-ins in use."""
    cached = lru_cache(_CACHED_RESULTS)(lambda plugins, *arguments: function(*arguments))

    @wraps(function)
    def call(*arguments: Hashable) -> object:
        return cached(in_use(), *arguments)

    call.cache_clear = cached.cache_clear  # type: ignore[attr-defined]
    return cast(Function, call)


def is_plugin_module(module: str) -> bool:
    return any(f"{module}.".startswith(f"{one.installation.package}.") for one in in_use())


def are_plugins_current() -> bool:
    """Tells whether every plug-in that this process has imported is still the one on disk."""
    if not LOADED:
        return True
    from graphify.registry.plugins.finding import is_current

    return all(is_current(one.installation) for one in list(LOADED.values()))
