"""Declares the parts of the standard library and of a few frameworks that pass on a project's types."""

from functools import cache

from graphify.languages.javascript import terms
from graphify.languages.javascript.terms import Derived, Items, Named, Overload, Ref, Symbol, Term, builtin

# No file has this path.
PRELUDE = "/prelude"
# `Parameters<F>` and an inherited constructor pass on the types of this many parameters.
FORWARDED_PARAMETERS = 4

_T, _K, _U, _V = (Named(Ref(name)) for name in "TKUV")


def _function(*parameters: Term, returns: Term = None, generics: str = "") -> terms.Function:
    """Returns a function that also takes any further arguments. Each letter of `generics` is one name."""
    return terms.Function((Overload(tuple(generics), (*parameters, None), variadic=True, returns=returns),))


def _array(element: Term) -> Term:
    return builtin("Array", element)


def _array_methods() -> dict[str, Term]:
    visitor, same = _function(_T), _array(_T)
    flat = _function(_function(_T, returns=terms.Either((_array(_U), _U))), returns=_array(_U), generics="U")
    return {
        **dict.fromkeys(("forEach", "some", "every", "findIndex", "findLastIndex"), _function(visitor)),
        **dict.fromkeys(("find", "findLast"), _function(visitor, returns=_T)),
        **dict.fromkeys(("at", "pop", "shift"), _function(returns=_T)),
        **dict.fromkeys(("push", "unshift"), _function(_T, returns=terms.PRIMITIVE)),
        **dict.fromkeys(("sort", "toSorted"), _function(_function(_T, _T), returns=same)),
        **dict.fromkeys(
            ("slice", "splice", "concat", "reverse", "toReversed", "toSpliced", "values", "toArray"),
            _function(returns=same),
        ),
        **dict.fromkeys(
            ("reduce", "reduceRight"), _function(_function(_U, _T), _U, returns=_U, generics="U")
        ),
        "filter": _function(visitor, returns=same),
        "map": _function(_function(_T, returns=_U), returns=_array(_U), generics="U"),
        "flatMap": flat,
        "entries": _function(returns=_array(Items((terms.PRIMITIVE, _T)))),
    }


def _containers() -> dict[str, tuple[str, dict[str, Term]]]:
    """Returns the type parameters and the members of each built-in container."""
    promised = builtin("Promise", Derived("awaited", _U))
    return {
        "Array": ("T", _array_methods()),
        "Set": (
            "T",
            {
                "add": _function(_T),
                "forEach": _function(_function(_T)),
                **dict.fromkeys(("values", "keys"), _function(returns=_array(_T))),
            },
        ),
        "Map": (
            "KV",
            {
                "get": _function(returns=_V),
                "set": _function(_K, _V),
                "forEach": _function(_function(_V, _K)),
                "keys": _function(returns=_array(_K)),
                "values": _function(returns=_array(_V)),
                "entries": _function(returns=_array(Items((_K, _V)))),
            },
        ),
        "Promise": (
            "T",
            {
                "then": _function(_function(_T, returns=_U), returns=promised, generics="U"),
                **dict.fromkeys(("catch", "finally"), _function(returns=builtin("Promise", _T))),
            },
        ),
        "WeakRef": ("T", {"deref": _function(returns=_T)}),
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
                    (_T, _function(Derived("element", _T), returns=_U)),
                    required=2,
                    returns=_array(_U),
                ),
            )
        ),
        "Promise:resolve": _function(_T, returns=awaited, generics="T"),
        "Promise:all": _function(_T, returns=builtin("Promise", builtin("@AllAwaited", _T)), generics="T"),
        "Object:assign": _function(_T, _U, _V, returns=terms.Both((_V, _U, _T)), generics="TUV"),
        "Object:freeze": _function(_T, returns=_T, generics="T"),
        "Object:values": _function(_T, returns=_array(value), generics="T"),
        "Object:entries": _function(_T, returns=_array(Items((terms.PRIMITIVE, value))), generics="T"),
    }


def _frameworks() -> dict[str, Symbol]:
    """Returns framework symbols by their external ids. The real declarations are hidden in `node_modules`."""

    def value(*parameters: Term, returns: Term, generics: str = "T") -> Symbol:
        return Symbol(_function(*parameters, returns=returns, generics=generics))

    def type(meaning: Term) -> Symbol:
        return Symbol(meaning=meaning, generics=("T", "U"))

    # `@Box<T>` has a `T` as `current` or `value`, and `@Props<T>` as `props`. No source can name them.
    box, thunk = builtin("@Box", _T), _function(returns=_T)
    react = {
        **dict.fromkeys(("FC", "FunctionComponent", "ComponentType"), type(_function(_T))),
        **dict.fromkeys(("Component", "PureComponent"), type(builtin("@Props", _T))),
        **dict.fromkeys(("RefObject", "MutableRefObject", "Context"), type(box)),
        **dict.fromkeys(("useRef", "createRef", "createContext"), value(_T, returns=box)),
        "PropsWithChildren": type(_T),
        "useContext": value(box, returns=_T),
        "useMemo": value(thunk, returns=_T),
        "useState": value(terms.Either((thunk, _T)), returns=Items((_T, None))),
        "forwardRef": value(_function(_U), returns=_function(_U), generics="TU"),
    }
    vue = {
        **dict.fromkeys(("Ref", "ShallowRef", "ComputedRef"), type(box)),
        **dict.fromkeys(("ref", "shallowRef"), value(_T, returns=box)),
        **dict.fromkeys(("reactive", "shallowReactive", "readonly", "markRaw"), value(_T, returns=_T)),
        "computed": value(thunk, returns=box),
    }
    angular = {"inject": value(_T, returns=Named(_T))}
    packages = {"react": react, "vue": vue, "@angular/core": angular}
    table = {
        f"ext:js:{package}.{name}": each
        for package, names in packages.items()
        for name, each in names.items()
    }
    table |= {name: Symbol(meaning=terms.Shape(name), generics=("T",)) for name in ("@Box", "@Props")}
    return table | dict.fromkeys(("@Box.current", "@Box.value", "@Props.props"), Symbol(_T))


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
    return table | _frameworks()


@cache
def symbols_for_props() -> dict[str, Symbol]:
    """Returns the prelude for telling which props are required.

    `Partial<T>` and `Pick<T, K>` lead to the members of `T`, but do not require what `T` does. So here they
    require nothing.
    """
    loose = Symbol(meaning=terms.OBJECT, generics=("T", "U"))
    memo = Symbol(_function(_T, returns=_T, generics="T"))
    return symbols() | {"Partial": loose, "Pick": loose, "ext:js:react.memo": memo}
