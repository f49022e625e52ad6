"""What `review` needs to know of the members of types in JavaScript and TypeScript."""

from graphify.model.members import MemberRules

_CONSTANT_OBJECT = r"[^=]*=\s*(?:Object\.freeze\(\s*)?\{"

RULES = {
    "javascript": MemberRules(
        assignment_makes_field=True,
        makes_any_field=r"\bObject\.(?:assign|definePropert\w+)\(\s*this\b",
        constant_object=_CONSTANT_OBJECT,
    ),
    "typescript": MemberRules(
        constant_object=_CONSTANT_OBJECT,
        # A union, an intersection, a base or a generic alias before the braces; or an index signature.
        combined_type=(r"\A[^{]*?(?:[&|]|\bextends\b|=[^{\n]*<)|\A[^{]*+\{(?s:.*?)(?:\}\s*[&|]|\]\s*\??:)"),
        literals=(
            r":\s*(?P<named>[A-Z][\w$]*)\s*=\s*(?P<open>\{)",
            r"(?P<open>\{)[^{};]*\}\s*:\s*(?P<named>[A-Z][\w$]*)\s*[,)=]",
            r"\b(?:FC|FunctionComponent)<(?P<named>[A-Z][\w$]*)>\s*=\s*\(\s*(?P<open>\{)",
            r"\b(?:const|let|var)\s*(?P<open>\{)[^{};]*\}\s*=\s*(?P<named>[\w$.]+)[ \t]*[;\n]",
        ),
        default_access="public",
    ),
}
