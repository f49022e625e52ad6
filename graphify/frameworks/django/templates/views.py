"""Works out which templates a class-based view renders."""

import re
from collections.abc import Callable

from graphify.frameworks.django import settings
from graphify.languages.python.reading.expressions import expression_of
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.terms import Attribute, Call, Defined, Step
from graphify.model import paths
from graphify.model.code import Code, Expression, Symbol
from graphify.toolkit.web.templates import names_in

# What each generic view adds to its model's name.
_SUFFIXES = {
    "ArchiveIndexView": "_archive",
    "YearArchiveView": "_archive_year",
    "MonthArchiveView": "_archive_month",
    "WeekArchiveView": "_archive_week",
    "DayArchiveView": "_archive_day",
    "TodayArchiveView": "_archive_today",
    "DateDetailView": "_detail",
    "CreateView": "_form",
    "UpdateView": "_form",
    "DeleteView": "_confirm_delete",
    "DetailView": "_detail",
    "ListView": "_list",
}
_MAX_QUERYSET_CALLS = 8
_REGISTRATION = {
    "LoginView": "login",
    "LogoutView": "logged_out",
    "PasswordChangeView": "password_change_form",
    "PasswordChangeDoneView": "password_change_done",
    "PasswordResetView": "password_reset_form",
    "PasswordResetDoneView": "password_reset_done",
    "PasswordResetConfirmView": "password_reset_confirm",
    "PasswordResetCompleteView": "password_reset_complete",
}


def template_names(code: Code, view: Symbol) -> list[str]:
    """Returns the names that a view of the project sets, inherits or returns, or else has by default."""
    names = names_in(code.member(view, "template_name"))
    if any(method.path for method in code.member(view, "get_template_names").symbols()):
        names += names_in(expression_of(Frame(code.lookup, view.path), _call_of(view, "get_template_names")))
    return names or default_names(code, view, lambda name: code.member(view, name))


def default_names(code: Code, view: Symbol, option: Callable[[str], Expression]) -> list[str]:
    """Returns a view's default name, such as `shop/item_list.html`. `option` reads its options."""
    bases = [one.label for one in (view, *code.ancestors(view)) if one.is_of("django")]
    for base in bases:
        if base in _REGISTRATION:
            return [f"registration/{_REGISTRATION[base]}.html"]
        if base in _SUFFIXES and (model := _model_of(code, view, option)):
            app = settings.app_of(code.lookup, model.path)
            label = app.label if app else paths.name(re.sub(r"/models(/.*|\.py)$", "", model.path))
            suffix = option("template_name_suffix").text() or _SUFFIXES[base]
            return [f"{label}/{model.label.lower()}{suffix}.html"]
    return []


def _model_of(code: Code, view: Symbol, option: Callable[[str], Expression]) -> Symbol | None:
    # An option that is not set leads back to the view.
    found = [
        one for name in ("model", "queryset") for one in _classes_at_start(option(name), 0) if one != view
    ]
    if not found and view.path:
        row = Step("iterate", _call_of(view, "get_queryset"))
        found = [one for one in expression_of(Frame(code.lookup, view.path), row).types() if one.path]
    return found[0] if found else None


def _call_of(view: Symbol, method: str) -> Call:
    return Call(Attribute(Call(Defined(view.name, "class")), method))


def _classes_at_start(expression: Expression, depth: int) -> list[Symbol]:
    """Returns `Item` for an expression such as `Item.objects.filter(...)`."""
    found = [one for one in expression.symbols() if one.kind == "class"]
    if found or depth == _MAX_QUERYSET_CALLS:
        return found
    earlier = [call.receiver() for call in expression.invocations()]
    earlier += [owner for owner, _ in expression.selections()]
    return [model for one in earlier for model in _classes_at_start(one, depth + 1)]
