"""Reads the tables that a project declares, and links each to its `table:` node and its columns."""

from collections.abc import Iterator

from msgspec import Struct

from graphify.frameworks.drizzle import CREATORS, DECLARING, TABLES
from graphify.model.code import HOLE, UNKNOWN, Code, Expression, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.orm.object_queries import Field, Model
from graphify.toolkit.orm.tables import link_declaration, link_foreign_key, table_name
from graphify.toolkit.spelling import snake_case
from graphify.toolkit.web.script_servers.routers import is_from

_MAX_CHAIN = 20


class _Table(Struct, array_like=True, frozen=True):
    variable: Symbol
    name: str
    # Each field's name and column.
    columns: tuple[tuple[str, str], ...]


@derived_table(list[_Table])
def _tables(lookup: Lookup) -> dict[str, list[_Table]]:
    """Lists the tables by the names of the variables that hold them."""
    code = lookup.code("typescript")
    casings = [
        dict(one.entries()).get("casing", UNKNOWN)
        for call in code.invocations("drizzle")
        for one in call.arguments()
    ]
    is_snake_case = any(one.text() == "snake_case" for one in casings)
    found: dict[str, list[_Table]] = {}
    for call in [one for one in code.invocations_of(*DECLARING) if one.holder]:
        if name := _name_of(code, call):
            given = [
                (key, chain[-1].argument(0).text() if chain else None) for key, chain in _columns(code, call)
            ]
            columns = [(key, own or (snake_case(key) if is_snake_case else key)) for key, own in given]
            variable = Symbol("variable", call.path, call.holder)
            found.setdefault(variable.label, []).append(_Table(variable, name, tuple(columns)))
    return found


@derived_table(dict[str, Symbol])
def _relations(lookup: Lookup) -> dict[str, dict[str, Symbol]]:
    """Lists what `relations(users, ...)` declares, by the id of the table's variable."""
    code = lookup.code("typescript")
    found: dict[str, dict[str, Symbol]] = {}
    for call in filter(_is_drizzles, code.invocations("relations")):
        for target in [target for one in _variables(call.argument(0)) for target in one.targets]:
            for name, value in _entries(code, call.argument(1)):
                for other in [
                    one for each in value.invocations()[:1] for one in _variables(each.argument(0))
                ]:
                    found.setdefault(target.id, {})[name] = other
    return found


def models_named(lookup: Lookup, label: str) -> list[Model]:
    """Returns the tables whose variables have a name."""
    found = []
    for table in lookup.derived(_tables, (), label) or ():
        related = lookup.derived(_relations, (), table.variable.targets[0].id) or {}
        fields = {name: Field(None, "", other) for name, other in related.items()}
        fields |= {name: Field(None, column) for name, column in table.columns}
        found.append(Model(table.variable, table.name, fields))
    return found


def model_of(lookup: Lookup, variable: Symbol) -> Model | None:
    return next((one for one in models_named(lookup, variable.label) if one.symbol == variable), None)


def model_in(lookup: Lookup, value: Expression) -> Model | None:
    """Returns the table that a value is, or is an `alias` of."""
    aliased = [call.argument(0) for call in value.invocations() if call.name in ("alias", "aliasedTable")]
    models = (model_of(lookup, variable) for one in (value, *aliased) for variable in _variables(one))
    return next(filter(None, models), None)


def link(file: SourceFile, links: Links) -> None:
    for call in file.invocations(*DECLARING):
        model = model_of(file.lookup, Symbol("variable", file.path, call.holder))
        if not (model and _name_of(file.code, call) == model.table):
            continue
        link_declaration(links, call.source, model.table, "", call.line)
        for key, chain in [one for one in _columns(file.code, call) if one[0] in model.fields]:
            line = chain[-1].line if chain and chain[-1].path == file.path else call.line
            link_declaration(links, call.source, model.table, model.fields[key].column, line)
            for function in [
                one for step in chain if step.name == "references" for one in step.argument(0).symbols()
            ]:
                for owner, name in file.code.result_of(function).selections():
                    other = model_in(file.lookup, owner)
                    if other and name in other.fields and other.fields[name].column:
                        link_foreign_key(links, call.source, other.table, other.fields[name].column, line)


def _is_drizzles(call: Invocation) -> bool:
    return any(is_from(one, "drizzle-orm") for one in call.callees())


def _variables(value: Expression) -> list[Symbol]:
    return [one for one in value.symbols() if one.kind == "variable"]


def _name_of(code: Code, call: Invocation) -> str:
    """Returns the table that a call declares, or "" if it declares none whose name is known."""
    if not (name := call.argument(0).text()):
        return ""
    if any(is_from(one, "drizzle-orm") and one.label in TABLES for one in call.callees()):
        return table_name(name)
    for schema in filter(_is_drizzles, call.receiver().invocations()):
        return table_name(name, given) if (given := schema.argument(0).text()) else ""
    for made in [one for one in call.callees() if one.kind == "variable"]:
        creators = [
            one for each in CREATORS for one in code.invocations(each, made.path) if one.holder == made.name
        ]
        for function in [one for creator in creators for one in creator.argument(0).symbols()]:
            result = code.result_of(function)
            for text in [HOLE] if result.parameters() else result.texts():
                return table_name(text.replace(HOLE, name)) if text.count(HOLE) == 1 else ""
    return ""


def _entries(code: Code, value: Expression) -> list[tuple[str, Expression]]:
    """Returns the entries of an object, or of the one that a function returns."""
    results = [code.result_of(one) for one in value.functions()]
    return [entry for one in (value, *results) for entry in one.entries()]


def _columns(code: Code, call: Invocation) -> Iterator[tuple[str, list[Invocation]]]:
    """Yields each field of a table, with the chain of calls that describes it. The last gives its type."""
    for key, value in _entries(code, call.argument(1)):
        chain: list[Invocation] = []
        while len(chain) < _MAX_CHAIN and (
            calls := [one for one in value.invocations() if not one.project_callees()]
        ):
            chain.append(calls[0])
            value = calls[0].receiver()
        yield key, chain
