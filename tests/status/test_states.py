"""The states that are not about staleness, and the promise to change nothing."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from graphify.engine import digest
from graphify.health.status import graph_status
from graphify.sources.root import find_root
from graphify.store.lock import Lock
from graphify.triggers.watch.state import WATCHER_LOCK, WATCHER_STATE
from tests.engine.test_workers import FRAGILE, with_site
from tests.scenario import Project

DIE_BEFORE_PUBLISHING = """
import os, graphify, graphify.engine.live
graphify.engine.live.publish = lambda *arguments: os._exit(9)
graphify.update(".")
"""


def status(project):
    return graph_status(find_root(project.root))


def traces(folder):
    found = [folder, *folder.rglob("*")]
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in found}


def test_missing(repo):
    repo.commit({"a.md": "# A\n"})
    assert repo.run("status").stdout.startswith("Graph: missing\n")
    assert repo.json("status", "--exit-code", status=1)["findings"] == []
    assert not repo.output.exists()


def test_fresh_in_words(repo):
    head = repo.commit({"a.md": "# A\n"})
    repo.update()
    assert repo.run("status", "--exit-code").stdout.splitlines() == [
        f"Graph: fresh, at {head[:12]}, 2 nodes and 1 edge",
        "No file of code was found.",
        "Hooks: not installed",
        "Watcher: not running",
    ]


def test_it_changes_no_file(repo):
    repo.commit({"a.md": "# A\n", "b.md": "# B\n"})
    repo.update()
    repo.commit({"a.md": "# Changed\n"})
    repo.put({"b.md": "# B\n"})
    before = traces(repo.root)
    assert status(repo).state == "behind"
    assert traces(repo.root) == before


def test_a_run_that_died_before_publishing(project):
    project.write({"a.md": "# A\n"})
    project.put({"a.md": "# A\n## B\n"})
    assert subprocess.run([sys.executable, "-c", DIE_BEFORE_PUBLISHING], cwd=project.root).returncode == 9
    before = traces(project.root)
    assert project.output / "graph.db-wal" in before
    found = status(project)
    assert (found.state, found.nodes, found.findings) == ("incomplete", 3, ())
    assert traces(project.root) == before
    project.update()
    assert status(project).state == "fresh"


@pytest.mark.parametrize("name", ["graph.json", "manifest.json", "graph.db"])
@pytest.mark.parametrize("content", [None, b"", b"garbage" * 1000], ids=["deleted", "empty", "garbage"])
def test_a_spoilt_file(project, name, content):
    project.write({"a.md": "# A\n"})
    (project.output / name).unlink() if content is None else (project.output / name).write_bytes(content)
    found = status(project)
    assert found.state == ("missing" if name == "graph.db" and not content else "incomplete")
    assert "run `graphify" in found.reasons[0]


def test_a_store_whose_checksums_fail(project):
    project.write({"a.py": "def f(): ...\n", "b.py": "from a import f\nf()\n"})
    with closing(sqlite3.connect(project.output / "graph.db")) as connection, connection:
        assert connection.execute("UPDATE mentions SET data = zeroblob(length(data))").rowcount
    found = status(project)
    assert found.state == "incomplete" and "is damaged" in found.reasons[0]
    project.run("rebuild")
    assert status(project).state == "fresh"


def test_a_store_from_other_code_or_settings(project, monkeypatch):
    project.write({"a.md": "# A\n"})
    project.put({"graphify.toml": "max_depth = 50\n"})
    assert status(project).state == "incomplete" and "other settings" in status(project).reasons[0]
    project.update()
    monkeypatch.setattr(digest, "code_digest", lambda output="": "upgraded")
    assert status(project).state == "incomplete" and "another version" in status(project).reasons[0]
    with closing(sqlite3.connect(project.output / "graph.db")) as connection:
        connection.execute("PRAGMA user_version = 999")
    assert status(project).state == "incomplete" and "another release" in status(project).reasons[0]


def test_no_export_is_fresh_without_graph_json(project):
    project.put({"a.md": "# A\n", "graphify.toml": "export = false\n"})
    project.run("rebuild")
    assert status(project).state == "fresh"


def test_a_file_that_crashed_its_parser(project, tmp_path):
    Project(tmp_path / "site").put({"sitecustomize.py": FRAGILE})
    project.put({"a.py": "'RAISE'\n"})
    project.run("rebuild", env=with_site(tmp_path / "site"))
    found = status(project)
    assert (found.state, found.findings) == ("incomplete", ())
    assert [(problem.path, problem.status) for problem in found.problems] == [("a.py", "crashed")]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a FIFO")
def test_skipped_files_are_listed_and_leave_the_graph_fresh(project):
    large = {f"large{number:02}.md": "#" * 200 for number in range(20)}
    os.mkfifo(project.root / "pipe.md")
    project.write({"graphify.toml": "max_file_bytes = 100\n", **large})
    result = project.json("status", "--exit-code")
    assert result["problems"][-1] == {"path": "pipe.md", "status": "skipped", "reason": "not a regular file"}
    text = project.run("status").stdout
    assert "skipped: large00.md: larger than max_file_bytes" in text and "and 1 more" in text
    assert "pipe.md" in project.run("status", "--all").stdout


def test_the_watcher_s_health_is_shown(project):
    project.write({"a.md": "# A\n"})
    (project.output / WATCHER_STATE).write_text('{"mode": "polling", "failure": "the disk is full"}')
    with Lock(str(project.output / WATCHER_LOCK)).acquire(0):
        assert "Watcher: running (polling)\n  last failure: the disk is full" in project.run("status").stdout


def test_a_linked_output_folder_is_refused(project, tmp_path):
    project.output.symlink_to(tmp_path)
    assert "symbolic link" in project.run("status", status=2).stderr
