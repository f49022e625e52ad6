"""One background update. It is a process of its own, so that the worker can end it at the time limit."""

import math
import sys

from graphify.engine.live import Request, update_graph
from graphify.engine.pool import Pool
from graphify.model.errors import GraphifyError
from graphify.sources.root import find_root


def main(folder: str, hook: str) -> int:
    try:
        request = Request(hook, lock_timeout=math.inf, waiting=lambda: _print("waiting for another run"))
        summary = update_graph(find_root(folder), request, Pool("command"))
    except GraphifyError as error:
        _print(str(error))
        return error.exit_status
    for notice in summary.notices:
        _print(notice)
    counts = ("parsed", "cached", "relinked", "removed", "nodes", "edges")
    done = ", ".join(f"{name} {getattr(summary, name)}" for name in counts)
    problems = f"; skipped or partly parsed: {len(summary.problems)}" if summary.problems else ""
    _print(f"{done}, in {summary.seconds:.2f} s{problems}")
    return 0


def _print(line: str) -> None:
    sys.stdout.buffer.write(line.encode(errors="backslashreplace") + b"\n")
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
