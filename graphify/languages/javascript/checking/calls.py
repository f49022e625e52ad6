"""Resolves calls: which overload is meant, what its type parameters stand for, and what it returns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.javascript import terms
from graphify.languages.javascript.checking import matching, members, types
from graphify.languages.javascript.checking.combining import intersection, options_of, texts_of, union
from graphify.languages.javascript.checking.prelude import PRELUDE
from graphify.languages.javascript.checking.signatures import parameter, returned, signatures
from graphify.languages.javascript.checking.types import Frame, Lazy, Signature, Type
from graphify.languages.javascript.terms import Call, Term

if TYPE_CHECKING:
    from graphify.languages.javascript.checking.checker import Checker

_CALLBACK = "callback"


def resolve_call(checker: Checker, key: str, frame: Frame) -> list[Signature]:
    """Returns the overload that a call means, with its type parameters bound, for each possible callee."""
    found = frame.calls.get(key)
    if found is None:
        found = frame.calls[key] = []
        symbol = checker.symbol(frame.path, key)
        if symbol is not None and type(call := symbol.value) is Call:
            for option in options_of(checker.cached(call.callee, frame)):
                if (signature := _signature_for(checker, option, call, frame)) is not None:
                    found.append(signature)
    return found


def _signature_for(checker: Checker, callee: Type, call: Call, frame: Frame) -> Signature | None:
    if type(callee) in types.MEMBERLESS:
        return None
    kinds = _argument_kinds(call)
    alike = None if kinds is None else (callee, call.constructs, call.spreads, kinds)
    has_callback = kinds is not None and _CALLBACK in kinds
    if alike is not None and (known := checker.alike_calls.get(alike)) is not None:
        return _instantiate(checker, known, call, frame) if has_callback else known
    candidates = signatures(checker, callee, call.constructs)
    chosen = _choose(checker, candidates, call, frame) if candidates else None
    if chosen is None:
        return None
    signature = _instantiate(checker, chosen, call, frame)
    if alike is not None:
        # Each callback may bind the type parameters in its own way.
        checker.alike_calls[alike] = chosen if has_callback else signature
    return signature


def _argument_kinds(call: Call) -> tuple[str, ...] | None:
    """Returns the kinds of the arguments, if a call passes nothing but primitives and callbacks."""
    kinds: list[str] = []
    for argument in call.arguments:
        if type(argument) is terms.Function and argument.overloads:
            kinds.append(_CALLBACK)
        elif type(argument) is terms.Atom and terms.is_primitive(argument):
            kinds.append(argument.kind)
        else:
            return None
    return None if call.type_arguments else tuple(kinds)


def result(checker: Checker, key: str, call: Call, frame: Frame) -> Type:
    """Returns the type of the call that the symbol with this key holds."""
    callee = checker.cached(call.callee, frame)
    if callee is None:
        return None
    if call.constructs and (made := _constructed_by_function(checker, callee)) is not None:
        return made
    found = [returned(checker, signature) for signature in resolve_call(checker, key, frame)]
    return union(found) if found else None


def _constructed_by_function(checker: Checker, callee: Type) -> Type:
    """Returns what `new` makes of a plain function, or None if the callee is no such function."""
    if type(callee) is types.Module:
        callee = checker.assigned_export(callee.path)
    functions = [each for each in (callee, *members.parts(checker, callee)) if type(each) is types.Function]
    return checker.instance_of(functions[0], ()) if functions else None


def _choose(checker: Checker, candidates: list[Signature], call: Call, frame: Frame) -> Signature | None:
    """Returns the first overload that the arguments do not rule out, or else the last.

    Returns None if the choice rests on the text of a string argument, which is not kept.
    """
    if len(candidates) == 1:
        return candidates[0]
    count = len(call.arguments)
    possible = [
        each
        for each in candidates
        if (count >= (overload := each.overload).required or call.spreads)
        and (count <= len(overload.parameters) or overload.variadic)
        and (not call.type_arguments or len(call.type_arguments) <= len(overload.generics))
    ]
    for at, candidate in enumerate(possible[:-1]):
        if _may_take_all(checker, candidate, call, frame):
            is_guess = _wants_a_text(checker, candidate, call, frame) and any(
                _may_take_all(checker, later, call, frame) for later in possible[at + 1 :]
            )
            return None if is_guess else candidate
    return (possible or candidates)[-1]


def _wants_a_text(checker: Checker, signature: Signature, call: Call, frame: Frame) -> bool:
    """Tells whether a string of unknown text is passed for a parameter that takes only certain strings."""
    return any(
        texts_of(parameter(checker, signature, position)) and checker.cached(term, frame) is terms.STRING
        for position, term in enumerate(call.arguments)
    )


def _may_take_all(checker: Checker, signature: Signature, call: Call, frame: Frame) -> bool:
    return all(
        _may_take(checker, signature, position, term, frame) for position, term in enumerate(call.arguments)
    )


def _may_take(checker: Checker, signature: Signature, position: int, argument: Term, frame: Frame) -> bool:
    wanted = parameter(checker, signature, position)
    return wanted is None or matching.fits(checker, checker.cached(argument, frame), wanted) is not False


def _instantiate(checker: Checker, signature: Signature, call: Call, frame: Frame) -> Signature:
    """Returns the signature with its type parameters bound: as written, by default, or by inference."""
    generics = signature.overload.generics
    if not generics:
        return signature
    bindings: dict[str, Lazy] = {}
    bound = Signature(signature.overload, signature.frame.extended({}))
    inference = _Inference(checker, signature, call, frame)
    for position, key in enumerate(generics):
        if position < len(call.type_arguments):
            bindings[key] = Lazy(checker.evaluate, (call.type_arguments[position], frame))
        elif call.type_arguments:
            bindings[key] = Lazy(checker.default_of, (key, bound.frame))
        else:
            bindings[key] = Lazy(inference.infer, (key, bound.frame))
    bound.frame.bindings.update(bindings)
    return bound


class _Inference:
    """Infers the type parameters of one call, each only when something needs it."""

    def __init__(self, checker: Checker, signature: Signature, call: Call, frame: Frame) -> None:
        self._checker = checker
        self._signature = signature
        self._call = call
        self._frame = frame

    def infer(self, key: str, bound: Frame) -> Type:
        checker, overload = self._checker, self._signature.overload
        variables = {generic: types.known(types.InferenceVariable(generic)) for generic in overload.generics}
        pattern = Signature(overload, self._signature.frame.extended(variables))
        # Callbacks come last: the types of their parameters may depend on what the others tell.
        arguments = self._call.arguments
        for position in sorted(range(len(arguments)), key=lambda at: type(arguments[at]) is terms.Function):
            argument = arguments[position]
            if argument is not None and (wanted := parameter(checker, pattern, position)) is not None:
                actual = checker.cached(argument, self._frame)
                if (found := matching.infer(checker, wanted, actual, key)) is not None:
                    return found
        if self._call.expected is not None and self._signature.frame.path == PRELUDE:
            wanted = checker.evaluate(self._call.expected, self._frame)
            if (found := matching.infer(checker, returned(checker, pattern), wanted, key)) is not None:
                return found
        return checker.default_of(key, bound)


def narrowed(checker: Checker, term: terms.Narrowed, frame: Frame) -> Type:
    """Returns the type of a variable after `instanceof` or a type guard has passed or failed."""
    subject = checker.evaluate(term.subject, frame)
    tested = checker.evaluate(term.test, frame) if term.position is None else None
    if term.position is not None and type(term.test) is terms.Ref:
        for signature in resolve_call(checker, term.test.key, frame):
            position, guarded = signature.overload.guards or (None, None)
            if position == term.position:
                tested = checker.evaluate(guarded, signature.frame)
                break
        else:
            return subject
    options = options_of(subject)
    passing = [option for option in options if matching.is_kind_of(checker, option, tested)]
    if not term.passed:
        return union([option for option in options if option not in passing] or [subject])
    if passing:
        return union(passing)
    return tested if subject is None else intersection([tested, subject])
