"""Works out the tables and columns of an entity. Each is a derived table, since many queries ask."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from graphify.frameworks.jpa import RELATIONSHIPS
from graphify.model.code import HOLE, Code, Symbol
from graphify.model.declarations import DeclaredType
from graphify.model.frameworks import USES
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.budget import Budget
from graphify.toolkit.jvm import LANGUAGE
from graphify.toolkit.jvm.annotations import (
    Annotation,
    Names,
    annotated,
    annotation,
    decapitalized,
    lineage,
    of_jakarta,
)
from graphify.toolkit.jvm.modules import module_of
from graphify.toolkit.orm.tables import table_name

_MAX_EMBEDDING = 4
_MAX_EMBEDDED = 200
_GETTER = re.compile(r"(?:get|is)(\w+)")
_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z][a-z\d])")
_FORMULA = Names(("org.hibernate",), ("Formula",))


def jpa(*names: str) -> Names:
    return of_jakarta("persistence", *names)


class Property(Struct, array_like=True, frozen=True):
    # That of an embedded class follows the name of its holder and a dot.
    name: str
    field: Symbol
    # Where it is stored. A collection with a table of its own has no column, and one that the other side
    # maps has neither.
    table: str = ""
    column: str = ""
    # The entity that it leads to.
    related: Symbol | None = None
    is_id: bool = False


class Entity(Struct, array_like=True, frozen=True):
    symbol: Symbol
    # Its own table comes first, and then those of its bases that it is joined to. Empty if it is not known.
    tables: tuple[str, ...]
    properties: tuple[Property, ...]

    def property(self, name: str) -> Property | None:
        return next((one for one in self.properties if one.name == name), None)


def entity_of(lookup: Lookup, of: Symbol | None) -> Entity | None:
    return lookup.derived(_entity, (of.path, of.name), "") if of and of.kind == "class" else None


def entity_named(lookup: Lookup, name: str, path: str) -> Entity | None:
    """Returns the entity that a query in the file at `path` means by a name."""
    found = lookup.code(LANGUAGE).find(name, path) if "." in name else lookup.derived(_names, (), name) or ()
    near = [one for one in found if module_of(one.path) == module_of(path)] or found
    return entity_of(lookup, near[0]) if len(near) == 1 else None


@derived_table(list[Symbol])
def _names(lookup: Lookup) -> dict[str, list[Symbol]]:
    table: dict[str, list[Symbol]] = {}
    for symbol, mark in annotated(lookup.code(LANGUAGE), jpa("Entity")):
        table.setdefault(mark.text("name") or symbol.label, []).append(symbol)
    return table


@derived_table(Entity)
def _entity(lookup: Lookup, path: str, name: str) -> dict[str, Entity]:
    code, symbol = lookup.code(LANGUAGE), Symbol("class", path, name)
    return {"": _Reader(code).entity(symbol)} if annotation(code, [symbol], jpa("Entity")) else {}


class _Field(Struct):
    """A persistent field, with the getter that may hold its annotations."""

    name: str
    symbols: list[Symbol]
    type: DeclaredType


class _Reader:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._is_spring = code.lookup.is_declared(USES + "spring")
        self._budget = Budget("jpa: classes that an entity embeds", _MAX_EMBEDDING, _MAX_EMBEDDED)

    def entity(self, symbol: Symbol) -> Entity:
        code, table, properties = self._code, self._table_of(symbol), list[Property]()
        tables = [table]
        for owner in lineage(code, symbol):
            is_entity = annotation(code, [owner], jpa("Entity"))
            if is_entity and self._strategy(symbol) == "JOINED":
                tables.append(table := self._table_of(owner))
            if is_entity or annotation(code, [owner], jpa("MappedSuperclass")):
                overrides = self._overrides([symbol])
                properties += self._properties(owner, table, "", overrides)
        return Entity(symbol, tuple(dict.fromkeys(filter(None, tables))), tuple(properties))

    # Tables.

    def _physical(self, name: str) -> str:
        """Returns the name in the database, or "" if it is unknown. Spring Boot parts words by `_`."""
        name = "" if HOLE in name else name.strip('`"[]')
        return (_WORD_START.sub("_", name) if self._is_spring else name).lower()

    def _entities(self, of: Symbol) -> list[Symbol]:
        """Returns an entity and those that it derives from, the root last."""
        return [one for one in lineage(self._code, of) if annotation(self._code, [one], jpa("Entity"))]

    def _strategy(self, of: Symbol) -> str:
        mark = annotation(self._code, lineage(self._code, of), jpa("Inheritance"))
        return next((one.label for one in mark.symbols("strategy")), "") if mark else ""

    def _table_of(self, of: Symbol) -> str:
        is_shared = self._strategy(of) not in ("JOINED", "TABLE_PER_CLASS")
        for owner in self._entities(of)[-1:] if is_shared else self._entities(of)[:1]:
            mark = annotation(self._code, [owner], jpa("Table"))
            return self._table(mark, self._entity_name(owner))
        return ""

    def _entity_name(self, of: Symbol) -> str:
        mark = annotation(self._code, [of], jpa("Entity"))
        return (mark.text("name") if mark else "") or of.label

    def _table(self, mark: Annotation | None, default: str) -> str:
        name = self._physical((mark.text("name") if mark else "") or default)
        return name and table_name(name, self._physical(mark.text("schema")) if mark else "")

    # Columns.

    def _fields(self, owner: Symbol) -> Iterator[_Field]:
        code, known = self._code, self._code.declarations
        members = known.members(owner)
        getters = {
            decapitalized(found[1]): one
            for one in members
            if one.kind == "function"
            and (found := _GETTER.fullmatch(one.label))
            and not known.parameters(one)
        }
        by_getters = any(annotation(code, [one], jpa("Id", "EmbeddedId")) for one in getters.values())
        for field in members:
            if field.kind == "variable" and {"static", "transient"}.isdisjoint(known.modifiers(field)):
                symbols = [field, *filter(None, [getters.get(field.label)])]
                if (symbols[1:] or not by_getters) and not annotation(code, symbols, jpa("Transient")):
                    yield _Field(field.label, symbols, known.type_of(field))

    def _overrides(self, among: list[Symbol]) -> dict[str, str]:
        """Returns the columns that `@AttributeOverride` gives to inherited or embedded fields."""
        written = [call for one in among for call in self._code.declarations.annotations(one)]
        marks = [Annotation((call,)) for call in written if call.name.startswith("AttributeOverride")]
        marks += [inner for mark in marks for inner in mark.nested("value")]
        return {one.text("name"): column.text("name") for one in marks for column in one.nested("column")}

    def _properties(
        self, owner: Symbol, table: str, prefix: str, overrides: Mapping[str, str]
    ) -> Iterator[Property]:
        code = self._code
        for field in self._fields(owner):
            name, symbol, held = prefix + field.name, field.symbols[0], field.type.project_class
            is_id = annotation(code, field.symbols, jpa("Id", "EmbeddedId")) is not None
            if relationship := annotation(code, field.symbols, jpa(*RELATIONSHIPS)):
                yield self._relationship(name, field, relationship, owner, table)
            elif annotation(code, field.symbols, jpa("ElementCollection")):
                mark = annotation(code, field.symbols, jpa("CollectionTable"))
                yield Property(name, symbol, self._table(mark, f"{self._entity_name(owner)}_{field.name}"))
            elif held and annotation(code, [held], jpa("Embeddable")):
                yield Property(name, symbol, is_id=is_id)
                own = {f"{name}.{key}": column for key, column in self._overrides(field.symbols).items()}
                if self._budget.enter():
                    yield from self._properties(held, table, f"{name}.", {**own, **overrides})
                    self._budget.leave()
            elif annotation(code, field.symbols, _FORMULA, jpa("Embedded", "EmbeddedId")):
                yield Property(name, symbol)
            else:
                mark = annotation(code, field.symbols, jpa("Column"))
                column = self._physical(
                    overrides.get(name) or (mark.text("name") if mark else "") or field.name
                )
                home = self._physical(mark.text("table")) if mark else ""
                yield Property(name, symbol, (home or table) if column else "", column, is_id=is_id)

    def _relationship(
        self, name: str, field: _Field, mark: Annotation, owner: Symbol, table: str
    ) -> Property:
        code, symbol, is_many = self._code, field.symbols[0], mark.name.endswith("Many")
        held = field.type.arguments[-1] if is_many and field.type.arguments else field.type
        related = next(
            (one for one in mark.symbols("targetEntity") if one.kind == "class"), held.project_class
        )
        other = self._table_of(related) if related else ""
        joining = annotation(code, field.symbols, jpa("JoinTable"))
        column = annotation(code, field.symbols, jpa("JoinColumn", "JoinColumns"))
        given = column.text("name") if column else ""
        is_shared_key = annotation(code, field.symbols, jpa("MapsId", "PrimaryKeyJoinColumn"))
        if mark.text("mappedBy") or is_shared_key or (column and not given and is_many):
            return Property(name, symbol, related=related)
        if joining or (is_many and not column):
            # Spring Boot names it after the field, and JPA after the other table.
            default = f"{table}_{field.name if self._is_spring else other}" if table and other else ""
            return Property(name, symbol, self._table(joining, default), related=related)
        key = self._key_of(related) if related and not (column and column.name == "JoinColumns") else ""
        stored = self._physical(given or (key and f"{field.name}_{key}"))
        return Property(name, symbol, (other if is_many else table) if stored else "", stored, related)

    def _key_of(self, of: Symbol) -> str:
        """Returns the column of an entity's id, or "" if it has no single one."""
        code = self._code
        fields = [field for owner in lineage(code, of) for field in self._fields(owner)]
        keys = [field for field in fields if annotation(code, field.symbols, jpa("Id"))]
        if len(keys) != 1:
            return ""
        mark = annotation(code, keys[0].symbols, jpa("Column"))
        return self._overrides([of]).get(keys[0].name) or (mark.text("name") if mark else "") or keys[0].name
