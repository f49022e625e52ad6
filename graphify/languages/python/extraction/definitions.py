"""Functions and classes. A function's body is read once the scopes around it are complete."""

from collections import deque

from msgspec import Struct
from tree_sitter import Node

from graphify.languages.python.extraction import fields, nodes, signatures
from graphify.languages.python.extraction.documented import RESULT, docstring_types, signature_comment
from graphify.languages.python.extraction.nodes import BODY, KINDS, NAME, parts, text
from graphify.languages.python.extraction.scopes import Scope
from graphify.languages.python.extraction.signatures import Written
from graphify.languages.python.extraction.statements import Statements
from graphify.languages.python.records import Bases, Heir
from graphify.languages.python.terms import Argument, Call, Declared, Defined, Display, Receiver, Role, Term
from graphify.model.facts import Definition, Signature
from graphify.model.links import Arguments

_IMPLICIT_CLASS_METHODS = ("__init_subclass__", "__class_getitem__")
_PROPERTIES = ("setter", "getter", "deleter", "reify", "lazy_attribute", "memoized_attribute")
_ONE_ARGUMENT = Arguments(1)


class Decorator(Struct, gc=False):
    # The last part of its name: `route` in `@app.route("/")`.
    name: str
    term: Term
    arguments: list[Node]


class Function(Struct, gc=False):
    scope: Scope
    signature: Signature
    decorators: list[Decorator]
    annotations: dict[str, Term]
    returns: Term
    # The return type in its docstring.
    documented: Term
    guarded: bool


