"""The types of React's components and hooks."""

from graphify.languages.javascript.checking.packages import (
    Declarations,
    T,
    U,
    container,
    generic_function,
    generic_type,
)
from graphify.languages.javascript.checking.prelude import function
from graphify.languages.javascript.terms import Either, Items

_REF, _REF_SYMBOLS = container("react", "current")
_COMPONENT, _COMPONENT_SYMBOLS = container("react", "props")
_MAKER = function(returns=T)

TYPES = Declarations(
    {
        **_REF_SYMBOLS,
        **_COMPONENT_SYMBOLS,
        **dict.fromkeys(("FC", "FunctionComponent", "ComponentType"), generic_type(function(T))),
        **dict.fromkeys(("Component", "PureComponent"), generic_type(_COMPONENT)),
        # A context, like a ref, only has to carry its `T`.
        **dict.fromkeys(("RefObject", "MutableRefObject", "Context"), generic_type(_REF)),
        **dict.fromkeys(("useRef", "createRef", "createContext"), generic_function(T, returns=_REF)),
        "PropsWithChildren": generic_type(T),
        "useContext": generic_function(_REF, returns=T),
        "useMemo": generic_function(_MAKER, returns=T),
        "useState": generic_function(Either((_MAKER, T)), returns=Items((T, None))),
        "forwardRef": generic_function(function(U), returns=function(U), generics="TU"),
    },
    for_props={"memo": generic_function(T, returns=T)},
)
