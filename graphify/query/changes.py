"""Where a question about impact starts: the names that were given, or what changed since a revision."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from graphify.model import ids
from graphify.model.errors import GraphifyError, NoMatch
from graphify.model.graph import Edge, Node
from graphify.model.vocabulary import DISPATCH
from graphify.query.folders import FOLDER, paths_in, resolve_with_folders
from graphify.query.graph import Graph
from graphify.query.names import visible_paths
from graphify.registry.formats import format_of
from graphify.registry.loading import read_text
from graphify.sources.checked_out import edited_paths
from graphify.sources.committed_file import committed_file
from graphify.sources.ignore import IGNORE_FILE, IgnoreRules
from graphify.sources.listing import Folder
from graphify.sources.root import Root, find_root


class Touched(NamedTuple):
    """A node from which a question about impact starts."""

    id: str
    # A `relinked` node has the same text as before, but its references end elsewhere.
    change: Literal["named", "added", "changed", "removed", "relinked"]


class ChangeSet(NamedTuple):
    touched: list[Touched]
    # The files whose bytes changed, or that were named whole. They need not have nodes.
    files: list[str]
    # The edges that ended at what was removed, from nodes that are still there.
    broken_edges: list[Edge]
    # The commit that was compared with, if any.
    base: str | None = None
    # The tracked files whose bytes changed, and that a `.graphifyignore` leaves out.
    ignored: tuple[str, ...] = ()

    @property
    def paths(self) -> list[str]:
        """Returns the changed files, and those in which a node is touched."""
        return sorted({*self.files, *(ids.path_of(each.id) for each in self.touched)} - {""})


def changes_of(graph: Graph, names: Iterable[str], since: str | None) -> ChangeSet:
    """Returns the named nodes and files, together with what changed since a revision."""
    if not (names := list(names)) and since is None:
        raise GraphifyError("give a name, or a revision to compare with")
    given = named(graph, names)
    if since is None:
        return given
    found = changed_since(graph, find_root(graph.root), since)
    return found._replace(touched=given.touched + found.touched, files=sorted({*given.files, *found.files}))


def named(graph: Graph, names: Iterable[str]) -> ChangeSet:
    """Returns the nodes with these names. A name with no node may still be that of a visible file."""
    touched, files = [], []
    for name in names:
        try:
            node = resolve_with_folders(graph, name, over_module=True)
        except NoMatch:
            if not (found := visible_paths(graph, name)):
                raise
            files += found
        else:
            whole = all_of(graph, node)
            touched += whole.touched
            files += whole.files
    return ChangeSet(list(dict.fromkeys(touched)), files, [])


def all_of(graph: Graph, node: Node) -> ChangeSet:
    """Returns a change to one node, or to every file in a folder."""
    if node.kind != FOLDER:
        return ChangeSet([Touched(node.id, "named")], [], [])
    nodes = {path: graph.node(ids.file_id(path)) for path in paths_in(graph, node)}
    touched = [Touched(file.id, "named") for file in nodes.values() if file]
    return ChangeSet(touched, [path for path, file in nodes.items() if not file], [])


def changed_since(graph: Graph, root: Root, revision: str) -> ChangeSet:
    """Compares the graph with that of a revision. `main...` is the commit at which HEAD left `main`."""
    from graphify.revisions import ranges
    from graphify.revisions.stores import Stores

    forked = revision.endswith(("...", "...HEAD"))
    commit = ranges.resolve_range(root, revision)[0] if forked else ranges.resolve(root, revision)
    with Stores(root) as stores:
        base = Graph(stores.of(commit, beside_working_tree=True))
        edited, rules = edited_paths(root, commit), IgnoreRules(IGNORE_FILE, Folder(root.path).read)
        ignored = set(filter(rules.ignores, edited.difference(graph.paths)))
        # A commit may have changed a file that a sparse checkout leaves out. It has no nodes, but it counts.
        files = (edited - ignored) & (stores.left_out | set(graph.paths))
        files -= _with_only_new_outputs(root, commit, files.intersection(base.paths))
        files |= set(base.paths) ^ set(graph.paths)
        differing = base.index.differing_files(graph.index)
        touched = [each for path in sorted(differing) for each in _compare(base, graph, path)]
        removed = [each.id for each in touched if each.change == "removed"]
        broken_edges = [
            e for e in base.incoming(removed) if e.relation != "contains" and graph.node(e.source)
        ]
        # With an override gone, calls to its base run other code.
        overridden = graph.nodes(edge.target for gone in removed for edge in base.outgoing(gone, DISPATCH))
    explained = {edge.source for edge in broken_edges}
    touched = [each for each in touched if not (each.change == "relinked" and each.id in explained)]
    known = {each.id for each in touched}
    touched += [
        Touched(n.id, "relinked") for n in sorted(set(overridden)) if n.kind == "method" and n.id not in known
    ]
    return ChangeSet(touched, sorted(files), broken_edges, commit, tuple(sorted(ignored - files)))


def _with_only_new_outputs(root: Root, commit: str, edited: set[str]) -> set[str]:
    """Returns the notebooks whose code is on disk as it is in the commit."""
    found, disk = set(), Folder(root.path)
    for path in edited:
        if (format := format_of(path)) and format.cells:
            old = read_text(format, committed_file(root.path, commit, path) or b"")
            if old and old == read_text(format, disk.read(path) or b""):
                found.add(path)
    return found


def _compare(base: Graph, current: Graph, path: str) -> Iterator[Touched]:
    """Yields the nodes of one file that were removed, added, changed or relinked."""
    old, new = _fingerprints(base, path), _fingerprints(current, path)
    relinked = {source for source, *_ in _references(base, path) ^ _references(current, path)}
    yield from (Touched(node_id, "removed") for node_id in old if node_id not in new)
    for node_id, fingerprint in new.items():
        if node_id not in old:
            yield Touched(node_id, "added")
        elif fingerprint != old[node_id]:
            yield Touched(node_id, "changed")
        elif node_id in relinked:
            yield Touched(node_id, "relinked")


def _fingerprints(graph: Graph, path: str) -> dict[str, tuple[str, str]]:
    return {node.id: (node.fingerprint, node.signature) for node in graph.nodes_in(path)}


def _references(graph: Graph, path: str) -> set[tuple[str, str, str]]:
    return {(e.source, e.target, e.relation) for e in graph.edges_in(path) if e.relation != "contains"}
