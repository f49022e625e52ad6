"""Commands beside a watcher: it runs them, with the same results, and never from a stale graph."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys

import pytest

from graphify.store.lock import WRITER_LOCK, Lock
from graphify.triggers.hooks import update as hook_update
from graphify.triggers.watch import client
from tests.scenario import GRAPHIFY, full_build
from tests.seed import seed
from tests.watch.process import DEADLINE_SECONDS, linux_only

pytestmark = linux_only

FILES = {
    "core.py": "def run(): ...\ndef stop(): ...\n",
    "app/main.py": "from core import run\ndef début():\n    run()\ndef stop(): ...\n",
    "test_app.py": "from app.main import début\ndef test_it():\n    début()\n",
}
# Without this, every command in the two seconds after a commit would get a sweep.
SETTLED = "watcher.safely_past = lambda: 2**63\nfrom graphify.triggers.watch import coverage\n"
ON_ANY_DISK = "coverage.file_system_types = lambda root: []\n"
NO_SWEEP_ON_REQUEST = """
sweep = watcher.Watcher._sweep
def only_its_own(self, suspects, trigger):
    assert trigger == "watch"
    return sweep(self, suspects, trigger)
watcher.Watcher._sweep = only_its_own
"""


@pytest.fixture
def beside(repo, watch, monkeypatch):
    """Starts a watcher that waits a minute after a change, so that only a hand-over brings one in."""

    def start(*options, seam="", debounce=60_000):
        repo.commit(FILES)
        monkeypatch.chdir(repo.root)
        # On a busy machine the client would give up, and do the work itself.
        monkeypatch.setattr(client, "_BEGIN_SECONDS", DEADLINE_SECONDS)
        monkeypatch.setattr(client, "_ANSWER_SECONDS", DEADLINE_SECONDS)
        watcher = watch(repo, "--debounce", debounce, *options, seam=SETTLED + ON_ANY_DISK + seam)
        assert client.ask_watcher(["update"])
        return watcher

    return start


def command(*words, **variables):
    done = subprocess.run([*GRAPHIFY, *words], capture_output=True, env=os.environ | variables)
    return done.returncode, done.stdout, done.stderr


def handed_over(*words):
    status, pieces = client.ask_watcher([*words, "--json"])
    return status, json.loads(dict(pieces)[1])


def test_output_and_exit_statuses_are_the_commands_own(repo, beside, monkeypatch):
    beside()
    monkeypatch.chdir(repo.root / "app")
    statuses = set()
    for words in ("update", "callers run", "callers stop", "show nothing", "affected run --tests"):
        assert client.ask_watcher(words.split())
        answer = command(*words.split(), PYTHONIOENCODING="ascii")
        assert answer == command(*words.split(), PYTHONIOENCODING="ascii", GRAPHIFY_NO_WATCHER="1")
        statuses.add(answer[0])
    assert statuses == {0, 3, 4}
    own = json.loads(command("update", "--json", GRAPHIFY_NO_WATCHER="1")[1])
    assert own["ran_in"] == "command"
    assert handed_over("update")[1] | {"seconds": 0} == own | {"ran_in": "watcher", "seconds": 0}
    with open("/dev/full", "w") as full:
        failed = subprocess.run([*GRAPHIFY, "callers", "run"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert failed.returncode == 5 and "No space left" in failed.stderr


def test_an_edit_is_taken_in_and_published_with_no_sweep(repo, beside):
    watcher = beside(seam=NO_SWEEP_ON_REQUEST)
    repo.put({"core.py": "def run(): ...\ndef added(): ...\n"})
    imports = [sys.executable, "-X", "importtime", "-m", "graphify", "rebuild", "--changed", "--json"]
    done = subprocess.run(imports, capture_output=True, text=True)
    summary = json.loads(done.stdout)
    assert (summary["ran_in"], summary["changed"], summary["parsed"]) == ("watcher", ["core.py"], 1)
    assert "graphify.cli.main" in done.stderr
    assert not any(name in done.stderr for name in ("argparse", "sqlite3", "graphify.engine"))
    assert (repo.output / "graph.json").read_bytes() == full_build(repo.root)
    watcher.until(lambda: watcher.updates[-1]["generation"] == summary["generation"])


@pytest.mark.parametrize("options", [(), ("--poll",)])
def test_an_answer_holds_every_earlier_write(repo, beside, request, options):
    """The watcher's own updates race with those that are asked for."""
    beside(*options, debounce=1)
    chance, expected = random.Random(seed()), {}
    for turn in range((500 if options else 5000) if request.config.getoption("--long") else 25):
        folder = chance.choice(["", "app/", "new/deep/"])
        path, step = f"{folder}m{chance.randrange(3)}.py", chance.randrange(10)
        text = f"import core\ndef f{turn:05}():\n    core.stop()\n"
        if step == 0:
            shutil.rmtree(repo.root / "new", ignore_errors=True)
            expected = {path: id for path, id in expected.items() if not path.startswith("new/")}
        elif step == 1:
            (repo.root / path).unlink(missing_ok=True)
            expected.pop(path, None)
        else:
            written = f"{path}.tmp" if step == 2 else path
            repo.put({written: text})
            os.replace(repo.root / written, repo.root / path)
            expected[path] = f"{path}::f{turn:05}"
        found = handed_over("callers", "core.stop")[1]
        assert {call["source"] for call in found["calls"]} == set(expected.values()), turn
    assert handed_over("update")[0] == 0
    assert (repo.output / "graph.json").read_bytes() == full_build(repo.root)


