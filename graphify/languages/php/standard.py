"""What is known of PHP's own classes and functions: enough for types to pass through them."""

from typing import NamedTuple

from graphify.toolkit.typed.library import Library

_COLLECTION = "ArrayAccess<K,V> Countable"
_EXCEPTIONS = {
    "Exception": "JsonException LogicException RuntimeException",
    "LogicException": "BadFunctionCallException DomainException InvalidArgumentException LengthException",
    "BadFunctionCallException": "BadMethodCallException",
    "RuntimeException": "OutOfBoundsException OverflowException RangeException UnexpectedValueException",
}
_ROWS = (
    ("Traversable<K,V>", "interface", "", ""),
    ("Iterator<K,V>", "interface", "Traversable<K,V>", "current()V key()K next() rewind() valid()"),
    ("IteratorAggregate<K,V>", "interface", "Traversable<K,V>", "getIterator()Traversable<K,V>"),
    ("ArrayAccess<K,V>", "interface", "", "offsetExists(K) offsetGet(K)V offsetSet(K,V) offsetUnset(K)"),
    ("Countable", "interface", "", "count()"),
    ("Stringable", "interface", "", "__toString()"),
    ("JsonSerializable", "interface", "", "jsonSerialize()"),
    ("UnitEnum<T>", "interface", "", "+cases()T[] $name=string"),
    ("BackedEnum<T>", "interface", "UnitEnum<T>", "+from(?)T +tryFrom(?)T $value=?"),
    ("Generator<K,V>", "open", "Iterator<K,V>", ""),
    ("ArrayIterator<K,V>", "open", f"Iterator<K,V> {_COLLECTION}", ""),
    ("ArrayObject<K,V>", "open", f"IteratorAggregate<K,V> {_COLLECTION}", ""),
    ("WeakMap<K,V>", "open", f"IteratorAggregate<K,V> {_COLLECTION}", ""),
    ("WeakReference<T>", "open", "", "+create<U>(U)WeakReference<U> get()T"),
    ("SplObjectStorage<K,V>", "open", f"Iterator<int,K> {_COLLECTION}", ""),
    ("SplDoublyLinkedList<V>", "open", "Iterator<int,V> ArrayAccess<int,V>", "pop()V shift()V top()V"),
    ("SplQueue<V>", "", "SplDoublyLinkedList<V>", "dequeue()V enqueue(V)"),
    ("SplStack<V>", "", "SplDoublyLinkedList<V>", ""),
    (
        "Throwable",
        "interface",
        "Stringable",
        "getCode() getFile() getLine() getMessage() getPrevious()Throwable getTrace() getTraceAsString()",
    ),
    ("Exception", "", "Throwable", "<init>() $code=? $file=? $line=? $message=?"),
    *[(name, "", base, "") for base, names in _EXCEPTIONS.items() for name in names.split()],
)
LIBRARY = Library("\n".join(map("\t".join, _ROWS)))

# The functions that return an item of their first argument, and those that return an array of its items.
GIVE_AN_ITEM = frozenset(
    ("array_find", "array_first", "array_last", "array_pop", "array_shift", "current", "end", "next", "reset")
)
KEEP_ITEMS = frozenset(
    ("array_filter", "array_reverse", "array_slice", "array_unique", "array_values", "iterator_to_array")
)


class Callback(NamedTuple):
    """Where a function takes a callable."""

    position: int
    # The position of the array whose items it passes to the callable, and as how many first parameters.
    array: int = 0
    items: int = 0


CALLBACKS = {
    "array_map": Callback(0, 1, 1),
    "array_reduce": Callback(1),
    "preg_replace_callback": Callback(1),
    "uksort": Callback(1),
    **dict.fromkeys(
        ("array_all", "array_any", "array_filter", "array_find", "array_walk"), Callback(1, 0, 1)
    ),
    **dict.fromkeys(("uasort", "usort"), Callback(1, 0, 2)),
    **dict.fromkeys(("call_user_func", "call_user_func_array", "ob_start"), Callback(0)),
    **dict.fromkeys(("set_error_handler", "set_exception_handler"), Callback(0)),
    **dict.fromkeys(("register_shutdown_function", "spl_autoload_register"), Callback(0)),
}
