"""The background run: how it is started, and what is said when it fails."""

import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

from graphify.triggers.hooks import log
from tests.hooks.hooked import wait_until, write_script


def with_path(*folders):
    """An environment whose PATH holds git and nothing else but `folders`."""
    return {"env": {**os.environ, "PATH": os.pathsep.join(map(str, folders))}}


@pytest.fixture
def bare_path(tmp_path):
    (folder := tmp_path / "bin").mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    return folder


def test_the_commit_does_not_wait_and_the_worker_yields(hooked):
    workers = hooked.record_workers()
    with hooked.writer_lock():
        hooked.commit()
        wait_until(lambda: hooked.health().running)
        (worker,) = workers()
        assert os.getpriority(os.PRIO_PROCESS, worker) >= 10
        assert os.getsid(worker) == worker
        os.kill(worker, signal.SIGHUP)
        assert "updating now" in hooked.run("hook", "status").stdout
    hooked.caught_up()


def test_a_bare_path_and_an_odd_interpreter_that_then_goes(repo, tmp_path, bare_path):
    odd = tmp_path / 'it\'s a "venv" $x `y` \\n'
    odd.symlink_to(sys.prefix)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "executable", str(odd / Path(sys.executable).relative_to(sys.prefix)))
        repo.install()
    repo.commit({"a.md": "# A\n"}, **with_path(bare_path))
    repo.caught_up()

    odd.unlink()
    repo.commit(**with_path(bare_path))
    (line,) = repo.said.splitlines()
    assert str(odd) in line and "is gone" in line
    assert repo.json("hook", "status", "--exit-code", status=1)["state"] == "broken"
    assert "is gone" in repo.run("status").stdout
    repo.install()
    assert repo.health().is_sound


def test_the_graphify_on_the_path_stands_in_only_if_it_is_ours(hooked, tmp_path, bare_path):
    (hooked.state / "python").write_text("/gone/python\n")
    other = write_script(tmp_path / "other" / "graphify", f"#!/bin/sh\n: >'{tmp_path}/ran'\n")
    write_script(hooked.root / "graphify", f"#!/bin/sh\n# graphify.cli.main\n: >'{tmp_path}/ran'\n")
    for folder in (other.parent, "."):
        hooked.commit(**with_path(folder, bare_path))
        hooked.settle()
        assert "is gone" in hooked.said
    assert not (tmp_path / "ran").exists()
    hooked.commit(**with_path(Path(sys.executable).parent, bare_path))
    assert hooked.said == ""
    hooked.caught_up()


def test_nothing_is_imported_from_the_repository(hooked, tmp_path):
    trap = f"open({str(tmp_path / 'imported')!r}, 'w')\n"
    names = ("graphify/__init__", "json", "sitecustomize", "sqlite3", "msgspec")
    hooked.commit({f"{name}.py": trap for name in names}, env={**os.environ, "PYTHONPATH": "."})
    hooked.caught_up()
    assert not (tmp_path / "imported").exists()


def test_a_failure_is_told_until_a_run_succeeds(hooked):
    hooked.commit({"graphify.toml": "colour = 1\n"})
    hooked.settle()
    assert "unknown setting 'colour'" in hooked.log()
    assert "last failure: graphify.toml: unknown setting" in hooked.run("hook", "status").stdout
    (hooked.root / "graphify.toml").unlink()
    assert "unknown setting" in hooked.json("status")["hooks"]["last_failure"]
    hooked.commit()
    (line,) = hooked.said.splitlines()
    assert line.startswith("graphify: the last background update failed: graphify.toml")
    hooked.caught_up()


def test_an_interpreter_that_has_lost_the_package(hooked, tmp_path):
    python = write_script(tmp_path / "python", f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
    (hooked.state / "python").write_text(f"{python}\n")
    hooked.commit()
    hooked.settle()
    assert "No module named graphify" in hooked.health().last_failure


def test_the_time_limit(hooked):
    with hooked.writer_lock():
        hooked.commit({"graphify.toml": "hook_timeout_seconds = 1\n"})
        hooked.settle()
    assert "time limit of 1 s" in hooked.health().last_failure
    assert "time limit of 1 s" in hooked.log()
    assert not (hooked.output / "graph.json").exists()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_worker_that_is_ended(hooked, number):
    workers = hooked.record_workers()
    with hooked.writer_lock():
        hooked.commit()
        wait_until(lambda: hooked.health().running)
        os.kill(workers()[0], number)
        hooked.settle()
    assert f"status {128 + number}" in hooked.health().last_failure
    hooked.commit({"b.md": "# B\n"})
    hooked.caught_up()


def test_a_run_cut_short_by_a_power_failure(hooked):
    (hooked.state / "taken").write_text("post-commit\n")
    assert "killed" in hooked.health().last_failure
    hooked.commit()
    hooked.caught_up()


@pytest.mark.parametrize("link", [".graphify", ".graphify/hook.log"])
def test_nothing_is_written_through_a_link(hooked, tmp_path, link):
    (outside := tmp_path / "outside").mkdir()
    (hooked.root / link).parent.mkdir(exist_ok=True)
    (hooked.root / link).symlink_to(outside if link == ".graphify" else outside / "log")
    hooked.commit()
    hooked.settle()
    assert os.listdir(outside) == []
    assert "symbolic link" in hooked.health().last_failure


def test_the_log_is_bounded(tmp_path):
    for number in range(40):
        log.append(str(tmp_path), "post-commit", "noise\n" * 5000 + f"run {number}")
        assert (tmp_path / log.NAME).stat().st_size <= log.MAX_BYTES
    assert (tmp_path / log.NAME).read_text().endswith("run 39\n")
