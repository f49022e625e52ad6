"""Says what this language's tests are. It is imported at every start, so it imports nothing heavy."""

from graphify.model.suites import SuiteConventions

SUITE = SuiteConventions(
    files=("Test*.java", "*Test.java", "*Tests.java", "*TestCase.java"),
    setup=("pom.xml", "build.gradle", "build.gradle.kts"),
)
