"""Says what this language's tests are. It is imported at every start, so it imports nothing heavy."""

from graphify.model.suites import SuiteConventions

SUITE = SuiteConventions(
    files=("test_*.py", "*_test.py", "tests.py"),
    discovery="graphify.languages.python.discovery:discovery",
    setup=("conftest.py", "pytest.ini", "pytest.toml", "pyproject.toml", "setup.cfg", "tox.ini"),
    functions=r"test\w*",
    classes=r"Test\w*",
    bases=r"ext:python:.*TestCase",
    not_tests=r"ext:python:pytest\w*\.fixture",
)
