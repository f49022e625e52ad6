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
# Marks a file that includes so much that what lies behind it is worth a derived table.
UMBRELLA = "umbrella"
# A project's file of such a name is a stand-in for some platform, unless its folder is known to be searched.
_STANDARD = frozenset(
    """assert.h complex.h ctype.h dirent.h dlfcn.h errno.h fcntl.h float.h getopt.h inttypes.h limits.h
    locale.h math.h poll.h pthread.h setjmp.h signal.h stdarg.h stdatomic.h stdbool.h stddef.h stdint.h
    stdio.h stdlib.h string.h strings.h threads.h time.h unistd.h wchar.h windows.h
    sys arpa net netinet linux""".split()  # noqa: SIM905
)


class Include(Struct, array_like=True, frozen=True, gc=False):
    name: str
    quoted: bool

    @property
    def is_standard(self) -> bool:
        """Tells whether it names a well-known header of the C library or the system."""
        return self.name.partition("/")[0] in _STANDARD


class Outline(Struct, array_like=True, frozen=True, gc=False):
    """What including a file does to the search for names."""

    includes: tuple[Include, ...] = ()
    namespaces: tuple[str, ...] = ()
    usings: tuple[Import, ...] = ()


class UmbrellaSummary(Struct, array_like=True, frozen=True, gc=False):
    """What every includer of an umbrella header needs to know of the files behind it."""

    # The files among them that are normally compiled, not included.
    sources: tuple[str, ...] = ()
    has_namespaces: bool = False
    # Grouped by the number of includes between the umbrella and the file that has them.
    usings: tuple[tuple[Import, ...], ...] = ()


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
