"""Links `select`, `insert`, `update`, `delete` and `db.query` to tables and columns."""

from functools import partial
from itertools import islice

from graphify.frameworks.drizzle import CLAUSES, FINDS, READS, SETTERS, WRITES
from graphify.frameworks.drizzle.tables import model_in, model_of, models_named
from graphify.model.code import UNKNOWN, Expression, Invocation, SourceFile
from graphify.model.links import Links
from graphify.model.paths import closest
from graphify.toolkit.orm.object_queries import Model, Option, Query
from graphify.toolkit.web.script_servers.handlers import passed

_OPTIONS = dict.fromkeys(("columns", "with"), Option("reads", nests_options=True))
_MAX_CHAIN = 6
_MAX_PARTS = 500


def link(file: SourceFile, links: Links) -> None:
    for call in file.invocations(*READS, *WRITES, *SETTERS, *CLAUSES, *FINDS):
        if call.project_callees():
            continue
        query = Query(file, links, call, partial(model_of, file.lookup), _OPTIONS)
        if call.name in FINDS:
            _link_find(file, links, call, query)
        elif call.name in SETTERS:
            if model := _written_by(file, call):
                values = call.argument(0)
                query.fields(
                    model,
                    dict(values.entries()).get("set", UNKNOWN) if call.name.startswith("on") else values,
                    Option("writes"),
                )
        else:
            model = model_in(file.lookup, call.argument(0)) if call.name not in CLAUSES else None
            if model:
                query.table(model.table, "writes" if call.name in WRITES else "reads")
            for value in passed(call, 1) if model else passed(call) if call.name in CLAUSES else ():
                _link_columns(file, query, value)


def _written_by(file: SourceFile, call: Invocation) -> Model | None:
    """Returns the table of the `insert` or `update` that a step follows."""
    for _ in range(_MAX_CHAIN):
        call = next(iter(call.receiver().invocations()), call)
        if call.name in WRITES:
            return model_in(file.lookup, call.argument(0))
    return None


def _link_columns(file: SourceFile, query: Query, whole: Expression) -> None:
    """Links each `users.id` in a selection or a condition."""
    parts = [whole]
    for value in islice(parts, _MAX_PARTS):
        for owner, name in value.selections():
            if (model := model_in(file.lookup, owner)) and name in model.fields:
                query.field(model, name, "reads")
        operators = [one for one in value.invocations() if one.name not in (*READS, *CLAUSES, *SETTERS)]
        parts += [*value.values(), *value.items(), *[one for call in operators[:1] for one in passed(call)]]


def _link_find(file: SourceFile, links: Links, call: Invocation, query: Query) -> None:
    """Links `db.query.users.findMany(...)`, where `users` is the name that the schema exports."""
    for owner, label in call.receiver().selections():
        if any(name in ("query", "_query") for _, name in owner.selections()):
            models = models_named(file.lookup, label)
            near = closest(file.path, [one.symbol.path for one in models])
            model = next((one for one in models if one.symbol.path in near), None)
            links.use(
                call.source, "model", label, call.line, model.symbol.targets if model else (), inferred=True
            )
            if model:
                query.table(model.table, "reads")
                query.options(model, call.argument(0))
                for key, value in call.argument(0).entries():
                    if key in ("where", "orderBy"):
                        _link_columns(file, query, value)
