"""Reads PHP's namespaces, imports, classes, interfaces, traits and enums."""

from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from graphify.toolkit.typed.records import (
    NOTHING,
    UNWRITTEN,
    Import,
    Member,
    Scope,
    TypeDeclaration,
    TypeRef,
    within,
)
from graphify.toolkit.typed.walker import Handler, is_broken
from graphify.toolkit.walker import children, line, visit_children

from .docblocks import Docblock, docblock_of
from .members import publish, publish_untyped_properties
from .records import FROM_TRAIT, MIXIN, NAMESPACE, documented, key_of
from .walker import NAMES, ClassState, PhpWalker, keywords_of

_ANONYMOUS = "class@anonymous"
_KINDS = {"interface_declaration": "interface", "trait_declaration": "trait", "enum_declaration": "enum"}
_BASE_TAGS = ("extends", "implements", "use", "template-extends", "template-implements", "template-use")
_GENERATED = ("generated",)


def _namespace(walker: PhpWalker, node: Node) -> int:
    parts = list(map(walker.text, children(node.child_by_field_name("name"))))
    walker.scope, walker.aliases = Scope(".".join(parts)), {}
    for end in range(len(parts)):
        walker.interface.declare(NAMESPACE + key_of(parts[: end + 1]))
    walker.visit_field(node, "body")
    return NOTHING


def _use(walker: PhpWalker, node: Node) -> int:
    group = node.child_by_field_name("body")
    prefix = [walker.text(part) for part in children(node) if part.type == "namespace_name"]
    clauses = [one for one in children(group or node) if one.type == "namespace_use_clause"]
    # In `use function a, b`, the grammar gives the keyword to the first clause.
    shared = _kind_of_import(node if group or not clauses else clauses[0])
    for clause in clauses:
        kind = _kind_of_import(clause) or shared or "class"
        written = "\\".join([*prefix, *map(walker.text, children(clause)[:1])])
        if parts := tuple(filter(None, "".join(written.split()).split("\\"))):
            name = walker.text(clause.child_by_field_name("alias")) or parts[-1]
            walker.aliases[kind, name.lower()] = parts
            # Names are resolved in this walk, so no other file needs the import.
            walker.body.imports.append((Import(name, parts, (kind,)), line(clause)))
            if walker.recorder:
                walker.recorder.note_import(name, parts[-1])
    return NOTHING


def _kind_of_import(node: Node) -> str:
    return next((part.type for part in node.children if part.type in ("function", "const")), "")


def _named_class(walker: PhpWalker, node: Node) -> int:
    name = node.child_by_field_name("name")
    if name is None or not walker.text(name):
        return visit_children(walker, node)
    read_class(walker, node, name)
    return NOTHING


def read_class(walker: PhpWalker, node: Node, name: Node | None = None) -> TypeRef:
    """Defines a class or the like, and returns its type. With no `name`, it is anonymous."""
    label, body = walker.text(name) or _ANONYMOUS, node.child_by_field_name("body")
    end = body.start_byte if body else None
    definition = walker.define(walker.qualify(label), label, "class", node, end, line=line(name or node))
    kind, namespace = _KINDS.get(node.type, "class"), walker.scope.namespace
    flags = (kind, *sorted(keywords_of(node)), *["open"] * is_broken(body))
    walker.definitions[definition].is_abstract = kind in ("interface", "trait") or "abstract" in flags
    outer, own = walker.in_class, TypeRef("local", (definition,))
    walker.in_class = ClassState(own, is_trait=kind == "trait")
    with walker.inside(definition):
        docblock = docblock_of(walker, node)
        variables = docblock.bind_templates()
        walker.visit_field(node, "attributes")
        bases = tuple(_bases(walker, node, docblock))
        walker.in_class.has_bases = bool(bases)
        qualified = within(namespace, label if name else definition)
        declaration = TypeDeclaration(definition, qualified, walker.scope, variables, bases, flags)
        walker.interface.add_type(declaration, qualified.lower() if name else None)
        with walker.inside(definition, Scope(namespace, definition)), walker.function_body():
            walker.visit(body)
            publish_untyped_properties(walker)
            _publish_documented_members(walker, docblock)
    walker.in_class = outer
    return own


def _bases(walker: PhpWalker, node: Node, docblock: Docblock) -> Iterator[TypeRef]:
    """Yields the traits, the parent and the interfaces, which is the order in which members are found."""
    uses = [one for one in children(node.child_by_field_name("body")) if one.type == "use_declaration"]
    clauses = [one for one in children(node) if one.type in ("base_clause", "class_interface_clause")]
    docblocks = [docblock, *[docblock_of(walker, one) for one in uses]]
    generic = {key_of(type.parts): type for one in docblocks for type in one.types(*_BASE_TAGS)}
    for clause in uses + clauses:
        for name in [one for one in children(clause) if one.type in NAMES]:
            relation = "implements" if clause.type == "class_interface_clause" else "inherits"
            base = walker.mention(walker.type_of(name), name, relation)
            walker.subtypes.setdefault(key_of(base.parts), []).append(walker.current)
            arguments = generic.get(key_of(base.parts), base).arguments
            base = replace(base, arguments=tuple(map(documented, arguments)))
            if clause.type == "base_clause":
                walker.in_class.parent = base
            yield base
    if node.type == "enum_declaration":
        is_backed = any(part.type == "primitive_type" for part in children(node))
        yield TypeRef("outside", ("BackedEnum" if is_backed else "UnitEnum",), (walker.in_class.own,))


def _publish_documented_members(walker: PhpWalker, docblock: Docblock) -> None:
    """Publishes the members that magic methods supply. They have types, and no nodes."""
    scope = walker.scope
    for name, type in docblock.variables("property", "property-read", "property-write").items():
        publish(walker, Member(f"${name}", "", scope, documented(type), flags=_GENERATED))
    for name, type, is_static in docblock.methods():
        flags = _GENERATED + ("static",) * is_static
        publish(walker, Member(name, "", scope, documented(type), (), flags=flags))
    for type in docblock.types("mixin"):
        publish(walker, Member(MIXIN, "", scope, documented(type), flags=_GENERATED))


def _trait_use(walker: PhpWalker, node: Node) -> int:
    """Publishes the methods that `insteadof` chooses and that `as` names."""
    for clause in [one for part in children(node) if part.type == "use_list" for one in children(part)]:
        method, *others = children(clause) or [clause]
        *trait, original = children(method) or [method]
        names = (
            [one for one in others if one.type == "name"] if clause.type == "use_as_clause" else [original]
        )
        for name in names:
            source = walker.type_of(trait[0]) if trait else UNWRITTEN
            flags = (FROM_TRAIT, walker.text(original))
            publish(walker, Member(walker.text(name), "", walker.scope, source, (), flags=flags))
    return NOTHING


HANDLERS: dict[str, Handler] = {
    "namespace_definition": _namespace,
    "namespace_use_declaration": _use,
    "class_declaration": _named_class,
    **dict.fromkeys(_KINDS, _named_class),
    "use_declaration": _trait_use,
}
