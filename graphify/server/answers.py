"""Gives each tool a current graph, and bounds what it says."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from mcp.server.mcpserver.exceptions import ToolError

from graphify.engine.launch import COMMAND_LINE, python_command
from graphify.model.errors import AmbiguousName, GraphifyError
from graphify.model.printing import printable
from graphify.query.current import stored_graph
from graphify.query.folders import candidates_of
from graphify.query.graph import Graph
from graphify.query.layout import Layout
from graphify.server.keeper import GraphKeeper
from graphify.sources.process import run_process

T = TypeVar("T")

MOST_CHARACTERS = 40_000

_LONGEST_LINE = 1000
_CANDIDATES = 30
_STEPS_BETWEEN_CHECKS = 1000
_COMMAND_TIMEOUT_SECONDS = 600


class Question:
    """One call of a tool. It runs on a thread of its own, while the server watches it and may cancel it."""

    def __init__(self, keeper: GraphKeeper) -> None:
        self.keeper = keeper
        self.cancelled = threading.Event()
        self.awaits_graph = False

    def from_graph(
        self,
        ask: Callable[[Graph], T],
        text: Callable[[T, Layout], Iterable[str]],
        limit: int | None = None,
        whole_lines: bool = False,
    ) -> str:
        """Returns the text of what `ask` finds in the current graph, after any warnings."""
        try:
            with self._awaiting_graph():
                warnings = self.keeper.make_current(self.cancelled)
            with stored_graph(self.keeper.root) as graph:
                layout = Layout(limit, command_line=False, cells=graph.cells)
                # Once the question is cancelled, its next read of the store fails, and so ends it.
                graph.store.connection.set_progress_handler(self.cancelled.is_set, _STEPS_BETWEEN_CHECKS)
                try:
                    return bounded([*warnings, *text(ask(graph), layout)], whole_lines)
                except AmbiguousName as error:
                    rows = layout._replace(rows=_CANDIDATES)
                    listed = rows.cut(candidates_of(graph, error), layout.node_with_id)
                    raise ToolError(
                        bounded(["The name is ambiguous. Ask again with an id:", *listed])
                    ) from None
        except (GraphifyError, OSError) as error:
            raise ToolError(bounded([str(error)])) from None

    @contextmanager
    def with_text_index(self, graph: Graph) -> Iterator[None]:
        """Makes a search count as a build, since the first one makes the index: it is never interrupted."""
        graph.store.connection.set_progress_handler(None, 0)
        with self._awaiting_graph(), self.keeper.indexing(self.cancelled):
            yield

    @contextmanager
    def _awaiting_graph(self) -> Iterator[None]:
        self.awaits_graph = True
        try:
            yield
        finally:
            self.awaits_graph = False

    def from_command(self, command: str, *arguments: str, limit: int | None = None) -> str:
        """Returns what a graphify command prints. Its own process gives back the memory of whole graphs."""
        root = self.keeper.root.path
        words = python_command(COMMAND_LINE, command, f"--root={root}", *arguments, utf8=True)
        try:
            outcome = run_process(words, _COMMAND_TIMEOUT_SECONDS, folder=root, stop=self.cancelled)
        except (OSError, ValueError) as error:
            raise ToolError(bounded([f"cannot run {command}: {error}"])) from None
        if outcome.status is None:
            raise ToolError(f"{command} did not finish within {_COMMAND_TIMEOUT_SECONDS} s")
        lines = outcome.stdout.decode(errors="replace").splitlines()
        text = bounded(
            [*outcome.stderr.splitlines(), *Layout(limit, command_line=False).cut(lines[:-1], str)]
        )
        # The last line may be a verdict, so it is never cut.
        text = f"{text}\n{bounded(lines[-1:])}".strip()
        # Status 1 means that a check found something, which is an answer and no error.
        if outcome.status not in (0, 1) or not lines:
            raise ToolError(text)
        return text


def bounded(lines: list[str], whole_lines: bool = False) -> str:
    """Joins lines into an answer, and cuts what would not fit in `MOST_CHARACTERS`.

    A long line is shortened, unless it must be whole, as a command must.
    """
    kept: list[str] = []
    room = MOST_CHARACTERS - _LONGEST_LINE - 100
    for line in map(printable, lines):
        shown = line if whole_lines or len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}..."
        if (room := room - len(shown) - 1) < 0:
            kept.append(f"and {len(lines) - len(kept):,} more lines; ask more narrowly")
            break
        kept.append(shown)
    return "\n".join(kept)
