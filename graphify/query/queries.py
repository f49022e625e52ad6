"""The queries, as the Python API has them."""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from graphify.engine.live import Request
from graphify.model.errors import GraphifyError
from graphify.query import calls, explanation
from graphify.query.changes import changes_of
from graphify.query.current import stale_warning, stored_graph
from graphify.query.definitions import Definitions, definitions
from graphify.query.find import Found, find
from graphify.query.folders import resolve_with_folders
from graphify.query.graph import Graph
from graphify.query.impact import Impact, impact
from graphify.query.refresher import Refresher
from graphify.query.routes import Routes, routes
from graphify.query.search.context import DEFAULT_BUDGET, Context, context
from graphify.query.selection.select import Selection, select
from graphify.query.shortest_path import Route, path_between
from graphify.sources.root import find_root


class Queries:
    """Asks the graph of a root, as the commands of the same names do.

    Each method first brings the graph up to date. Without `refresh` it does not, and warns if the graph
    is stale. A name that matches several nodes raises `AmbiguousName`, and one that matches none raises
    `NoMatch`; both have the ids that may have been meant as `candidates`.

    An answer has the fields of its command's `--json`. Read them by name: later releases may add some.
    Its `blind_spots` count what may use a node with no edge to it, and with `possible` they list the places.
    Tests come last in a list, and `tests=False` leaves them out. `code` adds the text of each site's line.
    """

    def __init__(self, root: str | os.PathLike[str] | None = None, *, refresh: bool = True) -> None:
        self._refresher = Refresher(find_root(root), Request("api", needs_export=False))
        self._refresh = refresh
        self._refresh_lock = threading.Lock()

    def find(
        self, text: str, *, kind: str | None = None, limit: int | None = None, tests: bool = True
    ) -> Found:
        """Returns the nodes whose names match, best first."""
        with self._graph(limit=limit) as graph:
            return find(graph, text, kind, limit, tests)

    def show(self, *names: str, full: bool = False) -> Definitions:
        """Returns the source of definitions. A file or a large class gives its outline, unless `full`."""
        with self._graph() as graph:
            return definitions(graph, names, full)

    def explain(self, name: str, *, possible: bool = False, tests: bool = True) -> explanation.Explanation:
        """Returns a node with its edges by relation, or why a file is not in the graph."""
        with self._graph() as graph:
            return explanation.explain(graph, name, possible, tests)

    def routes(self, text: str = "", *, tests: bool = True) -> Routes:
        """Returns all routes, or those that a URL fits or whose path, name or handler has the text."""
        with self._graph() as graph:
            return routes(graph, text, tests)

    def callers(
        self, name: str, *, depth: int = 1, possible: bool = False, tests: bool = True, code: bool = False
    ) -> calls.Calls:
        """Returns the calls of a node. `possible` also lists the places that may call it with no edge."""
        with self._graph(depth=depth) as graph:
            return calls.callers(graph, resolve_with_folders(graph, name), depth, possible, tests, code)

    def callees(
        self, name: str, *, depth: int = 1, possible: bool = False, tests: bool = True, code: bool = False
    ) -> calls.Calls:
        """Returns the calls that a node makes. `possible` also lists the unresolved ones."""
        with self._graph(depth=depth) as graph:
            return calls.callees(graph, resolve_with_folders(graph, name), depth, possible, tests, code)

    def path(self, source: str, target: str, *, code: bool = False) -> Route:
        """Returns a chain of edges, by calls where it can. Raises `NoMatch` if there is none either way."""
        with self._graph() as graph:
            return path_between(graph, source, target, code)

    def affected(
        self,
        *names: str,
        since: str | None = None,
        depth: int | None = None,
        possible: bool = False,
        tests: bool = True,
        code: bool = False,
    ) -> Impact:
        """Returns what depends on the names, or on what differs from the revision `since`."""
        with self._graph(depth=depth) as graph:
            found = impact(graph, changes_of(graph, names, since), depth, possible, tests, code)
            return found.with_whole_chains()

    def affected_tests(
        self, *names: str, since: str | None = None, depth: int | None = None, narrow: bool = False
    ) -> Selection:
        """Returns the test files that can reach the change, or with `narrow` the single tests that do."""
        with self._graph(depth=depth) as graph:
            return select(graph, changes_of(graph, names, since), narrow, depth)

    def query(self, words: str, *, budget: int = DEFAULT_BUDGET) -> Context:
        """Returns the part of the graph most relevant to the words, in about `budget` tokens of text."""
        with self._graph(budget=budget) as graph:
            return context(graph, words, budget)

    @contextmanager
    def _graph(self, **numbers: int | None) -> Iterator[Graph]:
        for name, number in numbers.items():
            if number is not None and number < 1:
                raise GraphifyError(f"{name} must be a whole number above 0, not {number!r}")
        with self._refresh_lock:
            if self._refresh and not self._refresher.is_certain():
                self._refresher.refresh(_warn)
        with stored_graph(root := self._refresher.root) as graph:
            if not self._refresh and (warning := stale_warning(root, graph.store)):
                _warn(warning)
            yield graph


def _warn(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=2)
