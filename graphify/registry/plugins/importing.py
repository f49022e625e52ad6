"""Imports plug-ins, and says what is wrong with one that cannot be used."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import get_type_hints

from msgspec import ValidationError, convert

from graphify.model.errors import GraphifyError
from graphify.model.frameworks import load
from graphify.model.plugins import API_VERSION, Plugin
from graphify.registry.formats import FORMATS
from graphify.registry.frameworks import own_frameworks
from graphify.registry.plugins import finding
from graphify.registry.plugins.active import LOADED, Installation, Loaded, Plugins


def load_named(names: Iterable[str], repository: str) -> Plugins:
    """Returns the plug-ins of these names, for a scan of the repository in that folder."""
    plugins = []
    for name in names:
        if loaded := LOADED.get(name):
            finding.check_outside(name, loaded.installation.package, repository)
        plugins.append(loaded or _imported(finding.find(name, repository)))
    _check_names(tuple(plugins))
    return tuple(plugins)


@cache
def load_in_worker(installation: Installation) -> Loaded:
    """Returns a plug-in that the parent uses. Facts from other code must not be kept under its key."""
    loaded = LOADED.get(installation.name)
    is_same = finding.code_hash(installation.package) == installation.code
    if not (loaded.installation == installation if loaded else is_same):
        raise GraphifyError(f"the plug-in {installation.name!r} has changed since this process loaded it")
    return loaded or _imported(installation)


def check_code(plugins: Plugins) -> None:
    """Imports all the code that plug-ins name, so that a mistake is one error and not one for each file."""
    for loaded in plugins:
        for name in _code_names(loaded.plugin):
            _load(loaded.installation, name)


def _imported(installation: Installation) -> Loaded:
    plugin = _load(installation, installation.target)
    if not isinstance(plugin, Plugin):
        raise _broken(installation, f"{installation.target} is no graphify.plugin.Plugin")
    if plugin.api != API_VERSION:
        raise GraphifyError(
            f"the plug-in {installation.name!r} is written for version {plugin.api} of graphify.plugin, "
            f"and this graphify has version {API_VERSION}; upgrade the older of the two"
        )
    _check_fields(installation, plugin)
    return LOADED.setdefault(installation.name, Loaded(installation, convert(_plain(plugin), Plugin)))


def _check_fields(installation: Installation, record: object) -> None:
    """Checks the type of each field, at any depth. The commonest slip is `("name")` for `("name",)`."""
    for field, hint in get_type_hints(type(record)).items():
        value = getattr(record, field)
        for inner in (value, *(value if isinstance(value, tuple | list) else ())):
            if hasattr(inner, "_fields"):
                _check_fields(installation, inner)
        try:
            convert(_plain(value), hint)
        except ValidationError as error:
            raise _broken(installation, f"{type(record).__name__}.{field} is {value!r} ({error})") from None


def _plain(value: object) -> object:
    return tuple(map(_plain, value)) if isinstance(value, tuple | list) else value


def _load(installation: Installation, name: str) -> object:
    try:
        return load(name)
    except (Exception, SystemExit) as error:
        raise _broken(installation, f"cannot load {name} ({type(error).__name__}: {error})") from error


def _broken(installation: Installation, cause: str) -> GraphifyError:
    return GraphifyError(f"the plug-in {installation.name!r} {installation.version} is broken: {cause}")


def _code_names(record: object) -> Iterator[str]:
    """Yields each `module:name` in a record, at any depth."""
    if isinstance(record, tuple):
        for part in record:
            yield from _code_names(part)
    elif isinstance(record, str):
        module, colon, name = record.partition(":")
        if colon and name.isidentifier() and all(map(str.isidentifier, module.split("."))):
            yield record


@cache
def _check_names(plugins: Plugins) -> None:
    """Raises `GraphifyError` if two claim one name, or a framework is for a language that is not there."""
    # A plug-in may read a language that we only outline.
    resolved = [format for format in FORMATS.values() if not format.conventions.outlined_as]
    ours = Plugin(API_VERSION, tuple(resolved), own_frameworks())
    owners = dict.fromkeys(_claims(ours), "graphify itself")
    formats = [*ours.formats, *(format for loaded in plugins for format in loaded.plugin.formats)]
    for loaded in plugins:
        name = f"the plug-in {loaded.installation.name!r}"
        for claim in _claims(loaded.plugin):
            if claim in owners:
                raise GraphifyError(f"{name} clashes with {owners[claim]}: both have {claim}")
            owners[claim] = name
        for framework in loaded.plugin.frameworks:
            for language in sorted(set(framework.languages) - {one.language for one in formats if one.code}):
                raise _broken(loaded.installation, f"frameworks cannot read the language {language!r}")


def _claims(plugin: Plugin) -> Iterator[str]:
    for format in plugin.formats:
        yield f"the format {format.name!r}"
        yield from (f"the suffix {suffix}" for suffix in format.suffixes)
        yield from (f"the file name {name}" for name in format.names)
    yield from (f"the framework {framework.name!r}" for framework in plugin.frameworks)
