"""Which classes are models, what Django calls them, and which table each one has."""

from collections.abc import Iterator

from graphify.frameworks.django import settings
from graphify.frameworks.django.orm import MODEL_PACKAGES, RELATIONS, classes
from graphify.model import paths
from graphify.model.code import UNKNOWN, Expression, Symbol
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.orm.tables import table_name

# The tables of Django's own models. Each model is in `django.contrib.APP.models`.
_CONTRIB_TABLES = {
    "admin.LogEntry": "django_admin_log",
    "auth.Group": "auth_group",
    "auth.Permission": "auth_permission",
    "auth.User": "auth_user",
    "contenttypes.ContentType": "django_content_type",
    "flatpages.FlatPage": "django_flatpage",
    "redirects.Redirect": "django_redirect",
    "sessions.Session": "django_session",
    "sites.Site": "django_site",
}
_CONTRIB_LABELS = {"django.contrib." + label.replace(".", ".models."): label for label in _CONTRIB_TABLES}
_CONTRIB = {label.lower(): Symbol("outside", "", name) for name, label in _CONTRIB_LABELS.items()}
_ABSTRACT_BASES = ("Model", "AbstractUser", "AbstractBaseUser", "PermissionsMixin", "AbstractBaseSession")
_BASE_ENDINGS = ("Model", "Node", "ItemBase", "TagBase", "Page", "Orderable")


def is_model(lookup: Lookup, of: Symbol) -> bool:
    return any(map(is_model_base, classes.outside_bases(lookup, of)))


def is_model_base(name: str) -> bool:
    """Tells whether an outside class, given by its dotted name, is a model or a base for models."""
    package, label = name.partition(".")[0], name.rpartition(".")[2]
    if package == "django":
        return label in _ABSTRACT_BASES or name in _CONTRIB_LABELS
    return package in MODEL_PACKAGES and label.endswith(_BASE_ENDINGS)


def is_contrib(name: str) -> bool:
    """Tells whether a dotted name is that of one of Django's own models."""
    return name in _CONTRIB_LABELS


def models_among(lookup: Lookup, expression: Expression) -> list[Symbol]:
    """Returns the models that an expression names."""
    return [one for one in expression.symbols() if is_model(lookup, one)]


def is_abstract(lookup: Lookup, model: Symbol) -> bool:
    if not model.path:
        return not is_contrib(model.name)
    meta = classes.own_member(lookup, model, "Meta")
    if meta is None or classes.own_member(lookup, meta, "abstract") is None:
        return False
    return True in classes.value(lookup, meta, "abstract").constants()


def is_proxy(lookup: Lookup, model: Symbol) -> bool:
    return True in option(lookup, model, "proxy").constants()


def option(lookup: Lookup, model: Symbol, name: str) -> Expression:
    """Returns an option of a model's `Meta`, which only an abstract model hands down."""
    for one in classes.lineage(lookup, model):
        if (meta := classes.own_member(lookup, one, "Meta")) and (one == model or is_abstract(lookup, one)):
            return classes.value(lookup, meta, name)
    return UNKNOWN


def concrete_lineage(lookup: Lookup, model: Symbol) -> list[Symbol]:
    """Returns those of a model and its ancestors that have a table of their own."""
    return lookup.memo(_concrete_lineage, model, fallback=[])


def _concrete_lineage(lookup: Lookup, model: Symbol) -> list[Symbol]:
    return [
        one
        for one in classes.lineage(lookup, model)
        if is_model(lookup, one) and not is_abstract(lookup, one) and not is_proxy(lookup, one)
    ]


def app_label(lookup: Lookup, model: Symbol) -> str:
    if not model.path:
        return _CONTRIB_LABELS.get(model.name, "").partition(".")[0]
    return option(lookup, model, "app_label").text() or app_label_at(lookup, model.path)


