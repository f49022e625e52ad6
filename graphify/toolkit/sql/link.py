"""The `reads` and `writes` edges of a file's statements."""

from collections.abc import Callable, Iterable
from typing import Protocol

from msgspec.msgpack import Decoder

from graphify.model import ids, paths
from graphify.model.links import Links, Relation
from graphify.model.lookup import Lookup
from graphify.toolkit.sql.records import DEFINES_COLUMN, HERE, HOLE, Alteration, Origin, Statement, Use

decode_statements = Decoder(list[Statement]).decode


class Files(Protocol):
    def is_file(self, path: str) -> bool: ...

    def named(self, name: str) -> tuple[str, ...]: ...


def link_statements(path: str, statements: Iterable[Statement], lookup: Lookup, links: Links) -> None:
    for statement in statements:
        source = ids.symbol_id(path, statement.holder)
        for use in statement.uses:
            _link_use(path, source, use, lookup, links)
        for alteration in statement.alterations:
            link_alteration(source, alteration, links)


def link_alteration(source: str, alteration: Alteration, links: Links) -> None:
    table, line = alteration.table, alteration.line
    if alteration.action in ("create_schema", "drop_schema"):
        return
    links.add(source, ids.table(table), "writes", line)
    links.add(source, ids.table(table, alteration.column), "writes", line)
    for column in alteration.shape.columns:
        links.add(source, ids.table(table, column.name), "writes", column.line)
    if alteration.action == "rename" and alteration.to:
        links.add(source, ids.table(alteration.to), "writes", line)
    elif alteration.action == "rename_column":
        links.add(source, ids.table(table, alteration.to), "writes", line)


def model_name(path: str, is_file: Callable[[str], bool]) -> str:
    """The view that dbt makes of the query in this file. Empty if the file is no model."""
    folders = path.split("/")[:-1]
    if "models" not in folders:
        if {"tests", "macros", "analyses", "analysis"}.intersection(folders):
            return ""
        if not any(is_file(paths.child(folder, "dbt_project.yml")) for folder in paths.ancestors(path)):
            return ""
    return ids.source_file(paths.name(path)).rpartition(".")[0].lower()


def loaded_file(path: str, written: str, files: Files) -> tuple[str, bool]:
    """The path that code in `path` means by `written`, which may not exist, and whether that is certain."""
    if written.startswith(HERE):
        meant = paths.join(path, written[1:])
        return "" if paths.leaves_root(meant) else meant, True
    if HOLE not in written:
        for folder in ("", *paths.ancestors(path)):
            if files.is_file(meant := paths.join(folder, written)):
                return meant, not folder
    tail = paths.join("", written.rpartition(HOLE)[2])
    fitting = [each for each in files.named(paths.name(tail)) if f"/{each}".endswith(f"/{tail}")]
    if len(fitting) == 1:
        return fitting[0], False
    return "" if fitting or HOLE in written or paths.leaves_root(tail) else tail, False


def _link_use(path: str, source: str, use: Use, lookup: Lookup, links: Links) -> None:
    origins = use.origins
    if len(origins) > 1:
        origins = tuple([each for each in origins if _declares(each, use.column, lookup)])
    if len(origins) != 1:
        return
    origin, column = origins[0], use.column
    relation: Relation = "writes" if use.writes else "reads"
    inferred = len(use.origins) > 1 or use.certainty == "likely"
    if origin.kind == "table":
        whole, column = ids.table(origin.name), column.lower()
        links.add(source, ids.table(origin.name, column), relation, use.line, inferred)
    elif origin.kind == "http":
        whole = ids.external("http", origin.name)
    elif origin.kind in ("file", "mentioned_file"):
        file, is_certain = loaded_file(path, origin.name, lookup)
        if not file or (origin.kind == "mentioned_file" and not lookup.is_file(file)):
            return
        whole, inferred = lookup.file_target(file), not is_certain or origin.kind != "file"
    else:
        return
    edge = (source, whole.id, relation)
    if not column or edge not in links.sites:
        links.add(source, whole, relation, use.line, inferred)
    if column and not use.writes:
        links.assumed.setdefault(edge, set()).add(column)


def _declares(origin: Origin, column: str, lookup: Lookup) -> bool:
    key = DEFINES_COLUMN + ids.table(origin.name, column.lower()).id
    return origin.kind == "table" and bool(lookup.declarers(key))
