"""A client of Java or C# is followed through the project's wrappers, as one of a script is."""

from graphify.engine import digest
from graphify.plugin import Framework
from graphify.registry import frameworks
from graphify.toolkit.web import wrappers
from graphify.toolkit.web.clients import Sent

WIRE = Framework("wire", ("java", "csharp"), ("wire",), literals=("pull",), linkers=(f"{__name__}:link",))


def link(file, links):
    wrappers.link_requests(file, links, f"{__name__}:read")


def read(code, call):
    return [Sent(["GET"], call.argument(0).texts())] if call.name == "pull" else []


def _forget():
    for cached in (frameworks.all_frameworks, frameworks.interests_of, digest.facts_digest):
        cached.cache_clear()


def test_parameters_fields_and_interfaces(project, monkeypatch, request):
    listed = (*frameworks.own_frameworks(), WIRE)
    monkeypatch.setattr(frameworks, "own_frameworks", lambda: listed)
    request.addfinalizer(_forget)
    _forget()
    project.write("""
    #- app.py
    from flask import Flask
    app = Flask(__name__)
    @app.get("/api/items/<id>")
    def item(id): ...
    @app.get("/api/tags")
    def tags(): ...
    #- shop/Gateway.java
    package shop;
    import wire.Client;
    class Gateway {
        private final String base;
        Client client;
        Gateway(String base) { this.base = base; }
        Object read(String path) { return client.pull(base + path); }
    }
    #- shop/Shop.java
    package shop;
    class Shop {
        private final Gateway gateway = new Gateway("/api");
        Object item(int id) { return gateway.read("/items/" + id); }
        Object again() { return item(1); }
    }
    #- Provider.cs
    using wire;
    interface IProvider { T Read<T>(string uri); }
    class Provider(Client client) : IProvider {
        public T Read<T>(string uri) { return client.pull("/api/" + uri); }
    }
    #- Tags.cs
    class Tags(IProvider provider) {
        const string Endpoint = "tags";
        object All() { return provider.Read<object>(Endpoint); }
    }
    """)
    assert {(source.partition("(")[0], target) for source, target in project.edges("requests")} == {
        ("shop/Shop.java::Shop.item", "app.py::GET /api/items/{}"),
        ("Tags.cs::Tags.All", "app.py::GET /api/tags"),
    }
