"""Kotlin's standard library, from a table in the form of `toolkit.typed.library`.

A package has a line as a type does. What that form lacks is written as if it were a type:

    map<T,R>(this<Iterable<T>>,-><T,R>)List<R>    code=this<Character,Integer>    Int=alias<Integer>

A parameter may be `optional<T>` or `vararg<T>` too.
"""

from functools import cache

from msgspec.structs import replace

from graphify.toolkit.typed.library import Library, shipped
from graphify.toolkit.typed.records import Formal, Member, TypeRef

# The packages that every file imports, but for `java.lang`.
DEFAULT_IMPORTS = (
    "kotlin",
    *[f"kotlin.{name}" for name in ("annotation", "collections", "comparisons", "io", "jvm")],
    *[f"kotlin.{name}" for name in ("ranges", "sequences", "text")],
)


def table() -> Library:
    return shipped(__file__, "stdlib.txt")


def _is_mark(type: TypeRef, word: str) -> bool:
    return type.form == "builtin" and type.parts[0] == word


def is_package(name: str) -> bool:
    declaration = table().type(name)
    return declaration is not None and "package" in declaration.flags


def aliased(package: str, name: str) -> TypeRef | None:
    """Returns the type that a name in a package stands for, as `kotlin.Int` does for `Integer`."""
    listed = table().members(package, name)
    return next((one.type.arguments[0] for one in listed if _is_mark(one.type, "alias")), None)


@cache
def members(owner: str, name: str) -> tuple[Member, ...]:
    """Returns the functions and properties of a listed type or package."""
    return tuple([_unmarked(one) for one in table().members(owner, name) if not _is_mark(one.type, "alias")])


def _unmarked(member: Member) -> Member:
    if member.parameters is None:
        is_extension = _is_mark(member.type, "this")
        receiver, type = member.type.arguments if is_extension else (None, member.type)
        return replace(member, type=type, receiver=receiver)
    formals, receiver = [], None
    for type in [formal.type for formal in member.parameters]:
        is_optional, is_variadic = _is_mark(type, "optional"), _is_mark(type, "vararg")
        if _is_mark(type, "this"):
            receiver = type.arguments[0]
        else:
            formals.append(
                Formal(type.arguments[0] if is_optional or is_variadic else type, is_optional, is_variadic)
            )
    return replace(member, parameters=tuple(formals), receiver=receiver)
