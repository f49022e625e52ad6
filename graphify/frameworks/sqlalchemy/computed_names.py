"""Works out the name that a `__tablename__` method makes of a class's name."""

from graphify.languages.python import records
from graphify.languages.python.reading.origins import RETURNS
from graphify.languages.python.terms import Attribute, Call, Receiver, Term, Text
from graphify.model.code import HOLE, Symbol
from graphify.model.lookup import Lookup


def computed_name(lookup: Lookup, method: Symbol, label: str) -> str:
    """Returns the method's result for the class with that label, or "" if it does more than join texts."""
    returns = lookup.entry(method.path, records.LITERAL + records.RETURNS + method.name, RETURNS)
    text = _text(returns.value, label) if returns else HOLE
    return "" if HOLE in text else text


def _text(term: Term, label: str) -> str:
    if type(term) is Text:
        first, *pieces = term.text.split(HOLE, len(term.values))
        return first + "".join(
            [_text(one, label) + piece for one, piece in zip(term.values, pieces, strict=False)]
        )
    if type(term) is Attribute and type(term.owner) is Receiver and term.name == "__name__":
        return label
    if type(term) is Call and type(term.callee) is Attribute:
        if term.callee.name == "lower":
            return _text(term.callee.owner, label).lower()
        if term.callee.name == "__add__" and term.positional:
            return _text(term.callee.owner, label) + _text(term.positional[0], label)
    return HOLE
