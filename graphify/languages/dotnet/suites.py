"""Says what this language's tests are. It is imported at every start, so it imports nothing heavy."""

from graphify.model.suites import SuiteConventions

SUITE = SuiteConventions(
    files=("*Test.cs", "*Tests.cs", "*TestCase.cs", "*Facts.cs", "*Fixture.cs", "*Spec.cs", "*Specs.cs"),
    setup=("*.csproj", "Directory.Build.props", "Directory.Build.targets", "Directory.Packages.props"),
)
