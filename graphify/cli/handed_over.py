"""Runs inside the watcher a command that another process has handed over, and records what it prints."""

import argparse
import io
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from importlib import import_module
from itertools import groupby

from graphify.cli import rebuild
from graphify.cli.commands import parse, report
from graphify.cli.main import QUERIES, UPDATES
from graphify.engine import debug
from graphify.engine.live import Request
from graphify.model.errors import GraphifyError
from graphify.model.records import Summary
from graphify.query.current import current_folder
from graphify.query.graph import Graph
from graphify.registry.plugins.active import using
from graphify.sources.root import find_root
from graphify.store.database import Store, damage_reported
from graphify.store.index import Index
from graphify.triggers.watch.calls import Call
from graphify.triggers.watch.client import Answer
from graphify.triggers.watch.remembered import RememberedStore
from graphify.triggers.watch.watcher import Watcher
from graphify.unseen.share_read import ShareRead, share_read_of

# With any of these, a command asks for more than a current graph. `--since` builds that of a commit.
_OWN_WORK = ("debug", "no_cache", "no_refresh", "since")


class _Recorder(io.TextIOBase):
    """A stream that adds what is written to a list, beside a descriptor."""

    encoding = "utf-8"

    def __init__(self, descriptor: int, pieces: list[tuple[int, str]]) -> None:
        self._descriptor, self._pieces = descriptor, pieces

    def write(self, text: str) -> int:
        self._pieces.append((self._descriptor, text))
        return len(text)


class CommandRunner:
    """Answers calls. What costs a pass over all files is kept while the store stays the same."""

    def __init__(self) -> None:
        self._stored: RememberedStore | None = None
        self._share_read: ShareRead | None = None
        self._index: Index | None = None

    def __call__(self, watcher: Watcher, call: Call) -> Answer | None:
        """Returns None for anything out of the ordinary, which the caller then meets and reports itself."""
        started = time.monotonic()
        try:
            with chdir(call.folder), redirect_stdout(io.StringIO()):
                arguments = parse(call.words)
                request = _request(watcher, arguments, call.trigger)
        except (GraphifyError, OSError, SystemExit):
            return None
        if request is None or (summary := watcher.catch_up(request)) is None:
            return None
        if watcher.stored is not self._stored:
            self._stored, self._share_read, self._index = watcher.stored, None, None
        summary = summary._replace(seconds=round(time.monotonic() - started, 3))
        pieces: list[tuple[int, str]] = []
        try:
            with (
                chdir(call.folder),
                using(watcher.plugins),
                redirect_stdout(_Recorder(1, pieces)),
                redirect_stderr(_Recorder(2, pieces)),
            ):
                status = self._run(watcher, arguments, summary)
        except Exception as error:  # noqa: BLE001
            debug.describe_failure("the watcher", f"running {arguments.command}", error)
            return None
        runs = groupby(pieces, lambda piece: piece[0])
        return status, [(descriptor, "".join(text for _, text in run)) for descriptor, run in runs]

    def _run(self, watcher: Watcher, arguments: argparse.Namespace, summary: Summary) -> int:
        assert self._stored
        rebuild.tell_notices(summary)
        if arguments.command in UPDATES:
            self._share_read = self._share_read or share_read_of(self._stored.files, summary.problems)
            return rebuild.show_build(arguments, summary, self._share_read, "watcher")
        with damage_reported(), Store.read(watcher.root.output) as store:
            graph = arguments.watchers_graph = Graph(store, watcher.root.path, current_folder(watcher.root))
            if store.state() == self._stored.state:
                self._index = graph.index.continuing(self._index)
            try:
                status: int = import_module(f"graphify.cli.{arguments.command}").run(arguments)
            except GraphifyError as error:
                return report(error)
        return status


def _request(watcher: Watcher, arguments: argparse.Namespace, trigger: str) -> Request | None:
    """Returns the update that a command needs first, or None if the command is not for this watcher."""
    given = vars(arguments)
    is_update = arguments.command in UPDATES and arguments.changed
    if not (is_update or arguments.command in QUERIES) or any(map(given.get, _OWN_WORK)):
        return None
    if find_root(arguments.root) != watcher.root:
        return None
    return (
        Request(trigger or "cli", rebuild.named_paths(watcher.root, arguments))
        if is_update
        else Request("query")
    )
