"""Compares types: to infer a type parameter, to rule out an overload, and to decide a conditional type."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphify.languages.javascript import terms
from graphify.languages.javascript.checking import members, signatures, types
from graphify.languages.javascript.checking.prelude import PRELUDE
from graphify.languages.javascript.checking.types import Frame, Lazy, Object, Type

if TYPE_CHECKING:
    from graphify.languages.javascript.checking.checker import Checker

_INFERENCE_DEPTH = 4
_MAX_ANCESTORS = 32
_CONTAINERS = ("Array", "Set", "Map", "Promise")


def _same_shape(one: Type, other: Object) -> bool:
    return type(one) is Object and one.shape.key == other.shape.key and one.frame.path == other.frame.path


def _as_kind(checker: Checker, actual: Type, wanted: Object) -> Object | None:
    """The type or its ancestor that has the same declaration as `wanted`."""
    lineage = [actual]
    for each in lineage:
        if type(each) is Object and _same_shape(each, wanted):
            return each
        if len(lineage) < _MAX_ANCESTORS:
            lineage += members.parts(checker, each)
    return None


def is_kind_of(checker: Checker, actual: Type, wanted: Type) -> bool:
    if type(wanted) is Object:
        return _as_kind(checker, actual, wanted) is not None
    return type(wanted) is types.Union and any(is_kind_of(checker, actual, each) for each in wanted.options)


def _member_names(checker: Checker, typ: Object) -> tuple[str, ...]:
    listed = checker.symbol(typ.frame.path, f"{typ.shape.key}.")
    return listed.value.names if listed is not None and type(listed.value) is terms.Names else ()


def infer(checker: Checker, pattern: Type, actual: Type, key: str, room: int = _INFERENCE_DEPTH) -> Type:
    """What the hole with this key stands for, when `actual` is given where `pattern` is wanted."""
    if actual is None or actual is terms.NOTHING or type(pattern) in types.FLAT:
        return None
    if type(pattern) is types.Hole:
        return actual if pattern.key == key else None
    if not room or not checker.enter():
        return None
    found = None
    for inner_pattern, inner_actual, cost in _pairs(checker, pattern, actual):
        if type(inner_pattern) not in types.FLAT:
            found = infer(checker, inner_pattern, inner_actual.get(), key, room - cost)
            if found is not None:
                break
    checker.depth -= 1
    return found


def _pairs(checker: Checker, pattern: Type, actual: Type) -> Iterator[tuple[Type, Lazy, int]]:
    """The parts of the pattern, each with the part of the actual type that stands for it, and its cost."""
    if type(pattern) is types.Union:
        # A bare hole takes anything, so it has the last turn.
        for option in sorted(pattern.options, key=lambda option: type(option) is types.Hole):
            yield option, types.known(actual), 0
    elif type(actual) is types.Union:
        yield from ((pattern, types.known(option), 0) for option in actual.options)
    elif type(pattern) is types.Tuple:
        for position, item in enumerate(pattern.items):
            yield item.get(), Lazy(members.member_type, (checker, actual, str(position))), 1
    elif type(pattern) is types.Function:
        yield from _signature_pairs(checker, pattern, actual, False)
    elif type(pattern) is Object:
        yield from _object_pairs(checker, pattern, actual)
    else:
        yield from ((part, types.known(actual), 0) for part in members.parts(checker, pattern))


def _object_pairs(checker: Checker, pattern: Object, actual: Type) -> Iterator[tuple[Type, Lazy, int]]:
    if pattern.arguments and (same := _as_kind(checker, actual, pattern)) is not None:
        yield from (
            (mine.get(), its, 0) for mine, its in zip(pattern.arguments, same.arguments, strict=False)
        )
    elif pattern.frame.path == PRELUDE:
        if pattern.shape.key == "Array":
            yield pattern.arguments[0].get(), Lazy(members.element, (checker, actual)), 1
    elif pattern.frame.bindings and type(actual) not in types.FLAT:
        yield from _signature_pairs(checker, pattern, actual, bool(pattern.shape.constructs))
        for name in _member_names(checker, actual if type(actual) is Object else pattern):
            if members.members(checker, pattern, name):
                its = Lazy(members.member_type, (checker, actual, name))
                yield members.member_type(checker, pattern, name), its, 2


def _signature_pairs(
    checker: Checker, pattern: Type, actual: Type, constructs: bool
) -> Iterator[tuple[Type, Lazy, int]]:
    mine = signatures.signatures(checker, pattern, constructs)
    its = signatures.signatures(checker, actual, constructs) if mine else []
    if its:
        for position in range(min(len(mine[-1].overload.parameters), len(its[-1].overload.parameters))):
            given = Lazy(signatures.parameter, (checker, its[-1], position))
            yield signatures.parameter(checker, mine[-1], position), given, 1
        yield signatures.returned(checker, mine[-1]), Lazy(signatures.returned, (checker, its[-1])), 1


def fits(checker: Checker, actual: Type, wanted: Type) -> bool | None:
    """Whether a value of one type can be given for the other. None where that cannot be told."""
    if actual is None or wanted is None or type(wanted) is types.Hole:
        return True if type(wanted) is types.Hole else None
    if type(actual) is types.Union:
        verdicts = {fits(checker, option, wanted) for option in actual.options}
        return verdicts.pop() if len(verdicts) == 1 else None
    if type(wanted) is types.Union:
        verdicts = {fits(checker, actual, option) for option in wanted.options}
        return True if True in verdicts else None if None in verdicts else False
    if actual is terms.NOTHING:
        return None
    if type(actual) is terms.Text and type(wanted) is terms.Text:
        return actual.text == wanted.text
    if type(wanted) is Object and _as_kind(checker, actual, wanted) is not None:
        return True
    mine, its = _category(checker, actual), _category(checker, wanted)
    if not mine or not its or (its == "object" and mine != "primitive" and not _is_builtin(wanted)):
        return None
    if mine != its or (_is_builtin(wanted) and type(actual) is Object):
        return False
    return True if mine in ("callable", "array") else None


def _is_builtin(typ: Type) -> bool:
    return type(typ) is Object and typ.frame.path == PRELUDE and typ.shape.key in _CONTAINERS


def _category(checker: Checker, typ: Type) -> str:
    if typ is terms.PRIMITIVE or type(typ) in (terms.Text, types.Keys):
        return "primitive"
    if type(typ) is terms.Atom:
        return typ.kind
    if type(typ) is types.Tuple:
        return "array"
    if signatures.signatures(checker, typ):
        return "callable"
    if type(typ) is not Object or any(base is None for base in members.bases(checker, typ)):
        return ""
    return "array" if _is_builtin(typ) and typ.shape.key == "Array" else "object"


def conditional(checker: Checker, term: terms.Conditional, frame: Frame) -> Type:
    subject = checker.evaluate(term.subject, frame)
    if type(subject) is types.Hole:
        return subject
    holes = frame.extended({key: types.known(types.Hole(key)) for key in term.inferred})
    pattern = checker.evaluate(term.pattern, holes)
    verdict = True if term.pattern is None else fits(checker, subject, pattern)
    if verdict is False:
        return checker.evaluate(term.otherwise, frame)
    inferred = {key: Lazy(infer, (checker, pattern, subject, key)) for key in term.inferred}
    if verdict is None and inferred and all(each.get() is not None for each in inferred.values()):
        verdict = True
    if verdict or _is_nothing(term.otherwise):
        return checker.evaluate(term.then, frame.extended(inferred) if inferred else frame)
    return checker.evaluate(term.otherwise, frame) if _is_nothing(term.then) else None


def _is_nothing(term: terms.Term) -> bool:
    return type(term) is terms.Atom and term.kind == "nothing"
