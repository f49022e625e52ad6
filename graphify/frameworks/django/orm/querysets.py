"""Managers and querysets as values of Python's evaluator, and what their methods return.

Each is an instance of Django's class or of the project's subclass. Its first type argument is the model.
After `values()` it has a second one, for the rows.
"""

from collections.abc import Iterable

from graphify.frameworks.django.orm import MODEL_PACKAGES, classes, fields, models
from graphify.languages.python.reading.expressions import classes_of
from graphify.languages.python.resolution import members
from graphify.languages.python.resolution.combining import container, instance, sequence, union
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.values import (
    Class,
    External,
    ExternalInstance,
    Instance,
    Value,
    Values,
)
from graphify.model.code import Symbol
from graphify.model.lookup import Lookup, derived_table

MANAGER, QUERYSET = "django.db.models.Manager", "django.db.models.QuerySet"
_METHODS_BY_RESULT = {
    "queryset": """alias all annotate complex_filter defer difference distinct exclude extra filter
        intersection none only order_by prefetch_related reverse select_for_update select_related union using
        select_subclasses non_polymorphic instance_of __and__ __getslice__""",
    "plain rows": "values values_list dates datetimes",
    "row": """get first last earliest latest create create_user create_superuser get_by_natural_key
        __getitem__""",
    "pair": "get_or_create update_or_create",
    "rows": "iterator aiterator bulk_create raw __iter__ __aiter__",
    "other": """add aggregate bulk_update clear contains count db_manager delete exists get_queryset in_bulk
        remove set update""",
}
_METHODS = {name: kind for kind, names in _METHODS_BY_RESULT.items() for name in names.split()}
# The names of the methods, with those of their asynchronous forms.
METHODS = frozenset([prefix + name for name in _METHODS for prefix in ("", "a")])


def synchronous(method: str) -> str:
    """Returns `get` for `aget`, and any other name as it is."""
    return method[1:] if method not in _METHODS and method[:1] == "a" and method[1:] in _METHODS else method


def is_base(name: str) -> bool:
    """Tells whether an outside class, given by its dotted name, is a manager or a queryset."""
    return name.endswith(("Manager", "QuerySet")) and name.partition(".")[0] in ("django", *MODEL_PACKAGES)


def _bases(lookup: Lookup, value: Value) -> list[ExternalInstance]:
    order = members.mro(lookup, value.of) if type(value) is Instance else (value,)
    return [one for one in order if type(one) is ExternalInstance and is_base(one.name)]


def _is_queryset(lookup: Lookup, query: Value) -> bool:
    return any(base.name.endswith("QuerySet") for base in _bases(lookup, query))


def among(lookup: Lookup, values: Values) -> Values:
    """Returns the managers and querysets among some values."""
    found: list[Value] = []
    for value in values:
        if type(value) is External:
            owner, _, name = value.name.rpartition(".")
            if name == "objects" and models.is_contrib(owner):
                found.append(ExternalInstance(MANAGER, arguments=((ExternalInstance(owner),),)))
        elif _bases(lookup, value):
            found.append(value)
    return tuple(found)


def model_instances(lookup: Lookup, query: Value) -> Values:
    """Returns an instance of the model of a manager or a queryset."""
    for one in (query, *_bases(lookup, query)):
        if isinstance(one, (Instance, ExternalInstance)) and one.arguments and classes_of(one.arguments[0]):
            return one.arguments[0]
    if type(query) is Instance:
        # This is `self` in one of the class's methods.
        found = lookup.derived(_managed, (), f"{query.of.path} {query.of.name}")
        return classes.instances([found] if found else ())
    return ()


def models_of(lookup: Lookup, values: Values) -> list[Symbol]:
    """Returns the models of the managers and querysets among some values."""
    found = classes_of(union([model_instances(lookup, one) for one in among(lookup, values)]))
    return [one for one in found if models.is_model(lookup, one)]


def rows(lookup: Lookup, query: Value) -> Values:
    """Returns what iterating a queryset gives."""
    if isinstance(query, (Instance, ExternalInstance)) and len(query.arguments) > 1:
        return query.arguments[1]
    return model_instances(lookup, query)


