"""What `review` needs to know of the members of types in C#."""

from graphify.model.members import MemberRules

RULES = {"csharp": MemberRules(default_access="private")}
