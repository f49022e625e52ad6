"""Decides, for each changed node and for what newly leads to it, whether a recording can answer for it."""

import re
from typing import NamedTuple

from graphify.model import ids
from graphify.model.bodies import Bodies
from graphify.model.graph import Node
from graphify.model.vocabulary import CALLABLES, DISPATCH
from graphify.query.changes import ChangeSet, Touched
from graphify.query.graph import Graph
from graphify.query.recordings.drift import Drift
from graphify.query.recordings.recording import Recording
from graphify.query.selection.suite import Suite
from graphify.registry.bodies import bodies_of
from graphify.registry.conventions import conventions_of
from graphify.sources.committed_file import committed_file
from graphify.sources.listing import Folder

_ON_IMPORT = "it runs on import, so a trace does not show which tests depend on it"


class Doubt(NamedTuple):
    """A node for which neither the recording nor the graph can name the tests."""

    id: str
    reason: str


class Verdict(NamedTuple):
    # The changed functions for which the recording answers.
    functions: list[str]
    # Each starts at a function whose recorded tests are to be run, and ends at what was changed.
    chains: list[tuple[str, ...]]
    # The definitions in test files that newly lead to the change. The graph knows their tests.
    in_tests: list[str]
    doubts: list[Doubt]


def judge(graph: Graph, suite: Suite, recording: Recording, drift: Drift, changes: ChangeSet) -> Verdict:
    judging = _Judging(graph, recording, drift, changes.base)
    users = [Touched(edge.source, "relinked") for edge in changes.broken_edges]
    members = [e.target for each in changes.touched if each.change == "named" for e in graph.members(each.id)]
    nested = [Touched(node.id, "named") for node in graph.nodes(members) if node.kind in CALLABLES]
    verdict = Verdict([], [], [], [])
    for touched in dict.fromkeys((*changes.touched, *users)):
        if reason := judging.doubt_of_change(touched):
            verdict.doubts.append(Doubt(touched.id, reason))
        elif ids.is_file_id(touched.id):
            # Any test that loads the file shows a broken import, and the names' users are touched themselves.
            verdict.chains.append((judging.least_run(touched.id), touched.id))
        else:
            verdict.functions.append(touched.id)
    doubted = tuple(doubt.id for doubt in verdict.doubts)
    verdict.functions.extend(each.id for each in nested if not each.id.startswith(doubted))
    verdict.chains.extend((each,) for each in verdict.functions)
    if not verdict.functions:
        return verdict

    # A function that is gone may have overridden or shadowed the changed one.
    labels = {node.label for node in graph.nodes(verdict.functions)}
    verdict.chains.extend((each,) for each in drift.gone(labels))
    for node, chain in drift.leading_to(verdict.functions):
        if ids.path_of(node.id) in suite.files:
            verdict.in_tests.append(node.id)
        elif reason := judging.doubt_of_lead(node):
            verdict.doubts.append(Doubt(node.id, f"it has changed since the recording, and {reason}"))
        else:
            is_new = node.id not in recording.symbols
            bases = graph.ancestors(node.id, DISPATCH) if is_new else []
            verdict.chains.extend([(node.id, *chain), *((base, node.id, *chain) for base in bases)])
    return verdict


class _Judging:
    """Finds reasons for doubt. Each method returns an empty string where there is none."""

    def __init__(self, graph: Graph, recording: Recording, drift: Drift, base: str | None) -> None:
        self._graph, self._recording, self._drift, self._base = graph, recording, drift, base
        self._records = graph.store.files()
        self._bodies: dict[tuple[str, str | None], Bodies | None] = {}

    def doubt_of_change(self, touched: Touched) -> str:
        node, path = self._graph.node(touched.id), ids.path_of(touched.id)
        if path not in self._records:
            return "its file is gone"
        if self._records[path].status != "parsed" or (now := self._parsed(path)) is None:
            return "its file could not be read whole"
        if not self._recording.covers(touched.id):
            return "its file did not run in the recording"
        before = now if touched.change == "named" else self._base and self._parsed(path, self._base)
        if not before:
            return "its file is new"
        if ids.is_file_id(touched.id):
            only_imports = touched.change == "changed" and before.top_level == now.top_level
            return "" if only_imports and self.least_run(touched.id) else _ON_IMPORT
        name = ids.short_name(touched.id)
        if name not in (now if node else before).heads():
            return _ON_IMPORT
        if now.heads().get(name, "") != before.heads().get(name, ""):
            return "its decorators, which run on import, may now treat it otherwise"
        if node is None:
            return self._doubt_of_recorded(touched.id)
        if any(
            each.path in self._drift.files
            for each in self._graph.unlinked.mentions(node.label)
            if each.place == "unread"
        ):
            return "a file that graphify does not read names it, and has changed since the recording"
        if node.id in self._recording.symbols:
            return self.doubt_of_lead(node)
        is_used = any(edge.relation != "contains" for edge in self._graph.incoming([node.id]))
        is_named = self._graph.index.unresolved(node.label) or any(self._graph.unlinked.mentions(node.label))
        if is_named or not (is_used or self._graph.ancestors(node.id, DISPATCH)):
            return "it is not in the recording, and may be called with no edge to it"
        return self.doubt_of_lead(node)

    def doubt_of_lead(self, node: Node) -> str:
        """Says why the tests that reach a node may be other than those of it and of its new callers."""
        symbol = self._recording.symbols.get(node.id)
        if symbol is None:
            if hidden := self._graph.hidden_callers.of(node):
                return f"the {hidden[0].kind} {hidden[0].name} may call it"
            if re.fullmatch(conventions_of(node.file, node.language).implicit_members, node.label):
                return "it may be called with no edge to it"
            return _ON_IMPORT if node.is_file else ""
        if node.kind not in CALLABLES:
            return _ON_IMPORT
        if self._drift.is_edited(node):
            now = self._parsed(ids.path_of(node.id))
            if now is None or now.heads().get(ids.short_name(node.id)) != symbol.head:
                return "its decorators or signature are not those that were recorded"
        return self._doubt_of_recorded(node.id)

    def least_run(self, file: str) -> str:
        """Returns the function of a file that the fewest tests ran, among those that some did."""
        nodes = self._graph.nodes_in(ids.path_of(file))
        counts = [(len(self._recording.tests_of(node.id)), node.id) for node in nodes]
        return min((each for each in counts if each[0]), default=(0, ""))[1]

    def _doubt_of_recorded(self, function: str) -> str:
        if not self._recording.covers(function):
            return "its file did not run in the recording"
        symbol = self._recording.symbols.get(function)
        return symbol.doubt if symbol else "it is not in the recording"

    def _parsed(self, path: str, commit: str | None = None) -> Bodies | None:
        """Returns the bodies in a file, as it is in a commit or on disk."""
        if (path, commit) not in self._bodies:
            root = self._graph.root
            data = committed_file(root, commit, path) if commit else Folder(root).read(path)
            self._bodies[path, commit] = bodies_of(path, data)
        return self._bodies[path, commit]
