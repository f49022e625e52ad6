"""Finds the nodes at which the edges of a name or a call end."""

from functools import lru_cache

from graphify.languages.javascript import terms
from graphify.languages.javascript.checking import members, types
from graphify.languages.javascript.checking.checker import Checker
from graphify.languages.javascript.checking.combining import options_of
from graphify.languages.javascript.checking.types import Found, Opaque, Place, Type
from graphify.languages.javascript.terms import Term
from graphify.model.cuts import note_cut
from graphify.model.ids import Target, symbol_id

_MAX_ALIASES = 12
_MAX_PLATFORM_PLACES = 40


@lru_cache(maxsize=8192)
def _node(path: str, name: str) -> Target:
    return Target(symbol_id(path, "" if name == terms.WHOLE_FILE else name))


def target_of(place: Place | None) -> Target | None:
    if place is None:
        return None
    if place.frame is not None and place.symbol is not None:
        return _node(place.frame.path, place.symbol.node) if place.symbol.node else None
    return place.known.target if type(place.known) is Opaque and not place.inferred else None


def _chains(checker: Checker, places: list[Place], before: tuple[Place, ...] = ()) -> list[tuple[Place, ...]]:
    """Returns a chain for each place: the place past its imports, then each that it is an alias of."""
    if len(places) == 1 and _leads_no_further(places[0]):
        return [(*before, places[0])]
    chains: list[tuple[Place, ...]] = []
    if len(places) > 1:
        # The options of a union often share one declaration.
        places = list({(each.frame and each.frame.path, each.key or each): each for each in places}.values())
    for place, origin in [(each, end) for each in places for end in _origins(checker, each)]:
        chain = (*before, origin) if origin is place or not place.inferred else (*before, place, origin)
        inner = []
        if len(chain) >= _MAX_ALIASES:
            note_cut("typescript: chain of aliases")
        elif checker.budget.spend():
            inner = _aliased(checker, origin)
        chains += (inner and _chains(checker, inner, chain)) or [chain]
    return chains


def _leads_no_further(place: Place) -> bool:
    """Tells whether a place is no import, alias or module."""
    is_own = place.symbol is None or place.symbol.role in (terms.PLAIN, terms.VARYING)
    return is_own and type(place.known) is not types.Module


def _origins(checker: Checker, place: Place) -> list[Place]:
    """Returns the place past its imports: one, or one for each platform that has a file of its own."""
    origin = checker.follow(place)
    if origin is None or origin is place or not checker.has_platforms:
        return [] if origin is None else [origin]
    found, pending = [], [place]
    for each in pending:
        if not (each.frame and each.symbol and each.symbol.role == terms.IMPORT):
            found.append(each)
        elif len(pending) < _MAX_PLATFORM_PLACES:
            pending += checker.places(each.symbol.value, each.frame)
    return found or [origin]


def with_aliases(checker: Checker, places: list[Place]) -> list[Place]:
    """Returns the places past their imports, each followed by those that it is an alias of."""
    return [place for chain in _chains(checker, places) for place in chain]


def _aliased(checker: Checker, place: Place) -> list[Place]:
    if type(place.known) is types.Module:
        return checker.places(terms.Ref(terms.ASSIGNED_EXPORT), checker.frame(place.known.path))
    if place.frame and place.symbol and place.symbol.role == terms.ALIAS:
        return checker.places(place.symbol.value, place.frame)
    return []


def declarations(checker: Checker, term: Term) -> list[Found]:
    """Returns the nodes that a term names. An alias with no node of its own gives that of its value."""
    places = checker.places(term, checker.home)
    if not places:
        return []
    if len(places) == 1 and (target := _plain_target(places[0])) is not None:
        return [Found(target, places[0].inferred)]
    if len(places) == 1 and _names_nothing(places[0]):
        return []
    found = []
    for chain in _chains(checker, places):
        inferred = False
        for place in chain:
            inferred |= place.inferred
            if (target := target_of(place)) is not None:
                found.append(Found(target, inferred))
                break
    return list(dict.fromkeys(found)) if len(found) > 1 else found


def base_classes(checker: Checker, term: Term) -> list[Found]:
    """Returns the nodes that `extends` names or, after a call of a mixin, the class that the call returns."""
    named = declarations(checker, term)
    made = [] if named else _values(checker, checker.evaluate(term, checker.home), True)
    return named or [Found(target, True) for target in made]


def callees(checker: Checker, callee: Term) -> list[Found]:
    """Returns the nodes that a call of a term may run."""
    frame = checker.home
    if type(callee) is terms.Member and checker.cached(callee.owner, frame) is None:
        return []
    places = checker.places(callee, frame)
    if not places:
        called = checker.cached(callee, frame)
        return [] if called is None else [Found(each, True) for each in _values(checker, called, False)]
    if len(places) == 1 and (target := _plain_target(places[0])) is not None:
        return [Found(target, places[0].inferred)]
    found = {each.target: each for chain in _chains(checker, places) for each in _callees_at(checker, chain)}
    return list(found.values())


def _plain_target(place: Place) -> Target | None:
    """Returns the node of a function or member that is no import, alias or class. Most are none of these."""
    symbol = place.symbol
    if symbol is None or symbol.role != terms.PLAIN or type(symbol.value) is terms.Class:
        return None
    return None if place.known is not None else target_of(place)


def _names_nothing(place: Place) -> bool:
    """Tells whether a place has no node and leads to none, like a parameter."""
    symbol = place.symbol
    is_own = symbol is not None and symbol.role in (terms.PLAIN, terms.VARYING)
    return is_own and place.known is None and target_of(place) is None


def _callees_at(checker: Checker, chain: tuple[Place, ...]) -> list[Found]:
    """Returns the nodes that calling a chain of aliases runs."""
    last = chain[-1]
    inferred = last.inferred if len(chain) == 1 else any(place.inferred for place in chain)
    if last.symbol is not None and type(last.symbol.value) is terms.Class:
        return [Found(target, inferred) for target in _values(checker, checker.value(last), True)]
    if targets := [target for place in chain if (target := target_of(place)) is not None]:
        # The project's own name for a package's function says more than the package's.
        return [Found(([target for target in targets if not target.shared] or targets)[-1], inferred)]
    varies = last.symbol is not None and last.symbol.role == terms.VARYING
    return [Found(target, True) for target in _values(checker, checker.value(last), varies)]


def _values(checker: Checker, typ: Type, only_classes: bool) -> list[Target]:
    """Returns the functions and classes that a value of this type is sure to be one of."""
    found: list[Target] = []
    for option in options_of(typ):
        if type(option) is types.Class:
            symbol = checker.symbol(option.frame.path, option.term.key)
            found += [_node(option.frame.path, symbol.node)] if symbol is not None and symbol.node else []
            constructors = members.members(checker, checker.instance_of(option, ()), "constructor")
            found += filter(None, map(target_of, constructors))
        elif type(option) is types.Function and option.term.node and not only_classes:
            found.append(_node(option.frame.path, option.term.node))
        else:
            return []
    return found
