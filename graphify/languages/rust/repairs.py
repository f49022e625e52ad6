"""Rewrites the Rust that the grammar refuses: what is newer than it, older than it, or only on nightly."""

from graphify.toolkit.rewriting import Rewrite

# Group 1 of each pattern is replaced by the text beside it.
_REPLACEMENTS = (
    # In `extern`, an item may be `safe`, a static `unsafe` and a type `pub`.
    (rb"\b(safe(?=\s+(?:fn|static)\b)|unsafe(?=\s+static\b))", b""),
    (rb"\b(pub(?:\([\w: ]*\))?)(?=\s+type\s+\w+\s*(?:<[^;<>]*>\s*)?;)", b""),
    # Names that the grammar takes for keywords.
    (rb"\b(t)ry\s*+!", b"T"),
    (rb"[&<]\s*+(r)aw\b(?!\s++(?:const|mut)\b)", b"R"),
    # Tokens that only the arguments of a macro can hold.
    (rb"(~)(?!const\b)", b"!"),
    (rb"(\$)(?=\s*+[\]),])", b"!"),
    # The bounds of a struct with no fields.
    (rb"\bstruct\s++\w++\s*+(?:<[^;{}()]{0,200}>\s*+)?(where\b[^;{}]{0,1000}+);", b""),
    # Nightly's constant traits, and auto traits.
    (rb"((?:\[const\]|~const\b))(?=\s*+[\w:(])", b""),
    (rb"(?<!\*)\b(const|auto)\s++(?=(?:unsafe\s++)?(?:impl|trait)\b)", b""),
    (
        rb"(?:\bimpl|[>:+])\s++(const)\s++(?=(?!fn\b|unsafe\b|async\b|extern\b)[\w:]++\s*+(?:[<(+,]|for\b))",
        b"",
    ),
)


def repair(source: Rewrite) -> bytes:
    for pattern, new in _REPLACEMENTS:
        source.replace_all(pattern, new)
    return bytes(source.text)
