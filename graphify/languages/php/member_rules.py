"""What `review` needs to know of the members of types in PHP."""

from graphify.model.members import MemberRules

_PHP = MemberRules(
    default_access="public",
    mixin=r"\btrait\b",
    answers_forbidden_uses=r"\bfunction\s+&?__(?:call|callStatic|get|set)\b",
)

RULES = {"php": _PHP, "blade": _PHP}
