"""Rust's extractor."""

from graphify.model.facts import Facts
from graphify.model.frameworks import Interests
from graphify.model.settings import Limits
from graphify.toolkit import syntax
from graphify.toolkit.rewriting import Rewrite
from graphify.toolkit.typed.walker import Grammar

from . import code, items, macros, modules
from .repairs import repair
from .walker import RustWalker

_GRAMMAR = Grammar("tree_sitter_rust", code.HANDLERS | macros.HANDLERS | modules.HANDLERS | items.HANDLERS)


def extract(source: bytes, limits: Limits, interests: Interests) -> Facts:
    walker = RustWalker(source, _GRAMMAR, limits)
    root = syntax.parse_repaired(
        walker.parser, source, limits, lambda: repair(Rewrite(source, walker.lexemes))
    )
    walker.record(interests)
    walker.visit(root)
    modules.publish_names(walker)
    return walker.facts(root, limits, interests)
