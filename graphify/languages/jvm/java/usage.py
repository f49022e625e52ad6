"""The ways in which Java code is in use with no edge to it."""

import re

from graphify.model.usage import CHARACTER, DOUBLE_QUOTED, SLASH_COMMENT, Declaration, Packaging, Usage

# What serialisation, agents and converters find by name.
_BY_REFLECTION = re.compile(
    r"readObject(NoData)?|readResolve|writeObject|writeReplace|finalize|premain|agentmain|provider"
    r"|valueOf|fromString"
)
# A bean's properties are read and written by whatever maps, stores or renders it.
_ACCESSOR = re.compile(
    r"^(?>.*?\b(public|protected)\b).* ((get|is)[A-Z]\w*\(\)|set[A-Z]\w*\(([^,]+|[^,<]*+<.*>[^,>]+)\))"
)


def _is_public(declaration: Declaration) -> bool:
    modifiers = declaration.modifiers
    is_in_interface = declaration.line.rstrip().endswith(";") or "default" in modifiers
    return "public" in modifiers or "protected" in modifiers or is_in_interface


def _is_needed(declaration: Declaration) -> bool:
    node = declaration.node
    return bool(
        _BY_REFLECTION.fullmatch(node.label)
        # An annotation's members are read by whatever it is meant for.
        or (
            declaration.line.rstrip().endswith(";")
            and any("@interface" in line for line in declaration.lines)
        )
        or node.file.endswith(("MBean.java", "MXBean.java"))
        or _ACCESSOR.search(node.signature)
        or re.search(r'@Override\b|\bnative\b|"unused"', node.signature)
    )


def _may_override(declaration: Declaration) -> bool:
    """Tells whether it could override unmarked. A file that marks one override is taken to mark them all."""
    return "static" not in declaration.modifiers and not any(
        "@Override" in line for line in declaration.lines
    )


USAGE = Usage(
    comment=SLASH_COMMENT,
    string=rf'"""(?s:.*?)"""|{DOUBLE_QUOTED}|{CHARACTER}',
    is_public=_is_public,
    is_needed=_is_needed,
    may_override=_may_override,
    reflection=r"\bget(Declared)?Methods?\(|\bfind(Virtual|Static)\(",
    packaging=Packaging(
        manifests=("pom.xml", "build.gradle", "build.gradle.kts"),
        program=r"""<packaging>[we]ar<|<mainClass>|\bmainClass\b|["'.](application|war)["']""",
        published=r"maven-publish|maven\.publish|-publishing-|nexus-staging|maven-gpg-plugin",
        internal=r"/internal/",
    ),
)
