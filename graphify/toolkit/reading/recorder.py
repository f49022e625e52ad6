"""Records the invocations that frameworks ask for, and the values that they may lead to.

During its walk a language only notes syntax nodes. Afterwards the few that matter are turned into terms.
"""

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any, ClassVar, NamedTuple

from msgspec import Struct, msgpack
from tree_sitter import Node

from graphify.model.cuts import note_cut
from graphify.model.facts import Definition, Facts
from graphify.model.frameworks import Interests
from graphify.toolkit.compiling import mypyc_attr
from graphify.toolkit.walker import Walker, end_line, line, position

from . import terms
from .carriers import may_give_url, mentions_url
from .terms import Call, Stored, Term

# A variable's value is kept if it is no longer than this, or if it has a call that is asked for.
_MAX_VALUE_BYTES = 4000
# The same for a value that is a call. That will do for `express.Router()`.
_MAX_CALL_BYTES = 120
_MAX_DEPTH = 40
# A function with more carriers than this does not just choose between the methods of a client.
_MAX_GUARDED = 12
_ENCODE = msgpack.Encoder().encode
_PASSES_PATH = re.compile(rb"""\(\s*[$@]*["'`]/""").match
_IS_PATH = re.compile(rb"""[$@]*["'`][^\s"'`/]*/""").match


class Spot(Struct):
    """A syntax node, with its holder and the language's record of the names in scope."""

    node: Node
    holder: str
    scope: Any


class CallSyntax(NamedTuple):
    """The parts of an invocation."""

    name: str
    # The node of the name, which gives the line.
    at: Node
    callee: Term
    positional: Sequence[Term] = ()
    keywords: Sequence[tuple[str, Term]] = ()
    constructs: bool = False
    loops: tuple[terms.Item, ...] = ()


# Takes the language's recorder and a spot.
Reader = Callable[[Any, Spot], Term]


@cache
def _bare_names(literals: tuple[str, ...]) -> dict[str, str]:
    return {name.lstrip("@"): name.lstrip("@") for name in literals}


@cache
def _patterns_among(literals: tuple[str, ...]) -> dict[str, re.Pattern[bytes]]:
    return {name: re.compile(name.encode()) for name in literals if name.startswith(r"\(")}


@cache
def _name_patterns(literals: tuple[str, ...]) -> dict[str, re.Pattern[bytes]]:
    """Compiles the names that stand for a family of names, such as `Register\\w+Server`."""
    return {
        name: re.compile(name.replace("+", "{1,80}").encode() + rb"\b")
        for name in literals
        if _is_family(name)
    }


def _is_family(name: str) -> bool:
    return name[:1].isalpha() and r"\w+" in name


