"""Walks a repository's history, and compares `graph.json` and every table with a full build at every commit.

python -m tests.bench.replay REPO [--commits 200] [--no-cache]

The full builds start from an empty store in a second clone. They share a facts cache with each other, but
never with the updates.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import graphify
from graphify.engine.live import Request, update_graph
from graphify.sources.root import find_root
from graphify.store.comparison import differences
from graphify.store.database import Store
from tests.scenario import Project


def build_afresh(project, use_cache):
    shutil.rmtree(project.output, ignore_errors=True)
    update_graph(find_root(project.root), Request("replay", full=True, use_cache=use_cache))


def differing_parts(kept, fresh):
    """Returns the names of the tables that differ, and that of `graph.json` if its bytes do."""
    with Store.read(kept.output) as actual, Store.read(fresh.output) as expected:
        parts = {f"{each.table} ({each.key})" for each in differences(actual, expected)}
    if (kept.output / "graph.json").read_bytes() != (fresh.output / "graph.json").read_bytes():
        parts.add("graph.json")
    return sorted(parts)


def replay(repository, count, scratch, use_cache):
    """Yields each commit, the summary of its update, and the parts that differ from a full build."""
    kept, fresh = Project(scratch / "kept"), Project(scratch / "fresh")
    for project in (kept, fresh):
        project.git("clone", "-q", "--shared", "--no-checkout", repository.resolve(), ".")
    for commit in kept.git("rev-list", "--first-parent", "--reverse", f"-{count}", "HEAD").split():
        for project in (kept, fresh):
            project.git("checkout", "-qf", commit)
        summary = graphify.update(kept.root)
        build_afresh(fresh, use_cache)
        yield commit, summary, differing_parts(kept, fresh)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", type=Path)
    parser.add_argument("--commits", type=int, default=200, help="how many of the last first-parent commits")
    parser.add_argument("--no-cache", action="store_true", help="each full build parses every file")
    arguments = parser.parse_args()
    steps, differing, incomplete = [], 0, 0
    with tempfile.TemporaryDirectory() as scratch:
        history = replay(arguments.repository, arguments.commits, Path(scratch), not arguments.no_cache)
        for commit, summary, parts in history:
            steps.append(summary)
            differing += bool(parts)
            incomplete += summary.incomplete
            if parts or summary.incomplete:
                print(
                    commit[:12],
                    f"differs in {', '.join(parts[:5])}" if parts else "is incomplete",
                    flush=True,
                )
    print(f"{len(steps)} commits, {differing} differ from a full build, {incomplete} incomplete")
    print(f"last graph: {steps[-1].files} files, {steps[-1].nodes} nodes, {steps[-1].edges} edges")
    for name in ("parsed", "relinked"):
        counts = [getattr(step, name) for step in steps[1:]] or [0]
        print(f"{name} per commit: median {statistics.median(counts):g}, mean {statistics.mean(counts):.1f}")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
