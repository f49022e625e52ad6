"""Follows items through the built-in containers: iterating, indexing, unpacking and their methods."""

from graphify.languages.python.resolution.combining import container, sequence, union
from graphify.languages.python.resolution.values import Container, Values
from graphify.languages.python.terms import Action

# These methods return an item.
_ITEM_METHODS = frozenset(
    ("get", "pop", "popleft", "setdefault", "get_nowait", "__getitem__", "__next__", "result")
)
# These return a container with the same items.
_COPY_METHODS = frozenset(("copy", "union", "difference", "intersection", "__mul__", "__sub__", "__and__"))
METHODS = _ITEM_METHODS | _COPY_METHODS | {"values", "keys", "items", "popitem", "__add__", "__iter__"}


def iterate(subject: Container) -> Values:
    if subject.shape == "dict":
        return subject.keys
    return subject.items if subject.shape in ("list", "tuple") else ()


def index(subject: Container, label: str) -> Values:
    """Returns `subject[label]`. The label is empty for a computed index, and `:` for a slice."""
    if label == ":":
        return (container("list", subject.items),)
    if label and subject.parts:
        return union([values for key, values in subject.parts if key == label])
    return subject.items


def step(subject: Container, action: Action, position: int) -> Values:
    """Returns the result of an action on a container. `position` counts only for `unpack`."""
    if action in ("await", "enter", "async_enter"):
        return subject.items if subject.shape == ("awaitable" if action == "await" else "context") else ()
    if action == "unpack" and subject.shape == "tuple" and subject.parts:
        items = [values for _, values in subject.parts]
        return items[position] if -len(items) <= position < len(items) else ()
    return iterate(subject)


def grow(subject: Container, items: Values) -> Container:
    """Returns the container with more items. Their positions and literal keys are no longer known."""
    return container(
        "dict" if subject.shape == "dict" else "list", union([subject.items, items]), subject.keys
    )


def call_method(subject: Container, method: str, first: Values, second: Values) -> Values:
    """Returns the result of one of `METHODS`, given its first two arguments."""
    if method in _ITEM_METHODS:
        return union([subject.items, second])
    if method in _COPY_METHODS:
        return (subject,)
    if method == "__add__":
        return (grow(subject, union([other.items for other in first if type(other) is Container])),)
    if method in ("items", "popitem"):
        pair = sequence([subject.keys, subject.items])
        return (container("list", (pair,)),) if method == "items" else (pair,)
    return (container("list", subject.items if method == "values" else iterate(subject)),)
