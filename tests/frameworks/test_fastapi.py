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


def test_routers_keep_their_own_prefixes_in_loops_and_factories(project):
    project.write("""
        #- a.py
        from fastapi import APIRouter
        router = APIRouter()
        PREFIX = "/a"
        @router.get("")
        def first(): ...
        #- b.py
        from fastapi import APIRouter
        router = APIRouter()
        PREFIX = "/b"
        @router.api_route("/{rest:path}", methods=["PUT", "POST"])
        def second(): ...
        #- made.py
        from fastapi import APIRouter
        def make(prefix):
            return APIRouter(prefix=prefix)
        one, other = make("/one"), make("/other")
        @one.get("/")
        def third(): ...
        #- main.py
        from fastapi import FastAPI
        import a, b, made
        app, inner = FastAPI(), FastAPI()
        for module in (a, b):
            app.include_router(module.router, prefix=module.PREFIX)
        for router, prefix in [(made.one, "/x"), (made.other, "/y")]:
            inner.include_router(router, prefix=prefix)
        for prefix, router in {"/c": a.router}.items():
            inner.include_router(router, prefix=prefix)
        app.mount("/inner/", inner)
    """)
    assert project.routes() == {
        "GET /a": {"first"},
        "GET /inner/c": {"first"},
        "PUT /b/{}": {"second"},
        "POST /b/{}": {"second"},
        "GET /inner/x/one/": {"third"},
    }


def test_routes_are_added_by_calls_and_on_routers_that_classes_keep(project):
    project.write("""
        #- main.py
        from fastapi import APIRouter, FastAPI
        class Shop:
            def __init__(self):
                self.router = APIRouter(prefix="/shop")
                self.router.add_api_route("/buy", self.buy, methods=["POST"])
            def buy(self): ...
        app = FastAPI()
        app.include_router(Shop().router, prefix="/v1")
        def page(): ...
        def install(app: FastAPI):
            app.get("/page")(page)
        @app.websocket("/live")
        async def live(socket): ...
        @cache.get("/not/a/route")
        def cached(): ...
    """)
    assert project.routes() == {
        "POST /v1/shop/buy": {"Shop.buy"},
        "GET /page": {"page"},
        "WEBSOCKET /live": {"live"},
    }


def test_starlette_lists_its_routes(project):
    project.write("""
        #- main.py
        from starlette.applications import Starlette
        from starlette.endpoints import HTTPEndpoint
        from starlette.requests import Request
        from starlette.routing import Mount, Route
        def home(request: Request):
            return request.url_for("users:one", id=1)
        class User(HTTPEndpoint):
            def delete(self, request): ...
        users = [Route("/{id:int}", User, name="one")]
        app = Starlette(routes=[Route("/", home), Mount("/users", routes=users, name="users")])
    """)
    assert project.routes() == {"GET /": {"home"}, "DELETE /users/{}": {"User", "User.delete"}}
    assert "main.py::DELETE /users/{}" in project.targets("main.py::home", "references")


def test_routers_that_include_each_other_end(project):
    project.write("""
        #- main.py
        from fastapi import APIRouter
        a, b = APIRouter(prefix="/a"), APIRouter(prefix="/b")
        a.include_router(b)
        b.include_router(a)
        @b.get("/")
        def home(): ...
    """)
    assert project.routes() == {"GET /a/b/": {"home"}}


DEPENDENCIES = """
    #- deps.py
    from typing import Annotated
    from fastapi import Depends
    class Store:
        def save(self): ...
    class Paging:
        def __init__(self, page=1): ...
    class Role:
        def __call__(self): ...
    def get_store():
        yield Store()
    async def get_other() -> Store: ...
    def check(): ...
    def audit(): ...
    is_admin = Role()
    StoreDep = Annotated[Store, Depends(get_store)]
"""


