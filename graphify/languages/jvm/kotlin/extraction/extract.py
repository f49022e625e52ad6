"""Kotlin's extractors."""

from graphify.model.facts import Facts
from graphify.model.frameworks import Interests
from graphify.model.settings import Limits
from graphify.toolkit.typed.walker import Grammar

from . import calls, declarations, expressions, members, statements
from .parsing import parse
from .walker import KotlinWalker

_HANDLERS = statements.HANDLERS | calls.HANDLERS | expressions.HANDLERS | members.HANDLERS
_GRAMMAR = Grammar("tree_sitter_kotlin", _HANDLERS | declarations.HANDLERS)


def extract(source: bytes, limits: Limits, interests: Interests, is_script: bool = False) -> Facts:
    root, asides = parse(_GRAMMAR.parser, source, limits)
    walker = KotlinWalker(source, _GRAMMAR, asides, is_script)
    walker.record(interests)
    # A file that cannot be parsed at all has an error for its root.
    declarations.read_file(walker, root)
    return walker.facts(root, limits, interests)


def extract_script(source: bytes, limits: Limits, interests: Interests) -> Facts:
    """Reads a script, whose declarations no other file sees."""
    return extract(source, limits, interests, is_script=True)
