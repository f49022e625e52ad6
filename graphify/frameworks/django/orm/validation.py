"""Links the methods that a form or a serializer runs when it is validated, saved or shown."""

from graphify.frameworks.django.orm import classes, models, operands, roles
from graphify.model.code import Expression, SourceFile, Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup
from graphify.toolkit.tables import link_query

_MODEL_VALIDATION = ("full_clean", "clean_fields", "clean", "validate_unique")
_SERIALIZER_VALIDATION = ("run_validation", "to_internal_value", "validate")


def link(file: SourceFile, links: Links) -> None:
    lookup = file.lookup
    for call in file.invocations("is_valid", "full_clean"):
        for owner in _classes(call.receiver()):
            _validate(_Runs(lookup, links, call.source, call.line), owner)
    for call in file.invocations("save"):
        if False not in call.argument(0, "commit").constants():
            for owner in _classes(call.receiver()):
                _save(_Runs(lookup, links, call.source, call.line), owner, operands.is_super(call.receiver()))
    for name, action in (("errors", _validate_form), ("data", _show)):
        for source, line, read_from in file.reads_of(name):
            for owner in _classes(read_from):
                action(_Runs(lookup, links, source, line), owner)


def _classes(receiver: Expression) -> list[Symbol]:
    return [one for one in operands.classes(receiver) if one.path]


class _Runs:
    """Notes the methods that run for one place in the code."""

    def __init__(self, lookup: Lookup, links: Links, source: str, line: int) -> None:
        self.lookup, self._links, self._source, self._line = lookup, links, source, line

    def methods(self, owners: list[Symbol], *names: str) -> None:
        classes.link_methods(self.lookup, self._links, self._source, self._line, owners, names)

    def prefixed(self, owner: Symbol, prefix: str) -> None:
        self.methods(
            [owner], *[one for one in classes.member_names(self.lookup, owner) if one.startswith(prefix)]
        )

    def saves(self, of: list[Symbol]) -> None:
        self.methods(of, "save")
        for table in [table for model in of for table in models.tables_of(self.lookup, model)]:
            link_query(self._links, self._source, "writes", table, (), self._line)


def _validate(runs: _Runs, owner: Symbol) -> None:
    if models.is_model(runs.lookup, owner):
        runs.methods([owner], *_MODEL_VALIDATION[1:])
    _validate_form(runs, owner)
    for serializer in _with_nested(runs.lookup, owner, only_writable=True):
        runs.methods([serializer], *_SERIALIZER_VALIDATION)
        runs.prefixed(serializer, "validate_")


def _validate_form(runs: _Runs, form: Symbol) -> None:
    if roles.role_of(runs.lookup, form) == "form":
        runs.methods([form], "full_clean", "clean")
        runs.prefixed(form, "clean_")
        runs.methods(roles.meta_models(runs.lookup, form), *_MODEL_VALIDATION)


def _save(runs: _Runs, owner: Symbol, is_super: bool) -> None:
    role = roles.role_of(runs.lookup, owner)
    # A `save` of the project's own has its edge already, and comes here when it calls that of its base.
    if role not in ("form", "serializer") or (classes.member(runs.lookup, owner, "save") and not is_super):
        return
    if role == "serializer":
        runs.methods([owner], "create", "update")
    runs.saves(roles.meta_models(runs.lookup, owner))


def _show(runs: _Runs, owner: Symbol) -> None:
    for serializer in _with_nested(runs.lookup, owner, only_writable=False):
        runs.methods([serializer], "to_representation")
        for name in classes.member_names(runs.lookup, serializer):
            runs.methods([serializer], *roles.method_of_field(runs.lookup, serializer, name))


def _with_nested(lookup: Lookup, owner: Symbol, only_writable: bool) -> list[Symbol]:
    """Returns a serializer, and the serializers among its fields and theirs. Of another class, nothing."""
    found = [owner] if roles.role_of(lookup, owner) == "serializer" else []
    for serializer in found:
        for name in classes.member_names(lookup, serializer):
            for call in classes.value(lookup, serializer, name).invocations():
                if not (only_writable and True in call.argument(None, "read_only").constants()):
                    nested = [one for one in call.callees() if one.path and one not in found]
                    found += [one for one in nested if roles.role_of(lookup, one) == "serializer"]
    return found
