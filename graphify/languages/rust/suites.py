"""Says what this language's tests are. It is imported at every start, so it imports nothing heavy."""

from graphify.model.suites import SuiteConventions

SUITE = SuiteConventions(
    files=("tests/*.rs", "tests.rs"),
    marks=("ext:rust:test",),
    setup=("Cargo.toml", "Cargo.lock", "build.rs"),
)
