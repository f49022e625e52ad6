"""Reads from the text of a class what has no node: the fields that methods set, and those of a struct."""

import re
from collections.abc import Iterator

from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.vocabulary import CALLABLES, CALLS
from graphify.registry.members import member_rules
from graphify.review.code.references import code_of
from graphify.review.side import Side

_OWN_MEMBER = re.compile(r"(?<![\w$.])(?:self|this|cls)\.([\w$]+)(?![\w$.\[(])")
_KEY = re.compile(r"(?:^[ \t]*|[{,\]]\s*)(?:pub(?:\([^)]*\))?\s+)?([A-Za-z_$][\w$]*)\s*:(?!:)", re.MULTILINE)


def is_open(node: Node) -> bool:
    """Tells whether an assignment makes a field in the node's language, with no declaration."""
    return member_rules(node.language).assignment_makes_field


def assigned_in(line: str) -> set[str]:
    """Returns the fields that a line assigns to: `a` and `b` for `self.a, self.b = self.c`."""
    code = code_of(line)
    targets = re.split(r"(?<![=!<>+\-*/%&|^])=(?![=>])", code)[:-1]
    targets += re.findall(r"\bas\s+\S+|\bfor\s.*?\sin\s", code)
    # The part before an open bracket is a condition, a call or an index, and is only read.
    outside = (re.sub(r"(?<=[\w\])])\[[^\]]*\]|\b(?:if|while)\b.*[:)]", "[", each) for each in targets)
    return {
        name for each in outside if each.count("(") <= each.count(")") for name in _OWN_MEMBER.findall(each)
    }


def methods(side: Side, class_id: str) -> list[Node]:
    members = side.reader.nodes(edge.target for edge in side.reader.outgoing(class_id, ("contains",)))
    return [node for node in members if node.kind in CALLABLES]


def set_by(side: Side, functions: list[Node]) -> set[str]:
    """Returns the fields that the methods assign to."""
    lines = (line for each in functions for line in code_in(side, each.id).split("\n"))
    return {name for line in lines if _OWN_MEMBER.search(line) for name in assigned_in(line)}


def set_when_made(side: Side, class_id: str) -> set[str]:
    """Returns the fields that the class's constructor sets, itself or through its other methods."""
    own = {node.id: node for node in methods(side, class_id)}
    path = ids.path_of(class_id)
    labels = (*side.conventions(path).constructors, *member_rules(side.language(path)).initializers)
    reached = [node for node in own.values() if node.label in labels]
    for node in reached:
        called = (own.get(edge.target) for edge in side.reader.outgoing(node.id, CALLS))
        reached += [each for each in called if each and each not in reached]
    return set_by(side, reached)


def keys_in(side: Side, id: str) -> set[str]:
    """Returns the names before a colon between a definition's braces, as in a struct or an object."""
    return set(_KEY.findall(code_in(side, id).partition("{")[2]))


def code_in(side: Side, id: str) -> str:
    """Returns the text of a definition without its comments, docstrings and plain strings."""
    node = side.owned(id)
    lines = side.code(ids.path_of(id))[node.first_line - 1 : node.end_line] if node else []
    return "\n".join(map(code_of, lines))


def lineage(side: Side, class_id: str) -> list[str]:
    """Returns the class and those of its ancestors that the project defines."""
    return [id for id in (class_id, *side.ancestors(class_id)) if side.owned(id)]


def subclasses(side: Side, class_id: str) -> list[str]:
    return [edge.source for edge in side.reader.incoming([class_id], ("inherits",))]


def descendants(side: Side, class_id: str) -> Iterator[str]:
    """Yields the class, and then all that inherit from it."""
    found = [class_id]
    for each in found:
        yield each
        found += [id for id in subclasses(side, each) if id not in found]
