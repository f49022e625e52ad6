"""Reads Kotlin's files, imports, classes, objects and type aliases."""

from collections.abc import Sequence

from msgspec.structs import replace
from tree_sitter import Node

from graphify.languages.jvm.kotlin.records import COMPANION, SCRIPT
from graphify.languages.jvm.records import FACADE, KOTLIN, KOTLIN_ONLY, java_lang
from graphify.toolkit.typed.records import (
    ARRAY,
    CONSTRUCTOR,
    INVOKE,
    NOTHING,
    WILDCARD,
    Formal,
    Import,
    Member,
    Scope,
    TypeDeclaration,
    TypeRef,
    builtin_ref,
    within,
)
from graphify.toolkit.typed.walker import Handler, is_broken
from graphify.toolkit.walker import children, first_child, line, visit_children

from .calls import emit_call
from .java_view import FOR_JAVA, jvm_annotations, publish
from .members import is_local
from .parameters import (
    WrittenParameter,
    bind_parameters,
    flags_of,
    id_suffix,
    signature_of,
    visit_annotations,
    visit_other_annotations,
    words_of,
    written_parameters,
)
from .types import TYPES, after, child, type_variables
from .walker import KotlinWalker, Owner

_BODIES = ("class_body", "enum_class_body")
_ABSTRACT = ("abstract", "sealed", "interface", "annotation")


def read_file(walker: KotlinWalker, node: Node) -> int:
    names = walker.dotted(first_child(child(node, "package_header")))
    package = ".".join(map(walker.name, names))
    walker.scope = Scope(package)
    walker.interface.add_entry(KOTLIN, True)
    annotations = walker.take_asides(0, len(walker.source) + 1, "file")
    if walker.is_script:
        walker.interface.add_entry(SCRIPT, True)
    else:
        walker.interface.declare(f"package {package}")
        walker.interface.declare(f"{KOTLIN} {package}")
        name = jvm_annotations(walker, annotations).get("file:JvmName")
        key = within(package, name) if name else None
        walker.interface.add_type(TypeDeclaration(FACADE, key or "", walker.scope), key)
    visit_children(walker, node)
    visit_annotations(walker, annotations + walker.take_asides(0, len(walker.source) + 1), ())
    return NOTHING


def _package_header(walker: KotlinWalker, node: Node) -> int:
    return NOTHING


def _import(walker: KotlinWalker, node: Node) -> int:
    parts = tuple(map(walker.name, walker.dotted(first_child(node))))
    if parts and all(parts):
        is_wildcard = any(part.type == "*" for part in node.children)
        name = WILDCARD if is_wildcard else walker.name(after(node, "as")) or parts[-1]
        walker.add_import(Import(name, parts), node)
    return NOTHING


def _type_alias(walker: KotlinWalker, node: Node) -> int:
    name = node.child_by_field_name("type")
    if name is None:
        return NOTHING
    annotations, label = walker.take_asides(node.start_byte, name.start_byte), walker.name(name)
    key = None if walker.current else within(walker.scope.namespace, label)
    with walker.inside(walker.declare(label, label, "class", node, name, annotations)):
        visit_annotations(walker, annotations)
        variables, flags = type_variables(walker, node), flags_of(walker, words_of(walker, node))
        _add_type(walker, variables, [walker.written_type(after(node, "="))], ("alias", *flags), key)
    return NOTHING


def _add_type(
    walker: KotlinWalker,
    variables: tuple[TypeRef, ...],
    bases: Sequence[TypeRef],
    flags: tuple[str, ...],
    key: str | None = None,
) -> None:
    name, scope = walker.current, walker.scope
    declaration = TypeDeclaration(name, within(scope.namespace, name), scope, variables, (*bases,), flags)
    walker.interface.add_type(declaration, None if walker.is_script or "private" in flags else key)


def _class_declaration(walker: KotlinWalker, node: Node) -> int:
    name, body, words = node.child_by_field_name("name"), child(node, *_BODIES), words_of(walker, node)
    label = walker.name(name) or "Companion" * ("companion" in words)
    if not label:
        return visit_children(walker, node)
    at = name or next(part for part in node.children if part.type == "companion")
    annotations, is_inner = walker.take_asides(node.start_byte, at.start_byte), is_local(walker, node)
    key = None if walker.current or is_inner else within(walker.scope.namespace, label)
    definition = walker.declare(
        label, label, "class", node, at, annotations, body.start_byte if body else None
    )
    entries = [each for each in children(body) if each.type == "enum_entry"]
    has_only_subclasses = bool(entries) and all(child(each, "class_body") for each in entries)
    walker.definitions[definition].is_abstract = has_only_subclasses or not words.isdisjoint(_ABSTRACT)
    own = TypeRef("local", (definition,))
    if is_inner:
        walker.bind_type(label, own)
    if "companion" in words:
        add, flags = walker.interface.add_member, ("static", "public", "generated")
        add(walker.current, Member(COMPANION, definition, walker.scope, own, flags=flags))
    elif "object" in words:
        instance = Member("INSTANCE", definition, walker.scope, own, flags=("static", "public", *FOR_JAVA))
        walker.interface.add_member(definition, instance)
    with walker.inside(definition):
        visit_annotations(walker, annotations)
        # What is inside an `expect` class is expected too.
        _read_class(walker, node, words | {*["inner"] * is_inner} | (walker.owner.words & {"expect"}), key)
    return NOTHING


