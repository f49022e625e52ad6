"""The handlers of `def` and `class`. A function's body is walked once the scopes around it are complete."""

import re
from typing import Literal

from tree_sitter import Node

from graphify.languages.python.extraction import constructors, literals, nodes, signatures
from graphify.languages.python.extraction.annotations import (
    annotation,
    documented_type,
    generic,
    type_from_text,
    type_parameters,
)
from graphify.languages.python.extraction.calls import note_call
from graphify.languages.python.extraction.comment_types import RESULT, docstring_types, signature_comment
from graphify.languages.python.extraction.declarations import Decorator, Function
from graphify.languages.python.extraction.names import chain, last_name, origin
from graphify.languages.python.extraction.nodes import BODY, KINDS, NAME, parts
from graphify.languages.python.extraction.outline import add_definition
from graphify.languages.python.extraction.scopes import Scope
from graphify.languages.python.extraction.signatures import ParameterSyntax
from graphify.languages.python.extraction.walker import PythonWalker, StatementHandler
from graphify.languages.python.records import Bases, Heir
from graphify.languages.python.standard import BUILTINS
from graphify.languages.python.terms import (
    Argument,
    Call,
    Declared,
    Defined,
    Display,
    Imported,
    Receiver,
    Role,
    Subscript,
    Term,
)
from graphify.model.facts import Definition, Signature
from graphify.model.links import Arguments
from graphify.toolkit.walker import line

_IMPLICIT_CLASS_METHODS = ("__init_subclass__", "__class_getitem__")
_PROPERTIES = (
    "setter",
    "getter",
    "deleter",
    "reify",
    "lazy_attribute",
    "memoized_attribute",
    "declared_attr",
)
_ONE_ARGUMENT = Arguments(1)
_ABSTRACT = re.compile(r"(\w+\.)?abstract(|class|static)method|(\w+\.)?abstractproperty")
_ABSTRACT_BASE = re.compile(r"\b(ABC|ABCMeta|Protocol)\b")


def walk_module(walker: PythonWalker, root: Node) -> None:
    """Walks the code of a module, and then the bodies of its functions from the outermost inwards."""
    _document(walker, signatures.docstring(root))
    walker.run(root)
    while walker.pending:
        function, body = walker.pending.popleft()
        walker.scope, walker.holder, walker.guarded = function.scope, function.scope.name, function.guarded
        walker.narrows_attributes = False
        walker.keeps_literals = walker.holder.rpartition(".")[2] in walker.interests.results
        walker.run(body)
        function.scope.close(walker.slots)


def _definition(walker: PythonWalker, whole: Node) -> None:
    """Walks a function or a class. `whole` includes its decorators."""
    is_decorated = KINDS[whole.kind_id] == "decorated_definition"
    node = (is_decorated and whole.child_by_field_name("definition")) or whole
    label, holder = walker.text(node.child_by_field_id(NAME)), walker.holder
    if not label:
        walker.run(node)
        return
    walker.holder = name = walker.scope.qualify(label)
    last_line = nodes.last_line(node, walker.source)
    definition = Definition(name, label, "class", line(node), last_line, walker.scope.name)
    body = node.child_by_field_id(BODY)
    docstring = signatures.docstring(body) if body else None
    definition.doc = _document(walker, docstring)
    decorators: list[Decorator] = []
    applications: list[Call] = []
    kept_literals, walker.keeps_literals = walker.keeps_literals, True
    for child in whole.named_children if is_decorated else ():
        if child.type == "decorator":
            decorator, application = _decorator(walker, child)
            decorators.append(decorator)
            applications.append(application)
            definition.decorators += (walker.text(parts(child)[0]).partition("(")[0].strip(),)
    if node.type == "class_definition":
        defined = _class(walker, node, definition, decorators, whole)
    else:
        defined = _function(walker, node, definition, decorators, docstring)
        definition.is_abstract = any(map(_ABSTRACT.fullmatch, definition.decorators))
        add_definition(walker.outline, definition, whole.byte_range)
    for application in applications:
        application.positional = (defined,)
    walker.holder, walker.keeps_literals = holder, kept_literals
    walker.scope.bind(label, defined)


def _document(walker: PythonWalker, docstring: Node | None) -> str:
    """Notes where a docstring ends, for the fingerprints, and returns its first line."""
    if docstring is None:
        return ""
    walker.docstring_ends.add(docstring.end_byte)
    return signatures.first_line(docstring)


