"""An ASP.NET Core application, with its services, messages, entities and clients."""

from hypothesis import strategies as st

from tests.choices import some_lines

_USINGS = "using MediatR; using Microsoft.AspNetCore.Mvc; using Microsoft.EntityFrameworkCore;"
_IMPLICIT = "<PropertyGroup><ImplicitUsings>true</ImplicitUsings></PropertyGroup>"


def _source(head, *choices):
    return some_lines(*choices, first=f"{_USINGS}\n{head}", min_size=2, max_size=6, unique=True)


FILES = {
    "shop/Shop.csproj": st.sampled_from(
        [f'<Project Sdk="Microsoft.NET.Sdk{kind}">{_IMPLICIT}</Project>' for kind in (".Web", "")]
    ),
    "shop/Program.cs": _source(
        "var builder = WebApplication.CreateBuilder(args); var app = builder.Build();",
        "app.MapGroup(Paths.Api).MapOrders();",
        'Orders.MapOrders(app.MapGroup("old").AddEndpointFilter<Timing>());',
        "app.MapDefaultControllerRoute(); app.UseMiddleware<Timing>();",
        "new RouteTokenTransformerConvention(new Slugs());",
        "builder.Services.AddScoped<IStock, Stock>().AddHostedService<Timing>();",
        "builder.Services.AddMediatR(all => all.AddOpenBehavior(typeof(Log<,>)));",
        'builder.Services.AddHttpClient<Client>(one => one.BaseAddress = new("http://shop/api/"));',
        "options.UseSnakeCaseNamingConvention();",
    ),
    "shop/Bases.cs": _source(
        "public interface IStock {}",
        'static class Paths { public const string Api = "api"; }',
        'static class Paths { public const string Api = "v2"; }',
        '[Route("api/[controller]")] public abstract class Api : ControllerBase {'
        " [HttpGet] public void All() {} }",
        "public class Api : Controller { public virtual void Index() {} }",
        "class Timing { public void InvokeAsync() {} public void ExecuteAsync() {} }",
        'class Slugs : IOutboundParameterTransformer { string T(string s) => R.Replace(s, "", "$1-$2"); }',
        "public class Row { public int Id { get; set; } }",
        "abstract class Once<T>(ISender s, Store d) { void Run(T t) { s.Send(t); d.Set<T>().ToList(); } }",
    ),
    "shop/Orders.cs": _source(
        "public record Place : IRequest; public class Order : Row { public int SumDue { get; set; } }",
        'static class Orders { public static void MapOrders(this RouteGroupBuilder g) => g.MapGet("orders",'
        " (ISender s, Store d) => { s.Send(new Place()); d.Orders.Where(o => o.SumDue > o.Id); })"
        '.WithName("all"); }',
        "public class OrderLinesController(IStock stock) : Api {"
        ' public object One() => CreatedAtRoute("all"); }',
        "class Stock(int size) : IStock {}",
        "class Log<T, R> : IPipelineBehavior<T, R> { public void Handle(T one) {} }",
    ),
    "shop/Store.cs": _source(
        "",
        "class Store : DbContext { public DbSet<Order> Orders { get; set; } }",
        'class Store : DbContext { void On(ModelBuilder m) { m.HasDefaultSchema("s"); m.Entity<Row>(); } }',
        'class Setup { void On(ModelBuilder m) => m.Entity<Order>(o => o.ToTable("sales")); }',
        "class Placer : IRequestHandler<Place> { public void Handle(Place one) {} }",
        "class PlaceOnce : Once<Place> {} class OrderOnce : Once<Order> {}",
    ),
    "shop/Client.cs": _source(
        "",
        'class Client(HttpClient http) { public void All() => http.GetAsync("Orders"); }',
        "class Sender(HttpClient http) { public void Get(string url) => http.GetAsync(url); }",
        'class Page(Sender sender) { void Load() => sender.Get($"/{Paths.Api}/orderlines"); }',
    ),
}
