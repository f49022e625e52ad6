"""Says what this language's tests are. It is imported at every start, so it imports nothing heavy."""

from graphify.model.suites import SuiteConventions

SUITE = SuiteConventions(
    files=("*.test.*", "*.spec.*", "*.test-d.ts", "test.*", "spec.*", "__tests__/*"),
    setup=(
        "package.json",
        "tsconfig.json",
        "jest.config.*",
        "jest.setup.*",
        "vite.config.*",
        "vitest.config.*",
        "vitest.setup.*",
        "setupTests.*",
    ),
)
