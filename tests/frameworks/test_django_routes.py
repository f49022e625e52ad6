"""Django's URL confs, views and routers."""

import pytest

from graphify.frameworks.django.patterns import of_regex

SITE = """
    #- settings.py
    ROOT_URLCONF = "urls"
    #- views.py
    def home(request): ...
    def item(request, id): ...
"""


def routes(project):
    """Returns each route's label, with the names of its handlers."""
    return {
        node["label"]: " ".join(
            edge["target"].partition("::")[2]
            for edge in project.links
            if (edge["source"], edge["relation"], edge["confidence"]) == (id, "calls", "EXTRACTED")
        )
        for id, node in project.nodes.items()
        if node["kind"] == "route"
    }


def names(project, source):
    return {target.partition("::")[2] for target in project.targets(source) if "::" in target}


@pytest.mark.parametrize(
    ("regex", "patterns"),
    [
        (r"^items/(?P<id>\d+)/$", ["items/{int}/"]),
        (r"^robots\.txt$", ["robots.txt"]),
        (r"^a/(?P<slug>[-\w]+)/?$", ["a/{}/", "a/{}"]),
        (r"^logo(?:/(?P<file>.+))?$", ["logo/{*}", "logo"]),
        (r"^(?:en|de)/(?P<x>[^/.]+)\Z", ["en/{}", "de/{}"]),
        (r"^(?!admin/)(?P<path>[\w./-]*)$", ["{*}"]),
        (r"^a/$|^b/([0-9]{4})/$", ["a/", "b/{int}/"]),
        (r"^(?P<odd>[)(]+(x|y))/", ["{}/"]),
        ("a(b", ["a"]),
    ],
)
def test_a_regex_becomes_patterns(regex, patterns):
    assert of_regex(regex) == patterns


def test_every_form_of_include_gives_its_prefix_and_namespace(project):
    project.write(
        SITE
        + """
    #- shop.py
    from django.urls import path
    import views
    app_name = "shop"
    urlpatterns = [path("<int:id>/", views.item, name="item")]
    #- urls.py
    from django.urls import include, path, re_path, reverse
    from django.conf.urls.i18n import i18n_patterns
    import shop, views
    inner = [path("x", views.home, name="x")]
    urlpatterns = [
        path("a/", include("shop")),
        path("b/", include(shop, namespace="second")),
        re_path(r"^c/(\\w+)/", include(inner)),
        path("d/", include((inner, "app"))),
        path("e/", (inner, "other", "space")),
    ]
    urlpatterns += i18n_patterns(*inner)
    def second(): reverse("second:item")
    def tupled(): reverse("app:x"), reverse("space:x")
    """
    )
    assert routes(project) == {
        **dict.fromkeys(["ANY /a/{}/", "ANY /b/{}/"], "item"),
        **dict.fromkeys(["ANY /c/{}/x", "ANY /d/x", "ANY /e/x", "ANY /{}/x"], "home"),
    }
    assert names(project, "urls.py::second") == {"ANY /b/{}/"}
    assert names(project, "urls.py::tupled") == {"ANY /d/x", "ANY /e/x"}
    project.edit("urls.py", '"a/"', '"z/"')
    assert "shop.py::ANY /z/{}/" in project.nodes


def test_a_list_may_be_built_in_steps(project):
    project.write(
        SITE
        + """
    #- urls.py
    from django.urls import path
    from views import home
    def more(prefix):
        found = [path(f"{prefix}/1", home)]
        found.append(path(prefix + "/2", home))
        return found
    urlpatterns = [path("a", home)] + more("f")
    if DEBUG:
        urlpatterns += [path("b", home)]
        urlpatterns.append(path("c", home))
    urlpatterns.extend([path(name, home) for name in ("d", "e")])
    """
    )
    assert set(routes(project)) == {f"ANY /{path}" for path in ("a", "b", "c", "d", "e", "f/1", "f/2")}


def test_a_conf_that_nobody_includes_is_a_root_and_a_cycle_ends(project):
    project.write(
        SITE
        + """
    #- urls.py
    from django.urls import include, path
    urlpatterns = [path("again/", include("urls"))]
    #- app.py
    from django.urls import path
    from views import home
    urlpatterns = [path("x", home)]
    """
    )
    assert set(routes(project)) == {"ANY /x"}
    project.edit("urls.py", '"urls"', "chosen()")
    assert set(routes(project)) == {"ANY /{}x"}
    project.edit("urls.py", "chosen()", '"app"')
    assert set(routes(project)) == {"ANY /again/x"}


def test_decorators_limit_the_methods_and_do_not_hide_the_view(project):
    project.write(
        SITE
        + """
    #- urls.py
    from django.contrib.auth.decorators import login_required
    from django.urls import path
    from django.views.decorators.cache import cache_page
    from django.views.decorators.http import require_POST
    from rest_framework.decorators import api_view
    from views import home
    def audited(view):
        def wrapper(request): return view(request)
        return wrapper
    @require_POST
    def pay(request): ...
    @api_view(["GET", "PUT"])
    def api(request): ...
    urlpatterns = [
        path("a", cache_page(60)(login_required(audited(home)))), path("pay", pay), path("api", api)
    ]
    """
    )
    assert routes(project) == {
        "ANY /a": "home",
        "POST /pay": "pay",
        "GET /api": "api",
        "PUT /api": "api",
    }
    assert "audited.wrapper" in names(project, "urls.py::ANY /a")


