"""Says what this language's tests are. It is imported at every start, so it imports nothing heavy."""

from graphify.model.suites import SuiteConventions

SUITE = SuiteConventions(
    files=("*_test.go",),
    setup=("go.mod", "go.sum", "go.work"),
    functions=r"(?!TestMain$)(Test|Fuzz|Example)([^a-z]\w*)?",
    id="./{folder} -run ^{label}$",
)
