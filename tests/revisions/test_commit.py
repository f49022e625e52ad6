"""The graph of a commit equals that of a clean checkout."""

import os
import random
import shutil
import subprocess

import pytest

from graphify.model.errors import GraphifyError
from graphify.revisions.stores import Stores
from graphify.sources.root import find_root
from graphify.store.export import graph_json
from tests.scenario import Project, full_build
from tests.seed import seed

ODD = [
    "a b.md",
    "é/日本.md",
    "new\nline.md",
    "-dash.md",
    "a::b#c%.md",
    "tab\t.md",
    os.fsdecode(b"\xff/\xfe.md"),
]


def graph_of(folder, commit):
    with Stores(find_root(folder)) as stores:
        return b"".join(graph_json(stores.of(commit)))


def check_later(repo, below=""):
    """Commits what is there, replaces it all, and compares the commit with what was checked out."""
    commit, expected = repo.commit(), full_build(repo.root / below)
    for page in repo.root.rglob("*.md"):
        page.unlink()
    repo.commit({os.path.join(below, "later.md"): "# Later\n"})
    assert graph_of(repo.root / below, commit) == expected
    return expected


def sample(repo):
    repo.put(dict.fromkeys(ODD, "# Odd\n"))
    repo.put(
        {
            "graphify.toml": "max_file_bytes = 200\n",
            "index.md": "[a](link.md) [b](big.md#top) [c](folder-link) [d](logo.png) [e](hidden/x.md)\n",
            "big.md": "# Top\n" + "words " * 100,
            "empty.md": "",
            "logo.png": b"\x89PNG",
            ".graphifyignore": "hidden/\n",
            "hidden/x.md": "# Hidden\n",
            "docs/.graphifyignore": "draft*\n",
            "docs/draft.md": "# Draft\n",
            "docs/use.md": "# Use\n[up](../index.md)\n",
            "docs.md": "# Beside\n",
            "docs2/other.md": "# Other\n",
            "graphify-out/report.md": "# Not ours\n",
        }
    )
    (repo.root / "link.md").symlink_to("docs/use.md")
    (repo.root / "folder-link").symlink_to("docs")
    (repo.root / "docs/use.md").chmod(0o755)


def initialised(folder, *options):
    if subprocess.run(["git", "init", *options, folder], capture_output=True).returncode:
        pytest.skip(f"this git lacks {options[0]}")
    return Project(folder)


@pytest.mark.parametrize("option", ["--quiet", "--object-format=sha256", "--ref-format=reftable"])
@pytest.mark.parametrize("below", ["", "docs", ODD[-1].partition("/")[0]], ids=["top", "docs", "odd"])
def test_links_limits_ignore_files_and_odd_paths(tmp_path, option, below):
    repo = initialised(tmp_path / "repo", option)
    sample(repo)
    graph = check_later(repo, below)
    assert b"#draft" not in graph and b"#hidden" not in graph and b"#" in graph


def test_a_root_that_the_commit_lacks_is_empty(repo):
    absent, a_file = repo.commit({"a.md": "# A\n"}), repo.commit({"docs": "a file"})
    (repo.root / "docs").unlink()
    (repo.root / "docs").mkdir()
    empty = full_build(repo.root / "docs")
    repo.commit({"docs/a.md": "# A\n"})
    assert graph_of(repo.root / "docs", absent) == graph_of(repo.root / "docs", a_file) == empty


def test_a_private_ignore_file_holds_for_commits_too(repo):
    repo.put({".gitignore": ".graphifyignore\n", ".graphifyignore": "b.md\n", "a.md": "", "b.md": ""})
    assert b"b.md" not in check_later(repo)


def test_an_ignore_file_that_came_later_does_not(repo):
    commit = repo.commit({"a.md": "", "b.md": ""})
    repo.commit({".graphifyignore": "b.md\n"})
    assert b"b.md" in graph_of(repo.root, commit)


