"""Installed outside the checkout, the command line, the hook and the watcher all work."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

import graphify
from tests.installing import OFFLINE, PIP, install, succeed
from tests.scenario import Project

CHECKOUT = Path(__file__).parent.parent.parent


def plain_wheel(way, scratch):
    """Builds what pip installs from a folder, or from a git URL."""
    source = Project(scratch / "source")
    for name in ("graphify", "hooks"):
        shutil.copytree(CHECKOUT / name, source.root / name, ignore=shutil.ignore_patterns("__pycache__"))
    source.git("init")
    source.commit(
        {name: (CHECKOUT / name).read_bytes() for name in ("pyproject.toml", "README.md", "hatch_build.py")}
    )
    origin = source.root if way == "wheel" else f"git+{source.root.as_uri()}"
    succeed(*PIP, "wheel", *OFFLINE, "--no-build-isolation", "--wheel-dir", scratch, origin)
    shutil.rmtree(source.root)
    (wheel,) = scratch.glob("*.whl")
    assert wheel.name.endswith("-py3-none-any.whl")
    return wheel


def wait_for_node(project, node):
    deadline = time.monotonic() + 90
    while node not in graphify.load(project.root):
        assert time.monotonic() < deadline, f"{node} never came"
        time.sleep(0.1)


@pytest.mark.parametrize("way", ["wheel", "git url", "compiled wheel"])
def test_all_three_entry_points(way, repo, tmp_path, monkeypatch, request):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    is_compiled = way == "compiled wheel"
    wheel = request.getfixturevalue("compiled_wheel") if is_compiled else plain_wheel(way, tmp_path)
    command = install(wheel, tmp_path) / "graphify"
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
