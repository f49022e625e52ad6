"""FastAPI's routes, and the requests that reach them."""

APPLICATION = """
    #- config.py
    class Settings:
        API: str = "/api/v1"
    settings = Settings()
    #- items.py
    from fastapi import APIRouter
    router = APIRouter(prefix="/items")
    @router.get("/{id}")
    def read(id): ...
    @router.get("/new")
    def form(): ...
    #- main.py
    from fastapi import FastAPI
    import items
    from config import settings
    def create():
        app = FastAPI()
        app.include_router(items.router, prefix=settings.API)
        return app
    #- paths.py
    def item(id):
        return f"/api/v1/items/{id}"
    #- test_items.py
    from fastapi.testclient import TestClient
    import main, paths
    client = TestClient(main.create())
    def test_read(id):
        client.get(paths.item(id))
"""


def test_a_route_has_every_prefix_and_calls_its_handler(project):
    project.write(APPLICATION)
    assert project.targets("items.py::GET /api/v1/items/{}", "calls") == {"items.py::read"}
    assert project.targets("test_items.py::test_read", "requests") == {"items.py::GET /api/v1/items/{}"}


def test_a_new_prefix_moves_the_routes_and_leaves_the_requests_behind(project):
    project.write(APPLICATION)
    project.edit("config.py", "v1", "v2")
    assert project.targets("items.py::GET /api/v2/items/{}", "calls") == {"items.py::read"}
    assert project.targets("test_items.py::test_read", "requests") == set()
