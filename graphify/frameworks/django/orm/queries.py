"""Links a file's queries to the tables that they read and write, and to the fields that they name."""

from collections.abc import Sequence
from typing import Literal

from graphify.frameworks.django.orm import classes, fields, models, operands, querysets, relations
from graphify.frameworks.django.orm.field_names import FieldNames
from graphify.frameworks.django.orm.fields import Field
from graphify.languages.python.reading.expressions import classes_of, symbols_of
from graphify.languages.python.resolution.values import Values
from graphify.model.code import Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.toolkit.orm.tables import link_query

_Access = Literal["reads", "writes"]

# The keywords of these methods are the names of fields.
_BY_KEYWORD = ("filter", "exclude", "get", "create", "update", "get_or_create", "update_or_create")
# The positional arguments of these are.
_BY_POSITION = (
    *("values", "values_list", "order_by", "only", "defer", "select_related", "prefetch_related"),
    *("distinct", "latest", "earliest", "annotate", "alias", "aggregate"),
)
_SAVING = ("create", "get_or_create", "update_or_create")
_ONLY_WRITING = (
    "create",
    "create_user",
    "create_superuser",
    "update",
    "delete",
    "bulk_create",
    "bulk_update",
)
_RELATING = ("add", "remove", "set", "clear")
_DEFAULTS = ("defaults", "create_defaults")
# The position and the keyword of the arguments that list the fields which a method writes or reads.
_FIELD_LISTS: dict[str, list[tuple[int | None, str]]] = {
    "save": [(None, "update_fields")],
    "refresh_from_db": [(None, "fields")],
    "bulk_update": [(1, "fields")],
    "bulk_create": [(None, "update_fields"), (None, "unique_fields")],
    "dates": [(0, "field_name")],
    "datetimes": [(0, "field_name")],
    "in_bulk": [(None, "field_name")],
}
_INSTANCE_METHODS: dict[str, _Access] = {"save": "writes", "delete": "writes", "refresh_from_db": "reads"}
_SHORTCUTS = ("get_object_or_404", "get_list_or_404")


def link(file: SourceFile, links: Links) -> None:
    # A migration speaks of the models as they once were.
    if models.is_migration(file.path):
        return
    queries = _Queries(file, links)
    for name in file.invoked_names():
        if name in querysets.METHODS or name.removeprefix("a") in _INSTANCE_METHODS:
            for call in file.invocations(name):
                queries.method(call, querysets.synchronous(name))
        elif name.removeprefix("a") in _SHORTCUTS:
            for call in file.invocations(name):
                queries.shortcut(call)
        elif name[:1].isupper() or name in ("cls", "model"):
            for call in file.invocations(name):
                queries.constructor(call)


class _Queries:
    def __init__(self, file: SourceFile, links: Links) -> None:
        self._lookup, self._links = file.lookup, links

    def method(self, call: Invocation, method: str) -> None:
        receivers = operands.values(call.receiver())
        if found := querysets.models_of(self._lookup, receivers):
            self._query(call, method, found)
            self._run_get_queryset(call, method, receivers)
        elif (own := method.removeprefix("a")) in _INSTANCE_METHODS:
            found = [one for one in classes_of(receivers) if models.is_model(self._lookup, one)]
            self._access(call, found, _INSTANCE_METHODS[own])
            self._field_lists(call, own, found, _INSTANCE_METHODS[own])
            if method == "asave":
                self._run(call, found, "save")

    def shortcut(self, call: Invocation) -> None:
        if call.is_of("django", call.name):
            given = operands.values(call.argument(0, "klass"))
            found = querysets.models_of(self._lookup, given) or self._models(given)
            self._access(call, found, "reads")
            self._conditions(call, self._names(call, found, "reads"))

    def constructor(self, call: Invocation) -> None:
        if call.keywords and (found := self._models(operands.callees(call))):
            # A project's own `__init__` may take any keyword.
            found = [one for one in found if not classes.member(self._lookup, one, "__init__")]
            names = FieldNames(self._lookup, self._links, call.source, call.line, found)
            for keyword in call.keywords:
                names.name(keyword, "attribute")

    def _models(self, values: Values) -> list[Symbol]:
        return [one for one in symbols_of(values) if models.is_model(self._lookup, one)]

    def _names(self, call: Invocation, of: Sequence[Symbol], access: _Access) -> FieldNames:
        return FieldNames(self._lookup, self._links, call.source, call.line, of, access)

    def _run(self, call: Invocation, owners: list[Symbol], method: str) -> None:
        classes.link_calls(
            self._links, call.source, call.line, classes.methods(self._lookup, owners, [method])
        )

    def _access(self, call: Invocation, of: Sequence[Symbol], access: _Access) -> None:
        for table in [table for model in of for table in models.tables_of(self._lookup, model)]:
            link_query(self._links, call.source, access, table, (), call.line)

    def _query(self, call: Invocation, method: str, found: list[Symbol]) -> None:
        if method in _RELATING:
            for field in self._relations(call):
                if field.table:
                    columns = [field.column] if field.column else []
                    link_query(self._links, call.source, "writes", field.table, columns, call.line)
            return
        access: _Access = "writes" if method in _ONLY_WRITING else "reads"
        names = self._names(call, found, access)
        self._access(call, found, access)
        self._field_lists(call, method, found, access)
        if method in _SAVING:
            self._saving(call, method, found)
        elif method in _BY_KEYWORD:
            self._conditions(call, names)
        elif method in _BY_POSITION:
            for argument in (*call.arguments(), call.spread()):
                names.names(argument, "attribute" if method == "prefetch_related" else "query")
            for keyword in call.keywords:
                names.expressions(call.argument(None, keyword))

    def _conditions(self, call: Invocation, names: FieldNames) -> None:
        for argument in (*call.arguments(), *call.spread().items()):
            names.expressions(argument)
        for keyword in call.keywords:
            if keyword not in _DEFAULTS or call.name.endswith(("filter", "exclude")):
                names.name(keyword)
                names.expressions(call.argument(None, keyword))

    def _saving(self, call: Invocation, method: str, found: list[Symbol]) -> None:
        """Links a call that makes an instance, whose keywords may also name its properties."""
        self._access(call, found, "writes")
        self._run(call, found, "save")
        written = [key for one in _DEFAULTS for key, _ in call.argument(None, one).entries()]
        if method != "create":
            self._conditions(call, self._names(call, found, "reads"))
        names = self._names(call, found, "writes")
        for name in (*call.keywords, *written):
            if "__" not in name and (method == "create" or name not in _DEFAULTS):
                names.name(name, "attribute")

    def _field_lists(self, call: Invocation, method: str, found: list[Symbol], access: _Access) -> None:
        for position, keyword in _FIELD_LISTS.get(method, ()) if found else ():
            self._names(call, found, access).names(call.argument(position, keyword))

    def _relations(self, call: Invocation) -> list[Field]:
        """Returns the relations that `a.b.add()` and its like change."""
        found: list[Field | None] = []
        owners, name = operands.selection(call.receiver())
        for model in owners:
            if models.is_model(self._lookup, model):
                near = fields.field(self._lookup, model, name)
                found.append(near or relations.by_attribute(self._lookup, model, name))
        return list(filter(None, found))

    def _run_get_queryset(self, call: Invocation, method: str, receivers: Values) -> None:
        """Links the `get_queryset` of the project's manager, with which Django's own methods start."""
        managers = classes_of(querysets.among(self._lookup, receivers))
        inheriting = [one for one in managers if not classes.member(self._lookup, one, method)]
        self._run(call, inheriting, "get_queryset")
