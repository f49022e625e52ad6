"""The fields of a model, with their columns and the models that they point at."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from graphify.frameworks.django.orm import RELATIONS, classes, models
from graphify.model.code import Expression, Invocation, Symbol
from graphify.model.lookup import Lookup, derived_table

# The columns that Django's own classes bring.
_BASE_USER = "password last_login"
_USER = f"{_BASE_USER} is_superuser username first_name last_name email is_staff is_active date_joined"
OUTSIDE_COLUMNS = {
    "Model": "",
    "AbstractBaseUser": _BASE_USER,
    "PermissionsMixin": "is_superuser",
    "AbstractUser": _USER,
    "User": _USER,
    "Group": "name",
    "Site": "domain name",
    "ContentType": "app_label model",
}
_PERMISSIONS = {"groups": "auth.Group", "user_permissions": "auth.Permission"}
_OUTSIDE_RELATIONS = {
    **dict.fromkeys(("PermissionsMixin", "AbstractUser", "User"), _PERMISSIONS),
    "Group": {"permissions": "auth.Permission"},
}
_WITHOUT_COLUMN = (
    "GenericForeignKey",
    "CompositePrimaryKey",
    "ForeignObject",
    "ImageSpecField",
    "TaggableManager",
)


class Field(Struct, array_like=True, frozen=True):
    """A field as one model has it, or the far side of a relation."""

    name: str
    # `plain`, `virtual` for one with no column, or one of the kinds in `RELATIONS`.
    kind: str
    # Its class variable. Django adds some fields itself, such as `id`.
    node: Symbol | None = None
    # The table that holds its column. For a many-to-many field, this is the table of pairs.
    table: str = ""
    column: str = ""
    related: tuple[Symbol, ...] = ()

    @property
    def is_relation(self) -> bool:
        return self.kind not in ("plain", "virtual")

    @property
    def is_single(self) -> bool:
        return self.kind in ("foreign_key", "one_to_one")


def field(lookup: Lookup, model: Symbol, name: str) -> Field | None:
    """Returns a field by its name, by that of its attribute, such as `owner_id`, or as `pk`."""
    return lookup.derived(_fields, (model.path, model.name), name)


def all_fields(lookup: Lookup, model: Symbol) -> list[Field]:
    names = lookup.derived_keys(_fields, (model.path, model.name))
    return list(dict.fromkeys(filter(None, [field(lookup, model, name) for name in names])))


def local_fields(lookup: Lookup, model: Symbol) -> list[Field]:
    """Returns a model's fields, apart from those that it has from a model with a table of its own."""
    parents = [one for one in models.concrete_lineage(lookup, model) if one != model]
    inherited = {one.name for parent in parents for one in all_fields(lookup, parent)}
    return [one for one in all_fields(lookup, model) if one.name not in inherited]


def declaration(lookup: Lookup, variable: Symbol) -> tuple[Invocation, str] | None:
    """Returns the call that makes a class variable a field, and the field's kind."""
    for call in classes.made_by(lookup, variable):
        if kind := kind_of(call):
            return call, kind
    return None


def kind_of(call: Invocation) -> str:
    """Returns the kind of field that a call makes, or else an empty string."""
    for label in [callee.label for callee in call.callees() if callee.kind == "outside"]:
        if label in _WITHOUT_COLUMN:
            return "virtual"
        if label in RELATIONS or label.endswith("Field"):
            return RELATIONS.get(label, "plain")
    return ""


def column_of(name: str, kind: str, call: Invocation) -> str:
    """Returns a field's column. It is empty if there is none, or it is not known."""
    given = call.argument(None, "db_column")
    if "db_column" in call.keywords and None not in given.constants():
        return (given.text() or "").lower()
    return default_column(name, kind)


def default_column(name: str, kind: str) -> str:
    return {"plain": name, "foreign_key": f"{name}_id", "one_to_one": f"{name}_id"}.get(kind, "").lower()


def pairs_table(table: str, name: str, call: Invocation) -> str:
    """Returns the table that Django makes for a many-to-many field. One with `through` has none."""
    if "through" in call.keywords:
        return ""
    if "db_table" in call.keywords:
        return models.unquoted(call.argument(None, "db_table").text() or "")
    return table and f"{table}_{name}".lower()


def targets_of(lookup: Lookup, model: Symbol, given: Expression) -> list[Symbol]:
    """Returns the models that an argument of a relation in `model` means, as a class or by a label."""
    found = models.models_among(lookup, given)
    for text in given.texts():
        label = text if "." in text else f"{models.app_label(lookup, model)}.{text}"
        found += [model] if text == "self" else models.named(lookup, model.path, label)
    if not found and any(one.is_of("django", "AUTH_USER_MODEL") for one in given.symbols()):
        return models.user_models(lookup, model.path)
    return list(dict.fromkeys(found))


@derived_table(Field)
def _fields(lookup: Lookup, path: str, name: str) -> dict[str, Field]:
    model = Symbol("class" if path else "outside", path, name)
    table: dict[str, Field] = {}
    hidden: set[str] = set()
    concrete = models.concrete_lineage(lookup, model)
    root, has_id = concrete[-1] if concrete else model, True
    for declarer in classes.lineage(lookup, model):
        # The fields of an abstract model are copied into the first concrete one that derives from it.
        heirs = [one for one in concrete if declarer in classes.lineage(lookup, one)]
        holder = heirs[-1] if heirs else model
        for found, is_key in _declared(lookup, declarer, holder):
            if found.name not in hidden:
                table[found.name] = found
                if is_key:
                    table.setdefault("pk", found)
                    has_id = has_id and holder != root
        hidden.update(lookup.code("python").member_names(declarer) if declarer.path else ())
    for child, parent in pairwise(concrete):
        link = f"{parent.label.lower()}_ptr"
        table.setdefault(
            link, Field(link, "one_to_one", None, models.table_of(lookup, child), f"{link}_id", (parent,))
        )
    if has_id:
        added = Field("id", "plain", None, models.table_of(lookup, root), "id")
        table.setdefault("pk", table.setdefault("id", added))
    return {f"{one.name}_id": one for one in table.values() if one.is_single} | table


def _declared(lookup: Lookup, declarer: Symbol, holder: Symbol) -> Iterator[tuple[Field, bool]]:
    """Yields the fields of one class as `holder` has them, and whether each is the primary key."""
    table = models.table_of(lookup, holder)
    if declarer.is_of("django"):
        for name in OUTSIDE_COLUMNS.get(declarer.label, "").split():
            yield Field(name, "plain", None, table, name), False
        for name, label in _OUTSIDE_RELATIONS.get(declarer.label, {}).items():
            related = models.named(lookup, "", label)
            yield Field(name, "many_to_many", None, table and f"{table}_{name}", "", tuple(related)), False
    if not declarer.path or not models.is_model(lookup, declarer):
        return
    for name in lookup.code("python").member_names(declarer):
        node = classes.own_member(lookup, declarer, name)
        if node and node.kind == "variable" and (found := declaration(lookup, node)):
            call, kind = found
            related = targets_of(lookup, holder, call.argument(0, "to")) if kind in RELATIONS.values() else []
            own_table = table
            if kind == "many_to_many":
                through = targets_of(lookup, holder, call.argument(None, "through"))
                own_table = models.table_of(lookup, through[0]) if through else pairs_table(table, name, call)
            is_key = name == "pk" or True in call.argument(None, "primary_key").constants()
            yield Field(name, kind, node, own_table, column_of(name, kind, call), tuple(related)), is_key
