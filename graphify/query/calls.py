"""Finds the callers and the callees of a node."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from graphify.model import ids
from graphify.model.graph import Edge, Node
from graphify.model.ids import short_name
from graphify.model.printing import counted
from graphify.model.vocabulary import CALL_TARGETS, CALLS, DISPATCH, OVERRIDABLE, SUBTYPING
from graphify.query.blind_spots import BlindSpots, blind_spots_text, if_unused, what_is_missing
from graphify.query.graph import Graph
from graphify.query.layout import Layout
from graphify.registry.conventions import conventions_of


class Call(NamedTuple):
    """An edge on the way to or from the node that was asked about."""

    source: str
    target: str
    relation: str
    confidence: str
    file: str
    lines: tuple[int, ...]
    # 1 for a direct call.
    depth: int
    # The base or interface method that the call names, where it reaches `target` only by dispatch.
    through: str | None


class PossibleCall(NamedTuple):
    """A call that is not resolved."""

    source: str
    name: str
    file: str
    line: int


class Calls(NamedTuple):
    """The answer to `callers` or `callees`."""

    node: Node
    # Nearest first.
    calls: list[Call]
    # For callers, how many unresolved calls have the node's name. For callees, how many it makes.
    unresolved: int
    # The unresolved calls themselves, if they were asked for.
    possible: list[PossibleCall]
    # For callers, the edges that use the node without calling it, such as passing it as a value.
    # For callees, where there are none, the edges by which it uses something without calling it.
    references: int = 0
    # For callers. None if they were not searched for, since a caller shows that the node is in use.
    blind_spots: BlindSpots | None = None
    # Why the list may say less than was meant, one line each.
    notes: tuple[str, ...] = ()


def _call(edge: Edge, depth: int, through: str | None = None) -> Call:
    return Call(
        edge.source, edge.target, edge.relation, edge.confidence, edge.file, edge.lines, depth, through
    )


def callers(graph: Graph, node: Node, depth: int = 1, possible: bool = False) -> Calls:
    """Returns the calls of a node. For what cannot be called, such as a file, it returns all references."""
    direct = [edge for edge in graph.incoming([node.id]) if edge.relation != "contains"]
    references = 0
    if node.kind in CALL_TARGETS:
        # A property, or a function that `map` is given, is named and called on the same line.
        called = {(edge.source, line) for edge in direct if edge.relation in CALLS for line in edge.lines}
        named = (edge for edge in direct if edge.relation == "references")
        references = sum(any((edge.source, line) not in called for line in edge.lines) for edge in named)
        direct = [edge for edge in direct if edge.relation in CALLS]

    def step(frontier: list[str], level: int) -> Iterator[Call]:
        yield from (_call(edge, level) for edge in (graph.incoming(frontier, CALLS) if level > 1 else direct))
        for method, edge in dispatched(graph, frontier, CALLS):
            yield _call(edge._replace(target=method), level, edge.target)

    name = node.label.rpartition(".")[2] if node.kind == "external" else node.label
    files = graph.index.unresolved(name)
    sites = (
        [site for path in files for site in unresolved_in(graph, path) if site.name == name]
        if possible
        else []
    )
    calls = _breadth_first(node, depth, step, lambda call: call.source)
    uses = (Edge(*call[:6]) for call in calls if call.depth == 1)
    spots = if_unused(graph, node, uses, possible)
    notes = () if calls else tuple(_uses_of_members(graph, node))
    return Calls(node, calls, sum(files.values()), sites, references, spots, notes)


def _uses_of_members(graph: Graph, node: Node) -> Iterator[str]:
    """Says so if what has no caller itself, such as a file or a base class, is in use all the same."""
    inside = {node.id, *(edge.target for edge in graph.members(node.id))}
    uses = [
        edge for edge in graph.incoming(inside) if edge.source not in inside and edge.relation != "contains"
    ]
    if count := sum(edge.target != node.id for edge in uses):
        yield f"{counted(count, 'reference')} to what it holds; affected lists them"
    if count := sum(edge.target == node.id and edge.relation in SUBTYPING for edge in uses):
        yield f"{counted(count, 'subtype')}; explain lists them"


def callees(graph: Graph, node: Node, depth: int = 1, possible: bool = False) -> Calls:
    """Returns the calls that a node makes, and with a greater `depth` those that its callees make."""

    def step(frontier: list[str], level: int) -> Iterator[Call]:
        edges = (edge for source in frontier for edge in graph.outgoing(source, CALLS))
        return (_call(edge, level) for edge in edges)

    sites = [site for site in unresolved_in(graph, ids.path_of(node.id)) if site.source == node.id]
    calls = _breadth_first(node, depth, step, lambda call: call.target)
    references = 0 if calls else len(graph.outgoing(node.id, ("references",)))
    notes = tuple(_calls_left_out(graph, node, bool(calls)))
    return Calls(node, calls, len(sites), sites * possible, references, notes=notes)


def _calls_left_out(graph: Graph, node: Node, has_calls: bool) -> Iterator[str]:
    """Says so if the node's code was not all read or, where it has no calls, if those are elsewhere."""
    if node.kind == "external":
        yield "its code is outside the project, and was not read"
    elif missing := what_is_missing(graph, node):
        yield missing
    if has_calls:
        return
    inside = {edge.target for edge in graph.members(node.id)}
    sites = graph.store.call_sites(ids.path_of(node.id)) if inside else []
    if count := sum(site.source in inside for site in sites):
        yield f"{counted(count, 'call')} in what it holds; ask about those definitions"
    if is_dispatched(node) and (count := len(graph.incoming([node.id], DISPATCH))):
        yield f"a call of it may run {counted(count, 'override')}; explain lists them"


