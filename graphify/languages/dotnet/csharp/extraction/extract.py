"""C#'s extractor."""

from graphify.model.facts import Facts
from graphify.model.frameworks import Interests
from graphify.model.settings import Limits
from graphify.toolkit.typed.walker import Grammar

from . import declarations, expressions, fields, members, operators, patterns, statements, types
from .walker import CSharpWalker

HANDLERS = (
    types.HANDLERS
    | patterns.HANDLERS
    | expressions.HANDLERS
    | operators.HANDLERS
    | statements.HANDLERS
    | members.HANDLERS
    | fields.HANDLERS
    | declarations.HANDLERS
)
_GRAMMAR = Grammar("tree_sitter_c_sharp", HANDLERS)


def extract(source: bytes, limits: Limits, interests: Interests) -> Facts:
    return CSharpWalker(source, _GRAMMAR).extract(limits, interests)
