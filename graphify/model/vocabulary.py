"""The kinds of node and the relations of edges, and the groups that they belong to.

Code that reads the graph asks for a group, as in `edge.relation in IMPORTS`. A new kind or relation is
registered below with its groups, and no reader has to change.
"""

from typing import NamedTuple


class Kind(NamedTuple):
    """How searches treat the nodes of one kind."""

    # Among equally good matches of `find`, a lower rank comes first.
    rank: int = 3
    # Scales a node's relevance to the words of `query`.
    weight: float = 1.0


_PLAIN_KIND = Kind()
KINDS: dict[str, Kind] = {}
# Kinds that have a body which runs when they are called.
CALLABLES: set[str] = set()
# Kinds for which a call is one use among others, so that `callers` lists only the calls.
CALL_TARGETS: set[str] = set()
# Kinds that a subclass can override.
OVERRIDABLE: set[str] = set()
# Kinds that stand for something which is referred to, and which graphify has not read.
UNREAD: set[str] = set()

# Maps each relation to how it reads from the target's side.
RELATIONS: dict[str, str] = {}
# Relations by which the source runs the target.
CALLS: set[str] = set()
# Relations by which the source loads a module, or takes a name from one.
IMPORTS: set[str] = set()
# Relations by which a use of the target may reach the source instead.
DISPATCH: set[str] = set()
# Relations that lead from a type to its bases.
SUBTYPING: set[str] = set()


def register_kind(name: str, *groups: set[str], search: Kind = _PLAIN_KIND) -> None:
    KINDS[name] = search
    for group in groups:
        group.add(name)


def register_relation(name: str, passive: str, *groups: set[str]) -> None:
    RELATIONS[name] = passive
    for group in groups:
        group.add(name)


def kind_named(name: str) -> Kind:
    return KINDS.get(name, _PLAIN_KIND)


register_kind("file")
register_kind("project")
register_kind("solution")
register_kind("class", CALL_TARGETS, search=Kind(rank=0))
register_kind("type", search=Kind(rank=0))
register_kind("function", CALLABLES, CALL_TARGETS, OVERRIDABLE, search=Kind(rank=0))
register_kind("method", CALLABLES, CALL_TARGETS, OVERRIDABLE, search=Kind(rank=1))
register_kind("variable", OVERRIDABLE, search=Kind(rank=2, weight=0.7))
register_kind("section", search=Kind(rank=4, weight=0.6))
register_kind("route", search=Kind(rank=1))
register_kind("table")
register_kind("column")
register_kind("placeholder", UNREAD, search=Kind(weight=0.4))
register_kind("asset", UNREAD, search=Kind(weight=0.4))
register_kind("external", UNREAD, search=Kind(weight=0.3))

register_relation("contains", "contained in")
register_relation("imports", "imported by", IMPORTS)
register_relation("imports_from", "imported by name by", IMPORTS)
register_relation("dynamic_import", "imported dynamically by", IMPORTS)
register_relation("re_exports", "re-exported by", IMPORTS)
register_relation("calls", "called by", CALLS)
register_relation("requests", "requested by", CALLS)
register_relation("inherits", "inherited by", SUBTYPING)
register_relation("implements", "implemented by", SUBTYPING, DISPATCH)
register_relation("overrides", "overridden by", DISPATCH)
register_relation("references", "referenced by")
register_relation("reads", "read by")
register_relation("writes", "written by")