@mypyc_attr(allow_interpreted_subclasses=True)
class Recorder(ABC):
    """The notes of one walk. A language has one subclass."""

    # How each type of node becomes a term. Any other is unknown.
    readers: ClassVar[Mapping[str, Reader]]
    # The name under which signatures list the receiver, if they do.
    receiver_name: ClassVar[str] = ""

    def __init__(
        self, walker: Walker[Any], language: str, definitions: Mapping[str, Definition], interests: Interests
    ) -> None:
        self.text, self.source = walker.text, walker.source
        self.definitions = definitions
        # The name that frameworks know, by the one that the file writes.
        self.asked: dict[str, str] = {}
        # The regular expressions for the arguments of calls that are asked for whatever their names.
        self.patterns: dict[str, re.Pattern[bytes]] = {}
        for names in interests.literals_in(self.source):
            self.patterns |= _patterns_among(names)
            self.asked |= _bare_names(names)
            for name, pattern in _name_patterns(names).items():
                self.asked = {found.decode(): name for found in pattern.findall(self.source)} | self.asked
        # What each variable is set to and what each function returns, by the name of its definition.
        self.values: dict[str, list[Spot]] = {}
        self.results: dict[str, list[Spot]] = {}
        self._language, self._interests = language, interests
        self._noted: list[tuple[Spot, str, bool]] = []
        self._groups: dict[str, list[Spot]] = {}
        # The calls that may carry a URL, for `toolkit.web.wrappers`.
        self.carriers: list[Spot] = []
        self._carrying: dict[str, list[terms.Carrier]] = {}
        self._entries: dict[str, object] = {}
        self._positions = terms.Positions()
        self._keys: dict[object, str] = {}
        self._ordinals: dict[str, int] = {}
        self._enclosing: dict[str, list[Definition]] = {}
        # The keys of maps that are asked for, such as `path:`.
        self._asked_keys = [name for name in self.asked if name[-1] == ":"]
        # Calls and locals wait here for their terms, so that a long chain of them needs no recursion.
        self._pending: list[tuple[str, Callable[[], Term]]] = []
        self._depth = 0

    @abstractmethod
    def call_syntax(self, spot: Spot) -> CallSyntax | None:
        """Returns the parts of a call, a decorator or an annotation."""

    def is_always_kept(self, spot: Spot) -> bool:
        """Tells whether to keep a value or a result that no framework asks for, whatever its length."""
        return False

    def guard(self, spot: Spot) -> Term:
        """Returns what must hold for a call to run, if that is known."""
        return None

    def implementers(self, functions: Sequence[str]) -> list[tuple[str, Term]]:
        """Returns the functions that may implement a method, each with that method if the file names it."""
        return []

    def is_asked(self, name: str, arguments: int) -> bool:
        """Tells whether to note a call, given its name and the offset of the bracket after it."""
        return name in self.asked or _PASSES_PATH(self.source, arguments) is not None

    def note_invocation(self, spot: Spot, name: str, is_decorator: bool = False) -> None:
        self._noted.append((spot, self.asked.get(name, name), is_decorator))

    def note_in_group(self, spot: Spot, group: str) -> None:
        """Lists an invocation under one of `patterns`, or under `EVERY_DECORATOR`."""
        self._groups.setdefault(group, []).append(spot)

    def note_import(self, local: str, original: str) -> None:
        if original in self.asked:
            self.asked.setdefault(local, original)

    # After the walk.

    def term(self, spot: Spot, node: Node | None) -> Term:
        """Returns the term of a node that has the holder and the scope of a spot."""
        if node is None or (reader := self.readers.get(node.type)) is None:
            return None
        if self._depth > _MAX_DEPTH:
            note_cut(f"{self._language}: nesting of a value that frameworks read")
            return None
        self._depth += 1
        found = reader(self, Spot(node, spot.holder, spot.scope))
        self._depth -= 1
        return found

    def value_of(self, spots: Sequence[Spot]) -> Term:
        return terms.either([self.term(spot, spot.node) for spot in spots])

    def returned_by(self, spots: list[Spot]) -> Term:
        """Returns the result of a function, given what was noted in `results`."""
        return self.value_of(spots)

    def stored(self, identity: object, hint: str, make: Callable[[str], Term]) -> Stored:
        """Gives a term an entry of its own, once for each `identity`. `make` is passed its key."""
        if (key := self._keys.get(identity)) is None:
            key = self._new_key(identity, hint)
            self._pending.append((terms.VALUE + key, partial(make, key)))
        return Stored(key)

    def call(self, spot: Spot, name: str = "", is_decorator: bool = False) -> Stored:
        """Is the reader for a call."""
        return self.stored(
            spot.node, f"{spot.holder} {name}()", partial(self._call, spot, name, is_decorator)
        )

    def inline(self, spot: Spot) -> terms.Inline:
        """Is the reader for a function that has no name."""
        node = spot.node
        key = self._keys.get(node) or self._new_key(node, f"{spot.holder} ")
        self._positions.spans[key] = position(node), (end_line(node), node.end_point[1])
        return terms.Inline(key)

    def entries(self, spot: Spot, entries: Sequence[tuple[Term, Term]]) -> terms.Entries:
        """Returns the term of a map. One with a key that is asked for, such as `path:`, has a place."""
        asked = self._asked_keys
        if not (asked and any(type(key) is terms.Text and f"{key.text}:" in asked for key, _ in entries)):
            return terms.Entries(tuple(entries))
        key = self._keys.get(spot.node) or self._new_key(spot.node, f"{spot.holder} {{}}")
        self._positions.lines[key] = line(spot.node)
        return terms.Entries(tuple(entries), key)

    def describe_inline(self, function: terms.Inline, parameters: list[str], results: list[Spot]) -> None:
        """Keeps the names of an inline function's parameters, and its result."""
        self._entries[terms.PARAMETERS + function.key] = parameters
        self.keep_result(function.key, results)

    def keep_result(self, function: str, results: list[Spot]) -> None:
        """Keeps the result of a function that is written as a value, if that is short or a map."""
        if results and (all(map(self._is_short, results)) or all(map(self._is_map, results))):
            self._pending.append((terms.RESULT + function, lambda: self.value_of(results)))

    def parameter(self, function: str, name: str) -> Term:
        """Returns the term for a function's parameter, or None if it has none of that name."""
        definition = self.definitions.get(function)
        signatures = definition.signatures if definition else ()
        listed = [[one for one in each.parameters if one.name != self.receiver_name] for each in signatures]
        names = [[one.name for one in each if one.kind != "variadic"] for each in listed]
        if not any(name in each for each in names):
            return None
        # The last signature of an extension method leaves out the receiver.
        return terms.Parameter(function, name, names[-1].index(name) if name in names[-1] else None)

    def add_value(self, name: str, value: Term) -> None:
        """Keeps the value of a variable, by the name of its definition."""
        if value is not None:
            self._entries[terms.VALUE + name] = value

    def finish(self) -> Facts:
        """Returns what to add to the file's `interface` and `declares`. The `body` is its `Positions`."""
        shared: dict[str, list[str]] = {}
        order = [self.call(*noted).key for noted in self._noted]
        if order:
            self._entries[terms.ORDER] = order
        for key, (_, name, is_decorator) in zip(order, self._noted, strict=True):
            self._positions.asked.setdefault(name, []).append(key)
            shared.setdefault(f"@{name}" if is_decorator else name, []).append(key)
        for group, spots in self._groups.items():
            shared[group] = self._positions.asked[group] = [self.call(spot).key for spot in spots]
        innermost = {spot.holder for spot, _, _ in self._noted} | {spot.holder for spot in self.carriers}
        holders = {one.name for holder in innermost for one in self._around(holder)}
        carriers = self._list_carriers()
        for name, spots in self.values.items():
            if name in holders or all(map(self._is_short, spots)) or self._is_wanted_value(name, spots):
                self.add_value(name, self.value_of(spots))
        for name, spots in self.results.items():
            if name in self.definitions and (name in holders or self._is_wanted_result(name, spots)):
                self._entries[terms.RESULT + name] = self.returned_by(spots)
        for key, make in self._pending:
            self._entries[key] = make()
        self._pending.clear()
        self._list_carriers_of_inline(carriers)
        if self._carrying:
            self._entries[terms.CARRYING] = sorted(self._carrying)
            self._entries |= {terms.CARRIERS + name: own for name, own in self._carrying.items()}
        declares = [terms.invokes_key(self._language, name) for name in shared]
        declares += [self._language + terms.IMPLEMENTERS] * (terms.IMPLEMENTERS in self._entries)
        self._entries |= {terms.INVOKED + name: keys for name, keys in shared.items()}
        return Facts(
            interface={key: _ENCODE(entry) for key, entry in self._entries.items()},
            body=_ENCODE(self._positions),
            declares=tuple(declares),
        )

    def _list_carriers(self) -> list[tuple[terms.Position, terms.Carrier]]:
        """Lists each carrier under the functions that it lies in. Returns them all, in the order written."""
        found: list[tuple[terms.Position, terms.Carrier]] = []
        if not self.carriers:
            return found
        counts = Counter([spot.holder for spot in self.carriers])
        for spot in sorted(self.carriers, key=lambda one: one.node.byte_range):
            has_choice = spot.holder and 1 < counts[spot.holder] <= _MAX_GUARDED
            carrier = terms.Carrier(self.call(spot).key, self.guard(spot) if has_choice else None)
            found.append((position(spot.node), carrier))
            for one in self._around(spot.holder):
                if one.kind in ("function", "method"):
                    self._carrying.setdefault(one.name, []).append(carrier)
        self._positions.carriers = [carrier.key for _, carrier in found]
        if self._carrying and (implementers := self.implementers(list(self._carrying))):
            self._entries[terms.IMPLEMENTERS] = implementers
        return found

    def _list_carriers_of_inline(self, carriers: list[tuple[terms.Position, terms.Carrier]]) -> None:
        starts = [start for start, _ in carriers]
        for key, (start, end) in self._positions.spans.items() if carriers else ():
            if inside := carriers[bisect_left(starts, start) : bisect_left(starts, end)]:
                self._carrying[key] = [carrier for _, carrier in inside]

    def _new_key(self, identity: object, hint: str) -> str:
        ordinal = self._ordinals[hint] = self._ordinals.get(hint, 0) + 1
        key = self._keys[identity] = f"{hint}{ordinal}"
        return key

    def _is_map(self, spot: Spot) -> bool:
        return self.source.startswith(b"({", spot.node.start_byte)

    def _is_short(self, spot: Spot) -> bool:
        start, end = spot.node.byte_range
        limit = _MAX_CALL_BYTES if self.source.endswith(b")", 0, end) else _MAX_VALUE_BYTES
        return end - start <= limit or self.is_always_kept(spot)

    def _is_wanted_value(self, name: str, spots: list[Spot]) -> bool:
        return may_give_url(name.removesuffix(terms.SET_LATER).rpartition(".")[2]) or any(
            map(self._has_asked_key, spots)
        )

    def _has_asked_key(self, spot: Spot) -> bool:
        """Tells whether a value holds a key that is in `Framework.literals`, such as `path:`."""
        return any(self.source.find(key.encode(), *spot.node.byte_range) >= 0 for key in self._asked_keys)

    def _is_wanted_result(self, name: str, spots: list[Spot]) -> bool:
        has_path = any(
            _IS_PATH(self.source, one.node.start_byte) or self.is_always_kept(one) for one in spots
        )
        has_path = has_path or any(mentions_url(self.source, *one.node.byte_range) for one in spots)
        label = self.definitions[name].label
        return has_path or label in self._interests.results or may_give_url(label)

    def _around(self, name: str) -> list[Definition]:
        """Returns a definition and those that it lies in."""
        if (found := self._enclosing.get(name)) is None:
            found = self._enclosing[name] = []
            while name in self.definitions and len(found) < _MAX_DEPTH:
                found.append(self.definitions[name])
                name = found[-1].parent
        return found

    def _class_around(self, name: str) -> str:
        for one in self._around(name):
            if one.kind == "class":
                return one.name
        return ""

    def _call(self, spot: Spot, name: str, is_decorator: bool, key: str) -> Term:
        syntax = self.call_syntax(spot)
        if syntax is None:
            return None
        self._positions.lines[key] = line(syntax.at)
        return Call(
            key,
            name or syntax.name,
            spot.holder,
            self._class_around(spot.holder),
            is_decorator,
            syntax.constructs,
            syntax.callee,
            tuple(syntax.positional),
            tuple(syntax.keywords),
            syntax.loops,
        )
