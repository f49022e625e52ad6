"""Says what this language's tests are. It is imported at every start, so it imports nothing heavy."""

from graphify.model.suites import SuiteConventions

_HERE = "graphify.languages.php"

# In the order in which PHPUnit looks for them.
SETTINGS = ("phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist")

SUITE = SuiteConventions(
    files=("*Test.php",),
    attributes="Test",
    # PHPUnit takes no attribute for its own but `Test` itself.
    attribute_types="(?!)",
    discovery=f"{_HERE}.discovery:discover",
    runners=(("phpunit", f"{_HERE}.runners:phpunit"), ("pest", f"{_HERE}.runners:pest")),
    setup=(*SETTINGS, "composer.json", "Pest.php"),
    functions=r"test\w*",
    classes=r"\w*Test",
    bases=r"ext:php:.*TestCase",
)
