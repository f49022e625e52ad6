"""`graphify watch`."""

import argparse
import signal
import threading
import time
from types import FrameType

from graphify.cli import output
from graphify.cli.handed_over import CommandRunner
from graphify.cli.options import positive, whole_number
from graphify.cli.rebuild import summary_json, work_done
from graphify.model.printing import counted
from graphify.model.records import Summary
from graphify.sources.root import find_root
from graphify.triggers.watch.upgrade import Upgraded, restart
from graphify.triggers.watch.watcher import Listener, Options, Watcher

_PATHS_SHOWN = 3
_milliseconds = whole_number("a whole number of milliseconds from 0 to 60000", most=60_000)


def configure(parser: argparse.ArgumentParser) -> None:
    defaults = Options()
    poll = "look for changes at intervals, for file systems that send no events"
    parser.add_argument("--poll", action="store_true", help=poll)
    parser.add_argument(
        "--debounce",
        type=_milliseconds,
        default=defaults.debounce * 1000,
        metavar="MS",
        help="how long changes must pause before an update (default: %(default)g ms)",
    )
    parser.add_argument(
        "--lock-timeout",
        type=positive,
        default=defaults.lock_timeout,
        metavar="SECONDS",
        help="how long to wait for another run before saying so (default: %(default)g)",
    )


def run(arguments: argparse.Namespace) -> int:
    options = Options(arguments.poll, arguments.debounce / 1000, arguments.lock_timeout)
    listener = Listener(_show_json if arguments.json else _show, output.tell, CommandRunner())
    threading.excepthook = lambda failure: output.tell(f"a thread failed: {failure.exc_value!r}")
    signals = _StopSignals()
    watcher = Watcher(find_root(arguments.root), options, listener)
    as_asked = True
    try:
        with signals:
            watcher.run()
    except KeyboardInterrupt:
        pass
    except Upgraded:
        output.tell("graphify was upgraded; starting again")
    except Exception as error:
        as_asked = isinstance(error, BrokenPipeError)
        raise
    finally:
        watcher.close(as_asked=as_asked)
    if not signals.received:
        restart()
    output.tell("stopped")
    return 0


class _StopSignals:
    """Turns the first stop signal inside the `with` into a `KeyboardInterrupt`, even during a long build.

    Any other is only noted, so that it cannot interrupt the clean-up.
    """

    def __init__(self) -> None:
        self.received = self._interrupts = False
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            number = getattr(signal, name, None)
            # `nohup` must keep its meaning.
            if number and not (name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):
                signal.signal(number, self._handle)

    def _handle(self, number: int, frame: FrameType | None) -> None:
        self.received = True
        if self._interrupts:
            self._interrupts = False
            raise KeyboardInterrupt

    def __enter__(self) -> None:
        self._interrupts = True
        if self.received:
            self._handle(signal.SIGINT, None)

    def __exit__(self, *failure: object) -> None:
        self._interrupts = False


def _show_json(summary: Summary) -> None:
    output.show_json({"time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), **summary_json(summary)})
    output.flush()


def _show(summary: Summary) -> None:
    size = f"{counted(summary.nodes, 'node')}, {counted(summary.edges, 'edge')}"
    line = f"{_headline(summary)} in {summary.seconds * 1000:,.0f} ms ({work_done(summary)}; {size})"
    output.show(f"{time.strftime('%H:%M:%S')} {line}{_problems(summary)}")
    output.flush()


def _headline(summary: Summary) -> str:
    if summary.full:
        return f"built {counted(summary.files, 'file')}"
    if summary.changed:
        more = len(summary.changed) - _PATHS_SHOWN
        return f"updated {', '.join(summary.changed[:_PATHS_SHOWN])}" + (f" and {more:,} more" * (more > 0))
    if summary.relinked:
        return "updated links"
    return f"up to date at {summary.git_head[:12]}" if summary.git_head else "up to date"


def _problems(summary: Summary) -> str:
    changed = set(summary.changed)
    new = [problem for problem in summary.problems if problem.path in changed]
    if len(new) == 1:
        return f"; {new[0].status}: {new[0].path}: {new[0].reason}"
    return f"; {len(new):,} skipped or only partly parsed, see `graphify status`" if new else ""
