"""Finds the blocks of the project's schemas by name."""

from msgspec.msgpack import Decoder

from graphify.languages.prisma.records import Block, key_of
from graphify.model.code import Symbol
from graphify.model.lookup import Lookup
from graphify.model.paths import closest
from graphify.toolkit.orm.object_queries import Field, Model
from graphify.toolkit.orm.tables import table_name

_BLOCK = Decoder(Block)
_SCALARS = (
    "String",
    "Boolean",
    "Int",
    "BigInt",
    "Float",
    "Decimal",
    "DateTime",
    "Json",
    "Bytes",
    "Unsupported",
)


def block_named(lookup: Lookup, name: str, user: str) -> tuple[str, Block] | None:
    """Returns a block with its file. Of several schemas, the one nearest to the path `user` counts."""
    declarers = lookup.declarers(key_of(name)) if name and name not in _SCALARS else ()
    path = user if user in declarers else next(iter(closest(user, declarers)), "")
    block = lookup.entry(path, key_of(name), _BLOCK) if path else None
    return (path, block) if block else None


def model_named(lookup: Lookup, name: str, user: str) -> Model | None:
    return lookup.memo(_model, name, user, fallback=None)


def _model(lookup: Lookup, name: str, user: str) -> Model | None:
    found = block_named(lookup, name, user)
    if not (found and found[1].has_table):
        return None
    path, block = found
    fields = {}
    for field in block.fields:
        symbol, typed = (
            Symbol("variable", path, f"{block.name}.{field.name}"),
            block_named(lookup, field.type, path),
        )
        related = Symbol("class", typed[0], typed[1].name) if typed and typed[1].has_table else None
        fields[field.name] = Field(symbol, "" if related else field.column, related)
    return Model(
        Symbol("class", path, block.name), table_name(block.table or block.name, block.schema), fields
    )
