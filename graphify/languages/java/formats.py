"""The files that this language reads. This module is loaded at every start, so it imports nothing heavy."""

from graphify.languages.java.reach import REACH
from graphify.languages.java.suites import SUITE
from graphify.model.formats import Conventions, Format

_CONVENTIONS = Conventions(
    implicit_members="close|compareTo|equals|hashCode|iterator|toString",
    namespace_of="graphify.toolkit.typed.interface:namespace_of",
    entry_points=("main",),
    inert_decorators=(
        r"(\w+\.)*(CanIgnoreReturnValue|CheckReturnValue|Deprecated|FunctionalInterface|No[nt][Nn]ull|Nullable"
        r"|Override|SafeVarargs|SuppressWarnings|VisibleForTesting)"
    ),
    inert_bases=r"ext:java:java\.(io\.Serializable|lang\.(Cloneable|Object))",
    usage="graphify.languages.java.usage",
    tests=SUITE,
    reach=REACH,
)

FORMATS: tuple[Format, ...] = (
    Format(
        "java",
        "java",
        "graphify.languages.java.extract:extract",
        "graphify.languages.java.link:link",
        suffixes=(".java",),
        parsers=("tree_sitter", "tree_sitter_java"),
        code="graphify.languages.java.reading:JavaCode",
        conventions=_CONVENTIONS,
    ),
)
