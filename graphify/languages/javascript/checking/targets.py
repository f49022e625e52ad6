"""From what a term names to the nodes that an edge should end at."""

from typing import NamedTuple

from graphify.languages.javascript import terms
from graphify.languages.javascript.checking import members, types
from graphify.languages.javascript.checking.checker import Checker
from graphify.languages.javascript.checking.types import Foreign, Place, Type
from graphify.languages.javascript.terms import Call, Term
from graphify.model.ids import Target, symbol_id

_MAX_ALIASES = 16


class Found(NamedTuple):
    target: Target
    inferred: bool


def _node(path: str, name: str) -> Target:
    return Target(symbol_id(path, "" if name == terms.WHOLE_FILE else name))


def target_of(place: Place | None) -> Target | None:
    if place is None:
        return None
    if place.frame is not None and place.symbol is not None:
        return _node(place.frame.path, place.symbol.node) if place.symbol.node else None
    return place.known.target if isinstance(place.known, Foreign) and not place.inferred else None


def _aliased(checker: Checker, place: Place) -> list[Place]:
    """The place past imports, then each one that it is merely another name for."""
    chain: list[Place] = []
    current = checker.follow(place)
    while current is not None and len(chain) < _MAX_ALIASES:
        if isinstance(current.known, types.Module):
            inner = checker.places(terms.Ref(terms.ASSIGNED_EXPORT), checker.frame(current.known.path))
        elif current.frame and current.symbol and current.symbol.role == terms.ALIAS:
            inner = checker.places(current.symbol.value, current.frame)
        else:
            inner = []
        chain.append(current)
        current = checker.follow(inner[0]) if len(inner) == 1 else None
    return chain


def declarations(checker: Checker, term: Term) -> list[Found]:
    """The nodes that a term names. A name that is no node stands for what it is another name for."""
    found = []
    for place in checker.places(term, checker.frame(checker.path)):
        for each in _aliased(checker, place):
            if (target := target_of(each)) is not None:
                found.append(Found(target, place.inferred or each.inferred))
                break
    return found


def base_classes(checker: Checker, term: Term) -> list[Found]:
    """What `extends` names, or for the result of a mixin, the class that it evidently is."""
    named = declarations(checker, term)
    made = [] if named else _values(checker, checker.evaluate(term, checker.frame(checker.path)), True)
    return named or [Found(target, True) for target in made]


def callees(checker: Checker, call: Call) -> list[Found]:
    frame = checker.frame(checker.path)
    places = checker.places(call.callee, frame)
    if len(places) == 1:
        return _callees_at(checker, places[0])
    found = [each for place in places for each in _callees_at(checker, place)]
    if not places and call.callee is not None:
        found = [Found(each, True) for each in _values(checker, checker.cached(call.callee, frame), False)]
    return list(dict.fromkeys(found))


def _callees_at(checker: Checker, place: Place) -> list[Found]:
    chain = _aliased(checker, place)
    if not chain:
        return []
    inferred = place.inferred or any(each.inferred for each in chain)
    last = chain[-1]
    targets = [target for each in chain if (target := target_of(each)) is not None]
    owned = [target for target in targets if not target.shared]
    if last.symbol is not None and isinstance(last.symbol.value, terms.Class):
        return [Found(target, inferred) for target in _values(checker, checker.value(last), True)]
    if targets and not (owned and _holds_class(checker, last)):
        return [Found((owned or targets)[-1], inferred)]
    varies = last.symbol is not None and last.symbol.role == terms.VARYING
    return [Found(target, True) for target in _values(checker, checker.value(last), varies)]


def _holds_class(checker: Checker, place: Place) -> bool:
    """Whether it is a variable or a field whose value is a class, as in `const A = class {}`."""
    value = place.symbol.value if place.symbol is not None else None
    if not isinstance(value, terms.Ref) or place.frame is None:
        return False
    held = checker.symbol(place.frame.path, value.key) if not value.key.endswith(")") else None
    return held is not None and isinstance(held.value, terms.Class)


def _values(checker: Checker, type: Type, only_classes: bool) -> list[Target]:
    """The functions and classes that a value of this type is sure to be one of."""
    found: list[Target] = []
    for option in types.options_of(type):
        if isinstance(option, types.Class):
            symbol = checker.symbol(option.frame.path, option.term.key)
            found += [_node(option.frame.path, symbol.node)] if symbol is not None and symbol.node else []
            constructors = members.members(checker, checker.instance_of(option, ()), "constructor")
            found += filter(None, map(target_of, constructors))
        elif isinstance(option, types.Function) and option.term.node and not only_classes:
            found.append(_node(option.frame.path, option.term.node))
        else:
            return []
    return found
