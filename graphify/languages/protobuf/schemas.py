"""Reads what other `.proto` files declare."""

from collections.abc import Iterable

from msgspec.msgpack import Decoder

from graphify.model import paths
from graphify.model.lookup import Lookup

from .records import HEADER, NAMES, RPCS, TYPE, Header, Names

_HEADER, _NAMES, _RPCS, _FLAG = Decoder(Header), Decoder(Names), Decoder(list[str]), Decoder(bool)


def header_of(lookup: Lookup, path: str) -> Header:
    return lookup.entry(path, HEADER, _HEADER) or Header()


def names_in(lookup: Lookup, path: str) -> Names:
    return lookup.entry(path, NAMES, _NAMES) or Names()


def rpcs_of(lookup: Lookup, path: str, service: str) -> list[str]:
    return lookup.entry(path, RPCS + service, _RPCS) or []


def has_type(lookup: Lookup, path: str, name: str) -> bool:
    return bool(lookup.entry(path, TYPE + name, _FLAG))


def nearest(user: str, copies: Iterable[str]) -> str:
    """Chooses the copy of a file that shares the most folders with `user`, or in a tie the least deep."""
    candidates = sorted(set(copies))
    near = paths.closest(user, candidates)
    return near[0] if len(near) == 1 else min(candidates, key=lambda one: one.count("/"), default="")


def imported_file(lookup: Lookup, user: str, written: str) -> str:
    """Returns the file that an import means, or "". Any folder may be on the compiler's search path."""
    for folder in paths.ancestors(user):
        if lookup.is_file(path := paths.child(folder, written)) and path != user:
            return path
    alike = lookup.named(written.rpartition("/")[2])
    fitting = [one for one in alike if one.endswith(f"/{written}") and one != user and lookup.is_file(one)]
    return nearest(user, fitting)
