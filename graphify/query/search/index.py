"""Brings the full-text index up to date with a graph. Only `query` does so, and never an update."""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager

from graphify.model import ids, paths
from graphify.model.graph import Node
from graphify.model.records import HAS_FACTS, FileRecord
from graphify.query.graph import Graph
from graphify.query.search.flow import line_count
from graphify.query.search.words import indexed_words
from graphify.query.source import SourceText
from graphify.sources.listing import Folder
from graphify.sources.root import OUTPUT
from graphify.sources.source import content_hash
from graphify.store.reader import GraphReader
from graphify.store.text_index import FileWords, NodeWords, TextIndex
from graphify.unseen.code import CodeTexts
from graphify.unseen.usage.foreign import foreign_files

# Raise it when the same file gives other words. The graph's digest already covers the tables and the parsers.
_VERSION = 1
# The path that shared nodes are kept under.
_SHARED = ""
# The key of a file whose text was not the graph's. It equals no real key, so the next query tries again.
_STALE = "stale"


@contextmanager
def current_index(graph: Graph) -> Iterator[TextIndex]:
    """Opens the index, having read again the files whose content or nodes differ from what it holds."""
    # These say which files are vendored, so an edit to one concerns every file.
    attributes = {path: Folder(graph.root).read(path) for path in graph.paths_holding(".gitattributes")}
    version = f"{_VERSION} {graph.store.state().digest} {zlib.crc32(ascii(attributes).encode())}"
    with closing(TextIndex(os.path.join(graph.root, OUTPUT), version)) as index:
        records, shared = graph.store.files(), graph.shared_summaries(bool)
        # A route's name can change with another file, so the content's hash alone is not enough.
        wanted = {
            path: f"{records[path].hash} {zlib.crc32(data)}"
            for path, data in graph.store.blobs("node_chunks")
        }
        wanted[_SHARED] = str(zlib.crc32(ascii(shared).encode()))
        if (held := index.keys()) != wanted:
            for path in held.keys() - {path for path, key in held.items() if wanted.get(path) == key}:
                index.remove(path)
            for path in (path for path, key in wanted.items() if held.get(path) != key):
                if path == _SHARED:
                    nodes = [
                        NodeWords(each.id, each.kind, *_shared_name_and_scope(each.id)) for each in shared
                    ]
                    index.add(path, wanted[path], FileWords("", nodes))
                else:
                    words, is_current = _file_words(graph, path, records[path], attributes)
                    index.add(path, wanted[path] if is_current else _STALE, words)
            index.save()
        yield index


def _shared_name_and_scope(node_id: str) -> tuple[str, str]:
    *scope, name = re.split("[:/#]", node_id.removeprefix("ext:"))
    return _words(name), _words(" ".join(scope))


def _file_words(
    graph: Graph, path: str, record: FileRecord, attributes: dict[str, bytes | None]
) -> tuple[FileWords, bool]:
    """Returns a file's words, and whether its text on disk is the one that the graph was made from."""
    # These keep what they read, so each file gets its own.
    reader, source, disk = GraphReader(graph.store), SourceText(graph.root), Folder(graph.root)
    nodes, docs = reader.nodes_in(path), reader.docs_in(path)
    is_parsed = record.status in HAS_FACTS
    bodies = _own_texts(nodes, source) if is_parsed else {}
    data = (is_parsed and disk.read(path)) or b""
    is_current = not is_parsed or content_hash(data) == record.hash
    if not is_current:
        bodies, data = {}, b""
    sources = CodeTexts(nodes, {**attributes, path: data}.get)
    words = [
        NodeWords(
            node.id,
            node.kind,
            _words(os.path.splitext(paths.name(path))[0] if node.is_file else node.label),
            _words(ids.qualified_name(node.id).partition("(")[0].rpartition(".")[0]),
            _words(docs.get(node.id, "")),
            _words(bodies.get(node.id, "")),
            line_count(node),
        )
        for node in nodes
    ]
    is_foreign = ids.file_id(path) in foreign_files(sources, attributes)
    return FileWords(_words(paths.parent(path)), words, is_foreign), is_current


def _own_texts(nodes: list[Node], source: SourceText) -> dict[str, str]:
    """Gives each line of a file to the smallest node that holds it. A handler wins over its route."""
    file, *definitions = nodes
    lines = source.lines(ids.path_of(file.id), file.language)
    owners = [file.id] * len(lines)
    spans = [(source.of(node), node) for node in definitions]
    for (first, held), node in sorted(spans, key=lambda span: (span[1].kind != "route", -len(span[0].lines))):
        owners[first - 1 : first - 1 + len(held)] = [node.id] * len(held)
    owned: dict[str, list[str]] = {}
    for owner, line in zip(owners, lines, strict=True):
        owned.setdefault(owner, []).append(line)
    return {owner: "\n".join(own) for owner, own in owned.items()}


def _words(text: str) -> str:
    return " ".join(indexed_words(text))
