"""Flask's routes, endpoints and hooks, and the requests that reach them."""

APPLICATION = """
    #- config.py
    class Default:
        SHOP_PREFIX = "/shop"
    #- shop.py
    from flask import Blueprint, url_for
    shop = Blueprint("shop", __name__, url_prefix="/unused")
    items = Blueprint("items", __name__, url_prefix="/items/")
    shop.register_blueprint(items)
    @items.route("/<int:id>", methods=("GET", "post"))
    def item(id): ...
    @items.get("/<path:rest>", endpoint="other")
    def anything(rest):
        return url_for(".item", id=1)
    @shop.route("")
    def index():
        return url_for("shop.items.other"), url_for("static", filename="a.css")
    @items.before_request
    def load(): ...
    @items.app_errorhandler(404)
    def missing(error): ...
    #- app.py
    from flask import Flask
    from shop import shop
    def create():
        app = Flask(__name__)
        app.config.from_object("config.Default")
        app.register_blueprint(shop, url_prefix=app.config["SHOP_PREFIX"])
        @app.cli.command("seed")
        def seed(): ...
        return app
"""


LOGIN = """
    #- models.py
    from flask_login import LoginManager
    login = LoginManager()
    class User:
        def follow(self): ...
        @property
        def name(self): ...
    class Guest:
        def follow(self): ...
    @login.user_loader
    def load(id):
        return User()
    #- views.py
    from flask import current_app, g
    from flask_login import current_user
    def follow():
        current_user.follow()
        return current_user.name
    def unknown():
        current_user.greet(), g.user.follow(), current_app.queue.push()
        current_app.logger.info(g.get("a"))
"""


def test_current_user_is_what_the_loader_returns(project):
    project.write(LOGIN)
    assert project.targets("views.py::follow", "calls") == {"models.py::User.follow", "models.py::User.name"}
    assert project.edge("views.py::follow", "models.py::User.follow", "calls")["confidence"] == "INFERRED"
    project.edit("models.py", "return User()", "return Guest()")
    assert project.targets("views.py::follow", "calls") == {"models.py::Guest.follow"}
    project.edit("models.py", "@login.user_loader", "")
    assert project.targets("views.py::follow", "calls") == set()


def test_a_call_on_an_unknown_object_behind_a_proxy_stays_unresolved(project):
    project.write(LOGIN)
    assert {call.name for call in project.calls("views.py") if not call.targets} == {
        "greet",
        "follow",
        "push",
    }


def test_a_route_has_the_prefixes_of_its_blueprints(project):
    project.write(APPLICATION)
    assert project.routes() == {
        "GET /shop": {"index"},
        "GET /shop/items/{}": {"item", "anything"},
        "POST /shop/items/{}": {"item"},
    }
    assert "config.py::Default" in project.targets("app.py::create", "references")
    project.edit("config.py", "/shop", "/store")
    assert "GET /store" in project.routes()


def test_url_for_leads_to_the_routes_of_an_endpoint(project):
    project.write(APPLICATION)
    assert "shop.py::POST /shop/items/{}" in project.targets("shop.py::anything", "references")
    assert project.uses("shop.py") == {
        ".item": {"shop.py::GET /shop/items/{}", "shop.py::POST /shop/items/{}"},
        "shop.items.other": {"shop.py::GET /shop/items/{}"},
    }
    project.edit("shop.py", 'Blueprint("items"', 'Blueprint("goods"')
    assert project.uses("shop.py")["shop.items.other"] == set()


def test_a_route_calls_the_hooks_of_its_blueprints(project):
    project.write(APPLICATION)
    assert project.targets("shop.py::GET /shop", "calls") == {"shop.py::index", "shop.py::missing"}
    assert "shop.py::load" in project.targets("shop.py::POST /shop/items/{}", "calls")
    assert [one.id for one in project.sites("app.py").entry_points] == ["app.py::create.seed"]


def test_class_based_views_are_registered_through_a_wrapper(project):
    project.write("""
        #- helpers.py
        def register(target, rules, view, **options):
            for rule in rules:
                target.add_url_rule(rule, view_func=view, **options)
        #- views.py
        from flask import Blueprint, url_for
        from flask.views import MethodView, View
        from flask_login import login_required
        from helpers import register
        class Readable(MethodView):
            def get(self): ...
        class Item(Readable):
            def put(self): url_for("api.item")
        class Page(View):
            def dispatch_request(self): ...
        def load(app):
            api = Blueprint("api", __name__)
            register(api, ["/item", "/thing"], login_required(Item.as_view("item")))
            register(api, rules=["/page"], view=Page.as_view("page"), methods=["POST"])
            app.register_blueprint(api, url_prefix="/api")
            @app.route("/plain")
            def plain(): ...
            app.add_url_rule("/again", endpoint="plain")
    """)
    assert project.routes() == {
        **{f"GET /api/{name}": {"Item", "Readable.get"} for name in ("item", "thing")},
        **{f"PUT /api/{name}": {"Item", "Item.put"} for name in ("item", "thing")},
        "POST /api/page": {"Page", "Page.dispatch_request"},
        "GET /plain": {"load.plain"},
        "GET /again": {"load.plain"},
    }
    assert len(project.uses("views.py")["api.item"]) == 4


def test_an_unknown_prefix_or_method_stays_open(project):
    project.write("""
        #- app.py
        from flask import Blueprint, Flask
        import outside
        app, pages = Flask(__name__), Blueprint("pages", __name__)
        @pages.route("/a", methods=outside.METHODS)
        def page(): ...
        app.register_blueprint(pages, url_prefix=outside.PREFIX)
    """)
    assert project.routes() == {"ANY {}/a": {"page"}}


def test_the_test_client_requests_routes(project):
    project.write(
        APPLICATION
        + """
    #- test_shop.py
    from flask import url_for
    from app import create
    def test_typed():
        with create().test_client() as client:
            client.open("/shop/items/3", method="POST")
    def test_named(app):
        app.test_client().post(url_for("shop.items.item", id=3))
    def test_installed_fixture(client):
        client.get("/shop")
    def test_dictionary():
        {"/shop": 1}.get("/shop")
    """
    )
    assert {(start[14:], end[9:]) for start, end in project.edges("requests")} == {
        ("test_typed", "POST /shop/items/{}"),
        ("test_named", "POST /shop/items/{}"),
        ("test_installed_fixture", "GET /shop"),
    }


def test_resources_are_under_their_api_and_namespace(project):
    project.write("""
        #- api.py
        import flask_restful
        from flask import Blueprint, url_for
        from flask_restx import Api, Namespace, Resource
        blueprint = Blueprint("api", __name__, url_prefix="/api")
        api, users = Api(blueprint), Namespace("users")
        api.add_namespace(users, "/people")
        tags = api.namespace("tags")
        @users.route("", "/all")
        class UserList(Resource):
            def get(self): url_for("api.users_user_list")
        @tags.route("/<int:id>")
        class Tag(Resource):
            def delete(self): url_for("api.todo")
        class Todo(flask_restful.Resource):
            def put(self): ...
        old = flask_restful.Api(prefix="/v0")
        old.add_resource(Todo, "/todo")
        old.init_app(blueprint)
    """)
    assert project.routes() == {
        "GET /api/people": {"UserList", "UserList.get"},
        "GET /api/people/all": {"UserList", "UserList.get"},
        "DELETE /api/tags/{}": {"Tag", "Tag.delete"},
        "PUT /api/v0/todo": {"Todo", "Todo.put"},
    }
    assert [len(targets) for targets in project.uses("api.py").values()] == [2, 1]
