"""Calls: which overload is meant, what its type parameters stand for, and so what it takes and gives."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.javascript import terms
from graphify.languages.javascript.checking import matching, members, types
from graphify.languages.javascript.checking.types import Frame, Lazy, Object, Signature, Type
from graphify.languages.javascript.terms import Call, Overload, Term

if TYPE_CHECKING:
    from graphify.languages.javascript.checking.checker import Checker


def signatures(checker: Checker, typ: Type, constructs: bool = False) -> list[Signature]:
    """The ways to call a type. For a union, those of its first option that has any."""
    if type(typ) is Object and typ.calls is not None and not constructs:
        return typ.calls
    if type(typ) in types.FLAT or not checker.enter():
        return []
    found: list[Signature] = []
    if type(typ) is types.Function:
        found = [Signature(overload, typ.frame) for overload in typ.term.overloads]
    elif type(typ) is types.Class:
        found = _constructors(checker, typ)
    elif type(typ) is types.Module:
        found = signatures(checker, checker.assigned_export(typ.path), constructs)
    elif (described := checker.described(typ)) is not None:
        found = signatures(checker, checker.value(described))
    elif type(typ) is types.Union:
        found = next(filter(None, (signatures(checker, each, constructs) for each in typ.options)), [])
    else:
        if type(typ) is Object:
            own = typ.shape.constructs if constructs else typ.shape.calls
            found = [Signature(overload, typ.frame) for overload in own]
        for part in members.parts(checker, typ):
            found += signatures(checker, part, constructs)
        # An object with bases may be asked while they are still being worked out.
        if type(typ) is Object and not (constructs or typ.shape.bases):
            typ.calls = found
    checker.depth -= 1
    return found


def _constructors(checker: Checker, owner: types.Class) -> list[Signature]:
    """The constructor's overloads, as functions of the class's type parameters that return an instance."""
    key, frame = owner.term.key, owner.frame
    symbol = checker.symbol(frame.path, key)
    generics = symbol.generics if symbol is not None else ()
    made = terms.Named(terms.Ref(key), tuple([terms.Named(terms.Ref(generic)) for generic in generics]))
    own = checker.symbol(frame.path, f"{key}.constructor")
    if own is not None and type(own.value) is terms.Function:
        return [
            Signature(Overload(generics, each.parameters, each.required, each.variadic, made), frame)
            for each in own.value.overloads
        ]
    inherited = terms.Member(made, "constructor")
    parameters = tuple([terms.ParameterOf(inherited, position) for position in range(4)])
    return [Signature(Overload(generics, (*parameters, None), 0, True, made), frame)]


def parameter(checker: Checker, signature: Signature, position: int) -> Type:
    declared, last = signature.overload.parameters, len(signature.overload.parameters) - 1
    if signature.overload.variadic and position >= last >= 0:
        rest = checker.cached(declared[last], signature.frame)
        if type(rest) is types.Tuple:
            return rest.items[min(position - last, len(rest.items) - 1)].get() if rest.items else None
        return members.element(checker, rest)
    return checker.cached(declared[position], signature.frame) if position <= last else None


def expected(checker: Checker, signature: Signature, position: int) -> Type:
    """The type that an argument takes its context from. It cannot be one that is inferred from it."""
    declared = signature.overload.parameters[position : position + 1]
    name = declared[0].name if declared and type(declared[0]) is terms.Named else None
    if type(name) is terms.Ref and name.key in signature.overload.generics:
        symbol = checker.symbol(signature.frame.path, name.key)
        if symbol is not None and type(symbol.meaning) is terms.TypeVariable and symbol.meaning.constraint:
            return checker.cached(symbol.meaning.constraint, signature.frame)
    return parameter(checker, signature, position)


def returned(checker: Checker, signature: Signature) -> Type:
    return checker.cached(signature.overload.returns, signature.frame)


def resolve_call(checker: Checker, key: str, frame: Frame) -> list[Signature]:
    """For each option of the callee, the overload that the call means, with its type parameters bound."""
    found = frame.calls.get(key)
    if found is None:
        found = frame.calls[key] = []
        symbol = checker.symbol(frame.path, key)
        if symbol is not None and type(call := symbol.value) is Call:
            for option in types.options_of(checker.cached(call.callee, frame)):
                if (signature := _meant(checker, option, call, frame)) is not None:
                    found.append(signature)
    return found


def _meant(checker: Checker, callee: Type, call: Call, frame: Frame) -> Signature | None:
    plain = (callee, call.constructs, call.spreads, len(call.arguments)) if _is_plain(call) else None
    if plain is not None and plain in checker.plain_calls:
        return checker.plain_calls[plain]
    candidates = signatures(checker, callee, call.constructs)
    if not candidates:
        return None
    signature = _instantiate(checker, _choose(checker, candidates, call, frame), call, frame)
    if plain is not None:
        checker.plain_calls[plain] = signature
    return signature


def _is_plain(call: Call) -> bool:
    for argument in call.arguments:
        if type(argument) is not terms.Atom or argument.kind != "primitive":
            return False
    return not call.type_arguments


def result(checker: Checker, key: str, call: Call, frame: Frame) -> Type:
    callee = checker.cached(call.callee, frame)
    if callee is None:
        return None
    if call.constructs and (made := _constructed_by_function(checker, callee)) is not None:
        return made
    found = [returned(checker, signature) for signature in resolve_call(checker, key, frame)]
    return types.union(found) if found else None


def _constructed_by_function(checker: Checker, callee: Type) -> Type:
    if type(callee) is types.Module:
        callee = checker.assigned_export(callee.path)
    functions = [each for each in (callee, *members.parts(checker, callee)) if type(each) is types.Function]
    return checker.instance_of(functions[0], ()) if functions else None


def _choose(checker: Checker, candidates: list[Signature], call: Call, frame: Frame) -> Signature:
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
    for candidate in possible[:-1]:
        if all(
            _may_take(checker, candidate, position, term, frame)
            for position, term in enumerate(call.arguments)
        ):
            return candidate
    return (possible or candidates)[-1]


def _may_take(checker: Checker, signature: Signature, position: int, argument: Term, frame: Frame) -> bool:
    wanted = parameter(checker, signature, position)
    return wanted is None or matching.fits(checker, checker.cached(argument, frame), wanted) is not False


def _instantiate(checker: Checker, signature: Signature, call: Call, frame: Frame) -> Signature:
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
        holes = {generic: types.known(types.Hole(generic)) for generic in overload.generics}
        pattern = Signature(overload, self._signature.frame.extended(holes))
        # Callbacks come last: the types of their parameters may depend on what the others tell.
        arguments = sorted(enumerate(self._call.arguments), key=lambda pair: type(pair[1]) is terms.Function)
        for position, argument in arguments:
            if argument is not None and (wanted := parameter(checker, pattern, position)) is not None:
                actual = checker.cached(argument, self._frame)
                if (found := matching.infer(checker, wanted, actual, key)) is not None:
                    return found
        return checker.default_of(key, bound)


def narrowed(checker: Checker, term: terms.Narrowed, frame: Frame) -> Type:
    subject = checker.evaluate(term.subject, frame)
    tested = checker.evaluate(term.test, frame) if term.position is None else None
    if term.position is not None and type(term.test) is terms.Ref:
        guards = [
            (each.overload.guards[1], each.frame)
            for each in resolve_call(checker, term.test.key, frame)
            if each.overload.guards is not None and each.overload.guards[0] == term.position
        ]
        if not guards:
            return subject
        tested = checker.evaluate(*guards[0])
    options = types.options_of(subject)
    passing = [option for option in options if matching.is_kind_of(checker, option, tested)]
    if not term.passed:
        return types.union([option for option in options if option not in passing] or [subject])
    if passing:
        return types.union(passing)
    return tested if subject is None else types.intersection([tested, subject])
