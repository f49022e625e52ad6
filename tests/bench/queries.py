"""Times `callers`, as a process and through MCP, against an update that has nothing to do.

python -m tests.bench.queries REPO
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from mcp import Client, StdioServerParameters

from graphify.model.vocabulary import CALLABLES
from graphify.query.graph import Graph
from graphify.store.database import Store
from tests.scenario import GRAPHIFY, Project

ROUNDS = 21
PROCESS_TARGET, MCP_TARGET = 1.3, 0.5


class Timings(NamedTuple):
    # The function that is asked about, and how many definitions call it.
    name: str
    callers: int
    # Medians, in seconds.
    no_op: float
    process: float
    mcp: float

    @property
    def process_ratio(self):
        return self.process / self.no_op

    @property
    def mcp_ratio(self):
        return self.mcp / self.no_op


def well_used_function(output):
    """Of those that are called from another file, the one that has more callers than 99% of them."""
    with Store.read(output) as store:
        graph = Graph(store)
        edges = (edge for path in graph.index.sources() for edge in graph.edges_in(path))
        called = Counter(e.target for e in edges if e.relation == "calls" and not e.target.startswith(e.file))
        ranked = [each for each in called.most_common() if graph.node(each[0]).kind in CALLABLES]
    if not ranked:
        sys.exit("no function in this repository is called from another file")
    return ranked[len(ranked) // 100]


def environment(root):
    """With byte code, as an installed copy has."""
    kept = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return {**kept, "PYTHONPYCACHEPREFIX": str(root.parent / "pycache")}


def timed(root, *arguments):
    started = time.perf_counter()
    subprocess.run(
        [*GRAPHIFY, *arguments], cwd=root, env=environment(root), check=True, stdout=subprocess.DEVNULL
    )
    return time.perf_counter() - started


async def rounds(root, name):
    """The three take turns, so that a busy spell falls on all alike."""
    server = StdioServerParameters(
        command=GRAPHIFY[0], args=[*GRAPHIFY[1:], "serve"], cwd=root, env=environment(root)
    )
    found = []
    async with Client(server) as client:
        for _ in range(2 + ROUNDS):
            processes = timed(root, "update"), timed(root, "callers", name)
            started = time.perf_counter()
            result = await client.call_tool("callers", {"name": name})
            found.append((*processes, time.perf_counter() - started))
            assert not result.is_error, result
    return found[2:]


def measure(repository: Path) -> Timings:
    with tempfile.TemporaryDirectory() as scratch:
        clone = Project(Path(scratch, "clone"))
        clone.git("clone", "-q", "--shared", repository.resolve(), ".")
        timed(clone.root, "rebuild")
        name, callers = well_used_function(clone.output)
        columns = zip(*asyncio.run(rounds(clone.root, name)), strict=True)
        return Timings(name, callers, *map(statistics.median, columns))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", type=Path)
    found = measure(parser.parse_args().repository)
    print(f"callers {found.name}, which has {found.callers} in other files; medians of {ROUNDS} runs")
    print(f"no-op update  {found.no_op * 1000:6.1f} ms")
    print(
        f"as a process  {found.process * 1000:6.1f} ms  {found.process_ratio:.2f}× (target {PROCESS_TARGET})"
    )
    print(f"through MCP   {found.mcp * 1000:6.1f} ms  {found.mcp_ratio:.2f}× (target {MCP_TARGET})")


if __name__ == "__main__":
    main()
