"""Decides the tests in a trace, as far as the arguments of the calls that are followed say."""

from . import terms
from .origins import Origin
from .search import Search, caller_of
from .terms import Constant, Operation, Text

NULL: Constant = Constant(None)
_OBJECTS = (terms.Entries, terms.Items, terms.Inline)


def truth(search: Search, origin: Origin) -> bool | None:
    """Returns whether a value counts as true, or None if that cannot be told."""
    found = {_truth_at(end.term) for end in search.ends(origin)}
    if None in found and False not in found and _is_optional_and_given(search, origin):
        return True
    return found.pop() if len(found) == 1 else None


def outcomes(search: Search, origin: Origin, operation: Operation) -> list[Origin]:
    """Returns what an operation may give. A test that cannot be decided gives nothing."""
    left, right, operator = origin.at(operation.left), origin.at(operation.right), operation.operator
    if operator in ("||", "??"):
        fails = _is_null(search, left) if operator == "??" else _negated(truth(search, left))
        return [left, right] if fails is None else [right if fails else left]
    if operator == "!":
        result = _negated(truth(search, left))
    elif operator == "&&":
        sides = {truth(search, left), truth(search, right)}
        result = False if False in sides else None if None in sides else True
    else:
        result = _are_equal(search, left, right)
    return [] if result is None else [origin.at(Constant(result))]


def _negated(value: bool | None) -> bool | None:
    return None if value is None else not value


def _truth_at(term: terms.Term) -> bool | None:
    if type(term) is Text:
        return bool(term.text)
    if type(term) is Constant:
        return bool(term.value)
    if type(term) is terms.Joined:
        return any(type(part) is Text and part.text for part in term.parts) or None
    return type(term) in _OBJECTS or None


def _is_null(search: Search, origin: Origin) -> bool | None:
    ends = [end.term for end in search.ends(origin)]
    if NULL in ends or not ends:
        return True if set(ends) == {NULL} else None
    is_written = all(_truth_at(term) is not None for term in ends)
    return False if is_written or _is_optional_and_given(search, origin) else None


def _are_equal(search: Search, left: Origin, right: Origin) -> bool | None:
    if NULL in (left.term, right.term):
        return _is_null(search, right if left.term == NULL else left)
    one, other = ({end.term for end in search.ends(side)} for side in (left, right))
    if not all(type(term) in (Text, Constant) for term in one | other):
        return None
    return False if one.isdisjoint(other) else True if len(one | other) == 1 else None


def _is_optional_and_given(search: Search, origin: Origin) -> bool:
    """Tells whether a value is an optional parameter that its caller passes something for.

    That is taken to be there: `url(item.id)` means the item's URL, and not also the one that `url()` gives.
    """
    optional = [
        caller_of(one, one.term) is not None
        for one in search.passed(origin)
        if type(one.term) is terms.Parameter and one.term.default == NULL
    ]
    return bool(optional) and all(optional)
