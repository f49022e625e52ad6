"""The fixtures that a file offers to pytest, and those that its tests and fixtures ask for."""

from tree_sitter import Node

from graphify.languages.python.extraction import nodes
from graphify.languages.python.extraction.declarations import Decorator
from graphify.languages.python.extraction.signatures import ParameterSyntax
from graphify.languages.python.extraction.walker import PythonWalker
from graphify.languages.python.records import Request
from graphify.languages.python.terms import Fixture, Term
from graphify.model.facts import Definition
from graphify.toolkit.walker import line


def request(walker: PythonWalker, name: str, node: Node) -> Term:
    """Notes that the current definition asks pytest for a fixture, and returns the term of its value."""
    classes = []
    scope = walker.scope
    while scope.parent is not None:
        if scope.kind == "class":
            classes.append(scope.name)
        scope = scope.parent
    fixture = Fixture(walker.holder, name, tuple(classes))
    walker.body.requests.append(Request(walker.holder, fixture, line(node)))
    return walker.slots.keep(fixture)


def passed_by_pytest(
    walker: PythonWalker,
    definition: Definition,
    decorators: list[Decorator],
    parameters: list[ParameterSyntax],
) -> dict[str, Term]:
    """Returns what pytest passes for each parameter of a test or a fixture. Other functions get nothing."""
    scope, declarations = walker.scope, walker.declarations
    fixture = next((one for one in decorators if one.is_fixture), None) if decorators else None
    if fixture is not None:
        renamed = nodes.keyword(fixture.arguments, "name")
        name = (nodes.string_value(renamed) if renamed else None) or definition.label
        declarations.fixtures[scope.qualify(name)] = definition.name
    elif not definition.label.startswith("test") or scope.kind == "function":
        return {}
    filled = read_marks(walker, decorators) | declarations.parametrized.get(scope.name, set())
    has_self = scope.kind == "class" and all(one.name != "staticmethod" for one in decorators)
    return {
        one.name: request(walker, one.name, one.node)
        for one in parameters[has_self:]
        if one.default is None and one.kind in ("positional", "keyword_only") and one.name not in filled
    }


def read_marks(walker: PythonWalker, decorators: list[Decorator]) -> set[str]:
    """Notes the fixtures in `usefixtures`, and returns the parameters that `parametrize` fills in."""
    filled: set[str] = set()
    for decorator in decorators:
        name, arguments = decorator.name, decorator.arguments
        if name == "usefixtures":
            for argument in arguments:
                if fixture := nodes.string_value(argument):
                    request(walker, fixture, argument)
        elif name == "parametrize" and arguments:
            listed = nodes.strings_in(nodes.keyword(arguments, "argnames") or arguments[0]) or ()
            names = {part.strip() for string in listed for part in string.split(",")}
            indirect = nodes.keyword(arguments, "indirect")
            if indirect is None or indirect.type != "true":
                filled |= names - set((nodes.strings_in(indirect) if indirect else None) or ())
    return filled
