"""Finds the producers whose columns a range changed, and the uses at HEAD that this breaks."""

from collections.abc import Iterator
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from graphify.languages.python.data.records import Function
from graphify.model import ids
from graphify.registry.loading import room_to_recurse
from graphify.review.change import Change
from graphify.review.data import migrations
from graphify.review.data.column_types import type_change
from graphify.review.data.columns import ANY_OTHER, Answer, Columns, Context, Opened, Producer, ProducerKind
from graphify.review.data.sources import Callee, Sources
from graphify.toolkit.sql.records import Statement, Use

_MAX_ARGUMENT_DEPTH = 4
_FRAME_LIBRARIES = ("ext:python:pandas", "ext:python:polars")

Outcome = Literal["removed", "retyped", "widened", "unknown"]


class Breach(NamedTuple):
    """A use at HEAD of what a producer changed. With no column, it is about the whole producer."""

    outcome: Outcome
    kind: ProducerKind
    producer: str
    column: str
    file: str
    line: int
    types: tuple[str, str] = ("", "")
    # The code copes without the column.
    optional: bool = False


class Difference(NamedTuple):
    """A column that a producer gained, lost or retyped."""

    change: Literal["added", "removed", "retyped"]
    kind: ProducerKind
    producer: str
    column: str
    file: str
    line: int
    types: tuple[str, str]
    # The producer itself was added or removed.
    whole: bool = False


class Compared(NamedTuple):
    differences: list[Difference]
    breaches: list[Breach]


# Three gates ask about one change.
_COMPARED: WeakKeyDictionary[Change, Compared] = WeakKeyDictionary()


def compared(change: Change) -> Compared:
    if change not in _COMPARED:
        with room_to_recurse(change.settings.limits):
            _COMPARED[change] = _Comparison(change).run()
    return _COMPARED[change]


