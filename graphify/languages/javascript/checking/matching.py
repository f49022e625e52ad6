"""Compares types: to infer a type parameter, to rule out an overload, and to decide a conditional type."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphify.languages.javascript import terms
from graphify.languages.javascript.checking import members, packages, signatures, types
from graphify.languages.javascript.checking.prelude import PRELUDE
from graphify.languages.javascript.checking.types import Frame, Lazy, Object, Pair, Type
from graphify.model.cuts import note_cut

if TYPE_CHECKING:
    from graphify.languages.javascript.checking.checker import Checker

_INFERENCE_DEPTH = 4
# Looking inside a type takes this much of the depth. A member costs most, since an object may have many.
_FREE, _PART, _MEMBER = 0, 1, 2
_MAX_ANCESTORS = 32
_CONTAINERS = ("Array", "Set", "Map", "Promise")


def _same_shape(one: Type, other: Object) -> bool:
    return type(one) is Object and one.shape.key == other.shape.key and one.frame.path == other.frame.path


def _as_instance_of(checker: Checker, actual: Type, wanted: Object) -> Object | None:
    """Returns the type, or the ancestor of it, that has the same declaration as `wanted`."""
    lineage = [actual]
    for each in lineage:
        if type(each) is Object and _same_shape(each, wanted):
            return each
        if len(lineage) < _MAX_ANCESTORS:
            lineage += members.parts(checker, each)
    if len(lineage) >= _MAX_ANCESTORS:
        note_cut("typescript: ancestors of one type")
    return None


def is_kind_of(checker: Checker, actual: Type, wanted: Type) -> bool:
    """Tells whether a type is, or extends, the declaration of `wanted` or of one of its options."""
    if type(wanted) is Object:
        return _as_instance_of(checker, actual, wanted) is not None
    return type(wanted) is types.Union and any(is_kind_of(checker, actual, each) for each in wanted.options)


def _member_names(checker: Checker, typ: Object) -> tuple[str, ...]:
    listed = checker.symbol(typ.frame.path, f"{typ.shape.key}.")
    return listed.value.names if listed is not None and type(listed.value) is terms.Names else ()


def infer(
    checker: Checker, pattern: Type, actual: Type, key: str, depth_left: int = _INFERENCE_DEPTH
) -> Type:
    """Infers the type parameter with this key, from `actual` being given where `pattern` is wanted."""
    if actual is None or actual is terms.NOTHING or type(pattern) in types.MEMBERLESS:
        return None
    if type(pattern) is types.InferenceVariable:
        return actual if pattern.key == key else None
    if not depth_left:
        note_cut("typescript: depth of one inference")
        return None
    if not checker.budget.enter():
        return None
    found = None
    for pair in _pairs(checker, pattern, actual):
        # What a callback returns is left alone until it is needed, since it may rest on this very key.
        is_other = type(pair.pattern) is types.InferenceVariable and pair.pattern.key != key
        if type(pair.pattern) not in types.MEMBERLESS and not is_other:
            found = infer(checker, pair.pattern, pair.actual.get(), key, depth_left - pair.cost)
            if found is not None:
                break
    checker.budget.leave()
    return found


def _pairs(checker: Checker, pattern: Type, actual: Type) -> Iterator[Pair]:
    """Yields the parts of the pattern, each with the corresponding part of the actual type."""
    if type(pattern) is types.Union:
        # A bare type parameter matches anything, so it is tried last.
        for option in sorted(pattern.options, key=lambda option: type(option) is types.InferenceVariable):
            yield Pair(option, types.known(actual), _FREE)
    elif type(actual) is types.Union:
        yield from [Pair(pattern, types.known(option), _FREE) for option in actual.options]
    elif type(pattern) is types.Tuple:
        for position, item in enumerate(pattern.items):
            yield Pair(item.get(), Lazy(members.member_type, (checker, actual, str(position))), _PART)
    elif type(pattern) is types.Function:
        yield from _signature_pairs(checker, pattern, actual, False)
    elif type(pattern) is Object:
        yield from _object_pairs(checker, pattern, actual)
    else:
        for part in members.parts(checker, pattern):
            yield Pair(part, types.known(actual), _FREE)


def _object_pairs(checker: Checker, pattern: Object, actual: Type) -> Iterator[Pair]:
    if pattern.arguments and (same := _as_instance_of(checker, actual, pattern)) is not None:
        for wanted, given in zip(pattern.arguments, same.arguments, strict=False):
            yield Pair(wanted.get(), given, _FREE)
    elif pattern.frame.path == PRELUDE and not packages.is_key(pattern.shape.key):
        if pattern.shape.key == "Array":
            yield Pair(pattern.arguments[0].get(), Lazy(members.element, (checker, actual)), _PART)
    elif pattern.frame.bindings and type(actual) not in types.MEMBERLESS:
        yield from _signature_pairs(checker, pattern, actual, bool(pattern.shape.constructs))
        for name in _member_names(checker, actual if type(actual) is Object else pattern):
            if members.members(checker, pattern, name):
                given = Lazy(members.member_type, (checker, actual, name))
                yield Pair(members.member_type(checker, pattern, name), given, _MEMBER)


def _signature_pairs(checker: Checker, pattern: Type, actual: Type, constructs: bool) -> Iterator[Pair]:
    """Yields the parameters and the result of the last overloads of two callable types."""
    all_wanted = signatures.signatures(checker, pattern, constructs)
    all_given = signatures.signatures(checker, actual, constructs) if all_wanted else []
    if all_given:
        wanted, given = all_wanted[-1], all_given[-1]
        for position in range(min(len(wanted.overload.parameters), len(given.overload.parameters))):
            parameter = Lazy(signatures.parameter, (checker, given, position))
            yield Pair(signatures.parameter(checker, wanted, position), parameter, _PART)
        yield Pair(signatures.returned(checker, wanted), Lazy(signatures.returned, (checker, given)), _PART)


def fits(checker: Checker, actual: Type, wanted: Type) -> bool | None:
    """Tells whether a value of one type can be given for the other. Returns None if that is unknown."""
    if actual is None or wanted is None or type(wanted) is types.InferenceVariable:
        return True if type(wanted) is types.InferenceVariable else None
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
    if type(wanted) is Object and _as_instance_of(checker, actual, wanted) is not None:
        return True
    given, needed = _category(checker, actual), _category(checker, wanted)
    if not given or not needed or (needed == "object" and given != "primitive" and not _is_builtin(wanted)):
        return None
    if given == needed == "primitive":
        kinds = {_primitive_kind(actual), _primitive_kind(wanted)} - {"primitive"}
        return False if len(kinds) > 1 else None
    if given != needed or (_is_builtin(wanted) and type(actual) is Object):
        return False
    return True if given in ("callable", "array") else None


def _primitive_kind(typ: Type) -> str:
    """Returns `string`, `number` or `boolean`, or `primitive` if a primitive type may be any of them."""
    return typ.kind if type(typ) is terms.Atom else "string" if type(typ) is terms.Text else "primitive"


def _is_builtin(typ: Type) -> bool:
    return type(typ) is Object and typ.frame.path == PRELUDE and typ.shape.key in _CONTAINERS


def _category(checker: Checker, typ: Type) -> str:
    """Returns the broad kind of a type, such as `array` or `callable`, or an empty string if unknown."""
    if terms.is_primitive(typ) or type(typ) in (terms.Text, types.Keys):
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
    """Returns the branch that a conditional type takes. If that is unsure, a `never` branch loses."""
    subject = checker.evaluate(term.subject, frame)
    if type(subject) is types.InferenceVariable:
        return subject
    variables = frame.extended({key: types.known(types.InferenceVariable(key)) for key in term.inferred})
    pattern = checker.evaluate(term.pattern, variables)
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