def _object_literal(walker: KotlinWalker, node: Node) -> int:
    first = next(iter(_written_bases(node)), None)
    label = "$" + (walker.name(next(reversed(walker.dotted(first)), None)) or "Object")
    return _anonymous_class(walker, node, label, ())


def _anonymous_class(walker: KotlinWalker, node: Node, label: str, bases: Sequence[TypeRef]) -> int:
    body = child(node, "class_body") or node
    whole = body if bases else node
    definition = walker.define(walker.qualify(label), label, "class", whole, line=line(node))
    walker.definitions[definition].signature = walker.header(node.start_byte, body.start_byte)
    with walker.inside(definition):
        _read_class(
            walker, node, frozenset({"inner"}), None, [walker.mention(one, node, "inherits") for one in bases]
        )
    return walker.typed(TypeRef("local", (definition,)))


def _specifiers(node: Node) -> list[Node]:
    return [part for each in children(child(node, "delegation_specifiers")) for part in children(each)[-1:]]


def _written_bases(node: Node) -> list[Node]:
    """Returns the bases of a class, that whose constructor it calls first."""
    listed = sorted(_specifiers(node), key=lambda each: each.type != "constructor_invocation")
    return [type for each in listed if (type := each if each.type in TYPES else child(each, *TYPES))]


def _read_class(
    walker: KotlinWalker, node: Node, words: frozenset[str], key: str | None, implied: Sequence[TypeRef] = ()
) -> None:
    """Publishes the current definition as a type, and reads its constructor and its body."""
    definition, body, variables = walker.current, child(node, *_BODIES), type_variables(walker, node)
    own = TypeRef("local", (definition,), variables)
    bases = [*implied, *[java_lang("Enum", own)] * ("enum" in words)]
    bases += [java_lang("annotation.Annotation")] * ("annotation" in words)
    has_superclass = any(each.type == "constructor_invocation" for each in _specifiers(node))
    for each in _written_bases(node):
        is_interface = "interface" not in words and (
            len(bases) if has_superclass else child(node, "primary_constructor")
        )
        bases.append(walker.mention(walker.type_of(each), each, "implements" if is_interface else "inherits"))
    flags = flags_of(walker, words)
    flags += ("final",) * words.isdisjoint(("open", "enum", *_ABSTRACT))
    # An `actual` class may have more members than the `expect` one lists.
    _add_type(walker, variables, bases, flags + ("open",) * (is_broken(body) or "expect" in words), key)
    outer_owner, outside, has_receivers = walker.owner, walker.scope, walker.receivers != NOTHING
    with walker.inside(definition, Scope(outside.namespace, definition)):
        walker.owner = Owner(words, outside.owner, definition)
        _primary_constructor(walker, node, own, outside)
        receivers = walker.receivers
        walker.add_receiver(walker.emit("self"), walker.definitions[definition].label)
        # With no lambda or extension around, the classes around a place tell its receivers.
        walker.receivers = walker.receivers if has_receivers else receivers
        if "enum" in words:
            _enum_members(walker, own)
        for part in children(body):
            walker.visit(part)
        if "fun" in words and len(abstract := walker.abstract_functions.get(definition, [])) == 1:
            walker.interface.add_member(definition, replace(abstract[0], name=INVOKE, flags=("generated",)))
        visit_other_annotations(walker, node)
    walker.owner = outer_owner


