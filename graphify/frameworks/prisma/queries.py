"""Links calls such as `prisma.user.findMany(...)` to the model, and to what they read and write."""

from collections.abc import Iterator

from graphify.frameworks.prisma import PASSES_WORD, READS, WRITES
from graphify.languages.prisma.models import model_named
from graphify.model.code import Code, Expression, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.toolkit.orm.object_queries import Model, Option, Query

# The operations whose names other libraries and projects use as well.
_COMMON = ("count", "aggregate", "groupBy", "create", "update", "upsert", "delete")
_NAMING_FIELDS = (
    *("where", "orderBy", "cursor", "distinct", "by", "having", "AND", "OR", "NOT"),
    *("some", "every", "none", "is", "isNot", "connect", "_count", "_sum", "_avg", "_min", "_max"),
)
_OPTIONS = {
    **dict.fromkeys(_NAMING_FIELDS, Option("reads")),
    **dict.fromkeys(("select", "include"), Option("reads", nests_options=True)),
    **dict.fromkeys(("data", "connectOrCreate", *WRITES), Option("writes")),
}
_MAX_OWNERS = 4


def link(file: SourceFile, links: Links) -> None:
    for call in (*file.invocations(*READS, *WRITES), *_through_wrappers(file)):
        for client, name in call.receiver().selections():
            if name[:1].islower() and _is_query(file.code, call, client):
                _link_query(file, links, call, name)


def _through_wrappers(file: SourceFile) -> Iterator[Invocation]:
    """Yields `client[model].findMany()` as it runs for each call such as `paged("user")`."""
    for caller in file.invocations(PASSES_WORD):
        if model_named(file.lookup, caller.argument(0).text() or "", file.path):
            for wrapper in caller.project_callees():
                inside = [
                    one for name in (*READS, *WRITES) for one in file.code.invocations(name, wrapper.path)
                ]
                own = [
                    one for one in inside if one.holder == wrapper.name and not one.receiver().selections()
                ]
                yield from (one.called_from(caller) for one in own)


def _link_query(file: SourceFile, links: Links, call: Invocation, name: str) -> None:
    def model_of(symbol: Symbol) -> Model | None:
        return model_named(file.lookup, symbol.name, symbol.path)

    model = model_named(file.lookup, name, file.path)
    links.use(call.source, "model", name, call.line, model.symbol.targets if model else (), inferred=True)
    if model:
        query = Query(file, links, call, model_of, _OPTIONS)
        query.table(model.table, "reads" if call.name in READS else "writes")
        query.options(model, call.argument(0))


def _is_query(code: Code, call: Invocation, client: Expression) -> bool:
    """Tells whether a call is Prisma's. The client's code is generated, so it is often not there to see."""
    if _is_client(code, client, 0):
        return True
    if any(one.kind in ("function", "outside") and "Delegate." not in one.name for one in call.callees()):
        return False
    if call.name.startswith("find"):
        # Drizzle has `db.query.users.findMany()`.
        return all(name != "query" for _, name in client.selections())
    return call.name not in _COMMON or not {"data", "where"}.isdisjoint(call.argument(0).keys())


def _is_client(code: Code, value: Expression, depth: int) -> bool:
    """Tells whether a value is a `PrismaClient`, one that extends it, or the parameter of a transaction."""
    classes = [one for made in value.types() for one in (made, *code.ancestors(made))]
    if any(one.label in ("PrismaClient", "TransactionClient") for one in classes):
        return True
    for call in value.invocations():
        is_derived = call.name.startswith("$") and depth < _MAX_OWNERS
        if call.name == "PrismaClient" or (is_derived and _is_client(code, call.receiver(), depth + 1)):
            return True
    return any(
        given == function
        for function, _ in value.parameter_positions()
        for transaction in code.invocations("$transaction", function.path)
        for given in transaction.argument(0).symbols()
    )
