"""Says what this language's tests are. It is imported at every start, so it imports nothing heavy."""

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
