"""Replays the operations of migrations on the models of an app as they once were."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import NamedTuple

from graphify.frameworks.django.orm import fields, models
from graphify.model.code import UNKNOWN, Expression, Invocation
from graphify.model.tables import SchemaStep, StepAction
from graphify.toolkit.orm.tables import table_name

_SQL_TYPES = {
    **dict.fromkeys(("CharField", "EmailField", "SlugField", "URLField", "TextField"), "text"),
    **dict.fromkeys(("AutoField", "IntegerField", "PositiveIntegerField"), "int"),
    **dict.fromkeys(("BigAutoField", "BigIntegerField", "PositiveBigIntegerField"), "bigint"),
    "BooleanField": "boolean",
    "DateField": "date",
    "DateTimeField": "timestamp",
    "DecimalField": "decimal",
    "FloatField": "double",
}


class _PastField(NamedTuple):
    kind: str
    # Its column, or the table of a many-to-many field, if the field says which.
    given: str | None
    type: str

    def column(self, name: str) -> str:
        return self.given if self.given is not None else fields.default_column(name, self.kind)


@dataclass
class _PastModel:
    # Empty where Django leaves the database alone, or the name is not known.
    table: str
    has_own_name: bool = False
    fields: dict[str, _PastField] = field(default_factory=dict)

    def pairs_table(self, name: str) -> str:
        past = self.fields.get(name)
        if past is None or past.kind != "many_to_many" or not self.table:
            return ""
        return past.given if past.given is not None else f"{self.table}_{name}".lower()

    def column(self, name: str) -> str:
        past = self.fields.get(name)
        return past.column(name) if past and past.kind != "many_to_many" else ""


def _past_field(given: Expression) -> _PastField:
    for call in given.invocations():
        kind = fields.kind_of(call) or "plain"
        if kind == "many_to_many":
            is_named = "through" in call.keywords or "db_table" in call.keywords
            return _PastField(kind, fields.pairs_table("", "", call) if is_named else None, "")
        column = fields.column_of("", kind, call) if "db_column" in call.keywords else None
        return _PastField(kind, column, _SQL_TYPES.get(call.name, ""))
    return _PastField("plain", None, "")


class PastApp:
    """The models of one app, as the migrations so far have left them."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._models: dict[str, _PastModel] = {}
        self._steps: list[SchemaStep] = []

    def run(self, operations: Expression, path: str) -> list[tuple[str, SchemaStep]]:
        found: list[tuple[str, SchemaStep]] = []
        for call in [call for item in operations.items() for call in item.invocations()]:
            name = next((one.label for one in call.callees() if one.is_of("django")), "")
            if name == "SeparateDatabaseAndState":
                found += deepcopy(self).run(call.argument(0, "database_operations"), path)
                self.run(call.argument(1, "state_operations"), path)
            elif name == "RunSQL":
                # The SQL itself is read like any other that Python runs.
                self.run(call.argument(2, "state_operations"), path)
            elif name in _OPERATIONS and (model := call.argument(0, _OPERATIONS[name][0]).text()):
                self._steps = []
                _OPERATIONS[name][1](self, model.lower(), call)
                found += [(call.key if call.path == path else "", step) for step in self._steps]
        return found

    def _add(self, action: StepAction, table: str, column: str = "", to: str = "") -> None:
        if table:
            self._steps.append(SchemaStep(action, table, 0, column, to))

    def _default_table(self, model: str) -> str:
        return table_name(f"{self._label}_{model}")

    def _model(self, name: str) -> _PastModel:
        return self._models.setdefault(name, _PastModel(self._default_table(name)))

    def create_model(self, name: str, call: Invocation) -> None:
        options = dict(call.argument(2, "options").entries())
        model = self._models[name] = _PastModel(self._default_table(name), "db_table" in options)
        if model.has_own_name:
            model.table = models.unquoted(options["db_table"].text() or "")
        if (
            True in options.get("proxy", UNKNOWN).constants()
            or False in options.get("managed", UNKNOWN).constants()
        ):
            model.table, model.has_own_name = "", True
        pairs = [pair.items() for pair in call.argument(1, "fields").items()]
        model.fields = {pair[0].text() or "": _past_field(pair[1]) for pair in pairs if len(pair) == 2}
        columns = [(column, past.type) for one, past in model.fields.items() if (column := model.column(one))]
        if model.table:
            self._steps.append(SchemaStep("create_table", model.table, 0, columns=tuple(columns)))
        if "" in model.fields or len(pairs) != len(model.fields):
            self._add("unknown", model.table)
        for one in model.fields:
            self._add("unknown", model.pairs_table(one))

    def delete_model(self, name: str, call: Invocation) -> None:
        model = self._model(name)
        for table in (*map(model.pairs_table, model.fields), model.table):
            self._add("drop", table)
        del self._models[name]

    def rename_model(self, name: str, call: Invocation) -> None:
        new_name = (call.argument(1, "new_name").text() or name).lower()
        model = self._model(name)
        self._models[new_name] = self._models.pop(name)
        if not model.has_own_name:
            self._move(model, self._default_table(new_name))

    def alter_table(self, name: str, call: Invocation) -> None:
        model, given = self._model(name), call.argument(1, "table").text()
        if model.table:
            model.has_own_name = given is not None
            self._move(model, self._default_table(name) if given is None else models.unquoted(given))

    def _move(self, model: _PastModel, table: str) -> None:
        before = [model.table, *map(model.pairs_table, model.fields)]
        model.table = table
        for old, new in zip(before, [table, *map(model.pairs_table, model.fields)], strict=True):
            if old != new:
                self._add("rename", old, to=new)

    def add_field(self, name: str, call: Invocation) -> None:
        model, added = self._model(name), call.argument(1, "name").text() or ""
        past = model.fields[added] = _past_field(call.argument(2, "field"))
        # The columns of a table of pairs are left open.
        self._add("unknown", model.pairs_table(added) if added else model.table)
        if added and (column := model.column(added)):
            self._add("add_column", model.table, column, past.type)

    def remove_field(self, name: str, call: Invocation) -> None:
        model, removed = self._model(name), call.argument(1, "name").text() or ""
        self._add("drop", model.pairs_table(removed))
        if column := model.column(removed):
            self._add("drop_column", model.table, column)
        model.fields.pop(removed, None)

    def rename_field(self, name: str, call: Invocation) -> None:
        model, old = self._model(name), call.argument(1, "old_name").text() or ""
        if old in model.fields and (new := call.argument(2, "new_name").text()):
            self._replace(model, old, new, model.fields[old])

    def alter_field(self, name: str, call: Invocation) -> None:
        if altered := call.argument(1, "name").text():
            self._replace(self._model(name), altered, altered, _past_field(call.argument(2, "field")))

    def _replace(self, model: _PastModel, old: str, new: str, past: _PastField) -> None:
        column, pairs, before = model.column(old), model.pairs_table(old), model.fields.pop(old, past)
        model.fields[new] = past
        if column and model.column(new) not in ("", column):
            self._add("rename_column", model.table, column, model.column(new))
        if model.pairs_table(new) not in ("", pairs):
            self._add("rename", pairs, to=model.pairs_table(new))
        if past.type != before.type and model.column(new):
            self._add("retype_column", model.table, model.column(new), past.type)

    def alter_order(self, name: str, call: Invocation) -> None:
        is_ordered = call.argument(1, "order_with_respect_to").text() is not None
        self._add("add_column" if is_ordered else "drop_column", self._model(name).table, "_order")


# The keyword of each operation's first argument, which names the model, and what replays the operation.
_OPERATIONS: dict[str, tuple[str, Callable[[PastApp, str, Invocation], None]]] = {
    "CreateModel": ("name", PastApp.create_model),
    "DeleteModel": ("name", PastApp.delete_model),
    "RenameModel": ("old_name", PastApp.rename_model),
    "AlterModelTable": ("name", PastApp.alter_table),
    "AlterOrderWithRespectTo": ("name", PastApp.alter_order),
    "AddField": ("model_name", PastApp.add_field),
    "RemoveField": ("model_name", PastApp.remove_field),
    "RenameField": ("model_name", PastApp.rename_field),
    "AlterField": ("model_name", PastApp.alter_field),
}
