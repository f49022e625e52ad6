"""Reads the modifiers, the annotations and the parameters of declarations."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tree_sitter import Node

from graphify.model.facts import Parameter, Signature
from graphify.toolkit.typed.records import ARRAY, Formal, builtin_ref
from graphify.toolkit.walker import children

from .parsing import Aside
from .types import TYPES, after, child
from .walker import KotlinWalker

# The modifiers that the linker or a framework reads.
_FLAGS = (
    *("private", "protected", "override", "expect", "actual", "const", "lateinit", "suspend", "inner"),
    *("object", "companion", "interface", "enum", "data", "var"),
)
_KEYWORDS = ("fun", "interface", "object", "companion", "val", "var")


class WrittenParameter(NamedTuple):
    node: Node
    name: str
    type: Node | None
    default: Node | None
    words: frozenset[str]
    annotations: list[Aside]


def words_of(walker: KotlinWalker, node: Node) -> frozenset[str]:
    """Returns the modifiers of a declaration, and keywords such as `interface` and `var`."""
    words = [walker.text(part) for part in children(child(node, "modifiers"))]
    return frozenset(words + [part.type for part in node.children if part.type in _KEYWORDS])


def flags_of(
    walker: KotlinWalker, words: Iterable[str], annotations: Sequence[Aside] = ()
) -> tuple[str, ...]:
    flags = [flag for flag in _FLAGS if flag in words]
    written = [walker.text(one.node) for one in annotations]
    flags += ["hidden"] * any(each.startswith("Deprecated(") and "HIDDEN" in each for each in written)
    return (*flags, *["public"] * ("private" not in flags and "protected" not in flags))


def visit_annotations(
    walker: KotlinWalker, annotations: Sequence[Aside], targets: Sequence[tuple[str, str]] | None = None
) -> None:
    """Visits annotations that stand on the current definition, or on the `targets` of `note_annotation`."""
    for one in annotations:
        names = walker.annotation_name(one.node)
        if names and one.target != "by":
            walker.mention(walker.named_type(list(map(walker.name, names))), one.node)
            walker.visit(child(one.node, "value_arguments"))
            walker.note_annotation(one.node, [(walker.current, "")] if targets is None else targets)


def visit_other_annotations(walker: KotlinWalker, node: Node) -> None:
    """Visits the annotations inside a declaration that stand on types, locals or expressions."""
    visit_annotations(walker, walker.take_asides(node.start_byte, node.end_byte - 1), ())


def written_parameters(walker: KotlinWalker, listed: Node | None) -> list[WrittenParameter]:
    """Returns the parameters of a function, or those of a primary constructor."""
    found: list[WrittenParameter] = []
    start, words = listed.start_byte + 1 if listed else 0, frozenset[str]()
    for part in children(listed):
        if part.type == "parameter_modifiers":
            words = frozenset(map(walker.text, children(part)))
        elif part.type in ("parameter", "class_parameter") and (name := child(part, "identifier")):
            annotations = walker.take_asides(start, name.start_byte)
            words |= words_of(walker, part)
            type, default = child(part, *TYPES), after(part, "=")
            found.append(WrittenParameter(part, walker.name(name), type, default, words, annotations))
            start, words = part.end_byte, frozenset()
        elif found and not part.is_error:
            found[-1] = found[-1]._replace(default=part)
    return found


def id_suffix(walker: KotlinWalker, receiver: Node | None, parameters: Sequence[WrittenParameter]) -> str:
    """Returns the parameter types as they are in a function's id, such as `(this:List,Int,String...)`."""
    spelled = [f"this:{id_spelling(walker, receiver)}"] if receiver else []
    spelled += [id_spelling(walker, one.type) + "..." * ("vararg" in one.words) for one in parameters]
    return f"({','.join(spelled)})"


def id_spelling(walker: KotlinWalker, type: Node | None) -> str:
    """Returns a type without its arguments and its `?`. That of a function is `Function` and its arity."""
    while type and type.type not in ("user_type", "function_type"):
        type = child(type, *TYPES)
    if type and type.type == "function_type":
        return f"Function{len(walker.type_of(type).arguments) - 1}"
    return ".".join(map(walker.name, walker.dotted(type)))


def signature_of(
    walker: KotlinWalker, parameters: Sequence[WrittenParameter], result: Node | None
) -> Signature:
    listed = [
        Parameter(
            one.name,
            "variadic" if "vararg" in one.words else "positional",
            one.default is not None,
            walker.one_line(one.type),
        )
        for one in parameters
    ]
    return Signature(tuple(listed), walker.one_line(result))


def bind_parameters(walker: KotlinWalker, parameters: Sequence[WrittenParameter]) -> tuple[Formal, ...]:
    """Declares the parameters as locals, and visits their defaults and, but for properties, annotations."""
    formals = []
    for one in parameters:
        type, is_variadic = walker.written_type(one.type), "vararg" in one.words
        value = walker.typed(builtin_ref(ARRAY, type) if is_variadic else type)
        walker.expect(walker.visit(one.default), value)
        if one.words.isdisjoint(("val", "var")):
            visit_annotations(walker, one.annotations, [(walker.current, one.name)])
        walker.bind(one.name, value)
        formals.append(Formal(type, one.default is not None, is_variadic, one.name))
    return tuple(formals)