def _decorator(walker: PythonWalker, node: Node) -> tuple[Decorator, Call]:
    """Returns a decorator and its call on the definition, whose argument is still to be filled in."""
    expression = parts(node)[0]
    term = chain(walker, expression)
    application = Call(term, arguments=_ONE_ARGUMENT)
    if expression.type in ("identifier", "attribute"):
        named = expression.children[-1] if expression.child_count else expression
        note_call(walker, application, walker.text(named), named)
        literals.note_invocation(walker, application, walker.text(named), is_kept=True)
        literals.note_decorator(walker, application)
        return Decorator(last_name(walker, term) or walker.text(named), term, []), application
    walker.body.implied_calls.append(walker.slots.keep(application))
    factory = walker.slots.open(term)
    name = ""
    if type(factory) is Call:
        name = last_name(walker, factory.callee)
        literals.note_decorator(walker, factory)
    arguments = parts(expression.children[-1]) if expression.type == "call" else []
    return Decorator(name, term, arguments), application


def _new_scope(walker: PythonWalker, kind: Literal["class", "function"], name: str, node: Node) -> Scope:
    outer = walker.scope
    scope = Scope(kind, name, outer)
    if outer.kind == "function":
        scope.inherited = outer.flow.copy()
    scope.inherited_count = outer.count
    if brackets := node.child_by_field_name("type_parameters"):
        scope.type_parameters = type_parameters(walker, brackets)
    return scope


def _class(
    walker: PythonWalker, node: Node, definition: Definition, decorators: list[Decorator], whole: Node
) -> Defined:
    outer, name, declarations = walker.scope, definition.name, walker.declarations
    scope = _new_scope(walker, "class", name, node)
    if earlier := walker.classes.get(name):
        # Classes of the same name are one node, so they pool their members.
        scope.bindings, scope.assigned_later = earlier.bindings, earlier.assigned_later
    walker.classes[name] = scope
    superclasses = node.child_by_field_name("superclasses")
    bases = _bases(walker, superclasses, scope)
    bases.decorators = tuple([one.term for one in decorators if isinstance(one.term, (Defined, Imported))])
    header = nodes.one_line(superclasses)
    definition.signature = f"class {definition.label}{header}"
    definition.signatures = _generated_constructor(walker, node, bases, decorators)
    add_definition(walker.outline, definition, whole.byte_range)
    walker.scope, first_method = scope, len(declarations.functions)
    walker.run(node.child_by_field_name("body"))
    walker.scope = outer
    functions = [walker.outline.definitions[one.scope.name] for one in declarations.functions[first_method:]]
    members = [function for function in functions if function.parent == name]
    is_marked = _ABSTRACT_BASE.search(header) is not None
    definition.is_abstract = is_marked or any(member.is_abstract for member in members)
    has_bases = bool(bases.bases) or bases.metaclass is not None
    if has_bases or outer.kind == "class":
        methods = {member.label: member.line for member in members}
        declared = [walker.outline.definitions.get(scope.qualify(label)) for label in scope.bindings]
        variables = {one.label: one.line for one in declared if one and one.kind == "variable"}
        listed = walker.body.heirs if has_bases else walker.body.inner_classes
        listed.append(Heir(name, definition.line, bases.bases, methods, walker.guarded, variables))
    for base in bases.bases:
        opened = walker.slots.open(base)
        label = last_name(walker, opened.owner if type(opened) is Subscript else opened)
        if label and label not in BUILTINS:
            declarations.subclasses.setdefault(label, []).append(name)
    if name in declarations.bases:
        bases.bases = declarations.bases[name].bases + bases.bases
    declarations.bases[name] = bases
    return Defined(name, "class")


def _generated_constructor(
    walker: PythonWalker, node: Node, bases: Bases, decorators: list[Decorator]
) -> tuple[Signature, ...]:
    """Returns the signature of a dataclass or a named tuple, unless a base may add fields to it."""
    origins = [origin(walker, base).rpartition(".")[2] for base in bases.bases]
    options = next((one.arguments for one in decorators if one.name == "dataclass" and not origins), None)
    body = node.child_by_field_name("body")
    if body is None or (options is None and origins != ["NamedTuple"]):
        return ()
    signature = constructors.from_fields(body, options or [])
    return () if signature is None else (signature,)


