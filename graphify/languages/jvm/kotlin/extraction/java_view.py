"""Publishes each member as Kotlin sees it, and as the compiler presents it to Java."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from graphify.languages.jvm.kotlin.records import UNIT, package_holder
from graphify.languages.jvm.records import FACADE, JAVA_ONLY, KOTLIN_ONLY
from graphify.toolkit.spelling import capitalized
from graphify.toolkit.typed.records import ARRAY, CONSTRUCTOR, UNWRITTEN, Formal, Member, builtin_ref
from graphify.toolkit.walker import first_child

from .parsing import Aside
from .types import child
from .walker import KotlinWalker

FOR_JAVA = (JAVA_ONLY, "generated")
# The modifiers that make a property a field to Java.
_FIELD_WORDS = frozenset({"const", "lateinit"})


def jvm_annotations(walker: KotlinWalker, annotations: Sequence[Aside]) -> dict[str, str]:
    """Returns the text that is given to each of `@JvmName` and the like. A key may be `get:JvmName`."""
    found = {}
    for one in annotations:
        name = walker.text(next(reversed(walker.annotation_name(one.node)), None))
        if name.startswith("Jvm"):
            text = walker.text(first_child(child(one.node, "value_arguments"))).partition('"')[2].strip('"')
            found[f"{one.target}:{name}" if one.target and name == "JvmName" else name] = text
    return found


def publish(walker: KotlinWalker, member: Member, annotations: Sequence[Aside] = ()) -> None:
    """Publishes a function, a constructor or a property of the class being read, or of the package."""
    holder, marks, add = walker.scope.owner, jvm_annotations(walker, annotations), walker.interface.add_member
    is_private = "private" in member.flags or walker.is_script
    is_field = member.parameters is None and ("JvmField" in marks or bool(_FIELD_WORDS & {*member.flags}))
    is_static = (is_field or "JvmStatic" in marks) and "object" in walker.owner.words
    views = list(_accessors(member, marks) if member.parameters is None else _functions(member, marks))
    views = [] if is_private else views + [member] * (is_field and (is_static or not holder))
    if not holder:
        add(package_holder(walker.scope.namespace), member, not is_private)
    elif is_private or (views == [member] and not is_static):
        add(holder, member)
    else:
        # Java's frameworks take a property for a field.
        is_plain_property = member.parameters is None and member.receiver is None and not is_static
        add(holder, member if is_plain_property else _with_flags(member, KOTLIN_ONLY))
        for view in views:
            add(holder, _with_flags(view, *FOR_JAVA, *["static"] * is_static))
    if (not holder and "expect" not in member.flags) or (is_static and "companion" in walker.owner.words):
        for view in views:
            add(walker.owner.outer if holder else FACADE, _with_flags(view, *FOR_JAVA, "static"))


def _with_flags(member: Member, *flags: str) -> Member:
    return replace(member, flags=(*member.flags, *flags))


def _functions(member: Member, marks: dict[str, str]) -> Iterator[Member]:
    """Yields a function as Java calls it."""
    formals = [Formal(member.receiver)] if member.receiver else []
    formals += [*(member.parameters or ()), *[Formal(UNWRITTEN)] * ("suspend" in member.flags)]
    # Where every parameter of a constructor has a default, the compiler adds one that takes nothing.
    has_overloads = "JvmOverloads" in marks or (
        member.name == CONSTRUCTOR and all(one.optional for one in formals)
    )
    # The defaults of an `actual` function are those of the `expect` one.
    is_any_optional = "JvmOverloads" in marks and "actual" in member.flags
    formals = [replace(one, optional=is_any_optional or (has_overloads and one.optional)) for one in formals]
    view = replace(member, name=marks.get("JvmName") or member.name, receiver=None)
    for at, formal in enumerate(formals[:-1]):
        if formal.variadic:
            if all(one.optional for one in formals[at + 1 :]):
                yield replace(view, parameters=(*formals[: at + 1],))
                formals[at + 1] = replace(formals[at + 1], optional=False)
            formals[at] = Formal(builtin_ref(ARRAY, formal.type))
    yield replace(view, parameters=(*formals,))


def _accessors(member: Member, marks: dict[str, str]) -> Iterator[Member]:
    if "JvmField" in marks or "const" in member.flags:
        return
    name, receiver = member.name, (Formal(member.receiver),) if member.receiver else ()
    is_question = name.startswith("is") and not name[2:3].islower() and len(name) > 2
    stem = name[2:] if is_question else capitalized(name)
    getter = marks.get("get:JvmName") or (name if is_question else f"get{stem}")
    yield replace(member, name=getter, parameters=receiver, receiver=None)
    if "var" in member.flags:
        setter, formals = marks.get("set:JvmName") or f"set{stem}", (*receiver, Formal(member.type))
        yield replace(member, name=setter, type=UNIT, parameters=formals, receiver=None)
