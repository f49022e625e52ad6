"""Measures a first build of a large repository, and then an edit and `callers` beside a watcher. Needs Linux.

python -m tests.bench.large REPO [--edit FILE] [--function NAME]

It works in a clone among the temporary files. Memory is the proportional set size of all the build's
processes, which counts a shared page once. The watcher runs with `export = false`.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

from graphify.query.current import stored_graph
from graphify.sources.root import find_root
from tests.bench.measuring import add_function, clone, compile_byte_code, cost, typical_file
from tests.scenario import GRAPHIFY
from tests.watch.process import WatchProcess

TURNS = 5
# To read the sizes of a large process takes some milliseconds, during which it cannot map memory.
SAMPLE_SECONDS = 1


def proportional_bytes(pid):
    """Returns the proportional set size of a process and of all below it."""
    total = 0
    with suppress(OSError):  # It has just ended.
        rows = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        total += sum(int(row.split()[1]) * 1024 for row in rows if row.startswith("Pss:"))
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(map(proportional_bytes, children.read_text().split()))
    return total


def bytes_below(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def build(project):
    started, peak = time.monotonic(), 0
    with subprocess.Popen([*GRAPHIFY, "rebuild"], cwd=project.root) as process:
        while process.returncode is None:
            peak = max(peak, proportional_bytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(SAMPLE_SECONDS)
    if process.returncode:
        raise SystemExit("the build failed")
    print(f"build: {time.monotonic() - started:.0f} s, and at most {peak / 1e9:.2f} GB over all processes")
    sizes = {name: (project.output / name).stat().st_size for name in ("graph.db", "graph.json")}
    sizes["cache"] = bytes_below(Path(find_root(project.root).cache))
    print("on disk:", ", ".join(f"{name} {size / 1e9:.2f} GB" for name, size in sizes.items()))


def called_function(project, file):
    """Returns the name of a function that the file defines and calls, and that nothing else has."""
    with stored_graph(find_root(project.root)) as graph:
        edges = graph.edges_in(file.relative_to(project.root).as_posix())
        for node in graph.nodes(edge.target for edge in edges if edge.relation == "calls"):
            if node.kind == "function" and graph.labelled(node.label) == [node]:
                return node.label
    raise SystemExit(f"{file.name} calls no function with a name of its own; give one with --function")


def timed(project, *words):
    """Returns the seconds of a whole command, and whether the watcher ran it."""
    done = cost([*GRAPHIFY, *words, "--json"], project.root)
    return done.seconds, '"ran_in": "watcher"' in done.output


def beside_watcher(project, file, function):
    settings = project.root / "graphify.toml"
    settings.write_text("export = false\n" + (settings.read_text() if settings.exists() else ""))
    cost([*GRAPHIFY, "rebuild", "--changed"], project.root)
    times = {"edit": [], "callers after an edit": [], "callers again": []}
    with closing(WatchProcess(project, seam=None)) as watcher:
        watcher.until(lambda: watcher.lines)
        watcher.rests()
        for turn in range(TURNS):
            add_function(file, turn)
            times["edit"].append(timed(project, "rebuild", "--changed"))
            times["callers after an edit"].append(timed(project, "callers", function))
            times["callers again"].append(timed(project, "callers", function))
        print(f"watcher: {proportional_bytes(watcher.process.pid) / 1e9:.2f} GB")
    print(f"beside it, with {file.relative_to(project.root)} and {function}:")
    for name, turns in times.items():
        seconds, handed_over = zip(*turns, strict=True)
        spread = f"median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s"
        print(f"  {name}: {spread}; the watcher ran {sum(handed_over)} of {TURNS}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", type=Path)
    parser.add_argument(
        "--edit", metavar="FILE", help="the file that gains a function (default: a typical one)"
    )
    parser.add_argument("--function", metavar="NAME", help="for `callers` (default: one that the file calls)")
    arguments = parser.parse_args()
    compile_byte_code()
    with tempfile.TemporaryDirectory() as scratch:
        project = clone(arguments.repository, Path(scratch))
        file = project.root / arguments.edit if arguments.edit else typical_file(project)
        build(project)
        beside_watcher(project, file, arguments.function or called_function(project, file))


if __name__ == "__main__":
    main()
