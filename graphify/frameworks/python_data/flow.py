"""Follows data through a file: first the code of the module, then one function at a time."""

from collections.abc import Sequence

from tree_sitter import Node

from graphify.frameworks.python_data import expressions, literals, statements
from graphify.frameworks.python_data.values import FRAMES, Client, Data, Named, Text
from graphify.frameworks.python_data.walker import FlowWalker
from graphify.languages.python.extraction.nodes import LANGUAGE, PARSER, parts
from graphify.toolkit.sql.flow import Flow, Function, parameter_name
from graphify.toolkit.sql.records import Origin, all_of
from graphify.toolkit.walker import handler_table, visit_children

_HANDLERS = handler_table(
    LANGUAGE, literals.HANDLERS | expressions.HANDLERS | statements.HANDLERS, visit_children
)


def flow_of_source(source: bytes, dialect: str) -> Flow:
    """Parses a module, and returns the whole flow of data through it."""
    return read_flow(PARSER.parse(source).root_node, dialect)


def read_flow(root: Node, dialect: str, offsets: Sequence[int] | None = None) -> Flow:
    """Returns the flow of data through a module, whose SQL is in `dialect`.

    Given sorted byte `offsets`, it walks only the functions that hold one, and follows no calls.
    """
    # The root's text leaves out the white space that a file starts with.
    source = (root.text or b"").rjust(root.end_byte)
    walker = FlowWalker(source, _HANDLERS, dialect, offsets)
    walker.visit(root)
    module = walker.function
    imported = {each.name.partition(".")[0] for each in walker.variables.values() if isinstance(each, Named)}
    if len(libraries := [each for each in FRAMES if each in imported]) == 1:
        walker.library = "pandas" if libraries == ["pandas"] else "polars"
    return Flow([module, *_walk_pending(walker)], walker.calls)


def _walk_pending(walker: FlowWalker) -> list[Function]:
    """Walks the functions that the code just walked defines, each followed by those inside it."""
    found: list[Function] = []
    pending, around, walker.pending = walker.pending, walker.variables, []
    for node, name, members in pending:
        walker.variables, walker.members = around | members, members
        walker.function, walker.scope, walker.tested = Function(name), name, set()
        _bind_parameters(walker, node.child_by_field_name("parameters"))
        walker.visit_field(node, "body")
        if name.endswith(".__init__"):
            # The later methods of the class see the strings and HTTP clients that its constructor keeps.
            members |= {
                variable: value
                for variable, value in walker.variables.items()
                if variable.startswith("self.") and isinstance(value, (Text, Client))
            }
        found += [walker.function, *_walk_pending(walker)]
    return found


def _bind_parameters(walker: FlowWalker, node: Node | None) -> None:
    for parameter in parts(node) if node else ():
        with_stars = walker.text(parameter).partition(":")[0].partition("=")[0].strip()
        name = with_stars.lstrip("*")
        if name.isidentifier():
            walker.function.parameters += (with_stars,)
            is_data = walker.follows_calls and name == with_stars and name not in ("self", "cls")
            origin = Origin("parameter", parameter_name(walker.scope, name))
            walker.variables[name] = Data("unknown", all_of(origin)) if is_data else None
