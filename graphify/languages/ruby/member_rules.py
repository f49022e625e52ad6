"""What `review` needs to know of the members of types in Ruby."""

from graphify.model.members import MemberRules

_RUBY = MemberRules(
    default_access="public",
    private_forbids_receiver=True,
    mixin=r"\bmodule\b",
    answers_forbidden_uses=r"\bdef (?:self\.)?method_missing\b",
)

RULES = {"ruby": _RUBY, "erb": _RUBY}