def _bases(walker: PythonWalker, superclasses: Node | None, scope: Scope) -> Bases:
    found = Bases(parameters=tuple(scope.type_parameters))
    flow = walker.scope.flow
    if scope.type_parameters:
        walker.scope.flow = flow | scope.type_parameters
    for child in parts(superclasses) if superclasses else ():
        kind = child.type
        if kind == "keyword_argument":
            term = walker.visit(child)
            if (keyword := walker.text(child.children[0])) == "metaclass":
                found.metaclass = term
            else:
                found.keywords += ((keyword, term),)
        elif kind == "subscript":
            value, *indices = parts(child)
            found.bases += (generic(walker, chain(walker, value), indices),)
        elif kind != "dictionary_splat":
            found.bases += (chain(walker, child),)
    walker.scope.flow = flow
    return found


def _function(
    walker: PythonWalker,
    node: Node,
    definition: Definition,
    decorators: list[Decorator],
    docstring: Node | None,
) -> Defined:
    outer = walker.scope
    scope = _new_scope(walker, "function", definition.name, node)
    parameters = signatures.read_parameters(node.child_by_field_name("parameters"), walker.text)
    is_async = walker.source.startswith(b"async", node.start_byte)
    return_type = node.child_by_field_name("return_type")
    signature = signatures.signature(parameters, return_type, is_async)
    definition.kind = "method" if outer.kind == "class" else "function"
    definition.signatures = (signature,)
    definition.signature = signatures.headline(definition.label, parameters, signature)
    role = _role(definition, decorators)

    annotations = _annotations(walker, node, scope, parameters, return_type)
    returns = annotations.pop(RESULT, None)
    described = docstring_types(walker.text(docstring)) if docstring else {}
    documented = (
        {name: documented_type(walker, text) for name, text in described.items()} if described else {}
    )
    positional = tuple([one.name for one in parameters if one.kind in signatures.POSITIONAL])
    has_receiver = outer.kind == "class" and (role != "static" or definition.label == "__new__")
    receiver = None
    if has_receiver and parameters and parameters[0].kind in signatures.POSITIONAL:
        receiver = Receiver(outer.name, _takes_class(role, decorators))
    for parameter in parameters:
        name = parameter.name
        given = receiver if name == parameters[0].name else None
        _bind_parameter(walker, scope, parameter, annotations.get(name), given, documented.get(name))
    walker.body.parameters[scope.name] = positional

    function = Function(
        scope, signature, decorators, annotations, returns, documented.get(RESULT), walker.guarded
    )
    walker.declarations.functions.append(function)
    walker.pending.append((function, node.child_by_field_id(BODY)))
    return Defined(definition.name, role)


def _annotations(
    walker: PythonWalker,
    node: Node,
    scope: Scope,
    parameters: list[ParameterSyntax],
    return_type: Node | None,
) -> dict[str, Term]:
    """Returns the declared type of each parameter that has one, and the return type under `RESULT`."""
    outer, flow = walker.scope, walker.scope.flow
    if scope.type_parameters:
        outer.flow = flow | scope.type_parameters
    found: dict[str, Term] = {}
    for one in parameters:
        if one.annotation:
            found[one.name] = annotation(walker, one.annotation)
    if return_type:
        found[RESULT] = annotation(walker, return_type)
    outer.flow = flow
    if walker.has_type_comments and not found:
        commented = signature_comment(walker.source, node, [one.name for one in parameters])
        return {name: type_from_text(walker, text, line(node)) for name, text in commented.items()}
    return found


def _bind_parameter(
    walker: PythonWalker,
    scope: Scope,
    parameter: ParameterSyntax,
    declared: Term,
    given: Receiver | None,
    documented: Term,
) -> None:
    """Binds a parameter in its function's scope. `given` is what Python itself passes."""
    slots, default = walker.slots, None if parameter.default is None else walker.visit(parameter.default)
    term: Term
    if given is not None:
        term = given
    elif parameter.kind in ("variadic", "keywords"):
        items = () if declared is None else (slots.keep(Declared(declared)),)
        term = Display("list" if parameter.kind == "variadic" else "dict", items)
    else:
        term = Argument(scope.name, parameter.name)
        if default is not None or documented is not None:
            term = slots.either([term, default, None if documented is None else Declared(documented)])
        if declared is not None:
            term, scope.annotations[parameter.name] = Declared(declared, term), declared
    scope.bind(parameter.name, slots.keep_local(term))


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
    """Tells whether the first parameter of a method is the class, and not an instance."""
    if role in ("classmethod", "static"):
        return True
    return bool(decorators) and any(one.name.startswith("class") for one in decorators)


STATEMENTS: dict[str, StatementHandler] = dict.fromkeys(
    ("function_definition", "class_definition", "decorated_definition"), _definition
)
