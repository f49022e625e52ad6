"""The compiled wheel leaves the same `graph.json` and the same tables as the plain code of this checkout.

These tests run only with `--wheel PATH`.
"""

import json
from pathlib import PurePath

import pytest

from tests.fuzz import seeds
from tests.installing import install, succeed
from tests.scenario import FIXTURES, Project
from tests.wheel.deep_sources import deep_sources

UPDATE_EACH = """
import sys, graphify
from graphify.engine import lookup
from graphify.toolkit.compiling import is_compiled
assert is_compiled() and not lookup.__file__.endswith(".py")
for root in sys.argv[1:]:
    graphify.update(root)
"""


@pytest.fixture(scope="module")
def python(compiled_wheel, tmp_path_factory):
    return install(compiled_wheel, tmp_path_factory.mktemp("compiled")) / "python"


@pytest.fixture
def compare(python, tmp_path):
    """Has the compiled code build each project, and checks that against a full build by the plain code."""

    def compare(all_files):
        projects = [Project(tmp_path / str(number)) for number in range(len(all_files))]
        for project, files in zip(projects, all_files, strict=True):
            project.put(files)
        succeed(python, "-I", "-c", UPDATE_EACH, *[project.root for project in projects])
        for project in projects:
            project.check()
        assert any(project.links for project in projects)
        return projects

    return compare


def files_below(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_fixtures(compare):
    compare([files_below(folder) for folder in sorted(FIXTURES.iterdir())])


def test_the_parity_pools(compare, request):
    pools = seeds.in_pools(draws=40 if request.config.getoption("--long") else 4)
    compare(list(filter(can_be_written, pools)))


@pytest.mark.long
def test_the_texts_of_all_tests(compare):
    """Those with settings are left out, since some are wrong on purpose."""
    projects = filter(can_be_written, seeds.projects(draws=0))
    compare([files for files in projects if "graphify" not in str(files)])


def can_be_written(files):
    """A pool may have a file and a folder of one name."""
    folders = {folder for path in files for folder in PurePath(path).parents}
    return folders.isdisjoint(map(PurePath, files))


def test_the_deepest_sources_that_the_limits_allow(compare):
    (project,) = compare([deep_sources()])
    assert project.json("rebuild", "--changed")["problems"] == []


def test_another_library_is_an_upgrade(compiled_wheel, repo, tmp_path):
    command = install(compiled_wheel, tmp_path) / "graphify"
    repo.put({"a.py": "def f(): ...\n"})
    succeed(command, "rebuild", "--changed", cwd=repo.root)
    (library,) = tmp_path.glob("env/lib/*/site-packages/graphify/toolkit/compiled__mypyc.*")
    with library.open("ab") as file:
        file.write(b"\0")
    summary = json.loads(succeed(command, "rebuild", "--changed", "--json", cwd=repo.root))
    assert (summary["full"], summary["parsed"]) == (True, 1)
