"""The names under which Java and Kotlin find each other's declarations."""

from graphify.toolkit.typed.records import TypeRef

# Flags of a member of a Kotlin file that only one of the languages sees, as only Java sees `getName`.
JAVA_ONLY = "for java"
KOTLIN_ONLY = "for kotlin"
# The definition name of the class in which Java finds the top-level members of a Kotlin file: the file's.
FACADE = ""
# The key of an entry that every Kotlin file has. With a package after it, it is a key that the file declares.
KOTLIN = "kotlin"


def java_lang(name: str, *arguments: TypeRef) -> TypeRef:
    """Returns a type of the package `java.lang`."""
    return TypeRef("outside", (f"java.lang.{name}",), arguments)