def test_a_class_runs_the_methods_for_the_request(project):
    project.write(
        SITE
        + """
    #- base.py
    from django.views.generic import UpdateView
    class Owned:
        def get_queryset(self): return super().get_queryset()
    class Base(UpdateView):
        http_method_names = ["get", "post"]
        def get_queryset(self): ...
        def get_initial(self): ...
        def post(self, request): ...
    #- urls.py
    from django.urls import path
    from base import Base, Owned
    class Edit(Owned, Base):
        def get_initial(self): ...
        def form_valid(self, form): ...
        def unrelated(self): ...
    urlpatterns = [path("", Edit.as_view())]
    """
    )
    assert routes(project) == {"GET /": "Edit", "POST /": "Base.post"}
    always = {"Edit", "Owned.get_queryset", "Base.get_queryset", "Edit.get_initial"}
    assert names(project, "urls.py::GET /") == always
    assert names(project, "urls.py::POST /") == always | {"Base.post", "Edit.form_valid"}
    project.edit("base.py", '"post"]', '"put"]')
    assert set(routes(project)) == {"GET /", "PUT /"}


API = """
    #- settings.py
    ROOT_URLCONF = "urls"
    REST_FRAMEWORK = {"DEFAULT_PERMISSION_CLASSES": ["api.Staff"]}
    #- api.py
    from django.db import models
    from rest_framework import mixins, viewsets
    from rest_framework.decorators import action
    class Item(models.Model): ...
    class Staff:
        def has_permission(self, request, view): ...
    class Owner:
        def has_object_permission(self, request, view, obj): ...
    class Items(mixins.CreateModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet):
        queryset = Item.objects.filter().order_by("id")
        def perform_create(self, serializer): ...
        @action(detail=True, methods=["post"], permission_classes=[Staff | Owner])
        def mark_sold(self, request, pk): ...
        @mark_sold.mapping.delete
        def unmark(self, request, pk): ...
        @action(detail=False, url_path=r"year/(?P<year>\\d+)", url_name="year")
        def by_year(self, request, year): ...
    #- urls.py
    from django.urls import include, path, reverse
    from rest_framework import routers
    from api import Items
    router = routers.SimpleRouter()
    router.register("items", Items)
    urlpatterns = [path("api/", include(router.urls)), path("one/<pk>", Items.as_view({"get": "retrieve"}))]
    def sold(): reverse("item-mark-sold")
"""


def test_a_router_lists_the_actions_of_a_viewset(project):
    project.write(API)
    assert routes(project) == {
        **dict.fromkeys(["POST /api/items/", "GET /api/items/{}/", "GET /one/{}"], "Items"),
        "POST /api/items/{}/mark_sold/": "Items.mark_sold",
        "DELETE /api/items/{}/mark_sold/": "Items.unmark",
        "GET /api/items/year/{}/": "Items.by_year",
    }
    assert names(project, "urls.py::sold") == {
        f"{verb} /api/items/{{}}/mark_sold/" for verb in ("POST", "DELETE")
    }
    project.edit("urls.py", "SimpleRouter()", "DefaultRouter(trailing_slash=False)")
    assert {"GET /api/", "POST /api/items"} <= set(routes(project))


def test_a_route_runs_its_own_permissions_or_else_the_default(project):
    project.write(API)
    assert names(project, "urls.py::POST /api/items/") == {
        *("Items", "Items.queryset", "Items.perform_create", "Staff.has_permission")
    }
    assert "Owner.has_object_permission" in names(project, "urls.py::POST /api/items/{}/mark_sold/")
    project.edit("settings.py", "api.Staff", "api.Owner")
    assert "Staff.has_permission" not in names(project, "urls.py::POST /api/items/")


def test_middleware_and_converters_run_for_a_route(project):
    project.write(
        SITE
        + """
    #- urls.py
    from django.urls import path, register_converter
    from views import item
    class Year:
        regex = "[0-9]{4}"
        def to_python(self, value): ...
    class Timing:
        def __call__(self, request): ...
    def guard(get_response):
        def check(request): ...
        return check
    register_converter(Year, "year")
    urlpatterns = [path("<year:id>", item)]
    """
    )
    project.edit("settings.py", "ROOT", 'MIDDLEWARE = ["urls.Timing", "urls.guard"]\nROOT')
    assert names(project, "urls.py::ANY /{}") == {
        "item",
        "Year.to_python",
        "Timing.__call__",
        "guard",
        "guard.check",
    }


def test_what_is_added_after_a_list_is_wrapped_stays_outside(project):
    project.write(
        SITE
        + """
    #- urls.py
    from django.urls import include, path
    from views import home
    urlpatterns = [path("a", home)]
    urlpatterns.append(path("b", home))
    urlpatterns = [path("in/", include(urlpatterns))]
    urlpatterns += [path("c", home)]
    """
    )
    assert set(routes(project)) == {"ANY /in/a", "ANY /in/b", "ANY /c"}
