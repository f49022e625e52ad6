"""Each gate through the command line: a repository that fails it, and a near miss."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

from graphify.model.errors import GraphifyError
from graphify.sources import git
from tests.scenario import GRAPHIFY

RENAMED = "def amount(items):\n    return round(sum(items), 2)\n"
posix = pytest.mark.skipif(sys.platform == "win32", reason="uses a POSIX shell and signals")


def review(repo, *options, status=0):
    return repo.json("review", "--base", "start", *options, status=status)


def failed(result):
    return [name for name, passed in result["gates"].items() if not passed]


def errors(result):
    return [
        (each["gate"], each["file"], each["line"])
        for each in result["findings"]
        if each["severity"] == "error"
    ]


def everything_in(repo):
    return {path: path.stat().st_mtime_ns for path in repo.root.rglob("*")}


def test_a_pass_builds_the_graph_and_is_recorded(shop):
    result = review(shop, "--tests", "git --version")
    head = shop.git("rev-parse", "HEAD")
    assert (result["verdict"], result["closed"], result["not_evaluated"]) == ("pass", True, [])
    assert (result["refreshed_sha"], result["range"]["head"], failed(result)) == (head, head, [])
    assert [(each["key"], each["change"], each["dependents"]) for each in result["slots"]] == [
        ("prices.py::total", "changed", 1)
    ]
    shop.check()
    assert shop.git("status", "--porcelain") == "?? .graphify-reviews/"
    assert shop.json("review", "--log")["last_reviewed"] == head


def test_a_dry_run_writes_nothing_and_names_what_it_left_out(shop):
    shop.put({"cart.py": "# not committed\n"})
    before = everything_in(shop)
    done = shop.run("review", "--base", "start", "--dry-run", "--tests", "exit 1", "--json")
    result = json.loads(done.stdout)
    assert everything_in(shop) == before
    assert result["not_evaluated"] == ["dirty_working_tree", "graph_refresh", "selfcheck", "tests"]
    assert (result["verdict"], result["closed"], result["refreshed_sha"]) == ("pass", False, None)
    assert "uncommitted changes, as in cart.py" in done.stderr


def test_range_nonempty(shop):
    assert shop.json("review", "--dry-run", "--base", "HEAD")["gates"]["range_nonempty"]
    shop.git("checkout", "-q", "start")
    assert failed(shop.json("review", "--dry-run", "--base", "main", status=1)) == ["range_nonempty"]


def test_stale_references(shop):
    shop.commit({"prices.py": RENAMED})
    shown = shop.run("review", "--base", "start", "--dry-run", status=1).stdout
    assert "cart.py:5: error: calls prices.py::total, which was re" in shown
    shop.commit({"prices.py": "from sums import total\n", "sums.py": RENAMED.replace("amount", "total")})
    assert review(shop, "--dry-run")["findings"] == []


def test_signature_and_its_override(shop):
    shop.commit({"prices.py": "def total(items, tax):\n    return 0\n"})
    first = review(shop, "--accept-stale", "another gate", "--plan", "tax", "--step", "1", status=1)
    assert (errors(first), first["slots"]) == ([("signature", "cart.py", 5)], [])
    second = review(shop, "--accept-signature", "cart goes next", "--plan", "tax", "--step", "1")
    assert (second["overrides"], second["retries"]) == ({"signature": "cart goes next"}, first["id"])
    assert "accepted despite signature: cart goes next" in shop.run("history", "total").stdout
    shop.commit({"prices.py": "def total(items, tax=0):\n    return 0\n"})
    assert review(shop, "--dry-run")["findings"] == []


def test_accepting_stale_references_overrides_no_other_gate(shop):
    shop.commit({"prices.py": RENAMED})
    result = review(shop, "--accept-stale", "cart is dead code", status=1)
    assert (failed(result), list(result["overrides"])) == (["selfcheck"], ["stale_references"])


def test_dirty_working_tree(shop):
    shop.commit({"notes.txt": "a\n", ".graphify-reviews/README": "a\n"})
    shop.put({"notes.txt": "b\n", ".graphify-reviews/README": "b\n", "untracked.py": ""})
    assert errors(review(shop, status=1)) == [("dirty_working_tree", "notes.txt", 1)]
    assert "manual verdict" in review(shop, "--allow-dirty")["overrides"]["dirty_working_tree"]
    shop.git("restore", "notes.txt")
    assert review(shop)["overrides"] == {}


def test_graph_refresh(shop):
    shop.output.write_text("in the way")
    result = review(shop, status=1)
    assert (failed(result), result["refreshed_sha"]) == (["graph_refresh"], None)
    assert "is not a folder" in result["findings"][0]["message"]
    shop.output.unlink()
    shop.put({".graphify/graph.db": "damaged, and so built again"})
    assert review(shop)["retries"] == result["id"]


def test_the_timeout_on_graphs_is_never_a_pass(shop):
    result = review(shop, "--dry-run", "--timeout-graph", "0.001", status=1)
    assert (failed(result), "signature" in result["not_evaluated"]) == (["graph_refresh"], True)
    assert "ceiling of 0.001 s, after" in result["findings"][0]["message"]


def test_selfcheck(shop):
    shop.commit({"old.py": "print(undefined)\n"})
    assert errors(review(shop, status=1)) == [("selfcheck", "old.py", 1)]
    shop.commit({"old.py": "def unused(): ...\n\n\nprint(undefined)\n"})
    result = shop.json("review", "--base", "HEAD~1")
    assert [(each["gate"], each["severity"]) for each in result["findings"]] == [("selfcheck", "warning")]
    assert result["not_evaluated"] == ["tests"]


@posix
def test_tests(shop):
    done = shop.run("review", "--base", "start", "--tests", "echo 3 fai''led; exit 3", "--json", status=1)
    assert (failed(json.loads(done.stdout)), "tests: 3 failed" in done.stderr) == (["tests"], True)
    assert "exited with status 3" in done.stdout
    assert shop.json("review", "--log")["last_reviewed"] is None


def test_a_commit_made_during_the_review_fails_it(shop):
    assert failed(review(shop, "--tests", "git commit --allow-empty -m Sneak", status=1)) == ["graph_refresh"]


@pytest.fixture
def hanging(tmp_path):
    """A command whose child ignores SIGTERM, and a pipe that stays open for as long as that child lives."""
    path = tmp_path / "alive"
    os.mkfifo(path)
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as pipe:
        yield f"(trap '' TERM; echo up; exec sleep 100) > {shlex.quote(str(path))} & wait", pipe


def wait_for(pipe, wanted):
    deadline = time.monotonic() + 60
    while pipe.read() != wanted:
        assert time.monotonic() < deadline
        time.sleep(0.02)


@posix
def test_the_timeout_on_tests_ends_the_process_group(shop, hanging):
    command, pipe = hanging
    result = review(shop, "--tests", command, "--timeout-tests", "1", status=1)
    assert "ceiling of 1 s, after" in result["findings"][0]["message"]
    wait_for(pipe, b"")


@posix
def test_git_has_a_timeout_too(project, monkeypatch):
    project.put({"git": "#!/bin/sh\nexec sleep 100\n"})
    (project.root / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(project.root), prepend=os.pathsep)
    with (
        git.timeout(0.05),
        pytest.raises(GraphifyError, match=r"git status was stopped at its ceiling of 0\.05 s"),
    ):
        git.git(str(project.root), "status")


@posix
def test_an_interrupted_run_is_no_pass(shop, hanging):
    command, pipe = hanging
    with subprocess.Popen([*GRAPHIFY, "review", "--base", "start", "--tests", command], cwd=shop.root) as run:
        wait_for(pipe, b"up\n")
        run.send_signal(signal.SIGTERM)
    assert run.returncode == 130
    wait_for(pipe, b"")
    log = shop.json("review", "--log")
    assert ([each["verdict"] for each in log["runs"]], log["last_reviewed"]) == (["interrupted"], None)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ((), "give --base REV"),
        (("--base", "nothing"), "names no commit"),
        (("--base", "start", "--accept-stale", " "), "--accept-stale is empty"),
        (("--timeout-tests", "nan"), "not a number of seconds"),
        (("--reasons", "absent.json"), "cannot read absent.json"),
        (("--dry-run", "--reasons", "ask"), "a dry run records no reasons"),
    ],
)
def test_a_mistake_gets_one_line_and_no_record(shop, options, complaint):
    assert complaint in shop.run("review", *options, status=2).stderr
    assert shop.git("status", "--porcelain") == ""


def test_a_root_below_the_top(repo):
    repo.commit({"app/a.py": "def f(): ...\n", "app/b.py": "import a\na.f()\n", "other.txt": "a"})
    repo.commit({"app/a.py": ""})
    repo.put({"other.txt": "b"})
    result = repo.json("review", "--root", "app", "--base", "HEAD~1", "--sarif", "out.sarif", status=1)
    assert errors(result) == [("stale_references", "b.py", 2)]
    assert '"uri": "app/b.py"' in (repo.root / "out.sarif").read_text()
    assert (repo.root / "app" / ".graphify-reviews").is_dir()
