"""Finds the module that holds an exported name, through any `export *`."""

from typing import Literal

from msgspec import Struct
from msgspec.msgpack import Decoder

from graphify.languages.javascript import terms
from graphify.languages.javascript.resolution.modules import resolve
from graphify.model.lookup import Lookup

SYMBOL = Decoder(terms.Symbol)
MODULE_INFO = Decoder(terms.ModuleInfo)


class Export(Struct, frozen=True):
    # It is `missing` only where it is sure not to be there.
    state: Literal["found", "missing", "unknown", "external"]
    # The file, or the specifier of the external module.
    path: str = ""
    key: str = ""


_UNKNOWN = Export("unknown")


def find_export(lookup: Lookup, path: str, name: str) -> Export:
    return lookup.memo(_find_export, path, name, fallback=_UNKNOWN)


def _find_export(lookup: Lookup, start: str, name: str) -> Export:
    pending, seen = [start], set()
    is_sure = True
    externals: list[str] = []
    while pending:
        path = pending.pop()
        if path in seen:
            continue
        seen.add(path)
        declares_only = path.endswith((".d.ts", ".d.mts", ".d.cts"))
        for key in (f":{name}", terms.UNLISTED + name) if declares_only else (f":{name}",):
            if lookup.entry(path, key, SYMBOL) is not None:
                return Export("found", path, key)
        info = lookup.entry(path, terms.MODULE_KEY, MODULE_INFO)
        # A declaration file may describe CommonJS, which has a default export unsaid.
        is_sure &= info is not None and info.closed and not (declares_only and name == "default")
        for star in reversed(info.stars) if info is not None and name != "default" else ():
            kind, target = resolve(lookup, path, star.specifier, star.required)
            if kind == "file":
                pending.append(target)
            else:
                is_sure = False
                externals.append(target if kind == "external" else "")
    if len(set(externals)) == 1 and externals[0]:
        return Export("external", externals[0])
    return Export("missing" if is_sure and not lookup.declarers(terms.augmented_key(name)) else "unknown")
