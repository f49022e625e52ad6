"""Functions, in all the forms that they are written in, and their signatures."""

from collections.abc import Container

from msgspec import Struct
from tree_sitter import Node

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction import jsdoc
from graphify.languages.javascript.extraction.annotations import type_parameters
from graphify.languages.javascript.extraction.definitions import define, inside
from graphify.languages.javascript.extraction.nodes import (
    keywords,
    one_line,
)
from graphify.languages.javascript.extraction.patterns import bind_parameter
from graphify.languages.javascript.extraction.state import Receiver, Returns
from graphify.languages.javascript.extraction.symbols import (
    declare,
    open_scope,
)
from graphify.languages.javascript.extraction.walker import INLINE_FUNCTION, Handler, ScriptWalker
from graphify.languages.javascript.terms import Derived, Function, Overload, Symbol, Term
from graphify.model.facts import Definition, Parameter, Signature
from graphify.toolkit.walker import children, first_child

FUNCTION_VALUES = frozenset({"arrow_function", "function_expression", "generator_function"})
_PROPERTY_MODIFIERS = ("accessibility_modifier", "readonly", "override_modifier")
_TYPED_PARAMETERS = frozenset({"required_parameter", "optional_parameter"})
_CONSTRUCTORS = frozenset({"constructor_type", "construct_signature"})
_MAX_SIGNATURE_TEXT = 300


class ParameterSyntax(Struct):
    """One parameter, in the same form for both grammars."""

    node: Node
    pattern: Node
    annotation: Node | None = None
    default: Node | None = None
    optional: bool = False

    @property
    def is_property(self) -> bool:
        return any(child.type in _PROPERTY_MODIFIERS for child in self.node.children)


def parameter_list(walker: ScriptWalker, node: Node) -> list[ParameterSyntax]:
    fields = walker.fields
    listed = node.child_by_field_id(fields.parameters)
    if listed is None:
        lone = node.child_by_field_id(fields.parameter)
        return [] if lone is None else [ParameterSyntax(lone, lone)]
    found = []
    for child in children(listed):
        kind, field = walker.kinds[child.kind_id], child.child_by_field_id
        if kind == "assignment_pattern":
            found.append(ParameterSyntax(child, field(fields.left) or child, None, field(fields.right), True))
        elif kind not in _TYPED_PARAMETERS:
            found.append(ParameterSyntax(child, child))
        else:
            default = field(fields.value)
            optional = kind == "optional_parameter" or default is not None
            found.append(
                ParameterSyntax(child, field(fields.pattern) or child, field(fields.type), default, optional)
            )
    return found


def read_function(
    walker: ScriptWalker, node: Node, expected: Term, receiver: Receiver | None = None
) -> Overload:
    """Walks a function or a signature. An arrow function keeps the `this` around it."""
    outer = open_scope(walker, True), walker.receiver, walker.returns
    if receiver is not None:
        walker.receiver = receiver
    fields, field = walker.fields, node.child_by_field_id
    overload = Overload(type_parameters(walker, node) if walker.is_typed else ())
    syntax = parameter_list(walker, node)
    if syntax and walker.kinds[syntax[0].pattern.kind_id] == "this":
        walker.receiver = Receiver(walker.visit(syntax.pop(0).annotation))
    if walker.recorder and field(fields.body) is not None:
        walker.recorder.note_function(node, syntax)
    # The comment above a definition is also that of the function that it holds.
    documented = jsdoc.documented(walker, walker.notes.commented.get(node.id, node))
    if syntax:
        _read_parameters(walker, syntax, expected or documented.type, overload, documented.parameters)
    overload.returns = documented.returns
    annotation = field(fields.type if walker.kinds[node.kind_id] in _CONSTRUCTORS else fields.return_type)
    if annotation is not None:
        _read_result(walker, annotation, syntax, overload)
    if (body := field(fields.body)) is not None:
        wanted = overload.returns
        if annotation is None and wanted is None and expected is not None:
            wanted = Derived("returned", expected)
        evident = _read_body(walker, node, body, wanted)
        if annotation is None and overload.returns is None:
            # The result gets its own key, so that only the files which use it depend on the body.
            overload.returns = walker.store(evident, "return")
    walker.scope, walker.receiver, walker.returns = outer
    return overload


