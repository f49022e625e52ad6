"""Publishes the members that Lombok generates. A call of one ends at its field or its class."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from graphify.toolkit.spelling import capitalized
from graphify.toolkit.typed.records import (
    CONSTRUCTOR,
    UNWRITTEN,
    WILDCARD,
    Formal,
    Member,
    TypeDeclaration,
    TypeRef,
    builtin_ref,
    within,
)
from graphify.toolkit.walker import children

from .records import BY_LOMBOK, GENERATED
from .walker import JavaWalker, modifiers_of

# The features whose members are not worked out.
_UNREAD = re.compile(
    rb"@[\w.]*\b(Delegate|ExtensionMethod|FieldNameConstants|Helper|StandardException|UtilityClass|WithBy)\b"
    rb"|\bprefix\s*="
)
_LOGGERS = {
    "CommonsLog": "org.apache.commons.logging.Log",
    "Flogger": "com.google.common.flogger.FluentLogger",
    "JBossLog": "org.jboss.logging.Logger",
    "Log": "java.util.logging.Logger",
    "Log4j": "org.apache.log4j.Logger",
    "Log4j2": "org.apache.logging.log4j.Logger",
    "Slf4j": "org.slf4j.Logger",
    "XSlf4j": "org.slf4j.ext.XLogger",
    "CustomLog": "",
}
_BOOLEAN = builtin_ref("boolean")
_PUBLIC, _STATIC = ("public",), ("static", "public")

# The arguments of each annotation as they are written, less quotes, by the annotation's simple name.
Annotations = dict[str, dict[str, str]]


class _Field(NamedTuple):
    """A field, or a parameter of what a builder calls."""

    member: Member
    annotations: Annotations
    is_final: bool = False
    has_value: bool = False


def type_flag(walker: JavaWalker) -> str:
    """Returns the flag for the types of a file that uses Lombok."""
    return "open" if _UNREAD.search(walker.source) else BY_LOMBOK


def add_members(walker: JavaWalker, node: Node) -> None:
    """Publishes what Lombok adds to the type whose body was just read."""
    generator = _Generator(walker, node)
    for field in generator.fields:
        generator.add_accessors(field)
    generator.add_constructors()
    generator.add_builders()
    generator.add_others()


def _annotations(walker: JavaWalker, node: Node) -> Annotations:
    """Returns Lombok's annotations on a declaration."""
    found: Annotations = {}
    for annotation in children(modifiers_of(node)):
        names = list(map(walker.text, walker.dotted(annotation.child_by_field_name("name"))))
        if names and _is_lomboks(walker, names[0]):
            arguments = found[names[-1]] = {}
            for one in children(annotation.child_by_field_name("arguments")):
                key, value = one.child_by_field_name("key"), one.child_by_field_name("value")
                arguments[walker.text(key) or "value"] = walker.text(value if key else one).strip('"')
    return found


def _is_lomboks(walker: JavaWalker, name: str) -> bool:
    imports = [one for one, _ in walker.body.imports]
    sources = [one for one in imports if one.name == name] or [one for one in imports if one.name == WILDCARD]
    return name == "lombok" or any(one.parts[0] == "lombok" for one in sources)


def _singulars(name: str) -> set[str]:
    """Returns the words that a regular plural may come from."""
    return {re.sub(ending, stem, name) for ending, stem in (("s$", ""), ("es$", ""), ("ies$", "y"))} - {name}


