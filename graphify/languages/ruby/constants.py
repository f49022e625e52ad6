"""Gives each class its full name, and finds the files that define or reopen it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.msgpack import Decoder

from graphify.model import paths
from graphify.model.lookup import DerivedTable, Lookup, derived_table

from .records import HEADS, PATCHES, WRITTEN, Head, declared, label_of

T = TypeVar("T")

KEYS = Decoder(list[str])
_HEADS = Decoder(list[Head])
_TEST_CODE = re.compile(r"(?:(?!lib/|app/)[^/]*/)*(?:tests?|specs?|features)/")


class Home(Struct, array_like=True, frozen=True):
    """A file that defines a constant."""

    path: str
    head: Head


def is_test_code(path: str) -> bool:
    return _TEST_CODE.match(path) is not None


def is_anonymous(name: str) -> bool:
    return name.startswith("<")


def file_stem(label: str) -> str:
    """Returns what is left of a constant's label, or of its file's name, when their spellings are evened."""
    return label.lower().replace("_", "").replace("-", "")


def is_named_after(path: str, name: str) -> bool:
    """Tells whether a file has the name under which an autoloader would look for a constant."""
    return file_stem(paths.name(path).removesuffix(".rb")) == file_stem(label_of(name))


def entry_of(lookup: Lookup, table: DerivedTable[T], arguments: tuple[str, ...], key: str) -> T | None:
    """Returns an entry of a table about the class in the first argument.

    Only one file asks about a class with no name, so its tables are not worth storing.
    """
    if not is_anonymous(arguments[0]):
        return lookup.derived(table, arguments, key)
    empty: Mapping[str, T] = {}
    return lookup.memo(table.compute, *arguments, fallback=empty).get(key)


def remembered(lookup: Lookup, compute: Callable[..., tuple[T, ...]], *arguments: str) -> tuple[T, ...]:
    """Returns `Lookup.memo` of a function that gives a tuple, which is empty in a cycle."""
    empty: tuple[T, ...] = ()
    return lookup.memo(compute, *arguments, fallback=empty)


def module_name(lookup: Lookup, path: str, key: str) -> str:
    """Returns the full name of the class that a scope is part of. A nameless one goes by its path."""
    if is_anonymous(key):
        return key + path
    if "::" not in key and "+" not in key:
        return key.replace("\n", "::")
    return lookup.memo(_module_name, path, key, fallback=key)


def _module_name(lookup: Lookup, path: str, key: str) -> str:
    outer, _, line = key.rpartition("\n")
    written = line.removeprefix("+")
    if written.startswith("::") or not outer:
        return written.strip(":")
    if line == written and "::" not in written:
        return f"{module_name(lookup, path, outer)}::{written}"
    # In `class A::B`, `A` is looked up like any constant.
    first, around = written.partition("::")[0], enclosing(lookup, path, outer)
    for name in (*[f"{each}::" for each in around], ""):
        if lookup.is_declared(declared(WRITTEN + name + first)):
            return name + written.strip(":")
    # An autoloader makes a module of each folder.
    is_in_folder = file_stem(f"/{label_of(around[0])}/{first}/") in file_stem(f"/{path}")
    return f"{around[0]}::" * is_in_folder + written.strip(":")


def enclosing(lookup: Lookup, path: str, nesting: str) -> list[str]:
    """Returns the full names of the classes in a nesting, innermost first."""
    names = []
    while nesting:
        names.append(module_name(lookup, path, nesting))
        nesting = nesting.rpartition("\n")[0]
    return names


def _definitions(lookup: Lookup, label: str) -> Iterator[tuple[str, Home]]:
    for path in lookup.declarers(declared(HEADS + label)):
        for head in heads_in(lookup, path, label):
            yield module_name(lookup, path, head.key), Home(path, head)


@derived_table(tuple[Home, ...])
def _homes(lookup: Lookup, label: str) -> dict[str, tuple[Home, ...]]:
    """Maps each full name that ends in a label to its main definitions. A reopening changes none."""
    found: dict[str, list[Home]] = defaultdict(list)
    for name, home in _definitions(lookup, label):
        found[name].append(home)
    table = {}
    for name, every in found.items():
        written = [home for home in every if home.head.kind != "implied"]
        of_product = [home for home in written if not is_test_code(home.path)]
        named = [home for home in of_product or written if is_named_after(home.path, name)]
        first = sorted(of_product, key=lambda home: home.path.count("/"))[:1]
        table[name] = tuple(named or first or written or [Home("", Head("", "implied"))])
    return table


def homes_of(lookup: Lookup, name: str) -> tuple[Home, ...]:
    """Returns the main definitions of a constant. It has none if it is not the project's."""
    label = label_of(name)
    if is_anonymous(name) or not lookup.is_declared(declared(HEADS + label)):
        return ()
    return lookup.derived(_homes, (label,), name) or ()


def heads_in(lookup: Lookup, path: str, label: str) -> Sequence[Head]:
    return lookup.entry(path, HEADS + label, _HEADS) or ()


def own_head(lookup: Lookup, path: str, name: str) -> Head | None:
    """Returns a file's own definition of a constant."""
    heads = heads_in(lookup, path, label_of(name))
    return next((one for one in heads if one.definition and module_name(lookup, path, one.key) == name), None)


def home_for(lookup: Lookup, path: str, name: str) -> Home | None:
    """Returns the definition that a use of a constant in a file leads to."""
    homes = [home for home in homes_of(lookup, name) if home.path]
    if homes and not is_named_after(homes[0].path, name) and (head := own_head(lookup, path, name)):
        return Home(path, head)
    return next(iter(nearest(path, homes, lambda home: home.path)), None)


def nearest(path: str, candidates: Sequence[T], path_of: Callable[[T], str]) -> list[T]:
    """Returns the rival definitions that lie nearest to a file. Only tests see what tests define."""
    own = [one for one in candidates if path_of(one) == path]
    if own or not candidates:
        return own
    rivals = [one for one in candidates if not is_test_code(path_of(one))]
    if not rivals and is_test_code(path):
        rivals = list(candidates)
    near = set(paths.closest(path, list(map(path_of, rivals))))
    return [one for one in rivals if path_of(one) in near]


def has_parts(lookup: Lookup, name: str) -> bool:
    """Tells whether the project may define or add to a class."""
    is_patched = not is_anonymous(name) and lookup.is_declared(declared(PATCHES + label_of(name)))
    return is_anonymous(name) or is_patched or any(home.path for home in homes_of(lookup, name))


def parts_of(lookup: Lookup, name: str) -> Sequence[tuple[str, str]]:
    """Returns the path and key of each scope that is part of a class. Ask this only from a table."""
    if is_anonymous(name):
        number, _, path = name.partition(">")
        return [(path, f"{number}>")]
    empty: dict[str, list[tuple[str, str]]] = {}
    return lookup.memo(_parts, label_of(name), fallback=empty).get(name, ())


def _parts(lookup: Lookup, label: str) -> dict[str, list[tuple[str, str]]]:
    found: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for name, home in _definitions(lookup, label):
        if home.head.kind in ("class", "module"):
            found[name].append((home.path, home.head.key))
    # The main definition is loaded before what reopens it.
    for name, parts in found.items():
        parts.sort(key=lambda part: (is_test_code(part[0]), not is_named_after(part[0], name)))
    for path in lookup.declarers(declared(PATCHES + label)):
        for key in lookup.entry(path, PATCHES + label, KEYS) or ():
            found[module_name(lookup, path, key)].append((path, key))
    return dict(found)
