"""Makes a term stand alone for the interface, by writing out the slots that it refers to."""

from collections.abc import Container
from typing import Final

from msgspec import Struct

from graphify.languages.python.extraction.scopes import Slots
from graphify.languages.python.terms import (
    Argument,
    Assigned,
    Attribute,
    Call,
    Constant,
    Declared,
    Defined,
    Display,
    Either,
    Grown,
    Imported,
    Matching,
    Name,
    Narrowed,
    Receiver,
    Starred,
    Step,
    Subscript,
    Term,
    Text,
    TypeParameter,
)
from graphify.model.cuts import note_cut

MAX_DEPTH: Final = 14
_LEAVES = frozenset((Argument, Defined, Imported, Receiver))
# Only a slot that holds one of these can make a term grow fast or depend on itself.
_SHARING = frozenset((int, Either, Grown, Narrowed, Name))


class _Written(Struct, gc=False):
    """A slot as it was written out at some depth, with what that did to the detacher's state."""

    term: Term
    size: int
    is_cut: bool
    lost_literals: bool


class Detacher:
    """Detaches the terms of one file. What lies beyond a bound on depth and size becomes unknown."""

    _max_depth = MAX_DEPTH
    _max_terms = 400
    # Arguments seldom decide a result, so they get little room.
    _max_argument_depth = 4

    def __init__(
        self, slots: Slots, undecorated: Container[str] = (), plain_builtins: Container[str] = ()
    ) -> None:
        """Two kinds of term can never be worked out, and are left out.

        One is an attribute of a parameter of the `undecorated` functions, which no framework fills. The other
        is a call of one of the `plain_builtins`.
        """
        self._slots = slots
        self._undecorated = undecorated
        self._plain_builtins = plain_builtins
        # Whether the last term lost a literal or a call's place, or may have.
        self.lost_literals = False
        self._room = 0
        self._is_cut = False
        # The slots that are being written out.
        self._open: set[int] = set()
        self._written: dict[tuple[int, int], _Written] = {}

    def detach(self, term: Term) -> Term:
        self.lost_literals = False
        if term is None:
            return None
        if type(term) in _LEAVES:
            return term
        self._room, self._is_cut = self._max_terms, False
        detached = self._detach(term, self._max_depth)
        if self._is_cut:
            self.lost_literals = True
            note_cut("python: size of a value in an interface")
        return detached

    def _detach(self, term: Term, depth: int) -> Term:
        if type(term) is int:
            slot, term = term, self._slots.terms[term]
            if type(term) in _SHARING:
                return self._shared(slot, depth)
        if term is None:
            return None
        if type(term) is Text or type(term) is Constant:
            return self._literal(term, depth)
        self._room -= 1
        if depth == 0 or self._room < 0:
            self._is_cut = True
            return None
        if type(term) in _LEAVES:
            return term
        if type(term) is Name:
            return term if term.local is None else self._detach(term.local, depth)
        if type(term) is Attribute:
            if type(term.owner) is Receiver:
                return term
            owner = self._detach(term.owner, depth - 1)
            if owner is None or (type(owner) is Argument and owner.function in self._undecorated):
                return None
            return Attribute(owner, term.name)
        if type(term) is Call:
            return self._call(term, depth - 1)
        return self._compound(term, depth - 1)

    def _each(self, terms: tuple[Term, ...], depth: int) -> list[Term]:
        detached: list[Term] = []
        for term in terms:
            detached.append(None if term is None else self._detach(term, depth))
        return detached

    def _shared(self, slot: int, depth: int) -> Term:
        if known := self._written.get((slot, depth)):
            self._room -= known.size
            self._is_cut |= known.is_cut or self._room < 0
            self.lost_literals |= known.lost_literals
            return known.term if self._room >= 0 else None
        # A loop makes a slot depend on itself.
        if slot in self._open:
            return None
        room, was_cut, had_lost = self._room, self._is_cut, self.lost_literals
        self._room, self._is_cut, self.lost_literals = room - 1, False, False
        self._open.add(slot)
        detached = self._detach(self._slots.terms[slot], depth)
        self._open.remove(slot)
        if self._room >= 0:
            self._written[slot, depth] = _Written(
                detached, room - self._room, self._is_cut, self.lost_literals
            )
        self._is_cut, self.lost_literals = self._is_cut or was_cut, self.lost_literals or had_lost
        return detached

    def _literal(self, literal: Text | Constant, depth: int) -> Term:
        self.lost_literals = True
        return None

    def _compound(self, term: Term, depth: int) -> Term:
        detach = self._detach
        if type(term) is Assigned:
            return detach(term.value, depth)
        if type(term) is Either:
            return flat_either(self._each(term.options, depth))
        if type(term) is Display:
            if not term.items and term.keys is None and term.shape != "tuple":
                return term
            return _display(term, self._each(term.items, depth), detach(term.keys, depth))
        if type(term) is Step:
            return (operand := detach(term.operand, depth)) and Step(term.action, operand, term.index)
        if type(term) is Subscript:
            owner = detach(term.owner, depth)
            return owner and Subscript(owner, tuple(self._each(term.indices, depth)), term.label)
        if type(term) is Declared:
            return Declared(detach(term.annotation, depth), detach(term.value, depth), term.is_narrowed)
        if type(term) is Grown:
            container, item = detach(term.container, depth), detach(term.item, depth)
            return (container and item and Grown(container, item)) or container
        if type(term) is Narrowed:
            return Narrowed(detach(term.value, depth), detach(term.classes, depth), term.holds)
        if type(term) is Matching:
            return (owner := detach(term.owner, depth)) and Matching(owner, term.pattern)
        if type(term) is Starred:
            return Starred(term.modules, term.name, detach(term.otherwise, depth))
        if type(term) is TypeParameter:
            return TypeParameter(term.name, detach(term.bound, depth))
        return term

    def _call(self, call: Call, depth: int) -> Term:
        callee = self._detach(call.callee, depth)
        self.lost_literals |= call.place is not None
        if callee is None:
            return None
        if type(callee) is Name and callee.name in self._plain_builtins and call.place is None:
            return None
        if not call.positional and not call.keywords:
            return Call(callee)
        inner = min(depth, self._max_argument_depth)
        positional = self._each(call.positional, inner)
        while positional and positional[-1] is None:
            positional.pop()
        if not call.keywords:
            return Call(callee, tuple(positional))
        known: list[tuple[str, Term]] = []
        for name, argument in call.keywords:
            if (detached := self._detach(argument, inner)) is not None:
                known.append((name, detached))
        return Call(callee, tuple(positional), tuple(known))


