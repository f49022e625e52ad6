"""Tells Python's evaluator what Django's ORM, forms, serializers and generic views return."""

from graphify.frameworks.django.orm import classes, fields, models, parameters, querysets, relations, roles
from graphify.frameworks.django.orm.fields import Field
from graphify.languages.python.reading.code import PythonFile
from graphify.languages.python.reading.expressions import classes_of, expression_of, symbols_of
from graphify.languages.python.resolution import outside, types
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.resolution.combining import container, union
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.values import (
    Alias,
    Class,
    External,
    ExternalInstance,
    Instance,
    Values,
    Variable,
)
from graphify.languages.python.terms import Action, Argument, Call
from graphify.model.code import Symbol
from graphify.model.lookup import Lookup

_PAGINATOR, _PAGE = "django.core.paginator.Paginator", "django.core.paginator.Page"
_MANAGER_NAMES = ("_default_manager", "_base_manager")
# The methods whose results are known, for each role of a class.
_METHODS = {
    "form": ("save",),
    "serializer": ("save", "create", "update"),
    "view": ("get_queryset", "filter_queryset", "get_object", "get_form", "get_serializer"),
    "admin": ("get_queryset", "get_object"),
    "inline": ("get_queryset",),
}


class OrmTypes(outside.Types):
    enums = ("Choices", "IntegerChoices", "TextChoices")

    def result(self, frame: Frame, callee: External, call: Call) -> Values:
        lookup, receiver = frame.lookup, callee.receiver
        above, _, name = callee.name.rpartition(".")
        queries = querysets.among(lookup, (receiver or External(above),))
        if queries:
            return querysets.result(lookup, queries[0], name)
        if name in ("as_manager", "from_queryset") and querysets.is_base(above):
            own = types.instances((receiver or External(above),))
            return own if name == "as_manager" else (Alias(own + types.instances(frame.argument(call, 0))),)
        if type(receiver) is Instance:
            return _inherited_result(frame, receiver, roles.role_of_base(above), name)
        if (
            type(receiver) is ExternalInstance
            and receiver.name == _PAGINATOR
            and name in ("page", "get_page")
        ):
            return (ExternalInstance(_PAGE, arguments=receiver.arguments),)
        return _function_result(frame, callee, name, call) if callee.name.startswith("django.") else ()

    def attribute(self, lookup: Lookup, owner: ExternalInstance, name: str) -> Values:
        if models.is_contrib(owner.name):
            return _related(lookup, Symbol("outside", "", owner.name), name)
        if name == "model" and querysets.is_base(owner.name):
            return tuple(map(classes.class_value, querysets.models_of(lookup, (owner,))))
        if name == "object_list" and owner.name in (_PAGINATOR, _PAGE):
            return (container("list", union(owner.arguments)),)
        return ()

    def inherited(self, lookup: Lookup, owner: Class | Instance, base: ExternalInstance, name: str) -> Values:
        own, method = classes.symbol(owner), (External(f"{base.name}.{name}", owner),)
        if models.is_model_base(base.name):
            # A package's base class may bring more managers, such as `all_objects`.
            is_added = (
                name.endswith("_objects") and type(owner) is Class and not base.name.startswith("django.")
            )
            if name == "objects" or is_added:
                return querysets.plain(querysets.MANAGER, classes.instances([own]))
            if name in _MANAGER_NAMES:
                return querysets.default_managers(lookup, [own])
            return _related(lookup, own, name) if type(owner) is Instance and name[:2] != "__" else ()
        if querysets.is_base(base.name):
            if name == "model":
                return tuple(map(classes.class_value, querysets.models_of(lookup, (owner,))))
            return method if name in querysets.METHODS or name in ("as_manager", "from_queryset") else ()
        role = roles.role_of_base(base.name) if type(owner) is Instance else ""
        if name == "instance" and role in ("form", "serializer"):
            return classes.instances(roles.meta_models(lookup, own))
        if name == "paginator" and role == "feed":
            frame = Frame(lookup, "")
            return (
                ExternalInstance(
                    _PAGINATOR, arguments=(_rows(frame, frame.call_special((owner,), "items")),)
                ),
            )
        if name in ("object", "object_list") and role == "view":
            return Frame(lookup, "").call_special(
                (owner,), "get_object" if name == "object" else "get_queryset"
            )
        return method if name in _METHODS.get(role, ()) else ()

    def described(self, lookup: Lookup, value: ExternalInstance | Instance, variable: Variable) -> Values:
        receiver = variable.receiver
        if not isinstance(receiver, (Class, Instance)):
            return ()
        own, name = classes.symbol(receiver), variable.name.rpartition(".")[2]
        is_model = models.is_model(lookup, own)
        # `objects` is the manager of its class, also where the bases do not show that to be a model.
        if (is_model or name == "objects") and querysets.among(lookup, (value,)):
            return querysets.with_arguments((value,), classes.instances([own]))
        field = fields.field(lookup, own, name) if is_model and type(receiver) is Instance else None
        return (_values_of(lookup, field) or outside.UNKNOWN_VALUE) if field else ()

    described_subclass = described

    def step(self, lookup: Lookup, operand: ExternalInstance, action: Action) -> Values:
        return self.index(lookup, operand, False) if action in ("iterate", "async_iterate", "unpack") else ()

    def index(self, lookup: Lookup, operand: ExternalInstance, is_slice: bool) -> Values:
        if querysets.is_base(operand.name):
            return (operand,) if is_slice else querysets.rows(lookup, operand)
        return union(operand.arguments) if operand.name == _PAGE and not is_slice else ()

    def parameter(self, frame: Frame, parameter: Argument) -> Values:
        return parameters.passed(frame, parameter) if type(frame) is BodyFrame else ()


