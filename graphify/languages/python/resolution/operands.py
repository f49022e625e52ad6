"""Works out the operands of everyday operations, such as truth tests and loops, where that costs little.

Nearly all of them are built-in values. So an operand is evaluated only if its type is declared, if a
constructor makes it at most one variable or function away, or if the file needed it anyway.
"""

from graphify.languages.python import records
from graphify.languages.python.resolution import entries
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.resolution.values import External, Function, Value, Values, Variable
from graphify.languages.python.terms import (
    Argument,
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
    Step,
    Subscript,
    Term,
)

_MAX_DEPTH = 8


class Operands:
    """Gives those values of a term that may be the project's instances or classes, and perhaps others."""

    def __init__(self, frame: BodyFrame) -> None:
        self._frame = frame
        # The attributes of `self`, which most operands are.
        self._own: dict[tuple[Values, str], Values] = {}
        self._slots: dict[int, Values] = {}

    def values(self, term: Term, depth: int = 0) -> Values:
        frame = self._frame
        if type(term) is int:
            known = frame.evaluated.get(term)
            if known is None and (known := self._slots.get(term)) is None and depth < _MAX_DEPTH:
                known = self._slots[term] = self.values(frame.body.slots[term], depth + 1)
            return known or ()
        if type(term) is Attribute:
            owner = term.owner
            if type(owner) is not Receiver:
                return self._attribute(term, self.values(owner, depth))
            key = (frame.receiver(owner), term.name)
            if key not in self._own:
                self._own[key] = self._attribute(term, key[0])
            return self._own[key]
        if type(term) is Argument:
            return frame.given_by_frameworks(term)
        if type(term) is Call:
            for callee in self.values(term.callee, depth):
                if type(callee) is External and callee.name.startswith("builtins.") and term.positional:
                    # What `sorted` or `zip` gives is made of its arguments.
                    if any(self.values(argument, depth) for argument in term.positional):
                        return frame.values(term)
                elif self._may_return_instance(callee):
                    return frame.values(term)
            return ()
        if type(term) is Either:
            found: Values = ()
            for option in term.options:
                found += self.values(option, depth)
            return found if len(found) < 2 else tuple(dict.fromkeys(found))
        if type(term) is Step:
            return frame.values(term) if self.values(term.operand, depth) else ()
        if type(term) is Subscript:
            return frame.values(term) if self.values(term.owner, depth) else ()
        if type(term) is Display and not any(self.values(item, depth) for item in term.items):
            return ()
        if type(term) is Grown:
            return self.values(term.container, depth)
        if type(term) is Narrowed and not term.holds:
            return frame.values(term) if self.values(term.value, depth) else ()
        return frame.values(term)

    def _attribute(self, term: Attribute, owners: Values) -> Values:
        symbols = owners and self._frame.attribute(owners, term.name)
        if len(symbols) == 1 and type(method := symbols[0]) is Function and method.role != "property":
            return symbols
        return self._frame.values(term) if symbols and any(map(self._may_give_instance, symbols)) else ()

    def _may_give_instance(self, symbol: Value) -> bool:
        is_read = type(symbol) is Variable or (type(symbol) is Function and symbol.role == "property")
        return not is_read or self._may_return_instance(symbol)

    def _may_return_instance(self, symbol: Value) -> bool:
        """Tells whether the value of a variable, or the result of a function, is worth working out."""
        lookup = self._frame.lookup
        if type(symbol) is Variable:
            return _is_evident(
                entries.type_entry(lookup, symbol.path, records.VALUE + symbol.name, entries.TERM)[1]
            )
        if type(symbol) is Function:
            _, overloads = entries.type_entry(
                lookup, symbol.path, records.RETURNS + symbol.name, entries.RETURNS
            )
            return overloads is not None and any(_is_evident(one.value) for one in overloads)
        return True


def _is_evident(term: Term) -> bool:
    """Tells whether a term is a name, has a declared type, or looks like the call of a constructor."""
    if type(term) is Either:
        return any(map(_is_evident, term.options))
    if type(term) is Grown:
        return _is_evident(term.container)
    if type(term) is Display:
        return term.shape in ("awaitable", "context") and any(map(_is_evident, term.items))
    if type(term) is Call:
        callee = term.callee
        if isinstance(callee, (Name, Imported, Defined, Attribute)):
            label = callee.name.rpartition(".")[2]
            return label.lstrip("_")[:1].isupper() or label == "__class__"
        return type(callee) is Receiver
    return type(term) in (Name, Imported, Declared, Receiver)