class _Comparison:
    def __init__(self, change: Change) -> None:
        dialect = change.settings.limits.sql_dialect
        self._change = change
        self._roles = migrations.Roles(change.settings.extensions)
        self._base = Columns(Sources(change.base, dialect, self._roles), change.earlier)
        self._head = Columns(Sources(change.head, dialect, self._roles), change.later)
        self._differences: list[Difference] = []
        self._breaches: list[Breach] = []

    def run(self) -> Compared:
        change, head = self._change, self._head.sources
        pending = set(change.head.index.referring(list(self._changed_sql())))
        if any(change.head.index.ids_starting(start) for start in _FRAME_LIBRARIES):
            pending |= change.changed
        elif tables := change.head.index.ids_starting("table:"):
            pending |= change.changed.intersection(change.head.index.referring(tables))
        seen: set[str] = set()
        while pending := {path for path in pending - seen if head.is_file(path)}:
            seen |= pending
            changed = [id for path in sorted(pending) for id in self._examine(path)]
            pending = set(change.head.index.referring(changed))
        return Compared(self._differences, list(dict.fromkeys(self._breaches)))

    def _changed_sql(self) -> Iterator[str]:
        """The ids of the tables, views and query files that differ."""
        base, head = self._base.sources, self._head.sources
        schema_files = base.schema_files | head.schema_files
        if not any(self._roles.is_sql(path) or path in schema_files for path in self._change.changed):
            return
        for name in sorted(base.schema.relations.keys() | head.schema.relations.keys()):
            for relation in (head.schema.relations.get(name) or base.schema.relations[name]).values():
                if self._differ(self._base.table(name, relation.file), self._head.table(name, relation.file)):
                    yield ids.table(name).id
        for dataset in sorted(base.schema.datasets - head.schema.datasets):
            yield from self._change.head.index.ids_starting(ids.table(f"{dataset}.").id)
        for path in sorted({*base.sql_files, *head.sql_files}):
            before, after = self._base.file(self._change.earlier_path(path)), self._head.file(path)
            # The columns of a model are listed as those of its view.
            is_listed = not (head.model(path) or base.model(path)) and bool(before.shape and after.shape)
            if self._differ(before, after, is_listed):
                yield ids.file_id(path)

    def _differ(self, before: Opened, after: Opened, is_listed: bool = True) -> bool:
        base, head = self._base, self._head
        names = base.names(before.shape, before.context) | head.names(after.shape, after.context)
        differs = False
        for name in (ANY_OTHER, *sorted(names)):
            old, new = base.answer(before, name), head.answer(after, name)
            differs |= old[:2] != new[:2]
            if is_listed and name != ANY_OTHER and (how := _difference(old, new)):
                self._note(how, before, after, name, (old.type, new.type))
        return differs

    def _note(
        self,
        how: Literal["added", "removed", "retyped"],
        before: Opened,
        after: Opened,
        name: str,
        types: tuple[str, str],
    ) -> None:
        opened = before if how == "removed" else after
        listed = opened.shape.listed(name) if opened.shape else None
        place = (opened.context.path, listed.line if listed else 1)
        if opened.id.startswith("table:") and (
            step := self._head.sources.schema.last.get((opened.id[6:], name))
        ):
            place = (step.file, step.alteration.line)
        if kind := opened.kind or after.kind or before.kind:
            whole = before.shape is None or after.shape is None
            self._differences.append(
                Difference(
                    how, kind, after.id or before.id, name, ids.source_file(place[0]), place[1], types, whole
                )
            )

    def _examine(self, path: str) -> Iterator[str]:
        """Judges the file's uses, and gives the ids of its functions whose results may differ."""
        base, head = self._base, self._head
        context = head.context(path)
        for statement in head.sources.statements(path):
            for use in statement.uses:
                if not self._is_history(path, statement, use):
                    self._judge(use, context)
        for function in head.sources.flow(path).functions:
            self._judge_function(function, context)
            if function.returns is not None:
                after = head.result(Callee(path, function), context)
                earlier = base.sources.function(self._change.earlier(after.id))
                before = base.result(earlier, base.context(earlier.path)) if earlier else None
                before = before or base.result(Callee(path, function), context)
                if self._differ(before, after) or (after.kind == "frame" and self._was_edited(after.id)):
                    yield after.id

    def _judge_function(self, function: Function, context: Context) -> None:
        if not self._roles.is_migration(context.path):
            for use in function.uses:
                self._judge(use, context)
        calls = context.home.flow(context.path).calls
        for number in function.calls if context.depth < _MAX_ARGUMENT_DEPTH else ():
            given = [Opened(shape, context) for shape in calls[number].arguments.values()]
            is_handed_on = any(self._differ(each, each, False) for each in given)
            if is_handed_on and (called := self._head.called(number, context)):
                self._judge_function(called[0].function, called[1])

    def _is_history(self, path: str, statement: Statement, use: Use) -> bool:
        """Whether the use is over by the time that the schema changes under it."""
        schema = self._head.sources.schema
        if statement.undoes or self._roles.undoes(path, statement.holder):
            return True
        keys = [(origin.name, column) for origin in use.origins for column in (use.column, "")]
        here = (migrations.order(path), statement.line)
        later = [
            step.alteration
            for step in filter(None, map(schema.last.get, keys))
            if (step.file == path or self._roles.is_migration(path))
            and (migrations.order(step.file), step.alteration.line) >= here
        ]
        views = [each for each in statement.alterations if each.action == "create_view"]
        if not views:
            return bool(later)
        view = schema.find(views[0].table, path)
        if not view or not view.shape or (view.file, view.line) != (path, views[0].line):
            return True
        # The database rewrites a view when what it reads is renamed.
        return any(each.action.startswith("rename") for each in later)

    def _judge(self, use: Use, context: Context) -> None:
        place = (ids.source_file(context.path), use.line)
        if not use.column:
            self._judge_whole(use, context, place)
            return
        old, new = (side.ask(use.origins, use.column, context) for side in (self._base, self._head))
        outcome = _outcome(old, new, use)
        now = {each.id: each for each in new.trail}
        blamed: dict[ProducerKind, Breach] = {}
        for then in old.trail:
            producer = now.get(then.id) or now.get(self._change.later(then.id))
            kind = then.kind or (producer.kind if producer else None)
            if kind and producer and outcome and self._is_cause(outcome, old, then, producer):
                types = (then.type, producer.type)
                optional = use.certainty == "optional"
                blamed[kind] = Breach(outcome, kind, producer.id, then.column, *place, types, optional)
        if old.state == new.state == "unknown":
            # Nothing was lost that could be seen, so it is said once, where the producer was edited.
            self._breaches += [self._at_producer(each) for each in blamed.values()]
        else:
            self._breaches += blamed.values()

    def _at_producer(self, breach: Breach) -> Breach:
        node = self._change.head.owned(breach.producer)
        assert node
        return Breach("unknown", "frame", node.id, "", node.source_file, node.line)

    def _is_cause(self, outcome: Outcome, old: Answer, then: Producer, now: Producer) -> bool:
        if outcome in ("retyped", "widened"):
            return type_change(then.type, now.type) != "none"
        if outcome == "unknown" and old.state == "unknown":
            return then.kind == "frame" and self._was_edited(now.id)
        return True

    def _judge_whole(self, use: Use, context: Context, place: tuple[str, int]) -> None:
        origin = use.origins[0]
        before, after = (side.open(origin, context) for side in (self._base, self._head))
        if after.shape is not None or before.kind is None:
            return
        then, now = self._base.sources.schema, self._head.sources.schema
        is_dropped = origin.kind == "table" and now.find(origin.name, context.path) is not None
        in_lost_dataset = origin.name.rpartition(".")[0] in then.datasets - now.datasets
        if before.shape is None and not in_lost_dataset:
            return
        # The definition may be in what could not be read, or a program may now make it in another way.
        file = before.context.path
        record = self._change.head.files.get(file)
        is_unread = record is not None and (record.status != "parsed" or not self._roles.is_sql(file))
        is_unsure = is_unread and not is_dropped and not in_lost_dataset
        self._breaches.append(
            Breach("unknown" if is_unsure else "removed", before.kind, before.id, "", *place)
        )

    def _was_edited(self, id: str) -> bool:
        before, after = self._change.base.owned(self._change.earlier(id)), self._change.head.owned(id)
        return bool(before and after and before.fingerprint != after.fingerprint)


def _difference(old: Answer, new: Answer) -> Literal["added", "removed", "retyped"] | None:
    if old.state == new.state == "present":
        return "retyped" if type_change(old.type, new.type) != "none" else None
    if new.state == "present":
        return "added"
    is_lost = old.state == "present" or (old.state, new.state) == ("unknown", "absent")
    return "removed" if is_lost else None


def _outcome(old: Answer, new: Answer, use: Use) -> Outcome | None:
    was_there = old.state == "present" or (old.state == "unknown" and use.certainty == "sure")
    if not was_there or new.state == "missing":
        return None
    if new.state != "present":
        return "removed" if new.state == "absent" else "unknown"
    how = type_change(old.type, new.type)
    return None if how == "none" else "widened" if how == "widened" else "retyped"
