"""A small Django application, which the tests of the ORM add a file to."""

SHOP = """
    #- settings.py
    INSTALLED_APPS = ["shop", "people"]
    #- people/__init__.py
    #- people/models.py
    from django.conf import settings
    from django.db import models
    class Profile(models.Model):
        user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE)
        city = models.CharField(db_column="town")
        def greet(self): ...
    #- shop/__init__.py
    #- shop/models.py
    from django.db import models
    class ItemQuerySet(models.QuerySet):
        def cheap(self):
            return self.filter(price__lt=5)
    class OrderManager(models.Manager["Order"]):
        def get_queryset(self):
            return super().get_queryset().exclude(note="")
        def newest(self):
            return self.order_by("-made").first()
    class Stamped(models.Model):
        made = models.DateTimeField()
        class Meta:
            abstract = True
    class Item(models.Model):
        name = models.CharField()
        price = models.IntegerField()
        stock = models.CharField("price", default="price")
        parent = models.ForeignKey("self", models.CASCADE, related_name="parts")
        objects = ItemQuerySet.as_manager()
        def show(self): ...
        def save(self): ...
        def clean(self): ...
    class Order(Stamped):
        note = models.TextField()
        buyer = models.ForeignKey("people.Profile", models.CASCADE)
        items = models.ManyToManyField(Item)
        objects = OrderManager()
        def total(self): ...
        def put(self, item):
            self.items.add(item)
        class Meta:
            db_table = "orders"
"""
IMPORTS = "from shop.models import Item, Order\nfrom people.models import Profile\n"


def migration(name, follows, *operations):
    return {
        f"shop/migrations/{name}.py": "from django.db import migrations as m, models\n"
        f"class Migration(m.Migration):\n    dependencies = {[('shop', follows)] if follows else []}\n"
        f"    operations = [{', '.join(operations)}]\n"
    }


FIRST_MIGRATION = migration(
    "0001_initial",
    "",
    """m.CreateModel("Item", [
        ("name", models.CharField(db_column="title")), ("price", models.IntegerField()),
        ("parent", models.ForeignKey(to="shop.item")), ("tags", models.ManyToManyField(to="shop.tag"))])""",
)
