"""Says what this language's tests are. It is imported at every start, so it imports nothing heavy."""

from graphify.model.suites import SuiteConventions

_HERE = "graphify.languages.ruby.runners"

SUITE = SuiteConventions(
    files=("*_spec.rb", "*_test.rb", "test_*.rb", "spec_*.rb"),
    discovery=f"{_HERE}:discover",
    runners=(("rspec", f"{_HERE}:rspec"), ("minitest", f"{_HERE}:minitest")),
    setup=(".rspec",),
)
