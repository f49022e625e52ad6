"""Reads the arguments of macros, where they are ordinary code. No macro is expanded."""

from tree_sitter import Node, Range

from graphify.model.cuts import note_cut
from graphify.model.errors import Skip
from graphify.toolkit import syntax
from graphify.toolkit.typed.handlers import last_value
from graphify.toolkit.typed.records import NOTHING, TypeRef
from graphify.toolkit.typed.walker import Handler
from graphify.toolkit.walker import first_child

from .code import split_path
from .modules import visit_items
from .walker import MAX_MACRO_DEPTH, RustWalker

# The arguments of these macros look like code, but are not run.
_QUOTING = ("cfg", "parse_quote", "parse_quote_spanned", "quote", "quote_spanned", "stringify")
# These macros take a pattern after their first argument.
_MATCHING = ("matches", "assert_matches", "debug_assert_matches")
# The most comma-separated pieces in one argument. Without a bound, tokens that are not Rust would take
# quadratic time.
_MAX_PIECES = 4


def _macro_invocation(walker: RustWalker, node: Node) -> int:
    path, tokens = node.child_by_field_name("macro"), node.children[-1]
    if path is None or tokens.type != "token_tree":
        return NOTHING
    receiver, name = split_path(walker, path)
    macro = walker.name(name)
    walker.emit("call", f"{macro}!", [receiver], at=name)
    first = NOTHING
    if macro not in _QUOTING and not tokens.has_error:
        if walker.macro_depth < MAX_MACRO_DEPTH:
            walker.macro_depth += 1
            first = _visit_arguments(walker, macro, tokens)
            walker.macro_depth -= 1
        else:
            note_cut("rust: macro calls inside macro calls")
    if macro == "vec":
        return walker.emit("operator", "vec", [first])
    return walker.typed(TypeRef("outside", ("std.string.String",))) if macro == "format" else NOTHING


def _visit_arguments(walker: RustWalker, macro: str, tokens: Node) -> int:
    """Visits the arguments of a macro call, and returns the first one's expression."""
    pieces = tokens.children
    if root := parse_braces(walker, tokens):
        return visit_items(walker, root)
    separators = [pieces[0], *(each for each in pieces if each.type in (",", ";")), pieces[-1]]
    values, openings = [], separators[:1]
    for end in separators[1 : 2 if macro in _MATCHING else None]:
        # A comma may also be inside an argument, as in `|a, b| c`, so a piece that fails may grow.
        roots = (_parse_between(walker, opening, end) for opening in openings[-_MAX_PIECES:])
        if root := next(filter(None, roots), None):
            values.append(_visit_argument(walker, root))
            openings = []
        elif len(openings) == _MAX_PIECES:
            note_cut("rust: commas in one argument of a macro")
        openings.append(end)
    return values[0] if values else NOTHING


def parse_braces(walker: RustWalker, tokens: Node) -> Node | None:
    """Parses the tokens in `{ ... }` as items or statements. Returns None if they are not."""
    pieces = tokens.children
    is_whole = pieces and pieces[0].type == "{" and not tokens.has_error
    return _parse_between(walker, pieces[0], pieces[-1]) if is_whole else None


def _visit_argument(walker: RustWalker, root: Node) -> int:
    statement = first_child(root)
    if statement is None or statement.type != "expression_statement":
        return visit_items(walker, root)
    return last_value(walker, statement)


def _parse_between(walker: RustWalker, opening: Node, closing: Node) -> Node | None:
    """Parses what is between two tokens as statements, at their true positions, or returns None."""
    end, (row, column) = closing.start_byte, closing.start_point
    walker.macro_parser.included_ranges = [
        Range(opening.end_point, (row, column + 1), opening.end_byte, end + 1)
    ]
    walker.padded[end] = ord(";")
    try:
        root = syntax.parse(walker.macro_parser, walker.padded, walker.macro_limits).root_node
    except Skip:
        note_cut("rust: nesting in the arguments of a macro")
        return None
    finally:
        walker.padded[end] = walker.source[end]
    return None if root.has_error else root


HANDLERS: dict[str, Handler] = {
    "macro_invocation": _macro_invocation,
}
