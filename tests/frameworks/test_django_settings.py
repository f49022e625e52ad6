"""Django's settings and the code that they name, requests' users, commands and signals."""

SPLIT = """
    #- manage.py
    import os
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "site_.settings.dev")
    #- site_/__init__.py
    #- site_/log.py
    #- site_/settings/base.py
    INSTALLED_APPS = ["django.contrib.auth", "shop"]
    MIDDLEWARE = []
    AUTH_USER_MODEL = "store.Customer"
    LOGGING = {"handlers": {"a": {"class": "shop.guard.Mail", "filename": "site_.log"}}, "shop.views": {}}
    LIMIT = 1
    #- site_/settings/dev.py
    from .base import *
    MIDDLEWARE += ["shop.guard.Guard"]
    #- site_/settings/live.py
    from .base import *
    LIMIT = 2
    #- shop/__init__.py
    #- shop/apps.py
    from django.apps import AppConfig
    class Shop(AppConfig):
        name = "shop"
        label = "store"
        def ready(self): ...
    #- shop/guard.py
    class Mail: ...
    class Guard:
        def process_view(self, request): ...
    #- shop/models.py
    from django.contrib.auth.models import AbstractUser
    class Customer(AbstractUser):
        def greet(self): ...
    #- shop/views.py
    from django.conf import settings
    def limit(): return settings.LIMIT
"""


def test_settings_refer_to_the_code_that_they_name(project):
    project.write(SPLIT)
    base = "site_/settings/base.py"
    assert project.targets(f"{base}::INSTALLED_APPS") == {"shop/__init__.py", "shop/apps.py::Shop"}
    assert project.targets(f"{base}::LOGGING") == {"shop/guard.py::Mail"}
    assert project.targets(f"{base}::AUTH_USER_MODEL") == {"shop/models.py::Customer"}
    assert "site_/settings/dev.py" in project.targets("manage.py", "references")
    assert project.entry_points("shop/apps.py") == {"Shop.ready"}
    assert project.entry_points("shop/guard.py") == {"Guard.process_view"}
    project.edit("site_/settings/dev.py", "shop.guard.Guard", "other.Guard")
    assert project.entry_points("shop/guard.py") == set()


def test_a_setting_is_each_variable_that_may_give_it(project):
    project.write(SPLIT)
    assert project.targets("shop/views.py::limit") == {
        f"site_/settings/{one}.py::LIMIT" for one in ("base", "live")
    }
    project.delete("site_/settings/live.py")
    assert project.targets("shop/views.py::limit") == {"site_/settings/base.py::LIMIT"}


def test_each_project_of_a_repository_has_its_own_settings_and_names(project):
    for name in "ab":
        project.put(
            {
                f"{name}/manage.py": "",
                f"{name}/settings.py": 'ROOT_URLCONF = "urls"\nLIMIT = 1',
                f"{name}/urls.py": "from django.conf import settings\nfrom django.urls import path, reverse\n"
                'def home(request): return settings.LIMIT, reverse("home")\n'
                'urlpatterns = [path("", home, name="home")]',
            }
        )
    project.update()
    assert project.targets("b/urls.py::home", "references") == {"b/settings.py::LIMIT", "b/urls.py::ANY /"}


def test_a_requests_user_has_a_type_where_django_passes_the_request(project):
    project.write(
        SPLIT
        + """
    #- shop/urls.py
    from django.http import HttpRequest
    from django.urls import path
    from django.views import View
    from shop.mail import helper
    def routed(req):
        req.user.greet()
        helper(req)
    def annotated(given: HttpRequest): given.user.greet()
    def only_named(request): request.user.greet()
    class Page(View):
        def get(self, request): request.user.greet()
        def title(self): self.request.user.greet()
    urlpatterns = [path("", routed)]
    #- shop/mail.py
    def helper(request): request.user.greet()
    """
    )
    callers = {
        source.partition("::")[2] for source, target in project.edges("calls") if target.endswith("greet")
    }
    assert callers == {"routed", "helper", "annotated", "Page.get", "Page.title"}


