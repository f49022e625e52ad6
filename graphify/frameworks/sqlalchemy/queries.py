"""Links code that reads and writes models to their tables and columns, and to the fields that it names."""

from collections.abc import Iterable

from graphify.frameworks.sqlalchemy.api import label_of
from graphify.frameworks.sqlalchemy.effects import Effect, added_effects, direct_effects
from graphify.frameworks.sqlalchemy.field_names import link_field
from graphify.frameworks.sqlalchemy.fields import Field, field_of
from graphify.frameworks.sqlalchemy.models import is_model, table_of
from graphify.frameworks.sqlalchemy.relationships import backref_of, relationship_of
from graphify.frameworks.sqlalchemy.statements import QUERIES, SUBJECT, entities, held, kind_of
from graphify.languages.python.reading.code import PythonFile
from graphify.languages.python.reading.expressions import expression_of
from graphify.languages.python.records import Site
from graphify.languages.python.resolution import members
from graphify.languages.python.resolution.values import (
    Class,
    External,
    ExternalInstance,
    Function,
    Instance,
    Value,
    Variable,
)
from graphify.languages.python.terms import Attribute, Call, Term
from graphify.model.code import SourceFile, Symbol
from graphify.model.ids import SymbolIds
from graphify.model.links import Links, Relation
from graphify.toolkit.orm.tables import link_query

# What a model's class, or the columns of a `Table`, have from SQLAlchemy. None of these names a field.
_INHERITED = ("query", "metadata", "registry", "keys", "values", "items", "get", "from_orm", "parse_obj")


def link(file: SourceFile, links: Links) -> None:
    assert isinstance(file, PythonFile)
    _QueryLinker(file, links).run()


class _QueryLinker:
    def __init__(self, file: PythonFile, links: Links) -> None:
        self._frame, self._lookup, self._links = file.frame, file.lookup, links
        self._ids = SymbolIds(file.path)

    def run(self) -> None:
        body = self._frame.body
        for site in body.sites:
            if type(call := body.slots[site.slot]) is Call:
                self._call(site, call)
                if type(call.callee) is Attribute:
                    self._attributes(site.source, call.callee.owner, site.line)
        for use in body.uses:
            if use.access == "set" and type(use.term) is Attribute:
                self._assignment(use.source, use.term, use.line)
                self._attributes(use.source, use.term.owner, use.line)
            elif not use.is_optional:
                self._attributes(use.source, use.term, use.line)

    def _call(self, site: Site, call: Call) -> None:
        for callee in self._frame.values(call.callee):
            if type(callee) is External and label_of(callee.name):
                self._add_effects(site, direct_effects(self._frame, callee, call))
                if type(callee.receiver) is ExternalInstance:
                    self._named_fields(site, callee.receiver, call)
            elif type(callee) is Function and callee.receiver is not None:
                self._add_effects(site, added_effects(self._lookup, callee))
            elif type(callee) is Class and call.arguments and call.arguments.keywords:
                self._construction(site, callee, call.arguments.keywords)

    def _add_effects(self, site: Site, effects: Iterable[Effect]) -> None:
        for relation, value in effects:
            if entity := self._entity(value):
                self._add(site.source, relation, table_of(self._lookup, entity), "", site.line)

    def _named_fields(self, site: Site, statement: ExternalInstance, call: Call) -> None:
        """Links the fields in `filter_by(name=...)`, `values(name=...)` and `update({"name": ...})`."""
        is_change = site.name == ("update" if kind_of(statement) in QUERIES else "values")
        if site.name != "filter_by" and not is_change:
            return
        names = list(call.arguments.keywords) if call.arguments and site.name != "update" else []
        if is_change and call.positional:
            names += filter(str.isidentifier, expression_of(self._frame, call.positional[0]).keys())
        for entity in filter(None, map(self._entity, held(statement, SUBJECT))):
            for name in names:
                field = link_field(self._lookup, self._links, self._ids[site.source], entity, name, site.line)
                self._add_field(site.source, "writes" if is_change else "reads", field, site.line)

    def _construction(self, site: Site, of: Class, keywords: Iterable[str]) -> None:
        model = self._entity(of)
        if model is None:
            return
        has_own = members.member(self._lookup, of, "__init__")
        for name in keywords:
            # The model's own `__init__` may take any keyword, so one that names no field is not lost.
            if not has_own or field_of(self._lookup, model, name):
                link_field(self._lookup, self._links, self._ids[site.source], model, name, site.line)

    def _attributes(self, holder: str, term: Term, line: int) -> None:
        """Links the columns in a chain of attributes, as in `User.name.desc` or `users.c.name`."""
        while type(term) is Attribute:
            name, term = term.name, term.owner
            if name in _INHERITED or name.startswith(("__", "model_")):
                continue
            owners = [one for one in self._frame.values(term) if type(one) is Class]
            is_column = type(term) is Attribute and term.name in ("c", "columns")
            tables = entities(self._frame, term.owner) if is_column and type(term) is Attribute else ()
            for entity in filter(None, map(self._entity, (*owners, *tables))):
                self._expression(holder, entity, name, line)

    def _expression(self, holder: str, entity: Symbol, name: str, line: int) -> None:
        lookup = self._lookup
        field = field_of(lookup, entity, name)
        related = relationship_of(lookup, field.symbol) if field and field.symbol != entity else None
        if field and not field.column and not related:
            return
        link_field(lookup, self._links, self._ids[holder], entity, name, line)
        # In the body of a class, a column is named to declare something, and not to query it.
        if "." not in holder or holder in self._frame.body.parameters:
            self._add_field(holder, "reads", field, line)
            if related := related or (
                None if field or entity.kind != "class" else backref_of(lookup, entity, name)
            ):
                self._add(holder, "reads", table_of(lookup, related.target), "", line)

    def _assignment(self, holder: str, target: Attribute, line: int) -> None:
        """Links `user.name = ...`, which the session writes. An object in the making is in no session."""
        for owner in self._frame.values(target.owner) if not holder.endswith(".__init__") else ():
            if type(owner) is Instance and (model := self._entity(owner)):
                self._add_field(holder, "writes", field_of(self._lookup, model, target.name), line)

    def _entity(self, value: Value) -> Symbol | None:
        """Returns the model or the `Table` that a value stands for."""
        if type(value) is Variable:
            return Symbol("variable", value.path, value.name)
        of = value.of if type(value) is Instance else value
        found = Symbol("class", of.path, of.name) if type(of) is Class else None
        return found if found and is_model(self._lookup, found) else None

    def _add_field(self, holder: str, relation: Relation, field: Field | None, line: int) -> None:
        if field:
            self._add(holder, relation, field.table, field.column, line)

    def _add(self, holder: str, relation: Relation, table: str, column: str, line: int) -> None:
        if table:
            link_query(self._links, self._ids[holder], relation, table, filter(None, [column]), line)
