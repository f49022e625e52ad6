"""When two graphs may be compared."""

import json
import shutil

import pytest

from tests.scenario import Project

FILES = {"a.md": "# A\n[b](docs/b.md)\n", "docs/b.md": "# B\n", "other/b.md": "# B\n"}
ALLOW = "--allow-root-relocation"


@pytest.fixture
def repo(repo):
    repo.commit(FILES)
    return repo


@pytest.fixture
def worktree(repo, tmp_path):
    repo.git("worktree", "add", "-q", "--detach", str(tmp_path / "worktree"))
    return Project(tmp_path / "worktree")


@pytest.fixture
def clone(repo, tmp_path):
    """With the same commit, contents, folder name and remote as the original."""
    repo.git("clone", "-q", ".", str(tmp_path / "elsewhere/repo"))
    repo.git("remote", "add", "origin", str(repo.root))
    return Project(tmp_path / "elsewhere/repo")


@pytest.fixture
def policy(cli):
    def compare(where, *arguments):
        found = cli(where, "diff", *arguments, "--json", "--exit-code").json
        return found["comparison_policy"]

    return compare


@pytest.fixture
def snapshot(cli, tmp_path):
    def take(project, *options, name="snapshot.json", **provenance):
        cli(project, "snapshot", "-o", tmp_path / name, *options)
        if provenance:
            data = json.loads((tmp_path / name).read_bytes())
            data["provenance"] |= provenance
            (tmp_path / name).write_text(json.dumps(data))
        return tmp_path / name

    return take


def test_the_same_root(repo, policy, snapshot, tmp_path):
    (tmp_path / "link").symlink_to(repo.root)
    for base in ("HEAD", snapshot(repo), snapshot(repo, "--rev", "HEAD"), ".", "../link"):
        assert policy(repo, base) == policy(repo, base, ALLOW) == "same-root"


def test_the_same_root_outside_git(project, policy, snapshot):
    project.put(FILES)
    assert policy(project, snapshot(project)) == "same-root"
    assert not project.output.exists()


def test_linked_worktrees(repo, worktree, policy, cli):
    assert policy(repo, "../worktree") == policy(worktree, repo.root, "HEAD") == "git-worktree"
    assert policy(repo, "../worktree/docs", "--root", "docs") == "git-worktree"
    found = cli(repo, "diff", "../worktree", "--json").json
    assert (found["baseline_root"], found["current_root"]) == (str(worktree.root), str(repo.root))


def test_worktrees_that_are_gone(repo, worktree, policy, snapshot, tmp_path):
    old, new = snapshot(worktree, name="old.json"), snapshot(repo, name="new.json")
    repo.git("worktree", "remove", str(worktree.root))
    assert policy(repo, old) == "git-worktree"
    shutil.rmtree(repo.root)
    assert policy(tmp_path, old, new) == "git-worktree"


def test_equal_clones_prove_nothing(repo, clone, policy, snapshot, cli):
    for base in (clone.root, snapshot(clone)):
        assert ALLOW in cli(repo, "diff", base, status=2).err
        assert ALLOW in cli(repo, "check", "--baseline", base, status=2).err
        assert policy(repo, base, ALLOW) == "explicit-root-equivalence"


def test_equal_folders_outside_git_prove_nothing(tmp_path, cli):
    for name in ("one", "two"):
        Project(tmp_path / name).put(FILES)
    assert "share no project_id" in cli(tmp_path, "diff", "one", "two", status=2).err


def test_clones_with_one_project_id(repo, clone, policy, snapshot, cli):
    repo.put({"graphify.toml": 'project_id = "shop"'})
    assert "share no project_id" in cli(repo, "diff", clone.root, status=2).err
    clone.put({"graphify.toml": 'project_id = "blog"'})
    assert "'blog' and 'shop'" in cli(repo, "diff", clone.root, status=2).err
    clone.put({"graphify.toml": 'project_id = "shop"'})
    base = snapshot(clone)
    shutil.rmtree(clone.root)
    assert policy(repo, base) == "project-id"


def test_the_path_below_the_top_level_must_be_the_same(repo, worktree, clone, policy, cli):
    for project in (repo, clone):
        project.put({f"{folder}graphify.toml": 'project_id = "shop"' for folder in ("", "docs/", "other/")})
    for base in (
        repo.root / "other",
        repo.root,
        worktree.root,
        worktree.root / "other",
        clone.root / "other",
    ):
        assert "different paths" in cli(repo, "diff", base, "./docs", status=2).err
    assert policy(repo, clone.root / "docs", "./docs") == "project-id"
    assert policy(repo, "./other", "./docs", ALLOW) == "explicit-root-equivalence"


@pytest.mark.parametrize("options", [(), (ALLOW,)])
def test_another_scope_fails_with_or_without_the_flag(repo, worktree, snapshot, cli, options):
    base = snapshot(repo)
    repo.put({"graphify.toml": "max_depth = 50\nexport = false\n"})
    for side in (base, worktree.root):
        told = cli(repo, "diff", side, *options, status=2).err
        assert "max_depth is 1000 in the base and 50 now" in told and "export" not in told


def test_two_revisions_are_scanned_under_the_current_scope(repo, policy):
    repo.commit({"graphify.toml": "max_file_bytes = 5\n"})
    assert policy(repo, "HEAD~1..HEAD") == policy(repo, "HEAD~1") == "same-root"


def test_the_flag_excuses_no_format_and_no_invalid_graph(repo, snapshot, cli):
    assert "upgrade graphify" in cli(repo, "diff", snapshot(repo, format=2), ALLOW, status=2).err
    path = snapshot(repo)
    path.write_bytes(path.read_bytes().replace(b'"target":"docs/b.md"', b'"target":"ghost"'))
    for sides in ((path,), ("HEAD", path)):
        assert "dangling edge: ghost" in cli(repo, "diff", *sides, ALLOW, status=2).err


def test_another_version_only_warns_and_the_input_is_kept(repo, snapshot, cli):
    path = snapshot(repo, version="0.0.1")
    before = path.read_bytes()
    printed = cli(repo, "diff", path, "--json", "--exit-code")
    assert "graphify 0.0.1" in printed.err and "0.0.1" in printed.json["warnings"][0]
    assert path.read_bytes() == before


def test_a_setting_that_an_older_release_lacked_has_its_default(repo, snapshot, policy):
    assert policy(repo, snapshot(repo, scope={"submodules": False})) == "same-root"
