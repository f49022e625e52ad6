"""Links a field's name, in a string or a keyword, to the field."""

from graphify.frameworks.sqlalchemy import RELATIONSHIPS
from graphify.frameworks.sqlalchemy.fields import Field, field_of
from graphify.frameworks.sqlalchemy.models import declared_columns, has_foreign_base, table_calls
from graphify.frameworks.sqlalchemy.relationships import backref_of
from graphify.languages.python import records
from graphify.model.code import Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup


def link_field(
    lookup: Lookup, links: Links, source: str, entity: Symbol, name: str, line: int, doubt: str = ""
) -> Field | None:
    """Notes a use of a field of a model or of a column of a `Table`, and returns the field if it is there."""
    field = field_of(lookup, entity, name)
    if field is None and entity.kind == "class" and (backref := backref_of(lookup, entity, name)):
        field = Field(backref.symbol)
    targets = [one for one in field.symbol.targets if one.id != source] if field else []
    if targets or not field:
        doubt = "" if field else doubt or why_unsure(lookup, entity, name)
        links.use(source, "model field", f"{entity.label}.{name}", line, targets, inferred=True, doubt=doubt)
    return field


def why_unsure(lookup: Lookup, entity: Symbol, name: str) -> str:
    """Says how a model may have a field that is not written in its class, or returns ""."""
    code = lookup.code("python")
    for call in table_calls(lookup, entity):
        if {"autoload", "autoload_with"}.intersection(call.keywords) or not declared_columns(call):
            return "its table may have columns that are not written out"
    if entity.kind == "class" and has_foreign_base(lookup, entity):
        return "a base from outside the project may supply it"
    # As in `User.addresses = relationship(...)`, below the class.
    assigners = (entity.path, *lookup.declarers(records.ADDED_ATTRIBUTE + name))
    calls = [call for path in assigners for one in RELATIONSHIPS for call in code.invocations(one, path)]
    return "code may add it to the class" if any(not call.holder for call in calls) else ""
