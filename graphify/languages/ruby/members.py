"""Finds the method that a call reaches, among all the files that define or reopen a class."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.msgpack import Decoder

from graphify.model import ids
from graphify.model.lookup import Lookup, derived_table

from .ancestry import ancestors, includers
from .constants import entry_of, has_parts, nearest, parts_of, remembered
from .library import libraries
from .loads import loads
from .records import MEMBERS, OBJECT, SINGLETON, Member, Value

_MEMBERS = Decoder(list[Member])
# With more candidates than this, a call on `self` in a module stays a possible call.
_MAX_INCLUDERS = 40
_MAX_TARGETS = 4


class Found(Struct, array_like=True, frozen=True):
    """A member, with the file that defines it."""

    path: str
    member: Member
    # What it returns, if a framework's macro made it.
    result: tuple[Value, ...] = ()

    @property
    def target(self) -> ids.Target:
        return ids.Target(ids.symbol_id(self.path, self.member.definition))


# A receiver, and a method that it has.
Bound = tuple[Value, Found]


def added_by_macros(lookup: Lookup, path: str) -> tuple[tuple[str, Found], ...]:
    """Returns the methods that frameworks add for a file's macros, each with the key of the call."""
    rules = [library.methods for library in libraries(lookup) if library.methods]
    if not rules:
        return ()
    from .reading import RubyCode

    found: dict[tuple[str, str], tuple[str, Found]] = {}
    taken: dict[str, str] = {}
    nodes: dict[tuple[str, str], str] = {}
    for macro in RubyCode(lookup).shared_in(path):
        call = macro.call
        for added in [one for rule in rules for one in rule(macro)] if call.macro_side else ():
            side = call.macro_side if added.side == SINGLETON else added.side
            name = f"{call.holder}.{added.name}".lstrip(".")
            written = lookup.entry(path, MEMBERS + call.scope, _MEMBERS) or ()
            names = [one.name for one in written if one.name[1:] == added.name]
            # A method that is written out takes the place of the macro's.
            if side + added.name not in names:
                group = call.key, added.group or side + added.name
                if group not in nodes:
                    nodes[group] = name + "#0" * (bool(names) or taken.setdefault(name, side) != side)
                member = Member(side + added.name, call.scope, nodes[group])
                found.setdefault((call.scope, member.name), (call.key, Found(path, member, added.result)))
    return tuple(found.values())


@derived_table(tuple[Found, ...])
def members_table(lookup: Lookup, name: str) -> dict[str, tuple[Found, ...]]:
    """Gathers the members of a class from all of its parts, by side and name."""
    table: dict[str, list[Found]] = defaultdict(list)
    for path, key in parts_of(lookup, name):
        for member in lookup.entry(path, MEMBERS + key, _MEMBERS) or ():
            table[member.name].append(Found(path, member))
        for _, found in remembered(lookup, added_by_macros, path):
            if found.member.scope == key:
                table[found.member.name].append(found)
    return {key: tuple(found) for key, found in table.items()}


def _definitions(lookup: Lookup, owner: str, side: str, name: str) -> tuple[tuple[int, Sequence[Found]], ...]:
    """Returns the definitions of a member in each ancestor that has any, with that ancestor's position."""
    found = (
        (position, entry_of(lookup, members_table, (one.name,), one.side + name))
        for position, one in enumerate(ancestors(lookup, Value(owner, side)))
        if has_parts(lookup, one.name)
    )
    return tuple([(position, members) for position, members in found if members])


def all_definitions(lookup: Lookup, receiver: Value, name: str) -> Iterator[Found]:
    for _, members in remembered(lookup, _definitions, receiver.name, receiver.side, name):
        yield from members


def find(lookup: Lookup, path: str, receiver: Value, name: str, after: Value | None = None) -> list[Found]:
    """Returns the method that a call in a file reaches. The search starts past the ancestor `after`."""
    groups = remembered(lookup, _definitions, receiver.name, receiver.side, name)
    start = 0
    if groups and after:
        order = ancestors(lookup, receiver)
        start = order.index(after) + 1 if after in order else len(order)
    for position, members in groups:
        # A method at the top of a script is there only for the code that loads the script.
        seen = [one for one in members if one.member.scope != OBJECT or loads(lookup, path, one.path)]
        if position >= start and (chosen := nearest(path, seen, lambda one: one.path)):
            return chosen
    return []


def find_in_includers(lookup: Lookup, path: str, module: Value, name: str, is_super: bool) -> list[Bound]:
    """Returns the methods that a call on `self` in a module reaches in the classes that mix the module in."""
    found: dict[Found, Value] = {}
    pending, seen = [module], {module}
    while pending and len(seen) <= _MAX_INCLUDERS:
        for user in includers(lookup, pending.pop()):
            if user not in seen:
                seen.add(user)
                members = find(lookup, path, user, name, module if is_super else None)
                found |= {member: user for member in members if member not in found}
                pending += [user] * (not members)
    if pending or len(found) > _MAX_TARGETS:
        return []
    return [(user, member) for member, user in found.items()]
