"""The files that this language reads. Imported at every start, so it imports nothing heavy."""

from graphify.languages.rust.reach import REACH
from graphify.languages.rust.suites import SUITE
from graphify.model.formats import Conventions, Format

_HERE = "graphify.languages.rust"

_CONVENTIONS = Conventions(
    entry_points=("main",),
    folder_modules=("mod", "lib", "main"),
    declares_inner_modules=True,
    implicit_members=(
        "as_ref|clone|cmp|default|deref(_mut)?|drop|eq|fmt|from(_iter|_str)?|hash|index(_mut)?|into_iter"
        "|neg|next|not|partial_cmp|poll|try_from|(add|bitand|bitor|bitxor|div|mul|rem|shl|shr|sub)(_assign)?"
    ),
    fixed_arity=("rust",),
    inert_decorators=r"allow|cfg|cold|deny|deprecated|doc|expect|inline|must_use|non_exhaustive|repr|rustfmt\W+skip|track_caller|warn",
    usage="graphify.languages.rust.usage",
    members="graphify.languages.rust.member_rules",
    tests=SUITE,
    reach=REACH,
)

FORMATS: tuple[Format, ...] = (
    Format(
        "rust",
        "rust",
        f"{_HERE}.extract:extract",
        f"{_HERE}.link:link",
        suffixes=(".rs",),
        parsers=("tree_sitter", "tree_sitter_rust"),
        code=f"{_HERE}.reading:RustCode",
        conventions=_CONVENTIONS,
    ),
    Format("cargo", "rust", f"{_HERE}.manifest:extract", names=("Cargo.toml",), on_demand=True),
)
