"""The project's methods that run when a form or a serializer is validated, saved or shown."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from graphify.frameworks.django import signals
from graphify.frameworks.django.orm import classes, models, operands, querysets, roles
from graphify.model.code import SourceFile, Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup
from graphify.toolkit.orm.tables import link_query

_MODEL_VALIDATION = ("full_clean", "clean_fields", "clean", "validate_unique")
_SERIALIZER_VALIDATION = ("run_validation", "to_internal_value", "validate")
_SAVING_ACTIONS = ("post", "put", "patch", "create", "update", "partial_update")
_ACTIONS = (*_SAVING_ACTIONS, "get", "list", "retrieve", "delete", "destroy")


def link(file: SourceFile, links: Links) -> None:
    lookup = file.lookup
    for call in file.invocations("is_valid", "full_clean"):
        for owner in operands.classes(call.receiver()):
            classes.link_calls(links, call.source, call.line, _validating(lookup, owner))
    for call in file.invocations("save"):
        is_super = operands.is_super(call.receiver())
        for owner in (
            () if False in call.argument(0, "commit").constants() else operands.classes(call.receiver())
        ):
            # A `save` of the project's own has its edge already, and comes here when it calls its base's.
            is_inherited = is_super or not classes.member(lookup, owner, "save")
            if is_inherited and roles.role_of(lookup, owner) in ("form", "serializer"):
                classes.link_calls(links, call.source, call.line, _saving(lookup, owner))
                for model in roles.meta_models(lookup, owner):
                    for table in models.tables_of(lookup, model):
                        link_query(links, call.source, "writes", table, (), call.line)
    for name, role, run in (("errors", "form", _validating), ("data", "serializer", _showing)):
        for source, line, read_from in file.reads_of(name) if operands.uses_attribute(file, name) else ():
            for owner in operands.classes(read_from):
                if roles.role_of(lookup, owner) == role:
                    classes.link_calls(links, source, line, run(lookup, owner))


def run_by_view(lookup: Lookup, view: Symbol, action: str) -> list[Symbol]:
    """Returns what a generic view runs for a method such as `post`, or an action such as `list`."""
    if action not in _ACTIONS or roles.role_of(lookup, view) != "view":
        return []
    if action in ("delete", "destroy"):
        deleted = querysets.models_of(lookup, roles.used_queryset(lookup, view))
        return classes.methods(lookup, deleted, ["delete"]) + signals.of_models(lookup, deleted, "delete")
    found: list[Symbol] = []
    for owner in roles.used_classes(lookup, view, "form") + roles.used_classes(lookup, view, "serializer"):
        found += classes.methods(lookup, [owner], ["__init__"]) + _showing(lookup, owner)
        if action in _SAVING_ACTIONS:
            found += classes.methods(lookup, [owner], ["is_valid", "save"])
            found += _validating(lookup, owner) + _saving(lookup, owner)
    for filters in roles.named_classes(lookup, view, "filterset_class"):
        found += lookup.memo(_filtering, filters, fallback=list[Symbol]())
    return found


def _filtering(lookup: Lookup, filters: Symbol) -> list[Symbol]:
    members = classes.member_names(lookup, filters)
    names = [name for member in members for name in roles.method_of_field(lookup, filters, member)]
    return classes.methods(lookup, [filters], names)


def _prefixed(lookup: Lookup, owner: Symbol, prefix: str, others: Iterable[str]) -> list[Symbol]:
    names = [name for name in classes.member_names(lookup, owner) if name.startswith(prefix)]
    return classes.methods(lookup, [owner], [*others, *names])


def _validating(lookup: Lookup, owner: Symbol) -> list[Symbol]:
    if models.is_model(lookup, owner):
        return classes.methods(lookup, [owner], _MODEL_VALIDATION)
    if roles.role_of(lookup, owner) == "form":
        own = _prefixed(lookup, owner, "clean_", ("full_clean", "clean"))
        return own + classes.methods(lookup, roles.meta_models(lookup, owner), _MODEL_VALIDATION)
    return [one for parts in _with_nested(lookup, owner, only_writable=True) for one in parts.validating]


def _saving(lookup: Lookup, owner: Symbol) -> list[Symbol]:
    is_serializer, saved = roles.role_of(lookup, owner) == "serializer", roles.meta_models(lookup, owner)
    own = classes.methods(lookup, [owner], ("create", "update")) if is_serializer else []
    return own + classes.methods(lookup, saved, ["save"]) + signals.of_models(lookup, saved, "save")


def _showing(lookup: Lookup, owner: Symbol) -> list[Symbol]:
    return [one for parts in _with_nested(lookup, owner, only_writable=False) for one in parts.showing]


class _Serializer(NamedTuple):
    """The methods of one serializer, and the serializers among its fields."""

    validating: Sequence[Symbol] = ()
    showing: Sequence[Symbol] = ()
    nested: Sequence[Symbol] = ()
    writable: Sequence[Symbol] = ()


def _with_nested(lookup: Lookup, owner: Symbol, only_writable: bool) -> Iterator[_Serializer]:
    """Yields a serializer, and the serializers among its fields and theirs. Of another class, nothing."""
    found = [owner] if roles.role_of(lookup, owner) == "serializer" else []
    for serializer in found:
        yield (parts := lookup.memo(_read_serializer, serializer, fallback=_Serializer()))
        found += [one for one in (parts.writable if only_writable else parts.nested) if one not in found]


def _read_serializer(lookup: Lookup, serializer: Symbol) -> _Serializer:
    shown, nested = ["to_representation"], dict[Symbol, bool]()
    for name in classes.member_names(lookup, serializer):
        shown += roles.method_of_field(lookup, serializer, name)
        for call in classes.calls_of(lookup, serializer, name):
            for one in [
                one for one in call.callees() if one.path and roles.role_of(lookup, one) == "serializer"
            ]:
                nested[one] = nested.get(one) or True not in call.argument(None, "read_only").constants()
    return _Serializer(
        _prefixed(lookup, serializer, "validate_", _SERIALIZER_VALIDATION),
        classes.methods(lookup, [serializer], shown),
        list(nested),
        [one for one, is_writable in nested.items() if is_writable],
    )