def _read_parameters(
    walker: ScriptWalker,
    syntax: list[ParameterSyntax],
    expected: Term,
    overload: Overload,
    documented: dict[str, Term],
) -> None:
    """Declares the parameters in the current scope, and fills in their types in the overload."""
    declared = []
    for position, parameter in enumerate(syntax):
        is_typed = walker.kinds[parameter.node.kind_id] in _TYPED_PARAMETERS
        if is_typed and walker.source.startswith(b"@", parameter.node.start_byte):
            for decorator in parameter.node.children_by_field_name("decorator"):
                walker.visit(decorator)
        term = walker.visit(parameter.annotation)
        if documented:
            is_destructured = parameter.pattern.type in ("object_pattern", "array_pattern")
            term = documented.get(str(position) if is_destructured else walker.text(parameter.pattern))
        is_declared = term is not None or parameter.annotation is not None
        default = walker.visit(parameter.default, term)
        overload.variadic = walker.kinds[parameter.pattern.kind_id] == "rest_pattern"
        if not parameter.optional and not overload.variadic:
            overload.required = position + 1
        value = term
        if not is_declared:
            if expected is not None and not overload.variadic:
                value = terms.ParameterOf(expected, position)
            elif default is not terms.NOTHING:
                value = term = walker.shared(default, "default")
        declared.append(term)
        if parameter.pattern is not parameter.node or not is_typed:
            bind_parameter(walker, parameter.pattern, value, is_declared)
    overload.parameters = tuple(declared)


def _read_result(
    walker: ScriptWalker, annotation: Node, syntax: list[ParameterSyntax], overload: Overload
) -> None:
    """Fills in an overload's return type, and the parameter that a type predicate guards."""
    predicate: Node | None = annotation
    while predicate is not None and predicate.type in (
        "type_predicate_annotation",
        "asserts_annotation",
        "asserts",
    ):
        predicate = first_child(predicate)
    if predicate is annotation and annotation.type != "type_predicate":
        overload.returns = walker.visit(annotation)
        return
    overload.returns = terms.PRIMITIVE
    if predicate is not None and predicate.type == "type_predicate":
        guarded = walker.visit_field(predicate, "type")
        names = [walker.text(parameter.pattern) for parameter in syntax]
        subject = walker.text(predicate.child_by_field_name("name"))
        if subject in names:
            overload.guards = (names.index(subject), guarded)


def _modifiers(walker: ScriptWalker, function: Node) -> Container[str]:
    """Returns a function's `async` and `*`. For most, the first bytes tell that faster than the tokens."""
    start = function.start_byte
    if walker.source.startswith((b"(", b"function(", b"function ("), start):
        return ()
    if walker.source.startswith(b"async (", start) and walker.kinds[function.kind_id] == "arrow_function":
        return ("async",)
    return keywords(function)


def _read_body(walker: ScriptWalker, node: Node, body: Node, wanted: Term) -> Term:
    """Walks the body, and returns the type that its code shows it to return."""
    modifiers = _modifiers(walker, node)
    if wanted is not None and "async" in modifiers:
        wanted = Derived("awaited", wanted)
    walker.returns = returns = Returns(wanted, [], [])
    if walker.kinds[body.kind_id] == "statement_block":
        for statement in body.named_children:
            walker.visit(statement)
    else:
        returns.terms.append(walker.visit(body, wanted))
        if walker.recorder:
            walker.recorder.note_result(body)
    if "*" in modifiers:
        return terms.builtin("Generator", terms.either(returns.yields))
    # A primitive has no members of the project's. Leaving it out means that more edits relink no other file.
    significant = returns.terms and [term for term in returns.terms if not terms.is_primitive(term)]
    result = terms.either(significant) if significant else terms.NOTHING
    return terms.builtin("Promise", Derived("awaited", result)) if "async" in modifiers else result


def _signature(walker: ScriptWalker, node: Node, syntax: list[ParameterSyntax]) -> Signature:
    parameters = []
    for parameter in syntax:
        name = one_line(walker, parameter.pattern)
        annotation = one_line(walker, first_child(parameter.annotation))
        if parameter.pattern.type == "rest_pattern":
            parameters.append(Parameter(name.removeprefix("..."), "variadic", True, annotation))
        elif name != "this":
            parameters.append(Parameter(name, "positional", parameter.optional, annotation))
    returns = one_line(walker, node.child_by_field_name("return_type")).removeprefix(":").strip()
    return Signature(tuple(parameters), returns, "async" in _modifiers(walker, node))


