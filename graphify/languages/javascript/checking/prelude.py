"""Declares the parts of the standard library that pass on a project's types."""

from functools import cache

from graphify.languages.javascript import terms
from graphify.languages.javascript.terms import Derived, Items, Named, Overload, Ref, Symbol, Term, builtin

# No file has this path.
PRELUDE = "/prelude"
# `Parameters<F>` and an inherited constructor pass on the types of this many parameters.
FORWARDED_PARAMETERS = 4

_T, _K, _U, _V = (Named(Ref(name)) for name in "TKUV")


def function(*parameters: Term, returns: Term = None, generics: str = "") -> terms.Function:
    """Returns a function that also takes any further arguments. Each letter of `generics` is one name."""
    return terms.Function((Overload(tuple(generics), (*parameters, None), variadic=True, returns=returns),))


def _array(element: Term) -> Term:
    return builtin("Array", element)


def _array_methods() -> dict[str, Term]:
    visitor, same = function(_T), _array(_T)
    flat = function(function(_T, returns=terms.Either((_array(_U), _U))), returns=_array(_U), generics="U")
    return {
        **dict.fromkeys(("forEach", "some", "every", "findIndex", "findLastIndex"), function(visitor)),
        **dict.fromkeys(("find", "findLast"), function(visitor, returns=_T)),
        **dict.fromkeys(("at", "pop", "shift"), function(returns=_T)),
        **dict.fromkeys(("push", "unshift"), function(_T, returns=terms.PRIMITIVE)),
        **dict.fromkeys(("sort", "toSorted"), function(function(_T, _T), returns=same)),
        **dict.fromkeys(
            ("slice", "splice", "concat", "reverse", "toReversed", "toSpliced", "values", "toArray"),
            function(returns=same),
        ),
        **dict.fromkeys(("reduce", "reduceRight"), function(function(_U, _T), _U, returns=_U, generics="U")),
        "filter": function(visitor, returns=same),
        "map": function(function(_T, returns=_U), returns=_array(_U), generics="U"),
        "flatMap": flat,
        "entries": function(returns=_array(Items((terms.PRIMITIVE, _T)))),
    }


def _containers() -> dict[str, tuple[str, dict[str, Term]]]:
    """Returns the type parameters and the members of each built-in container."""
    promised = builtin("Promise", Derived("awaited", _U))
    return {
        "Array": ("T", _array_methods()),
        "Set": (
            "T",
            {
                "add": function(_T),
                "forEach": function(function(_T)),
                **dict.fromkeys(("values", "keys"), function(returns=_array(_T))),
            },
        ),
        "Map": (
            "KV",
            {
                "get": function(returns=_V),
                "set": function(_K, _V),
                "forEach": function(function(_V, _K)),
                "keys": function(returns=_array(_K)),
                "values": function(returns=_array(_V)),
                "entries": function(returns=_array(Items((_K, _V)))),
            },
        ),
        "Promise": (
            "T",
            {
                "then": function(function(_T, returns=_U), returns=promised, generics="U"),
                **dict.fromkeys(("catch", "finally"), function(returns=builtin("Promise", _T))),
            },
        ),
        "WeakRef": ("T", {"deref": function(returns=_T)}),
    }


def _statics() -> dict[str, Term]:
    value = terms.Index(_T, terms.PRIMITIVE)
    awaited = builtin("Promise", Derived("awaited", _T))
    return {
        "Array:from": terms.Function(
            (
                Overload(("T",), (_T,), required=1, returns=_array(Derived("element", _T))),
                Overload(
                    ("T", "U"),
                    (_T, function(Derived("element", _T), returns=_U)),
                    required=2,
                    returns=_array(_U),
                ),
            )
        ),
        "Promise:resolve": function(_T, returns=awaited, generics="T"),
        "Promise:all": function(_T, returns=builtin("Promise", builtin("@AllAwaited", _T)), generics="T"),
        "Object:assign": function(_T, _U, _V, returns=terms.Both((_V, _U, _T)), generics="TUV"),
        "Object:freeze": function(_T, returns=_T, generics="T"),
        "Object:values": function(_T, returns=_array(value), generics="T"),
        "Object:entries": function(_T, returns=_array(Items((terms.PRIMITIVE, value))), generics="T"),
    }


# These types are treated as the container that they resemble.
_LOOKALIKES = {
    "Array": (
        "ReadonlyArray ArrayLike Iterable IterableIterator Iterator Generator "
        "AsyncIterable AsyncIterableIterator AsyncGenerator"
    ),
    "Set": "ReadonlySet WeakSet",
    "Map": "ReadonlyMap WeakMap",
    "Promise": "PromiseLike",
}


@cache
def symbols() -> dict[str, Symbol]:
    """Returns the prelude's symbols, by keys like those of any file."""
    table = {name: Symbol(meaning=terms.TypeVariable()) for name in "TKUV"}
    for name, (generics, members) in _containers().items():
        made = builtin(name, *[Named(Ref(generic)) for generic in generics])
        source = _array(Items((_K, _V))) if name == "Map" else _T if name == "WeakRef" else _array(_T)
        constructor = Overload(
            tuple(generics), (source if name in ("Map", "Set", "WeakRef") else None,), returns=made
        )
        table[name] = Symbol(
            terms.Shape("", constructs=(constructor,)),
            meaning=terms.Shape(name),
            generics=tuple(generics),
            has_statics=True,
        )
        table |= {f"{name}.{member}": Symbol(term) for member, term in members.items()}
    table["Object"] = Symbol(has_statics=True)
    table |= {key: Symbol(term) for key, term in _statics().items()}
    for name, others in _LOOKALIKES.items():
        table |= dict.fromkeys(others.split(), Symbol(Ref(name), terms.IMPORT))
    aliases: dict[str, Term] = {
        **dict.fromkeys(("Partial", "Required", "Readonly", "NonNullable", "NoInfer", "Pick"), _T),
        "Awaited": Derived("awaited", _T),
        "ReturnType": Derived("returned", _T),
        "InstanceType": Named(_T),
        "Record": terms.Shape("Record", index=_U),
        "Parameters": Items(
            tuple([terms.ParameterOf(_T, position) for position in range(FORWARDED_PARAMETERS)])
        ),
    }
    table |= {name: Symbol(meaning=term, generics=("T", "U")) for name, term in aliases.items()}
    return table


@cache
def symbols_for_props() -> dict[str, Symbol]:
    """Returns the prelude for telling which props are required.

    `Partial<T>` and `Pick<T, K>` lead to the members of `T`, but do not require what `T` does. So here they
    require nothing.
    """
    loose = Symbol(meaning=terms.OBJECT, generics=("T", "U"))
    return symbols() | {"Partial": loose, "Pick": loose}
