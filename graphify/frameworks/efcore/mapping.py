"""The table of each entity and the column of each of its properties, by EF Core's conventions."""

from collections.abc import Iterator

from msgspec import Struct

from graphify.frameworks.efcore.configuration import ANNOTATIONS, Configuration, Entity
from graphify.languages.dotnet.csharp.records import LANGUAGE
from graphify.model.code import HOLE, Code, Symbol
from graphify.model.declarations import DeclaredType
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.orm.tables import table_name
from graphify.toolkit.spelling import snake_case

_SCALARS = (
    *("Boolean", "Byte", "Char", "DateOnly", "DateTime", "DateTimeOffset", "Decimal", "Double", "Guid"),
    *("Int16", "Int32", "Int64", "SByte", "Single", "String", "TimeOnly", "TimeSpan", "UInt16", "UInt32"),
    *("UInt64", "Uri"),
)


class Mapped(Struct, frozen=True, array_like=True):
    """An entity with its table, or a property with its column."""

    # The definition that stands for it in its file. For a property from another file, that is the entity.
    name: str
    table: str
    column: str = ""


def table_of(lookup: Lookup, entity: Symbol) -> str:
    """Returns the table of a class. It is empty if the class is no entity, or the name cannot be read."""
    return next((one.table for one in lookup.derived(_mapped, (), entity.targets[0].id) or ()), "")


def column_of(lookup: Lookup, entity: Symbol, name: str) -> Mapped | None:
    return next(iter(lookup.derived(_mapped, (), f"{entity.targets[0].id} {name}") or ()), None)


def declared_in(lookup: Lookup, path: str) -> list[Mapped]:
    return lookup.derived(_mapped, (), path) or []


@derived_table(list[Mapped])
def _mapped(lookup: Lookup) -> dict[str, list[Mapped]]:
    """Lists what is mapped by its file, by an entity's id, and by that id, a space and a property."""
    code = lookup.code(LANGUAGE)
    model = _Model(code)
    table: dict[str, list[Mapped]] = {}
    for of in model.entities:
        if name := model.table(of):
            id = of.targets[0].id
            table[id] = [Mapped(of.name, name)]
            table.setdefault(of.path, []).append(Mapped(of.name, name))
            for member, home, column in model.columns(of):
                is_own = member.name.startswith(f"{of.name}.")
                mapped = Mapped(member.name if is_own else of.name, home, column)
                table[f"{id} {member.label}"] = [mapped]
                table.setdefault(member.path if is_own else of.path, []).append(mapped)
    return table


class _Model:
    def __init__(self, code: Code) -> None:
        self._known = code.declarations
        self._configuration = Configuration(code)
        self.entities = self._configuration.entities

    def _lineage(self, of: Symbol) -> list[Symbol]:
        classes = [one.project_class for one in self._known.bases(of) if one.project_class]
        return [of, *[one for one in classes if one != of and "interface" not in self._known.modifiers(one)]]

    def _hierarchy(self, of: Symbol) -> list[tuple[Symbol, Entity]]:
        """Returns an entity and the entities that it derives from."""
        return [(one, self.entities[one]) for one in self._lineage(of) if one in self.entities]

    def table(self, of: Symbol) -> str:
        """Returns an entity's table. A subclass shares its base's, unless it is given one."""
        hierarchy = self._hierarchy(of)
        root = hierarchy[-1][1]
        if root.repeats_columns and "abstract" in self._known.modifiers(of):
            return ""
        named = [one for one in hierarchy if one[1].table or root.splits_subclasses]
        owner, entity = named[0] if named else hierarchy[-1]
        name = entity.table or self._by_convention(owner, entity.set_name or owner.label)
        schema = entity.schema or self._configuration.schema_of(entity) or self._configuration.schema_of(root)
        return "" if HOLE in name + schema else table_name(name, schema)

    def _by_convention(self, of: Symbol, name: str) -> str:
        return snake_case(name) if self._configuration.uses_snake_case(of) else name

    def columns(self, of: Symbol) -> Iterator[tuple[Symbol, str, str]]:
        """Yields each mapped property, with its table and its column."""
        hierarchy, home, seen = self._hierarchy(of), of, set[str]()
        configured = {name: column for _, one in reversed(hierarchy) for name, column in one.columns.items()}
        for owner in self._lineage(of):
            if owner in self.entities and not hierarchy[-1][1].repeats_columns:
                home = owner
            table = self.table(home)
            for member in self._known.members(owner) if table else ():
                if member.kind == "variable" and member.label not in seen:
                    seen.add(member.label)
                    column = configured.get(member.label)
                    column = self._default_column(of, member) if column is None else column
                    if column and HOLE not in column:
                        yield member, table, column

    def _default_column(self, of: Symbol, member: Symbol) -> str:
        attributes = {one.name: one for one in self._known.annotations(member) if one.is_of(ANNOTATIONS)}
        modifiers = self._known.modifiers(member)
        is_stored = "settable" in modifiers and "public" in modifiers and "static" not in modifiers
        if "NotMapped" in attributes or not (
            "Column" in attributes or (is_stored and self._is_scalar(self._known.type_of(member)))
        ):
            return ""
        given = attributes["Column"].argument(0, "name").text() if "Column" in attributes else None
        return given or self._by_convention(of, member.label)

    def _is_scalar(self, type: DeclaredType) -> bool:
        """Tells whether a type fits one column. A type variable is taken for that of a key."""
        if type.is_of("System", "Nullable") or (type.symbols and type.symbols[0].name == "[]"):
            type = type.argument(0)
        own = type.project_class
        if own:
            return "enum" in self._known.modifiers(own)
        return bool(type.variable) or type.is_of("System", *_SCALARS)
