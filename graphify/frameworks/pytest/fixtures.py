"""Finds the function behind a fixture: the nearest of class, module, `conftest.py` and plugins."""

from collections.abc import Iterator

from msgspec.msgpack import Decoder

from graphify.frameworks.pytest import records
from graphify.frameworks.pytest.records import Asker, Fixture
from graphify.languages.python.resolution import entries, members, modules, namespaces
from graphify.languages.python.resolution.outside import Provider
from graphify.languages.python.resolution.values import Class, Function, Instance, Module
from graphify.model import paths
from graphify.model.lookup import Lookup

_FIXTURE = Decoder(Fixture)


def find(lookup: Lookup, path: str, asker: Asker, name: str) -> Provider | None:
    """Returns the project's fixture that a definition in the file at `path` gets when it asks for a name."""
    if asker.is_test and not is_among_tests(path):
        return None
    # A fixture that asks for its own name gets the one that it overrides.
    own, candidates = (path, asker.name), _candidates(lookup, path, asker, name)
    return next((one for one in candidates if (one.function.path, one.function.name) != own), None)


def is_among_tests(path: str) -> bool:
    return any(part.startswith(("test", "conftest")) or "_test" in part for part in path.lower().split("/"))


def _candidates(lookup: Lookup, path: str, asker: Asker, name: str) -> Iterator[Provider]:
    """Yields the fixtures of that name that a test can see, the nearest first."""
    for of in [Class(path, one) for one in asker.classes]:
        for ancestor in members.mro(lookup, of):
            if type(ancestor) is Instance:
                home = ancestor.of.path
                if method := lookup.entry(home, f"{records.OFFERS}{ancestor.of.name}.{name}", _FIXTURE):
                    yield Provider(Function(home, method.function, "method", Instance(of)), method.action)
    for file in sources(lookup, path):
        if found := lookup.memo(_provided, file, name, fallback=None):
            yield found


def sources(lookup: Lookup, path: str) -> Iterator[str]:
    """Yields the modules whose fixtures a file can see, the nearest first. Some may not exist."""
    nearest = [path, *(paths.child(folder, "conftest.py") for folder in paths.ancestors(path))]
    yield from nearest
    for file in nearest:
        yield from _files(lookup, file, lookup.entry(file, records.PLUGINS, entries.NAMES) or [])


def starred_files(lookup: Lookup, path: str) -> list[str]:
    return _files(lookup, path, list(entries.module_info(lookup, path).stars))


def _provided(lookup: Lookup, path: str, name: str) -> Provider | None:
    """Returns the fixture that a file defines or imports."""
    if found := _defined(lookup, path, name):
        return found
    for one in namespaces.bound(lookup, path, name) or ():
        if type(one) is Function:
            fixture = lookup.entry(one.path, records.OFFERS + one.name, _FIXTURE)
            if fixture and fixture.function == one.name:
                return Provider(one, fixture.action)
    # A fixture that `name=` renames is bound under the name of its function.
    starred = starred_files(lookup, path)
    return next(filter(None, (_defined(lookup, file, name) for file in starred)), None)


def _defined(lookup: Lookup, path: str, name: str) -> Provider | None:
    fixture = lookup.entry(path, records.OFFERS + name, _FIXTURE)
    return Provider(Function(path, fixture.function, "function"), fixture.action) if fixture else None


def _files(lookup: Lookup, path: str, names: list[str]) -> list[str]:
    """Returns the files of the project's modules among these, the last first."""
    found = [modules.resolve(lookup, path, name) for name in reversed(names) if name]
    return [module.file for module in found if type(module) is Module and module.file]
