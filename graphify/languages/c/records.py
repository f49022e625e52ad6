"""What C and C++ record beyond the shared declarations."""

from msgspec import Struct

from graphify.toolkit.typed.records import Import, Member

# The built-in type of pointers and arrays. References are not recorded.
POINTER = "*"
# Starts a `Scope.owner` that is a qualifier as written, as in `void Shop::add() {}`.
QUALIFIER = ":"
# The holder of macros, which know no scope.
MACROS = "#"
OUTLINE = "outline"
# The using-declarations and -directives inside functions, which includers do not see.
LOCAL_USINGS = "usings"


class Include(Struct, array_like=True, frozen=True, gc=False):
    name: str
    quoted: bool


class Outline(Struct, array_like=True, frozen=True, gc=False):
    """What including a file does to the search for names."""

    includes: tuple[Include, ...] = ()
    namespaces: tuple[str, ...] = ()
    usings: tuple[Import, ...] = ()


class Extra(Struct, array_like=True):
    is_cpp: bool
    # Each with its line.
    includes: list[tuple[Include, int]]


def join(*names: str) -> str:
    return ".".join(filter(None, names))


def namespace_holder(namespace: str) -> str:
    return f"::{namespace}"


def definition_holder(qualified_owner: str) -> str:
    """Definitions are filed under their owner's bare name, since only linking can tell its namespace."""
    return "=" + qualified_owner.rpartition(".")[2]


def overload_key(member: Member) -> str:
    """The parameter types, spelt so that a declaration and its definition mostly agree."""
    return next((flag for flag in member.flags if flag.startswith("(")), "")
