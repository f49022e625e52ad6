"""The handlers of `import` statements, and the names that `__all__` lists."""

from tree_sitter import Node

from graphify.languages.python.extraction import nodes
from graphify.languages.python.extraction.nodes import parts
from graphify.languages.python.extraction.walker import PythonWalker, StatementHandler
from graphify.languages.python.records import Import
from graphify.languages.python.terms import Attribute, Call, Imported, Term
from graphify.toolkit.walker import line


def _import(walker: PythonWalker, node: Node) -> None:
    for child in node.children_by_field_name("name"):
        module, alias = _name_and_alias(walker, child)
        top = module.partition(".")[0]
        _note_import(walker, module, "", alias or top, alias == module, child, node)
        walker.scope.bind(alias or top, Imported(module if alias else top))


def _import_from(walker: PythonWalker, node: Node) -> None:
    module_name = node.child_by_field_name("module_name")
    module = nodes.dotted(walker.text(module_name)) if module_name else "__future__"
    if "*" in walker.text(node) and "wildcard_import" in [child.type for child in node.children]:
        _note_import(walker, module, "*", "*", False, node, node)
        walker.module.import_star(module, walker.slots)
    for child in node.children_by_field_name("name"):
        name, alias = _name_and_alias(walker, child)
        if not name:
            continue
        _note_import(walker, module, name, alias or name, alias == name, child, node)
        walker.scope.bind(alias or name, Imported(module, name))
        if alias and name in walker.interests.literals:
            walker.renamed[alias] = name
        if (alias or name) == "__all__":
            declarations = walker.declarations
            declarations.listed, declarations.listed_is_computed = declarations.listed or [], True


def _name_and_alias(walker: PythonWalker, node: Node) -> tuple[str, str]:
    if node.type == "aliased_import":
        return nodes.dotted(walker.text(node.children[0])), walker.text(node.children[-1])
    return nodes.dotted(walker.text(node)), ""


def _note_import(
    walker: PythonWalker, module: str, name: str, binds: str, exported: bool, node: Node, statement: Node
) -> None:
    record = Import(module, name, line(node), line(statement), walker.guarded, walker.type_only)
    if walker.scope is walker.module:
        record.exported, record.binds = exported, binds
    walker.body.imports.append(record)


def add_to_all(walker: PythonWalker, node: Node) -> None:
    """Adds the strings of an expression to `__all__`, which counts as computed if there is anything else."""
    declarations, strings = walker.declarations, nodes.strings_in(node)
    declarations.listed = declarations.listed or []
    declarations.listed += strings or ()
    if strings is None:
        declarations.listed_is_computed = True
        for part in parts(node):
            add_to_all(walker, part)


def call_on_all(walker: PythonWalker, node: Node, term: Term) -> None:
    """Follows `__all__.append(...)` and `__all__.extend(...)`, given the call's node and its term."""
    call = walker.slots.open(term)
    if type(call) is Call and type(call.callee) is Attribute and call.callee.name in ("append", "extend"):
        for argument in parts(node.children[-1]):
            add_to_all(walker, argument)


STATEMENTS: dict[str, StatementHandler] = {
    "import_statement": _import,
    "import_from_statement": _import_from,
    "future_import_statement": _import_from,
}
