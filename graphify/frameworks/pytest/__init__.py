"""pytest: its fixtures, which tests it collects, and how it is told to run one."""

from graphify.model.frameworks import Framework, Pass
from graphify.model.suites import SuiteConventions

# The settings files in pytest's order, each with the section that it must have to count, if any.
SETTINGS_FILES = {
    "pytest.toml": None,
    ".pytest.toml": None,
    "pytest.ini": None,
    ".pytest.ini": None,
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}

FRAMEWORK = Framework(
    "pytest",
    languages=("python",),
    # Tests need not import pytest. So a file that defines a fixture switches it on too, and `tests`
    # holds in any case.
    packages=("pytest",),
    literals=("getfixturevalue",),
    types=(f"{__name__}.types:TYPES",),
    own_pass=Pass(f"{__name__}.extract:extract", f"{__name__}.link:link"),
    tests=SuiteConventions(
        files=("*_test.py",),
        discovery=f"{__name__}.discovery:discover",
        runners=(("pytest", f"{__name__}.runner:commands"),),
        setup=("conftest.py", *SETTINGS_FILES),
        classes=r"Test\w*",
        switches=f"{__name__}.discovery:switches",
        not_tests=r"ext:python:pytest\w*\.fixture",
    ),
)