TYPES = OrmTypes()


def _related(lookup: Lookup, model: Symbol, name: str) -> Values:
    """Returns an attribute that the far side of a relation, or one of Django's own classes, gives a model."""
    field = relations.by_attribute(lookup, model, name) or fields.field(lookup, model, name)
    return (
        _values_of(lookup, field) if field and not (field.node and name in ("pk", f"{field.name}_id")) else ()
    )


def _values_of(lookup: Lookup, field: Field) -> Values:
    return (
        classes.instances(field.related)
        if field.is_single
        else querysets.default_managers(lookup, field.related)
    )


def _function_result(frame: Frame, callee: External, name: str, call: Call) -> Values:
    lookup = frame.lookup
    if name == "get_user_model":
        return tuple(map(classes.class_value, models.user_models(lookup, frame.path)))
    # The `apps` that a migration is given has models without their methods.
    if name == "get_model" and callee.name.startswith("django.apps.") and callee.receiver is None:
        parts = [expression_of(frame, term).text() or "" for term in call.positional[:2]]
        return tuple(map(classes.class_value, models.named(lookup, frame.path, ".".join(parts))))
    if name == "Paginator":
        return (ExternalInstance(_PAGINATOR, arguments=(_rows(frame, frame.argument(call, 0)),)),)
    if name.endswith(("get_object_or_404", "get_list_or_404")):
        found = _rows(frame, frame.argument(call, 0))
        found = (container("list", found),) if "list" in name else found
        return (container("awaitable", found),) if name[0] == "a" else found
    return ()


def _rows(frame: Frame, given: Values) -> Values:
    """Returns the instances that come out of a model, a manager, a queryset or a list."""
    lookup = frame.lookup
    named = classes.instances([one for one in symbols_of(given) if models.is_model(lookup, one)])
    found = union(
        [named, frame.step("iterate", querysets.all_of(lookup, querysets.among(lookup, given)) or given)]
    )
    return classes.instances(classes_of(found))


def _inherited_result(frame: Frame, receiver: Instance, role: roles.Role, method: str) -> Values:
    """Returns the result of one of `_METHODS`, which a class of the project inherits."""
    lookup, own = frame.lookup, classes.symbol(receiver)
    if role in ("form", "serializer"):
        return classes.instances(roles.meta_models(lookup, own))
    if method == "get_object":
        found = _rows(frame, frame.call_special((receiver,), "get_queryset"))
        forms = [] if found else roles.named_classes(lookup, own, "form_class")
        return found or classes.instances(
            [model for one in forms for model in roles.meta_models(lookup, one)]
        )
    if role != "view":
        return _admin_queryset(frame, own)
    if method in ("get_form", "get_serializer"):
        return classes.instances(
            roles.used_classes(lookup, own, "form" if method == "get_form" else "serializer")
        )
    if method == "filter_queryset":
        return frame.call_special((receiver,), "get_queryset")
    return roles.view_queryset(lookup, own)


def _admin_queryset(frame: Frame, admin: Symbol) -> Values:
    found = roles.admin_models(PythonFile(frame), admin) if type(frame) is BodyFrame else []
    return querysets.all_of(frame.lookup, querysets.default_managers(frame.lookup, found))
