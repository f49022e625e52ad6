"""The uses of Django's routes: by the test clients, and by name."""

import pytest

SITE = """
    #- settings.py
    ROOT_URLCONF = "urls"
    MIDDLEWARE = ["views.Timing"]
    LOGIN_URL = "home"
    #- views.py
    from django.shortcuts import redirect
    from django.views.decorators.http import require_POST
    class Timing:
        def __call__(self, request): ...
    def home(request): ...
    def item(request, id): return redirect("home")
    @require_POST
    def buy(request, id): ...
    #- urls.py
    from django.contrib import admin
    from django.urls import path
    import views
    urlpatterns = [
        path("", views.home, name="home"),
        path("v1/<int:id>/", views.item, name="item"),
        path("v1/<int:id>/buy/", views.buy),
        path("admin/", admin.site.urls),
    ]
    #- testing.py
    from django.test import TestCase
    class Base(TestCase):
        def post(self, url): ...
"""
HOME, ITEM, BUY = "urls.py::ANY /", "urls.py::ANY /v1/{}/", "urls.py::POST /v1/{}/buy/"
TEST = "tests.py::Shop.test_it"


def with_test(statement):
    return f"""{SITE}
    #- tests.py
    from django.test import Client, RequestFactory
    from django.urls import reverse
    from rest_framework.test import APIClient
    from testing import Base
    class Shop(Base):
        def setUp(self):
            self.url = reverse("item", args=[1])
            self.path = f"/v1/{{self.item.id}}/"
        def test_it(self, query, version=1):
            {statement}
    """


@pytest.mark.parametrize(
    ("statement", "routes"),
    [
        ('self.client.get("/v1/7/?a=/b")', {ITEM}),
        ('self.async_client.get(path="/")', {HOME}),
        ('APIClient().generic("POST", self.path + "buy/")', {BUY}),
        ("Client().get(self.url)", {ITEM}),
        ('self.client.get(f"{self.url}?q={query}")', {ITEM}),
        ('self.client.get("{}?q=1".format(self.url))', {ITEM}),
        ("self.client.get(self.path + query)", {ITEM}),
        ('self.client.post(self.url + "buy/")', {BUY}),
        ('url = self.path; url += "buy/"; self.client.post(url)', {BUY}),
        ('self.client.get(f"/v{version}/7/")', {ITEM}),
        ('self.client.get("/v1/7")', set()),
        ('self.client.get("/v1/7", follow=True)', {ITEM}),
        ('self.client.get("/v1/7/buy/")', {BUY}),
        ('self.assertRedirects(query, "/")', {HOME}),
        ('self.assertRedirects(query, "/", fetch_redirect_response=False)', set()),
        ("self.post(self.url)", {ITEM}),
        ('RequestFactory().get("/")', set()),
    ],
)
def test_a_request_leads_to_its_route(project, statement, routes):
    project.write(with_test(statement))
    assert project.targets(TEST, "requests") == routes


def test_pytest_django_supplies_a_client(project):
    project.write(
        SITE
        + """
    #- test_shop.py
    def test_home(admin_client):
        admin_client.get("/")
    """
    )
    assert project.edge("test_shop.py::test_home", HOME, "requests")["confidence"] == "EXTRACTED"


def test_a_request_with_no_route_runs_middleware_and_admin_classes(project):
    project.write(
        with_test('self.client.get("/admin/shop/item/")')
        + """
    #- shop/models.py
    from django.db import models
    class Item(models.Model): ...
    #- shop/admin.py
    from django.contrib import admin
    from django.urls import path, reverse
    from shop.models import Item
    @admin.register(Item)
    class ItemAdmin(admin.ModelAdmin):
        def price(self, obj): return reverse("admin:shop_item_change"), reverse("admin:export")
        def export(self, request): ...
        def get_urls(self):
            return [path("csv/", self.admin_site.admin_view(self.export), name="export")] + super().get_urls()
    """
    )
    assert {"views.py::Timing.__call__", "shop/admin.py::ItemAdmin.price"} <= project.targets(TEST, "calls")
    export = "shop/admin.py::ANY /admin/shop/item/csv/"
    assert project.targets("shop/admin.py::ItemAdmin.price", "references") == {
        "shop/admin.py::ItemAdmin",
        export,
    }
    assert "shop/admin.py::ItemAdmin.export" in project.targets(export, "calls")


def test_a_name_is_followed_until_the_route_loses_it(project):
    project.write(SITE)
    users = {"views.py::item", "settings.py::LOGIN_URL"}
    assert {source for source, target in project.edges("references") if target == HOME} == users
    project.edit("urls.py", 'name="home"', 'name="start"')
    assert HOME not in {target for _, target in project.edges("references")}


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        ("urls.py", 'name="home"', 'name="start"', "uses the URL name home, which was renamed"),
        ("urls.py", "/buy/", "/order/", "requests POST /v1/7/buy/, which was renamed"),
        ("views.py", "class Timing", "class Clock", "uses the module views.Timing, which was renamed"),
    ],
)
def test_review_reports_a_name_that_is_still_used(repo, path, old, new, message):
    repo.commit(with_test('self.client.post("/v1/7/buy/")'))
    repo.commit({path: (repo.root / path).read_text().replace(old, new)})
    assert message in repo.run("review", "--base", "HEAD~", status=1).stdout


def test_a_route_for_every_path_does_not_take_an_unknown_one(project):
    project.write(with_test('self.client.get(f"/v1/{query}/{query}/")'))
    project.edit("urls.py", 'path("admin/", admin.site.urls)', 'path("<path:rest>", views.home)')
    assert project.targets(TEST, "requests") == set()
    project.edit("tests.py", "{query}/{query}", "a/b")
    assert project.targets(TEST, "requests") == {"urls.py::ANY /{}"}
