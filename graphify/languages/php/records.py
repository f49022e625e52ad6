"""The names that PHP's extractor and linker share. Qualified names have dots in place of backslashes."""

from collections.abc import Iterable
from typing import NamedTuple

from graphify.toolkit.typed.records import ARRAY, UNWRITTEN, TypeRef, builtin_ref

# Built-in types, which are also the operators that make them of their operands.
UNION = "|"
INTERSECTION = "&"
# A type from a docblock, and then the one that holds if the docblock names nothing known.
DOCUMENTED = "documented"
# The name of a class as a value. Its argument is the class.
CLASS_STRING = "class-string"
# The type variable for the class that a method is called on.
STATIC = "static"

# Other operators: an item of an array, its key, an array of some items, a union less one type, and the value
# of a variable at the top of a loop, given those before the loop and at its end.
ITEM = "item"
KEY = "key"
LIST = "list"
WITHOUT = "without"
LOOP = "loop"
# Starts the operator for a parameter that may take its type from the method which its own overrides. The name
# of the method follows, `count` is the position, and the operand has the type that is written.
INHERITED = "inherited "

# What `Expression.count` says: that a call spreads an array, that a property is set, and that a reference is
# only a name in a string, which may be plain data.
SPREADS = WRITES = IN_STRING = 1

# A string that is a plain name has its text for its `Expression.name`. A `LIST` has such keys for `keywords`.

# The holders of what belongs to no class.
FUNCTIONS = "<functions>"
CONSTANTS = "<constants>"
# The name of the members whose types are those of `@mixin`.
MIXIN = "@mixin"
# The flag of a member that `insteadof` or `as` takes from a trait. The next flag is its name there.
FROM_TRAIT = "from trait"
# The flag of a function whose result has no written type, and so has that of what it returns.
UNTYPED = "untyped"

# These start the keys of entries. The first gives the spelling of a method, by its holder and its name in
# lower case. The second lists the classes that name a base, and is also declared.
SPELLING = "spelling "
SUBTYPES = "subtypes "
# The entry that gives, by the key of a recorded call, the closures that the call lies in, innermost first.
CLOSURES = "=closures"
# These start declared keys: a namespace that has code, and a name that `class_alias` makes.
NAMESPACE = "namespace "
CLASS_ALIAS = "alias "

NULL = builtin_ref("null")


class Include(NamedTuple):
    """A `require` or `include` whose path is written out."""

    origin: int
    path: str
    # Whether the path starts from the file's folder. Otherwise PHP searches for it.
    is_anchored: bool
    line: int


def key_of(parts: Iterable[str]) -> str:
    """Returns the key of a class or a function, whose name PHP takes in any case."""
    return ".".join(parts).lower()


def constant_key(name: str) -> str:
    """Returns the key of a constant. Only its namespace may be written in any case."""
    namespace, dot, last = name.rpartition(".")
    return namespace.lower() + dot + last


def array_of(item: TypeRef = UNWRITTEN, key: TypeRef = UNWRITTEN) -> TypeRef:
    return builtin_ref(ARRAY, item, key)


def joined(operator: str, options: Iterable[TypeRef]) -> TypeRef:
    """Returns the union or the intersection of some types. That a value may be null changes no edge."""
    distinct = [one for one in dict.fromkeys(options) if one != NULL] or [NULL]
    return distinct[0] if len(distinct) == 1 else builtin_ref(operator, *distinct)


def documented(by_docblock: TypeRef, declared: TypeRef = UNWRITTEN) -> TypeRef:
    return declared if by_docblock == UNWRITTEN else builtin_ref(DOCUMENTED, by_docblock, declared)
