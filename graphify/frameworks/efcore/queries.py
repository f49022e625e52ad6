"""Links entities to their tables, and the code that uses a `DbSet` or a context to what it touches."""

from collections.abc import Iterator

from graphify.frameworks.efcore import PACKAGE
from graphify.frameworks.efcore.configuration import CONTEXTS
from graphify.frameworks.efcore.mapping import column_of, declared_in, table_of
from graphify.languages.dotnet.csharp.records import EACH, NULLABLE, PRESENT, VARIABLE
from graphify.model import ids
from graphify.model.code import SourceFile, Symbol
from graphify.model.declarations import DeclaredType
from graphify.model.links import Links
from graphify.toolkit.orm import tables
from graphify.toolkit.typed.steps import Step, TypedFile

_SAVING = [
    f"{verb}{form}" for verb in ("Add", "Remove", "Update") for form in ("", "Async", "Range", "RangeAsync")
]
_EXECUTING = [f"Execute{verb}{form}" for verb in ("Delete", "Update") for form in ("", "Async")]
# These touch no row.
_TRACKING = ("Attach", "AttachRange", "Entry", "Local", "EntityType")
# These give rows of the same entity.
_KEEPING = (
    *("AsAsyncEnumerable", "AsNoTracking", "AsNoTrackingWithIdentityResolution", "AsQueryable"),
    *("AsSingleQuery", "AsSplitQuery", "AsTracking", "Distinct", "IgnoreAutoIncludes", "IgnoreQueryFilters"),
    *("Include", "OrderBy", "OrderByDescending", "Reverse", "Skip", "TagWith", "Take", "ThenBy"),
    *("ThenByDescending", "ThenInclude", "Where"),
)
_SAME_VALUE = (VARIABLE, PRESENT, NULLABLE)
_MAX_NAVIGATIONS = 8


def link(file: SourceFile, links: Links) -> None:
    if not isinstance(file, TypedFile):
        return
    lines = {one.name: one.line for one in file.definitions}
    for mapped in declared_in(file.lookup, file.path):
        source, line = ids.symbol_id(file.path, mapped.name), lines.get(mapped.name, 1)
        tables.link_declaration(links, source, mapped.table, mapped.column, line)
    for step in filter(_starts_query, file.values_named("DbSet", "IQueryable")):
        for entity in _entities(file, step, step.type().argument(0)):
            _Query(file, step).follow(entity).link(links)
    _link_saved_changes(file, links)
    for call in file.calls(*_SAVING, "Entry", "Find", "FindAsync"):
        if not call.project_members() and _is_on_context(file, call):
            _link_context_call(file, call, links)


def _starts_query(step: Step) -> bool:
    """Tells whether a step is a `DbSet`, or a query in a parameter or in a local that is declared as one."""
    type, is_used = step.type(), any(user.line for user in _users(step)) or bool(step.line and step.users())
    if type.is_of(PACKAGE, "DbSet"):
        # With no user, a field is only being set, and `Set<T>()` only gives a property its value.
        return is_used or (step.operation == "member" and bool(step.line))
    return is_used and step.operation == "typed" and type.is_of("System.Linq", "IQueryable")


def _link_saved_changes(file: TypedFile, links: Links) -> None:
    """Links a function that calls `SaveChanges` to the columns whose properties it sets."""
    saving = {call.source for call in file.calls("SaveChanges", "SaveChangesAsync")}
    names = [name for name in file.invoked_names() if name.endswith("=")] if saving else []
    places = {(one.name[:-1], one.line) for one in file.invocations(*names) if one.source in saving}
    for member in file.members(*{name for name, _ in places}) if places else ():
        row = member.receiver()
        for entity in (
            _entities(file, member, row.type()) if row and (member.name, member.line) in places else ()
        ):
            if mapped := column_of(file.lookup, entity, member.name):
                for source in member.sources():
                    tables.link_query(links, source, "writes", mapped.table, [mapped.column], member.line)


def _entities(file: TypedFile, step: Step, type: DeclaredType) -> list[Symbol]:
    """Returns the entities that a type stands for. In a generic repository, its subclasses tell."""
    owner = step.enclosing_class()
    types = (
        [type]
        if not type.variable
        else file.code.declarations.given_for(owner, type.variable)
        if owner
        else []
    )
    return [
        one.project_class for one in types if one.project_class and table_of(file.lookup, one.project_class)
    ]


def _is_on_context(file: TypedFile, call: Step) -> bool:
    receiver, owner = call.receiver(), call.enclosing_class()
    type = receiver.type() if receiver else DeclaredType((owner,) if owner else ())
    lineage = [type, *file.code.declarations.bases(type)]
    return any(symbol.name in CONTEXTS for one in lineage for symbol in one.symbols)


