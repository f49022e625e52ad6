"""Reads an entity's decorators: its table, its columns and its relations, with those that it inherits."""

from collections.abc import Iterator

from graphify.model.code import UNKNOWN, Code, Expression, Invocation, Symbol
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.orm.object_queries import Field, Model
from graphify.toolkit.orm.tables import table_name
from graphify.toolkit.reading import EVERY_DECORATOR
from graphify.toolkit.spelling import capitalized, snake_case
from graphify.toolkit.web.script_servers.routers import is_from

ENTITIES = ("Entity", "ViewEntity", "ChildEntity")
RELATIONS = ("ManyToOne", "OneToOne", "OneToMany", "ManyToMany", "TreeParent", "TreeChildren")
_PRIMARY = ("PrimaryColumn", "PrimaryGeneratedColumn")
_COLUMNS = (
    *("Column", "ViewColumn", "VersionColumn", *_PRIMARY),
    *("CreateDateColumn", "UpdateDateColumn", "DeleteDateColumn"),
)

# TypeORM's decorators on one definition, by their names.
Marks = dict[str, Invocation]


def marks_in(code: Code, path: str) -> dict[str, Marks]:
    """Returns TypeORM's decorators in a file, by the name of what they stand on."""
    found: dict[str, Marks] = {}
    for call in code.invocations(EVERY_DECORATOR, path):
        for callee in [one for one in call.callees() if is_from(one, "typeorm")]:
            found.setdefault(call.holder, {})[callee.label] = call
    return found


def members_of(code: Code, entity: Symbol) -> Iterator[tuple[Symbol, Marks]]:
    """Yields the decorated members of an entity, from its farthest base on."""
    for owner in reversed([one for one in (entity, *code.ancestors(entity)) if one.path]):
        for name, marks in marks_in(code, owner.path).items():
            if name.rpartition(".")[0] == owner.name:
                yield Symbol("variable", owner.path, name), marks


def option(call: Invocation, name: str) -> Expression:
    """Returns an entry of the options, whichever argument those are."""
    entries = [
        entry for one in call.arguments() for each in one.items()[:1] or [one] for entry in each.entries()
    ]
    return dict(entries).get(name, UNKNOWN)


def model_of(lookup: Lookup, symbol: Symbol) -> Model | None:
    """Returns what a class maps to, if it is an entity. Its table is empty if the name is computed."""
    return lookup.memo(_model, symbol, fallback=None) if symbol.kind == "class" else None


def primary_key(code: Code, entity: Symbol) -> str:
    """Returns the name of an entity's first primary field."""
    return next((one.label for one, marks in members_of(code, entity) if marks.keys() & _PRIMARY), "id")


@derived_table(str)
def _entity_names(lookup: Lookup) -> dict[str, str]:
    """Lists the file of each entity, by the name of its class."""
    calls = lookup.code("typescript").invocations("@Entity")
    return {call.holder: call.path for call in calls if call.is_of("typeorm")}


@derived_table(bool)
def _settings(lookup: Lookup) -> dict[str, bool]:
    return {"snake_case": bool(lookup.code("typescript").invocations("SnakeNamingStrategy"))}


def entity_named(lookup: Lookup, name: str) -> Symbol | None:
    path = lookup.derived(_entity_names, (), name)
    return Symbol("class", path, name) if path else None


def _model(lookup: Lookup, entity: Symbol) -> Model | None:
    code = lookup.code("typescript")
    if not marks_in(code, entity.path).get(entity.name, {}).keys() & ENTITIES:
        return None
    fields: dict[str, Field] = {}
    for member, marks in members_of(code, entity):
        if field := _field(code, entity, member, marks):
            fields[member.label] = field
    is_open = any(not (one.path or is_from(one, "typeorm")) for one in code.ancestors(entity))
    return Model(
        entity, _table(code, entity), fields, "a base from outside the project may supply it" * is_open
    )


def _table(code: Code, entity: Symbol) -> str:
    """Returns the table of the nearest class that has one of its own, as a `@ChildEntity` has not."""
    for owner in [one for one in (entity, *code.ancestors(entity)) if one.path]:
        marks = marks_in(code, owner.path).get(owner.name, {})
        if call := marks.get("Entity") or marks.get("ViewEntity"):
            first = call.argument(0)
            is_given = call.count and (first.texts() or first.is_unknown())
            given = first if is_given else dict(first.entries()).get("name")
            name = snake_case(owner.label) if given is None else given.text()
            return table_name(name, option(call, "schema").text() or "") if name else ""
    return ""


def _field(code: Code, entity: Symbol, member: Symbol, marks: Marks) -> Field | None:
    def default(name: str) -> str:
        return snake_case(name) if code.lookup.derived(_settings, (), "snake_case") else name

    if relation := next((marks[name] for name in RELATIONS if name in marks), None):
        related = _related(code, relation) if relation.count else entity
        has_key = marks.keys() & ("ManyToOne", "TreeParent") or marks.keys() >= {"OneToOne", "JoinColumn"}
        if not (has_key and related):
            return Field(member, "", related)
        join = marks.get("JoinColumn")
        key = referenced_field(code, marks, related)
        given = option(join, "name").text() if join else None
        return Field(member, given or default(member.label + capitalized(key)), related)
    if column := next((marks[name] for name in _COLUMNS if name in marks), None):
        # `@Column(() => Address)` embeds the columns of another class.
        is_embedded = bool(column.argument(0).functions())
        return Field(member, "" if is_embedded else option(column, "name").text() or default(member.label))
    return Field(member, "") if marks.keys() & ("VirtualColumn", "RelationId") else None


def referenced_field(code: Code, marks: Marks, related: Symbol) -> str:
    """Returns the field of the other entity that a relation's key points at."""
    given = option(marks["JoinColumn"], "referencedColumnName").text() if "JoinColumn" in marks else None
    return given or primary_key(code, related)


def _related(code: Code, relation: Invocation) -> Symbol | None:
    given = relation.argument(0)
    if name := given.text():
        return entity_named(code.lookup, name)
    results = [one for function in given.symbols() for one in code.result_of(function).symbols()]
    return next((one for one in results if one.kind == "class"), None)
