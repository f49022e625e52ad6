"""What a project refers to, by itself and through the files that it imports."""

import pytest

APP = "src/App/App.csproj"


def msbuild(*parts):
    return "<Project>\n" + "\n".join(parts) + "\n</Project>\n"


def item(include, kind="Project", more=""):
    return f'<ItemGroup><{kind}Reference Include="{include}" {more}/></ItemGroup>'


def package(name, more=""):
    return item(name, "Package", more)


def properties(text):
    return f"<PropertyGroup>{text}</PropertyGroup>"


def packages(project, path=APP):
    return {target.removeprefix("ext:nuget:") for target in project.targets(path, "imports")}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (item("..\\A\\A.csproj ;\n ../B/B.csproj;"), {"src/A/A.csproj", "src/B/B.csproj"}),
        (item("a%20b%3Bc.csproj"), {"src/App/a b;c.csproj"}),
        (item("$(MSBuildThisFileDirectory)..\\A\\A.csproj"), {"src/A/A.csproj"}),
        (item("$(MSBuildProjectDirectory)/$(MSBuildProjectName).X.csproj"), {"src/App/App.X.csproj"}),
        (item("$(src)A\\A.csproj") + properties("<Up>..</Up><Src>$(Up)\\</Src>"), {"src/A/A.csproj"}),
        (properties("<P Condition=\"'$(P)' == ''\">../A</P>") + item("$(P)/A.csproj"), {"src/A/A.csproj"}),
        (properties("<P Condition=\"'$(OS)' == 'Unix'\">../A</P>") + item("$(P)/A.csproj"), set()),
        (item("$(SolutionDir)X.csproj;@(Others);../A/A.csproj"), {"src/A/A.csproj"}),
        (item("$([System.IO.Path]::Combine('..', 'A', 'A.csproj'))"), {"src/A/A.csproj"}),
        (item("$([MSBuild]::NormalizeDirectory('..', 'A'))A.csproj"), {"src/A/A.csproj"}),
        (
            item("$([System.IO.Directory]::GetParent($(MSBuildThisFileDirectory)).Parent.FullName)/X.csproj"),
            {"src/X.csproj"},
        ),
        (item("../*/*.csproj"), {"src/A/A.csproj"}),
        (item("../../**/*.??proj", more='Exclude="../A/**"'), {"src/B/Deep/B.fsproj"}),
        (item("../A/A.csproj", more="Condition=\"'$(OS)' == 'Unix'\""), {"src/A/A.csproj"}),
        (f"<Choose><When Condition='$(X)'/><Otherwise>{package('P')}</Otherwise></Choose>", {"ext:nuget:P"}),
        (package("P;Q") + '<ItemGroup><PackageReference Remove="q" /></ItemGroup>', {"ext:nuget:P"}),
        ('<ItemGroup><PackageReference Update="P" /><PackageVersion Include="Q" /></ItemGroup>', set()),
        (f"<!-- {package('P')} --><Target>{package('Q')}</Target>", set()),
    ],
)
def test_references(project, body, expected):
    project.write({APP: msbuild(body), "src/A/A.csproj": "", "src/B/Deep/B.fsproj": ""})
    assert project.targets(APP, "imports") == expected


def test_a_wildcard_follows_the_projects_that_exist(project):
    project.write({APP: msbuild(item("../**/*.csproj"))})
    project.write({"src/New/New.csproj": ""})
    assert project.targets(APP, "imports") == {"src/New/New.csproj"}
    project.move("src/New", "elsewhere")
    assert project.targets(APP, "imports") == set()


def test_only_the_nearest_directory_build_file_counts_unless_it_imports_the_next(project):
    project.write({APP: msbuild(), "Directory.Build.props": msbuild(package("Far"))})
    assert packages(project) == {"Far"}
    project.write({"src/Directory.Build.props": msbuild(package("Near"))})
    assert packages(project) == {"Near"}
    above = "$([MSBuild]::GetPathOfFileAbove('Directory.Build.props', '$(MSBuildThisFileDirectory)../'))"
    project.write({"src/Directory.Build.props": msbuild(f'<Import Project="{above}" />', package("Near"))})
    assert packages(project) == {"Near", "Far"}
    assert project.targets(APP, "references") == {"Directory.Build.props", "src/Directory.Build.props"}
    assert project.edge(APP, "ext:nuget:Far", "imports")["lines"] == [1]


