"""Names the functions whose head is a macro, as in `COMMAND(stop) { ... }`.

With the macro in the same file, the function's node has its real name. A macro from a header is known only to
the linker, so the node keeps the head for a name, and a table leads to it.
"""

import re
from collections.abc import Sequence

from msgspec import msgpack

from graphify.model.ids import symbol_id
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.typed.interface import Index, InterfaceWriter

from .records import FunctionHead, join
from .units import Unit

# The key of a file's `FunctionHead`s. With a macro's name after it, it is the key of that macro's uses.
_HEADS = "heads"
_DEFINED = msgpack.Decoder(dict[str, FunctionHead])
_USES = msgpack.Decoder(list[tuple[str, str, str]])
# The last statement of a macro's body: a result type, a name and parameters.
_HEAD = re.compile(r"(?P<type>\w[\w\s*&:<>]*?[\s*&])(?P<name>\w++(?>(?:\s*##\s*\w++)*))\s*\(.*\)", re.DOTALL)
_MAX_HEAD = 1000


def head_of(parameters: Sequence[str], body: str) -> FunctionHead | None:
    """Returns how a macro names a function, if its body ends in the head of one."""
    last = re.split("[;{}]", body)[-1].replace("\\\n", " ").strip()
    found = _HEAD.fullmatch(last) if len(last) < _MAX_HEAD else None
    if found is None or found["type"].split()[0] in ("return", "else", "do", "new", "throw"):
        return None
    pieces = re.findall(r"\w+", found["name"])
    parts = [parameters.index(each) if each in parameters else each for each in pieces]
    is_named = any(each in parameters for each in pieces)
    return FunctionHead((*parts,), "static" in found["type"].split()) if is_named else None


def name_of(head: FunctionHead, use: str) -> str:
    """Returns the function's name, given a use such as `COMMAND(stop)`. It is empty if that makes none."""
    arguments = use.partition("(")[2].removesuffix(")").split(",")
    name = "".join(each if isinstance(each, str) else ([*arguments[each:], "?"])[0] for each in head.parts)
    return name if name.isidentifier() else ""


def publish(
    interface: InterfaceWriter, heads: dict[str, FunctionHead], uses: list[tuple[str, str, str]]
) -> None:
    """Publishes a file's macros, and its uses of others: each a head, a namespace and a definition."""
    by_macro: dict[str, list[tuple[str, str, str]]] = {}
    for use in uses:
        by_macro.setdefault(f"{_HEADS} {use[0].partition('(')[0]}", []).append(use)
    for key, entry in (*by_macro.items(), *([(_HEADS, heads)] if heads else ())):
        interface.add_entry(key, entry)
        interface.declare(key)


def functions_named(lookup: Lookup, user: str, name: str) -> tuple[str, ...]:
    """Returns the ids of the functions that a header's macro gives that name, as seen from `user`."""
    if not Index(lookup, "c").is_declared(_HEADS):
        return ()
    return lookup.derived(_functions, (), f"{name} {user}") or lookup.derived(_functions, (), name) or ()


@derived_table(tuple[str, ...])
def _functions(lookup: Lookup) -> dict[str, tuple[str, ...]]:
    """Maps each name to its functions. The name of a static one is followed by its file."""
    index = Index(lookup, "c")
    table: dict[str, tuple[str, ...]] = {}
    for header in index.declarers(_HEADS):
        for macro, head in (lookup.entry(header, _HEADS, _DEFINED) or {}).items():
            for path in index.declarers(f"{_HEADS} {macro}"):
                uses = lookup.entry(path, f"{_HEADS} {macro}", _USES) or []
                for use, namespace, definition in uses if Unit(lookup, index, path).has_file(header) else ():
                    key = join(namespace, name_of(head, use)) + (f" {path}" if head.is_static else "")
                    table[key] = (*table.get(key, ()), symbol_id(path, definition))
    return table
