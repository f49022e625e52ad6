"""Says what this language's tests are. It is imported at every start, so it imports nothing heavy."""

from graphify.model.suites import SuiteConventions

_HERE = "graphify.languages.javascript.testing"

SUITE = SuiteConventions(
    files=("*.test.*", "*.spec.*", "*.e2e-spec.*", "*.test-d.ts", "test.*", "spec.*", "__tests__/*"),
    discovery=f"{_HERE}.discovery:discover",
    runners=(
        ("jest", f"{_HERE}.runners:jest"),
        ("vitest", f"{_HERE}.runners:vitest"),
        ("mocha", f"{_HERE}.runners:mocha"),
        ("node", f"{_HERE}.runners:node"),
    ),
    setup=(
        ".mocharc.*",
        "package.json",
        "tsconfig.json",
        "jest.config.*",
        "jest.setup.*",
        "vite.config.*",
        "vitest.config.*",
        "vitest.setup.*",
        "vitest.workspace.*",
        "setupTests.*",
    ),
)