def test_an_imported_item_is_relative_to_the_project_and_an_import_to_its_file(project):
    project.write(
        {
            APP: msbuild("", '<Import Project="..\\..\\build\\a.props" />'),
            "build/a.props": msbuild('<Import Project="*.targets" />', '<Import Project="gone.props" />'),
            "build/b.targets": msbuild(
                '<Import Project="a.props" />', item("X.csproj;$(MSBuildThisFileDirectory)Y.csproj")
            ),
        }
    )
    assert project.targets(APP, "imports") == {"src/App/X.csproj", "build/Y.csproj"}
    assert project.edge(APP, "build/Y.csproj", "imports")["lines"] == [3]
    project.edit("build/b.targets", "X.csproj;", "")
    assert project.targets(APP, "imports") == {"build/Y.csproj"}


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("'$(IsTest)' == 'TRUE'", True),
        ("$(IsTest) and !('$(MSBuildProjectName)' != 'App')", True),
        ("'$(MSBuildProjectName.EndsWith('pp'))' == 'true'", True),
        ("$(Unset) or Exists('App.csproj')", True),
        ("'$(Unset)' == ''", True),
        ("$(MSBuildProjectName.Contains('Tests'))", False),
        ("'$(IsTest)' != 'true'", False),
        ("'$(Unset)' != 'true'", True),
        ("$(MSBuildProjectName.ToLower().StartsWith('app'))", True),
        ("'$(IsTestProject)' != 'true'", False),
        ("'$(OS)' != 'Windows_NT'", False),
        ("!Exists('obj/x')", False),
        ("$(IsTest) and 2 &gt; $(Unset)", False),
        ("($(IsTest)", False),
        ("(" * 2000 + "true" + ")" * 2000, False),
    ],
    ids=lambda value: str(value)[:40],
)
def test_an_inherited_reference_counts_only_if_its_condition_surely_holds(project, condition, holds):
    shared = msbuild(package("P", f'Condition="{condition}"'))
    project.write({APP: msbuild(properties("<IsTest>true</IsTest>")), "Directory.Build.props": shared})
    assert packages(project) == ({"P"} if holds else set())


def test_an_inherited_choice_takes_one_branch(project):
    branches = (
        f"<When Condition=\"'$(MSBuildProjectName)' == 'App'\">{package('First')}</When>"
        f"<Otherwise>{package('Last')}</Otherwise>"
    )
    shared = msbuild(f"<Choose>{branches}</Choose>")
    project.write({APP: msbuild(), "B.csproj": msbuild(), "Directory.Build.targets": shared})
    assert (packages(project), packages(project, "B.csproj")) == ({"First"}, {"Last"})


def test_global_package_references(project):
    central = '<ItemGroup><PackageVersion Include="P" /><GlobalPackageReference Include="G" /></ItemGroup>'
    project.write({APP: msbuild(), "Directory.Packages.props": msbuild(central)})
    assert packages(project) == {"G"}


def test_layout_and_versions_relink_nobody_else(project):
    shared = msbuild(package("P", 'Version="1"'))
    project.write(
        {APP: msbuild(item("../../B.csproj")), "B.csproj": msbuild(), "Directory.Build.props": shared}
    )
    assert project.edit("Directory.Build.props", 'Version="1"', '\nVersion="2"').relinked == 0
    step = project.write({"B.csproj": msbuild(package("Q"))})
    assert (step.parsed, step.relinked) == (1, 1)


def test_properties_that_double_each_other_stay_small(project):
    project.write({APP: msbuild(properties("<A>x</A>" + "<A>$(A)$(A)</A>" * 100), package("$(A);P"))})
    assert packages(project) == {"P"}
