"""Chooses among overloads. Where what is known does not settle it, none is chosen."""

from collections.abc import Iterable, Sequence

from .records import ARRAY
from .rules import Rules
from .types import (
    CONVERTED,
    EXACT,
    MAYBE,
    NO,
    UNKNOWN,
    WIDENED,
    WITH_CONVERSION,
    WITH_SPREADING,
    WITHOUT_CONVERSION,
    Bindings,
    Found,
    Match,
    Type,
    builtin,
)

# Starts the name of the type of a lambda or method reference. The number of parameters follows, if known.
LAMBDA = "lambda "


def matches(
    rules: Rules, candidates: Sequence[Found], arguments: Sequence[Type], keywords: Sequence[str] = ()
) -> list[Match]:
    """Returns the one match that wins, or else all that might."""
    possible = [match for found in candidates if (match := _match(rules, found, arguments, keywords))]
    return winners(rules, possible)


def winners(rules: Rules, possible: list[Match]) -> list[Match]:
    """Returns the match that beats all the others, or else them all."""
    for match in possible:
        if all(rival is match or _beats(rules, match, rival) for rival in possible):
            return [match]
    return possible


def _match(rules: Rules, found: Found, arguments: Sequence[Type], keywords: Sequence[str]) -> Match | None:
    """Returns how the arguments fit one member, or None if they cannot."""
    formals = found.member.parameters or ()
    variadic = bool(formals) and formals[-1].variadic
    names = [formal.name for formal in formals]
    if (len(arguments) > len(formals) and not variadic) or any(name not in names for name in keywords):
        return None
    # The position of the parameter that each argument goes to.
    slots = [min(at, len(formals) - 1) for at in range(len(arguments) - len(keywords))]
    slots += map(names.index, keywords)
    if any(not (formal.optional or formal.variadic or at in slots) for at, formal in enumerate(formals)):
        return None
    types = rules.parameter_types(found)
    parameters = [types[slot] for slot in slots]
    spreads = variadic
    if variadic and len(arguments) == len(formals):
        whole = builtin(ARRAY, types[-1])
        if fit(rules, arguments[-1], whole) != NO:
            parameters[-1], spreads = whole, False
    fits = [fit(rules, *pair) for pair in zip(arguments, parameters, strict=True)]
    if NO in fits:
        return None
    phase = WITH_SPREADING if spreads else WITH_CONVERSION if CONVERTED in fits else WITHOUT_CONVERSION
    return Match(found, parameters, fits, phase)


def _beats(rules: Rules, match: Match, rival: Match) -> bool:
    """Tells whether `match` wins whenever `rival` fits, whatever the unknown types turn out to be."""
    is_better = match.phase < rival.phase
    for ours, theirs, our_fit in zip(match.parameters, rival.parameters, match.fits, strict=True):
        ours, theirs = rules.erase(ours), rules.erase(theirs)
        if ours == theirs or fit(rules, ours, theirs) == EXACT:
            continue
        if our_fit == MAYBE:
            return False
        if match.phase == rival.phase and our_fit != EXACT and fit(rules, ours, theirs) != WIDENED:
            return False
        is_better = True
    if match.phase > rival.phase:
        return False
    return is_better or _generality(match) < _generality(rival)


def _generality(match: Match) -> tuple[int, bool]:
    """Returns the key that breaks a tie: fewer unused parameters win, and then not being generic."""
    member = match.found.member
    unused = abs(len(member.parameters or ()) - len(match.parameters))
    return unused, bool(member.variables)


def fit(rules: Rules, argument: Type, parameter: Type) -> int:
    """Returns how an argument's type fits a parameter's, from EXACT to NO."""
    if parameter.form == "variable" and not parameter.arguments and rules.top.form == "unknown":
        return WIDENED
    parameter = rules.erase(parameter)
    if argument.name.startswith(LAMBDA):
        return _lambda_fit(rules, argument.name.removeprefix(LAMBDA), parameter)
    if "unknown" in (argument.form, parameter.form):
        return MAYBE
    if (converted := rules.convert(argument, parameter)) is not None:
        return converted
    if argument.form == parameter.form == "builtin" and argument.name == parameter.name:
        pairs = zip(argument.arguments, parameter.arguments, strict=False)
        worst = max((fit(rules, *pair) for pair in pairs), default=EXACT)
        return NO if worst == CONVERTED else worst
    if argument.is_same(parameter):
        return EXACT
    ancestors = rules.ancestors(argument)
    if any(ancestor.is_same(parameter) for ancestor in ancestors):
        return WIDENED
    return MAYBE if any(_may_extend(rules, ancestor, parameter) for ancestor in ancestors) else NO


def _may_extend(rules: Rules, type: Type, base: Type) -> bool:
    """Tells whether `base` could be among the bases of `type` that are not known."""
    if base.form == "builtin" or rules.has_flag(base, "final"):
        return False
    if type.form == "outside":
        # Code outside the project cannot extend what is inside.
        return base.form != "declared" and rules.declaration(type) is None
    return type.form in ("unknown", "missing")


def _lambda_fit(rules: Rules, count: str, parameter: Type) -> int:
    function = rules.function_of(parameter)
    if parameter.name in rules.function_bases:
        return MAYBE
    if function is None:
        return NO if parameter.form == "builtin" or rules.declaration(parameter) else MAYBE
    return NO if count and int(count) != len(function) - 1 else MAYBE


def common_type(rules: Rules, types: Sequence[Type], others: Iterable[Type] = ()) -> Type:
    """Returns the one among the types that all the rest fit, or else the first such among `others`."""
    if any(type.name.startswith(LAMBDA) for type in types):
        return UNKNOWN
    for type in (*types, *others):
        if all(each == type or fit(rules, each, type) <= WIDENED for each in types):
            return type
    return UNKNOWN


def infer(rules: Rules, pattern: Type, actual: Type, bindings: Bindings) -> None:
    """Fills in the `bindings` that are not known yet, from a type that must fit `pattern`."""
    if actual.form == "unknown" or actual.name.startswith(LAMBDA):
        return
    if pattern.form == "variable":
        if pattern.name in bindings:
            known, given = bindings[pattern.name], rules.as_argument(actual)
            if known.form == "unknown" or fit(rules, known, given) == WIDENED:
                bindings[pattern.name] = given
            elif given.form != "unknown" and fit(rules, given, known) == NO:
                bindings[pattern.name] = rules.top
    elif pattern.arguments and (seen := rules.seen_as(actual, pattern)):
        for inner, argument in zip(pattern.arguments, seen.arguments, strict=False):
            infer(rules, inner, argument, bindings)
