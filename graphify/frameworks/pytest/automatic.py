"""The fixtures that a test gets without asking: those with `autouse`, and those in marks around it."""

from graphify.frameworks.pytest import fixtures, records
from graphify.frameworks.pytest.records import Asker
from graphify.languages.python.resolution import entries, members, namespaces
from graphify.languages.python.resolution.values import Class, Function, Instance
from graphify.languages.python.terms import Imported
from graphify.model.lookup import Lookup, derived_table


def names(lookup: Lookup, path: str, asker: Asker) -> list[str]:
    """Returns their names. A nearer fixture of the same name takes the place of an automatic one."""
    found = [*_listed(lookup, path, records.MODULE_MARKS), *_in_module(lookup, path)]
    for name in asker.classes:
        for ancestor in members.mro(lookup, Class(path, name)):
            if type(ancestor) is Instance:
                found += _listed(lookup, ancestor.of.path, records.AUTOMATIC + ancestor.of.name)
    for file in fixtures.sources(lookup, path):
        if file != path and lookup.is_file(file):
            found += lookup.derived_keys(_in_shared_module, (file,))
    return list(dict.fromkeys(found))


@derived_table(bool)
def _in_shared_module(lookup: Lookup, path: str) -> dict[str, bool]:
    """Keeps the tests below a `conftest.py` from being relinked for each new name in it."""
    return dict.fromkeys(_in_module(lookup, path), True)


def _in_module(lookup: Lookup, path: str) -> list[str]:
    """Returns the names of the `autouse` fixtures that a module defines or imports."""
    found = list(_listed(lookup, path, records.AUTOMATIC))
    for name in filter(str.isidentifier, lookup.keys(path)):
        if type(lookup.entry(path, name, entries.TERM)) is Imported:
            functions = [one for one in namespaces.bound(lookup, path, name) or () if type(one) is Function]
            if any(one.name in _listed(lookup, one.path, records.AUTOMATIC) for one in functions):
                found.append(name)
    for file in fixtures.starred_files(lookup, path):
        found += lookup.derived_keys(_in_shared_module, (file,))
    return found


def _listed(lookup: Lookup, path: str, key: str) -> list[str]:
    return lookup.entry(path, key, entries.NAMES) or []
