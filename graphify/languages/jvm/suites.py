"""Says what the tests of Java and Kotlin are. It is imported at every start, so it imports nothing heavy."""

from graphify.model.suites import SuiteConventions

_HERE = "graphify.languages.jvm"

SUITE = SuiteConventions(
    files=("Test*.java", "*Test.java", "*Tests.java", "*TestCase.java", "*IT.java", "*ITCase.java"),
    attributes=(
        "Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|Property|ArchTest|Suite|RunWith"
    ),
    attribute_types=r"@interface\b",
    discovery=f"{_HERE}.discovery:discover",
    runners=(
        ("maven", f"{_HERE}.runners:maven"),
        ("gradle", f"{_HERE}.runners:gradle"),
    ),
    setup=("pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"),
)

KOTLIN_SUITE = SUITE._replace(
    files=(*[name.replace(".java", ".kt") for name in SUITE.files], "*Spec.kt"),
    attribute_types=r"\bannotation class\b",
)
