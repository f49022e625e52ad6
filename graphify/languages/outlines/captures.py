"""Runs a language's query on a syntax tree, and sorts what it captures.

A pattern in `queries/` uses these captures:

- `@class`, `@type`, `@function`, `@variable`: a definition, with its `@name`. Of two patterns that capture
  one name, the first counts. Any `@owner` goes before the name, as `M` does in `function M.run()`.
- `@scope`: with `@name`, what adds members to a type that is defined elsewhere, as an extension does.
- `@of`: a definition to which the pattern adds a `@parameter`, an `@omit` (a part of a parameter that is left
  out of the id), or an `@inner_doc`. Its signature ends after a `@head`, or before a `@body` or the field of
  that name.
- `@local`: a block whose variables are no definitions. Nor are those in a function.
- `@call`: the called name at a call site, unless another pattern captures it as `@no_call`.
- `@comment`, `@string`, `@block`: what a fingerprint ignores, keeps exactly, and marks the end of.
- `@doc`: a string that documents the next definition, as the comments above it otherwise do.

It may `#set!` these for a definition:

- `prefix`, `suffix`: text that the id has before and after the name. Members inherit no suffix.
- `overloads`: how the id shows the parameters: `types`, `arity` or `selector`.
- `repeats`: `merge`, if all the definitions of that id are one, as the clauses of a function are.
- `kind`: the kind of the node, where a function in a class is not to be a method.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from tree_sitter import Node, Query, QueryCursor

_DEFINING = ("class", "type", "function", "variable", "scope")
# In a declaration of more names than this, each covers only itself. Else the cost would be their square.
_MOST_NAMES = 16


class Declared(NamedTuple):
    """One match of a pattern for a definition, a scope or a local block."""

    # One of `_DEFINING`, or `local`.
    role: str
    node: Node
    name: Node
    owners: list[Node]
    pattern: int
    settings: Mapping[str, str | None]


class Captures:
    """All that a query finds in one tree."""

    def __init__(self, query: Query, root: Node) -> None:
        self._nodes: dict[tuple[int | None, str], dict[int, Node]] = defaultdict(dict)
        by_name: dict[int, Declared] = {}
        for pattern, found in QueryCursor(query).matches(root):
            if "name" not in found:
                owner = found["of"][0].id if "of" in found else None
                for capture, nodes in found.items():
                    self._nodes[owner, capture].update({node.id: node for node in nodes})
                continue
            role, name = next(each for each in _DEFINING if each in found), found["name"][0]
            known = by_name.get(name.id)
            if not name.is_missing and (known is None or pattern < known.pattern):
                owners, settings = found.get("owner", []), query.pattern_settings(pattern)
                by_name[name.id] = Declared(role, found[role][0], name, owners, pattern, settings)
        names = Counter(each.node.id for each in by_name.values())
        own = (
            each._replace(node=each.name) if names[each.node.id] > _MOST_NAMES else each
            for each in by_name.values()
        )
        blocks = (Declared("local", node, node, [], 0, {}) for node in self.all("local"))
        self.declared = sorted((*own, *blocks), key=_outermost_first)

    def all(self, capture: str, of: Node | None = None) -> list[Node]:
        """Returns the nodes with a capture in the order of the file, or those that belong to a definition."""
        found = self._nodes.get((of.id if of else None, capture), {})
        return sorted(found.values(), key=lambda node: node.byte_range)


def _outermost_first(declared: Declared) -> tuple[int, int, int]:
    return declared.node.start_byte, -declared.node.end_byte, declared.name.start_byte
