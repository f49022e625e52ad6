"""The files that this language reads. This module is loaded at every start, so it imports nothing heavy."""

from graphify.languages.dotnet.reach import REACH
from graphify.languages.dotnet.suites import SUITE
from graphify.model.formats import Conventions, Format

_HERE = "graphify.languages.dotnet"

_XML_ENCODING = f"{_HERE}.markup:declared_encoding"

_CSHARP = Conventions(
    namespace_of="graphify.toolkit.typed.interface:namespace_of",
    entry_points=("Main",),
    implicit_members=r"Deconstruct|Dispose|DisposeAsync|Equals|Get(Async)?Enumerator|GetAwaiter|GetHashCode"
    r"|ToString|this|operator\W.*|static .*|~.*",
    inert_decorators=(
        r"(\w+\.)*(Conditional|Debugger\w+|DoesNotReturn|EditorBrowsable|ExcludeFromCodeCoverage|Flags"
        r"|MemberNotNull(When)?|MethodImpl|Obsolete|Pure|SuppressMessage)(Attribute)?"
    ),
    inert_bases=r"ext:\w+:(System\.)?(\w*Exception|Attribute|EventArgs|IDisposable|IEquatable\W*\d*|Object)",
    usage="graphify.languages.dotnet.usage",
    members="graphify.languages.dotnet.member_rules",
    tests=SUITE,
    reach=REACH,
)

_SOURCE = Format(
    "csharp",
    "csharp",
    f"{_HERE}.csharp.extraction.extract:extract",
    f"{_HERE}.csharp.link:link",
    suffixes=(".cs",),
    parsers=("tree_sitter", "tree_sitter_c_sharp"),
    code=f"{_HERE}.csharp.reading:CSharpCode",
    conventions=_CSHARP,
)


def _markup(name: str, extractor: str, folder: str, *suffixes: str) -> Format:
    """Returns a format whose files are compiled to C# classes."""
    return _SOURCE._replace(
        name=name,
        extractor=f"{_HERE}.{extractor}",
        linker=f"{_HERE}.{folder}.link:link",
        suffixes=suffixes,
        conventions=_CSHARP._replace(usage=f"{_HERE}.markup_usage"),
    )


FORMATS: tuple[Format, ...] = (
    _SOURCE,
    _markup("razor", "razor.extract:extract_component", "razor", ".razor"),
    _markup("cshtml", "razor.extract:extract_view", "razor", ".cshtml"),
    _markup("xaml", "xaml.extract:extract", "xaml", ".xaml", ".axaml")._replace(encoding=_XML_ENCODING),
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
        encoding=_XML_ENCODING,
        kind="solution",
    ),
    Format(
        "msbuild-project",
        "dotnet",
        f"{_HERE}.project:extract_project",
        f"{_HERE}.link:link_project",
        suffixes=(".csproj", ".fsproj", ".vbproj"),
        encoding=_XML_ENCODING,
        kind="project",
        manifest_of="csharp",
    ),
    Format(
        "msbuild-import",
        "dotnet",
        f"{_HERE}.project:extract_import",
        suffixes=(".props", ".targets", ".projitems"),
        encoding=_XML_ENCODING,
        on_demand=True,
    ),
    Format(
        "nuget-packages",
        "dotnet",
        f"{_HERE}.project:extract_packages",
        names=("packages.config",),
        encoding=_XML_ENCODING,
        on_demand=True,
    ),
)