def app_label_at(lookup: Lookup, path: str) -> str:
    """Returns the label of the app that holds a file. One that no settings install goes by its folder."""
    parts = path.removesuffix(".py").split("/")
    inner = [index for index, part in enumerate(parts) if part in ("models", "migrations")]
    folder = "/".join(parts[: inner[-1] if inner else -1])
    installed = settings.app_of(lookup, path)
    if installed and (installed.folder == folder or not lookup.is_file(paths.child(folder, "apps.py"))):
        return installed.label
    root = next((one for one in paths.ancestors(folder) if not _is_package(lookup, one)), "")
    package = folder.removeprefix(root).strip("/").replace("/", ".")
    return settings.read_app(lookup.code("python"), package, path).label


def _is_package(lookup: Lookup, folder: str) -> bool:
    return lookup.is_file(paths.child(folder, "__init__.py"))


def table_of(lookup: Lookup, model: Symbol) -> str:
    """Returns a model's table. It is empty for an abstract model, and where it is not known."""
    return next(iter(lookup.derived(_tables, (model.path, model.name), "") or ()), "")


def tables_of(lookup: Lookup, model: Symbol) -> list[str]:
    """Returns the tables that hold a model's rows: its own, and those of the models that it derives from."""
    return list(filter(None, lookup.derived(_tables, (model.path, model.name), "") or ()))


@derived_table(list[str])
def _tables(lookup: Lookup, path: str, name: str) -> dict[str, list[str]]:
    model = Symbol("class" if path else "outside", path, name)
    concrete = [] if is_abstract(lookup, model) else concrete_lineage(lookup, model)
    return {"": [_own_table(lookup, one) for one in concrete]}


def _own_table(lookup: Lookup, model: Symbol) -> str:
    if not model.path:
        return _CONTRIB_TABLES[_CONTRIB_LABELS[model.name]]
    if (given := option(lookup, model, "db_table")) is not UNKNOWN:
        return unquoted(given.text() or "")
    label = app_label(lookup, model)
    return label and table_name(f"{label}_{model.label}")


def unquoted(db_table: str) -> str:
    """Returns the table that a `db_table` names. It may have quotes, as in `"sales"."order"`."""
    return table_name(db_table.replace('"', ""))


def named(lookup: Lookup, path: str, label: str) -> list[Symbol]:
    """Returns the model that `"shop.Item"` means in a file. Of several, the nearest counts."""
    label = label.lower()
    if found := lookup.derived(_labels, (), label):
        folders = set(paths.ancestors(path))
        return [max(found, key=lambda one: len(folders.intersection(paths.ancestors(one.path))))]
    return [_CONTRIB[label]] if label in _CONTRIB else []


def user_models(lookup: Lookup, path: str) -> list[Symbol]:
    """Returns the model that `AUTH_USER_MODEL` names."""
    labels = settings.strings(lookup, path, "AUTH_USER_MODEL") or ["auth.User"]
    return [model for label in labels for model in named(lookup, path, label)]


def all_models(lookup: Lookup) -> list[Symbol]:
    """Returns the models in `models` modules, and in files that declare a relation. Ask from a table."""
    files = {*lookup.named("models.py")}
    for folder in lookup.named("models"):
        files.update(_python_files(lookup, folder))
    code = lookup.code("python")
    files.update([call.path for name in RELATIONS for call in code.invocations(name)])
    found = [
        one for path in sorted(files) if not is_migration(path) for one in classes.subclasses_in(lookup, path)
    ]
    return [one for one in found if is_model(lookup, one)]


def is_migration(path: str) -> bool:
    return paths.name(paths.parent(path)).endswith("migrations")


def _python_files(lookup: Lookup, folder: str) -> Iterator[str]:
    for name in lookup.children(folder) if _is_package(lookup, folder) else ():
        path = paths.child(folder, name)
        yield from [path] if name.endswith(".py") else _python_files(lookup, path)


@derived_table(list[Symbol])
def _labels(lookup: Lookup) -> dict[str, list[Symbol]]:
    """Lists the models by their label, in lower case."""
    table: dict[str, list[Symbol]] = {}
    for model in all_models(lookup):
        if not is_abstract(lookup, model):
            table.setdefault(f"{app_label(lookup, model)}.{model.label}".lower(), []).append(model)
    return table