@pytest.fixture
def outer(repo, tmp_path):
    library = initialised(tmp_path / "library", "--quiet")
    library.commit({"lib.md": "# Library\n", "skip.md": "# Skip\n", ".graphifyignore": "skip.md\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "vendor/lib")
    repo.put({"a.md": "[lib](vendor/lib/lib.md#library)\n", "graphify.toml": "submodules = true\n"})
    return repo


@pytest.mark.parametrize("wanted", [True, False])
def test_submodules_are_read_at_their_recorded_commit(outer, wanted):
    outer.put({"graphify.toml": f"submodules = {str(wanted).lower()}\n"})
    assert (b'"section"' in check_later(outer)) == wanted


def test_a_submodule_that_was_removed_since(outer):
    commit, expected = outer.commit(), full_build(outer.root)
    outer.git("rm", "-q", "vendor/lib")
    assert graph_of(outer.root, commit) == expected


def test_a_submodule_that_is_not_initialised_is_empty(outer):
    commit = outer.commit()
    outer.git("submodule", "deinit", "vendor/lib")
    assert graph_of(outer.root, commit) == full_build(outer.root)


def test_a_submodule_that_lacks_its_commit_says_so(outer):
    outer.commit()
    outer.git("update-index", "--cacheinfo", f"160000,{'1' * 40},vendor/lib")
    outer.git("commit", "-qm", "Move the submodule on")
    with pytest.raises(GraphifyError, match="submodule vendor/lib lacks its commit"):
        graph_of(outer.root, outer.git("rev-parse", "HEAD"))


@pytest.mark.parametrize("omitted", ["blob:none", "tree:0"])
def test_a_partial_clone_fetches_what_it_lacks(repo, tmp_path, omitted):
    old, expected = repo.commit({"a.md": "# Old\n", "docs/b.md": "# B\n"}), full_build(repo.root)
    repo.commit({"a.md": "# New\n", "docs/b.md": "# C\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    for name in ("online", "offline"):
        repo.git("clone", f"--filter={omitted}", repo.root.as_uri(), str(tmp_path / name))
    assert graph_of(tmp_path / "online", old) == expected
    shutil.rmtree(repo.root)
    with pytest.raises(GraphifyError, match="git"):
        graph_of(tmp_path / "offline", old)


PLACES = [
    "a.md",
    "b.md",
    "d/a.md",
    "d/e/b.md",
    "d/m.py",
    "m.py",
    "n.py",
    "x.ts",
    "d/y.ts",
    "pic.png",
    *ODD[:3],
]


def random_content(chance, path):
    other = chance.choice(PLACES[:10])
    name = chance.choice("fg")
    if path.endswith(".py"):
        return (
            f"from {chance.choice(['m', 'n', 'd.m'])} import {name}\ndef {chance.choice('fg')}(): {name}()\n"
        )
    if path.endswith(".ts"):
        return f"import {{ {name} as h }} from './{other[:-3]}'\nexport function {name}() {{ h() }}\n"
    return f"# {name}\n[to]({other}#{chance.choice('fg')})\n" + "padding " * chance.choice([0, 0, 40])


def random_step(chance, repo):
    path = chance.choice([*PLACES, ".graphifyignore", "d/.graphifyignore"])
    (repo.root / path).parent.mkdir(parents=True, exist_ok=True)
    (repo.root / path).unlink(missing_ok=True)
    luck = chance.random()
    if luck < 0.1:
        (repo.root / path).symlink_to(chance.choice(["a.md", "d", "nowhere"]))
    elif luck < 0.8 and path.endswith("ignore"):
        repo.put({path: "\n".join(chance.sample(["a.md", "e/", "*.py", "!m.py", "/b.md", "*.png"], 2))})
    elif luck < 0.8:
        repo.put({path: random_content(chance, path)})


@pytest.mark.parametrize("turn", [0, 1, 2, *(pytest.param(n, marks=pytest.mark.long) for n in range(3, 60))])
def test_any_two_commits_of_a_random_history(repo, turn):
    chance = random.Random(seed() + turn)
    below = "d" if turn % 3 == 2 else ""
    repo.put({os.path.join(below, "graphify.toml"): "max_file_bytes = 200\n"})
    expected = {}
    for _ in range(8):
        for _ in range(6):
            random_step(chance, repo)
        expected[repo.commit()] = full_build(repo.root / below)
        if chance.random() < 0.2:
            Project(repo.root / below).update()
    for _ in range(8):
        pair = chance.sample(list(expected), 2)
        with Stores(find_root(repo.root / below)) as stores:
            found = [b"".join(graph_json(store)) for store in stores.of_range(*pair)[:2]]
        assert found == [expected[commit] for commit in pair]
