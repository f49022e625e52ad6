"""Makes symbols into definitions, which are the nodes of the graph, and tracks which one the walk is in."""

from tree_sitter import Node

from graphify.languages.javascript.extraction.walker import ScriptWalker
from graphify.languages.javascript.terms import Symbol
from graphify.model.facts import Definition, DefinitionKind


def define(walker: ScriptWalker, symbol: Symbol, label: str, kind: DefinitionKind, node: Node) -> Definition:
    """Gives the symbol a definition, or adds one more declaration to the definition that it has."""
    outline, node = walker.outline, outermost(walker, node)
    start = walker.notes.leading.get(node.id, node)
    line, end_line = start.start_point[0] + 1, node.end_point[0] + 1
    definition = outline.definitions.get(symbol.node)
    if definition is None:
        name = walker.prefix + (label or "_")
        # What a callback or a block declares must not take the name of a declaration of the module.
        is_reserved = name in walker.file.top_level_names and symbol is not walker.symbols.get(label)
        symbol.node = outline.unique_name(name, is_reserved)
        definition = Definition(symbol.node, label, kind, line, end_line, walker.owner)
        outline.definitions[symbol.node] = definition
    elif definition.kind in ("type", "variable") and kind != "type":
        definition.kind = kind
    definition.end_line = max(definition.end_line, end_line)
    outline.add_span(symbol.node, (start.start_byte, node.end_byte), walker.owner)
    return definition


def define_member(
    walker: ScriptWalker, symbol: Symbol, owner: str, label: str, kind: DefinitionKind, node: Node
) -> None:
    """Defines a member outside the text of its owner, as an assignment to a prototype does."""
    outer, walker.prefix = walker.prefix, f"{owner}."
    definition = define(walker, symbol, label, kind, node)
    walker.prefix = outer
    if owner in walker.outline.definitions:
        definition.parent = owner


def outermost(walker: ScriptWalker, node: Node) -> Node:
    """Returns the whole statement that wraps a declaration, such as its `export`."""
    while (wrapper := walker.notes.wrappers.get(node.id)) is not None:
        node = wrapper
    return node


def note_decorators(walker: ScriptWalker, symbol: Symbol, decorators: list[Node]) -> None:
    """Adds the decorators' names to the symbol's definition."""
    if decorators and (definition := walker.outline.definitions.get(symbol.node)):
        names = [walker.text(each)[1:].partition("(")[0].strip() for each in decorators]
        definition.decorators = tuple(dict.fromkeys((*definition.decorators, *names)))


class _Restore:
    """Puts the walk back where it was, at the end of a `with`. It is much faster than `contextmanager`."""

    def __init__(self, walker: ScriptWalker) -> None:
        self.walker = walker
        self.owner, self.prefix, self.context = walker.owner, walker.prefix, walker.context

    def __enter__(self) -> None:
        pass

    def __exit__(self, *raised: object) -> None:
        walker = self.walker
        walker.owner, walker.prefix, walker.context = self.owner, self.prefix, self.context


def inside(walker: ScriptWalker, symbol: Symbol, label: str = "") -> _Restore:
    """Starts a `with` block whose code belongs to the symbol's definition.

    If the symbol has none, the label only becomes a part of the names that are defined in the block.
    """
    restore = _Restore(walker)
    if symbol.node:
        walker.owner, walker.prefix, walker.context = symbol.node, f"{symbol.node}.", ""
    elif label:
        walker.prefix = f"{walker.prefix}{label}."
    return restore
