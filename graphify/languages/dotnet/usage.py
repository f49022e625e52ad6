"""The ways in which C# code is in use with no edge to it."""

import re

from graphify.model.usage import CHARACTER, DOUBLE_QUOTED, SLASH_COMMENT, Declaration, Packaging, Usage

# What the compiler calls for initialisers, queries, `await` and `foreach`, and what binders find by name.
_BY_PATTERN = re.compile(
    r"Add|Cast|GroupBy|GroupJoin|Join|(Order|Then)By(Descending)?|Select(Many)?|Where|Slice|GetResult"
    r"|MoveNext(Async)?|GetPinnableReference|PrintMembers|Append(Literal|Formatted)|ShouldSerialize\w+"
    r"|TryParse|BindAsync"
)
# Markup names an attached property without the `Get` or `Set` of its accessors.
_ATTACHED = re.compile(r"\bstatic\b.* [GS]et\w+\((\w+Object|\w+Element|\w*View) ")


def _is_public(declaration: Declaration) -> bool:
    modifiers = declaration.modifiers
    is_in_interface = declaration.line.rstrip().endswith(";") and "=>" not in declaration.line
    return "public" in modifiers or "protected" in modifiers or is_in_interface


def _is_needed(declaration: Declaration) -> bool:
    node = declaration.node
    is_explicit_implementation = f".{node.label}" in node.signature.partition("(")[0]
    return (
        is_explicit_implementation
        or not {"override", "partial", "extern"}.isdisjoint(declaration.modifiers)
        or bool(_BY_PATTERN.fullmatch(node.label) or _ATTACHED.search(node.signature))
    )


USAGE = Usage(
    comment=SLASH_COMMENT,
    string=rf'"""(?s:.*?)"""|@\$?"(?>(?:[^"]++|"")*)"|{DOUBLE_QUOTED}|{CHARACTER}',
    is_public=_is_public,
    is_needed=_is_needed,
    may_override=lambda declaration: "static" not in declaration.modifiers,
    alternatives="project",
    reflection=r"\bGet(Runtime|Declared)?Methods?\(|\bInvokeMember\(",
    packaging=Packaging(
        manifests=("*.csproj",),
        program=r"(?i)<OutputType[^>]*>(Win)?Exe<|Sdk=\"[\w.]+\.(Web|Worker|BlazorWebAssembly)\"",
        published=r"<Package(Id|Tags|License\w+)>|<(IsPackable|GeneratePackageOnBuild)>[Tt]rue",
        private=r"<IsPackable>[Ff]alse",
    ),
)
