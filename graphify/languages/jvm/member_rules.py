"""What `review` needs to know of the members of types in Java and Kotlin."""

from graphify.model.members import MemberRules

RULES = {
    "java": MemberRules(bare_case_labels=True, default_access="package"),
    "kotlin": MemberRules(default_access="public", stands_in_for_constructor=r"\bfun\b[^(]*\binvoke\("),
}
