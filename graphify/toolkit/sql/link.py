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
    """The part of a `Lookup` that finding a loaded file needs."""

    def is_file(self, path: str) -> bool: ...

    def named(self, name: str) -> tuple[str, ...]: ...


def link_statements(path: str, statements: Iterable[Statement], lookup: Lookup, links: Links) -> None:
    for statement in statements:
        source = ids.symbol_id(path, statement.holder)
        for use in statement.uses:
            _link_use(path, source, use, lookup, links)
        for named in statement.references:
            for column in dict.fromkeys(("", named.column)):
                links.add(source, ids.table(named.origins[0].name, column), "references", named.line)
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
    """Returns the name of the view that dbt makes of this file, or "" if the file is not a model."""
    folders = path.split("/")[:-1]
    if "models" not in folders:
        if {"tests", "macros", "analyses", "analysis"}.intersection(folders):
            return ""
        if paths.nearest_holding(path, is_file, "dbt_project.yml") is None:
            return ""
    return ids.source_file(paths.name(path)).rpartition(".")[0].lower()


def loaded_file(path: str, given: str, files: Files) -> tuple[str, bool]:
    """Returns the file that code in `path` means by the path `given`, and whether that is certain.

    The file may not exist. It is "" if there is no telling.
    """
    if given.startswith(HERE):
        meant = paths.join(path, given[1:])
        return "" if paths.leaves_root(meant) else meant, True
    if HOLE not in given:
        for folder in ("", *paths.ancestors(path)):
            if files.is_file(meant := paths.join(folder, given)):
                return meant, not folder
    tail = paths.join("", given.rpartition(HOLE)[2])
    fitting = [each for each in files.named(paths.name(tail)) if f"/{each}".endswith(f"/{tail}")]
    if len(fitting) == 1:
        return fitting[0], False
    return "" if fitting or HOLE in given or paths.leaves_root(tail) else tail, False


def _link_use(path: str, source: str, use: Use, lookup: Lookup, links: Links) -> None:
    """Adds the edges of one use, if exactly one origin can supply its column."""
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
    """Tells whether the origin is a table for which some file defines the column."""
    key = DEFINES_COLUMN + ids.table(origin.name, column.lower()).id
    return origin.kind == "table" and bool(lookup.declarers(key))
