"""Times a cold build, a run with no change and a one-file edit, beside other tools in the same run.

python -m tests.bench.peers REPO [--graphifyy COMMAND] [--optave COMMAND] ...
"""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.bench.measuring import COMMAND, add_function, clone, compile_byte_code, cost, typical_file

# The arguments for a first build, and for an update.
ARGUMENTS = {
    "graphify": (["rebuild"], ["rebuild", "--changed"]),
    # Another release of graphify, in an environment of its own.
    "baseline": (["rebuild"], ["rebuild", "--changed"]),
    "optave": (["build", "."], ["build", "."]),
    "colbymchenry": (["init", "-y", "."], ["sync"]),
    "code-review-graph": (["build"], ["update"]),
    "graphifyy": (["update", "."], ["update", "."]),
}
_QUIET = {"DO_NOT_TRACK": "1", "CODEGRAPH_TELEMETRY": "0", "NO_UPDATE_NOTIFIER": "1", "CI": "1"}
# A tool is not run again once it has used this much time on one kind of work.
_PATIENCE_SECONDS = 30


class Times(NamedTuple):
    cold: float
    no_change: float
    edit: float
    megabytes: float


class Tool:
    def __init__(self, name, command, repository, scratch):
        self.name, self.command = name, command
        self.project = clone(repository, scratch / name)
        (home := scratch / f"{name} home").mkdir()
        self.environment = {**os.environ, **_QUIET, "HOME": str(home)}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self.edited = typical_file(self.project)

    def run(self, which):
        return cost([*self.command, *ARGUMENTS[self.name][which]], self.project.root, self.environment)

    def cold(self, turn):
        self.project.git("clean", "-qxffd")
        shutil.rmtree(self.project.root / ".git/graphify", ignore_errors=True)
        return self.run(0)

    def no_change(self, turn):
        return self.run(1)

    def edit(self, turn):
        add_function(self.edited, turn)
        return self.run(1)


def measure(repository, peers, scratch, runs):
    """Medians for each tool, ours first. The tools take turns, so that drift hits all alike."""
    commands = {"graphify": COMMAND} | {name: [os.path.abspath(path)] for name, path in peers.items()}
    tools = [Tool(name, command, repository, scratch) for name, command in commands.items()]
    costs = {tool.name: {"cold": [], "no_change": [], "edit": []} for tool in tools}
    for work, turns in (("cold", runs), ("no_change", runs * 3), ("edit", runs * 3)):
        for turn in range(turns):
            for tool in tools:
                so_far = costs[tool.name][work]
                if sum(each.seconds for each in so_far) < _PATIENCE_SECONDS:
                    os.sync()
                    time.sleep(0.05)
                    so_far.append(getattr(tool, work)(turn))
    cost([*commands["graphify"], "verify"], tools[0].project.root)
    return {
        name: Times(
            *(statistics.median(each.seconds for each in samples) for samples in by_work.values()),
            max(each.megabytes for each in by_work["cold"]),
        )
        for name, by_work in costs.items()
    }


def show(times):
    ours, *_ = times.values()
    print(f"{'':<18}{'cold':>18}{'no change':>18}{'one-file edit':>18}{'cold peak':>18}")
    for name, theirs in times.items():
        cells = [f"{seconds:.3f} s" for seconds in theirs[:3]] + [f"{theirs.megabytes:.0f} MB"]
        if theirs is not ours:
            cells = [
                f"{cell} ({own / other:.3f})" for cell, own, other in zip(cells, ours, theirs, strict=True)
            ]
        print(f"{name:<18}" + "".join(f"{cell:>18}" for cell in cells))
    print("In brackets: graphify's figure as a share of that tool's.")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository")
    parser.add_argument("--runs", type=int, default=5, help="cold builds; the others get three times as many")
    for name in ARGUMENTS:
        parser.add_argument(f"--{name}", dest=name, metavar="COMMAND", help="the path of its command")
    arguments = vars(parser.parse_args())
    peers = {name: arguments[name] for name in ARGUMENTS if arguments.get(name)}
    compile_byte_code()
    with tempfile.TemporaryDirectory() as scratch:
        show(measure(arguments["repository"], peers, Path(scratch), arguments["runs"]))


if __name__ == "__main__":
    main()
