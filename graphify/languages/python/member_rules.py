"""What `review` needs to know of the members of types in Python."""

from graphify.model.members import MemberRules

# `__slots__`, or the call that makes a base, such as `namedtuple`.
_LISTS_FIELDS = (
    r"\b__slots__\b[^=\n]*=\s*(?:[(\[{][^)\]}]*|.*)"
    r"|(?s:\A\s*(?>(?:@[^\n]*+\s*+)*)class\s+\w+\s*\([^():]*\(.*?\)\s*:)"
)

RULES = {
    "python": MemberRules(
        assignment_makes_field=True,
        initializers=("__post_init__", "__attrs_post_init__"),
        makes_any_field=(
            r"\bdef __getattr(?:ibute)?__\b|\bsetattr\(\s*(?:self|cls)\b"
            r"|\b(?:self\.__dict__|vars\(self\))\.update\("
        ),
        lists_fields=_LISTS_FIELDS,
    )
}
