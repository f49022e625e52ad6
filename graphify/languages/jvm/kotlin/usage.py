"""The ways in which Kotlin code is in use with no edge to it."""

import re

from graphify.languages.jvm.java.usage import USAGE as JAVA
from graphify.model.usage import Declaration

# Operators are called unseen on values of unknown types. The others stand in for code elsewhere.
_NEEDED = re.compile(r'\b(actual|expect|external|operator|override)\b.*\bfun\b|"(unused|UNUSED)"|@JvmName\b')
_BY_SERIALIZATION = re.compile(r"readObject(NoData)?|readResolve|writeObject|writeReplace|finalize")


def _is_public(declaration: Declaration) -> bool:
    return {"private", "internal"}.isdisjoint(declaration.node.signature.partition("fun ")[0].split())


def _is_needed(declaration: Declaration) -> bool:
    node = declaration.node
    return bool(_NEEDED.search(node.signature) or _BY_SERIALIZATION.fullmatch(node.label))


USAGE = JAVA._replace(
    string=rf"{JAVA.string}|`[^`\n]*`",
    is_public=_is_public,
    is_needed=_is_needed,
    # An override has to say so.
    may_override=lambda declaration: False,
    reflection=rf"{JAVA.reflection}|\.(declared)?([mM]ember)?[fF]unctions\b|::class\.members\b",
)
