"""A run ends at every write in turn. Readers see a whole graph, and the next run puts all right."""

import errno
import itertools
import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time

import pytest

import graphify
from graphify.store.database import NoStore, Store
from graphify.store.export import graph_json
from graphify.store.writable import WritableStore
from tests.scenario import GRAPHIFY, Project, full_build
from tests.seed import seed

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")

OLD = {"a.py": "def f(): ...\n", "b.py": "from a import f\nf()\n"}
NEW = {"a.py": "import os\ndef g(): ...\n"}
KEPT = {"code.json", ".gitignore", "builds.jsonl", "cache", "graph.db", "graph.json", "lock", "manifest.json"}


def update_with_a_fault(root, step, fault):
    """In a process of its own. Returns whether the run got as far as the fault."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, 5, -signal.SIGKILL)
        return status != 0
    status, steps, connect = 1, itertools.count(), sqlite3.connect

    def write():
        if next(steps) == step:
            if fault == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def audit(event, arguments):
        writes = event in ("os.rename", "os.remove", "os.mkdir", "os.utime")
        if (writes or (event == "open" and arguments[2] & os.O_CREAT)) and str(root) in str(arguments[0]):
            write()

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(lambda sql: sql.startswith(("SELECT", "PRAGMA", "--")) or write())
        return connection

    try:
        sys.addaudithook(audit)
        if fault == "kill":
            sqlite3.connect = traced
        graphify.update(root)
        status = 5 if next(steps) > step else 0
    except graphify.WriteError:
        status = 5
    finally:
        os._exit(status)


def assert_whole_then_recovers(project, whole):
    """`whole` holds the graphs that a reader may see, with None if there may be none yet."""
    path = project.output / "graph.json"
    assert (path.read_bytes() if path.exists() else None) in whole
    if (project.output / "manifest.json").exists():
        assert json.loads((project.output / "manifest.json").read_bytes())["files"]
    try:
        with Store.read(project.output) as store:
            assert b"".join(graph_json(store)) in whole
    except NoStore:
        assert None in whole
    project.update()
    assert {path.name for path in project.output.iterdir()} <= KEPT


@pytest.mark.parametrize("fault", ["kill", "disk full"])
@pytest.mark.parametrize("run", ["first", "update"])
def test_a_fault_at_every_write(tmp_path, fault, run):
    Project(tmp_path / "warm").write(OLD)
    for step in itertools.count():
        project = Project(tmp_path / str(step))
        project.put(OLD)
        old = None
        if run == "update":
            graphify.update(project.root)
            old = (project.output / "graph.json").read_bytes()
        project.put(NEW)
        reached = update_with_a_fault(project.root, step, fault)
        assert_whole_then_recovers(project, {old, full_build(project.root)})
        if not reached:
            break
    assert step > (30 if fault == "kill" else 10)


def test_a_first_build_whose_folder_is_deleted_leaves_the_next_ones_draft_alone(tmp_path):
    output = tmp_path / "output"
    output.mkdir()
    with WritableStore(str(output)) as first:
        shutil.rmtree(output)
        output.mkdir()
        with WritableStore(str(output)) as second:
            with pytest.raises(FileNotFoundError):
                first.move_into_place()
            assert not (output / "graph.db").exists()
            second.move_into_place()
    assert [path.name for path in output.iterdir()] == ["graph.db"]


def test_random_kills(repo, request):
    def files(turn):
        body = "".join(f"def f{k}():\n    return f{(k + turn) % 30}()\n" for k in range(30))
        return {f"m{n}.py": f"import m{(n + turn) % 20}\n{body}" for n in range(20)}

    chance = random.Random(seed())
    repo.write(files(0))
    repo.run("rebuild", "--no-cache")
    started = time.monotonic()
    repo.run("rebuild", "--no-cache")
    duration, kills = time.monotonic() - started, 0
    for turn in itertools.count(1):
        old = (repo.output / "graph.json").read_bytes()
        repo.put(files(turn))
        command = [*GRAPHIFY, chance.choice(["update", "rebuild"])]
        with subprocess.Popen(command, cwd=repo.root, stdout=subprocess.DEVNULL) as process:
            time.sleep(duration * chance.uniform(0.2, 1))
            process.kill()
        if process.returncode == -signal.SIGKILL:
            kills += 1
        else:
            duration *= 0.95
        assert_whole_then_recovers(repo, {old, full_build(repo.root)})
        if kills == (200 if request.config.getoption("--long") else 5):
            break
