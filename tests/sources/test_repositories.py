"""Every kind of repository, and none."""

import os
import subprocess

import hypothesis
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import graphify
from graphify.sources.ignore import IgnoreRules
from tests.scenario import Project
from tests.seed import seed

FILES = {"top.py": "import lib.a\n", "lib/a.py": "def f(): ...\n", "other/b.py": "def g(): ...\n"}


def files_in(project):
    return {node["id"] for node in project.nodes.values() if node["kind"] == "file"}


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_newer_repository_formats(project, option):
    if subprocess.run(["git", "init", option, project.root], capture_output=True).returncode:
        pytest.skip(f"this git has no {option}")
    head = project.commit(FILES)
    assert project.update().git_head == head
    assert files_in(project) == FILES.keys()


def test_a_split_index(repo):
    repo.commit(FILES)
    repo.git("update-index", "--split-index")
    repo.write({"new.py": ""})
    assert files_in(repo) == {*FILES, "new.py"}


def test_a_sparse_checkout_has_only_the_files_present(repo):
    repo.commit(FILES)
    repo.update()
    repo.git("sparse-checkout", "set", "--cone", "--sparse-index", "lib")
    repo.update()
    assert files_in(repo) == {"top.py", "lib/a.py"}


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
def test_shallow_and_partial_clones(repo, tmp_path, option):
    repo.commit({"top.py": ""})
    head = repo.commit(FILES)
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", option, repo.root.as_uri(), tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    assert clone.update().git_head == head
    assert files_in(clone) == FILES.keys()


def test_no_commit_yet_and_a_detached_head(repo):
    assert repo.write(FILES).git_head is None
    head = repo.commit()
    repo.git("checkout", "--detach")
    assert repo.update().git_head == head


def test_a_plain_folder_needs_no_git_program(project, tmp_path):
    project.put({**FILES, ".gitignore": "other/\n"})
    project.run("rebuild", env={**os.environ, "PATH": str(tmp_path / "nothing")})
    project.check()
    assert files_in(project) == {"top.py", "lib/a.py"}


def test_a_repository_without_the_git_program_says_so(repo, tmp_path):
    failed = repo.run("rebuild", status=2, env={**os.environ, "PATH": str(tmp_path / "nothing")})
    assert "git is not on the PATH" in failed.stderr


def test_a_bare_repository_is_refused(project):
    project.git("init", "--bare")
    assert "bare repository" in project.run("rebuild", status=2).stderr
    assert not project.output.exists()


def test_a_failed_listing_is_not_an_empty_project(repo):
    repo.commit(FILES)
    repo.update()
    before = (repo.output / "graph.json").read_bytes()
    (repo.root / ".git/index").write_bytes(b"garbage" * 20)
    assert "git ls-files failed" in repo.run("update", status=2).stderr
    assert (repo.output / "graph.json").read_bytes() == before


def test_the_root_is_the_top_level_unless_one_is_given(repo):
    repo.commit(FILES)
    repo.run("rebuild", cwd=repo.root / "lib")
    repo.check()
    repo.run("rebuild", "--root", "lib")
    assert set(graphify.load(repo.root / "lib")) == {"a.py", "a.py::f"}
    assert repo.update().parsed == 0
    assert repo.git("status", "--porcelain") == ""


def test_a_root_that_git_ignores_is_scanned_as_a_plain_folder(repo):
    repo.commit({".gitignore": "vendor/\n", "vendor/lib/a.py": ""})
    vendored = Project(repo.root / "vendor/lib")
    assert vendored.update().git_head is None
    assert files_in(vendored) == {"a.py"}


def test_a_root_with_odd_characters(tmp_path):
    project = Project(tmp_path / "a b\n%41?x#é")
    project.git("init")
    head = project.commit(FILES)
    assert project.update().git_head == head
    assert "top.py" in graphify.load(project.root)


def test_what_is_visible(repo):
    names = ["node_modules/a.js", "build/a.py", ".hidden/a.py", "tracked.gen.py", "docs/keep.md"]
    repo.commit(dict.fromkeys([*names, "docs/drop.md", "graphify-out/a.md", ".graphify-reviews/a.md"], ""))
    repo.write({".gitignore": "*.gen.py\n", "new.gen.py": "", "docs/.graphifyignore": "*\n!keep.md\n"})
    assert files_in(repo) == set(names)


@pytest.mark.parametrize("where", ["project", "repo"])
def test_nested_repositories_are_left_out_unless_asked_for(where, request):
    project = request.getfixturevalue(where)
    inner = Project(project.root / "inner")
    inner.git("init")
    inner.commit({"a.py": "", ".gitignore": "b.py\n", "b.py": ""})
    project.write({"top.py": ""})
    assert files_in(project) == {"top.py"}
    project.write({"graphify.toml": "submodules = true\n"})
    assert files_in(project) == {"top.py", "inner/a.py"}
    if where == "repo":
        project.commit()
        assert project.update().changed == ()


def test_variables_inherited_from_git_are_not_believed(repo, tmp_path):
    head = repo.commit(FILES)
    inherited = {"GIT_DIR": str(tmp_path / "none"), "GIT_INDEX_FILE": str(tmp_path / "index")}
    assert repo.json("rebuild", env={**os.environ, **inherited})["git_head"] == head


GLOBS = [
    "a",
    "a/",
    "/a",
    "b",
    "*",
    "*/",
    "**",
    "a/*",
    "a/**",
    "**/b",
    "a/**/x.py",
    "*.py",
    "x.p?",
    "[ab]",
    "b/x.py",
]
TREE = ["x.py", "a/x.py", "a/b/x.py", "a/b/y.md", "b/a", "b/x.py", "c/a/b", "c/d/x.py"]
RULES = st.lists(st.tuples(st.sampled_from(["", "!"]), st.sampled_from(GLOBS)).map("".join), max_size=4)


@hypothesis.seed(seed())
@settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(top=RULES, nested=RULES)
def test_ignore_rules_mean_what_they_mean_to_git(repo, top, nested):
    texts = {".gitignore": "\n".join(top).encode(), "a/.gitignore": "\n".join(nested).encode()}
    repo.put({**dict.fromkeys(TREE, ""), **texts})
    listed = set(repo.git("ls-files", "--others", "--exclude-standard").split())
    rules = IgnoreRules(".gitignore", texts.get)
    assert {path for path in TREE if not rules.ignores(path)} == listed - texts.keys()
