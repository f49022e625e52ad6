"""`--narrow` in a web application: through requests, templates and settings."""

import pytest

import graphify

SITE = """
    #- manage.py
    import os
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")
    #- shop/__init__.py
    #- shop/settings.py
    INSTALLED_APPS = ["shop"]
    ROOT_URLCONF = "shop.urls"
    DATABASE_ROUTERS = ["shop.routing.Router"]
    #- shop/routing.py
    class Router:
        def db_for_write(self, model): ...
    #- shop/cart.py
    class Cart:
        def total(self): ...
    #- shop/admin.py
    from django.contrib import admin
    @admin.register()
    class CartAdmin(admin.ModelAdmin):
        def get_queryset(self, request): ...
    #- shop/urls.py
    from django.urls import path
    from shop import views
    urlpatterns = [path("cart/", views.cart), path("help/", views.faq, name="help")]
    #- shop/views.py
    from django.shortcuts import render
    def cart(request):
        return render(request, "cart.html")
    def faq(request): ...
    #- shop/templates/cart.html
    {{ cart.total }} {% url "help" %}
    #- shop/tests.py
    from django.test import TestCase
    class Pages(TestCase):
        def test_cart(self):
            self.client.get("/cart/")
        def test_help(self):
            self.client.get("/help/")
        def test_admin(self):
            self.client.get("/admin/shop/cart/")
        def test_any(self):
            self.client.post(input())
        def test_nothing(self): ...
"""


@pytest.fixture(scope="module")
def site(built_project):
    return graphify.Queries(built_project(SITE).root)


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        pytest.param("faq", {"test_help", "test_any"}, id="a link to a route does not run it"),
        pytest.param("Cart.total", {"test_cart", "test_any"}, id="a template uses the name"),
        pytest.param("get_queryset", {"test_admin", "test_any"}, id="a package's view may run it"),
        pytest.param("db_for_write", {"shop/tests.py"}, id="only a setting leads to it"),
    ],
)
def test_the_tests_that_may_run_a_change(site, changed, expected):
    assert {
        each.test.rpartition("::")[2] for each in site.affected_tests(changed, narrow=True).tests
    } == expected


def test_a_changed_route_affects_the_links_to_it(site):
    assert "shop/templates/cart.html" in [each.id for each in site.affected("/help/").affected]
    assert "shop/templates/cart.html" not in [each.id for each in site.affected("faq").affected]


def test_registering_a_filter_does_not_run_it(project):
    project.write("""
        #- app.py
        from flask import Flask, render_template
        def money(value): ...
        def create():
            app = Flask(__name__)
            app.jinja_env.filters["money"] = money
            @app.get("/cart")
            def cart():
                return render_template("cart.html")
            return app
        #- templates/cart.html
        {{ 1|money }}
        #- test_app.py
        from app import create
        def test_cart():
            create().test_client().get("/cart")
        def test_start():
            create()
    """)
    found = graphify.Queries(project.root).affected_tests("money", narrow=True)
    assert [each.test for each in found.tests] == ["test_app.py::test_cart"]
