"""Django's models, with the settings, queries, forms and migrations that depend on them."""

from hypothesis import strategies as st

from tests.choices import some_lines


def _file(head, *choices):
    return some_lines(*choices, first=head, last="", max_size=4)


def _model(header, *body):
    return "\n    ".join([f"class {header}:", "def run(self): ...", *body])


def _migration(follows, *operations):
    head = f"from django.db import migrations as m, models\nclass Migration(m.Migration):\n    {follows}\n"
    listed = st.lists(st.sampled_from(operations), max_size=3)
    return listed.map(lambda chosen: f"{head}    operations = [{', '.join(chosen)}]\n")


_IMPORTS = """from django.conf import settings
from django.contrib import admin
from django.contrib.auth import get_user_model
from django.db import models
from django import forms"""
_OPERATIONS = (
    "m.CreateModel('Cage', [('size', models.IntegerField(db_column='big'))])",
    "m.AddField('cage', 'size', models.ForeignKey(to='zoo.cage'))",
    "m.RemoveField('cage', 'size')",
    "m.RenameModel('Cage', 'Pen')",
    "m.AlterModelTable('cage', 'cages')",
)

FILES = {
    "zoo_settings.py": _file(
        "INSTALLED_APPS = ['zoo', 'staff']", "AUTH_USER_MODEL = 'staff.Keeper'", "INSTALLED_APPS = []"
    ),
    "zoo/__init__.py": st.just(""),
    "zoo/apps.py": _file(
        "from django.apps import AppConfig\nclass Config(AppConfig):\n    name = 'zoo'", "    label = 'park'"
    ),
    "zoo/models.py": _file(
        f"{_IMPORTS}\nfrom zoo.managers import *",
        _model("Base(models.Model)", "size = models.IntegerField()", "class Meta: abstract = True"),
        _model("Base(models.Model)", "objects = Open.as_manager()"),
        _model("Cage(Base)", "keeper = models.ForeignKey(settings.AUTH_USER_MODEL)"),
        _model("Cage(models.Model)", "size = models.CharField(db_column='big')", "objects = Own()"),
        _model(
            "Cage(models.Model)", "keeper = models.OneToOneField('staff.Keeper', related_name='cage_set')"
        ),
        _model("Pen(Cage)", "class Meta: proxy = True; ordering = ['size']"),
    ),
    "zoo/managers.py": _file(
        _IMPORTS,
        "class Open(models.QuerySet):\n    def open(self): return self.filter(size=1).get().run()",
        "class Own(models.Manager):\n    def get_queryset(self): return Open().annotate(size=1)",
    ),
    "staff/models.py": _file(
        _IMPORTS,
        _model("Keeper(models.Model)", "cages = models.ManyToManyField('zoo.Cage')"),
        _model("Keeper(models.Model)", "name = models.CharField(primary_key=True)"),
        _model("Guest(get_user_model())", "host = models.ForeignKey('self')"),
    ),
    "zoo/visits.py": _file(
        f"{_IMPORTS}\nfrom zoo.models import Cage",
        "def find(): Cage.objects.open().filter(size=1, keeper__name=2).get().keeper.run()",
        "def back(): get_user_model().objects.get(cage__size=1).cage_set.first().run()",
        "def change(cage: Cage): cage.keeper_set.add(1); cage.save(update_fields=['size'])",
        "class Form(forms.ModelForm):\n    class Meta: model = Cage; fields = ['size']",
        "@admin.register(Cage)\nclass Admin(admin.ModelAdmin):\n    def show(self, obj): obj.run()",
    ),
    "zoo/migrations/0001_first.py": _migration("dependencies = []", *_OPERATIONS),
    "zoo/migrations/0002_next.py": _migration("dependencies = [('zoo', '0001_first')]", *_OPERATIONS),
    "zoo/migrations/0003_squashed.py": _migration("replaces = [('zoo', '0001_first')]", *_OPERATIONS),
}
