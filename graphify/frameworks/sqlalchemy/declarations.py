"""Links models and `Table`s to their tables and columns, and to what the strings in their fields name."""

import re

from graphify.frameworks.sqlalchemy import RELATIONSHIPS
from graphify.frameworks.sqlalchemy.api import is_call_of, option
from graphify.frameworks.sqlalchemy.class_bodies import owner_of
from graphify.frameworks.sqlalchemy.field_names import link_field, why_unsure
from graphify.frameworks.sqlalchemy.fields import field_of, foreign_keys
from graphify.frameworks.sqlalchemy.migrations import is_migration
from graphify.frameworks.sqlalchemy.models import (
    declared_columns,
    declared_table,
    is_model,
    lineage,
    model_named,
    table_calls,
    table_of,
)
from graphify.frameworks.sqlalchemy.relationships import relationship_of
from graphify.model import ids
from graphify.model.code import Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.toolkit.orm.tables import link_declaration, link_foreign_key, table_name

# These options of a relationship may be Python in a string, as in `order_by="desc(Post.date)"`.
_EVALUATED = ("order_by", "primaryjoin", "secondaryjoin", "foreign_keys", "remote_side")
_FIELD_IN_TEXT = re.compile(r"\b([A-Z]\w*)\.(\w+)")


def link(file: SourceFile, links: Links) -> None:
    decorated = [
        call.holder for call in file.invocations("mapped", "mapped_as_dataclass") if call.is_decorator
    ]
    for one in dict.fromkeys([*file.subclasses(), *[Symbol("class", file.path, name) for name in decorated]]):
        if is_model(file.lookup, one):
            _link_model(file, one, links)
    for call in file.invocations("Table"):
        if is_call_of(call, "Table") and (table := declared_table(call)):
            link_declaration(links, call.source, table, "", call.line)
            for name, column in declared_columns(call).items():
                line = column.line if column.path == file.path and column.line else call.line
                link_declaration(links, call.source, table, name, line)
    for call in file.invocations("Column", "mapped_column", "Field"):
        keys = foreign_keys(call) if is_call_of(call, call.name) else ()
        for table, _, name in [key.rpartition(".") for key in keys if not is_migration(file)]:
            link_foreign_key(links, call.source, table_name(table), name, call.line)
    for call in file.invocations(*RELATIONSHIPS):
        if "." in call.holder and is_call_of(call, *RELATIONSHIPS):
            _link_relationship(file, call, links)
    for call in file.invocations("synonym", "association_proxy"):
        owner, named = owner_of(Symbol("variable", file.path, call.holder)), call.argument(0).text()
        if named and is_call_of(call, call.name) and owner.name:
            doubt = "" if is_model(file.lookup, owner) else "a subclass may supply it"
            link_field(file.lookup, links, call.source, owner, named, call.line, doubt)


def _link_model(file: SourceFile, model: Symbol, links: Links) -> None:
    lookup, lines, source = file.lookup, file.lines_of(model), ids.symbol_id(file.path, model.name)
    if not (table := table_of(lookup, model)):
        return
    own_line = lines.get("", 1)
    link_declaration(links, source, table, "", own_line)
    names = [name for owner in lineage(file.code, model) for name in file.code.member_names(owner)]
    names += [name for call in table_calls(lookup, model) for name in declared_columns(call)]
    columns: dict[str, Symbol] = {}
    for name in dict.fromkeys(names):
        field = None if name.startswith("__") else field_of(lookup, model, name)
        if field and field.table == table:
            columns[field.column] = field.symbol
            # A field of a mixin in this file has an edge for each model that takes it up.
            holder = field.symbol if field.symbol.path == file.path else model
            line = file.lines_of(owner_of(holder)).get(name, own_line)
            link_declaration(links, ids.symbol_id(file.path, holder.name), table, field.column, line)
    _link_constraints(file, model, columns, links)


def _link_constraints(file: SourceFile, model: Symbol, columns: dict[str, Symbol], links: Links) -> None:
    """Links the columns that the indexes and constraints in `__table_args__` name."""
    for call in file.invocations("Index", "UniqueConstraint", "PrimaryKeyConstraint"):
        if call.holder == f"{model.name}.__table_args__" and is_call_of(call, call.name):
            # An index has its own name first.
            for name in filter(None, [one.text() for one in call.arguments()[call.name == "Index" :]]):
                targets = columns[name].targets if name in columns else ()
                doubt = "" if targets else why_unsure(file.lookup, model, name)
                links.use(call.source, "column", f"{model.label}.{name}", call.line, targets, doubt=doubt)


def _link_relationship(file: SourceFile, call: Invocation, links: Links) -> None:
    lookup, source, line = file.lookup, call.source, call.line
    relationship = relationship_of(lookup, Symbol("variable", file.path, call.holder))
    targets = relationship.target.targets if relationship else ()
    if name := call.argument(0, "argument").text():
        links.use(source, "model", name, line, targets, inferred=True)
    for target in targets:
        links.add(source, target, "references", line, inferred=True)
    if relationship and (name := option(call, "back_populates").text()):
        link_field(lookup, links, source, relationship.target, name, line)
    if name := option(call, "secondary").text():
        link_foreign_key(links, source, table_name(name), "", line)
    for given in [option(call, keyword) for keyword in _EVALUATED]:
        for text in [text for part in (given, *given.items()) for text in part.texts()]:
            for label, name in _FIELD_IN_TEXT.findall(text):
                if model := model_named(lookup, label, file.path):
                    link_field(lookup, links, source, model, name, line)
