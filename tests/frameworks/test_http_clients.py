"""The calls of requests and httpx that reach the project's own routes."""

API = """
    #- api.py
    from fastapi import FastAPI
    app = FastAPI()
    @app.get("/api/items/{id}")
    def item(id): ...
    @app.get("/{rest:path}")
    def page(rest): ...
"""


def test_a_request_is_ours_unless_it_names_another_host(project):
    project.write(
        API
        + """
    #- tool.py
    import os, httpx, requests
    def local(): requests.get("http://localhost:8000/api/items/1")
    def unknown(base): requests.request("GET", f"{base}/api/items/1")
    def setting(): httpx.get(os.getenv("API", "http://127.0.0.1") + "/api/items/1")
    def session(port):
        with requests.Session() as session:
            session.get(url=f"http://localhost:{port}/api/items/1")
    class Based:
        def __init__(self, host):
            self.client = httpx.Client(base_url=f"https://{host}/api")
        def get(self): self.client.get("/items/1")
    def elsewhere(): requests.get("https://example.com/api/items/1")
    def like_local(): requests.get("https://localhost.example.com/api/items/1")
    def based_elsewhere(): httpx.Client(base_url="https://example.com").get("/api/items/1")
    def other_service(base): requests.get(f"{base}/v2/status")
    """
    )
    ours = ("local", "unknown", "setting", "session", "Based.get")
    assert project.edges("requests") == {(f"tool.py::{name}", "api.py::GET /api/items/{}") for name in ours}
    assert all(project.uses("tool.py").values())


def test_a_client_with_an_application_for_its_transport_is_ours(project):
    project.write(
        API
        + """
    #- conftest.py
    import httpx, pytest
    from api import app
    @pytest.fixture
    async def client():
        transport = httpx.ASGITransport(app)
        async with httpx.AsyncClient(transport=transport, base_url="http://test/api") as client:
            yield client
    #- test_api.py
    async def test_item(client):
        await client.get("/items/1")
        await client.post("/items/1")
    """
    )
    assert project.uses("test_api.py") == {
        "GET /api/items/1": {"api.py::GET /api/items/{}"},
        "POST /api/items/1": set(),
    }


def test_a_client_that_a_test_is_handed_requests_names_and_relative_urls(project):
    project.write(
        API
        + """
    #- test_api.py
    import httpx, pytest
    from api import app
    @pytest.mark.parametrize("name", ["item", "gone"])
    def test_named(client: httpx.Client, name): client.get(app.url_path_for(name, id=1))
    def test_relative(client: httpx.Client): client.post("/api/items")
    """
    )
    assert project.edges("requests") == {("test_api.py::test_named", "api.py::GET /api/items/{}")}
    assert project.uses("test_api.py")["POST /api/items"] == project.uses("test_api.py")["gone"] == set()
