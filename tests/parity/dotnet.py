"""Solutions and projects that refer to each other, directly and through shared build files."""

from hypothesis import strategies as st

_ABOVE = "$([MSBuild]::GetPathOfFileAbove('Directory.Build.props', '$(MSBuildThisFileDirectory)../'))"
_INCLUDES = ["..\\B\\B.csproj", "../a/a.csproj", "$(Lib)/B.csproj", "../**/*.csproj", "../Gone.csproj"]
_CONDITIONS = ["", "'$(Test)' == 'true'", "'$(MSBuildProjectName)' == 'A'", "Exists('../B/B.csproj')"]
_STEPS = [
    *(f'<ItemGroup Condition="{{}}"><ProjectReference Include="{each}" /></ItemGroup>' for each in _INCLUDES),
    '<ItemGroup><PackageReference Include="P" Condition="{}" /></ItemGroup>',
    '<ItemGroup><PackageReference Remove="P" Condition="{}" /></ItemGroup>',
    '<PropertyGroup Condition="{}"><Test>true</Test><Lib>../B</Lib></PropertyGroup>',
    '<PropertyGroup Condition="{}"><Lib>$(MSBuildThisFileDirectory)</Lib></PropertyGroup>',
    '<Import Project="../shared.props" Condition="{}" />',
    '<Import Project="*.props" Condition="{}" />',
    f'<Import Project="{_ABOVE}" Condition="{{}}" />',
    "<Broken",
]

_STEP = st.builds(str.format, st.sampled_from(_STEPS), st.sampled_from(_CONDITIONS))
_MSBUILD = st.lists(_STEP, max_size=4).map(lambda steps: "\n".join(["<Project>", *steps, "</Project>"]))
_PROJECT = _MSBUILD | st.sampled_from(["", '<!DOCTYPE a [<!ENTITY e "x">]><Project />'])
_MEMBERS = st.lists(st.sampled_from(["A\\A.csproj", "B/B.csproj", "b\\b.csproj", "Gone.csproj"]), max_size=3)


def _listing(start, member, end):
    return _MEMBERS.map(lambda paths: "\n".join([start, *map(member.format, paths), end]))


FILES = {
    "net/All.sln": _listing("", 'Project("{{1}}") = "Name", "{}", "{{2}}"\nEndProject', ""),
    "net/All.slnx": _listing("<Solution>", '<Project Path="{}" />', "</Solution>"),
    "net/A/A.csproj": _PROJECT,
    "net/B/B.csproj": _PROJECT,
    "net/A/packages.config": st.sampled_from(["<packages />", '<packages><package id="Q" /></packages>']),
    "net/shared.props": _MSBUILD,
    "net/Directory.Build.props": _MSBUILD,
    "Directory.Build.props": _MSBUILD,
    "Directory.Build.targets": _MSBUILD,
}
