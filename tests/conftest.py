import os
import sys

import pytest

pytest.register_assert_rewrite("tests.scenario", "tests.watch.process")

from tests.scenario import Project  # noqa: E402
from tests.seed import draw_new_seed, how_to_repeat  # noqa: E402


def pytest_addoption(parser):
    parser.addoption(
        "--long", action="store_true", help="run the long tests, and the property tests for longer"
    )
    parser.addoption("--wheel", metavar="PATH", help="test this wheel, which `make wheel` has compiled")


def pytest_configure(config):
    if config.getoption("--long"):
        draw_new_seed()
    if sys.platform == "win32":
        config.pluginmanager.import_plugin("tests.windows")


def pytest_sessionstart(session):
    """Prints the seed first, since a long run may be stopped before its end."""
    if session.config.getoption("--long"):
        print(how_to_repeat(), flush=True)


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--long"):
        for item in items:
            if item.get_closest_marker("long"):
                item.add_marker(pytest.mark.skip(reason="runs with --long"))


@pytest.fixture(scope="session", autouse=True)
def plain_git(tmp_path_factory):
    """Git behaves as on a new account, whoever runs the tests and from wherever."""
    home = tmp_path_factory.mktemp("home")
    (home / "gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("GIT_", "GRAPHIFY_"))]:
            patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))
        patch.setenv("XDG_CONFIG_HOME", str(home))
        # The many processes that tests start share their byte code, and leave none in the checkout.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        patch.setenv("PYTHONPYCACHEPREFIX", str(home / "pycache"))
        yield


@pytest.fixture
def project(tmp_path):
    """A plain folder."""
    return Project(tmp_path / "project")


@pytest.fixture(scope="session")
def built_project(tmp_path_factory):
    """Makes a project of some files, for a fixture that several tests share and none changes."""

    def build(files):
        made = Project(tmp_path_factory.mktemp("built"))
        made.write(files)
        return made

    return build


@pytest.fixture
def repo(tmp_path):
    """A git repository with no commit yet."""
    made = Project(tmp_path / "repo")
    made.git("init")
    return made


@pytest.fixture(scope="session")
def compiled_wheel(request):
    return request.config.getoption("--wheel") or pytest.skip("runs with --wheel")
