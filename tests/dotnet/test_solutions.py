"""Solutions list projects, present or not."""

import pytest

CSHARP = "{9A19103F-16F7-4668-BE54-9A1E7A4F7556}"


def sln(*paths, kind=CSHARP):
    return "".join(f'Project("{kind}") = "Name", "{path}", "{{1}}"\nEndProject\n' for path in paths)


def slnx(*paths):
    projects = "".join(f'<Project Path="{path}" />\n' for path in paths)
    return f'<Solution><Folder Name="/src/">{projects}<File Path="x.txt" /></Folder></Solution>'


def csproj(*paths):
    return f'<Project><ItemGroup><ProjectReference Include="{";".join(paths)}" /></ItemGroup></Project>'


REFERRERS = pytest.mark.parametrize(
    ("name", "listing"), [("A.sln", sln), ("A.slnx", slnx), ("A.vbproj", csproj)]
)


def test_sample(project):
    project.copy("dotnet-shop")
    core, web, tests = "src/Core/Core.csproj", "src/Web/Web.csproj", "test/Web.Tests/Web.Tests.fsproj"
    assert project.targets("Shop.sln", "imports") == {core, web, tests}
    assert project.targets("Shop.slnx", "imports") == {core, web, tests}
    assert project.targets(core, "imports") == {"ext:nuget:Dapper"}
    assert project.targets(web, "imports") == {core, "ext:nuget:Serilog"}
    assert project.targets(tests, "imports") == {web, "ext:nuget:xunit"}
    assert [project.nodes[each]["kind"] for each in ("Shop.sln", "Shop.slnx", tests)] == [
        "solution",
        "solution",
        "project",
    ]
    assert project.edge("Shop.sln", web, "imports")["lines"] == [6]
    assert project.edge("Shop.slnx", web, "imports")["lines"] == [4]
    assert project.edge(web, core, "imports")["lines"] == [3]
    assert not project.problems


@REFERRERS
def test_an_absent_project_is_a_placeholder_and_an_empty_one_is_real(project, name, listing):
    project.write({name: listing("lib\\B.csproj")})
    assert project.write({"notes.md": "", "lib/other.md": ""}).relinked == 2
    assert project.nodes["lib/B.csproj"]["kind"] == "placeholder"
    assert project.write({"lib/B.csproj": ""}).parsed == 1
    assert project.nodes["lib/B.csproj"]["kind"] == "project"
    assert not project.problems
    project.delete("lib/B.csproj")
    assert project.nodes["lib/B.csproj"]["kind"] == "placeholder"
    project.write({name: listing()})
    assert "lib/B.csproj" not in project.nodes


@REFERRERS
def test_kinds_of_path(project, name, listing):
    paths = ["My Lib\\N.vcxproj", "..\\Out.csproj", "C:\\X.csproj", "\\\\host\\Y.csproj", "http://host/z"]
    project.write({name: listing(*paths), "My Lib/N.vcxproj": "<Project />"})
    kinds = {target: project.nodes[target]["kind"] for target in project.targets(name, "imports")}
    assert kinds == {"My Lib/N.vcxproj": "asset", "../Out.csproj": "placeholder"}


@REFERRERS
def test_a_path_in_the_wrong_case_is_inferred_while_one_project_fits(project, name, listing):
    project.write({name: listing("LIB\\b.csproj"), "lib/B.csproj": ""})
    assert project.edge(name, "lib/B.csproj", "imports")["confidence"] == "INFERRED"
    project.delete("lib/B.csproj")
    assert project.targets(name, "imports") == {"LIB/b.csproj"}


def test_solution_folders_and_web_sites_are_not_projects(project):
    folder = sln("Shop.Docs", kind="{2150e333-8fdc-42a3-9474-1a3956d46de8}")
    project.write({"A.sln": folder + sln("Site\\", kind="{E24C65DC-7377-472B-9ABA-BC803B73C61A}")})
    assert set(project.nodes) == {"A.sln"}


def test_a_broken_line_leaves_the_other_projects(project):
    project.write({"A.sln": sln("B.csproj") + 'Project("{\n' + sln("C.csproj")})
    assert project.targets("A.sln", "imports") == {"B.csproj", "C.csproj"}
    assert "line 3" in project.problems["A.sln"]
