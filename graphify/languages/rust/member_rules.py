"""What `review` needs to know of the members of types in Rust."""

from graphify.model.members import MemberRules

RULES = {
    "rust": MemberRules(
        struct=r"\bstruct\b",
        literals=(r"(?<!-> )(?<!-> &)(?<!struct )(?<!impl )(?<!for )\b(?P<named>[A-Z]\w*)\s*(?P<open>\{)",),
        methods_share_field_names=True,
    )
}
