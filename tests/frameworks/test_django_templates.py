"""Django's templates: who renders them, and what they extend, include and call."""

import pytest

SITE = """
#- manage.py
import django
#- site_/__init__.py
#- site_/settings.py
from pathlib import Path
BASE = Path(__file__).parent.parent
INSTALLED_APPS = ["theme", "shop", "allauth"]
ROOT_URLCONF = "site_.urls"
TEMPLATES = [{
    "DIRS": [BASE / "web" / "templates"],
    "OPTIONS": {"builtins": ["shop.always"], "context_processors": ["shop.context.basket"]},
}]
#- shop/__init__.py
#- theme/__init__.py
#- shop/context.py
def basket(request): ...
#- shop/always.py
from django.template import Library
register = Library()
@register.filter
def shout(text): ...
#- shop/models.py
from django.db import models
class Item(models.Model):
    def net_price(self): ...
    def _idle(self): ...
#- shop/templates/shop/cart.html
{{ item.net_price }}
#- shop/templatetags/money.py
from django import template
register = template.Library()
@register.filter(name="euro")
def as_euro(value): ...
@register.inclusion_tag("shop/cart.html")
def cart(): ...
def parse(parser, token):
    return Clock()
class Clock(template.Node):
    def render(self, context): ...
register.tag("clock", parse)
"""
CART, PAGE = "shop/templates/shop/cart.html", "web/templates/page.html"
MONEY = "shop/templatetags/money.py"


@pytest.fixture
def site(project):
    project.put(SITE)
    return project


def templates_of(project, source):
    return {target for target in project.targets(source, "references") if "templates/" in target}


@pytest.mark.parametrize(
    "body",
    [
        'render(request, "shop/cart.html")',
        'render(request, template_name="shop/" + NAME)',
        'as_text("shop/cart.html")',
        'loader.select_template(["shop/none.html", "shop/cart.html"])',
        'TemplateResponse(request, "shop/cart.html")',
        'wrapper(1, page="shop/cart.html")',
    ],
)
def test_code_references_the_template_that_it_renders(site, body):
    site.write(f"""
        #- shop/helpers.py
        from django.shortcuts import render
        def wrapper(request, page):
            return render(request, page)
        #- shop/views.py
        from django.shortcuts import render
        from django.template import loader
        from django.template.loader import render_to_string as as_text
        from django.template.response import TemplateResponse
        from shop.helpers import wrapper
        NAME = "cart.html"
        def view(request):
            return {body}
        def other(engine):
            return engine.render(1, "shop/cart.html")
    """)
    edge = site.edge("shop/views.py::view", CART, "references")
    assert (edge["confidence"], edge["via"], site.nodes[CART]["kind"]) == ("EXTRACTED", "django", "file")
    assert not templates_of(site, "shop/views.py::other")


def test_the_first_folder_wins_and_a_template_extends_the_next_of_its_name(site):
    site.write({"shop/views.py": "import django.shortcuts as s\ndef view(r): s.render(r, 'shop/cart.html')"})
    themed, own = "theme/templates/shop/cart.html", "web/templates/shop/cart.html"
    site.write(dict.fromkeys((themed, own), '{% extends "shop/cart.html" %}'))
    assert [templates_of(site, one) for one in ("shop/views.py::view", own, themed)] == [
        {own},
        {themed},
        {CART},
    ]
    assert site.targets("shop/views.py::view", "calls") >= {"shop/context.py::basket"}
    site.edit("site_/settings.py", '"theme", "shop"', '"shop", "theme"')
    assert templates_of(site, own) == {CART}


