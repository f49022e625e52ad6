"""What Django's managers, querysets, relations, forms and generic views return."""

import pytest

from tests.frameworks.django_shop import IMPORTS, SHOP

SHOW, TOTAL = "shop/models.py::Item.show", "shop/models.py::Order.total"
GREET, CHEAP = "people/models.py::Profile.greet", "shop/models.py::ItemQuerySet.cheap"
PRELUDE = f"""{IMPORTS}
from django.apps import apps
from django.contrib.auth import get_user_model
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.shortcuts import get_list_or_404, get_object_or_404
"""
STATEMENTS = {
    "Item.objects.get().show()": {SHOW},
    "Item.objects.filter().cheap().order_by()[:3][0].show()": {SHOW, CHEAP},
    "[one.greet() for one in Profile.objects.all()[:3]]": {GREET},
    "[one.show() async for one in Item.objects.all()]": {SHOW},
    "(await Order.objects.aget()).total()": {TOTAL},
    "order, _ = Order.objects.get_or_create(); order.total()": {TOTAL},
    "Order.objects.newest().total()": {TOTAL, "shop/models.py::OrderManager.newest"},
    "Order._default_manager.in_bulk()[1].total()": {TOTAL},
    "Order.objects.values().first().total()": set(),
    "Order.objects.values().filter()[0].total()": set(),
    "get_object_or_404(Order).buyer.greet()": {GREET},
    "get_list_or_404(Order.objects.all())[0].total()": {TOTAL},
    "Order().items.cheap().last().parent.show()": {SHOW, CHEAP},
    "Item().parts.first().show()": {SHOW},
    "Item().item_set.first().show()": set(),
    "Profile().order_set.all()[0].total()": {TOTAL},
    "Order().buyer_id.greet()": set(),
    "User.objects.get().profile.greet()": {GREET},
    "get_user_model().objects.create_user().profile.greet()": {GREET},
    "apps.get_model('shop', 'item').objects.get().show()": {SHOW},
    "[one.total() for one in Paginator(Order.objects.all(), 5).page(1)]": {TOTAL},
    "given: QuerySet[Order] = unknown; given.first().total()": {TOTAL},
}


def called(project, source):
    found = project.targets(source, "calls") - {"shop/models.py::OrderManager.get_queryset"}
    return {one for one in found if one.startswith(("shop/", "people/")) and "." in one.partition("::")[2]}


def test_queries_and_relations_have_the_types_of_their_models(project):
    project.write(SHOP)
    functions = [f"async def f{index}(unknown):\n    {text}\n" for index, text in enumerate(STATEMENTS)]
    project.write({"use.py": PRELUDE + "".join(functions)})
    assert {text: called(project, f"use.py::f{index}") for index, text in enumerate(STATEMENTS)} == STATEMENTS


def test_the_value_of_a_plain_field_is_not_the_field(project):
    project.write(SHOP)
    project.write({"use.py": IMPORTS + "def f():\n    Item().name.strip()\n"})
    assert project.targets("use.py::f", "calls") == {"shop/models.py::Item"}


def test_a_manager_knows_its_model_and_the_methods_of_its_queryset(project):
    project.write("""
        #- app/models.py
        from django.db import models
        class Open(models.QuerySet):
            def open(self):
                return self.filter()
            def close(self):
                for one in self:
                    one.shut()
        class Own(models.Manager):
            def get_queryset(self):
                return Open(self.model)
        class Door(models.Model):
            objects = Own()
            mixed = models.Manager.from_queryset(Open)()
            def shut(self): ...
        def own():
            Door.objects.all().open().get().shut()
        def mixed():
            Door.mixed.open().get().shut()
    """)
    both = {"app/models.py::Open.open", "app/models.py::Door.shut"}
    assert both <= project.targets("app/models.py::own") & project.targets("app/models.py::mixed")
    assert project.targets("app/models.py::Open.close", "calls") == {"app/models.py::Door.shut"}


def test_a_reverse_accessor_follows_related_name_and_the_user_model(project):
    project.write(SHOP)
    project.write("""
        #- use.py
        from django.contrib.auth import get_user_model
        def f():
            get_user_model()().card.greet()
        #- idle.py
        from shop.models import Item
        def f():
            Item().parts.get().show()
    """)
    assert called(project, "use.py::f") == set()
    project.edit("people/models.py", "models.CASCADE", "models.CASCADE, related_name='card'")
    assert called(project, "use.py::f") == {GREET}
    project.write(
        {"people/users.py": "", "settings.py": "INSTALLED_APPS = []\nAUTH_USER_MODEL = 'shop.Item'\n"}
    )
    assert project.targets("use.py::f", "calls") >= {GREET, "shop/models.py::Item"}


@pytest.mark.parametrize(
    ("base", "declaration", "method"),
    [
        ("generic.DetailView", "model = Order", "m(self): self.object.total()"),
        ("generic.DetailView", "model = Order", "get_object(self): super().get_object().total()"),
        ("generic.ListView", "queryset = Order.objects.all()", "m(self): self.get_queryset()[0].total()"),
        ("generic.CreateView", "form_class = Form", "form_valid(self, form): form.save().total()"),
        ("viewsets.ModelViewSet", "queryset = Order.objects", "m(self): self.get_object().total()"),
        ("Form", "pass", "clean(self): self.instance.total()"),
        ("admin.ModelAdmin", "list_display = ['m']", "m(self, row): row.total()"),
        ("admin.ModelAdmin", "pass", "m(self, request, queryset): queryset.get().total()"),
        ("admin.TabularInline", "model = Order", "m(self, obj): obj.total()"),
        ("Serializer", "sum = serializers.SerializerMethodField()", "get_sum(self, it): it.total()"),
        ("Feed", "items = Order.objects.all", "item_title(self, item): item.total()"),
    ],
)
def test_a_class_that_is_built_on_a_model_knows_it(project, base, declaration, method):
    project.put(SHOP)
    project.write(f"""
        #- use.py
        from django import forms
        from django.contrib import admin
        from django.contrib.syndication.views import Feed
        from django.views import generic
        from rest_framework import serializers, viewsets
        from shop.models import Order
        class Form(forms.ModelForm):
            class Meta:
                model = Order
        class Serializer(serializers.ModelSerializer):
            class Meta:
                model = Order
        class Own({base}):
            {declaration}
            def {method}
        admin.site.register(Order, Own)
    """)
    assert TOTAL in project.targets(f"use.py::Own.{method.partition('(')[0]}", "calls")


def test_a_receiver_is_given_an_instance_of_its_sender(project):
    project.write(SHOP)
    project.write("""
        #- use.py
        from django.db.models.signals import post_save
        from django.dispatch import receiver
        from shop.models import Order
        @receiver(post_save, sender=Order)
        def saved(sender, instance): instance.total()
    """)
    assert called(project, "use.py::saved") == {TOTAL}


def test_choices_and_the_managers_of_a_packages_model_are_known(project):
    project.write("""
        #- app/models.py
        from django.db import models
        from model_utils.models import SoftDeletableModel
        class Size(models.TextChoices):
            BIG = "big"
            def sign(self): ...
        class Note(SoftDeletableModel):
            def show(self): ...
        def use():
            Size.BIG.sign(), Note.all_objects.get().show()
    """)
    assert {"app/models.py::Size.sign", "app/models.py::Note.show"} <= project.targets("app/models.py::use")