def _link_context_call(file: TypedFile, call: Step, links: Links) -> None:
    """Links `context.Add(order)`, `context.Find<Order>(id)` and `context.Entry(order).State`."""
    if call.name == "Entry" and not any(one.name == "State" for one in call.users()):
        return
    is_read = call.name.startswith("Find")
    given = call.type_arguments() if is_read else [one.type() for one in call.arguments() if one]
    for type in [one.arguments[0] if one.arguments and "Range" in call.name else one for one in given]:
        for entity in _entities(file, call, type):
            for source in call.sources():
                table = table_of(file.lookup, entity)
                tables.link_query(links, source, "reads" if is_read else "writes", table, (), call.line)


def _users(step: Step) -> Iterator[Step]:
    """Yields what uses a value, also through the locals that hold it."""
    pending = [step]
    for each in pending:
        for user in each.users():
            if user.operation == "operator" and user.name in _SAME_VALUE:
                pending.append(user)
            elif user.operation == "operator" or each.is_receiver_of(user):
                yield user


def _parameters(call: Step) -> list[Step]:
    """Returns the first parameter of each lambda that a call is passed."""
    lambdas = [one for one in call.arguments() if one and one.operation == "lambda"]
    return [one for each in lambdas for one in each.users() if one.operation == "parameter" and not one.count]


class _Query:
    """The tables and columns that one use of a `DbSet` touches."""

    def __init__(self, file: TypedFile, start: Step) -> None:
        self._file, self._start = file, start
        # The columns of each table, by relation and table.
        self._touched: dict[tuple[str, str], list[str]] = {}

    def link(self, links: Links) -> None:
        # A local has no line of its own.
        at = next(one for one in (self._start, *_users(self._start)) if one.line)
        for source in at.sources():
            for (relation, table), columns in self._touched.items():
                tables.link_query(links, source, relation, table, dict.fromkeys(columns), at.line)

    def follow(self, entity: Symbol) -> "_Query":
        users = list(_users(self._start))
        if not users or any(one.name not in (*_SAVING, *_TRACKING, *_EXECUTING) for one in users):
            self._touch("reads", entity)
        if any(one.name in _SAVING for one in users):
            self._touch("writes", entity)
        # Each step comes with the entities that the `Include` before it has led to.
        pending: list[tuple[Step, list[Symbol]]] = [(one, []) for one in users]
        for step, included in pending:
            if step.name in _EXECUTING:
                self._touch("writes", entity)
                self._set_properties(step, entity)
            elif step.name == EACH:
                self._use(step, entity, "reads")
            elif step.operation == "call":
                rows = included if step.name == "ThenInclude" else [entity]
                reached = [
                    far for of in rows for one in _parameters(step) for far in self._use(one, of, "reads")
                ]
                pending += [(one, reached) for one in _users(step) if step.name in _KEEPING]
        return self

    def _touch(self, relation: str, entity: Symbol) -> None:
        self._touched.setdefault((relation, table_of(self._file.lookup, entity)), [])

    def _set_properties(self, call: Step, entity: Symbol) -> None:
        """Follows `ExecuteUpdate(all => all.SetProperty(o => o.Total, o => o.Total + 1))`."""
        pending = _parameters(call)
        for step in pending:
            for setter in [one for one in _users(step) if one.name == "SetProperty"]:
                pending.append(setter)
                for at, row in enumerate(_parameters(setter)):
                    self._use(row, entity, "reads" if at else "writes")

    def _use(self, row: Step, entity: Symbol, relation: str, room: int = _MAX_NAVIGATIONS) -> list[Symbol]:
        """Notes the properties that are used of a row, and returns the entities that they lead to."""
        reached = []
        for member in [one for one in _users(row) if one.operation == "member"] if room else ():
            if mapped := column_of(self._file.lookup, entity, member.name):
                self._touched.setdefault((relation, mapped.table), []).append(mapped.column)
            elif far := self._navigation(entity, member.name):
                self._touch("reads", far)
                calls = [one for one in _users(member) if one.operation == "call"]
                for item in [one for call in calls for one in _parameters(call)]:
                    self._use(item, far, "reads", room - 1)
                reached += self._use(member, far, "reads", room - 1) or [far]
        return reached

    def _navigation(self, entity: Symbol, name: str) -> Symbol | None:
        """Returns the entity that a property holds, alone or in a collection."""
        code = self._file.code
        for member in code.own_member(entity, name):
            type = code.declarations.type_of(member)
            far = type.project_class or type.argument(0).project_class
            if member.kind == "variable" and far and table_of(code.lookup, far):
                return far
        return None
