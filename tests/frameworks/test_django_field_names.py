"""The names of model fields in strings and keywords, and the methods that forms and serializers run."""

from tests.frameworks.django_shop import IMPORTS, SHOP

PRELUDE = f"""{IMPORTS}from django import forms
from django.contrib import admin
from django.db.models import Case, Count, F, Prefetch, Q, Value, When
from django.shortcuts import get_object_or_404
from django.views.generic import UpdateView
from django_filters import CharFilter, FilterSet
from rest_framework import serializers
"""
QUERIES = {
    "Item.objects.filter(name__iexact=1, parent__in=2)": "Item.name Item.parent",
    "Item.objects.exclude(order__buyer__city=1)": "Order.items Order.buyer Profile.city",
    "Item.objects.get(~Q(name=1) & (Q(price=1) | Q(parts=1)))": "Item.name Item.price Item.parent",
    "q = Q(); q |= Q(name=1); Item.objects.filter(q)": "Item.name",
    "Item.objects.update(name=F('price') + 1)": "Item.name Item.price",
    "Item.objects.filter(name='price')": "Item.name",
    "Item.objects.filter(name=Item().stock)": "Item.name",
    "Item.objects.values('name').order_by('-price')": "Item.name Item.price",
    "Item.objects.order_by(F('parent_id').desc())": "Item.parent",
    "Item.objects.annotate(name=Count('order', filter=Q(price=1)))": "Order.items Item.price",
    "Item.objects.annotate(n=Case(When(price=1, then=Value('name'))))": "Item.price",
    "Profile.objects.prefetch_related(Prefetch('order_set__items'))": "Order.buyer Order.items",
    "Order.objects.get_or_create(note=1, defaults={'made': 2})": "Order.note Stamped.made",
    "Order.objects.bulk_update([], ['note'])": "Order.note",
    "Order(note=1).save(update_fields=('made',))": "Order.note Stamped.made",
    "get_object_or_404(Profile, user__profile__city=1)": "Profile.user Profile.city",
    "dict(name=1).update(price=2)": "",
}
META = "\n    class Meta:\n        model = Order\n        "
SERIALIZER = "class A(serializers.ModelSerializer):"
CLASSES = [
    (f"class A(forms.ModelForm):{META}fields = ['note', 'made']", "Order.note Stamped.made"),
    (f"{SERIALIZER}{META}fields = ('total', 'buyer')", "Order.total Order.buyer"),
    (
        f"{SERIALIZER}\n    note = serializers.CharField(source='buyer.city'){META}fields = ['note']",
        "Order.buyer Profile.city",
    ),
    (
        f"class A(FilterSet):\n    text = CharFilter('note'){META}fields = {{'made': ['gt']}}",
        "Order.note Stamped.made",
    ),
    ("class A(UpdateView):\n    model = Order\n    fields = ['note']", "Order.note"),
    (
        "@admin.register(Order)\nclass A(admin.ModelAdmin):\n    list_display = ['total']\n"
        "    search_fields = ['^buyer__city']\n    fieldsets = [('made', {'fields': [('note',)]})]",
        "Order.total Order.buyer Profile.city Order.note",
    ),
    (
        "class A(Order):\n    class Meta:\n        ordering = ['-made']\n"
        "        unique_together = [['note']]",
        "Order.note Stamped.made",
    ),
]


def named(project, holder):
    """Returns the members of the application's models that a file or a function names in strings."""
    edges = [
        edge for edge in project.links if edge["source"].startswith(holder) and edge.get("via") == "django"
    ]
    names = [edge["target"].partition("models.py::")[2] for edge in edges if edge["relation"] == "references"]
    return set(filter(None, names))


def test_a_query_references_the_fields_that_it_names(project):
    project.put(SHOP)
    project.write({f"q{index}.py": f"{PRELUDE}def f():\n    {text}\n" for index, text in enumerate(QUERIES)})
    for index, (text, expected) in enumerate(QUERIES.items()):
        assert named(project, f"q{index}.py") == set(expected.split()), text


def test_a_class_references_the_fields_that_its_options_name(project):
    project.put(SHOP)
    project.write({f"c{index}.py": f"{PRELUDE}{text}\n" for index, (text, _) in enumerate(CLASSES)})
    for index, (text, expected) in enumerate(CLASSES):
        assert named(project, f"c{index}.py") == set(expected.split()), text


def test_forms_serializers_and_managers_run_the_projects_methods(project):
    project.put(SHOP)
    project.write("""
        #- use.py
        from django import forms
        from rest_framework import serializers
        from shop.models import Item, Order
        class Form(forms.ModelForm):
            class Meta:
                model = Item
            def clean_name(self): ...
        class Part(serializers.Serializer):
            size = serializers.SerializerMethodField()
            def get_size(self, one): ...
        class Whole(serializers.Serializer):
            parts = Part(many=True, read_only=True)
            def validate_name(self, name): ...
            def create(self, data): ...
        def check(form: Form, whole: Whole): form.is_valid(), whole.is_valid()
        def save(form: Form, whole: Whole): form.save(), whole.save()
        def draft(form: Form): form.save(commit=False)
        def show(whole: Whole): return whole.data.get("parts")
        def query(): Item.objects.create(), Order.objects.count()
    """)
    expected = {
        "check": {"Form.clean_name", "Item.clean", "Whole.validate_name"},
        "save": {"Item.save", "Whole.create"},
        "draft": set(),
        "show": {"Part.get_size"},
        "query": {"Item.save", "OrderManager.get_queryset"},
    }
    for name, methods in expected.items():
        called = project.targets(f"use.py::{name}", "calls")
        assert {one.partition("::")[2] for one in called if "::" in one} == methods, name


def test_a_generic_views_route_runs_its_serializer(project):
    project.put(SHOP)
    project.write("""
        #- urls.py
        from django.urls import path
        from rest_framework import generics, serializers
        from shop.models import Item
        class Shown(serializers.ModelSerializer):
            size = serializers.SerializerMethodField()
            class Meta:
                model = Item
            def get_size(self, item): ...
            def validate(self, data): ...
        class Items(generics.ListCreateAPIView):
            serializer_class = Shown
        urlpatterns = [path("items/", Items.as_view())]
    """)
    saving = {"urls.py::Shown.validate", "shop/models.py::Item.save"}
    read, write = (project.targets(f"urls.py::{method} /items/", "calls") for method in ("GET", "POST"))
    assert "urls.py::Shown.get_size" in read & write
    assert write - read == saving