def dispatched(
    graph: Graph, node_ids: Iterable[str], relations: Collection[str]
) -> Iterator[tuple[str, Edge]]:
    """Finds the uses of the methods that these nodes override, since a run may reach the override instead.

    Yields the override's id, and the edge that ends at the base method.
    """
    overriders: dict[str, list[str]] = {}
    for node_id in node_ids:
        bases = graph.ancestors(node_id, DISPATCH)
        if bases and is_dispatched(graph.node(node_id)):
            for base in bases:
                overriders.setdefault(base, []).append(node_id)
    for edge in graph.incoming(overriders, relations) if overriders else ():
        # An override that calls its base mostly does so through `super`, which is no dispatch.
        if edge.target not in graph.ancestors(edge.source, DISPATCH):
            yield from ((method, edge) for method in overriders[edge.target])
        elif lines := _virtual_lines(graph, edge):
            yield from ((method, edge._replace(lines=lines)) for method in overriders[edge.target])


def _virtual_lines(graph: Graph, edge: Edge) -> tuple[int, ...]:
    """Returns the lines of an edge that call another object's method, as a tree's node does a child's."""
    sites = (site for site in graph.store.call_sites(ids.path_of(edge.source)) if site.is_virtual)
    virtual = {site.line for site in sites if site.source == edge.source and edge.target in site.targets}
    return tuple(line for line in edge.lines if line in virtual)


def is_dispatched(node: Node | None) -> bool:
    """Tells whether a use of what the node overrides may reach the node instead."""
    if node is None or node.kind not in OVERRIDABLE:
        return False
    return node.label not in conventions_of(node.file, node.language).constructors


def _breadth_first(
    node: Node, depth: int, step: Callable[[list[str], int], Iterable[Call]], far_end: Callable[[Call], str]
) -> list[Call]:
    """Collects calls level by level. `step` gives a level's calls, and `far_end` says where each leads."""
    found: list[Call] = []
    frontier, seen = [node.id], {node.id}
    for level in range(1, depth + 1):
        calls = sorted(step(frontier, level), key=lambda call: (bool(call.through), call.file, call.lines))
        found += calls
        frontier = [end for end in dict.fromkeys(map(far_end, calls)) if end not in seen]
        seen.update(frontier)
        if not frontier:
            break
    return found


def unresolved_in(graph: Graph, path: str) -> list[PossibleCall]:
    """Returns the unresolved calls in a file, by line."""
    calls = graph.store.call_sites(path) if graph.index.unresolved_in(path) else []
    shown = ids.source_file(path)
    sites = (PossibleCall(call.source, call.name, shown, call.line) for call in calls if not call.targets)
    return sorted(sites, key=lambda site: site.line)


def callers_text(found: Calls, layout: Layout) -> Iterator[str]:
    def describe(call: Call) -> str:
        plain = call.depth == 1 and call.relation == "calls"
        verb = "" if plain else f" {call.relation} {short_name(call.target)}"
        return (
            short_name(call.source)
            + verb
            + (f" (through {short_name(call.through)})" if call.through else "")
        )

    noun = "broken reference" if found.node.kind == "placeholder" else "caller"
    yield from _site_lines(found, noun, describe, layout)
    if found.blind_spots and found.blind_spots.counts:
        yield from blind_spots_text(found.blind_spots, layout)
    else:
        yield from _unresolved_lines(found, " of this name", lambda site: short_name(site.source), layout)


def callees_text(found: Calls, layout: Layout) -> Iterator[str]:
    def describe(call: Call) -> str:
        return f"{short_name(call.source)} calls " * (call.depth > 1) + call.target

    yield from _site_lines(found, "callee", describe, layout)
    yield from _unresolved_lines(found, "", lambda site: site.name, layout)


def _site_lines(found: Calls, noun: str, describe: Callable[[Call], str], layout: Layout) -> Iterator[str]:
    sites = [(call, line) for call in found.calls for line in call.lines]
    sites.sort(key=lambda site: (site[0].depth, bool(site[0].through), site[0].file, site[1]))
    ends = {call.target if noun == "callee" else call.source for call in found.calls}

    def row(site: tuple[Call, int]) -> str:
        call, line = site
        return f"{layout.place(call.file, line)}: {describe(call)}" + f" (depth {call.depth})" * (
            call.depth > 1
        )

    yield (
        f"{layout.node(found.node)} has {counted(len(ends), noun)}"
        + f" at {counted(len(sites), 'site')}" * bool(sites)
    )
    yield from layout.cut(sites, row, "  ")
    if found.references:
        yield f"{counted(found.references, 'other reference')}, not calls; explain lists them"
    yield from found.notes


def _unresolved_lines(
    found: Calls, which: str, describe: Callable[[PossibleCall], str], layout: Layout
) -> Iterator[str]:
    if found.unresolved:
        ending = ":" if found.possible else f"; {layout.option('possible')} lists them"
        yield counted(found.unresolved, "unresolved call") + which + ending
        yield from layout.cut(
            found.possible, lambda s: f"{layout.place(s.file, s.line)}: {describe(s)}", "  "
        )