def test_changes_that_send_no_event(repo, beside):
    repo.git("init", "-q", "vendor")
    repo.put({"vendor/lib.py": "def vendored(): ...\n", "secret.py": "def hidden(): ...\n"})
    (repo.root / ".git/info/exclude").write_text("secret.py\nvendor\n")
    beside()
    (repo.root / ".git/info/exclude").write_text("")
    assert handed_over("update")[1]["changed"] == ["secret.py"]
    shutil.rmtree(repo.root / "vendor/.git")
    assert handed_over("update")[1]["changed"] == ["vendor/lib.py"]
    (repo.root / "vendor/.git").mkdir()
    assert handed_over("update")[1]["changed"] == []
    repo.git("init", "-q", "vendor")
    assert handed_over("update")[1]["changed"] == ["vendor/lib.py"]
    shutil.rmtree(repo.root / "vendor")
    head = repo.commit({"more.py": ""})
    assert hook_update.main(str(repo.root), "post-commit") == 0
    assert handed_over("update")[1]["git_head"] == head


def test_a_tracked_file_comes_back_to_an_ignored_folder(repo, beside):
    repo.put({".gitignore": "build/\n", "build/deep/kept.py": ""})
    repo.git("add", "-f", "build")
    beside()
    shutil.rmtree(repo.root / "build")
    assert handed_over("update")[1]["changed"] == ["build/deep/kept.py"]
    for folder in ("build", "build/deep"):
        (repo.root / folder).mkdir()
        assert handed_over("update")[1]["changed"] == []
    repo.put({"build/deep/kept.py": ""})
    assert handed_over("update")[1]["changed"] == ["build/deep/kept.py"]


def test_a_write_through_another_hard_link(repo, beside, tmp_path):
    repo.put({"linked.py": ""})
    os.link(repo.root / "linked.py", tmp_path / "other name")
    beside()
    (tmp_path / "other name").write_text("def written(): ...\n")
    assert handed_over("update")[1]["changed"] == ["linked.py"]


def test_a_lost_cookie_means_a_sweep(repo, beside):
    deaf = "from graphify.triggers.watch import per_folder\n"
    beside(
        seam=deaf + "per_folder._COOKIE_SECONDS = 0.01\nper_folder.PerFolderEvents.on_event = lambda *_: None"
    )
    repo.put({"core.py": "def run(): ...\n"})
    assert handed_over("update")[1]["changed"] == ["core.py"]


def test_a_command_does_the_work_where_the_watcher_cannot(repo, beside, monkeypatch):
    watcher = beside()
    for words in (
        "rebuild",
        "update --no-cache",
        "affected --since HEAD",
        "update --root app",
        "find --help",
        "find",
        "status find",
    ):
        assert client.ask_watcher(words.split()) is None, words
    with Lock(str(repo.output / WRITER_LOCK)).acquire(10):
        assert client.ask_watcher(["update"]) is None
    for name, value in [("__file__", "another/client.py"), ("is_own_user", lambda credentials: False)]:
        with monkeypatch.context() as patch:
            patch.setattr(client, name, value)
            assert client.ask_watcher(["update"]) is None
    repo.put({"graphify.toml": "export = 3\n"})
    assert client.ask_watcher(["update"]) is None
    repo.put({"graphify.toml": ""})
    assert client.ask_watcher(["update"])
    for stop in (signal.SIGSTOP, signal.SIGKILL):
        watcher.process.send_signal(stop)
        repo.put({"core.py": f"def after_{stop.name}(): ...\n"})
        summary = json.loads(command("update", "--json")[1])
        assert (summary["ran_in"], summary["changed"]) == ("command", ["core.py"])


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can be another user")
def test_another_user_gets_no_answer(repo, beside):
    beside()
    ask = f"""if True:
        import marshal, os, socket
        from graphify.triggers.watch import client
        address, question = client.address_of("."), (client.identity(), os.getcwd(), ["update"], "")
        for user in (0, 65534):
            os.seteuid(user)
            with socket.socket(socket.AF_UNIX) as connection:
                connection.connect(address)
                try:
                    connection.sendall(marshal.dumps(question))
                    connection.shutdown(socket.SHUT_WR)
                    print(connection.recv(1) == {client.BEGUN})
                except ConnectionError:
                    print(False)
    """
    assert subprocess.check_output([sys.executable, "-c", ask]).split() == [b"True", b"False"]