def test_an_include_imports_its_conf_and_the_test_of_a_view_is_selected(project):
    project.write("""
    #- park/settings.py
    ROOT_URLCONF = "park.urls"
    #- park/urls.py
    from django.urls import include, path
    urlpatterns = [path("rides/", include("rides.urls"))]
    handler404 = "rides.views.lost"
    #- rides/urls.py
    from django.urls import path
    from . import views
    urlpatterns = [path("", views.queue)]
    #- rides/views.py
    def queue(request): ...
    def lost(request, exception): ...
    #- rides/tests.py
    from django.test import TestCase
    class Queue(TestCase):
        def test_queue(self): self.client.get("/rides/")
    """)
    assert ("park/urls.py", "rides/urls.py") in project.edges("imports")
    assert project.targets("park/urls.py::handler404") == {"rides/views.py::lost"}
    assert "rides/tests.py" in project.run("affected", "rides/views.py", "--tests").stdout


def test_call_command_calls_the_command(project):
    project.write("""
    #- shop/base.py
    from django.core.management import BaseCommand
    class Base(BaseCommand):
        def add_arguments(self, parser): ...
    #- shop/management/commands/prune.py
    from shop.base import Base
    class Command(Base):
        def handle(self): ...
        def unused(self): ...
    #- job.py
    from django.core.management import call_command
    def nightly(): call_command("prune")
    """)
    path = "shop/management/commands/prune.py"
    assert {f"{path}::Command.handle", "shop/base.py::Base.add_arguments"} < project.targets(
        "job.py::nightly", "calls"
    )
    assert project.entry_points(path) == {"Command", "Command.handle"}
    project.move(path, "shop/prune.py")
    assert project.targets("job.py::nightly") == {"ext:python:django.core.management.call_command"}


def test_a_signal_reaches_the_receivers_for_its_sender(project):
    project.write("""
    #- shop/models.py
    from django.db import models
    from django.dispatch import Signal
    paid = Signal()
    class Item(models.Model): ...
    class Order(models.Model): ...
    #- receivers.py
    from django.db.models.signals import post_delete, post_save
    from django.dispatch import receiver
    from shop.models import Item, paid
    @receiver([post_save, post_delete], sender=Item)
    def on_item(sender): ...
    @receiver(post_save, sender="shop.Order")
    def on_order(sender): ...
    def on_paid(sender): ...
    def ready(): paid.connect(on_paid)
    #- jobs.py
    from shop.models import Item, Order, paid
    def save(): Item().save()
    def create(): Order.objects.create()
    def clear(): Item.objects.all().delete(), Order().delete()
    def pay(): paid.send(sender=Order)
    """)

    def deliveries():
        found = [
            (source.partition("::"), target.partition("::")) for source, target in project.edges("calls")
        ]
        return {(source[2], target[2]) for source, target in found if target[0] == "receivers.py"}

    of_items = {("save", "on_item"), ("clear", "on_item"), ("create", "on_order")}
    assert deliveries() == {*of_items, ("pay", "on_paid")}
    assert project.entry_points("receivers.py") == {"on_item", "on_order", "on_paid"}
    project.edit("receivers.py", "connect(on_paid)", "connect(on_paid, sender=Item)")
    assert deliveries() == of_items


def test_a_table_of_names_counts_where_the_file_imports_by_name(project):
    project.write("""
        #- shop/__init__.py
        #- shop/mail.py
        class Sender: ...
        #- shop/kinds.py
        from django.utils.module_loading import import_string
        KINDS = {"mail": "shop.mail.Sender"}
        def load(kind, table):
            return import_string(table[kind])
    """)
    assert project.targets("shop/kinds.py::KINDS", "references") == {"shop/mail.py::Sender"}
    project.edit("shop/kinds.py", "return import_string(table[kind])", "return table[kind]")
    assert project.targets("shop/kinds.py::KINDS", "references") == set()
