"""Links entities to their tables, and their fields to columns and to the keys that they point at."""

from graphify.frameworks.typeorm.entities import (
    ENTITIES,
    Marks,
    marks_in,
    members_of,
    model_of,
    option,
    referenced_field,
)
from graphify.model import ids
from graphify.model.code import SourceFile, Symbol
from graphify.model.links import Links
from graphify.toolkit.orm.object_queries import Model
from graphify.toolkit.orm.tables import link_declaration, link_foreign_key, table_name
from graphify.toolkit.reading import EVERY_DECORATOR
from graphify.toolkit.spelling import snake_case


def link(file: SourceFile, links: Links) -> None:
    if EVERY_DECORATOR not in file.invoked_names():
        return
    for name, marks in marks_in(file.code, file.path).items():
        model = model_of(file.lookup, Symbol("class", file.path, name)) if marks.keys() & ENTITIES else None
        if model and model.table:
            _link_entity(file, model, next(iter(marks.values())).line, links)


def _link_entity(file: SourceFile, model: Model, line: int, links: Links) -> None:
    entity = ids.symbol_id(file.path, model.symbol.name)
    link_declaration(links, entity, model.table, "", line)
    for member, marks in members_of(file.code, model.symbol):
        first = next(iter(marks.values()))
        # The entity has the edges of what it inherits from another file.
        source, at = (first.source, first.line) if member.path == file.path else (entity, line)
        field = model.fields.get(member.label)
        if field and field.symbol == member:
            if field.column:
                link_declaration(links, source, model.table, field.column, at)
            if other := model_of(file.lookup, field.related) if field.related else None:
                links.add(source, other.symbol.targets[0], "references", at, inferred=True)
                key = other.fields.get(referenced_field(file.code, marks, other.symbol))
                if field.column and other.table and key and key.column:
                    link_foreign_key(links, source, other.table, key.column, at)
                if "JoinTable" in marks and other.table:
                    link_declaration(links, source, _junction(model, member, marks, other), "", at)
        elif any(name.startswith(("Before", "After")) for name in marks):
            links.add(entity, member.targets[0], "calls", at, inferred=True)


def _junction(model: Model, member: Symbol, marks: Marks, other: Model) -> str:
    """Returns the table that holds the pairs of a many-to-many relation."""
    schema, _, own = model.table.rpartition(".")
    default = snake_case(f"{own}_{member.label}_{other.table.rpartition('.')[2]}")
    call = marks["JoinTable"]
    return table_name(option(call, "name").text() or default, option(call, "schema").text() or schema)
