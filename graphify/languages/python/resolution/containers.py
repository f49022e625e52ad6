"""How items pass through the built-in containers, and through the standard functions that hand them on."""

from graphify.languages.python.resolution.values import Container, Values, container, sequence, union
from graphify.languages.python.terms import Action

_TAKING = frozenset(
    ("get", "pop", "popleft", "setdefault", "get_nowait", "__getitem__", "__next__", "result")
)
_KEEPING = frozenset(("copy", "union", "difference", "intersection", "__mul__", "__sub__", "__and__"))
METHODS = _TAKING | _KEEPING | {"values", "keys", "items", "popitem", "__add__", "__iter__"}


def iterate(subject: Container) -> Values:
    if subject.shape == "dict":
        return subject.keys
    return subject.items if subject.shape in ("list", "tuple") else ()


def index(subject: Container, label: str) -> Values:
    """`subject[...]`, with the label of a literal index."""
    if label == ":":
        return (container("list", subject.items),)
    if label and subject.parts:
        return union([values for key, values in subject.parts if key == label])
    return subject.items


def step(subject: Container, action: Action, position: int) -> Values:
    if action in ("await", "enter", "async_enter"):
        return subject.items if subject.shape == ("awaitable" if action == "await" else "context") else ()
    if action == "unpack" and subject.shape == "tuple" and subject.parts:
        return subject.parts[position][1] if -len(subject.parts) <= position < len(subject.parts) else ()
    return iterate(subject)


def grow(subject: Container, items: Values) -> Container:
    return container(
        "dict" if subject.shape == "dict" else "list", union([subject.items, items]), subject.keys
    )


def operate(subject: Container, method: str, first: Values, second: Values) -> Values:
    """The result of one of `METHODS`, given its first two arguments."""
    if method in _TAKING:
        return union([subject.items, second])
    if method in _KEEPING:
        return (subject,)
    if method == "__add__":
        return (grow(subject, union([other.items for other in first if type(other) is Container])),)
    if method in ("items", "popitem"):
        pair = sequence([subject.keys, subject.items])
        return (container("list", (pair,)),) if method == "items" else (pair,)
    return (container("list", subject.items if method == "values" else iterate(subject)),)
