"""`rebuild`, `update` and `verify`, and what all commands share."""

import json
import os
import subprocess
import sys

import networkx
import pytest

import graphify
from graphify.cli.output import ProgressBar

FILES = {"a.py": "def f(): ...\n", "lib/b.py": "from a import f\nf()\n"}


def test_changed_builds_when_there_is_no_graph_then_does_only_what_changed(repo):
    repo.put(FILES)
    first = repo.json("rebuild", "--changed")
    assert (first["full"], first["parsed"], first["relinked"], first["removed"]) == (True, 2, 2, 0)
    repo.check()
    assert (first["nodes"], first["edges"]) == (len(repo.nodes), len(repo.links))
    repo.put({"lib/b.py": "", "unnamed.py": "x = 1\n"})
    second = repo.json("update", "b.py", "gone.py", cwd=repo.root / "lib")
    assert second["changed"] == ["lib/b.py", "unnamed.py"]
    assert repo.run("update").stdout.startswith("Up to date")


def test_a_full_build_uses_the_cache_unless_told_not_to(project):
    project.write(FILES)
    assert project.json("rebuild")["parsed"] == 0
    assert project.json("rebuild", "--no-cache")["parsed"] == 2


def test_the_summary_says_what_was_skipped_and_names_stay_text(project):
    project.put({"bad\x1b[31m\n.py": b"\0" * 100})
    assert "skipped: bad\\x1b[31m\\n.py: binary content" in project.run("rebuild").stdout


def test_verify_lists_differences_and_changes_nothing(repo):
    repo.write(FILES)
    assert repo.json("verify")["identical"]
    repo.put({"a.py": "\ndef g(): ...\n"})
    before = {path: path.read_bytes() for path in repo.root.rglob("*") if path.is_file()}
    found = {(each["change"], each["id"]) for each in repo.json("verify", status=1)["differences"]}
    assert {("missing", "a.py::g"), ("changed", "a.py"), ("extra", "a.py -contains-> a.py::f")} <= found
    assert {path: path.read_bytes() for path in repo.root.rglob("*") if path.is_file()} == before


def test_verify_reads_the_published_file_too(project):
    project.write(FILES)
    path = project.output / "graph.json"
    path.write_bytes(path.read_bytes().replace(b'"label":"f"', b'"label":"x"'))
    assert "graph.json: changed node a.py::f" in project.run("verify", status=1).stdout


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["nonsense"], "invalid choice"),
        (["rebuild", "--root", "absent"], "is not a folder"),
        (["rebuild", "a.py"], "paths go with --changed"),
        (["update", "../outside.py"], "outside the root"),
        (["update", "--workers", "0"], "above 0"),
        (["verify"], "no graph here yet"),
    ],
)
def test_a_mistake_gets_one_line(project, words, complaint):
    failed = project.run(*words, status=2)
    (line,) = failed.stderr.splitlines()
    assert complaint in line
    assert failed.stdout == ""


def test_a_closed_pipe_is_quiet(project):
    reader, writer = os.pipe()
    os.close(reader)
    done = project.run("rebuild", status=141, capture_output=False, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == ""


@pytest.mark.parametrize("terminal", [True, False])
def test_the_progress_bar_is_for_terminals_and_long_runs(terminal, capsys, monkeypatch):
    clock = iter([0, 0.1, 5])
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setattr("graphify.cli.output.time.monotonic", lambda: next(clock, 5))
    with ProgressBar() as progress:
        progress("parsing", 1, 10)
        progress("parsing", 5, 10)
    drawn = capsys.readouterr().err
    assert ("5/10" in drawn, "1/10" in drawn) == (terminal, False)


def test_a_run_with_nothing_to_do_imports_nothing_heavy(repo):
    repo.write(FILES)
    imported = repo.run("update", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "graphify.engine.live" in imported
    for module in ("msgspec", "tree_sitter", "networkx", "pygit2", "watchdog", "markdown_it", "dataclasses"):
        assert module not in imported


def test_networkx_reads_the_file_as_the_api_gives_it(project):
    project.write(FILES)
    read = networkx.node_link_graph(json.loads((project.output / "graph.json").read_bytes()), edges="links")
    loaded = graphify.load(project.root)
    assert isinstance(loaded, networkx.MultiDiGraph)
    assert networkx.utils.graphs_equal(read, loaded)
    assert loaded.edges["lib/b.py", "a.py::f", "calls"]["lines"] == [2]
    project.put({"c.py": ""})
    assert "c.py" not in graphify.load(project.root)
    assert "c.py" in graphify.load(project.root, refresh=True)


def test_every_public_name_exists():
    assert all(getattr(graphify, name) for name in graphify.__all__)
