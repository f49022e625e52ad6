"""What goes wrong around a watcher is said in one line, and it carries on or ends cleanly."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

import graphify
from graphify.engine import digest, freshness
from graphify.sources.root import find_root
from graphify.store.lock import WRITER_LOCK, Lock
from graphify.triggers.watch import upgrade
from graphify.triggers.watch.state import WatcherHealth, watcher_health
from tests.scenario import GRAPHIFY
from tests.watch.process import DEADLINE_SECONDS, WHOLE_TREE, linux_only, output_stamps, posix_only

HEALTHY = WatcherHealth(True, "events", None)
ABSENT = WatcherHealth(False, None, None)


@linux_only
def test_at_the_watch_limit_it_says_so_and_polls(project, watch):
    seam = """
        import ctypes, errno
        from watchdog.observers import inotify_c
        def add_watch(instance, path, mask, real=inotify_c.inotify_add_watch):
            if not path.endswith(b"too many"):
                return real(instance, path, mask)
            ctypes.set_errno(errno.ENOSPC)
            return -1
        inotify_c.inotify_add_watch = add_watch
    """
    watcher = watch(project, seam=seam)
    project.put({"too many/a.md": "# A"})
    watcher.says("the limit on watches is reached (raise fs.inotify.max_user_watches); polling instead")
    watcher.until(lambda: watcher.health() == WatcherHealth(True, "polling", None))
    project.put({"too many/a.md": "# B"})
    assert "too many/a.md#b" in watcher.catches_up()
    assert watcher.watches() == []


@linux_only
def test_with_no_inotify_instance_to_be_had_it_polls(project, watch):
    seam = """
        import ctypes, errno
        from watchdog.observers import inotify_c
        inotify_c.inotify_init = lambda: (ctypes.set_errno(errno.EMFILE), -1)[1]
    """
    watcher = watch(project, seam=seam)
    watcher.says("max_user_instances")
    project.put({"a.md": "# A"})
    assert "a.md#a" in watcher.catches_up()


@linux_only
def test_the_event_queue_overflows(project, watch):
    room = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if room > 2_000_000:
        pytest.skip("the queue is too long to fill")
    project.put({"a.md": "# A", "0.txt": "", "1.txt": ""})
    watcher = watch(project)
    watcher.process.send_signal(signal.SIGSTOP)
    os.waitpid(watcher.process.pid, os.WUNTRACED)
    for number in range(room + 10):
        os.utime(project.root / f"{number % 2}.txt")
    project.put({"a.md": "# Lost", "new/b.md": "# Lost"})
    watcher.process.send_signal(signal.SIGCONT)
    watcher.says("dropped events")
    assert {"a.md#lost", "new/b.md#lost"} <= watcher.catches_up()
    project.put({"new/b.md": "# Seen"})
    assert "new/b.md#seen" in watcher.catches_up()
    assert len(watcher.notices) == 2


@pytest.mark.parametrize("way", ["", WHOLE_TREE], ids=["native", "whole tree"])
def test_the_watching_thread_dies(project, watch, way):
    seam = """
    from graphify.triggers.watch.events import EventQueue
    def touched(self, path, real=EventQueue.touched):
        if path.startswith("fatal"):
            raise RuntimeError("out of order")
        real(self, path)
    EventQueue.touched = touched
    """
    watcher = watch(project, seam=way + seam)
    for death in (1, 2):
        project.put({f"fatal{death}.md": "# Lost"})
        watcher.says("the watching thread died; starting it again", death)
        assert f"fatal{death}.md" in watcher.catches_up()
    project.put({"a.md": "# A"})
    watcher.catches_up()
    assert watcher.health() == HEALTHY
    project.put({"fatal3.md": "# Lost"})
    watcher.says("keeps dying; polling instead")
    assert "fatal3.md" in watcher.catches_up()


@posix_only
@pytest.mark.parametrize("arguments", [(), ("--poll",)])
def test_the_root_is_deleted(repo, watch, arguments):
    repo.commit({f"d{n}/a.md": "# A" for n in range(20)})
    watcher = watch(repo, *arguments)
    # Slowly, and our folder first: if the watcher made that again, the root could not go.
    for entry in sorted(repo.root.iterdir(), key=lambda entry: entry != repo.output):
        shutil.rmtree(entry)
        time.sleep(0.07)
    repo.root.rmdir()
    assert watcher.ends() == 2
    assert "was deleted or moved" in watcher.notices[-1]
    assert not repo.root.exists()


@posix_only
def test_the_root_is_moved_and_another_takes_its_place(project, tmp_path, watch):
    watcher = watch(project)
    project.root.rename(tmp_path / "elsewhere")
    project.root.mkdir()
    assert watcher.ends() == 2
    assert os.listdir(project.root) == []


@posix_only
def test_the_output_folder_is_deleted(repo, watch):
    repo.commit({"a.md": "# A"})
    watcher = watch(repo)
    repo.git("clean", "-xfdq")
    assert "a.md#a" in watcher.catches_up()
    assert watcher.until(lambda: watcher.health() == HEALTHY)
    assert repo.git("status", "--porcelain") == ""


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_it_cleanly(project, watch, name):
    project.put({"a.md": "# A"})
    watcher = watch(project, seam="import signal; signal.signal(signal.SIGHUP, signal.SIG_DFL)")
    # A terminal signals the whole group, workers included.
    (os.kill if name == "SIGTERM" else os.killpg)(watcher.process.pid, getattr(signal, name))
    assert (watcher.ends(), watcher.notices[1:]) == (0, ["graphify: stopped"])
    assert watcher.health() == ABSENT


@posix_only
def test_ctrl_c_while_a_worker_starts_gives_no_traceback(project, watch):
    project.put({"a.md": "# A"})
    seam = """
        from graphify.engine import launch
        launch._BOOT = "import os, signal; os.kill(os.getpid(), signal.SIGINT); " + launch._BOOT
    """
    watcher = watch(project, seam=seam)
    assert (watcher.updates[0]["problems"], len(watcher.notices)) == ([], 1)


@posix_only
def test_a_signal_in_the_midst_of_an_update_leaves_the_old_graph(project, watch):
    project.write({"a.md": "# A"})
    project.put({"a.md": "# B"})
    seam = """
        import os, signal, time
        from graphify.engine.update import Update
        def apply(self, changes, real=Update.apply):
            real(self, changes)
            os.kill(os.getpid(), signal.SIGTERM)
            time.sleep(600)
        Update.apply = apply
    """
    assert watch(project, seam=seam, ready=False).ends() == 0
    assert "a.md#a" in graphify.load(project.root)
    assert project.update().changed == ("a.md",)


def test_health_is_read_only_and_true_after_a_kill(project, watch):
    root = find_root(project.root)
    assert (watcher_health(root), project.output.exists()) == (ABSENT, False)
    watcher = watch(project, "--poll")
    assert watcher_health(root) == WatcherHealth(True, "polling", None)
    watcher.process.kill()
    watcher.ends()
    before = output_stamps(project)
    assert watcher_health(root) == WatcherHealth(False, None, "it was killed, or crashed")
    assert output_stamps(project) == before
    assert watch(project).health() == HEALTHY


@pytest.mark.parametrize("state", [b"", b"\xff{", b"[1]", b'{"mode": 3, "failure": {}}'])
def test_health_passes_over_a_damaged_record(project, state):
    project.put({".graphify/watch.json": state})
    assert watcher_health(find_root(project.root)) == ABSENT


def test_a_second_watcher_is_turned_away(project, watch):
    watcher = watch(project)
    (line,) = project.run("watch", "--poll", status=2).stderr.splitlines()
    assert "another `graphify watch` already keeps" in line
    assert watcher.health() == HEALTHY


def test_bad_settings_are_reported_once_and_waited_out(project, watch):
    project.put({"graphify.toml": "colour = 1"})
    watcher = watch(project, ready=False)
    watcher.says("unknown setting 'colour'")
    assert "colour" in watcher.health().last_failure
    project.put({"docs/a.md": "# A", "graphify.toml": ""})
    assert "docs/a.md#a" in watcher.catches_up()
    watcher.until(lambda: watcher.health() == HEALTHY)
    assert len(watcher.notices) == 2


def test_a_lock_timeout_is_retried(project, watch):
    watcher = watch(project, "--lock-timeout", 1)
    with Lock(str(project.output / WRITER_LOCK)).acquire(DEADLINE_SECONDS):
        project.put({"a.md": "# A"})
        watcher.says("still holds")
        assert "still holds" in watcher.health().last_failure
    assert "a.md#a" in watcher.catches_up()


@linux_only
def test_a_write_that_finds_no_room_is_retried(project, watch):
    import resource

    watcher = watch(project)
    soft, hard = resource.prlimit(watcher.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(watcher.process.pid, resource.RLIMIT_FSIZE, (5000, hard))
    project.put({"a.md": "# A"})
    watcher.says("the update failed, and will be tried again")
    assert watcher.health().last_failure
    resource.prlimit(watcher.process.pid, resource.RLIMIT_FSIZE, (soft, hard))
    assert "a.md#a" in watcher.catches_up()
    watcher.until(lambda: watcher.health() == HEALTHY)


def test_code_is_read_again_only_when_a_stamp_has_moved(tmp_path, monkeypatch):
    installed, reads = tmp_path / "graphify", []
    shutil.copytree(Path(graphify.__file__).parent, installed, ignore=shutil.ignore_patterns("__pycache__"))
    code = freshness.RunningCode()
    monkeypatch.setattr(digest, "_PACKAGE", str(installed))
    monkeypatch.setattr(
        freshness, "installed_code_digest", lambda: reads.append(1) or digest.installed_code_digest()
    )
    monkeypatch.setattr(upgrade, "_starts", lambda: True)
    monkeypatch.setattr(freshness, "safely_past", lambda: 0)
    upgrade.check_upgrade(code)
    monkeypatch.setattr(freshness, "safely_past", lambda: 2**63)
    upgrade.check_upgrade(code)
    upgrade.check_upgrade(code)
    assert len(reads) == 2
    (installed / "languages/go/new.py").write_text("")
    with pytest.raises(upgrade.Upgraded):
        upgrade.check_upgrade(code)


@linux_only
def test_it_starts_again_after_an_upgrade_once_that_is_whole(project, tmp_path, watch):
    installed = tmp_path / "site/graphify"
    shutil.copytree(Path(graphify.__file__).parent, installed, ignore=shutil.ignore_patterns("__pycache__"))
    watcher = watch(project, env={**os.environ, "PYTHONPATH": str(installed.parent)})
    module = installed / "engine/live.py"
    code = module.read_text()
    module.write_text(code + "half written(")
    project.put({"a.md": "# A"})
    watcher.says("does not start")
    assert len(watcher.lines) == 1
    module.write_text(code + "# New\n")
    watcher.says("was upgraded")
    assert watcher.reports("a.md")["full"]
    assert (watcher.health(), watcher.watches()) == (HEALTHY, [1])


@posix_only
def test_a_closed_pipe_ends_it_quietly(project):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        options = {"stdout": pipe, "stderr": subprocess.PIPE, "timeout": DEADLINE_SECONDS}
        done = subprocess.run([*GRAPHIFY, "watch"], cwd=project.root, **options)
    assert (done.returncode, len(done.stderr.splitlines())) == (141, 1)
    assert watcher_health(find_root(project.root)) == ABSENT


@pytest.mark.parametrize("value", ["0.2", "-1", "soon", "99999999"])
def test_a_bad_debounce_gets_one_line(project, value):
    (line,) = project.run("watch", f"--debounce={value}", status=2).stderr.splitlines()
    assert "milliseconds" in line
