"""Finds the signatures of a type, and the types that a signature takes and returns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.javascript import terms
from graphify.languages.javascript.checking import members, types
from graphify.languages.javascript.checking.prelude import FORWARDED_PARAMETERS
from graphify.languages.javascript.checking.types import Object, Signature, Type
from graphify.languages.javascript.terms import Overload

if TYPE_CHECKING:
    from graphify.languages.javascript.checking.checker import Checker


def signatures(checker: Checker, typ: Type, constructs: bool = False) -> list[Signature]:
    """Returns the ways to call a type, or to `new` it. A union has those of its first callable option."""
    if type(typ) is Object and typ.calls is not None and not constructs:
        return typ.calls
    if type(typ) in types.MEMBERLESS or not checker.budget.enter():
        return []
    found: list[Signature] = []
    if type(typ) is types.Function:
        found = [Signature(overload, typ.frame) for overload in typ.term.overloads]
    elif type(typ) is types.Class:
        found = _constructors(checker, typ)
    elif type(typ) is types.Module:
        found = signatures(checker, checker.assigned_export(typ.path), constructs)
    elif (declaration := checker.in_prelude(typ)) is not None:
        found = signatures(checker, checker.value(declaration))
    elif type(typ) is types.Union:
        found = next((some for each in typ.options if (some := signatures(checker, each, constructs))), [])
    else:
        if type(typ) is Object:
            own = typ.shape.constructs if constructs else typ.shape.calls
            found = [Signature(overload, typ.frame) for overload in own]
        for part in members.parts(checker, typ):
            found += signatures(checker, part, constructs)
        # An object with bases may be asked while they are still being worked out.
        if type(typ) is Object and not (constructs or typ.shape.bases):
            typ.calls = found
    checker.budget.leave()
    return found


def _constructors(checker: Checker, owner: types.Class) -> list[Signature]:
    """Returns a constructor's overloads, as generic functions that return an instance of the class."""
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
    parameters = tuple([terms.ParameterOf(inherited, position) for position in range(FORWARDED_PARAMETERS)])
    return [Signature(Overload(generics, (*parameters, None), variadic=True, returns=made), frame)]


def parameter(checker: Checker, signature: Signature, position: int) -> Type:
    """Returns the type of the parameter that takes the argument at this position."""
    declared, last = signature.overload.parameters, len(signature.overload.parameters) - 1
    if signature.overload.variadic and position >= last >= 0:
        rest = checker.cached(declared[last], signature.frame)
        if type(rest) is types.Tuple:
            return rest.items[min(position - last, len(rest.items) - 1)].get() if rest.items else None
        return members.element(checker, rest)
    return checker.cached(declared[position], signature.frame) if position <= last else None


def expected(checker: Checker, signature: Signature, position: int) -> Type:
    """Returns the contextual type of an argument, from which a callback gets the types of its parameters.

    A type parameter would be inferred from this very argument, so its constraint is used instead.
    """
    declared = signature.overload.parameters[position : position + 1]
    name = declared[0].name if declared and type(declared[0]) is terms.Named else None
    if type(name) is terms.Ref and name.key in signature.overload.generics:
        symbol = checker.symbol(signature.frame.path, name.key)
        if symbol is not None and type(symbol.meaning) is terms.TypeVariable and symbol.meaning.constraint:
            return checker.cached(symbol.meaning.constraint, signature.frame)
    return parameter(checker, signature, position)


def returned(checker: Checker, signature: Signature) -> Type:
    return checker.cached(signature.overload.returns, signature.frame)
