"""The types of Vue's reactive values."""

from graphify.languages.javascript.checking.packages import (
    Declarations,
    T,
    container,
    generic_function,
    generic_type,
)
from graphify.languages.javascript.checking.prelude import function

_REF, _REF_SYMBOLS = container("vue", "value")

TYPES = Declarations(
    {
        **_REF_SYMBOLS,
        **dict.fromkeys(("Ref", "ShallowRef", "ComputedRef"), generic_type(_REF)),
        **dict.fromkeys(("ref", "shallowRef"), generic_function(T, returns=_REF)),
        **dict.fromkeys(
            ("reactive", "shallowReactive", "readonly", "markRaw"), generic_function(T, returns=T)
        ),
        "computed": generic_function(function(returns=T), returns=_REF),
    }
)
