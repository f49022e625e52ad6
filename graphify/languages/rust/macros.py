"""Reads the arguments of macros, where they are ordinary code. No macro is expanded."""

from functools import cache

from tree_sitter import Language, Node, Parser, Range

from graphify.model.errors import Skip
from graphify.model.settings import Limits
from graphify.toolkit import syntax
from graphify.toolkit.typed.records import NOTHING, TypeRef

from .code import Code

# Their arguments look like code, and are not run.
_QUOTING = ("cfg", "parse_quote", "parse_quote_spanned", "quote", "quote_spanned", "stringify")
# All but their first argument is a pattern.
_MATCHING = ("matches", "assert_matches", "debug_assert_matches")
_MAX_NESTING = 4
# Of one argument. With no bound, the work on tokens that are not Rust would be quadratic.
_MAX_PIECES = 4


@cache
def grammar() -> Language:
    return syntax.grammar("tree_sitter_rust")


class Macros(Code):
    def __init__(self, source: bytes, limits: Limits) -> None:
        super().__init__(source)
        # Arguments are flat in the file's own tree, so their depth comes on top of its depth.
        self._limits = Limits(max_depth=limits.max_depth // _MAX_NESTING)
        self._parser = Parser(grammar())
        self._padded = bytearray(source)
        # The number of macro calls around the code being read.
        self.nesting = 0

    def on_macro_invocation(self, node: Node) -> int:
        path, tokens = node.child_by_field_name("macro"), node.children[-1]
        if path is None or tokens.type != "token_tree":
            return NOTHING
        receiver, name = self.split(path)
        macro = self.name(name)
        self.emit("call", f"{macro}!", [receiver], at=name)
        first = NOTHING
        if macro not in _QUOTING and self.nesting < _MAX_NESTING and not tokens.has_error:
            self.nesting += 1
            first = self._arguments(macro, tokens)
            self.nesting -= 1
        if macro == "vec":
            return self.emit("operator", "vec", [first])
        return self.typed(TypeRef("outside", ("std.string.String",))) if macro == "format" else NOTHING

    def _arguments(self, macro: str, tokens: Node) -> int:
        """Visit them, and give the first."""
        children = tokens.children
        if root := self.braced(tokens):
            return self.contents(root)
        separators = [children[0], *(each for each in children if each.type in (",", ";")), children[-1]]
        values, openings = [], separators[:1]
        for end in separators[1 : 2 if macro in _MATCHING else None]:
            # A comma may also be inside an argument, as in `|a, b| c`, so a piece that fails may grow.
            roots = (self._parse(opening, end) for opening in openings[-_MAX_PIECES:])
            if root := next(filter(None, roots), None):
                values.append(self._argument(root))
                openings = []
            openings.append(end)
        return values[0] if values else NOTHING

    def braced(self, tokens: Node) -> Node | None:
        """The items or statements in `{ ... }`."""
        children = tokens.children
        is_whole = children and children[0].type == "{" and not tokens.has_error
        return self._parse(children[0], children[-1]) if is_whole else None

    def _argument(self, root: Node) -> int:
        statement = self.first(root)
        if statement is None or statement.type != "expression_statement":
            return self.contents(root)
        return self.last_value(statement)

    def contents(self, node: Node) -> int:
        """Visit a list of items or statements."""
        return self.walk(node)

    def _parse(self, opening: Node, closing: Node) -> Node | None:
        """What is between two tokens, as statements with their true positions. None if it is not Rust."""
        end, (row, column) = closing.start_byte, closing.start_point
        self._parser.included_ranges = [
            Range(opening.end_point, (row, column + 1), opening.end_byte, end + 1)
        ]
        self._padded[end] = ord(";")
        try:
            root = syntax.parse(self._parser, self._padded, self._limits).root_node
        except Skip:
            return None
        finally:
            self._padded[end] = self.source[end]
        return None if root.has_error else root
