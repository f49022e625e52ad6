"""The files that this language reads. This module is loaded at every start, so it imports nothing heavy."""

from graphify.languages.go.reach import REACH
from graphify.languages.go.suites import SUITE
from graphify.model.formats import Conventions, Format

_CONVENTIONS = Conventions(
    loaded_from_beside=("*.go",),
    implicit_members=r"Error|Format|GoString|String|Unwrap|ServeHTTP|(Unm|M)arshal\w+",
    entry_points=("init", "main"),
    structural_interfaces=True,
    fixed_arity=("go",),
    inert_decorators=r"go:(noinline|nosplit|norace|noescape)",
    inert_bases=r"ext:go:(sync\.\w+|time\.Time)",
    usage="graphify.languages.go.usage",
    tests=SUITE,
    reach=REACH,
)

FORMATS: tuple[Format, ...] = (
    Format(
        "go",
        "go",
        "graphify.languages.go.extract:extract",
        "graphify.languages.go.link:link",
        suffixes=(".go",),
        parsers=("tree_sitter", "tree_sitter_go"),
        code="graphify.languages.go.reading:GoCode",
        conventions=_CONVENTIONS,
    ),
    Format("go-module", "go", "graphify.languages.go.modules:extract", names=("go.mod", "go.work")),
)
