"""A `!` rule in a `.graphifyignore` brings in what git ignores."""

import pytest

from graphify.sources import worktree

PATHS = (
    *("app.py", "a_pb2.py", "gen/api.py", "gen/deep/more.py", "gen/.git/hook.py", "gen/.graphify/x.py"),
    *("build/other.py", "build/made/out.py", "one/build/made/out.py", "venv/gen/x.py", "venv/b_pb2.py"),
)


def sources(project):
    return {id for id in project.nodes if id in PATHS} - {"app.py"}


@pytest.mark.parametrize("place", ["repo", "project"])
@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("!gen/\n", {"gen/api.py", "gen/deep/more.py"}),
        ("!gen/\ndeep/\n", {"gen/api.py"}),
        ("!*_pb2.py\n", {"a_pb2.py"}),
        ("!build/made/\n", {"build/made/out.py"}),
        ("!**/build/made/*.py\n", {"build/made/out.py", "one/build/made/out.py"}),
        ("!.git/\n!.graphify/\n", set()),
        ("*\n!*/\n!*.py\n", set()),
        ("\ufeff!gen/deep/\r\n", {"gen/deep/more.py"}),
    ],
)
def test_rules(place, rules, expected, request):
    project = request.getfixturevalue(place)
    project.write({**dict.fromkeys(PATHS, ""), ".gitignore": "gen/\nbuild/\nvenv/\n*_pb2.py\n"})
    project.write({".graphifyignore": rules})
    assert sources(project) == expected
    project.delete(".graphifyignore")
    assert sources(project) == set()


@pytest.fixture
def generated(repo):
    repo.commit("""
        #- .gitignore
        gen/
        #- pkg/.graphifyignore
        !gen/
        #- pkg/__init__.py
        #- pkg/app.py
        from .gen.api import call
        call()
    """)
    repo.write({"pkg/gen/api.py": "def call(): ...\ndef broken(): undefined\n"})
    return repo


def test_edits_are_seen(generated):
    assert generated.targets("pkg/app.py", "calls") == {"pkg/gen/api.py::call"}
    assert generated.json("status")["state"] == "fresh"
    generated.put({"pkg/gen/new.py": ""})
    assert generated.json("status")["state"] == "dirty"
    generated.edit("pkg/gen/api.py", "call", "other")
    assert [fault.name for fault in generated.faults("pkg/app.py")] == ["call"]


def test_a_revision_lacks_them_and_misses_nothing(generated):
    report = generated.json("check", "HEAD")
    assert report["errors"] + report["warnings"] == []


def test_without_such_a_rule_no_ignored_folder_is_walked(repo, monkeypatch):
    monkeypatch.setattr(worktree, "Visibility", None)
    repo.write({".gitignore": "gen/\n!kept\n", ".graphifyignore": "docs/\n", "gen/api.py": "", "a.py": ""})
    assert set(repo.nodes) == {"a.py"}


def test_they_are_no_change_against_a_revision(generated):
    generated.run("check", "--baseline", "HEAD", "--new-only", "--max-added", 0, "--max-changed", 0)
    assert "pkg/" not in generated.run("affected", "--since", "HEAD").stdout
    generated.put({"pkg/other.py": "VALUE = 1\n"})
    assert "api.py" not in generated.run("review", "--working-tree").stdout
