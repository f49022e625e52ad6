"""The edges of one SQL file."""

from graphify.model.ids import file_id
from graphify.model.links import Links
from graphify.model.lookup import Lookup
from graphify.toolkit.sql.link import decode_statements, link_alteration, link_statements, model_name
from graphify.toolkit.sql.records import Alteration, result_of


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> None:
    statements = decode_statements(body)
    link_statements(path, statements, lookup, links)
    if (result := result_of(statements)) and (model := model_name(path, lookup.is_file)):
        link_alteration(file_id(path), Alteration("create_view", model, 1, shape=result), links)
