"""What Go itself declares: the predeclared names, and the standard types that are most often embedded."""

import re
from functools import cache

from graphify.toolkit.typed.library import Library
from graphify.toolkit.typed.records import Formal, Member, Scope, TypeRef
from graphify.toolkit.typed.types import Type, builtin

ERROR = Type("outside", "error")
TYPES = {
    **{name: builtin(name) for name in ("any", "bool", "comparable", "string", "int", "uint", "uintptr")},
    **{f"{kind}{bits}": builtin(f"{kind}{bits}") for kind in ("int", "uint") for bits in (8, 16, 32, 64)},
    **{name: builtin(name) for name in ("float32", "float64", "complex64", "complex128")},
    "byte": builtin("uint8"),
    "rune": builtin("int32"),
    "error": ERROR,
}
# These give the type of their first argument, since pointers are not told from what they point at.
_PASSING = ("append", "make", "max", "min", "new")
FUNCTIONS = (
    *_PASSING,
    *("cap", "clear", "close", "complex", "copy", "delete", "imag", "len"),
    *("panic", "print", "println", "real", "recover"),
)

_TABLE = """\
error	interface		Error()string
fmt.Stringer	interface		String()string
io.Closer	interface		Close()error
io.Reader	interface		Read(uint8[])tuple<int,error>
io.Seeker	interface		Seek(int64,int)tuple<int64,error>
io.Writer	interface		Write(uint8[])tuple<int,error>
io.ReadCloser	interface	io.Reader io.Closer	{none}
io.ReadSeeker	interface	io.Reader io.Seeker	{none}
io.ReadWriteCloser	interface	io.Reader io.Writer io.Closer	{none}
io.ReadWriter	interface	io.Reader io.Writer	{none}
io.WriteCloser	interface	io.Writer io.Closer	{none}
sort.Interface	interface		Len()int Less(int,int)bool Swap(int,int)tuple
sync.Locker	interface		Lock()tuple Unlock()tuple
sync.Mutex	struct		{lock}
sync.RWMutex	struct		{lock} RLock()tuple RLocker()sync.Locker RUnlock()tuple TryRLock()bool
""".format(none="", lock="Lock()tuple TryLock()bool Unlock()tuple")


@cache
def library() -> Library:
    return Library(_TABLE)


@cache
def method_names() -> dict[str, list[str]]:
    """Returns the method names of each type in the library, without the embedded ones."""
    return {row.partition("\t")[0]: re.findall(r"(\w+)\(", row) for row in _TABLE.splitlines()}


def function(name: str) -> Member:
    """Returns the declaration of a built-in function."""
    if name not in _PASSING:
        return Member(name, "", Scope(), parameters=())
    variable = TypeRef("variable", ("T",))
    return Member(name, "", Scope(), variable, (Formal(variable),), (variable,))