class Definitions(Statements):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.functions: list[Function] = []
        self.bases: dict[str, Bases] = {}
        # From `Class.name` or `name`, as tests ask for it, to the function.
        self.fixtures: dict[str, str] = {}
        # A node keeps the nodes below it that were visited, so each body is let go as soon as it is read.
        self._pending: deque[tuple[Function, Node | None]] = deque()
        # By class: the test parameters that its decorators fill in.
        self._parametrized: dict[str, set[str]] = {}

    def read_module(self, root: Node) -> None:
        self._document(signatures.docstring(root))
        self.run(root)
        while self._pending:
            function, body = self._pending.popleft()
            self.scope, self.holder, self.guarded = function.scope, function.scope.name, function.guarded
            self.narrows_attributes = False
            self.run(body)
            function.scope.close(self.slots)

    def define(self, whole: Node) -> None:
        is_decorated = KINDS[whole.kind_id] == "decorated_definition"
        node = (is_decorated and whole.child_by_field_name("definition")) or whole
        named = node.child_by_field_id(NAME)
        label, holder = self.text(named) if named else "", self.holder
        if not label:
            self.run(node)
            return
        self.holder = self.scope.qualify(label)
        definition = Definition(
            self.holder, label, "class", nodes.line(node), nodes.last_line(node, self.source)
        )
        definition.parent = self.scope.name
        body = node.child_by_field_id(BODY)
        docstring = signatures.docstring(body) if body else None
        definition.doc = self._document(docstring)
        written = (
            [child for child in whole.named_children if child.type == "decorator"] if whole != node else []
        )
        applied = [self._decorator(child) for child in written]
        decorators = [decorator for decorator, _ in applied]
        if node.type == "class_definition":
            defined = self._class(node, definition, decorators, whole)
        else:
            defined = self._function(node, definition, decorators, docstring)
            self.outline.add(definition, whole.byte_range)
        for _, application in applied:
            application.positional = (defined,)
        self.holder = holder
        self.scope.bind(label, defined)

    def _document(self, literal: Node | None) -> str:
        if literal is None:
            return ""
        self.outline.note_docstring(literal.end_byte)
        return signatures.first_line(literal)

    def _decorator(self, node: Node) -> tuple[Decorator, Call]:
        """The decorator, and its call on the definition."""
        expression = parts(node)[0]
        is_called = expression.type == "call"
        term = self.chain(expression)
        application = Call(term, arguments=_ONE_ARGUMENT)
        if expression.type in ("identifier", "attribute"):
            named = expression.children[-1] if expression.child_count else expression
            self.note_call(application, text(named), named)
            return Decorator(self.last_name(term) or text(named), term, []), application
        self.body.implied_calls.append(self.slots.keep(application))
        factory = self.slots.open(term)
        name = self.last_name(factory.callee) if type(factory) is Call else ""
        return Decorator(name, term, parts(expression.children[-1]) if is_called else []), application

    def _class(self, node: Node, definition: Definition, decorators: list[Decorator], whole: Node) -> Defined:
        outer, name = self.scope, definition.name
        scope = Scope("class", name, outer)
        scope.inherited, scope.inherited_count = (
            outer.flow.copy() if outer.kind == "function" else {},
            outer.count,
        )
        scope.type_parameters = self.type_parameters(node.child_by_field_name("type_parameters"))
        if earlier := self.classes.get(name):
            # Variants of a class are one node, so they pool their members.
            scope.bindings, scope.assigned_later = earlier.bindings, earlier.assigned_later
        self.classes[name] = scope
        self._parametrized[name] = self._marks(decorators)
        superclasses = node.child_by_field_name("superclasses")
        bases = self._bases(superclasses, scope)
        definition.signature = f"class {definition.label}{nodes.one_line(superclasses)}"
        definition.signatures = self._made_constructor(node, bases, decorators)
        self.outline.add(definition, whole.byte_range)
        self.scope, first = scope, len(self.functions)
        self.run(node.child_by_field_name("body"))
        self.scope = outer
        if bases.bases:
            members = [self.outline.definitions[one.scope.name] for one in self.functions[first:]]
            methods = {member.label: member.line for member in members if member.parent == name}
            self.body.heirs.append(Heir(name, definition.line, bases.bases, methods, self.guarded))
        if name in self.bases:
            bases.bases = self.bases[name].bases + bases.bases
        self.bases[name] = bases
        return Defined(name, "class")

    def _made_constructor(
        self, node: Node, bases: Bases, decorators: list[Decorator]
    ) -> tuple[Signature, ...]:
        """Only where the file shows every field, which it does not if a base may add some."""
        origins = [self.origin(base).rpartition(".")[2] for base in bases.bases]
        options = next((one.arguments for one in decorators if one.name == "dataclass" and not origins), None)
        body = node.child_by_field_name("body")
        if body is None or (options is None and origins != ["NamedTuple"]):
            return ()
        signature = fields.constructor(body, options or [])
        return () if signature is None else (signature,)

    def _bases(self, superclasses: Node | None, scope: Scope) -> Bases:
        found = Bases(parameters=tuple(scope.type_parameters))
        flow = self.scope.flow
        if scope.type_parameters:
            self.scope.flow = flow | scope.type_parameters
        for child in parts(superclasses) if superclasses else ():
            kind = child.type
            if kind == "keyword_argument":
                term = self.read(child)
                found.metaclass = term if text(child.children[0]) == "metaclass" else found.metaclass
            elif kind == "subscript":
                value, *indices = parts(child)
                found.bases += (self.generic(self.chain(value), indices),)
            elif kind != "dictionary_splat":
                found.bases += (self.chain(child),)
        self.scope.flow = flow
        return found

    def _function(
        self, node: Node, definition: Definition, decorators: list[Decorator], docstring: Node | None
    ) -> Defined:
        outer = self.scope
        scope = Scope("function", definition.name, outer)
        scope.inherited, scope.inherited_count = (
            outer.flow.copy() if outer.kind == "function" else {},
            outer.count,
        )
        scope.type_parameters = self.type_parameters(node.child_by_field_name("type_parameters"))
        parameters = signatures.read_parameters(node.child_by_field_name("parameters"))
        written = node.child_by_field_name("return_type")
        signature = signatures.signature(
            parameters, written, self.source.startswith(b"async", node.start_byte)
        )
        definition.kind = "method" if outer.kind == "class" else "function"
        definition.signatures = (signature,)
        definition.signature = signatures.headline(definition.label, parameters, signature)
        role = _role(definition, decorators)

        annotations = self._annotations(node, scope, parameters)
        returns = annotations.pop(RESULT, None)
        described = docstring_types(docstring) if docstring else {}
        documented = {name: self.documented_type(kind) for name, kind in described.items()}
        given = self._fixture_parameters(definition, decorators, parameters)
        has_receiver = outer.kind == "class" and (role != "static" or definition.label == "__new__")
        if has_receiver and parameters and parameters[0].is_positional:
            given[parameters[0].name] = Receiver(outer.name, _takes_class(role, decorators))
        for parameter in parameters:
            name = parameter.name
            self._parameter(scope, parameter, annotations.get(name), given.get(name), documented.get(name))
        self.body.parameters[scope.name] = tuple([one.name for one in parameters if one.is_positional])

        function = Function(
            scope, signature, decorators, annotations, returns, documented.get(RESULT), self.guarded
        )
        self.functions.append(function)
        self._pending.append((function, node.child_by_field_id(BODY)))
        return Defined(definition.name, role)

    def _annotations(self, node: Node, scope: Scope, parameters: list[Written]) -> dict[str, Term]:
        """The type of each parameter that has one, and that of the `RESULT`."""
        outer, flow = self.scope, self.scope.flow
        if scope.type_parameters:
            outer.flow = flow | scope.type_parameters
        found = {one.name: self.annotation(one.annotation) for one in parameters if one.annotation}
        if written := node.child_by_field_name("return_type"):
            found[RESULT] = self.annotation(written)
        outer.flow = flow
        if self.has_type_comments and not found:
            commented = signature_comment(self.source, node, [one.name for one in parameters])
            return {name: self.written_type(kind, nodes.line(node)) for name, kind in commented.items()}
        return found

    def _parameter(
        self, scope: Scope, parameter: Written, annotation: Term, given: Term, documented: Term
    ) -> None:
        default = self.read(parameter.default)
        term: Term
        if type(given) is Receiver:
            term = given
        elif parameter.kind in ("variadic", "keywords"):
            items = () if annotation is None else (self.slots.keep(Declared(annotation)),)
            term = Display("list" if parameter.kind == "variadic" else "dict", items)
        else:
            term = given if given is not None else Argument(scope.name, parameter.name)
            if default is not None or documented is not None:
                term = self.slots.either(
                    [term, default, None if documented is None else Declared(documented)]
                )
            if annotation is not None:
                term, scope.annotations[parameter.name] = Declared(annotation, term), annotation
        scope.bind(parameter.name, self.local(term))

    def _fixture_parameters(
        self, definition: Definition, decorators: list[Decorator], parameters: list[Written]
    ) -> dict[str, Term]:
        """What pytest passes, if this is a test or a fixture."""
        fixture = next(filter(is_fixture, decorators), None)
        if fixture is not None:
            renamed = nodes.keyword(fixture.arguments, "name")
            name = (nodes.string_value(renamed) if renamed else None) or definition.label
            self.fixtures[self.scope.qualify(name)] = definition.name
        elif not definition.label.startswith("test") or self.scope.kind == "function":
            return {}
        filled = self._marks(decorators) | self._parametrized.get(self.scope.name, set())
        has_self = self.scope.kind == "class" and all(one.name != "staticmethod" for one in decorators)
        return {
            one.name: self.request(one.name, one.node)
            for one in parameters[has_self:]
            if one.default is None and one.kind in ("positional", "keyword_only") and one.name not in filled
        }

    def _marks(self, decorators: list[Decorator]) -> set[str]:
        """Note the fixtures in `usefixtures`, and give the parameters that `parametrize` fills in."""
        filled: set[str] = set()
        for decorator in decorators:
            name, arguments = decorator.name, decorator.arguments
            if name == "usefixtures":
                for argument in arguments:
                    if fixture := nodes.string_value(argument):
                        self.request(fixture, argument)
            elif name == "parametrize" and arguments:
                listed = nodes.strings_in(nodes.keyword(arguments, "argnames") or arguments[0]) or ()
                names = {part.strip() for string in listed for part in string.split(",")}
                indirect = nodes.keyword(arguments, "indirect")
                if indirect is None or indirect.type != "true":
                    filled |= names - set((nodes.strings_in(indirect) if indirect else None) or ())
        return filled


def is_fixture(decorator: Decorator) -> bool:
    return decorator.name in ("fixture", "yield_fixture")


def _role(definition: Definition, decorators: list[Decorator]) -> Role:
    if definition.kind != "method":
        return "function"
    if not decorators and not definition.label.startswith("__"):
        return "method"
    names = [decorator.name for decorator in decorators]
    if any(name.lower().endswith("property") or name in _PROPERTIES for name in names):
        return "property"
    if (
        "classmethod" in names
        or "abstractclassmethod" in names
        or definition.label in _IMPLICIT_CLASS_METHODS
    ):
        return "classmethod"
    if "staticmethod" in names or "abstractstaticmethod" in names or definition.label == "__new__":
        return "static"
    return "classmethod" if "classonlymethod" in names else "method"


def _takes_class(role: Role, decorators: list[Decorator]) -> bool:
    return role in ("classmethod", "static") or any(one.name.startswith("class") for one in decorators)
