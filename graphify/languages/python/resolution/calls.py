"""Works out which definitions a call runs, and what it returns."""

from __future__ import annotations

from graphify.languages.python import records
from graphify.languages.python.records import Returns
from graphify.languages.python.resolution import (
    containers,
    entries,
    evaluation,
    library,
    members,
    outside,
    subclasses,
    types,
)
from graphify.languages.python.resolution.combining import container, instance, union
from graphify.languages.python.resolution.records import Overload
from graphify.languages.python.resolution.values import (
    Alias,
    BuiltinMethod,
    Class,
    Container,
    External,
    ExternalInstance,
    Function,
    Instance,
    Missing,
    Parameter,
    Partial,
    TypeVariable,
    Value,
    Values,
)
from graphify.languages.python.terms import Call, Term
from graphify.model.links import Arguments
from graphify.model.lookup import Lookup

_NO_ARGUMENTS = Call(None)
_DIRECT_CALLEES = frozenset((Function, External, Missing))


def definitions_run(lookup: Lookup, callee: Value) -> Values:
    """Returns the definitions that run when a value is called: for a class, itself and its constructors."""
    if type(callee) in _DIRECT_CALLEES:
        return (callee,)
    if type(callee) is Class:
        return lookup.memo(_constructors, callee, fallback=())
    if type(callee) is Instance:
        methods = members.attribute(lookup, callee, "__call__")
        return tuple(
            [one for method in methods for one in members.read(lookup, method) if type(one) is Function]
        )
    if type(callee) is Partial:
        return definitions_run(lookup, callee.callee)
    return union([definitions_run(lookup, one) for one in _aliased_classes(callee) if type(one) is Class])


def _aliased_classes(callee: Value) -> Values:
    """Returns the classes that calling `Box[int]` or a `type[T]` makes an instance of."""
    if type(callee) is Alias:
        return types.classes(callee.instances)
    return types.classes(callee.bound) if type(callee) is TypeVariable and callee.is_class else ()


def _constructors(lookup: Lookup, of: Class) -> Values:
    found = members.member(lookup, of, "__init__") + members.member(lookup, of, "__new__")
    methods = [Function(one.path, one.name, one.role, Instance(of)) for one in found if type(one) is Function]
    return (of, *methods)


def result(frame: evaluation.Frame, callee: Value, call: Call) -> Values:
    """Returns the values that a call gives. Its arguments are evaluated in `frame`, and only if needed."""
    if type(callee) is Function:
        return _returned(frame, callee, call)
    if type(callee) is Class:
        return (_constructed(frame, callee, call),)
    if type(callee) is External:
        return outside.result(frame, callee, call) or library.result(frame, callee, call)
    if type(callee) is Instance:
        return union([result(frame, method, call) for method in definitions_run(frame.lookup, callee)])
    if type(callee) is ExternalInstance:
        return outside.result(frame, External(f"{callee.name}.__call__", callee), call)
    if type(callee) is Container:
        return callee.items if callee.shape == "callable" else ()
    if type(callee) is BuiltinMethod:
        if callee.name == "__subclasses__" and type(callee.subject) is Class:
            return (
                container("list", union([(one,) for one in subclasses.direct(frame.lookup, callee.subject)])),
            )
        if type(callee.subject) is not Container:
            return types.instances(frame.argument(call, 0))
        first = frame.argument(call, 0) if callee.name == "__add__" else ()
        return containers.call_method(callee.subject, callee.name, first, frame.argument(call, 1))
    if type(callee) is Partial:
        return result(frame, callee.callee, _NO_ARGUMENTS)
    return types.instances((callee,))


def implicit_result(lookup: Lookup, callee: Value) -> Values:
    """Returns the result of a call that the language makes, such as that of a property."""
    return result(evaluation.Frame(lookup, ""), callee, _NO_ARGUMENTS)


def _overloads(lookup: Lookup, function: Function) -> tuple[Overload, ...]:
    return lookup.memo(_read_overloads, function, fallback=())


