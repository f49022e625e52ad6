"""A first update starts from a graph that was built in another folder."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.scenario import Project

FILES = {
    "lib/core.py": "def run(): ...\n",
    "lib/app.py": "from core import run\nrun()\n",
    "lib/other.py": "def alone(): ...\n",
}


@pytest.fixture
def second(repo, tmp_path):
    repo.commit(FILES)
    repo.update()
    repo.git("worktree", "add", "-q", "--detach", tmp_path / "second")
    return Project(tmp_path / "second")


def test_a_new_worktree_redoes_only_what_differs_from_its_sibling(repo, second):
    repo.write({"lib/unsaved.py": "import core\n"})
    step = second.write({"lib/core.py": "def walk(): ...\n"})
    assert (step.full, step.parsed, step.cached, step.relinked, step.removed) == (False, 1, 0, 2, 1)
    assert step.notices == (f"started from the graph of {repo.root}",)
    assert (second.update().changed, repo.update().changed) == ((), ())


def test_the_sibling_at_the_same_commit_is_preferred(repo, second, tmp_path):
    second.update()
    repo.commit({"lib/core.py": ""})
    repo.update()
    repo.git("worktree", "add", "-q", "--detach", tmp_path / "third", "HEAD~1")
    step = Project(tmp_path / "third").update()
    assert (step.relinked, step.notices) == (0, (f"started from the graph of {second.root}",))


def test_a_root_below_the_top_starts_from_the_same_root(repo, second):
    Project(repo.root / "lib").update()
    step = Project(second.root / "lib").update()
    assert (step.relinked, step.notices) == (0, (f"started from the graph of {repo.root / 'lib'}",))


def test_a_sibling_with_other_settings_is_passed_over(second):
    step = second.write({"graphify.toml": "max_depth = 50\n"})
    assert (step.full, step.notices) == (True, ())


def test_a_damaged_sibling_gives_a_full_build(repo, second):
    with closing(sqlite3.connect(repo.output / "graph.db")) as store, store:
        store.execute("UPDATE edge_chunks SET data = x'00'")
    assert second.update().full


def test_a_restored_output_folder_is_updated_in_a_new_clone(repo, tmp_path):
    repo.commit(FILES)
    repo.update()
    repo.commit({"lib/other.py": "def changed(): ...\n"})
    repo.git("clone", "-q", repo.root, tmp_path / "clone")
    shutil.copytree(repo.output, tmp_path / "clone/.graphify", copy_function=shutil.copy)
    step = Project(tmp_path / "clone").update()
    assert (step.full, step.parsed, step.relinked) == (False, 1, 1)
