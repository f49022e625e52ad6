"""Says what the tests of Java and Kotlin are. It is imported at every start, so it imports nothing heavy."""

from graphify.model.suites import SuiteConventions

_HERE = "graphify.languages.jvm"
_NAMES = ("Test*", "*Test", "*Tests", "*TestCase", "*IT", "*ITCase")

SUITE = SuiteConventions(
    files=(*[name + suffix for suffix in (".java", ".kt") for name in _NAMES], "*Spec.kt"),
    attributes=(
        "Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|Property|ArchTest|Suite|RunWith"
    ),
    attribute_types=r"(@interface|annotation class)\b",
    discovery=f"{_HERE}.discovery:discover",
    runners=(
        ("maven", f"{_HERE}.runners:maven"),
        ("gradle", f"{_HERE}.runners:gradle"),
    ),
    setup=("pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"),
)
