"""Answers what frameworks ask about the declarations of a typed language. See `model.declarations`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING

from msgspec.msgpack import Decoder

from graphify.model.code import Expression, Invocation, Symbol
from graphify.model.cuts import note_cut
from graphify.model.declarations import Declarations, DeclaredParameter, DeclaredType
from graphify.toolkit.reading import terms
from graphify.toolkit.reading.expressions import RecordedExpression, RecordedInvocation
from graphify.toolkit.reading.origins import Origin

from .evaluate import Evaluator
from .records import ABSTRACT, ANNOTATIONS, CONSTRUCTOR, DERIVED, PARAMETER_NAMES, Scope, TypeRef
from .types import UNKNOWN, Found, Place, Type

if TYPE_CHECKING:
    from .code import TypedCode

_NAMES = Decoder(tuple[str, ...])
_PAIRS = Decoder(list[tuple[str, str]])
_MAX_BASES = 200
# Filling in variables can double the size of a type at each base, as `class A<T> : B<Pair<T, T>>` does.
_MAX_TYPE_SIZE = 64


def _size(type: DeclaredType) -> int:
    return 1 + sum(map(_size, type.arguments))


class TypedDeclarations(Declarations):
    def __init__(self, code: TypedCode) -> None:
        self._code = code

    # Members.

    def type_of(self, member: Symbol) -> DeclaredType:
        found = self._found(member)
        return self.written(found.place, found.member.type) if found else DeclaredType()

    def parameters(self, function: Symbol) -> list[DeclaredParameter]:
        found = self._found(function)
        if found is None or not (formals := found.member.parameters):
            return []
        names = self._code.lookup.entry(function.path, PARAMETER_NAMES + function.name, _NAMES) or ()
        if len(names) != len(formals):
            names = tuple([one.name for one in formals])
        return [
            DeclaredParameter(name, self.written(found.place, one.type))
            for name, one in zip(names, formals, strict=True)
        ]

    def constructors(self, of: Symbol) -> list[Symbol]:
        type = self._code.declared(of)
        found = self._code.rules(of.path).constructors(type) if type != UNKNOWN else ()
        return self._code.symbols_of_members(Place(of.path, Scope()), found)

    def members(self, of: Symbol) -> list[Symbol]:
        index = self._code.rules(of.path).index
        found = [
            Symbol("variable" if one.parameters is None else "function", part.path, one.definition)
            for part in self._code.parts(of)
            for name in index.member_names(part.path, part.name)
            for one in index.members(part.path, part.name, name)
            if one.definition and name != CONSTRUCTOR and "generated" not in one.flags
        ]
        return list(dict.fromkeys(found))

    def modifiers(self, of: Symbol) -> list[str]:
        words: list[str] = []
        for part in self._code.parts(of) if of.kind == "class" else [of] * bool(of.path):
            declaration = self._code.rules(part.path).index.type(part.path, part.name)
            found = None if declaration else self._found(part)
            words += declaration.flags if declaration else found.member.flags if found else ()
            if part.name in (self._code.lookup.entry(part.path, ABSTRACT, _NAMES) or ()):
                words.append("abstract")
        return list(dict.fromkeys(words))

    def annotations(self, of: Symbol, parameter: str = "") -> list[Invocation]:
        found: list[Invocation] = []
        for part in self._code.parts(of) if of.kind == "class" else [of] * bool(of.path):
            pairs = self._code.lookup.entry(part.path, ANNOTATIONS + part.name, _PAIRS) or ()
            found += self._code.stored_calls(part.path, [key for key, on in pairs if on == parameter])
        return found

    def variables(self, of: Symbol) -> list[str]:
        declaration = self._code.rules(of.path).declaration(self._code.declared(of))
        found = self._found(of)
        listed = declaration.variables if declaration else found.member.variables if found else ()
        return [one.parts[0] for one in listed]

    def overridden(self, method: Symbol) -> list[Symbol]:
        rules, found = self._code.rules(method.path), self._found(method)
        chain = [found] if found else []
        for one in chain:
            receiver = one.member.receiver
            owner = rules.resolve(one.place, receiver) if receiver else rules.self_type(one.place)
            above = [far._replace(owner=UNKNOWN) for far in rules.overridden(one._replace(owner=owner))]
            chain += [far for far in dict.fromkeys(above) if far.path and far not in chain]
        return self._code.symbols_of_members(Place(method.path, Scope()), chain[1:])

    def _found(self, symbol: Symbol) -> Found | None:
        """Returns the record of a field or a function of the project."""
        if symbol.kind not in ("function", "variable"):
            return None
        for holder, name in self._filed_under(symbol):
            for member in self._code.rules(symbol.path).index.members(symbol.path, holder, name):
                if member.definition == symbol.name:
                    return Found(member, symbol.path)
        return None

    def _filed_under(self, symbol: Symbol) -> Iterator[tuple[str, str]]:
        """Yields the holders and names that a member may be filed under, the usual ones first."""
        holder, label = symbol.name.partition("(")[0].rpartition(".")[0], symbol.label.partition("#")[0]
        yield holder, label
        yield holder, CONSTRUCTOR
        for key in self._code.lookup.keys(symbol.path):
            if key.startswith("m ") and key.endswith(f" {label}"):
                yield key[len("m ") : -len(label) - 1], label

    # Bases.

    def main_part(self, of: Symbol) -> Symbol:
        return next(iter(self._code.parts(of)), of)

    def bases(self, of: Symbol | DeclaredType) -> list[DeclaredType]:
        found = [of if isinstance(of, DeclaredType) else DeclaredType((of,))]
        for type in found:
            if own := type.project_class:
                bindings = dict(zip(self.variables(own), type.arguments, strict=False))
                for base in [one.filled(bindings) for one in self._direct_bases(own)]:
                    if len(found) > _MAX_BASES or _size(base) > _MAX_TYPE_SIZE:
                        note_cut(f"{self._code.language}: bases of a class that frameworks read")
                    elif base not in found:
                        found.append(base)
        return found[1:]

    def _direct_bases(self, of: Symbol) -> list[DeclaredType]:
        rules, found, resolved = self._code.rules(of.path), list[DeclaredType](), list[Type]()
        for part in self._code.parts(of):
            if declaration := rules.index.type(part.path, part.name):
                place = Place(part.path, declaration.scope)
                found += [self.written(place, base) for base in declaration.bases]
                resolved += [rules.resolve(place, base) for base in declaration.bases]
        # Rust gives a type its traits apart from its declaration.
        others = [one for one in rules.bases(self._code.declared(of)) if not any(map(one.is_same, resolved))]
        found += [self._described(Place(of.path, Scope()), one) for one in others]
        return [one for one in found if one.symbols]

    def subclasses(self, base: Symbol) -> list[Symbol]:
        index, found = self._code.rules(base.path).index, [base]
        seen = {base}
        for above in found:
            key = DERIVED + above.label.partition("#")[0]
            for path in index.declarers(key):
                for name in self._code.lookup.entry(path, key, _NAMES) or ():
                    for one in self._code.parts(Symbol("class", path, name))[:1]:
                        if one not in seen and any(above in each.symbols for each in self._direct_bases(one)):
                            seen.add(one)
                            found.append(one)
        return found[1:]

    # Expressions.

    def type_arguments(self, call: Invocation) -> list[DeclaredType]:
        if not isinstance(call, RecordedInvocation):
            return []
        callee = call._call.callee
        if type(callee) is not terms.Name or not callee.handle:
            return []
        evaluator = self._code.evaluator(call._origin.path, callee.handle)
        expression = evaluator.expressions[0]
        if expression.operation in ("new", "type"):
            made = expression.operands[0] if expression.operation == "new" else 0
            return list(self.value_type(evaluator, made).arguments)
        return [self.written(evaluator.places[0], one) for one in expression.types]

    def types(self, expression: Expression) -> list[DeclaredType]:
        found = []
        for origin in _passed(expression):
            is_call = type(origin.term) is terms.Call
            term = origin.term.callee if type(origin.term) is terms.Call else origin.term
            if (type(term) is terms.Name or type(term) is terms.Declared) and term.handle:
                evaluator = self._code.evaluator(origin.path, term.handle)
                gives_value = not is_call or evaluator.expressions[0].operation in ("call", "new")
                if gives_value and not evaluator.value(0).static:
                    found.append(self.value_type(evaluator, 0))
        return [one for one in dict.fromkeys(found) if one.symbols or one.variable]

    def named_types(self, expression: Expression) -> list[DeclaredType]:
        evaluators = [
            self._code.evaluator(origin.path, origin.term.handle)
            for origin in _passed(expression)
            if type(origin.term) is terms.Name and origin.term.handle
        ]
        return [self.value_type(one, 0) for one in evaluators if one.expressions[0].operation == "type"]

    def value_type(self, evaluator: Evaluator, index: int) -> DeclaredType:
        """Describes an expression's type from where that is written, whose imports tell its namespace."""
        expression = evaluator.expressions[index] if index >= 0 else None
        value, place = evaluator.value(index), evaluator.places[expression.origin if expression else 0]
        if expression and expression.operation in ("type", "typed"):
            return self.written(place, expression.types[0])
        if expression and expression.operation == "new":
            return self.value_type(evaluator, expression.operands[0])
        is_call = expression is not None and expression.operation == "call"
        matches = evaluator.callee(index).matches if is_call else ()
        found = matches[0].found if matches else value.found
        if found and found.path and found.member.type.form != "variable":
            is_uncalled_function = not is_call and found.member.parameters is not None
            if not is_uncalled_function:
                return self._described(found.place, value.type, found.member.type)
        return self._described(place, value.type)

    # Types.

    def written(self, place: Place, written: TypeRef) -> DeclaredType:
        return self._described(place, self._code.rules(place.path).resolve(place, written), written)

    def _described(self, place: Place, type: Type, written: TypeRef | None = None) -> DeclaredType:
        """Describes a type. What is `written` counts where the language could not resolve it."""
        spelled = written.arguments if written else ()
        if type.form == "unknown":
            arguments = [self.written(place, one) for one in spelled]
        else:
            pairs = zip_longest(type.arguments, spelled if len(spelled) == len(type.arguments) else ())
            arguments = [self._described(place, *pair) for pair in pairs]
        if type.form == "variable":
            bound = arguments[0] if arguments else DeclaredType()
            return DeclaredType(bound.symbols, bound.arguments, type.name)
        if type.form == "builtin":
            return DeclaredType((Symbol("outside", "", type.name),), tuple(arguments))
        return DeclaredType(tuple(self._code.symbols_of_type(place, type, written)), tuple(arguments))


def _passed(expression: Expression) -> list[Origin]:
    if not isinstance(expression, RecordedExpression):
        return []
    return expression._search.passed(expression._origin)
