"""PHP's extractor."""

from msgspec import msgpack

from graphify.model.facts import Facts
from graphify.model.frameworks import Interests
from graphify.model.settings import Limits
from graphify.toolkit import syntax
from graphify.toolkit.typed.walker import Grammar

from . import assignments, code, declarations, flow, members, strings
from .records import SUBTYPES
from .walker import PhpWalker

_HANDLERS = {
    kind: handler
    for module in (assignments, code, declarations, flow, members, strings)
    for kind, handler in module.HANDLERS.items()
}
_GRAMMAR = Grammar("tree_sitter_php", _HANDLERS, "language_php")


def extract(source: bytes, limits: Limits, interests: Interests) -> Facts:
    walker = PhpWalker(source, _GRAMMAR)
    root = syntax.parse_repaired(walker.parser, source, limits, walker.repaired)
    walker.record(interests)
    walker.visit(root)
    walker.body.extra = msgpack.encode(walker.includes)
    for base, names in walker.subtypes.items():
        walker.interface.add_entry(SUBTYPES + base, names)
        walker.interface.declare(SUBTYPES + base)
    return walker.facts(root, limits, interests)
