"""Times work beside a running watcher, in a new worktree, and with a restored `.graphify/`.

python -m tests.bench.shortcuts REPO NAME --optave COMMAND [--graphify COMMAND] [--copies 10]
"""

import argparse
import itertools
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from tests.bench.measuring import COMMAND, add_function, clone, compile_byte_code, cost
from tests.bench.peers import Tool
from tests.bench.scale import copies_of

# Until git's own files have rested this long, the watcher sweeps for every command.
_SETTLING_SECONDS = 2.5


def medians(works, turns):
    """The works take turns, so that drift hits all alike. Each returns its `Cost`."""
    samples = {name: [] for name in works}
    for _ in range(turns):
        for name, work in works.items():
            os.sync()
            time.sleep(0.1)
            samples[name].append(work().seconds)
    return {name: statistics.median(seconds) for name, seconds in samples.items()}


@contextmanager
def watched(tool):
    options = {"cwd": tool.project.root, "env": tool.environment}
    with subprocess.Popen([*tool.command, "watch"], stdout=subprocess.PIPE, **options) as watcher:
        try:
            watcher.stdout.readline()
            time.sleep(_SETTLING_SECONDS)
            yield
        finally:
            watcher.terminate()


def handed_over(tool, *words):
    done = cost([*tool.command, *words, "--json"], tool.project.root, tool.environment)
    assert json.loads(done.output)["ran_in"] == "watcher", done.output
    return done


def beside_a_watcher(peer, one, many, name):
    numbers = itertools.count()

    def edit(tool):
        add_function(tool.edited, next(numbers))
        return handed_over(tool, "update")

    works = {
        "the peer, no change": partial(peer.no_change, 0),
        "the peer, an edit": lambda: peer.edit(next(numbers)),
    }
    for size, tool in (("one copy", one), ("the copies", many)):
        works[f"{size}, no change"] = partial(handed_over, tool, "update")
        works[f"{size}, callers"] = partial(handed_over, tool, "callers", f"copy0/{name}")
    peer.cold(0)
    with ExitStack() as stack:
        for tool in (one, many):
            stack.enter_context(watched(tool))
        unchanged = medians({key: work for key, work in works.items() if "edit" not in key}, 31)
        edits = {"the peer, an edit": works["the peer, an edit"], "one copy, an edit": partial(edit, one)}
        return unchanged | medians(edits | {"the copies, an edit": partial(edit, many)}, 15)


def from_another_folder(tool, scratch):
    folders = (scratch / f"folder {n}" for n in itertools.count())
    update = [*tool.command, "update"]

    def worktree():
        tool.project.git("worktree", "add", "-q", "--detach", folder := next(folders))
        os.sync()
        done = cost(update, folder, tool.environment)
        tool.project.git("worktree", "remove", "--force", folder)
        return done

    def restored():
        project = clone(tool.project.root, next(folders))
        shutil.copytree(tool.project.output, project.output)
        os.sync()
        return cost(update, project.root, tool.environment)

    return medians({"cold build": partial(tool.cold, 0), "new worktree": worktree, "restored": restored}, 5)


def show(seconds, base_of):
    for name, value in seconds.items():
        base = base_of(name)
        print(f"{name:<24}{value:>8.3f} s" + f"{value / seconds[base]:>8.3f} of {base}" * (base != name))


def _base_beside_a_watcher(name):
    who, work = name.split(", ")
    return f"one copy, {work}" if who == "the copies" else f"the peer, {work.replace('callers', 'no change')}"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", type=Path)
    parser.add_argument("name", help="the id of a function, for `callers`")
    parser.add_argument("--optave", required=True, type=os.path.abspath, metavar="COMMAND")
    parser.add_argument("--graphify", type=os.path.abspath, metavar="COMMAND", default=COMMAND[0])
    parser.add_argument("--copies", type=int, default=10)
    arguments = parser.parse_args()
    compile_byte_code()
    with tempfile.TemporaryDirectory() as folder:
        scratch, ours = Path(folder), [arguments.graphify]
        show(
            from_another_folder(Tool("graphify", ours, arguments.repository, scratch / "a"), scratch),
            lambda _: "cold build",
        )
        sizes = [
            copies_of(arguments.repository, n, scratch / f"{n} copies").root for n in (1, arguments.copies)
        ]
        one, many = (Tool("graphify", ours, root, scratch / f"beside {root.name}") for root in sizes)
        peer = Tool("optave", [arguments.optave], arguments.repository, scratch)
        show(beside_a_watcher(peer, one, many, arguments.name), _base_beside_a_watcher)


if __name__ == "__main__":
    main()