def _primary_constructor(walker: KotlinWalker, node: Node, own: TypeRef, outside: Scope) -> None:
    """Reads the primary constructor, with the arguments for the bases and the properties that it declares."""
    written, definition = child(node, "primary_constructor"), walker.current
    listed = child(written, "class_parameters")
    annotations = walker.take_asides(written.start_byte, listed.start_byte) if written and listed else []
    parameters, label = written_parameters(walker, listed), walker.definitions[definition].label
    if written:
        name, signature = label + id_suffix(walker, None, parameters), signature_of(walker, parameters, None)
        definition = walker.declare(name, label, "method", written, written, annotations, None, signature)
    with walker.inside(definition):
        visit_annotations(walker, annotations)
        formals = bind_parameters(walker, parameters)
        plain = [one.name for one in parameters if one.words.isdisjoint(("val", "var"))]
        values = [(name, value) for name in plain if (value := walker.local(name)) is not None]
        # The members of an object are not in scope in the arguments for its bases.
        with walker.inside(definition, outside if node.type == "object_literal" else None):
            _initialize_bases(walker, node, own.parts[0])
    walker.owner = walker.owner._replace(initializer=definition, parameters=values)
    if written:
        flags = flags_of(walker, words_of(walker, written), annotations)
        publish(
            walker,
            Member(CONSTRUCTOR, definition, walker.scope, parameters=formals, flags=flags),
            annotations,
        )
    for number, (parameter, formal) in enumerate(zip(parameters, formals, strict=True), 1):
        if parameter.name not in plain:
            _constructor_property(walker, parameter, formal, number)
    if "data" in walker.owner.words and written:
        optional = tuple([replace(formal, optional=True) for formal in formals])
        copy = Member("copy", definition, walker.scope, own, optional, flags=("public", "generated"))
        walker.interface.add_member(walker.scope.owner, copy)


def _initialize_bases(walker: KotlinWalker, node: Node, definition: str) -> None:
    """Visits the delegates of a class, and the arguments for its superclass."""
    body, own = child(node, *_BODIES), walker.definitions[definition]
    delegates = [after(each, "by") for each in _specifiers(node) if each.type == "explicit_delegation"]
    delegates += (
        [one.node for one in walker.take_asides(body.start_byte, body.start_byte, "by")] if body else []
    )
    for delegate in delegates:
        walker.visit(delegate)
    # A long signature is cut short, and `review` goes by this word.
    own.signature += " by ..." * (bool(delegates) and " by " not in own.signature)
    for each in _specifiers(node):
        if each.type == "constructor_invocation" and (names := walker.dotted(base := first_child(each))):
            made = walker.emit("type", types=(walker.type_of(base),))
            emit_call(walker, "chain", made, names[-1], child(each, "value_arguments"))


def _constructor_property(
    walker: KotlinWalker, parameter: WrittenParameter, formal: Formal, number: int
) -> None:
    node, name, annotations = parameter.node, parameter.name, parameter.annotations
    end = parameter.type.end_byte if parameter.type else None
    at = child(node, "identifier") or node
    with walker.inside(walker.declare(name, name, "variable", node, at, annotations, end)):
        walker.written_type(parameter.type)
        visit_annotations(walker, annotations, [(walker.current, ""), (walker.owner.initializer, name)])
        type = builtin_ref(ARRAY, formal.type) if formal.variadic else formal.type
        member = Member(name, walker.current, walker.scope, type, flags=flags_of(walker, parameter.words))
    publish(walker, member, annotations)
    if "override" in parameter.words:
        walker.body.methods.append((member, line(at)))
    if "data" in walker.owner.words:
        component = replace(member, name=f"component{number}", parameters=(), flags=("public", "generated"))
        walker.interface.add_member(walker.scope.owner, component)


def _enum_members(walker: KotlinWalker, own: TypeRef) -> None:
    """Publishes what the compiler gives every enum."""
    flags, scope, listed = ("static", "public"), walker.scope, TypeRef("outside", ("java.util.List",), (own,))
    for member in (
        Member("values", "", scope, builtin_ref(ARRAY, own), (), flags=flags),
        Member("valueOf", "", scope, own, (Formal(java_lang("String"), name="value"),), flags=flags),
        Member("entries", "", scope, listed, flags=(*flags, KOTLIN_ONLY)),
        Member("getEntries", "", scope, listed, (), flags=(*flags, *FOR_JAVA)),
    ):
        walker.interface.add_member(scope.owner, member)


def _enum_entry(walker: KotlinWalker, node: Node) -> int:
    name, own = child(node, "identifier"), TypeRef("local", (walker.scope.owner,))
    if name is None:
        return NOTHING
    # A syntax error can leave an entry outside any class.
    if not walker.scope.owner:
        return visit_children(walker, node)
    annotations, label = walker.take_asides(node.start_byte, name.start_byte), walker.name(name)
    definition = walker.declare(label, label, "variable", node, name, annotations, name.end_byte)
    member = Member(label, definition, walker.scope, own, flags=("static", "public"))
    walker.interface.add_member(walker.scope.owner, member)
    with walker.inside(definition):
        visit_annotations(walker, annotations)
        if arguments := child(node, "value_arguments"):
            emit_call(walker, "chain", walker.emit("self"), name, arguments)
        if child(node, "class_body"):
            _anonymous_class(walker, node, "$" + walker.definitions[walker.scope.owner].label, [own])
    return NOTHING


HANDLERS: dict[str, Handler] = {
    "package_header": _package_header,
    "import": _import,
    "type_alias": _type_alias,
    "class_declaration": _class_declaration,
    "object_declaration": _class_declaration,
    "companion_object": _class_declaration,
    "object_literal": _object_literal,
    "enum_entry": _enum_entry,
}
