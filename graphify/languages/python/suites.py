"""Says what unittest collects. Frameworks add the runners. It is imported at every start."""

from graphify.model import paths
from graphify.model.suites import SuiteConventions

SUITE = SuiteConventions(
    files=("test_*.py", "tests.py"), functions=r"test\w*", bases=r"ext:python:.*TestCase"
)


def is_test_code(path: str) -> bool:
    """Tells whether a file holds tests or serves them, by its name and its folders."""
    if "test" not in path:
        return False
    in_folder = not {"test", "tests"}.isdisjoint(path.split("/"))
    return in_folder or paths.fits(path, (*SUITE.files, "*_test.py", "conftest.py"))
