"""The user's own files and records are kept, and a doubtful set-up is named."""

import os

import pytest

import graphify
from graphify.engine.live import Request
from graphify.health.status import graph_status
from graphify.model.errors import GraphifyError
from graphify.query.current import refresh
from graphify.review.journal import Journal
from graphify.review.reasons import add_note
from graphify.revisions.snapshot import write_file
from graphify.sources.root import Root, find_root

FILES = {"docs/a.md": "# A\n"}


def test_a_first_build_removes_only_what_a_run_left(project):
    mine = ["draft-notes.md", "draft-1.db", "graph.db-backup"]
    left = ["draft-0123456789abcdef.db", "graph.db-journal"]
    project.write({**FILES, **{f".graphify/{name}": "!kept\n" for name in (*mine, *left, ".gitignore")}})
    assert [name for name in (*mine, *left) if (project.output / name).exists()] == mine
    assert (project.output / ".gitignore").read_text() == "*\n!kept\n"


def test_no_output_replaces_a_record_or_the_lock(project):
    project.write(FILES)
    note = add_note(find_root(project.root), "Finance asked", None)
    (record,) = project.root.glob(".graphify-reviews/*")
    (project.root / "link").symlink_to(record)
    for target in (record, project.root / "link", project.output / "lock"):
        with pytest.raises(GraphifyError, match="write to another"):
            write_file(str(target), [b"{}"])
    assert list(Journal(find_root(project.root)).notes) == [note.id]


def test_records_outside_a_sparse_checkout_are_read_from_git(repo):
    root = find_root(repo.root)
    old = add_note(root, "Finance asked", None)
    repo.commit(FILES)
    repo.git("sparse-checkout", "set", "--cone", "--sparse-index", "docs")
    new = add_note(root, "And again", None)
    journal = Journal(root)
    assert list(journal.notes) == [old.id, new.id]
    assert "git sparse-checkout add" in journal.warnings[0]


@pytest.mark.parametrize("rule", [".graphify*", "*.json"])
def test_a_rule_that_hides_the_records(repo, rule):
    repo.put({".gitignore": f"{rule}\n"})
    add_note(find_root(repo.root), "Finance asked", None)
    (warning,) = Journal(find_root(repo.root)).warnings
    repo.put({".gitignore": "\n".join([rule, *warning.split("`")[1::2]])})
    assert Journal(find_root(repo.root)).warnings == []


@pytest.mark.skipif(os.name == "nt", reason="needs a ctime that is the time of the last change")
def test_new_permissions_are_no_edit(project):
    project.write(FILES)
    published = project.output / "graph.json"
    published.chmod(0o444)
    os.utime(published, (1, 1))
    assert graph_status(find_root(project.root)).state == "fresh"
    assert project.update().notices == ()
    published.chmod(0o644)
    published.write_bytes(published.read_bytes().replace(b'"A"', b'"B"'))
    os.utime(published, (1, 1))
    assert graph_status(find_root(project.root)).state == "incomplete"


def test_a_query_does_not_start_on_a_home_folder(project, repo, monkeypatch):
    told = []
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(project.root))
    for folder in (project.root, project.root.parent):
        with pytest.raises(GraphifyError, match="your home folder"):
            refresh(Root(str(folder), None), Request("query"), None, told.append)
    assert not project.output.exists()
    project.write(FILES)
    assert refresh(find_root(project.root), Request("query"), None, told.append) and not told
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(repo.root))
    assert refresh(find_root(repo.root), Request("query"), None, told.append)
    assert "is your home folder" in told[0]


def test_installed_packages_get_a_hint(project):
    inside = ["node_modules/a/node_modules/b/a.md", "api/env/lib/python3.12/site-packages/a.md"]
    (hint,) = project.write(dict.fromkeys([*inside, "my_node_modules/a.md"], "")).notices
    assert "2 files of installed packages in node_modules/ and 1 other folder" in hint
    assert project.write({".gitignore": "node_modules/\n"}).notices == ()


@pytest.mark.skipif(os.name == "nt", reason="needs a table of mounts")
def test_a_network_file_system_gets_a_warning(project, tmp_path, monkeypatch):
    mounts = tmp_path / "mounts"
    mounts.write_text(f"/dev/sda / ext4 rw 0 0\nfiler:/x {tmp_path}/my\\040share nfs4 rw 0 0\n")
    monkeypatch.setattr("graphify.sources.mounts._MOUNTS", str(mounts))
    (tmp_path / "my share").mkdir()
    assert "network file system" in graphify.update(tmp_path / "my share").notices[0]
    assert project.write(FILES).notices == ()
