"""Folders that git is told to skip. The listing must be the one that git's whole walk gives."""

import json
import os
import random
import shutil
import time

import pytest

from graphify.sources import listing, mounts, settled
from tests.scenario import Project

ODD = "odd [1]*\\?\n é "
FOLDERS = [f"{top}/{inner}/deep" for top in ("data", "src", ODD) for inner in "ab"]
FILES = {f"{folder}/{name}": "" for folder in FOLDERS for name in ("m.py", "logo.png")}
FILES["index.md"] = "[](data/a/deep/logo.png) [](data/a/new.png) [](data/b/deep/logo.png)\n"


@pytest.fixture(autouse=True)
def small_trees_settle(monkeypatch, tmp_path):
    if not mounts.stamps_folders(os.path.realpath(tmp_path)):
        pytest.skip("this file system is not known to stamp its folders")
    monkeypatch.setattr(settled, "_LEAST_PATHS", 1)
    monkeypatch.setattr(settled, "_LEAST_FOLDERS", 2)


def settle(project):
    """The folders that the next update will skip."""
    time.sleep(0.02)  # A folder that changed in the clock's current tick is not trusted.
    project.update()
    project.update()
    return {record[0] for record in json.loads((project.output / "settled.json").read_bytes())[2]}


def test_git_is_spared_the_folders_that_hold_only_tracked_files(repo, monkeypatch):
    repo.commit({**FILES, ".gitignore": "*.pyc\n"})
    repo.put({"src/a/m.pyc": ""})
    assert settle(repo) == {"data", "src/b", ODD}
    calls, statted, git, lstat = [], [], listing.git, os.lstat
    monkeypatch.setattr(listing, "git", lambda *words: calls.append(words) or git(*words))
    monkeypatch.setattr(os, "lstat", lambda path: statted.append(os.fsdecode(path)) or lstat(path))
    monkeypatch.setattr(Project, "check", lambda project: None)
    repo.update()
    ((folder, *words),) = calls
    assert {path.split("/")[-4] for path in statted if path.endswith(".png")} == {"src"}
    repo.put({f"{top}/a/new.py": "" for top in ("data", "src", ODD)})
    assert [path for path in git(folder, *words).split(b"\0") if b"new" in path] == [b"src/a/new.py"]


def untrack_and_ignore(project):
    project.git("rm", "-q", "--cached", "data/a/deep/m.py")
    project.put({".gitignore": "m.py\n"})


def link_in_place_of_folder(project):
    os.rename(project.root / "data", project.root.parent / "away")
    os.symlink(project.root.parent / "away", project.root / "data")


def fifo_in_place_of_file(project):
    os.unlink(project.root / "data/a/deep/logo.png")
    os.mkfifo(project.root / "data/a/deep/logo.png")


def new_file_with_the_folders_time_put_back(project):
    before = os.stat(project.root / "data/a")
    project.put({"data/a/new.py": ""})
    os.utime(project.root / "data/a", ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "edit": lambda project: project.put({"data/a/deep/m.py": "def f(): ...\n"}),
    "new asset": lambda project: project.put({"data/a/new.png": ""}),
    "new folder": lambda project: project.put({f"{ODD}/b/deep/er/new.py": ""}),
    "lost asset": lambda project: os.unlink(project.root / "data/b/deep/logo.png"),
    "lost folder": lambda project: shutil.rmtree(project.root / "data"),
    "untracked and ignored": untrack_and_ignore,
    "link": link_in_place_of_folder,
    "fifo": fifo_in_place_of_file,
    "old time": new_file_with_the_folders_time_put_back,
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_in_a_settled_folder_is_seen(repo, change):
    repo.commit(FILES)
    assert settle(repo) == {"data", "src", ODD}
    CHANGES[change](repo)
    step = repo.update()
    assert step.relinked or step.removed


def test_a_file_that_leaves_the_index_stays_visible(repo):
    repo.commit(FILES)
    settle(repo)
    repo.git("rm", "-q", "--cached", "data/a/deep/m.py")
    assert not repo.update().removed
    assert settle(repo) == {"data/b", "src", ODD}


def test_a_folder_settles_again_after_a_save_by_renaming(repo):
    repo.commit(FILES)
    settle(repo)
    repo.put({"data/a/deep/m.py~": "x = 1\n"})
    os.rename(repo.root / "data/a/deep/m.py~", repo.root / "data/a/deep/m.py")
    assert settle(repo) == {"data", "src", ODD}


def test_below_the_top_of_the_repository(repo):
    repo.commit({f"part/{path}": text for path, text in FILES.items()})
    part = Project(repo.root / "part")
    assert settle(part) == {"data", "src", ODD}
    assert part.write({"data/a/new.py": ""}).changed == ("data/a/new.py",)


def test_a_folder_that_settles_later_is_found_by_the_next_survey(repo, monkeypatch):
    repo.commit(FILES)
    repo.put({"src/a/scratch": ""})
    assert settle(repo) == {"data", "src/b", ODD}
    os.unlink(repo.root / "src/a/scratch")
    assert settle(repo) == {"data", "src/b", ODD}
    monkeypatch.setattr(settled, "_SURVEY_SECONDS", -1)
    assert settle(repo) == {"data", "src", ODD}


def test_nothing_is_skipped_once_git_ignores_case(repo):
    repo.commit(FILES)
    assert settle(repo)
    repo.git("config", "core.ignoreCase", "true")
    assert repo.write({"DATA/new.py": ""}).changed == ("DATA/new.py",)
    assert settle(repo) == set()


@pytest.mark.parametrize(
    "saved",
    [b"", b"[1, 2]", b'[1, "", []]', b'[1, 0, [["data", 0, 0, 0]]]', b'[1, 0, [["\\ud800", "", "", ""]]]'],
)
def test_a_spoilt_record_costs_only_time(repo, saved):
    repo.commit(FILES)
    settle(repo)
    (repo.output / "settled.json").write_bytes(saved)
    assert repo.write({"data/a/new.py": ""}).changed == ("data/a/new.py",)


def test_random_histories(repo, request):
    chance = random.Random(0)

    def somewhere():
        folder = chance.choice(FOLDERS).split("/")[: chance.randint(1, 3)]
        return "/".join([*folder, chance.choice(["m.py", "new.py", "new.png", "logo.png", "sub/x.py"])])

    steps = [
        lambda: repo.put({somewhere(): f"x = {chance.random()}\n"}),
        lambda: (repo.root / somewhere()).unlink(missing_ok=True),
        lambda: shutil.rmtree((repo.root / somewhere()).parent, ignore_errors=True),
        lambda: (repo.root / somewhere()).parent.mkdir(parents=True, exist_ok=True),
        lambda: repo.put({".gitignore": chance.choice(["", "new.*\n", "deep/\n", "*.py\n!m.py\n"])}),
        lambda: repo.git("rm", "-qf", "--cached", "--ignore-unmatch", f":(literal){somewhere()}"),
        lambda: repo.git("add", "-A"),
    ]
    for _ in range(100 if request.config.getoption("--long") else 4):
        shutil.rmtree(repo.output, ignore_errors=True)
        repo.put(FILES)
        repo.git("add", "-Af", "--", ".")
        assert settle(repo)
        for _ in range(8):
            chance.choice(steps)()
            time.sleep(0.005)
            repo.update()
