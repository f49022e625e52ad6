"""Links the steps of query builders. Their strings name fields through aliases, as in `user.name = :name`."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from graphify.frameworks.typeorm import BUILDER_STEPS, JOINS
from graphify.frameworks.typeorm.entities import model_of
from graphify.frameworks.typeorm.subjects import BUILDERS, named_by, subject_of, typed_as
from graphify.model.code import Code, Expression, Invocation, SourceFile
from graphify.model.links import Links
from graphify.toolkit.orm.object_queries import Model, Option, Query

OPTIONS = dict.fromkeys(("where", "select", "order", "relations"), Option("reads"))
_WRITING = ("insert", "update", "delete", "softDelete", "restore")
_FIELD_IN_TEXT = re.compile(r"""(?<![\w.:'])"?(\w++)"?\."?(\w++)""")
_MAX_STEPS = 100


class Start(NamedTuple):
    """Where a builder comes from."""

    # What tells it from the other builders of the file.
    identity: tuple[str, str]
    # The call of `createQueryBuilder`, or else the value whose type says that it is one.
    source: Invocation | Expression


def start_of(code: Code, call: Invocation) -> Start | None:
    """Follows a step back through its chain, and through variables and functions."""
    seen = {(call.path, call.key)}
    while call.name != "createQueryBuilder" and len(seen) < _MAX_STEPS:
        receiver = call.receiver()
        before = [one for one in receiver.invocations() if (one.path, one.key) not in seen]
        # What a repository or a builder gives back is no builder.
        before = [
            one for one in before if not one.name.startswith(("get", "find", "exec")) or one is not before[0]
        ]
        if not before:
            return Start((call.path, call.holder), receiver) if typed_as(code, receiver, BUILDERS) else None
        call = next((one for one in before if one.name in BUILDER_STEPS), before[0])
        seen.add((call.path, call.key))
    return Start((call.path, call.key), call) if call.name == "createQueryBuilder" else None


def link(file: SourceFile, links: Links) -> None:
    builders: dict[tuple[str, str], tuple[Start, list[Invocation]]] = {}
    for call in file.invocations(*BUILDER_STEPS, *_WRITING):
        if start := start_of(file.code, call):
            builders.setdefault(start.identity, (start, []))[1].append(call)
    order = {key: at for at, key in enumerate(file.code.call_order(file.path))} if builders else {}
    for start, steps in builders.values():
        _Builder(file, links, start).link(sorted(steps, key=lambda call: order[call.key]))


class _Builder:
    def __init__(self, file: SourceFile, links: Links, start: Start) -> None:
        self._file, self._links = file, links
        self._aliases: dict[str, Model] = {}
        self._main: Model | None = None
        if isinstance(start.source, Expression):
            self._main = typed_as(file.code, start.source, BUILDERS)
        elif subject := subject_of(file.code, start.source):
            self._main = subject.model
            self._aliases[start.source.argument(subject.start).text() or subject.model.symbol.label] = (
                self._main
            )

    def link(self, steps: Sequence[Invocation]) -> None:
        queries = [
            Query(self._file, self._links, call, partial(model_of, self._file.lookup), OPTIONS)
            for call in steps
        ]
        for call, query in zip(steps, queries, strict=True):
            if call.name in JOINS:
                self._join(call, query)
            elif call.name in ("from", "into", "update") and (
                named := named_by(self._file.code, call.argument(0))
            ):
                self._main = self._aliases[call.argument(1).text() or named.symbol.label] = named
        writing = [query for call, query in zip(steps, queries, strict=True) if call.name in _WRITING]
        if self._main:
            (writing or queries)[0].table(self._main.table, "writes" if writing else "reads")
        for call, query in zip(steps, queries, strict=True):
            self._link_fields(call, query)

    def _join(self, call: Invocation, query: Query) -> None:
        at = int("Map" in call.name)
        alias, _, name = (call.argument(at).text() or "").partition(".")
        if alias in self._aliases and name:
            joined = query.field(self._aliases[alias], name, "reads")
        elif joined := named_by(self._file.code, call.argument(at)):
            query.table(joined.table, "reads")
        if joined and (own := call.argument(at + 1).text()):
            self._aliases[own] = joined

    def _link_fields(self, call: Invocation, query: Query) -> None:
        first = call.argument(0)
        if call.name in ("set", "values", "update"):
            if self._main:
                query.fields(self._main, call.arguments()[-1] if call.count else first, Option("writes"))
            return
        if self._main and call.name.lower().endswith("where") and first.keys():
            query.fields(self._main, first, Option("reads"))
        value = call.argument(2 + ("Map" in call.name)) if call.name in JOINS else first
        for text in [*first.keys(), *[text for one in value.as_list() for text in one.texts()]]:
            for alias, name in _FIELD_IN_TEXT.findall(text):
                if model := self._aliases.get(alias):
                    # The text is SQL, so it may name the column in place of the field.
                    by_column = (label for label, one in model.fields.items() if one.column == name)
                    query.field(model, name if name in model.fields else next(by_column, name), "reads")
