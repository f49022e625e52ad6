"""Indexes the CommonJS form of a barrel: `module.exports = { ...require("./a"), ...require("./b") }`."""

from graphify.languages.javascript import terms
from graphify.languages.javascript.resolution.exports import MODULE_INFO, SYMBOL, exported_names
from graphify.languages.javascript.resolution.modules import resolve
from graphify.model.lookup import Lookup, derived_table

# The key of the spreads whose names cannot be listed. Every other key is `:name`.
_ANY_NAME = "any"


def suppliers(lookup: Lookup, path: str, name: str) -> list[int] | None:
    """Returns the positions, among the bases of the exported object, of those that may have the name.

    Returns None if the module exports something else than an object that spreads only modules.
    """
    unlisted = lookup.derived(_spreads, (path,), _ANY_NAME)
    if unlisted is None:
        return None
    return sorted([*unlisted, *(lookup.derived(_spreads, (path,), terms.EXPORTED + name) or ())])


@derived_table(list[int])
def _spreads(lookup: Lookup, path: str) -> dict[str, list[int]]:
    """Maps each name to the positions of the spreads that may have it."""
    exported = _exported_object(lookup, path)
    files = None if exported is None else _spread_files(lookup, path, exported)
    if files is None:
        return {}
    table: dict[str, list[int]] = {_ANY_NAME: []}
    for position, file in files.items():
        names = _names(lookup, file)
        for key in [_ANY_NAME] if names is None else [terms.EXPORTED + name for name in names]:
            table.setdefault(key, []).append(position)
    return table


def _exported_object(lookup: Lookup, path: str) -> terms.Shape | None:
    """Returns the object literal that `module.exports` is set to, if nothing else adds to it."""
    symbol = lookup.entry(path, terms.ASSIGNED_EXPORT, SYMBOL)
    if symbol is None or type(shape := symbol.value) is not terms.Shape:
        return None
    has_prototype = lookup.entry(path, f"{shape.key}:prototype", SYMBOL) is not None
    return None if has_prototype or symbol.has_statics or symbol.role == terms.IMPORT else shape


def _spread_files(lookup: Lookup, path: str, shape: terms.Shape) -> dict[int, str] | None:
    """Returns the project's files among an object's spreads, by position, or None if one is no module."""
    files = {}
    for position, base in enumerate(shape.bases):
        if type(base) is terms.Ref and (symbol := lookup.entry(path, base.key, SYMBOL)) is not None:
            base = symbol.value if symbol.role == terms.IMPORT and not symbol.has_statics else None
        if type(base) is not terms.Import or not base.specifier:
            return None
        target = resolve(lookup, path, base.specifier, base.required)
        if target.kind == "file":
            files[position] = target.name
    return files


def _names(lookup: Lookup, start: str) -> list[str] | None:
    """Returns every name that a module may export, spreads included, or None if that cannot be told."""
    names: set[str] = set()
    pending, seen = [start], {start}
    while pending:
        path = pending.pop()
        info = lookup.entry(path, terms.MODULE_KEY, MODULE_INFO)
        if info is not None and info.stars:
            return None
        names.update(exported_names(lookup, path))
        if lookup.entry(path, terms.ASSIGNED_EXPORT, SYMBOL) is None:
            continue
        shape = _exported_object(lookup, path)
        if shape is None or (files := _spread_files(lookup, path, shape)) is None:
            return None
        prefix = f"{shape.key}."
        names.update([key.removeprefix(prefix) for key in lookup.keys(path) if key.startswith(prefix)])
        pending += [file for file in dict.fromkeys(files.values()) if file not in seen]
        seen.update(files.values())
    return sorted(names)
