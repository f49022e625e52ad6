"""Ignore rules, settings and git's own files steer the watcher, and ignored trees cost it nothing."""

import os

import pytest

from tests.scenario import Project
from tests.watch.process import linux_only


@linux_only
@pytest.mark.parametrize("count", [300, pytest.param(50_000, marks=pytest.mark.long)])
def test_ignored_trees_cost_no_watches(repo, watch, count):
    repo.put({".gitignore": "node_modules/\n", ".graphifyignore": "vendor\n", ".venv/.gitignore": "*\n"})
    repo.put({"src/a.md": "", "vendor/lib/b.md": "", ".venv/lib/c.md": "", "graphify-out/d/e.md": ""})
    repo.put({"nested/deep/f.md": ""})
    repo.git("init", "nested")
    for number in range(count):
        os.makedirs(repo.root / f"node_modules/{number % 100}/{number}")
    watcher = watch(repo)
    assert watcher.watches() == [len(["", "src", ".venv"])]
    repo.put({"src/node_modules/x/y.md": "", "src/new/z.md": ""})
    watcher.catches_up()
    watcher.until(lambda: watcher.watches() == [4])
    repo.put({".graphifyignore": "vendor\nsrc\n"})
    watcher.until(lambda: watcher.watches() == [2])


@pytest.mark.parametrize(
    ("place", "rules"),
    [
        ("repo", ".gitignore"),
        ("repo", "docs/.graphifyignore"),
        ("repo", ".git/info/exclude"),
        ("project", "docs/.gitignore"),
    ],
)
def test_an_ignore_file_changes(place, rules, request, watch):
    project = request.getfixturevalue(place)
    project.put({rules: "gen/\n", "docs/gen/a.md": "# A"})
    watcher = watch(project)
    assert watcher.catches_up() == set()
    project.put({rules: ""})
    assert "docs/gen/a.md#a" in watcher.catches_up()
    project.put({"docs/gen/a.md": "# B"})
    assert "docs/gen/a.md#b" in watcher.catches_up()
    project.put({rules: "gen/\n"})
    assert watcher.catches_up() == set()


def test_an_ignore_file_that_git_ignores_does_not_count(repo, watch):
    repo.put({".gitignore": ".graphifyignore\n", "docs/.graphifyignore": "*.md\n"})
    watcher = watch(repo)
    repo.put({"docs/a.md": "# A"})
    assert "docs/a.md" in watcher.catches_up()


def test_the_personal_ignore_file_changes(repo, tmp_path, watch):
    repo.put({"a.md": "# A"})
    repo.git("config", "core.excludesFile", str(tmp_path / "personal"))
    watcher = watch(repo)
    (tmp_path / "personal").write_text("a.md\n")
    assert watcher.catches_up() == set()


def test_the_index_makes_an_ignored_file_visible(repo, watch):
    repo.commit({".gitignore": "build/\n*.gen.md\n", "build/deep/a.md": "# A", "b.gen.md": "# B"})
    watcher = watch(repo)
    repo.put({"b.gen.md": "# Ignored", "seen.md": ""})
    watcher.catches_up()
    repo.git("add", "-f", "build/deep/a.md", "b.gen.md")
    watcher.catches_up()
    repo.put({"build/deep/a.md": "# Edited", "b.gen.md": "# Edited", "build/deep/other.md": ""})
    assert {"build/deep/a.md#edited", "b.gen.md#edited"} <= watcher.catches_up()
    (repo.root / "b.gen.md").unlink()
    watcher.catches_up()
    repo.put({"b.gen.md": "# Back"})
    assert "b.gen.md#back" in watcher.catches_up()
    repo.git("rm", "-qf", "--cached", "build/deep/a.md", "b.gen.md")
    assert watcher.catches_up() == {"seen.md"}


def test_it_follows_head_when_no_file_changes(repo, watch):
    watcher = watch(repo)
    first = repo.commit({"a.md": "# A"})
    watcher.stands_at(first)
    repo.git("checkout", "-qb", "topic/deep")
    second = repo.commit()
    watcher.stands_at(second)
    repo.git("update-ref", "refs/heads/topic/deep", first)
    watcher.stands_at(first)
    repo.git("checkout", "-q", second)
    watcher.stands_at(second)
    watcher.until(lambda: watcher.updates[-1]["git_head"] == second)


def test_a_subfolder_of_a_linked_worktree(repo, tmp_path, watch):
    repo.commit({"app/a.md": "# A", "other/b.md": "# B"})
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked, app = Project(tmp_path / "linked"), Project(tmp_path / "linked/app")
    app.put({"c.md": "", "d.md": ""})
    watcher = watch(app, "--root", "app", cwd=linked.root)
    repo.put({".git/info/exclude": "c.md\n"})
    assert "c.md" not in watcher.catches_up()
    linked.put({".gitignore": "d.md\n"})
    assert watcher.catches_up() == {"a.md", "a.md#a"}
    linked.git("add", "-f", "app/d.md")
    assert "d.md" in watcher.catches_up()
    watcher.stands_at(linked.commit({"other/b.md": "# Elsewhere"}))
    assert not repo.output.exists() and not linked.output.exists()


def test_a_folder_becomes_a_repository(project, watch):
    project.put({"a.md": "# A"})
    watcher = watch(project)
    project.git("init")
    watcher.stands_at(project.commit())
    watcher.until(lambda: watcher.health().last_failure is None)


def test_settings_change(repo, watch):
    repo.put({"a.md": "# A long heading", "nested/.gitignore": "out/\n", "nested/docs/b.md": "# B"})
    repo.git("init", "nested")
    watcher = watch(repo)
    repo.put({"graphify.toml": "submodules = true\nmax_file_bytes = 10\n"})
    assert watcher.catches_up() == {"a.md", "nested/docs/b.md", "nested/docs/b.md#b"}
    repo.put({"nested/docs/c.md": "# C", "nested/out/d.md": "# D"})
    assert "nested/docs/c.md#c" in watcher.catches_up()
    repo.put({"graphify.toml": "submodules = true\nmax_file_bytes = 10\nexport = false\n"})
    watcher.until(lambda: not (repo.output / "graph.json").exists())


def test_ignored_source_that_is_brought_in_is_watched(repo, watch):
    repo.put({".gitignore": "build/\n", "a.md": ""})
    watcher = watch(repo)
    repo.put({".graphifyignore": "!build/gen/\n"})
    watcher.catches_up()
    repo.put({"build/other/x.md": "# X"})
    repo.put({"build/gen/a.md": "# A"})
    assert "build/gen/a.md#a" in watcher.catches_up()
    repo.put({"build/gen/a.md": "# B", "build/gen/new.md": "# N"})
    assert {"build/gen/a.md#b", "build/gen/new.md#n"} <= watcher.catches_up()
