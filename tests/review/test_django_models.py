"""The review of changes to Django's models and migrations."""

import pytest

from tests.frameworks.django_shop import FIRST_MIGRATION, IMPORTS, SHOP, migration
from tests.scenario import split_files

FILES = split_files(SHOP) | {
    "use.py": IMPORTS + "def find():\n    return Order.objects.filter(buyer__city='x')\n",
    "shop/migrations/0002_fill.py": IMPORTS + "Profile.objects.filter(city='x')\n",
}
PEOPLE = FILES["people/models.py"]
CITY = '    city = models.CharField(db_column="town")\n'
WITHOUT = PEOPLE.replace(CITY, "")
HEADER = "class Profile(models.Model)"
CHANGES = {
    "renamed": (PEOPLE.replace("city", "town"), ["use.py:4"]),
    "a method": (PEOPLE.replace(CITY, "    def city(self): ...\n"), ["use.py:4"]),
    "an unknown field": (PEOPLE.replace(CITY, "    city = models.made_elsewhere()\n"), []),
    "moved to a base": (WITHOUT.replace(HEADER, f"class At(models.Model):\n{CITY}class Profile(At)"), []),
    "an outside base": (
        WITHOUT.replace(HEADER, "import geo\nclass Profile(geo.At, models.Model)"),
        ["use.py:4?"],
    ),
    "an annotation": (WITHOUT + "ALL = Profile.objects.annotate(city=models.F('user'))\n", ["use.py:4?"]),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_field_that_is_gone_and_still_named_fails_the_review(stale, change):
    people, expected = CHANGES[change]
    assert stale(FILES, "#- people/models.py\n" + people) == expected


@pytest.mark.parametrize(
    ("use", "old", "new", "expected"),
    [
        ("Item().parts.all()", '"parts"', '"pieces"', ["use.py:3"]),
        ("Item().parent_id", "parent =", "above =", ["use.py:3"]),
        ("Item().get_stock_display()", "stock =", "left =", ["use.py:3"]),
        ("Item().parts.all()", '"parts")', '"pieces")\n    parts = property(lambda self: self.pieces)', []),
    ],
)
def test_so_does_an_attribute_that_django_added_for_it(stale, use, old, new, expected):
    after = "#- shop/models.py\n" + FILES["shop/models.py"].replace(old, new)
    assert stale(FILES | {"use.py": f"{IMPORTS}{use}\n"}, after) == expected


MODEL = """from django.db import models
class Item(models.Model):
    price = models.IntegerField()
"""
REPORT = 'def report(cursor):\n    cursor.execute("SELECT title FROM shop_item")\n'


def test_a_migration_that_drops_a_needed_column_fails_the_review(judged):
    before = FIRST_MIGRATION | {"shop/models.py": MODEL, "report.py": REPORT}
    after = migration(
        "0002_next",
        "0001_initial",
        'm.RemoveField("item", "price"), m.RemoveField("item", "parent")',
        'm.RunSQL("ALTER TABLE shop_item DROP COLUMN title", "ALTER TABLE shop_item ADD title text")',
    )
    found = judged(
        before, "".join(f"#- {path}\n{text}" for path, text in after.items()), ("data_drift",)
    ).findings["data_drift"]
    assert sorted(one.place for one in found if one.severity == "error") == [
        "report.py:2",
        "shop/models.py:3",
    ]
