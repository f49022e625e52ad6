"""Finds the function behind a pytest fixture: the nearest of class, module, `conftest.py` and plugins."""

from collections.abc import Iterator

from graphify.languages.python import records
from graphify.languages.python.resolution import entries, members, modules, namespaces
from graphify.languages.python.resolution.values import Class, Function, Instance, Module
from graphify.languages.python.terms import Fixture
from graphify.model import paths
from graphify.model.lookup import Lookup


def find(lookup: Lookup, path: str, fixture: Fixture) -> Function | None:
    if not _is_among_tests(path) and _is_plain_function(lookup, path, fixture.function):
        return None
    # A fixture that asks for its own name gets the one that it overrides.
    candidates = _candidates(lookup, path, fixture)
    return next((one for one in candidates if (one.path, one.name) != (path, fixture.function)), None)


def _is_among_tests(path: str) -> bool:
    return any(part.startswith(("test", "conftest")) or "_test" in part for part in path.lower().split("/"))


def _is_plain_function(lookup: Lookup, path: str, name: str) -> bool:
    """Tells whether a function is only named like a test, as `test_connection` is outside the tests."""
    is_fixture = lookup.entry(path, records.FIXTURE + name, entries.NAME) is not None
    return name.rpartition(".")[2].startswith("test") and not is_fixture


def _candidates(lookup: Lookup, path: str, fixture: Fixture) -> Iterator[Function]:
    """Yields the fixtures of that name that a test can see, the nearest first."""
    for name in fixture.classes:
        of = Class(path, name)
        for ancestor in members.mro(lookup, of):
            if type(ancestor) is Instance:
                key = f"{records.FIXTURE}{ancestor.of.name}.{fixture.name}"
                if method := lookup.entry(ancestor.of.path, key, entries.NAME):
                    yield Function(ancestor.of.path, method, "method", Instance(of))
    conftests = [paths.child(folder, "conftest.py") for folder in paths.ancestors(path)]
    for file in (path, *conftests):
        if found := lookup.memo(_provided, file, fixture.name, fallback=None):
            yield found
    for file in (path, *conftests):
        for plugin in _files(lookup, file, lookup.entry(file, records.PLUGINS, entries.NAMES) or []):
            if found := lookup.memo(_provided, plugin, fixture.name, fallback=None):
                yield found


def _provided(lookup: Lookup, path: str, name: str) -> Function | None:
    """Returns the fixture that a file defines or imports."""
    if function := lookup.entry(path, records.FIXTURE + name, entries.NAME):
        return Function(path, function, "function")
    for one in namespaces.bound(lookup, path, name) or ():
        if (
            type(one) is Function
            and lookup.entry(one.path, records.FIXTURE + one.name, entries.NAME) == one.name
        ):
            return one
    # A fixture that `name=` renames is bound under the name of its function.
    for file in _files(lookup, path, list(entries.module_info(lookup, path).stars)):
        if function := lookup.entry(file, records.FIXTURE + name, entries.NAME):
            return Function(file, function, "function")
    return None


def _files(lookup: Lookup, path: str, names: list[str]) -> list[str]:
    """Returns the files of the project's modules among these, the last first."""
    found = [modules.resolve(lookup, path, name) for name in reversed(names) if name]
    return [module.file for module in found if type(module) is Module and module.file]