class ArgumentDetacher(Detacher):
    """Detaches calls whose arguments are what counts."""

    _max_terms = 100
    _max_argument_depth = 8


class LiteralDetacher(Detacher):
    """Detaches terms for frameworks, which read literals, long lists and arguments within arguments."""

    _max_depth = 24
    _max_terms = 20_000
    _max_argument_depth = 24
    # How many more strings may nest, as they do in `a + b + c`.
    _joins_left = 500

    def _literal(self, literal: Text | Constant, depth: int) -> Term:
        self._room -= 1
        if type(literal) is not Text or not literal.values:
            return literal
        if not self._joins_left:
            self._is_cut = True
            return None
        self._joins_left -= 1
        values = self._each(literal.values, max(depth - 1, 0))
        self._joins_left += 1
        return Text(literal.text, tuple(values))

    def _call(self, call: Call, depth: int) -> Term:
        detached = super()._call(call, depth)
        if type(detached) is Call:
            detached.arguments, detached.place = call.arguments, call.place
        return detached


def _display(display: Display, items: list[Term], keys: Term) -> Display:
    """Returns a display with these items. Where positions do not count, the unknown ones are dropped."""
    if display.shape not in ("list", "tuple", "dict") or (display.shape == "tuple" and any(items)):
        return Display(display.shape, tuple(items), display.labels, keys)
    labels = display.labels and tuple(
        [label for label, item in zip(display.labels, items, strict=False) if item]
    )
    return Display("dict" if display.shape == "dict" else "list", tuple(filter(None, items)), labels, keys)


def flat_either(options: list[Term]) -> Term:
    """Returns a term for any one of the options, with no slot and no `Either` inside another."""
    if len(options) == 1:
        return options[0]
    flat: list[Term] = []
    for option in options:
        for one in option.options if type(option) is Either else (option,):
            if one is not None and one not in flat:
                flat.append(one)
    return Either(tuple(flat)) if len(flat) > 1 else flat[0] if flat else None
