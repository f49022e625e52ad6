"""Finds the producers whose columns a range changed, and the uses at HEAD that this breaks."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from graphify.model import ids
from graphify.registry.frameworks import all_frameworks
from graphify.registry.loading import room_to_recurse
from graphify.review.change import Change
from graphify.review.data import migrations
from graphify.review.data.column_types import type_change
from graphify.review.data.columns import ANY_OTHER, ColumnResolver, Context, Resolved
from graphify.review.data.reader import DataReader, PythonFunction
from graphify.review.data.records import BrokenUse, ChangeKind, ColumnChange, Damage, Presence, Producer
from graphify.toolkit.sql.flow import Function
from graphify.toolkit.sql.records import Origin, Statement, Use

_MAX_ARGUMENT_DEPTH = 4


class DataChanges(NamedTuple):
    columns: list[ColumnChange]
    broken_uses: list[BrokenUse]


# Three gates ask about the same change, so its result is kept.
@lru_cache(maxsize=1)
def compare_data(change: Change) -> DataChanges:
    with room_to_recurse(change.settings.limits):
        return _Comparison(change).run()


class _Comparison:
    """Checks the files that use changed SQL, then the callers of functions whose results changed."""

    def __init__(self, change: Change) -> None:
        dialect = change.settings.limits.sql_dialect
        self._change = change
        roles = migrations.FileRoles(change.settings.extensions)
        self._base = ColumnResolver(DataReader(change.base, dialect, roles), change.earlier)
        self._head = ColumnResolver(DataReader(change.head, dialect, roles), change.later)
        self._roles = self._head.reader.roles
        self._columns: list[ColumnChange] = []
        self._broken_uses: list[BrokenUse] = []

    def run(self) -> DataChanges:
        change, head = self._change, self._head.reader
        pending = set(change.head.index.referring(list(self._changed_sql())))
        libraries = [start for framework in all_frameworks() for start in framework.frame_libraries]
        if any(map(change.head.index.ids_starting, libraries)):
            pending |= change.changed
        elif tables := change.head.index.ids_starting("table:"):
            pending |= change.changed.intersection(change.head.index.referring(tables))
        seen: set[str] = set()
        while pending := {path for path in pending - seen if head.is_file(path)}:
            seen |= pending
            changed = [id for path in sorted(pending) for id in self._check_file(path)]
            pending = set(change.head.index.referring(changed))
        return DataChanges(self._columns, list(dict.fromkeys(self._broken_uses)))

    def _changed_sql(self) -> Iterator[str]:
        """Yields the ids of the tables, views and query files that differ."""
        base, head = self._base.reader, self._head.reader
        schema_files = base.schema_files | head.schema_files
        is_edited = any(self._roles.is_sql(path) or path in schema_files for path in self._change.changed)
        if not is_edited and list(base.orm.models()) == list(head.orm.models()):
            return
        for name in sorted(base.schema.tables.keys() | head.schema.tables.keys()):
            for table in (head.schema.tables.get(name) or base.schema.tables[name]).values():
                if self._differ(self._base.table(name, table.file), self._head.table(name, table.file)):
                    yield ids.table(name).id
        for dataset in sorted(base.schema.datasets - head.schema.datasets):
            yield from self._change.head.index.ids_starting(ids.table(f"{dataset}.").id)
        for path in sorted({*base.sql_files, *head.sql_files}):
            before, after = self._base.file(self._change.earlier_path(path)), self._head.file(path)
            # The columns of a model are listed as those of its view.
            is_listed = not (head.model(path) or base.model(path)) and bool(before.shape and after.shape)
            if self._differ(before, after, is_listed):
                yield ids.file_id(path)

    def _differ(self, before: Resolved, after: Resolved, is_listed: bool = True) -> bool:
        """Tells whether a producer's columns differ and, if `is_listed`, records each changed column."""
        base, head = self._base, self._head
        names = base.names(before.shape, before.context) | head.names(after.shape, after.context)
        differs = False
        for name in (ANY_OTHER, *sorted(names)):
            old, new = base.answer(before, name), head.answer(after, name)
            differs |= (old.state, old.type) != (new.state, new.type)
            if is_listed and name != ANY_OTHER and (how := _difference(old, new)):
                self._record(how, before, after, name, old.type, new.type)
        return differs

    def _record(
        self, how: ChangeKind, before: Resolved, after: Resolved, name: str, old: str, new: str
    ) -> None:
        """Records a changed column, whose type was `old` and is `new`, at the line that changed it."""
        side = before if how == "removed" else after
        listed = side.shape.listed(name) if side.shape else None
        path, line = side.context.path, listed.line if listed else 1
        prefix, _, table = side.id.partition(":")
        if prefix == "table" and (step := self._head.reader.schema.last.get((table, name))):
            path, line = step.file, step.alteration.line
        if kind := side.kind or after.kind or before.kind:
            id, file = after.id or before.id, ids.source_file(path)
            whole = before.shape is None or after.shape is None
            self._columns.append(ColumnChange(how, kind, id, name, file, line, old, new, whole))

    def _check_file(self, path: str) -> Iterator[str]:
        """Judges the file's uses of columns, and yields the ids of its functions whose results may differ."""
        base, head = self._base, self._head
        context = head.context(path)
        for statement in head.reader.statements(path):
            for use in statement.uses:
                if not self._is_superseded(path, statement, use):
                    self._judge(use, context)
        for mapped in head.reader.orm.uses.get(path, ()):
            self._judge(
                Use((Origin("table", mapped.table),), mapped.column, mapped.line), context, minds_type=False
            )
        for function in head.reader.flow(path).functions:
            self._judge_function(function, context)
            if function.returns is not None:
                after = head.result(PythonFunction(path, function), context)
                earlier = base.reader.function(self._change.earlier(after.id))
                before = base.result(earlier, base.context(earlier.path)) if earlier else None
                before = before or base.result(PythonFunction(path, function), context)
                if self._differ(before, after) or (after.kind == "frame" and self._was_edited(after.id)):
                    yield after.id

    def _judge_function(self, function: Function, context: Context) -> None:
        if not self._roles.is_migration(context.path):
            for use in function.uses:
                self._judge(use, context)
        calls = context.home.flow(context.path).calls
        for number in function.calls if context.depth < _MAX_ARGUMENT_DEPTH else ():
            given = [Resolved(shape, context) for shape in calls[number].arguments.values()]
            passes_changed_columns = any(self._differ(each, each, False) for each in given)
            if passes_changed_columns and (called := self._head.called(number, context)):
                callee, inside = called
                self._judge_function(callee.function, inside)

    def _is_superseded(self, path: str, statement: Statement, use: Use) -> bool:
        """Tells whether the use runs before the schema changes under it, as a backfill before a drop does."""
        schema = self._head.reader.schema
        if statement.undoes or self._roles.undoes(path, statement.holder):
            return True
        keys = [(origin.name, column) for origin in use.origins for column in (use.column, "")]
        here = (self._roles.order(path), statement.line)
        later = [
            step.alteration
            for step in filter(None, map(schema.last.get, keys))
            if (step.file == path or self._roles.is_migration(path))
            and (self._roles.order(step.file), step.alteration.line) >= here
        ]
        views = [each for each in statement.alterations if each.action == "create_view"]
        if not views:
            return bool(later)
        view = schema.find(views[0].table, path)
        if not view or not view.shape or (view.file, view.line) != (path, views[0].line):
            return True
        # The database rewrites a view when what it reads is renamed.
        return any(each.action.startswith("rename") for each in later)

    def _judge(self, use: Use, context: Context, minds_type: bool = True) -> None:
        """Judges one use. An ORM does not mind a new type, as its model changes along with the column."""
        place = (ids.source_file(context.path), use.line)
        if not use.column:
            self._judge_whole(use, context, place)
            return
        old, new = (side.ask(use.origins, use.column, context) for side in (self._base, self._head))
        damage = _damage(old, new, use) if minds_type or new.state != "present" else None
        now = {each.id: each for each in new.trail}
        blamed: dict[str, BrokenUse] = {}
        for then in old.trail:
            producer = now.get(then.id) or now.get(self._change.later(then.id))
            kind = then.kind or (producer.kind if producer else None)
            if kind and producer and damage and self._is_cause(damage, old, then, producer):
                types = (then.type, producer.type)
                optional = use.certainty == "optional"
                blamed[kind] = BrokenUse(damage, kind, producer.id, then.column, *place, *types, optional)
        if old.state == new.state == "unknown":
            # No loss can be shown, so this is reported once, at the edited producer, and not at each use.
            self._broken_uses += [self._at_producer(each) for each in blamed.values()]
        else:
            self._broken_uses += blamed.values()

    def _at_producer(self, use: BrokenUse) -> BrokenUse:
        node = self._change.head.owned(use.producer)
        assert node
        return BrokenUse("unknown", "frame", node.id, "", node.file, node.first_line)

    def _is_cause(self, damage: Damage, old: Presence, then: Producer, now: Producer) -> bool:
        """Tells whether this producer on the column's trail is to blame for the damage."""
        if damage in ("retyped", "widened"):
            return type_change(then.type, now.type) != "none"
        if damage == "unknown" and old.state == "unknown":
            return then.kind == "frame" and self._was_edited(now.id)
        return True

    def _judge_whole(self, use: Use, context: Context, place: tuple[str, int]) -> None:
        """Judges a use of a table or query file as a whole, which breaks only if that is gone."""
        origin = use.origins[0]
        before, after = (side.resolve(origin, context) for side in (self._base, self._head))
        if after.shape is not None or before.kind is None:
            return
        then, now = self._base.reader.schema, self._head.reader.schema
        is_dropped = origin.kind == "table" and now.find(origin.name, context.path) is not None
        in_lost_dataset = origin.name.rpartition(".")[0] in then.datasets - now.datasets
        if before.shape is None and not in_lost_dataset:
            return
        # The definition may be in what could not be read, or a program may now make it in another way.
        file = before.context.path
        record = self._change.head.files.get(file)
        is_unread = record is not None and (record.status != "parsed" or not self._roles.is_sql(file))
        was_model = (table := then.find(origin.name, context.path)) is not None and table.is_model
        is_unsure = (is_unread or was_model) and not is_dropped and not in_lost_dataset
        damage: Damage = "unknown" if is_unsure else "removed"
        self._broken_uses.append(BrokenUse(damage, before.kind, before.id, "", *place))

    def _was_edited(self, id: str) -> bool:
        before, after = self._change.base.owned(self._change.earlier(id)), self._change.head.owned(id)
        return bool(before and after and before.fingerprint != after.fingerprint)


def _difference(old: Presence, new: Presence) -> ChangeKind | None:
    if old.state == new.state == "present":
        return "retyped" if type_change(old.type, new.type) != "none" else None
    if new.state == "present":
        return "added"
    is_lost = old.state == "present" or (old.state, new.state) == ("unknown", "absent")
    return "removed" if is_lost else None


def _damage(old: Presence, new: Presence, use: Use) -> Damage | None:
    """Returns how the column's change harms this use, or None if it does not."""
    was_there = old.state == "present" or (old.state == "unknown" and use.certainty == "sure")
    if not was_there or new.state == "missing":
        return None
    if new.state != "present":
        return "removed" if new.state == "absent" else "unknown"
    how = type_change(old.type, new.type)
    return None if how == "none" else "widened" if how == "widened" else "retyped"
