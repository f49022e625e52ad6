"""Measures how CPU time, peak memory and the store grow when each shape has ten times the code.

python -m tests.bench.growth [--size 200] [SHAPE ...]

Each figure comes from a process of its own, less what the same work costs there on a project of two parts.
The exit status is 1 if any time or memory grows more than 15 times.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from graphify.engine.live import Request, update_graph
from graphify.engine.pool import Pool
from graphify.sources.root import find_root
from tests import shapes, work
from tests.scenario import Project

_FACTOR = 10
_MOST_GROWTH = 15
_SMALLEST = 2
# These take so little memory that, at the usual size, it fits in what the process has freed before.
_MORE_PARTS = {"affected_chain": 5}


class Usage(NamedTuple):
    cpu_seconds: float
    megabytes: float
    store_megabytes: float


def write(shape, project, count):
    project.put(shape(count))


def build(project):
    update_graph(find_root(project.root), Request("api"), Pool(workers=1))


# For each shape, the function that makes its project, and the work on that project that is measured.
CASES = {shape.__name__: (partial(write, shape), build) for shape in shapes.TO_BUILD} | {
    "affected_chain": (work.build_chain, work.affected_by_first_step),
    "review_renames": (work.commit_renames, work.review_last_commit),
    "review_stale_calls": (partial(work.commit_renames, with_caller=False), work.review_last_commit),
}


def usage_of(run, project):
    """Runs the work. Time includes that of child processes, and memory is the peak of the largest."""
    everyone = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    before = [resource.getrusage(who) for who in everyone]
    run(project)
    after = [resource.getrusage(who) for who in everyone]
    then, now = (sum(each.ru_utime + each.ru_stime for each in uses) for uses in (before, after))
    peak = max(each.ru_maxrss for each in after) / (1e6 if sys.platform == "darwin" else 1e3)
    return Usage(now - then, peak, sum(each.stat().st_size for each in project.output.glob("graph.db")) / 1e6)


def net_usage(run, warm_up, smallest, project):
    """Returns the usage less start-up: one run imports the code, and the next shows the fixed cost."""
    run(warm_up)
    fixed = usage_of(run, smallest)
    return Usage(*(whole - part for whole, part in zip(usage_of(run, project), fixed, strict=True)))


def prepare_all(prepare, projects, count):
    for project, size in zip(projects, (_SMALLEST, _SMALLEST, count), strict=True):
        prepare(project, size)


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def measure(prepare, run, count):
    with tempfile.TemporaryDirectory() as folder:
        projects = [Project(Path(folder, name)) for name in ("warm-up", "smallest", "measured")]
        # A child starts with its parent's peak of memory, so this process must stay small.
        in_new_process(prepare_all, prepare, projects, count)
        return in_new_process(net_usage, run, *projects)


def cell(small, large):
    return f"{small:.2f}, {large:.2f} | {large / small:.1f}" if small > 0 else "none | "


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help="\n".join(CASES))
    parser.add_argument("--size", type=int, default=200, help="the smaller number of parts")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.shapes if name not in CASES]:
        parser.error(f"no such shape: {unknown[0]}")
    print("| Shape | CPU seconds | Ratio | Memory, MB | Ratio | Store, MB | Ratio |\n|---|" + "--:|" * 6)
    failed = []
    for name in arguments.shapes or CASES:
        size = arguments.size * _MORE_PARTS.get(name, 1)
        small, large = (measure(*CASES[name], size * factor) for factor in (1, _FACTOR))
        print(f"| `{name}` | {' | '.join(map(cell, small, large))} |", flush=True)
        if (
            max(
                large.cpu_seconds - _MOST_GROWTH * small.cpu_seconds,
                large.megabytes - _MOST_GROWTH * small.megabytes,
            )
            > 0
        ):
            failed.append(name)
    if failed:
        sys.exit(f"over {_MOST_GROWTH} times, or too small to measure at this size: {', '.join(failed)}")


if __name__ == "__main__":
    main()
