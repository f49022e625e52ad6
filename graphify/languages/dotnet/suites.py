"""Says what this language's tests are. It is imported at every start, so it imports nothing heavy."""

from graphify.model.suites import SuiteConventions

_HERE = "graphify.languages.dotnet"

SUITE = SuiteConventions(
    files=("*Test.cs", "*Tests.cs", "*TestCase.cs", "*Facts.cs", "*Fixture.cs", "*Spec.cs", "*Specs.cs"),
    attributes=(
        r"(\w*(Fact|Theory|TestMethod)|Test|TestCase|TestCaseSource|TestFixture|TestClass)(Attribute)?"
    ),
    attribute_types=r"\bclass \w+Attribute\b",
    runners=(("dotnet", f"{_HERE}.runners:dotnet"),),
    setup=("*.csproj", "Directory.Build.props", "Directory.Build.targets", "Directory.Packages.props"),
)
