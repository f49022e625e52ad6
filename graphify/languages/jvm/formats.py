"""The files of Java and Kotlin. This module is loaded at every start, so it imports nothing heavy."""

from graphify.languages.jvm.reach import REACH
from graphify.languages.jvm.suites import SUITE
from graphify.model.formats import Conventions, Format

_JAVA = Conventions(
    implicit_members="close|compareTo|equals|hashCode|iterator|toString",
    namespace_of="graphify.toolkit.typed.interface:namespace_of",
    entry_points=("main",),
    inert_decorators=(
        r"(\w+\.)*(CanIgnoreReturnValue|CheckReturnValue|Deprecated|FunctionalInterface|No[nt][Nn]ull|Nullable"
        r"|Override|SafeVarargs|SuppressWarnings|VisibleForTesting)"
    ),
    inert_bases=r"ext:java:java\.(io\.Serializable|lang\.(Cloneable|Object))",
    usage="graphify.languages.jvm.java.usage",
    members="graphify.languages.jvm.member_rules",
    tests=SUITE,
    reach=REACH,
)

_KOTLIN = Format(
    "kotlin",
    "kotlin",
    "graphify.languages.jvm.kotlin.extraction.extract:extract",
    "graphify.languages.jvm.kotlin.link:link",
    suffixes=(".kt",),
    parsers=("tree_sitter", "tree_sitter_kotlin"),
    code="graphify.languages.jvm.reading:JvmCode",
    guest_of="java",
    conventions=_JAVA._replace(
        implicit_members=(
            rf"{_JAVA.implicit_members}|component\d+|contains|dec|[gs]et(Value)?|hasNext|inc|invoke|next|not"
            r"|(div|minus|plus|rem|times)(Assign)?|provideDelegate|range(To|Until)|unary(Minus|Plus)"
        ),
        inert_decorators=(
            rf"{_JAVA.inert_decorators}|(\w+\.)*(Composable|Experimental\w+|Jvm[A-Z]\w+|OptIn|PublishedApi"
            r"|Suppress|SuppressLint|Synchronized|Throws|Volatile|BuilderInference|ConsistentCopyVisibility"
            r"|DslMarker|MustBeDocumented|OverloadResolutionByLambdaReturnType|Repeatable|RequiresOptIn"
            r"|Retention|SinceKotlin|Strictfp|Target|UnsafeVariance)"
        ),
        namespace_of="graphify.languages.jvm.source_sets:package_of",
        usage="graphify.languages.jvm.kotlin.usage",
        supplies_members=r"\b(by|expect)\s",
    ),
)

FORMATS: tuple[Format, ...] = (
    Format(
        "java",
        "java",
        "graphify.languages.jvm.java.extract:extract",
        "graphify.languages.jvm.java.link:link",
        suffixes=(".java",),
        parsers=("tree_sitter", "tree_sitter_java"),
        code="graphify.languages.jvm.reading:JvmCode",
        conventions=_JAVA,
    ),
    _KOTLIN,
    _KOTLIN._replace(name="kotlin-script", extractor=f"{_KOTLIN.extractor}_script", suffixes=(".kts",)),
)
