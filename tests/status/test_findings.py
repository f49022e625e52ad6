"""Staleness: what `status` says of commits and edits that the graph has not seen."""

import json
import os
import shutil

import pytest

from graphify.health.status import graph_status
from graphify.sources.root import find_root
from tests.scenario import Project

FILES = {"a.md": "# A\n", "b.md": "# B\n", "c.md": "# C\n", "notes.txt": "notes\n"}


@pytest.fixture
def built(repo):
    repo.commit(FILES)
    repo.update()
    return repo


def status(project):
    return graph_status(find_root(project.root))


def brief(project):
    """The state, then each finding as its code without the prefix, its letter and its path."""
    found = status(project)
    words = ((each.code.removeprefix("CODE_GRAPH_"), each.change, each.path) for each in found.findings)
    return [found.state, *(" ".join(filter(None, each)) for each in words)]


def test_no_findings_straight_after_a_build(repo):
    repo.write(FILES)
    assert brief(repo) == ["fresh"]
    repo.commit()
    assert brief(repo) == ["fresh"]
    repo.write({"a.md": "# Uncommitted\n", "new.md": "# New\n"})
    assert brief(repo) == ["fresh"]
    repo.git("switch", "-q", "--orphan", "empty", "--discard-changes")
    assert status(repo).state == "diverged"
    repo.update()
    assert brief(repo) == ["fresh"]


def test_behind(built):
    old = built.git("rev-parse", "HEAD")
    built.commit({"a.md": "# Changed\n", "added.md": "# Added\n", "notes.txt": "more\n"})
    built.git("mv", "b.md", "moved.md")
    new = built.commit()
    assert brief(built) == ["behind", "BEHIND", "STALE_FILE M a.md", "STALE_FILE D b.md"]
    result = built.json("status")
    assert (result["state"], result["commit"], result["head"]) == ("behind", old, new)
    common = {"severity": "info", "suggested_fix": "Run `graphify rebuild --changed`."}
    assert result["findings"][:2] == [
        {
            "code": "CODE_GRAPH_BEHIND",
            "message": f"The graph is at {old[:12]}, 2 commits behind HEAD {new[:12]}: "
            "5 files changed, 2 of them in the graph.",
            **common,
        },
        {
            "code": "CODE_GRAPH_STALE_FILE",
            "message": "a.md was modified (M) between the graph's commit and HEAD.",
            "path": "a.md",
            "node_id": "a.md",
            "change": "M",
            **common,
        },
    ]
    text = built.run("status", "--exit-code", status=1).stdout
    assert all(word in text for each in result["findings"] for word in each.values())


def test_reverts_net_out(built):
    built.commit({"a.md": "# Changed\n"})
    built.git("revert", "--no-edit", "HEAD")
    assert brief(built) == ["behind", "BEHIND"]
    assert "0 files changed" in status(built).findings[0].message


def test_content_indexed_before_its_commit_is_not_stale(built):
    built.write({"a.md": "# Changed\n"})
    built.delete("b.md")
    built.commit({"c.md": "# Changed\n"})
    assert brief(built) == ["behind", "BEHIND", "STALE_FILE M c.md"]


def test_ahead_and_diverged(built):
    built.commit({"new.md": "# New\n"})
    built.update()
    built.git("checkout", "-q", "HEAD~")
    assert brief(built) == ["ahead", "BEHIND", "STALE_FILE D new.md"]
    assert ", 1 commit ahead of HEAD" in status(built).findings[0].message
    built.commit()
    built.commit()
    assert status(built).state == "diverged"
    assert "2 commits behind and 1 commit ahead of HEAD" in status(built).findings[0].message


def test_the_first_twenty_by_path(repo):
    names = [f"{number:02}.md" for number in range(23)]
    repo.commit(dict.fromkeys(names, "# Old\n"))
    repo.update()
    repo.commit(dict.fromkeys(names, "# New\n"))
    assert [each.path for each in status(repo).findings[1:]] == names[:20]
    assert "and 3 more; --all lists them" in repo.run("status").stdout
    everything = repo.json("status", "--all")
    assert ([each["path"] for each in everything["findings"][1:]], everything["omitted"]) == (names, 0)


def test_a_commit_that_is_gone(built):
    built.put({"a.md": "# Amended\n"})
    built.git("commit", "-qam", "Amended", "--amend")
    built.git("reflog", "expire", "--expire=now", "--all")
    built.git("gc", "-q", "--prune=now")
    assert brief(built) == ["diverged", "HEAD_UNRESOLVED"]
    built.put({"b.md": "# Edited\n"})
    assert brief(built) == ["diverged", "HEAD_UNRESOLVED", "DIRTY_FILE M b.md"]


