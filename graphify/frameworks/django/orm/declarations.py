"""Links a file's models to their tables and columns, and the names in their options to their fields."""

from graphify.frameworks.django.orm import classes, fields, models
from graphify.frameworks.django.orm.field_names import FieldNames
from graphify.frameworks.django.orm.fields import Field
from graphify.model import ids
from graphify.model.code import SourceFile, Symbol
from graphify.model.links import Links
from graphify.toolkit.orm.tables import link_declaration, link_foreign_key

_META_OPTIONS = (
    *("ordering", "unique_together", "index_together", "get_latest_by", "order_with_respect_to"),
    *("indexes", "constraints"),
)
_USER_OPTIONS = ("USERNAME_FIELD", "EMAIL_FIELD", "REQUIRED_FIELDS")


def link(file: SourceFile, links: Links) -> None:
    for model in file.subclasses():
        if models.is_model(file.lookup, model):
            _link_model(file, links, model)


def _link_model(file: SourceFile, links: Links, model: Symbol) -> None:
    lookup, lines = file.lookup, file.lines_of(model)
    own_id, table = ids.symbol_id(file.path, model.name), models.table_of(lookup, model)
    if table:
        link_declaration(links, own_id, table, "", lines[""])
    for field in fields.local_fields(lookup, model):
        node = field.node
        if node and classes.enclosing(node.path, node.name) == model:
            source, line = ids.symbol_id(file.path, node.name), lines.get(field.name, lines[""])
            _link_column(file, links, source, line, field)
            _link_labels(file, links, model, node, line)
        else:
            _link_column(file, links, own_id, lines[""], field)
    meta = classes.own_member(lookup, model, "Meta")
    for owner, options in ((meta, _META_OPTIONS), (model, _USER_OPTIONS)):
        for _, source, line, value in classes.options(file, owner, options):
            FieldNames(lookup, links, source, line, [model]).names(value)


def _link_column(file: SourceFile, links: Links, source: str, line: int, field: Field) -> None:
    if field.table and (field.column or field.kind == "many_to_many"):
        link_declaration(links, source, field.table, field.column, line)
    declared = fields.declaration(file.lookup, field.node) if field.node and field.is_single else None
    name = (declared[0].argument(None, "to_field").text() if declared else None) or "pk"
    for related in field.related if field.is_single else ():
        key = fields.field(file.lookup, related, name)
        if key and key.table and key.column:
            link_foreign_key(links, source, key.table, key.column, line)


def _link_labels(file: SourceFile, links: Links, model: Symbol, node: Symbol, line: int) -> None:
    """Links the models that a relation names in strings."""
    lookup, source = file.lookup, ids.symbol_id(file.path, node.name)
    declared = fields.declaration(lookup, node)
    if declared is None or declared[1] in ("plain", "virtual"):
        return
    for given in (declared[0].argument(0, "to"), declared[0].argument(None, "through")):
        found = fields.targets_of(lookup, model, given)
        targets = [target for one in found for target in one.targets]
        for label in [text for text in given.texts() if text != "self" and (targets or not found)]:
            links.use(source, "model", label, line, targets)
