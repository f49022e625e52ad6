"""Adds the edges of one query, from the entities and the properties that it names."""

from collections.abc import Sequence

from graphify.frameworks.jpa.entities import Entity, Property, entity_of
from graphify.model.links import Links, Relation
from graphify.model.lookup import Lookup
from graphify.toolkit.orm import tables


class Query:
    def __init__(self, lookup: Lookup, source: str, line: int, links: Links) -> None:
        self.lookup = lookup
        self._source, self._line, self._links = source, line, links

    def use_entity(self, entity: Entity, relation: Relation) -> None:
        for table in entity.tables:
            tables.link_query(self._links, self._source, relation, table, (), self._line)

    def use_id(self, entity: Entity) -> None:
        for key in entity.properties:
            if key.is_id:
                self._use_column(key, "reads")

    def use_path(self, entity: Entity, names: Sequence[str], relation: Relation = "reads") -> Entity | None:
        """Links a path of properties, such as `owner.address.city`. Returns the entity that it ends at."""
        at: Entity | None = entity
        prefix = ""
        for position, name in enumerate(names, 1):
            if at is None:
                return None
            found = at.property(prefix + name)
            self.note_property(at, prefix + name, found)
            if found is None:
                return None
            self._use_column(found, relation)
            prefix = "" if found.related else f"{found.name}."
            if found.related:
                at = entity_of(self.lookup, found.related)
                # The id of a related entity is in the column that refers to it.
                following = at.property(names[position]) if at and position < len(names) else None
                if following and following.is_id and found.column:
                    return None
                if at and following:
                    self.use_entity(at, "reads")
        return None if prefix else at

    def note_property(self, entity: Entity, name: str, found: Property | None) -> None:
        """Notes the use of a property's name, so that `review` fails when it is renamed."""
        targets = found.field.targets if found else ()
        shown = f"{entity.symbol.label}.{name}"
        self._links.use(self._source, "model field", shown, self._line, targets, inferred=True)

    def note_entity(self, name: str, found: Entity | None) -> None:
        targets = found.symbol.targets if found else ()
        self._links.use(self._source, "entity", name, self._line, targets, inferred=True)

    def _use_column(self, used: Property, relation: Relation) -> None:
        if used.table:
            columns = [used.column] * bool(used.column)
            tables.link_query(self._links, self._source, relation, used.table, columns, self._line)
