"""Links an entity to its table, and its fields to their columns."""

from graphify.frameworks.jpa import CALLBACKS
from graphify.frameworks.jpa.entities import Entity, Property, entity_of, jpa
from graphify.model.code import SourceFile
from graphify.model.links import Links
from graphify.toolkit.jvm.annotations import annotated_here
from graphify.toolkit.orm import tables


def link(file: SourceFile, links: Links) -> None:
    for symbol, mark in annotated_here(file, jpa("Entity", *CALLBACKS)):
        if mark.name in CALLBACKS:
            links.entry_point(symbol.targets[0].id, "a callback of an entity's life")
        elif entity := entity_of(file.lookup, symbol):
            for table in entity.tables[:1]:
                tables.link_declaration(
                    links, symbol.targets[0].id, table, "", file.line_of_definition(symbol)
                )
            for one in entity.properties:
                _link_property(file, entity, one, links)


def _link_property(file: SourceFile, entity: Entity, linked: Property, links: Links) -> None:
    holder = linked.field if linked.field.path == file.path else entity.symbol
    source, line = holder.targets[0].id, file.line_of_definition(holder)
    if not linked.table:
        return
    if not linked.column or linked.table not in entity.tables:
        # The entity does not declare all of that table.
        tables.link_foreign_key(links, source, linked.table, linked.column, line)
        return
    tables.link_declaration(links, source, linked.table, linked.column, line)
    related = entity_of(file.lookup, linked.related)
    for key in [one for one in related.properties if one.is_id and one.column] if related else ():
        tables.link_foreign_key(links, source, key.table, key.column, line)
