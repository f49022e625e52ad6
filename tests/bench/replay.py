"""Walks a repository's history, and compares the updated graph with a full build at every commit.

python -m tests.bench.replay REPO [--commits 200]
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

import graphify
from tests.scenario import Project, full_build


def replay(repository, count, scratch):
    """Yields each commit, the summary of its update, and whether the two graphs are the same bytes."""
    kept, fresh = Project(scratch / "kept"), Project(scratch / "fresh")
    for project in (kept, fresh):
        project.git("clone", "-q", "--shared", "--no-checkout", repository.resolve(), ".")
    for commit in kept.git("rev-list", "--first-parent", "--reverse", f"-{count}", "HEAD").split():
        for project in (kept, fresh):
            project.git("checkout", "-qf", commit)
        summary = graphify.update(kept.root)
        yield commit, summary, (kept.output / "graph.json").read_bytes() == full_build(fresh.root)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", type=Path)
    parser.add_argument("--commits", type=int, default=200, help="how many of the last first-parent commits")
    arguments = parser.parse_args()
    steps, differing, incomplete = [], 0, 0
    with tempfile.TemporaryDirectory() as scratch:
        for commit, summary, same in replay(arguments.repository, arguments.commits, Path(scratch)):
            steps.append(summary)
            differing += not same
            incomplete += summary.incomplete
            if not same or summary.incomplete:
                print(commit[:12], "is incomplete" if same else "differs from a full build", flush=True)
    print(f"{len(steps)} commits, {differing} differ from a full build, {incomplete} incomplete")
    print(f"last graph: {steps[-1].files} files, {steps[-1].nodes} nodes, {steps[-1].edges} edges")
    for name in ("parsed", "relinked"):
        counts = [getattr(step, name) for step in steps[1:]] or [0]
        print(f"{name} per commit: median {statistics.median(counts):g}, mean {statistics.mean(counts):.1f}")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
