"""Makes a term stand alone for the interface, by writing out the slots that it refers to."""

from graphify.languages.python.extraction.scopes import Slots
from graphify.languages.python.terms import (
    Argument,
    Assigned,
    Attribute,
    Call,
    Declared,
    Defined,
    Display,
    Either,
    Grown,
    Imported,
    Name,
    Narrowed,
    Receiver,
    Starred,
    Step,
    Subscript,
    Term,
    TypeParameter,
)
from graphify.model.cuts import note_cut

MAX_DEPTH = 14
# Arguments seldom decide a result, so they get little room.
_MAX_ARGUMENT_DEPTH = 4
_MAX_TERMS = 400
_LEAVES = frozenset((Argument, Defined, Imported, Receiver))


class Detacher:
    """Detaches the terms of one file. What lies beyond a bound on depth and size becomes unknown."""

    def __init__(self, slots: Slots) -> None:
        self._slots = slots
        self._room = 0
        self._is_cut = False
        # The slots that are being written out.
        self._open: set[int] = set()

    def detach(self, term: Term) -> Term:
        if term is None:
            return None
        self._room, self._is_cut = _MAX_TERMS, False
        detached = self._detach(term, MAX_DEPTH)
        if self._is_cut:
            note_cut("python: size of a value in an interface")
        return detached

    def _detach(self, term: Term, depth: int) -> Term:
        self._room -= 1
        if term is None:
            return None
        if depth == 0 or self._room < 0:
            self._is_cut = True
            return None
        if type(term) in _LEAVES:
            return term
        if type(term) is int:
            # A loop makes a slot depend on itself.
            if term in self._open:
                return None
            self._open.add(term)
            detached = self._detach(self._slots.terms[term], depth)
            self._open.remove(term)
            return detached
        if type(term) is Name:
            return term if term.local is None else self._detach(term.local, depth)
        if type(term) is Assigned:
            return self._detach(term.value, depth - 1)
        if type(term) is Attribute:
            return (owner := self._detach(term.owner, depth - 1)) and Attribute(owner, term.name)
        if type(term) is Call:
            return self._call(term, depth - 1)
        return self._compound(term, depth - 1)

    def _compound(self, term: Term, depth: int) -> Term:
        detach = self._detach
        if type(term) is Either:
            return flat_either([detach(option, depth) for option in term.options])
        if type(term) is Display:
            items = tuple([detach(item, depth) for item in term.items])
            return Display(term.shape, items, term.labels, detach(term.keys, depth))
        if type(term) is Step:
            return (operand := detach(term.operand, depth)) and Step(term.action, operand, term.index)
        if type(term) is Subscript:
            owner = detach(term.owner, depth)
            return owner and Subscript(owner, tuple([detach(one, depth) for one in term.indices]), term.label)
        if type(term) is Declared:
            return Declared(detach(term.annotation, depth), detach(term.value, depth), term.is_narrowed)
        if type(term) is Grown:
            container, item = detach(term.container, depth), detach(term.item, depth)
            return (container and item and Grown(container, item)) or container
        if type(term) is Narrowed:
            return Narrowed(detach(term.value, depth), detach(term.classes, depth), term.holds)
        if type(term) is Starred:
            return Starred(term.modules, term.name, detach(term.otherwise, depth))
        if type(term) is TypeParameter:
            return TypeParameter(term.name, detach(term.bound, depth))
        return term

    def _call(self, call: Call, depth: int) -> Term:
        callee = self._detach(call.callee, depth)
        if callee is None:
            return None
        if not call.positional and not call.keywords:
            return Call(callee)
        inner = min(depth, _MAX_ARGUMENT_DEPTH)
        positional = [self._detach(argument, inner) for argument in call.positional]
        while positional and positional[-1] is None:
            positional.pop()
        keywords = [(name, self._detach(argument, inner)) for name, argument in call.keywords]
        known = tuple([(name, term) for name, term in keywords if term is not None])
        return Call(callee, tuple(positional), known)


def flat_either(options: list[Term]) -> Term:
    """Returns a term for any one of the options, with no slot and no `Either` inside another."""
    flat: list[Term] = []
    for option in options:
        for one in option.options if type(option) is Either else (option,):
            if one is not None and one not in flat:
                flat.append(one)
    return Either(tuple(flat)) if len(flat) > 1 else flat[0] if flat else None