class _Generator:
    """Adds the members of one type."""

    def __init__(self, walker: JavaWalker, node: Node) -> None:
        self._walker, self._node = walker, node
        self._declaration = walker.types[walker.scope.owner]
        self._name = self._declaration.definition
        self._own = TypeRef("local", (self._name,), self._declaration.variables)
        self._annotations = _annotations(walker, node)
        self._written = walker.written_members.get(self._name, [])
        # The name and the number of parameters of each written method, by type.
        self._methods: dict[str, set[tuple[str, int]]] = {}
        self.fields = [self._field(member, at) for member, at in self._written if member.parameters is None]

    def _field(self, member: Member, node: Node) -> _Field:
        annotations, modifiers = _annotations(self._walker, node), modifiers_of(node)
        defaults = self._annotations.get("FieldDefaults", {})
        is_made_final = "Value" in self._annotations or defaults.get("makeFinal") == "true"
        is_final = (is_made_final and "NonFinal" not in annotations) or (
            modifiers is not None and any(word.type == "final" for word in modifiers.children)
        )
        has_value = any(
            self._walker.text(one.child_by_field_name("name")) == member.name
            and one.child_by_field_name("value")
            for one in node.children_by_field_name("declarator")
        )
        return _Field(member, annotations, is_final, has_value and "Default" not in annotations)

    def _add(
        self,
        name: str,
        target: str,
        result: TypeRef,
        parameters: Sequence[TypeRef] = (),
        flags: tuple[str, ...] = _PUBLIC,
        holder: str = "",
    ) -> None:
        """Publishes a method, unless one is written with that name and as many parameters."""
        holder, formals = holder or self._name, tuple(map(Formal, parameters))
        if holder not in self._methods:
            written = [one for one, _ in self._walker.written_members.get(holder, ())]
            self._methods[holder] = {
                (one.name, len(one.parameters)) for one in written if one.parameters is not None
            }
        if name == CONSTRUCTOR or (name, len(formals)) not in self._methods[holder]:
            variables = self._declaration.variables if "static" in flags else ()
            member = Member(name, target, self._walker.scope, result, formals, variables, (*flags, GENERATED))
            self._walker.interface.add_member(holder, member)

    # Accessors.

    def add_accessors(self, field: _Field) -> None:
        member = field.member
        flags = _STATIC if "static" in member.flags else _PUBLIC
        is_boolean = member.type == _BOOLEAN
        stem = capitalized(re.sub("^is(?![a-z]|$)", "", member.name) if is_boolean else member.name)
        getter, setter = ("is" if is_boolean else "get") + stem, "set" + stem
        if self._is_fluent(field):
            getter = setter = member.name
        if self._has(field, "Getter", "Data", "Value"):
            self._add(getter, member.definition, member.type, (), flags)
        if self._has(field, "Setter", "Data") and not field.is_final:
            # A setter gives its object if it is set to chain. Code that compiles uses no other's result.
            self._add(setter, member.definition, self._own, [member.type], flags)
        if self._has(field, "With") or self._has(field, "Wither"):
            self._add("with" + stem, member.definition, self._own, [member.type])

    def _has(self, field: _Field, annotation: str, *implied_by: str) -> bool:
        """Tells whether an annotation counts for a field. The field's own comes before its class's."""
        on_class = {} if "static" in field.member.flags else self._annotations
        arguments = field.annotations.get(annotation, on_class.get(annotation))
        if arguments is None:
            return any(one in on_class for one in implied_by)
        return not arguments.get("value", "").endswith("NONE")

    def _is_fluent(self, field: _Field) -> bool:
        settings = (one.get("Accessors", {}).get("fluent") for one in self._annotations_around(field))
        return b"Accessors" in self._walker.source and next(filter(None, settings), "") == "true"

    def _annotations_around(self, field: _Field) -> Iterator[Annotations]:
        yield field.annotations
        node: Node | None = self._node
        while node:
            yield _annotations(self._walker, node)
            node = node.parent

    # Constructors.

    def _settable(self) -> list[_Field]:
        instance = [one for one in self.fields if "static" not in one.member.flags]
        return [one for one in instance if not (one.is_final and one.has_value)]

    def add_constructors(self) -> None:
        every = self._settable()
        required = [
            one for one in every if not one.has_value and (one.is_final or "NonNull" in one.annotations)
        ]
        kinds = {"NoArgsConstructor": [], "RequiredArgsConstructor": required, "AllArgsConstructor": every}
        is_written = any(member.name == CONSTRUCTOR for member, _ in self._written)
        if not is_written and kinds.keys().isdisjoint(self._annotations):
            kinds = {"Data": required, "Value": every}
        for annotation, fields in kinds.items():
            if (arguments := self._annotations.get(annotation)) is not None:
                types = [one.member.type for one in fields]
                self._add(CONSTRUCTOR, "", UNWRITTEN, types)
                if factory := arguments.get("staticName") or arguments.get("staticConstructor"):
                    self._add(factory, self._name, self._own, types, _STATIC)

    # Builders.

    def add_builders(self) -> None:
        fields = self._settable()
        for kind in [one for one in ("Builder", "SuperBuilder") if one in self._annotations]:
            fitting = [
                member.definition
                for member, _ in self._written
                if member.name == CONSTRUCTOR and len(member.parameters or ()) == len(fields)
            ]
            is_inherited = kind == "SuperBuilder"
            target = fitting[0] if len(fitting) == 1 and not is_inherited else self._name
            self._add_builder(self._annotations[kind], fields, target, self._own, is_inherited)
        for member, node in self._written:
            arguments = None if member.parameters is None else _annotations(self._walker, node).get("Builder")
            if arguments is not None:
                made = self._own if member.name == CONSTRUCTOR else member.type
                self._add_builder(arguments, self._parameters(member, node), member.definition, made, False)

    def _parameters(self, function: Member, node: Node) -> list[_Field]:
        listed = self._walker.definitions[function.definition].signatures[0].parameters
        nodes = {
            self._walker.text(one.child_by_field_name("name")): one
            for one in children(node.child_by_field_name("parameters"))
        }
        return [
            _Field(
                Member(one.name, function.definition, function.scope, formal.type),
                _annotations(self._walker, nodes[one.name]) if one.name in nodes else {},
            )
            for one, formal in zip(listed, function.parameters or (), strict=False)
        ]

    def _add_builder(
        self, arguments: dict[str, str], fields: list[_Field], target: str, made: TypeRef, is_inherited: bool
    ) -> None:
        """Publishes a builder whose `build` calls `target`, and the methods that give one."""
        label = capitalized("".join(made.parts[-1:]).rpartition(".")[2]) + "Builder"
        name = f"{self._name}.{arguments.get('builderClassName') or label}"
        variables = self._declaration.variables
        flags = ("open",) if any("Singular" in one.annotations for one in fields) else (BY_LOMBOK,)
        if is_inherited:
            # As in Lombok's own code, `C` is what is built and `B` is the builder of that.
            result, step = TypeRef("variable", ("C",)), TypeRef("variable", ("B",))
            self._declare(name, (*variables, result, step), self._base_builders(result, step), flags)
            start = TypeRef("local", (f"{name}Impl",), variables)
            self._declare(f"{name}Impl", variables, (TypeRef("local", (name,), (*variables, made, start)),))
        else:
            result = made
            step = start = TypeRef("local", (name,), variables)
            self._declare(name, variables, (), flags)
        self._add(arguments.get("builderMethodName", "builder"), target, start, (), _STATIC)
        if arguments.get("toBuilder") == "true":
            self._add("toBuilder", target, start)
        self._add(arguments.get("buildMethodName", "build"), target, result, holder=name)
        for field in fields:
            for method, parameters in self._steps(field, arguments.get("setterPrefix", "")):
                self._add(method, field.member.definition, step, parameters, holder=name)

    def _steps(self, field: _Field, prefix: str) -> Iterator[tuple[str, Sequence[TypeRef]]]:
        """Yields the name and the parameter types of each method that a builder has for a field."""
        name, type = field.member.name, field.member.type
        singular = field.annotations.get("Singular")
        methods: dict[str, Sequence[TypeRef]] = {name: [type if singular is None else UNWRITTEN]}
        if singular is not None:
            yield f"clear{capitalized(name)}", ()
            for one in [singular["value"]] if "value" in singular else sorted(_singulars(name)):
                methods[one] = type.arguments or [UNWRITTEN]
        for method, parameters in methods.items():
            yield prefix + capitalized(method) if prefix else method, parameters

    def _base_builders(self, *own: TypeRef) -> tuple[TypeRef, ...]:
        bases = self._declaration.bases[:1] if self._node.child_by_field_name("superclass") else ()
        return tuple(
            [
                TypeRef("named", (*base.parts, f"{base.parts[-1]}Builder"), (*base.arguments, *own))
                for base in bases
                if base.form == "named"
            ]
        )

    def _declare(
        self,
        name: str,
        variables: tuple[TypeRef, ...],
        bases: tuple[TypeRef, ...],
        flags: tuple[str, ...] = (),
    ) -> None:
        """Publishes a nested type. One that is partly written keeps its node."""
        scope = self._walker.scope
        flags = flags if name in self._walker.definitions else (*flags, GENERATED)
        bases = bases or (self._walker.types[name].bases if name in self._walker.types else ())
        declaration = TypeDeclaration(name, within(scope.namespace, name), scope, variables, bases, flags)
        self._walker.interface.add_type(declaration)

    def add_others(self) -> None:
        """Publishes `log` and `canEqual`."""
        for logger in [_LOGGERS[one] for one in self._annotations if one in _LOGGERS][:1]:
            type = TypeRef("outside", (logger,)) if logger else UNWRITTEN
            member = Member("log", "", self._walker.scope, type, flags=("static", "private"))
            self._walker.interface.add_member(self._name, member)
        if not {"Data", "EqualsAndHashCode"}.isdisjoint(self._annotations):
            self._add("canEqual", self._name, _BOOLEAN, [UNWRITTEN])
