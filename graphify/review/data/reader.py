"""Reads the SQL and the Python of one side of a range, as they are needed."""

from functools import cached_property
from heapq import merge
from operator import attrgetter
from typing import NamedTuple

from graphify.model import ids, paths
from graphify.model.links import CallSite
from graphify.model.records import HAS_FACTS
from graphify.registry.frameworks import data_flow_reader
from graphify.review.data.migrations import FileRoles
from graphify.review.data.orm import read_records, running_order
from graphify.review.data.schema import Schema
from graphify.review.side import Side
from graphify.toolkit.orm.tables import alteration_of
from graphify.toolkit.sql.flow import Call, Flow, Function
from graphify.toolkit.sql.link import decode_statements, model_name
from graphify.toolkit.sql.records import DEFINES_SCHEMA, Alteration, Statement, result_of


class PythonFunction(NamedTuple):
    path: str
    function: Function

    @property
    def id(self) -> str:
        return ids.symbol_id(self.path, self.function.name)


class DataReader:
    def __init__(self, side: Side, dialect: str, roles: FileRoles) -> None:
        self.orm = read_records(side)
        self.roles = roles.with_migrations(running_order(self.orm.migrations))
        self.side = side
        self._dialect = dialect
        self._statements: dict[str, list[Statement]] = {}
        self._flows: dict[str, Flow] = {}
        self._sites: dict[str, dict[tuple[int, int], CallSite]] = {}

    def is_file(self, path: str) -> bool:
        return path in self.side.files

    def named(self, name: str) -> tuple[str, ...]:
        return tuple([path for path in self.sql_files if paths.name(path) == name])

    @cached_property
    def sql_files(self) -> list[str]:
        return [path for path in self.side.files if self.roles.is_sql(path)]

    @cached_property
    def schema_files(self) -> set[str]:
        return {*self.side.store.declarers(DEFINES_SCHEMA), *self.orm.migrations}

    @cached_property
    def schema(self) -> Schema:
        return Schema(
            [(path, self.statements(path)) for path in sorted({*self.sql_files, *self.schema_files})],
            self.orm.models(),
            self.roles,
        )

    def model(self, path: str) -> str:
        return model_name(path, self.is_file)

    def statements(self, path: str) -> list[Statement]:
        """Returns the file's SQL statements. A dbt model gets one more, which creates its view."""
        if not self.roles.is_sql(path):
            written = [one for function in self.flow(path).functions for one in function.statements]
            if path not in self.orm.migrations:
                return written
            steps = [Statement(one.line, [], [alteration_of(one)]) for one in self.orm.migrations[path].steps]
            return list(merge(steps, written, key=attrgetter("line")))
        if path not in self._statements:
            facts = self.side.store.facts(path)
            statements = self._statements[path] = decode_statements(facts.body) if facts else []
            if (result := result_of(statements)) and (model := self.model(path)):
                statements.append(Statement(1, [], [Alteration("create_view", model, 1, shape=result)]))
        return self._statements[path]

    def flow(self, path: str) -> Flow:
        """Returns the data flow of a source file. The graph keeps only a part of it, so this parses again."""
        if path not in self._flows:
            self._flows[path] = Flow([], [])
            record = self.side.files.get(path)
            read = data_flow_reader(self.roles.language(path))
            if read and record and record.status in HAS_FACTS:
                self._flows[path] = read("\n".join([*self.side.lines(path), ""]).encode(), self._dialect)
        return self._flows[path]

    def function(self, id: str) -> PythonFunction | None:
        path, name = ids.path_of(id), ids.qualified_name(id)
        # The last of several definitions counts, as with typing's overloads.
        found = [each for each in self.flow(path).functions if each.name == name] if name else []
        return PythonFunction(path, found[-1]) if found else None

    def site(self, path: str, call: Call) -> CallSite | None:
        """Returns the graph's call site for a call, if that has exactly one target."""
        if path not in self._sites:
            calls = self.side.calls(path)
            self._sites[path] = {(site.line, site.column): site for site in calls if len(site.targets) == 1}
        return self._sites[path].get((call.line, call.column))
