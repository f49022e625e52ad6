"""Says what this language's tests are. It is imported at every start, so it imports nothing heavy."""

from graphify.model.suites import SuiteConventions

_HERE = "graphify.languages.rust"

SUITE = SuiteConventions(
    files=("tests/*.rs", "tests.rs"),
    marks=("ext:rust:test",),
    discovery=f"{_HERE}.discovery:discover",
    runners=(("cargo", f"{_HERE}.runners:cargo"),),
    setup=("Cargo.toml", "Cargo.lock", "build.rs"),
)
