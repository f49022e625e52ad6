"""Installed outside the checkout, the command line, the hook and the watcher all work."""

import os
import shutil
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest

import graphify
from tests.scenario import Project

CHECKOUT = Path(__file__).parent.parent.parent


def succeed(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def install(way, scratch):
    """Into a new environment, which borrows the dependencies of this one. Returns its `bin` folder."""
    source = Project(scratch / "source")
    for name in ("graphify", "hooks"):
        shutil.copytree(CHECKOUT / name, source.root / name, ignore=shutil.ignore_patterns("__pycache__"))
    source.git("init")
    source.commit({name: (CHECKOUT / name).read_bytes() for name in ("pyproject.toml", "README.md")})
    pip, offline = [sys.executable, "-m", "pip"], ["--no-deps", "--no-index", "--no-cache-dir"]
    origin = source.root if way == "wheel" else f"git+{source.root.as_uri()}"
    succeed(*pip, "wheel", *offline, "--no-build-isolation", "--wheel-dir", scratch, origin)
    shutil.rmtree(source.root)
    succeed(sys.executable, "-m", "venv", "--without-pip", scratch / "env")
    python = scratch / "env/bin/python"
    succeed(*pip, "--python", python, "install", *offline, *scratch.glob("*.whl"))
    (packages,) = scratch.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert succeed(python, "-P", "-c", "import graphify; print(graphify.__file__)").startswith(str(packages))
    return python.parent


def wait_for_node(project, node):
    deadline = time.monotonic() + 90
    while node not in graphify.load(project.root):
        assert time.monotonic() < deadline, f"{node} never came"
        time.sleep(0.1)


@pytest.mark.parametrize("way", ["wheel", "git url"])
def test_all_three_entry_points(way, repo, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    command = install(way, tmp_path) / "graphify"
    repo.commit({"a.py": "def by_hand(): ...\n", "a.lua": "function by_query_file() end\n"})
    succeed(command, "rebuild", "--changed", cwd=repo.root)
    assert {"a.py::by_hand", "a.lua::by_query_file"} <= set(graphify.load(repo.root))

    succeed(command, "hook", "install", cwd=repo.root)
    repo.commit({"a.py": "def by_hook(): ...\n"})
    wait_for_node(repo, "a.py::by_hook")

    with (
        open(os.devnull, "w") as quiet,
        subprocess.Popen([command, "watch"], cwd=repo.root, stdout=quiet) as watcher,
    ):
        try:
            for name in ("at_start", "by_watcher"):
                repo.put({"a.py": f"def {name}(): ...\n"})
                wait_for_node(repo, f"a.py::{name}")
        finally:
            watcher.terminate()
    succeed(command, "verify", cwd=repo.root)
