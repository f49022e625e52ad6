"""Measures what an idle watcher costs, and how soon it makes an edit visible. Needs Linux.

python -m tests.bench.watcher REPO
"""

import argparse
import os
import statistics
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import graphify
from graphify.store.database import Store
from graphify.triggers.watch.watcher import Options
from tests.bench.measuring import add_function, clone, compile_byte_code, typical_file
from tests.watch.process import WatchProcess, wait_for

EDITS = 15
LONGEST_IDLE_SECONDS = 1800


class WatcherFigures(NamedTuple):
    # Of one core, git's share included, from the end of one sweep to the end of the next.
    idle_cpu_share: float
    idle_seconds: float
    # The median time from the end of the debounce until a reader of the store sees the edit.
    visible_seconds: float
    edited: str


def measure(repository: Path) -> WatcherFigures:
    compile_byte_code()
    with tempfile.TemporaryDirectory() as scratch:
        project = clone(repository, Path(scratch))
        graphify.update(project.root)
        with _resting_watcher(project) as watcher:
            cpu, seconds = _idle_until_swept(watcher)
        edited = typical_file(project).relative_to(project.root).as_posix()
        return WatcherFigures(cpu / seconds, seconds, visible_seconds(project), edited)


def visible_seconds(project, first_turn=0):
    with _resting_watcher(project) as watcher:
        edited = typical_file(project)
        # The first edit also starts the parsing worker, which then stays.
        return statistics.median(
            [_delay(watcher, edited, first_turn + turn) for turn in range(1 + EDITS)][1:]
        )


@contextmanager
def _resting_watcher(project):
    with closing(WatchProcess(project, seam=None)) as watcher:
        watcher.until(lambda: watcher.lines)
        assert watcher.health().mode == "events", watcher.transcript()
        watcher.rests()
        yield watcher


def _idle_until_swept(watcher):
    started, before = time.monotonic(), watcher.stat()
    # An idle watcher starts git only to sweep, and the page faults of its children count that.
    while watcher.stat()[8] == before[8]:
        assert time.monotonic() - started < LONGEST_IDLE_SECONDS, "no sweep came"
        time.sleep(0.2)
    watcher.rests()
    ticks = sum(map(int, watcher.stat()[11:15])) - sum(map(int, before[11:15]))
    assert len(watcher.lines) == 1, watcher.transcript()
    return ticks / os.sysconf("SC_CLK_TCK"), time.monotonic() - started


def _delay(watcher, path, turn):
    project = watcher.project
    before, lines = _generation(project), len(watcher.lines)
    os.sync()  # A commit would wait for the disk to take the last turn's `graph.json`.
    add_function(path, 1000 + turn)
    debounced = time.monotonic() + Options().debounce
    wait_for(lambda: _generation(project) != before, watcher.transcript, pause=0.001)
    delay = time.monotonic() - debounced
    watcher.until(lambda: len(watcher.lines) > lines)
    watcher.rests()
    return delay


def _generation(project):
    with Store.read(project.output) as store:
        return store.state().generation


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", type=Path)
    figures = measure(parser.parse_args().repository)
    print(f"idle: {figures.idle_cpu_share:.2%} of a core over {figures.idle_seconds:.0f} s with one sweep")
    print(
        f"edit of {figures.edited}: in the store {figures.visible_seconds * 1000:.0f} ms after the debounce"
    )


if __name__ == "__main__":
    main()
