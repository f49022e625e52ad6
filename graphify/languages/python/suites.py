"""Says what this language's tests are. It is imported at every start, so it imports nothing heavy."""

from graphify.model import paths
from graphify.model.suites import SuiteConventions

_HERE = "graphify.languages.python"

SUITE = SuiteConventions(
    files=("test_*.py", "*_test.py", "tests.py"),
    discovery=f"{_HERE}.discovery:discover",
    runners=(
        ("pytest", f"{_HERE}.runners:pytest"),
        ("django", f"{_HERE}.runners:django"),
    ),
    setup=(
        "conftest.py",
        "pytest.ini",
        ".pytest.ini",
        "pytest.toml",
        ".pytest.toml",
        "pyproject.toml",
        "setup.cfg",
        "tox.ini",
    ),
    functions=r"test\w*",
    classes=r"Test\w*",
    bases=r"ext:python:.*TestCase",
    switches=f"{_HERE}.discovery:switches",
    not_tests=r"ext:python:pytest\w*\.fixture",
)


def is_test_code(path: str) -> bool:
    """Tells whether a file holds tests or serves them, by its name and its folders."""
    if "test" not in path:
        return False
    return not {"test", "tests", "conftest.py"}.isdisjoint(path.split("/")) or paths.fits(path, SUITE.files)
