"""The files that this language reads. This module is loaded at every start, so it imports nothing heavy."""

from graphify.languages.php.reach import REACH
from graphify.languages.php.suites import SUITE
from graphify.model.formats import Conventions, Format

_HERE = "graphify.languages.php"

_CONVENTIONS = Conventions(
    namespace_of="graphify.toolkit.typed.interface:namespace_of",
    constructors=("__construct",),
    implicit_members=(
        r"__(?!construct$)\w+|offset(Exists|Get|Set|Unset)|getIterator|jsonSerialize"
        r"|count|current|key|next|rewind|valid"
    ),
    inert_decorators=(
        r"(\w+\.)*(AllowDynamicProperties|Deprecated|NoDiscard|Override|Pure|ReturnTypeWillChange)"
    ),
    inert_bases=r"ext:php:(Stringable|stdClass|Throwable|\w*Exception|Error)",
    usage=f"{_HERE}.usage",
    members="graphify.languages.php.member_rules",
    fixed_arity=("php", "blade"),
    drops_extra_arguments=True,
    probes_for_member=r"""(method_exists|property_exists|is_callable|function_exists)\(.*['"\\]NAME['"]""",
    makes_methods=r"\bfunction\s+__call(Static)?\b",
    tests=SUITE,
    reach=REACH,
)

FORMATS: tuple[Format, ...] = (
    Format(
        "php",
        "php",
        f"{_HERE}.extract:extract",
        f"{_HERE}.link:link",
        suffixes=(".php", ".phtml"),
        except_suffixes=(".blade.php",),
        parsers=("tree_sitter", "tree_sitter_php"),
        code=f"{_HERE}.reading:PhpCode",
        conventions=_CONVENTIONS,
    ),
    Format(
        "blade",
        "blade",
        f"{_HERE}.blade:extract",
        f"{_HERE}.link:link",
        optional_paths=r"\.blade\.php$",
        parsers=("tree_sitter", "tree_sitter_php"),
        code=f"{_HERE}.reading:PhpCode",
        conventions=_CONVENTIONS,
        guest_of="php",
    ),
    Format("composer.json", "json", f"{_HERE}.composer:extract", names=("composer.json",), manifest_of="php"),
)
