"""Java's extractor."""

from graphify.model.facts import Facts
from graphify.model.frameworks import Interests
from graphify.model.settings import Limits
from graphify.toolkit.typed.walker import Grammar

from . import code, declarations, members, types
from .walker import JavaWalker

_GRAMMAR = Grammar(
    "tree_sitter_java", types.HANDLERS | code.HANDLERS | declarations.HANDLERS | members.HANDLERS
)


def extract(source: bytes, limits: Limits, interests: Interests) -> Facts:
    return JavaWalker(source, _GRAMMAR).extract(limits, interests)
