"""Components, views, pages and XAML, with their import files and the code behind them."""

from tests.choices import some_lines

_DIRECTIVES = ("@using Web.Parts", "@using Other", "@namespace Other", "@inject Clock Now", "@inherits Base")
_COMPONENT = some_lines(
    *_DIRECTIVES,
    '@page "/row/{id?}"',
    '<Row Size="Count" Picked="x => x.Tick()" @onclick="Save"><Cell>@context.Tick()</Cell></Row>',
    '<a href="row/1">@Now.Tick() @Row.Kind.A</a>',
    "@code { [Parameter] public int Size { get; set; } public enum Kind { A } }",
    "@code { [Parameter] public string Size { get; set; } int Count; }",
    "@code { [Parameter] public RenderFragment<Clock> Cell { get; set; } void Save() { } }",
)
_VIEW = some_lines(
    *_DIRECTIVES,
    "@page",
    "@model Web.Clock",
    '@{ Layout = "Index"; } <partial name="Index" /> <vc:clock />',
    '<a asp-controller="Home" asp-action="Index" asp-for="Time"></a>',
    '<a asp-page="/Index" asp-page-handler="Stop"></a>',
)

FILES = {
    "web/Web.csproj": some_lines(
        "<PropertyGroup><RootNamespace>Other</RootNamespace></PropertyGroup>",
        "<PropertyGroup><ImplicitUsings>enable</ImplicitUsings></PropertyGroup>",
        first='<Project Sdk="Microsoft.NET.Sdk.Web">',
        last="</Project>",
    ),
    **dict.fromkeys(["web/_Imports.razor", "web/Parts/_Imports.razor"], some_lines(*_DIRECTIVES)),
    **dict.fromkeys(["web/Parts/Row.razor", "web/Home.razor"], _COMPONENT),
    "web/Parts/Row.razor.cs": some_lines(
        "void Save() { Now.Tick(); }",
        "[Parameter] public Action<Clock> Picked { get; set; }",
        first="using System; namespace Web.Parts; partial class Row {",
        last="}",
    ),
    **dict.fromkeys(["web/_ViewImports.cshtml", "web/Views/_ViewStart.cshtml"], some_lines(*_DIRECTIVES)),
    **dict.fromkeys([f"web/{each}/Index.cshtml" for each in ("Pages", "Views/Home", "Views/Shared")], _VIEW),
    "web/Code.cs": some_lines(
        "public class Clock { public int Time; public int Tick() => 1; public void OnPostStop() { } }",
        "public class Base { protected int Count; }",
        "public class HomeController : Controller { public object Index() => View(); }",
        "public class ClockViewComponent : ViewComponent { public object Invoke() => View(); }",
        "partial class Sheet { void OnTap(object a, object b) { InitializeComponent(); clock.Tick(); } }",
        "class User { object Use(Parts.Row row) => row.Size; }",
        first="using Microsoft.AspNetCore.Mvc; namespace Web;",
    ),
    "web/Sheet.xaml": some_lines(
        '<w:Clock x:Name="clock" Time="1" Tapped="OnTap" />',
        '<Label x:DataType="w:Clock" Text="{Binding Time}" Source="Sheet.xaml" />',
        first='<Page x:Class="Web.Sheet" xmlns:w="using:Web">',
        last="</Page>",
    ),
}
