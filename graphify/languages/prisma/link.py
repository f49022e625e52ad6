"""Links a schema's models to their tables, and their fields to columns and to the types that they name."""

from msgspec.msgpack import Decoder

from graphify.languages.prisma.models import block_named, model_named
from graphify.languages.prisma.records import Body, Field
from graphify.model import ids
from graphify.model.links import Links
from graphify.model.lookup import Lookup
from graphify.toolkit.orm.object_queries import Model
from graphify.toolkit.orm.tables import link_declaration, link_foreign_key

_BODY = Decoder(Body)


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> None:
    schema = _BODY.decode(body) if body else Body([], {})
    for block in schema.blocks:
        model = model_named(lookup, block.name, path) if block.has_table else None
        if model:
            link_declaration(
                links, ids.symbol_id(path, block.name), model.table, "", schema.lines[block.name]
            )
        for field in block.fields:
            name = f"{block.name}.{field.name}"
            source, line = ids.symbol_id(path, name), schema.lines[name]
            if typed := block_named(lookup, field.type, path):
                links.add(source, ids.Target(ids.symbol_id(typed[0], typed[1].name)), "references", line)
            if model and field.name in model.fields:
                _link_field(lookup, links, model, field, source, line)


def _link_field(lookup: Lookup, links: Links, model: Model, field: Field, source: str, line: int) -> None:
    _, column, related = model.fields[field.name]
    if column:
        link_declaration(links, source, model.table, column, line)
    other = model_named(lookup, related.name, related.path) if related else None
    for own, theirs in field.keys:
        if other and theirs in other.fields and other.fields[theirs].column:
            link_foreign_key(links, source, other.table, other.fields[theirs].column, line)
        if own in model.fields and (symbol := model.fields[own].symbol):
            links.add(source, symbol.targets[0], "references", line)
