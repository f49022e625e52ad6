"""Times `diff HEAD~1` against a cold build, and `history`, as whole processes in scratch clones.

python -m tests.bench.revisions REPO [--name NAME] [--only diff|history]
"""

import argparse
import json
import shutil
import statistics
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from graphify.query.past import history_of
from graphify.revisions.stores import Stores
from graphify.revisions.versions import Versions
from graphify.sources.root import find_root
from tests.bench.measuring import COMMAND, add_function, clone, compile_byte_code, cost, typical_file

_RUNS = 3


class DiffCost(NamedTuple):
    """In seconds. The facts cache is warm for all but the cold build."""

    cold_build: float
    with_live_graph: float
    # This run links every file, and leaves a store in the cache for the next.
    first_without_live_graph: float
    without_live_graph: float


class HistoryCost(NamedTuple):
    id: str
    events: int
    # In seconds.
    cold: float
    warm: float
    # Numbers of blobs, and of files.
    parsed_cold: int
    parsed_warm: int
    linked: int


def _median(project, *arguments):
    return statistics.median(cost([*COMMAND, *arguments], project.root).seconds for _ in range(_RUNS))


def _forget(project):
    for folder in (project.output, project.root / ".git/graphify"):
        shutil.rmtree(folder, ignore_errors=True)


def measure_diff(repository: Path) -> DiffCost:
    """The commit is one of our own, which adds a function to a typical file."""
    compile_byte_code()
    with tempfile.TemporaryDirectory() as scratch:
        project = clone(repository, Path(scratch))
        builds = []
        for _ in range(_RUNS):
            _forget(project)
            builds.append(cost([*COMMAND, "rebuild"], project.root).seconds)
        add_function(typical_file(project), 0)
        identity = (
            "-c",
            "user.name=Bench",
            "-c",
            "user.email=bench@example.com",
            "-c",
            "commit.gpgSign=false",
        )
        project.git(*identity, "commit", "--no-verify", "-qam", "Add a function")
        cost([*COMMAND, "update"], project.root)
        live = _median(project, "diff", "HEAD~1")
        shutil.rmtree(project.output)
        first = cost([*COMMAND, "diff", "HEAD~1", "--json"], project.root)
        assert len(json.loads(first.output)["nodes"]["added"]) == 1
        return DiffCost(statistics.median(builds), live, first.seconds, _median(project, "diff", "HEAD~1"))


def _busy_symbol(project):
    """The longest callable of the source file that the most commits touched."""
    touched = Counter(project.git("log", "--format=", "--name-only", "-z", "--no-renames").split("\0"))
    with Stores(find_root(project.root), fill_cache=False) as stores, Versions(stores) as versions:
        for path, _ in touched.most_common():
            version = versions.at(stores.root.head(), path)
            found = version.definitions.items() if version else ()
            lengths = {
                id: each.end_line - each.line for id, each in found if each.kind in ("function", "method")
            }
            if lengths:
                return max(lengths, key=lengths.get)
    raise SystemExit("this repository has no function to follow; give --name")


def _work(project, name):
    with Stores(find_root(project.root)) as stores:
        history = history_of(stores, name)
        return history, stores.extraction.parsed, stores.relinked


def measure_history(repository: Path, name: str | None = None) -> HistoryCost:
    compile_byte_code()
    with tempfile.TemporaryDirectory() as scratch:
        project = clone(repository, Path(scratch))
        name = name or _busy_symbol(project)
        cold = cost([*COMMAND, "history", name], project.root).seconds
        warm = _median(project, "history", name)
        _, parsed_warm, _ = _work(project, name)
        _forget(project)
        history, parsed_cold, linked = _work(project, name)
    return HistoryCost(history.id, len(history.events), cold, warm, parsed_cold, parsed_warm, linked)


def _show_diff(found):
    print(f"cold build: {found.cold_build:.2f} s")
    for name in found._fields[1:]:
        seconds = getattr(found, name)
        print(
            f"diff HEAD~1, {name.replace('_', ' ')}: {seconds:.2f} s, {seconds / found.cold_build:.0%} of it"
        )


def _show_history(found):
    print(f"history {found.id}: {found.events} events, {found.linked} files linked")
    print(f"cold: {found.cold:.2f} s, {found.parsed_cold} blobs parsed")
    print(f"warm: {found.warm:.2f} s, {found.parsed_warm} blobs parsed")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", type=Path)
    parser.add_argument("--name", help="the symbol to follow (default: one in the most changed file)")
    parser.add_argument("--only", choices=("diff", "history"))
    arguments = parser.parse_args()
    if arguments.only != "history":
        _show_diff(measure_diff(arguments.repository))
    if arguments.only != "diff":
        _show_history(measure_history(arguments.repository, arguments.name))


if __name__ == "__main__":
    main()
