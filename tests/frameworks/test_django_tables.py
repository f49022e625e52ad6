"""The tables and columns of Django's models, queries and migrations."""

from tests.frameworks.django_shop import FIRST_MIGRATION, IMPORTS, SHOP, migration


def tables(project, source, relation):
    found = project.targets(source, relation)
    return {one.removeprefix("table:") for one in found if one.startswith("table:")}


def test_models_and_fields_reference_their_tables_and_columns(project):
    project.write(SHOP)
    project.write("""
        #- shop/extra.py
        from django.db import models
        from shop.models import Item
        class Book(Item):
            pages = models.IntegerField()
        class Cheap(Item):
            class Meta:
                proxy = True
    """)
    expected = {
        "shop/models.py::Stamped": set(),
        "shop/models.py::Order": {"orders", "orders::id", "orders::made"},
        "shop/models.py::Order.buyer": {"orders::buyer_id", "people_profile::id"},
        "shop/models.py::Order.items": {"orders_items"},
        "people/models.py::Profile.city": {"people_profile::town"},
        "people/models.py::Profile.user": {"people_profile::user_id", "auth_user::id"},
        "shop/extra.py::Book": {"shop_book", "shop_book::item_ptr_id", "shop_item::id"},
        "shop/extra.py::Book.pages": {"shop_book::pages"},
        "shop/extra.py::Cheap": {"shop_item"},
    }
    assert {source: tables(project, source, "references") for source in expected} == expected


def test_the_label_of_an_app_names_its_tables(project):
    project.write(SHOP)
    project.write("""
        #- shop/apps.py
        from django.apps import AppConfig
        class Config(AppConfig):
            name = "shop"
            label = "store"
    """)
    assert tables(project, "shop/models.py::Item.name", "references") == {"store_item::name"}


def test_queries_read_and_write_what_they_name(project):
    project.write(SHOP)
    project.write(
        {
            "use.py": IMPORTS
            + "def join():\n    Order.objects.filter(buyer__city='x')\n"
            + "def change():\n    Item.objects.filter(pk=1).update(price=2)\n"
            + "def save(order: Order):\n    order.save(update_fields=['note'])\n    order.items.add(1)\n"
            + "def plain(options):\n    options.update(price=2)\n"
        }
    )
    joined = {"orders", "orders::buyer_id", "people_profile", "people_profile::town"}
    assert (tables(project, "use.py::join", "reads"), tables(project, "use.py::join", "writes")) == (
        joined,
        set(),
    )
    assert tables(project, "use.py::change", "reads") == {"shop_item", "shop_item::id"}
    assert tables(project, "use.py::change", "writes") == {"shop_item", "shop_item::price"}
    assert tables(project, "use.py::save", "writes") == {"orders", "orders::note", "orders_items"}
    assert project.targets("use.py::plain") == set()


def test_a_migration_writes_the_columns_that_earlier_ones_gave_its_fields(project):
    steps = {
        'm.RemoveField("item", "name")': {"shop_item", "shop_item::title"},
        'm.RemoveField("item", "tags")': {"shop_item_tags"},
        'm.RenameField("item", "name", "label")': set(),
        'm.RenameField("item", "parent", "up")': {"shop_item", "shop_item::parent_id", "shop_item::up_id"},
        'm.AlterField("item", "name", models.TextField())': {
            "shop_item",
            "shop_item::title",
            "shop_item::name",
        },
        'm.RenameModel("Item", "Ware")': {"shop_item", "shop_ware", "shop_item_tags", "shop_ware_tags"},
        'm.AlterModelTable("item", "x"), m.DeleteModel("item")': {
            "shop_item",
            "x",
            "shop_item_tags",
            "x_tags",
        },
        'm.SeparateDatabaseAndState(state_operations=[m.DeleteModel("item")])': set(),
        'm.CreateModel("View", [], options={"managed": False})': set(),
    }
    project.write(FIRST_MIGRATION)
    for operations, expected in steps.items():
        project.write(migration("0002_next", "0001_initial", operations))
        assert tables(project, "shop/migrations/0002_next.py::Migration", "writes") == expected, operations
