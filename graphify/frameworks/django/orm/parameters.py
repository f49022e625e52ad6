"""What Django passes to signal receivers, and to the methods of admin classes, views and the like."""

from graphify.frameworks.django.orm import classes, models, querysets, roles
from graphify.languages.python.reading.code import PythonFile
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.resolution.values import Values
from graphify.languages.python.terms import Argument
from graphify.model.code import Symbol

# These methods of an inline are given the parent's object.
_GIVEN_THE_PARENT = ("has_", "get_")
_SITEMAP_METHODS = ("location", "lastmod", "priority", "changefreq")
_VIEW_METHODS = {
    "form_valid": "get_form",
    "form_invalid": "get_form",
    "perform_create": "get_serializer",
    "perform_update": "get_serializer",
    "perform_destroy": "get_object",
    "filter_queryset": "get_queryset",
    "paginate_queryset": "get_queryset",
}


def passed(frame: BodyFrame, parameter: Argument) -> Values:
    lookup, owner = frame.lookup, classes.enclosing(frame.path, parameter.function)
    role = roles.role_of(lookup, owner) if owner.name else ""
    found = _to_method(frame, owner, role, parameter) if role else None
    if found is None and parameter.name == "instance":
        return _senders(frame, parameter.function)
    return found or ()


def _to_method(frame: BodyFrame, owner: Symbol, role: roles.Role, parameter: Argument) -> Values | None:
    """Returns what a method is given because of its class's role, or None if that says nothing of it."""
    lookup, method = frame.lookup, parameter.function.rpartition(".")[2]
    positional = frame.body.parameters.get(parameter.function, ())
    is_first, own = positional[1:2] == (parameter.name,), classes.instances([owner])
    if role in ("admin", "inline"):
        return _to_admin(frame, owner, method, parameter.name, is_first, role == "inline")
    if role == "view" and is_first and method in _VIEW_METHODS:
        return frame.call_special(own, _VIEW_METHODS[method])
    if role == "serializer" and is_first and _takes_instance(frame, owner, method):
        return classes.instances(roles.meta_models(lookup, owner))
    if role == "feed" and is_first and (method.startswith("item_") or method in _SITEMAP_METHODS):
        return frame.step("iterate", frame.call_special(own, "items"))
    if role == "filter_set" and is_first and len(positional) == 4:
        return querysets.all_of(lookup, querysets.default_managers(lookup, roles.meta_models(lookup, owner)))
    return None


def _to_admin(
    frame: BodyFrame, admin: Symbol, method: str, name: str, is_first: bool, is_inline: bool
) -> Values:
    lookup = frame.lookup
    if name == "queryset":
        found = roles.admin_models(PythonFile(frame), admin)
        return querysets.all_of(lookup, querysets.default_managers(lookup, found))
    is_object = name == "obj" and not (is_inline and method.startswith(_GIVEN_THE_PARENT))
    if is_first and not is_object:
        lists = [classes.value(lookup, admin, one) for one in ("list_display", "readonly_fields")]
        is_object = any(method in item.texts() for one in lists for item in one.items())
    return classes.instances(roles.admin_models(PythonFile(frame), admin)) if is_object else ()


def _takes_instance(frame: BodyFrame, serializer: Symbol, method: str) -> bool:
    if not method.startswith("get_"):
        return method in ("update", "to_representation")
    return method in roles.method_of_field(frame.lookup, serializer, method.removeprefix("get_"))


def _senders(frame: BodyFrame, function: str) -> Values:
    """Returns the `instance` that a function is given, if its file connects it to the signal of a model."""
    found: list[Symbol] = []
    for call in PythonFile(frame).invocations("receiver", "connect"):
        # The instance of `m2m_changed` is on either side of the sender.
        signal = call.argument(0, "signal") if call.is_decorator else call.receiver()
        if "sender" not in call.keywords or any(one.label == "m2m_changed" for one in signal.symbols()):
            continue
        own = Symbol("function", frame.path, function)
        if call.holder == function if call.is_decorator else own in call.argument(0, "receiver").symbols():
            found += models.models_among(frame.lookup, call.argument(None, "sender"))
    return classes.instances(dict.fromkeys(found))
