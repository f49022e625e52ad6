"""What a project says of its entities, in contexts, in attributes and through the model builder."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from graphify.frameworks.efcore import PACKAGE
from graphify.languages.dotnet.csharp.projects import provider_for
from graphify.model.code import HOLE, Code, Expression, Invocation, Symbol
from graphify.toolkit.typed import chains
from graphify.toolkit.web.clients import is_test_code
from graphify.toolkit.web.routers import texts_given

ANNOTATIONS = "System.ComponentModel.DataAnnotations.Schema"
_IDENTITY = "Microsoft.AspNetCore.Identity.EntityFrameworkCore"
CONTEXTS = (f"{PACKAGE}.DbContext", f"{_IDENTITY}.IdentityDbContext", f"{_IDENTITY}.IdentityUserContext")
# After these, a builder is that of another type than the entity.
_LEAVING = ("ComplexProperty", "OwnsMany", "OwnsOne", "UsingEntity")


@dataclass
class Entity:
    """What is said of one class. An empty name is not given, and one that cannot be read has a `HOLE`."""

    table: str = ""
    schema: str = ""
    # The name of its `DbSet`.
    set_name: str = ""
    # The classes that list or configure it, with its contexts first.
    declarers: list[Symbol] = field(default_factory=list)
    # Whether each of its subclasses has a table of its own, and whether that repeats the base's columns.
    splits_subclasses: bool = False
    repeats_columns: bool = False
    # By property. One that is ignored has an empty name.
    columns: dict[str, str] = field(default_factory=dict)


def _text(call: Invocation, position: int | None, keyword: str) -> str:
    """Returns a string argument. It is empty if there is none, or if a lambda stands in its place."""
    is_function = any(one.kind == "inline" for one in call.argument(position, keyword).symbols())
    texts = [] if is_function else texts_given(call, position, keyword)
    return texts[0] if len(texts) == 1 else HOLE * bool(texts)


class Configuration:
    def __init__(self, code: Code) -> None:
        self._code, known = code, code.declarations
        self.entities: dict[Symbol, Entity] = {}
        self._contexts = [one for name in CONTEXTS for one in known.subclasses(Symbol("outside", "", name))]
        self._schemas = {
            known.main_part(owner): _text(call, 0, "schema")
            for call in chains.library_calls(code, "HasDefaultSchema")
            if (owner := call.enclosing_class())
        }
        self._read_contexts()
        self._read_attributes()
        self._read_builders()

    def schema_of(self, entity: Entity) -> str:
        """Returns the default schema of an entity's context.

        With no `DbSet`, that is the one which the contexts of its configuration's project agree on.
        """
        known, lookup = self._code.declarations, self._code.lookup
        contexts = [one for one in entity.declarers if one in self._contexts] or [
            one
            for declarer in entity.declarers
            for one in self._contexts
            if provider_for(lookup, one.path, declarer.path) == provider_for(lookup, one.path, one.path)
        ]
        schemas = set()
        for context in contexts:
            lineage = [context, *[one.project_class for one in known.bases(context)]]
            schemas.add(next((self._schemas[one] for one in lineage if one and one in self._schemas), ""))
        return schemas.pop() if len(schemas) == 1 else ""

    def uses_snake_case(self, of: Symbol) -> bool:
        calls = self._code.invocations("UseSnakeCaseNamingConvention")
        return any(provider_for(self._code.lookup, call.path, of.path) is not None for call in calls)

    def _entity(self, of: Symbol, declarer: Symbol | None = None) -> Entity:
        entity = self.entities.setdefault(of, Entity())
        entity.declarers += [self._code.declarations.main_part(declarer)] if declarer else []
        return entity

    def _read_contexts(self) -> None:
        known = self._code.declarations
        # A test's context names a table only if no other does.
        for context in sorted(self._contexts, key=lambda one: is_test_code(one.path)):
            for member in [one for one in known.members(context) if one.kind == "variable"]:
                type = known.type_of(member)
                held = type.argument(0)
                if type.is_of(PACKAGE, "DbSet") and held.project_class and not held.variable:
                    entity = self._entity(held.project_class, context)
                    entity.set_name = entity.set_name or member.label
        for configuration in known.subclasses(Symbol("outside", "", f"{PACKAGE}.IEntityTypeConfiguration")):
            for base in known.seen_as(configuration, PACKAGE, "IEntityTypeConfiguration"):
                if (of := base.argument(0).project_class) and not base.argument(0).variable:
                    self._entity(of, configuration)

    def _read_attributes(self) -> None:
        for call in self._code.invocations("@Table"):
            if call.is_of(ANNOTATIONS) and (of := call.enclosing_class()):
                entity = self._entity(self._code.declarations.main_part(of))
                entity.table, entity.schema = _text(call, 0, "name"), _text(call, None, "Schema")

    def _read_builders(self) -> None:
        code = self._code
        for call in chains.library_calls(code, "Entity"):
            for of in self._given(call):
                self._entity(of, call.enclosing_class())
        for call, entity in self._calls("ToView", "ToTable"):
            if table := _text(call, 0, "name"):
                entity.table, entity.schema = table, _text(call, 1, "schema")
        for call, entity in self._calls("UseTptMappingStrategy", "UseTpcMappingStrategy"):
            entity.splits_subclasses, entity.repeats_columns = True, "Tpc" in call.name
        for call, entity in self._calls("Ignore"):
            entity.columns |= dict.fromkeys(self._picked(call.argument(0)), "")
        for call, entity in self._calls("HasColumnName"):
            for picking in chains.calls_behind(code, call.receiver(), ("Property",)):
                entity.columns |= dict.fromkeys(self._picked(picking.argument(0)), _text(call, 0, "name"))

    def _calls(self, *names: str) -> Iterator[tuple[Invocation, Entity]]:
        """Yields the calls of these names, each with the entity whose builder it is made on."""
        code = self._code
        for call in chains.library_calls(code, *names):
            ends = ("Entity", *_LEAVING)
            links = list(chains.links_behind(code, call.receiver(), ends, ends))
            calls = [one for _, found in links for one in found]
            if any(one.name in _LEAVING for one in calls):
                continue
            types = [one for value, _ in links for one in code.declarations.types(value)]
            built = [one.argument(0) for one in types if one.is_of(PACKAGE, "EntityTypeBuilder")]
            owner = call.enclosing_class()
            for variable in [one.variable for one in built if one.variable]:
                built += code.declarations.given_for(owner, variable) if owner else []
            classes = [one.project_class for one in built if not one.variable]
            for of in dict.fromkeys([*classes, *[of for one in calls for of in self._given(one)]]):
                if of:
                    yield call, self._entity(of)

    def _given(self, call: Invocation) -> list[Symbol]:
        types = chains.types_given(self._code, call)
        return [one.project_class for one in types if one.project_class and not one.variable]

    def _picked(self, value: Expression) -> list[str]:
        """Returns `Total`, for `"Total"` and for `o => o.Total`."""
        results = [self._code.result_of(one) for one in value.symbols() if one.kind == "inline"]
        selected = [name for one in results for owner, name in one.selections() if not owner.selections()]
        return [*value.texts(), *selected]
