"""One background update. It is a process of its own, so that the worker can end it at the time limit."""

import json
import math
import sys
from typing import Any

from graphify.model.errors import GraphifyError
from graphify.triggers.watch.client import ask_watcher


def main(folder: str, hook: str) -> int:
    try:
        summary = _through_watcher(folder, hook) or _here(folder, hook)
    except GraphifyError as error:
        _print(str(error))
        return error.exit_status
    for notice in summary["notices"]:
        _print(notice)
    counts = ("parsed", "cached", "relinked", "removed", "nodes", "edges")
    done = ", ".join(f"{name} {summary[name]}" for name in counts)
    problems = f"; skipped or partly parsed: {len(summary['problems'])}" if summary["problems"] else ""
    _print(f"{done}, in {summary['seconds']:.2f} s{problems}")
    return 0


def _through_watcher(folder: str, hook: str) -> dict[str, Any] | None:
    answer = ask_watcher(["update", "--json", "--root", folder], hook)
    return json.loads(dict(answer[1])[1]) if answer else None


def _here(folder: str, hook: str) -> dict[str, Any]:
    from graphify.engine.live import Request, update_graph
    from graphify.engine.pool import Pool
    from graphify.sources.root import find_root

    request = Request(hook, lock_timeout=math.inf, waiting=lambda: _print("waiting for another run"))
    return update_graph(find_root(folder), request, Pool("command"))._asdict()


def _print(line: str) -> None:
    sys.stdout.buffer.write(line.encode(errors="backslashreplace") + b"\n")
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
