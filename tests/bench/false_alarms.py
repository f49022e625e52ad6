"""Runs the diff gates over a repository's last first-parent commits, and lists every failure for a look.

python -m tests.bench.false_alarms REPOSITORY
"""

import argparse
import subprocess
import tempfile
from collections import Counter
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import graphify
from graphify.review.gates.registry import DIFF_GATES
from graphify.review.results import AnalysisRequest
from graphify.review.worker import analyze
from graphify.sources.root import find_root

_FINDINGS_SHOWN = 12


def git(folder, *arguments):
    identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgsign=false"]
    done = subprocess.run(
        ["git", *identity, *arguments], cwd=folder, capture_output=True, text=True, check=True
    )
    return done.stdout.strip()


@contextmanager
def clone_of(repository):
    with tempfile.TemporaryDirectory() as folder:
        git(folder, "clone", "--quiet", "--shared", repository.resolve(), "clone")
        yield Path(folder).resolve() / "clone"


def findings_between(clone, base, head):
    """What `graphify review --dry-run` finds, as pairs of gate and finding."""
    found = analyze(find_root(clone), AnalysisRequest(base, head, tuple(DIFF_GATES), fill_cache=True))
    return [(gate, finding) for gate, findings in found.findings.items() for finding in findings]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--skip", type=int, default=0, help="leave out this many of the newest commits")
    parser.add_argument("--warnings", action="store_true", help="list the warnings too")
    arguments = parser.parse_args()
    totals = Counter()
    with clone_of(arguments.repository) as clone:
        limits = (f"--max-count={arguments.commits + 1}", f"--skip={arguments.skip}")
        commits = git(clone, "rev-list", "--first-parent", *limits, "HEAD").split()
        for head, base in pairwise(commits):
            # Both sides are then built from a graph that is near them.
            git(clone, "checkout", "--quiet", "--force", "--detach", head)
            graphify.update(clone)
            findings = findings_between(clone, base, head)
            totals.update({finding.severity for _, finding in findings})
            shown = [each for each in findings if arguments.warnings or each[1].severity == "error"]
            if shown:
                print(git(clone, "log", "-1", "--format=%h %s"))
            for gate, finding in sorted(shown, key=lambda each: each[1].severity)[:_FINDINGS_SHOWN]:
                print(f"  {gate}: {finding.place}: {finding.severity}: {finding.message}", flush=True)
    print(f"{len(commits) - 1} commits: {totals['error']} fail, {totals['warning']} have warnings")


if __name__ == "__main__":
    main()
