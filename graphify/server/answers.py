"""Gives each tool a current graph, and bounds what it says."""

import threading
from collections.abc import Callable, Iterable
from typing import TypeVar

from mcp.server.mcpserver.exceptions import ToolError

from graphify.engine.freshness import RunningCode
from graphify.engine.launch import COMMAND_LINE, python_command
from graphify.engine.pool import Pool
from graphify.model.errors import AmbiguousName, GraphifyError
from graphify.model.printing import printable
from graphify.query.current import stored_graph
from graphify.query.graph import Graph
from graphify.query.layout import Layout
from graphify.query.refresher import Refresher
from graphify.sources.process import run_process
from graphify.sources.root import Root

T = TypeVar("T")

MOST_CHARACTERS = 40_000

_LONGEST_LINE = 1000
_CANDIDATES = 30
_COMMAND_TIMEOUT_SECONDS = 600


class Answers:
    """Runs the MCP tools' questions against one root."""

    def __init__(self, root: Root, pool: Pool) -> None:
        self._refresher = Refresher(root, "serve", pool)
        # The SDK runs each call on a thread of its own.
        self._refresh_lock = threading.Lock()
        self._code = RunningCode()

    def from_graph(
        self,
        ask: Callable[[Graph], T],
        text: Callable[[T, Layout], Iterable[str]],
        limit: int | None = None,
        whole_lines: bool = False,
    ) -> str:
        """Returns the text of what `ask` finds in the current graph, after any warnings."""
        layout = Layout(limit, command_line=False)
        try:
            with self._refresh_lock:
                warnings = self._refresh()
            with stored_graph(self._refresher.root) as graph:
                try:
                    return bounded([*warnings, *text(ask(graph), layout)], whole_lines)
                except AmbiguousName as error:
                    rows = layout._replace(rows=_CANDIDATES)
                    listed = rows.cut(graph.nodes(error.candidates), layout.node_with_id)
                    raise ToolError(
                        bounded(["The name is ambiguous. Ask again with an id:", *listed])
                    ) from None
        except (GraphifyError, OSError) as error:
            raise ToolError(bounded([str(error)])) from None

    def _refresh(self) -> list[str]:
        warnings: list[str] = []
        if not self._refresher.is_certain():
            if not self._code.is_installed():
                raise GraphifyError(
                    "graphify or a plug-in has been upgraded since this server started; restart it"
                )
            self._refresher.refresh(lambda warning: warnings.append(f"warning: {warning}"))
        return warnings

    def from_command(self, command: str, *arguments: str, limit: int | None = None) -> str:
        """Returns what a graphify command prints. Its own process gives back the memory of whole graphs."""
        root = self._refresher.root.path
        words = python_command(COMMAND_LINE, command, f"--root={root}", *arguments, utf8=True)
        try:
            outcome = run_process(words, _COMMAND_TIMEOUT_SECONDS, folder=root)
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
