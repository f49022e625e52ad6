"""Gives each tool a current graph, and bounds what it says."""

import subprocess
import threading
from collections.abc import Callable, Iterable

from mcp.server.mcpserver.exceptions import ToolError

from graphify.engine.digest import code_digest, installed_code_digest
from graphify.engine.launch import COMMAND_LINE, python_command
from graphify.engine.pool import Pool
from graphify.model.errors import AmbiguousName, GraphifyError
from graphify.model.printing import printable
from graphify.query.current import stored_graph
from graphify.query.freshness import Freshness
from graphify.query.graph import Graph
from graphify.query.layout import Layout
from graphify.sources.root import Root

MOST_CHARACTERS = 40_000

_LONGEST_LINE = 1000
_CANDIDATES = 30
_COMMAND_SECONDS = 600


class Answers:
    def __init__(self, root: Root, pool: Pool) -> None:
        self._freshness = Freshness(root, "serve", pool)
        # The SDK runs each call on a thread of its own.
        self._turn = threading.Lock()
        self._code = code_digest()

    def from_graph(self, limit: int | None, ask: Callable[[Graph, Layout], Iterable[str]]) -> str:
        layout = Layout(limit, command_line=False)
        try:
            with self._turn:
                warnings = self._refresh()
            with stored_graph(self._freshness.root) as graph:
                try:
                    return bounded([*warnings, *ask(graph, layout)])
                except AmbiguousName as error:
                    rows = layout._replace(rows=_CANDIDATES)
                    listed = rows.cut(graph.nodes(error.candidates), layout.identified)
                    raise ToolError(
                        bounded(["The name is ambiguous. Ask again with an id:", *listed])
                    ) from None
        except (GraphifyError, OSError) as error:
            raise ToolError(bounded([str(error)])) from None

    def _refresh(self) -> list[str]:
        warnings: list[str] = []
        if not self._freshness.is_certain():
            # Old code must not go on writing beside the new.
            if installed_code_digest() != self._code:
                raise GraphifyError("graphify has been upgraded since this server started; restart it")
            self._freshness.refresh(lambda warning: warnings.append(f"warning: {warning}"))
        return warnings

    def from_command(self, command: str, *arguments: str, limit: int | None = None) -> str:
        """For what holds whole graphs in memory: a process of its own gives that back when it ends."""
        words = [command, f"--root={self._freshness.root.path}", *arguments]
        try:
            done = subprocess.run(
                python_command(COMMAND_LINE, *words, utf8=True),
                cwd=self._freshness.root.path,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_COMMAND_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise ToolError(f"{command} did not finish within {_COMMAND_SECONDS} s") from None
        except (OSError, ValueError) as error:
            raise ToolError(bounded([f"cannot run {command}: {error}"])) from None
        told, lines = done.stderr.splitlines(), done.stdout.splitlines()
        text = bounded([*told, *Layout(limit, command_line=False).cut(lines[:-1], str)])
        # The last line may be a verdict, so it is never cut.
        text = f"{text}\n{bounded(lines[-1:])}".strip()
        # 1 is a check that found something, which is an answer.
        if done.returncode not in (0, 1) or not lines:
            raise ToolError(text)
        return text


def bounded(lines: list[str]) -> str:
    kept: list[str] = []
    room = MOST_CHARACTERS - _LONGEST_LINE - 100
    for line in map(printable, lines):
        shown = line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}..."
        if (room := room - len(shown) - 1) < 0:
            kept.append(f"and {len(lines) - len(kept):,} more lines; ask more narrowly")
            break
        kept.append(shown)
    return "\n".join(kept)