def test_damaged_ledger_lines_are_passed_over(built):
    old = built.git("rev-parse", "HEAD")
    with open(built.output / "builds.jsonl", "ab") as ledger:
        ledger.write(b'{"git_head": "--all"}\n{"git_head": 7}\n{}\n[]\n\xff\0\n{"git_head": "abc')
    assert brief(built) == ["fresh"]
    built.commit()
    assert (status(built).state, status(built).commit) == ("behind", old)


def test_a_graph_from_before_the_first_commit(repo):
    repo.write(FILES)
    repo.commit({"a.md": "# Changed\n"})
    assert brief(repo) == ["behind"]
    assert "records no commit" in status(repo).reasons[0]


@pytest.mark.parametrize("in_git", [True, False])
def test_uncommitted_edits(project, in_git):
    if in_git:
        project.git("init")
        project.commit(FILES)
    project.write(FILES)
    project.put({"a.md": "# Z\n", "c.md": FILES["c.md"], "new.md": "", "notes.txt": "x", "new.txt": ""})
    (project.root / "b.md").unlink()
    assert brief(project) == ["dirty", "DIRTY_FILE M a.md", "DIRTY_FILE D b.md", "DIRTY_FILE A new.md"]
    assert [each.node_id for each in status(project).findings] == ["a.md", "b.md", None]
    project.update()
    assert brief(project) == ["fresh"]


def test_an_indexed_edit_that_was_undone(built):
    built.write({"a.md": "# Draft\n"})
    built.git("restore", "a.md")
    assert brief(built) == ["dirty", "DIRTY_FILE M a.md"]


def test_edits_on_top_of_commits(built):
    built.commit({"a.md": "# One\n", "b.md": "# One\n", "new.md": "# One\n"})
    built.put({"a.md": "# Two\n", "b.md": "# One\r\n", "new.md": "# Two\n"})
    stale, dirty = ["STALE_FILE M a.md", "STALE_FILE M b.md"], ["DIRTY_FILE M a.md", "DIRTY_FILE A new.md"]
    assert brief(built) == ["behind", "BEHIND", *stale, *dirty]


def test_a_file_that_only_a_link_cares_about(project):
    project.write({"a.md": "![logo](logo.png)\n"})
    project.put({"logo.png": b"\x89PNG", "elsewhere/other.png": b""})
    assert brief(project) == ["dirty", "DIRTY_FILE A logo.png"]
    project.update()
    (project.root / "logo.png").unlink()
    assert brief(project) == ["dirty", "DIRTY_FILE D logo.png"]


def test_findings_are_the_same_anywhere(repo, tmp_path):
    names = ["sub/-é #1\n.md", "sub/z.md", "outside.md", "subway.md"]
    repo.commit(dict.fromkeys(names, "# Old\n"))
    (sub := Project(repo.root / "sub")).update()
    repo.git("mv", "sub/z.md", "sub/y.md")
    repo.commit(dict.fromkeys(set(names) - {"sub/z.md"}, "# New\n"))
    assert brief(sub) == ["behind", "BEHIND", "STALE_FILE M -é #1\n.md", "STALE_FILE D z.md"]
    first = repo.json("status", "--root", "sub")["findings"]
    assert first[1]["node_id"] == "-é %231\n.md" and "3 files changed" in first[0]["message"]

    copy = Project(shutil.copytree(repo.root, tmp_path / "copy"))
    (tmp_path / "order").write_text("*z.md\n")
    options = {"diff.renames": "copies", "diff.orderFile": tmp_path / "order", "diff.relative": "true"}
    for name, value in {**options, "core.abbrev": 5, "core.quotePath": "false", "color.ui": "always"}.items():
        copy.git("config", name, str(value))
    second = copy.json("status", "--root", "sub", env={**os.environ, "LC_ALL": "C"})["findings"]
    assert json.dumps(second) == json.dumps(first)


def test_a_sha256_repository(project):
    project.git("init", "--object-format=sha256")
    project.commit(FILES)
    project.update()
    project.commit({"a.md": "# Changed\n"})
    assert brief(project) == ["behind", "BEHIND", "STALE_FILE M a.md"]


@pytest.mark.parametrize("lost", ["HEAD", "HEAD^{tree}", "branch"])
def test_a_failed_git_call_is_an_error(built, lost):
    built.commit({"a.md": "# Changed\n"})
    if lost == "branch":
        built.put({".git/refs/heads/main": "garbage\n"})
    else:
        name = built.git("rev-parse", lost)
        (built.root / ".git" / "objects" / name[:2] / name[2:]).unlink()
    done = built.run("status", status=2)
    assert done.stdout == "" and done.stderr.startswith("graphify: error: git ")