def with_arguments(queries: Iterable[Value], *arguments: Values) -> Values:
    return tuple(
        [
            instance(one.of, arguments)
            if type(one) is Instance
            else ExternalInstance(one.name, (), arguments)
            for one in queries
            if isinstance(one, (Instance, ExternalInstance))
        ]
    )


def plain(name: str, of: Values) -> Values:
    """Returns Django's own manager or queryset, for these instances of models."""
    return (ExternalInstance(name, arguments=(of,)),)


def default_managers(lookup: Lookup, of: Iterable[Symbol]) -> Values:
    """Returns the first manager of each model, which relations and generic views use."""
    found: list[Values] = []
    for model in of:
        name = lookup.derived(_first_manager, (model.path, model.name), "") if model.path else None
        found.append(_managers(lookup, model, name) if name else plain(MANAGER, classes.instances([model])))
    return union(found)


def _managers(lookup: Lookup, model: Symbol, name: str) -> Values:
    frame = Frame(lookup, model.path)
    return among(lookup, frame.read(frame.attribute((Class(model.path, model.name),), name)))


def _variables(lookup: Lookup, model: Symbol, names: Iterable[str]) -> list[str]:
    """Returns those of a model's members that are the result of a call, and no field."""
    found = filter(None, [classes.member(lookup, model, name) for name in names])
    return [
        one.label for one in found if classes.made_by(lookup, one) and not fields.declaration(lookup, one)
    ]


@derived_table(str)
def _first_manager(lookup: Lookup, path: str, name: str) -> dict[str, str]:
    model = Symbol("class", path, name)
    names = [
        *models.option(lookup, model, "default_manager_name").texts(),
        *classes.member_names(lookup, model),
    ]
    return next(({"": one} for one in _variables(lookup, model, names) if _managers(lookup, model, one)), {})


@derived_table(Symbol)
def _managed(lookup: Lookup) -> dict[str, Symbol]:
    """Lists the model of each manager and queryset class. One that unrelated models share has none."""
    table: dict[str, list[Symbol]] = {}
    for model in models.all_models(lookup):
        for name in _variables(lookup, model, lookup.code("python").member_names(model)):
            managers = _managers(lookup, model, name)
            for used in classes_of(union([managers, all_of(lookup, managers)])):
                for one in classes.lineage(lookup, used):
                    table.setdefault(f"{one.path} {one.name}", []).append(model)
    return {
        key: model
        for key, users in table.items()
        for model in users
        if all(model in classes.lineage(lookup, user) for user in users)
    }


def all_of(lookup: Lookup, queries: Values) -> Values:
    """Returns the querysets that `all()` gives."""
    return union([_queryset(lookup, one) for one in queries])


def _queryset(lookup: Lookup, query: Value) -> Values:
    if _is_queryset(lookup, query):
        return (query,)
    of = model_instances(lookup, query)
    own = Frame(lookup, "").call_special((query,), "get_queryset") if type(query) is Instance else ()
    return with_arguments(among(lookup, own), of) or plain(QUERYSET, of)


def result(lookup: Lookup, query: Value, method: str) -> Values:
    """Returns what a method of a manager or a queryset gives."""
    if method != synchronous(method):
        return (container("awaitable", result(lookup, query, synchronous(method))),)
    kind = _METHODS.get(method)
    if kind == "queryset":
        return _queryset(lookup, query)
    if method == "get_queryset":
        return (query,) if _is_queryset(lookup, query) else plain(QUERYSET, model_instances(lookup, query))
    if method == "db_manager":
        return (query,)
    if kind == "plain rows":
        row = container("dict" if method == "values" else "tuple")
        return with_arguments(_queryset(lookup, query), model_instances(lookup, query), (row,))
    if kind == "row":
        return rows(lookup, query)
    if kind == "pair":
        return (sequence([rows(lookup, query), ()]),)
    if kind == "rows":
        return (container("list", rows(lookup, query)),)
    return (container("dict", rows(lookup, query)),) if method == "in_bulk" else ()
