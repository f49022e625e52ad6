"""Says what this language's tests are. It is imported at every start, so it imports nothing heavy."""

from graphify.model.suites import SuiteConventions

_TESTS = ("test_*", "test-*", "*_test", "*-test", "*_tests", "*_unittest", "*Test", "*Tests", "test", "tests")
SUITE = SuiteConventions(
    files=tuple(f"{stem}.{suffix}" for stem in _TESTS for suffix in ("c", "cc", "cpp", "cxx")),
    setup=("CMakeLists.txt", "Makefile", "Makefile.am", "meson.build"),
)
