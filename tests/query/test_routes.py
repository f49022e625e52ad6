"""Routes in the answers: listed, named by a URL, and on the way from a test to a handler."""

import pytest

import graphify

SHOP = """
    #- shop/__init__.py
    #- shop/store.py
    def load(id): ...
    def save(item): ...
    #- shop/api.py
    from fastapi import FastAPI
    from shop import store
    app = FastAPI()
    @app.get("/api/items/{id}")
    def read(id):
        return store.load(id)
    @app.get("/api/items/new")
    def form(): ...
    @app.post("/api/items")
    def create(item):
        store.save(item)
    @app.get("/files/{name:path}")
    def download(name): ...
    #- test_shop.py
    from fastapi.testclient import TestClient
    from shop.api import app
    client = TestClient(app)
    def test_read():
        client.get("/api/items/7")
    def test_create():
        client.post("/api/items?draft=1")
    def test_missing():
        client.get("/api/orders")
"""


@pytest.fixture(scope="module")
def shop(built_project):
    return built_project(SHOP)


def test_routes_lists_method_path_handler_and_place(shop):
    assert [line.split() for line in shop.run("routes").stdout.splitlines()] == [
        ["POST", "/api/items", "create", "shop/api.py:9"],
        ["GET", "/api/items/new", "form", "shop/api.py:7"],
        ["GET", "/api/items/{}", "read", "shop/api.py:4"],
        ["GET", "/files/{}", "download", "shop/api.py:12"],
        ["1", "request", "with", "no", "route", "here:"],
        ["test_shop.py:9:", "GET", "/api/orders"],
    ]


def test_routes_takes_a_url_or_a_part_of_a_name(shop):
    def handlers(text):
        return [route.handlers for route in graphify.Queries(shop.root).routes(text).routes]

    assert handlers("/api/items/7") == [("shop/api.py::read",)]
    assert handlers("DOWNLOAD") == [("shop/api.py::download",)]
    assert shop.run("routes", "orders", status=1).stdout == "No route matches.\n"


def test_no_routes_says_which_frameworks_are_seen(project):
    project.write({"app.py": "import bottle\n@bottle.route('/')\ndef home(): ...\n"})
    assert "fastapi" in project.run("routes").stdout


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("POST /api/items", "POST /api/items"),
        ("post /api/items/", "POST /api/items"),
        ("/api/items/7", "GET /api/items/{}"),
        ("/api/items/new", "GET /api/items/new"),
        ("GET /api/items/{id}", "GET /api/items/{}"),
        ("/api/items/:id", "GET /api/items/{}"),
        ("/api/items/<int:pk>", "GET /api/items/{}"),
        ("http://localhost:8000/api/items/7?full=1", "GET /api/items/{}"),
        ("/files/a/b.txt", "GET /files/{}"),
    ],
)
def test_a_url_names_a_route(shop, name, label):
    queries = graphify.Queries(shop.root)
    assert queries.explain(name).node.id == f"shop/api.py::{label}"
    assert queries.find(name).matches[0].label == label


def test_a_url_that_nothing_answers_is_an_error(shop):
    with pytest.raises(graphify.NoMatch, match="no route answers"):
        graphify.Queries(shop.root).callers("DELETE /api/items")


def test_a_route_is_a_step_between_a_test_and_its_handler(shop):
    queries = graphify.Queries(shop.root)
    assert [call.source for call in queries.callers("POST /api/items").calls] == ["test_shop.py::test_create"]
    assert [hop.target for hop in queries.path("/api/items/7", "load").hops] == [
        "shop/api.py::read",
        "shop/store.py::load",
    ]
    assert [each.test for each in queries.affected_tests("load", narrow=True).tests] == [
        "test_shop.py::test_read"
    ]


def test_a_route_with_no_request_may_still_have_clients(shop):
    assert graphify.Queries(shop.root).callers("/api/items/new").blind_spots.counts == {"client": 1}


def test_the_report_lists_routes(shop):
    assert "- `POST /api/items`: `create`, at `shop/api.py:9`" in shop.run("report").stdout


CATCH_ALL = r"""
#- app.py
from flask import Flask
app = Flask(__name__)
@app.route('/café/it\'s')
def cafe(): ...
@app.route("/<path:rest>")
def page(rest): ...
#- test_app.py
from app import app
def test_cafe():
    app.test_client().get("/caf%C3%A9/it's")
#- .graphifyignore
made.py
#- made.py
"""


def test_a_url_is_decoded_before_it_is_matched(project):
    project.write(CATCH_ALL)
    assert project.targets("test_app.py::test_cafe", "requests") == {"app.py::GET /café/it's"}
    assert "GET /café/it's" in project.run("callers", "/caf%C3%A9/it%27s").stdout


def test_the_absolute_path_of_a_file_is_no_url(project):
    project.write(CATCH_ALL)
    assert "route" not in project.run("callers", project.root / "typo.py", status=4).stdout
    assert ".graphifyignore" in project.run("explain", project.root / "made.py").stdout


def test_history_says_that_routes_have_none(repo):
    repo.commit(CATCH_ALL)
    for name in ("GET /café/it's", "app.py::GET /{}", "table:items"):
        assert "routes and tables have no history" in repo.run("history", name, status=4).stderr
