"""The files that this language reads. Imported at every start, so it imports nothing heavy."""

from graphify.model.formats import Format

_HERE = "graphify.languages.dotnet"

FORMATS: tuple[Format, ...] = (
    Format(
        "sln",
        "dotnet",
        f"{_HERE}.solution:extract_sln",
        f"{_HERE}.link:link_solution",
        suffixes=(".sln",),
        kind="solution",
    ),
    Format(
        "slnx",
        "dotnet",
        f"{_HERE}.solution:extract_slnx",
        f"{_HERE}.link:link_solution",
        suffixes=(".slnx",),
        kind="solution",
    ),
    Format(
        "msbuild-project",
        "dotnet",
        f"{_HERE}.project:extract_project",
        f"{_HERE}.link:link_project",
        suffixes=(".csproj", ".fsproj", ".vbproj"),
        kind="project",
    ),
    Format(
        "msbuild-import",
        "dotnet",
        f"{_HERE}.project:extract_import",
        suffixes=(".props", ".targets", ".projitems"),
        on_demand=True,
    ),
    Format(
        "nuget-packages",
        "dotnet",
        f"{_HERE}.project:extract_packages",
        names=("packages.config",),
        on_demand=True,
    ),
)