def test_what_declares_a_dependency_calls_it(project):
    project.write(
        DEPENDENCIES
        + """
    #- views.py
    from typing import Annotated
    from fastapi import Depends, Security
    from deps import *
    def aliased(store: StoreDep): ...
    def untyped(store=Depends(get_store)): store.save()
    def awaited(store=Depends(dependency=get_other)): store.save()
    def by_class(paging: Paging = Depends(), role=Security(is_admin)): ...
    def inline(
        paging: Annotated[Paging, Depends()],
        store: Store,
    ): ...
    """
    )

    def called(name):
        return {one[9:] for one in project.targets(f"views.py::{name}", "calls") if one.startswith("deps.py")}

    assert called("aliased") == {"get_store"}
    assert called("untyped") == {"get_store", "Store.save"}
    assert called("awaited") == {"get_other", "Store.save"}
    assert called("by_class") == {"Paging", "Paging.__init__", "Role.__call__"}
    assert called("inline") == {"Paging", "Paging.__init__"}
    project.edit("deps.py", "Depends(get_store)", "Depends(get_other)")
    assert called("aliased") == {"get_other"}


def test_a_route_calls_all_that_runs_for_it(project):
    project.write(
        DEPENDENCIES
        + """
    #- main.py
    from fastapi import APIRouter, BackgroundTasks, Depends, FastAPI
    from deps import *
    class Guarded(APIRouter):
        def __init__(self, **options):
            super().__init__(dependencies=[Depends(check)], **options)
    class Timing:
        def __call__(self, scope, receive, send): ...
    class Base:
        store: Store = Depends(get_store)
    app, router = FastAPI(), Guarded(prefix="/a")
    class Views(Base):
        @router.get("/")
        def guarded(self): ...
    app.include_router(router, dependencies=[Depends(audit)])
    app.add_middleware(Timing)
    @app.exception_handler(KeyError)
    def failed(request, error): ...
    @app.get("/open")
    def public(tasks: BackgroundTasks):
        tasks.add_task(audit)
    """
    )
    everywhere = {"main.py::Timing", "main.py::Timing.__call__", "main.py::failed"}
    assert project.targets("main.py::GET /open", "calls") == {"main.py::public", *everywhere}
    assert project.targets("main.py::GET /a/", "calls") - everywhere == {
        *("main.py::Views", "main.py::Views.guarded"),
        *("deps.py::check", "deps.py::audit", "deps.py::get_store"),
    }
    assert project.routes()["GET /a/"] == {"Views.guarded"}
    assert "deps.py::audit" in project.targets("main.py::public", "calls")


def test_a_client_from_a_fixture_follows_names_methods_and_redirects(project):
    project.write(
        APPLICATION
        + """
    #- conftest.py
    import pytest, main
    from starlette.testclient import TestClient
    @pytest.fixture
    def client():
        with TestClient(main.create()) as client:
            yield client
    #- test_more.py
    import items
    def test_slash(client): client.get("/api/v1/items/new/?draft=1")
    def test_generic(client): client.request("GET", "/api/v1/items/3")
    def test_named(client): client.get(items.router.url_path_for("form"))
    def test_method(client): client.post("/api/v1/items/3")
    """
    )
    found = {start[14:]: end[10:] for start, end in project.edges("requests") if "more" in start}
    assert found == {
        "test_slash": "GET /api/v1/items/new",
        "test_generic": "GET /api/v1/items/{}",
        "test_named": "GET /api/v1/items/new",
    }


def test_a_prefix_comes_from_a_settings_default_or_from_a_subclass(project):
    project.write("""
        #- main.py
        from fastapi import APIRouter, FastAPI
        from pydantic import BaseModel, Field
        from starlette.config import Config
        class Settings(BaseModel):
            root: str = Field(default="/api")
            version: int = 2
        class Items(APIRouter):
            def __init__(self):
                super().__init__(prefix="/items")
                self.add_api_route("/all", self.all)
            def all(self): ...
        app, settings, config = FastAPI(), Settings(), Config(".env")
        app.include_router(Items(), prefix=f"{settings.root}/v{settings.version}")
        app.include_router(Items(), prefix=config("OLD", default="/old"))
        def on_application(app):
            @app.get("/health")
            def health(): ...
        def on_router(router: APIRouter):
            @router.get("/status")
            def status(): ...
    """)
    assert set(project.routes()) == {
        "GET /api/v2/items/all",
        "GET /old/items/all",
        "GET /health",
        "GET {}/status",
    }
