"""The example of the manual, built and installed by pip with no network."""

import os
import re
import shutil
import site
import subprocess
import sys
import venv
from importlib import invalidate_caches
from pathlib import Path

import pytest

import graphify
from graphify.model.frameworks import load
from graphify.registry.plugins import active, importing
from tests import scenario
from tests.scenario import Project

TOP = Path(graphify.__file__).parent.parent
PAGE = (TOP / "docs" / "plugins.md").read_text()
# Each block of the page that starts with the name of a file.
BLOCKS = dict(re.findall(r"^```\w+\n# (\S+)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A folder into which the example is installed."""
    source, target = Project(tmp_path_factory.mktemp("source")), tmp_path_factory.mktemp("installed")
    source.put({name: text for name, text in BLOCKS.items() if name != "app.py"})
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--no-compile")
    command = [sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check", "install", *offline]
    subprocess.run([*command, "--target", target, source.root], check=True, capture_output=True)
    return target


@pytest.fixture
def packages(built, tmp_path, monkeypatch):
    """The test's own copy of the installed example, which this process and its children can import."""
    made = Project(shutil.copytree(built, tmp_path / "packages"))
    monkeypatch.syspath_prepend(made.root)
    monkeypatch.setenv("PYTHONPATH", str(made.root), prepend=os.pathsep)
    yield made
    active.LOADED.clear()
    for cached in (load, importing.load_in_worker):
        cached.cache_clear()
    for name in [name for name in sys.modules if name.startswith(("graphify_", "other"))]:
        del sys.modules[name]
    invalidate_caches()


@pytest.fixture
def shop(repo):
    """The page's application, in a repository whose settings name the plug-in."""
    repo.put({"graphify.toml": 'plugins = ["bottle"]', "app.py": BLOCKS["app.py"], ".gitignore": ".venv/\n"})
    repo.put({"views/item.tpl": "% include('header.tpl')\n{{number}}\n", "views/header.tpl": "Shop\n"})
    return repo


@pytest.fixture
def environment(built, shop):
    """Makes commands run from a `.venv` in the repository, which holds the example."""
    home = shop.root / ".venv"
    venv.create(home, symlinks=sys.platform != "win32")
    (packages,) = [path for path in home.rglob("site-packages") if "lib64" not in path.parts]
    shutil.copytree(built, packages, dirs_exist_ok=True)
    (packages / "ours.pth").write_text("\n".join([str(TOP), *site.getsitepackages()]))
    python = home / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    command = list(scenario.GRAPHIFY)
    scenario.GRAPHIFY[0] = str(python)
    yield
    scenario.GRAPHIFY[:] = command
