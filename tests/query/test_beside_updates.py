"""A query does not write `graph.json`, and waits for no other run while nothing has changed."""

import json

from graphify.store.lock import WRITER_LOCK, Lock
from tests.scenario import full_build


def test_the_export_is_left_for_the_next_update(project):
    project.write({"core.py": "def run(): ...\n"})
    published = [project.output / "graph.json", project.output / "manifest.json"]
    before = [path.read_bytes() for path in published]
    project.put({"app.py": "from core import run\nrun()\n"})
    assert "app.py" in project.run("callers", "run").stdout
    assert [path.read_bytes() for path in published] == before
    status = json.loads(project.run("status", "--json").stdout)
    assert (status["state"], status["export_postponed"]) == ("fresh", True)
    assert "graph.json is older" in project.run("verify").stderr
    step = project.update()
    assert (step.relinked, step.notices) == (0, ())
    assert published[0].read_bytes() == full_build(project.root)
    assert "graph.json" not in project.run("status").stdout


def test_a_query_waits_for_no_writer_while_nothing_has_changed(project):
    project.write({"core.py": "def run(): ...\n"})
    with Lock(str(project.output / WRITER_LOCK)).acquire(0):
        done = project.run("find", "run")
    assert ("core.py" in done.stdout, done.stderr) == (True, "")