def add_signature(walker: ScriptWalker, definition: Definition, node: Node) -> None:
    """Adds the function's signature to its definition."""
    syntax = parameter_list(walker, node)
    signature = _signature(walker, node, syntax)
    definition.signatures += (signature,)
    if not definition.signature:
        listed = ", ".join(one_line(walker, parameter.node) for parameter in syntax)
        generics = one_line(walker, node.child_by_field_name("type_parameters"))
        text = f"{'async ' * signature.is_async}{definition.label}{generics}({listed})"
        definition.signature = shorten(f"{text}: {signature.returns}" if signature.returns else text)


def shorten(text: str) -> str:
    return text if len(text) <= _MAX_SIGNATURE_TEXT else f"{text[: _MAX_SIGNATURE_TEXT - 1]}…"


def add_overload(walker: ScriptWalker, symbol: Symbol, node: Node, overload: Overload, key: str = "") -> None:
    """Adds a declaration to a function. Callers do not see the implementation of an overloaded one."""
    known = symbol.value
    if type(known) is not Function:
        symbol.value = Function((overload,), symbol.node, key)
    elif node.child_by_field_name("body") is None or not walker.is_typed:
        known.overloads += (overload,)
    else:
        return
    add_signature(walker, walker.outline.definitions[symbol.node], node)


def own_receiver(walker: ScriptWalker, key: str) -> Receiver:
    """Returns the `this` of a plain function. In JavaScript, setting its members makes a constructor."""
    return Receiver() if walker.is_typed or not key else Receiver(terms.Shape(key), None, key)


def function_value(
    walker: ScriptWalker, node: Node, expected: Term, symbol: Symbol, receiver: Receiver, key: str = ""
) -> Function:
    """Walks a function expression that is the value of the symbol, and returns its term."""
    function = Function((), symbol.node, key)
    outer = walker.scope
    name = node.child_by_field_name("name") if node.type in FUNCTION_VALUES else None
    if name is not None:
        open_scope(walker)
        own = walker.symbols[declare(walker, walker.text(name))]
        own.value, own.node = function, symbol.node
    own_this = None if node.type == "arrow_function" else receiver
    function.overloads = (read_function(walker, node, expected, own_this),)
    walker.scope = outer
    return function


def _expression(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    is_arrow = walker.kinds[node.kind_id] == "arrow_function"
    name = None if is_arrow else node.child_by_field_name("name")
    if name is None:
        receiver = None if is_arrow else Receiver()
        outer = walker.enter_context(INLINE_FUNCTION)
        overload = read_function(walker, node, expected, receiver)
        walker.context = outer
        return Function((overload,))
    symbol = Symbol()
    add_signature(walker, define(walker, symbol, walker.text(name), "function", node), node)
    if not _is_called_at_once(node):
        # No code outside the function can name it, so passing it on counts as its use.
        key = walker.new_key("function")
        walker.symbols[key] = symbol
        walker.use(terms.Ref(key), name)
    with inside(walker, symbol):
        return function_value(walker, node, expected, symbol, Receiver())


def _is_called_at_once(function: Node) -> bool:
    user = function.parent
    while user is not None and user.type == "parenthesized_expression":
        user = user.parent
    return user is not None and user.type in ("call_expression", "new_expression")


def _declaration(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    name = walker.text(node.child_by_field_name("name"))
    # Outside strict code, a function that a block declares is seen in the whole of its function.
    key = declare(walker, name, hoisted=not (walker.is_typed or walker.file.is_es))
    symbol = walker.symbols[key]
    define(walker, symbol, name, "function", node)
    with inside(walker, symbol):
        overload = read_function(walker, node, None, own_receiver(walker, key))
    add_overload(walker, symbol, node, overload, key)
    return terms.Ref(key)


def _function_type(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    return Function((read_function(walker, node, None),))


def _constructor_type(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    return terms.Shape(walker.new_key("new"), constructs=(read_function(walker, node, None),))


def _return(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    if (value := first_child(node)) is not None:
        if walker.recorder:
            walker.recorder.note_result(value)
        returns, outer = walker.returns, walker.enter_context("<")
        returns.terms.append(walker.visit(value, returns.expected))
        walker.context = outer
    return None


def _yield(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    returns, value = walker.returns, walker.visit(first_child(node))
    returns.yields.append(Derived("element", value) if "*" in keywords(node) else value)
    return None


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(FUNCTION_VALUES, _expression),
    "function_declaration": _declaration,
    "generator_function_declaration": _declaration,
    "function_signature": _declaration,
    "function_type": _function_type,
    "constructor_type": _constructor_type,
    "return_statement": _return,
    "yield_expression": _yield,
}
