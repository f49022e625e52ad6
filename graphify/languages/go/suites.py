"""Says what this language's tests are. It is imported at every start, so it imports nothing heavy."""

from graphify.model.suites import SuiteConventions

_HERE = "graphify.languages.go"

SUITE = SuiteConventions(
    files=("*_test.go",),
    discovery=f"{_HERE}.discovery:discover",
    runners=(("go", f"{_HERE}.runners:go"),),
    setup=("go.mod", "go.sum", "go.work"),
    functions=r"(?!TestMain$)(Test|Fuzz|Example)([^a-z]\w*)?",
    id="./{folder} -run ^{label}$",
)
