"""Watcher, hooks and command line at once, under random edits, commits, rebases and checkouts."""

import os
import random
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pytest

pytest.importorskip("fcntl", reason="the hooks' processes are followed through an inherited pipe")

from tests.hooks.hooked import Hooked
from tests.seed import seed
from tests.watch.process import linux_only

pytestmark = linux_only

SEED = seed()
BRANCHES = ("main", "red", "blue")
COMMANDS = [["update"]] * 4 + [["rebuild"], ["status"], ["find", "README"]]
GROWTH_ALLOWED_KB = 3000


class Developer:
    """Each branch changes only the folder of its name, so that no rebase meets a conflict."""

    def __init__(self, repo, chance):
        self.repo, self.chance, self.branch, self.done = repo, chance, "main", Counter()

    def act(self):
        steps = [self.edit] * 6 + [self.save_by_rename, self.delete, self.move_folder, self.restore]
        steps += [self.commit, self.commit, self.checkout, self.rebase, self.merge]
        step = self.chance.choice(steps)
        step()
        self.done[step.__name__] += 1

    def source(self):
        """A path on this branch, and content that refers to files of any branch."""
        pick = self.chance.choice
        there, module = f"{pick(BRANCHES)}/{pick('ab')}", f"m{pick('012')}"
        own, other, number = f"f{pick('012')}", f"f{pick('345012')}", self.chance.randrange(10**6)
        package = there.replace("/", ".")
        contents = {
            "py": f"from {package}.{module} import {other} as g\ndef {own}():\n    return g({number})\n",
            "ts": f"import {{ {other} as g }} from '../../{there}/{module}'\n"
            f"export function {own}() {{ return g({number}) }}\n",
            "md": f"# {own}\n[{number}](../../{there}/{module}.md#{other})\n",
        }
        suffix = pick(list(contents))
        return f"{self.branch}/{pick('ab')}/m{pick('012')}.{suffix}", contents[suffix]

    def edit(self):
        self.repo.put(dict([self.source()]))

    def save_by_rename(self):
        path, content = self.source()
        self.repo.put({f"{path}.tmp": content})
        os.replace(self.repo.root / f"{path}.tmp", self.repo.root / path)

    def delete(self):
        (self.repo.root / self.source()[0]).unlink(missing_ok=True)

    def move_folder(self):
        a, b, aside = (self.repo.root / self.branch / name for name in ("a", "b", "aside"))
        for old, new in ((a, aside), (b, a), (aside, b)):
            if old.exists():
                old.rename(new)

    def restore(self):
        self.repo.git("reset", "-q", "--hard")

    def commit(self):
        self.repo.commit()

    def checkout(self, branch=None):
        self.commit()
        self.branch = branch or self.chance.choice(BRANCHES)
        self.repo.git("checkout", "-q", self.branch)

    def rebase(self):
        self.checkout(self.chance.choice(BRANCHES[1:]))
        self.repo.git("rebase", "-q", "main")

    def merge(self):
        self.rebase()
        topic = self.branch
        self.repo.git("checkout", "-q", "main")
        self.repo.git("merge", "-q", "--ff-only", topic)
        self.branch = "main"


class Footprint(NamedTuple):
    # Of the watcher and its parsing worker.
    kilobytes: int
    descriptors: int
    threads: int


def footprint(watcher):
    tasks = list(Path(f"/proc/{watcher.process.pid}/task").iterdir())
    processes = [watcher.process.pid, *(pid for task in tasks for pid in _children(task))]
    pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in processes)
    descriptors = len(os.listdir(f"/proc/{watcher.process.pid}/fd"))
    return Footprint(pages * os.sysconf("SC_PAGE_SIZE") // 1024, descriptors, len(tasks))


def _children(task):
    return (task / "children").read_text().split() if (task / "children").exists() else []


def run_commands(repo, chance, until):
    runs = 0
    while time.monotonic() < until:
        repo.run(*chance.choice(COMMANDS))
        runs += 1
        time.sleep(chance.random() * 0.4)
    return runs


def busy_round(developer, watcher, seconds):
    """Ends when all is quiet and the graph has caught up with no command's help."""
    repo, until = developer.repo, time.monotonic() + seconds
    with ThreadPoolExecutor(1) as beside:
        commands = beside.submit(run_commands, repo, random.Random(f"{SEED} {developer.done}"), until)
        while time.monotonic() < until:
            developer.act()
            time.sleep(developer.chance.choice([0, 0, 0.02, 0.1, 0.2]))
        developer.done["commands"] += commands.result()
    developer.merge()
    developer.edit()
    repo.settle()
    watcher.catches_up()
    watcher.stands_at(repo.head())
    assert repo.health().last_failure is None


def soak(folder, watch, rounds, seconds):
    repo = Hooked(folder)
    repo.git("init")
    repo.commit({"README.md": "# Soak"})
    for branch in BRANCHES[1:]:
        repo.git("branch", branch)
    repo.run("hook", "install")
    developer, watcher, footprints = Developer(repo, random.Random(SEED)), watch(repo, seam=None), []
    try:
        for _ in range(rounds):
            busy_round(developer, watcher, seconds)
            watcher.rests()
            footprints.append(footprint(watcher))
    finally:
        repo.settle()
    repo.run("verify")
    repo.git("fsck", "--no-dangling")
    watcher.process.terminate()
    assert (watcher.ends(), watcher.notices[1:]) == (0, ["graphify: stopped"])
    print(f"seed {SEED}: {dict(developer.done)}, {len(watcher.lines)} lines from the watcher")
    print("latest builds by trigger:", dict(Counter(build["trigger"] for build in repo.builds())))
    print("after each round:", [tuple(each) for each in footprints])
    return footprints


def test_a_short_soak(tmp_path, watch):
    first, last = soak(tmp_path / "repo", watch, rounds=2, seconds=1.5)
    assert last.threads == first.threads


@pytest.mark.long
def test_a_soak_of_five_minutes(tmp_path, watch):
    # The first rounds load the parsers and fill the allocator's pools.
    warm = soak(tmp_path / "repo", watch, rounds=20, seconds=15)[3:]
    early, late = (statistics.median(each.kilobytes for each in part) for part in (warm[:3], warm[-3:]))
    assert late - early < GROWTH_ALLOWED_KB
    assert len({(each.descriptors, each.threads) for each in warm}) == 1
