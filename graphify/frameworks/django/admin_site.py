"""Finds the project's class behind a page of the admin site, which has no route in the graph."""

from collections.abc import Iterator
from itertools import pairwise

from graphify.frameworks.django import hooks
from graphify.frameworks.django.orm import models
from graphify.model.code import Code, Symbol
from graphify.model.lookup import Lookup, derived_table

_PAGES = ("changelist", "add", "change", "delete", "history")


def named(lookup: Lookup, name: str) -> list[Symbol]:
    """Returns the admin classes behind a name such as `admin:shop_item_change`, or else the model."""
    namespace, _, label = name.partition(":")
    model, _, page = label.rpartition("_")
    return (lookup.derived(_registered, (), model) or []) if namespace == "admin" and page in _PAGES else []


def at(lookup: Lookup, path: str) -> list[Symbol]:
    """Returns the same for a path such as `/admin/shop/item/`."""
    parts = path.split("/")
    found = (lookup.derived(_registered, (), f"{app}_{model}") for app, model in pairwise(parts[2:]))
    return next(filter(None, found), [])


def run_by(code: Code, classes: list[Symbol]) -> list[Symbol]:
    """Returns all that the site may use for a page: the admin classes, their inlines and their members."""
    admins = [one for one in classes if not models.is_model(code.lookup, one)]
    admins += [one for of in admins for item in code.member(of, "inlines").items() for one in item.symbols()]
    return [*classes, *[one for of in admins for one in hooks.members(code, of, bool)]]


def registrations(code: Code) -> Iterator[tuple[str, str, list[Symbol]]]:
    """Yields each registered model's app and name, with its admin classes, or itself if it has none."""
    decorators = [call for call in code.invocations("@register") if call.is_of("django", "admin.register")]
    calls = [
        call
        for call in code.invocations("register")
        if call.is_of("django", "site.register", "AdminSite.register")
    ]
    for call in (*decorators, *calls):
        first = call.argument(0, "model_or_iterable")
        own = (
            [Symbol("class", call.path, call.holder)]
            if call.is_decorator
            else call.argument(1, "admin_class").symbols()
        )
        for given in call.arguments() if call.is_decorator else (first, *first.items()):
            for model in models.models_among(code.lookup, given):
                classes = [one for one in own or [model] if one.kind == "class"]
                yield models.app_label(code.lookup, model), model.label.lower(), classes


@derived_table(list[Symbol])
def _registered(lookup: Lookup) -> dict[str, list[Symbol]]:
    """Lists the classes of `registrations` under keys such as `shop_item`."""
    table: dict[str, list[Symbol]] = {}
    for app, model, classes in registrations(lookup.code("python")):
        table.setdefault(f"{app}_{model}", []).extend(classes)
    return table