def _read_overloads(lookup: Lookup, function: Function) -> tuple[Overload, ...]:
    path, entry = entries.type_entry(lookup, function.path, records.RETURNS + function.name, entries.RETURNS)
    owner, receiver = function.name.rpartition(".")[0], function.receiver
    frame = evaluation.Frame(lookup, path, owner, receiver)
    found = []
    for returns in entry or ():
        values = frame.values(returns.value)
        if owner:
            declarer = Class(function.path, owner)
            values = members.specialise(lookup, values, declarer, receiver or declarer)
        found.append(Overload(values, returns, path))
    return tuple(found)


def _returned(frame: evaluation.Frame, function: Function, call: Call) -> Values:
    overloads = _overloads(frame.lookup, function)
    if len(overloads) == 1:
        return _substitute_arguments(frame, function, call, overloads[0], overloads[0].values)
    if overloads:
        overloads = _matching(frame, function, call, overloads)
    return union(
        [_substitute_arguments(frame, function, call, overload, overload.values) for overload in overloads]
    )


def _matching(
    frame: evaluation.Frame, function: Function, call: Call, overloads: tuple[Overload, ...]
) -> tuple[Overload, ...]:
    """Returns the overloads that the call can mean, by the shape of its arguments."""
    if call.arguments is None or call.arguments.spreads or call.arguments.spreads_keywords:
        return overloads
    bound = function.receiver is not None
    return tuple([one for one in overloads if _fits(one.returns, call.arguments, bound)]) or overloads


def _fits(returns: Returns, arguments: Arguments, bound: bool) -> bool:
    count = arguments.positional + bound
    if count > len(returns.positional) and not returns.is_variadic:
        return False
    if returns.keywords is not None and any(name not in returns.keywords for name in arguments.keywords):
        return False
    return all(name in returns.positional[:count] or name in arguments.keywords for name in returns.required)


def _substitute_arguments(
    frame: evaluation.Frame, function: Function, call: Call, overload: Overload, values: Values
) -> Values:
    """Replaces the parameters and type variables among the values by what the call's arguments say."""
    unknowns = types.unknowns(values)
    if not unknowns:
        return values
    returns = overload.returns
    solutions: dict[str | Parameter, Values] = {}
    for unknown in unknowns:
        if type(unknown) is Parameter and (unknown.path, unknown.function) == (function.path, function.name):
            solutions[unknown] = frame.values(argument(function, returns.positional, call, unknown.name))
    if any(type(unknown) is TypeVariable for unknown in unknowns):
        home = evaluation.Frame(frame.lookup, overload.path)
        for name, annotation in returns.annotations.items():
            term = argument(function, returns.positional, call, name)
            is_receiver = function.receiver is not None and returns.positional[:1] == (name,)
            if (term is not None or is_receiver) and types.type_variables(
                declared := home.instances(annotation)
            ):
                given = (function.receiver,) if function.receiver and is_receiver else frame.values(term)
                types.solve(declared, given, solutions)
    return types.substitute(values, solutions)


def argument(function: Function, positional: tuple[str, ...], call: Call, name: str) -> Term:
    """Returns the term that a call passes for the parameter `name`."""
    if name in positional:
        index = positional.index(name) - (function.receiver is not None)
        if 0 <= index < len(call.positional):
            return call.positional[index]
    return next((term for keyword, term in call.keywords if keyword == name), None)


def _constructed(frame: evaluation.Frame, of: Class, call: Call) -> Value:
    """Returns the instance that a call of a class makes, with type arguments inferred from `__init__`."""
    own = members.mro(frame.lookup, of)[0] if call.positional or call.keywords else None
    if type(own) is Instance and own.arguments:
        for method in definitions_run(frame.lookup, of):
            if type(method) is Function:
                for overload in _overloads(frame.lookup, method):
                    arguments = [
                        _substitute_arguments(frame, method, call, overload, one) for one in own.arguments
                    ]
                    return instance(of, tuple([() if one in own.arguments else one for one in arguments]))
    return Instance(of)


def decorated(lookup: Lookup, function: Function) -> Values:
    """Returns the instances that decorators make of a function, such as a command or a task."""
    return lookup.memo(_decorated, function.path, function.name, fallback=())


def _decorated(lookup: Lookup, path: str, name: str) -> Values:
    frame = evaluation.Frame(lookup, path)
    for decorator in lookup.entry(path, records.DECORATORS + name, entries.TERMS) or ():
        if made := tuple([one for one in frame.values(Call(decorator)) if type(one) is Instance]):
            return made
    return ()