def test_a_name_with_holes_leads_to_the_templates_that_fit(site):
    site.write(
        {
            "shop/mail.py": "from django.template.loader import get_template\n"
            "def send(kind): get_template(f'mail/{kind}-body.txt')\n"
            "def vague(name): get_template(f'{name}.html')",
            **{
                f"web/templates/{name}": "" for name in ("mail/a-body.txt", "mail/a-subject.txt", "page.html")
            },
        }
    )
    site.write({"shop/templates/mail/b-body.txt": ""})
    found = templates_of(site, "shop/mail.py::send")
    assert found == {"web/templates/mail/a-body.txt", "shop/templates/mail/b-body.txt"}
    assert {site.edge("shop/mail.py::send", one, "references")["confidence"] for one in found} == {"INFERRED"}
    assert not templates_of(site, "shop/mail.py::vague")


def test_classes_name_templates_or_take_the_name_of_their_model(site):
    site.put({f"shop/templates/shop/item_{end}.html": "" for end in ("list", "detail")})
    site.write("""
        #- shop/views.py
        from django.contrib import admin
        from django.db.models import Func
        from django.views import generic
        from shop.models import Item
        class Named(generic.ListView):
            model = Item
            template_name = "shop/cart.html"
        class Heir(Named): ...
        class Chooser(generic.ListView):
            model = Item
            def get_template_names(self):
                return ["shop/cart.html"]
        class ItemAdmin(admin.ModelAdmin):
            change_list_template = "shop/cart.html"
        class Items(generic.ListView):
            model = Item
        class One(generic.DetailView):
            queryset = Item.objects.filter(sold=False).all()
        class Sold(generic.ListView):
            def get_queryset(self):
                return Item.objects.filter(sold=True)
        class Lower(Func):
            template = "LOWER(%(expressions)s)"
    """)
    found = {
        source.partition("::")[2]: target.rpartition("/")[2]
        for source, target in site.edges("references")
        if source.startswith("shop/views.py") and target.endswith(".html")
    }
    assert found == {
        **dict.fromkeys(("Named", "Heir", "Chooser", "ItemAdmin"), "cart.html"),
        **dict.fromkeys(("Items", "Sold"), "item_list.html"),
        "One": "item_detail.html",
    }


def test_tags_and_filters_call_the_functions_of_loaded_libraries(site):
    site.write({PAGE: "{% load i18n money %}{% cart %}{% clock %}\n{{ 3|euro|date|shout }}"})
    assert site.targets(PAGE, "calls") == {
        *(f"{MONEY}::{name}" for name in ("as_euro", "cart", "parse")),
        "shop/always.py::shout",
    }
    assert templates_of(site, f"{MONEY}::cart") == {CART}
    assert f"{MONEY}::Clock.render" in site.targets(f"{MONEY}::parse", "calls")
    site.write({PAGE: "{{ 1|euro }}\n{% load cart from money %}{% cart %}{{ 3|euro }}"})
    assert site.targets(PAGE, "calls") == {f"{MONEY}::cart"}


def test_a_route_leads_through_a_template_to_other_routes(site):
    site.write("""
        #- site_/urls.py
        from django.urls import path
        from django.views.generic import TemplateView
        from django.contrib.auth.views import LoginView
        urlpatterns = [
            path("about/", TemplateView.as_view(template_name="page.html")),
            path("login/", LoginView.as_view(), name="login"),
        ]
        #- web/templates/registration/login.html
        #- web/templates/page.html
        <a href="{% url 'login' %}">{% url name %}</a>
    """)
    assert templates_of(site, "site_/urls.py::GET /about/") == {PAGE}
    assert "site_/urls.py::GET /login/" in site.targets(PAGE)
    assert templates_of(site, "site_/urls.py::GET /login/") == {"web/templates/registration/login.html"}


def test_an_edit_relinks_only_the_templates_that_it_concerns(site):
    site.write(
        {PAGE: "{% load money %}{% cart %}", "web/templates/price.html": "{% load money %}{{ 1|euro }}"}
    )
    assert site.write({CART: "{{ item.name }}"}).relinked == 1
    assert site.edit(MONEY, 'name="euro"', 'name="dollar"').relinked == 2
    assert site.write({"web/templates/new.html": ""}).relinked == 1
