"""The classes that work on a model: forms, serializers, filter sets, generic views and admin classes."""

from typing import Literal

from graphify.frameworks.django.orm import classes, models, querysets
from graphify.languages.python.reading.expressions import symbols_of, values_of
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.values import Values
from graphify.model.code import SourceFile, Symbol
from graphify.model.lookup import Lookup

Role = Literal["form", "serializer", "filter_set", "view", "admin", "inline", "feed", ""]
_VIEW_PACKAGES = ("django.views.generic.", "rest_framework.generics.", "rest_framework.viewsets.")


def role_of_base(name: str) -> Role:
    """Returns the role that an outside class, given by its dotted name, gives its subclasses."""
    package, label = name.partition(".")[0], name.rpartition(".")[2]
    if package not in ("django", "rest_framework", "django_filters", "mptt", "polymorphic"):
        return ""
    if name.startswith(_VIEW_PACKAGES):
        return "" if label in ("View", "TemplateView", "RedirectView", "ViewSet") else "view"
    return next((role for ending, role in _ENDINGS.items() if label.endswith(ending)), "")


_ENDINGS: dict[str, Role] = {
    "Form": "form",
    "Serializer": "serializer",
    "FilterSet": "filter_set",
    "Inline": "inline",
    "InlineModelAdmin": "inline",
    "Admin": "admin",
    "Feed": "feed",
    "Sitemap": "feed",
}


def role_of(lookup: Lookup, of: Symbol) -> Role:
    for name in classes.outside_bases(lookup, of):
        if role := role_of_base(name):
            return role
    return ""


def meta_models(lookup: Lookup, of: Symbol) -> list[Symbol]:
    """Returns the `Meta.model` of a form, a serializer or a filter set."""
    return models.models_among(lookup, classes.value(lookup, classes.member(lookup, of, "Meta"), "model"))


def named_classes(lookup: Lookup, of: Symbol, variable: str) -> list[Symbol]:
    """Returns the project's classes in a class variable, such as a view's `form_class`."""
    return [one for one in classes.value(lookup, of, variable).symbols() if one.kind == "class"]


def view_queryset(lookup: Lookup, view: Symbol) -> Values:
    """Returns the queryset that a generic view's `queryset` or `model` gives."""
    found = querysets.among(lookup, values_of(classes.value(lookup, view, "queryset")))
    named = models.models_among(lookup, classes.value(lookup, view, "model"))
    return querysets.all_of(lookup, found or querysets.default_managers(lookup, named))


def used_queryset(lookup: Lookup, view: Symbol) -> Values:
    """Returns the queryset that a generic view works on, which a `get_queryset` of its own may choose."""
    own = Frame(lookup, view.path).call_special(classes.instances([view]), "get_queryset")
    return querysets.among(lookup, own) or view_queryset(lookup, view)


def used_classes(lookup: Lookup, view: Symbol, role: Literal["form", "serializer"]) -> list[Symbol]:
    """Returns a view's `form_class` or `serializer_class`, and those that a method of its own may choose."""
    chosen = Frame(lookup, view.path).call_special(classes.instances([view]), f"get_{role}_class")
    found = named_classes(lookup, view, f"{role}_class") + symbols_of(chosen)
    return [one for one in dict.fromkeys(found) if one.kind == "class"]


def method_of_field(lookup: Lookup, owner: Symbol, name: str) -> list[str]:
    """Returns the name of the method behind a `SerializerMethodField`, or behind a filter."""
    found: list[str] = []
    for call in classes.calls_of(lookup, owner, name):
        if call.is_of("rest_framework", "SerializerMethodField"):
            found.append(call.argument(0, "method_name").text() or f"get_{name}")
        elif call.is_of("django_filters"):
            found += call.argument(None, "method").texts()
    return found


def admin_models(file: SourceFile, admin: Symbol) -> list[Symbol]:
    """Returns an inline's model, or those for which the file registers an admin class or a subclass of it."""
    lookup = file.lookup
    found = models.models_among(lookup, classes.value(lookup, admin, "model"))
    for call in file.invocations("register"):
        if call.is_decorator:
            registered, named = [Symbol("class", file.path, call.holder)], call.arguments()
        else:
            first = call.argument(0, "model_or_iterable")
            registered, named = list(call.argument(1, "admin_class").symbols()), [first, *first.items()]
        if any(admin in classes.lineage(lookup, one) for one in registered):
            found += [model for one in named for model in models.models_among(lookup, one)]
    return list(dict.fromkeys(found))
