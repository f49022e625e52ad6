"""Gathers the places that may use some nodes, and have no edge to them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Literal, NamedTuple

from graphify.model import ids, urls
from graphify.model.graph import Node
from graphify.model.vocabulary import CALLABLES, IMPORTS, OVERRIDABLE
from graphify.registry.conventions import conventions_of, family_of
from graphify.registry.formats import format_of
from graphify.registry.outlines import is_in_outline
from graphify.registry.usage import usage_of
from graphify.store.reader import GraphReader
from graphify.unseen.callers import HiddenCallers
from graphify.unseen.file_names import FileMention, file_mentions
from graphify.unseen.files import holds_translations, is_run_by_tests, is_style_sheet
from graphify.unseen.holders import Holders
from graphify.unseen.lookups import computed_lookups
from graphify.unseen.members import member_uses
from graphify.unseen.requests import unmatched_requests
from graphify.unseen.rules import UsageRules
from graphify.unseen.strays import stray_references
from graphify.unseen.text import Mention, UnlinkedText

SpotKind = Literal[
    "outline",
    "client",
    "request",
    "framework",
    "decorator",
    "outside_base",
    "language",
    "test_runner",
    "unresolved_call",
    "unresolved_use",
    "computed_name",
    "string",
    "unread_file",
    "outlined_file",
    "template",
    "module_name",
    "class_use",
    "object",
    "convention",
    "module_use",
    "namesake",
]

_LAST_NAME = re.compile(rf"(?<![\w$])([\w$]++)(?:[?!]?{ids.ARITY_OR_SELECTOR})?(?:\(.*)?(?:#\d+)?$")
_DOTTED_NAME_OR_PATH = re.compile(rb"[\w$./#-]+")
_SEPARATOR = re.compile(rb"[./#-]")
# How far before and after a name its dotted name or path is shown.
_CONTEXT = 60


class Spot(NamedTuple):
    """A place that may use a node, and has no edge to it."""

    kind: SpotKind
    # The id of the node.
    target: str
    # What stands there: the decorator, the base, the caller, or the dotted name or path in the text.
    name: str
    file: str
    line: int


@lru_cache(maxsize=1 << 16)
def last_name(node_id: str) -> str:
    """Returns the word by which code refers to a node, which need not be in the graph any more."""
    found = None if ids.is_file_id(node_id) else _LAST_NAME.search(ids.short_name(node_id))
    return found[1] if found else ""


def outline_spot(node: Node) -> Spot:
    """Returns the spot that every outlined node has, so that no answer for it is "none"."""
    return Spot("outline", node.id, ids.short_name(node.id), node.file, node.first_line)


class SpotFinder:
    """Searches one graph. Each search reads all the unlinked text, so ask for many nodes at once."""

    def __init__(self, graph: GraphReader, unlinked: UnlinkedText, hidden: HiddenCallers) -> None:
        self._graph = graph
        self._unlinked = unlinked
        self._hidden = hidden
        self._holders = Holders(graph)
        self._rules = UsageRules(graph, unlinked.read)
        self._families: dict[str, str] = {}
        self._linked: dict[str, set[tuple[int, str]]] = {}

    def find(self, nodes: Sequence[Node]) -> dict[str, list[Spot]]:
        """Returns the spots of each node, by its id. A line of text counts once, and not if it is linked."""
        found: dict[str, list[Spot]] = {node.id: [] for node in nodes}
        for spot in self._requests([node for node in nodes if node.kind == "route"]):
            found[spot.target].append(spot)
        nodes = [node for node in nodes if node.kind != "route" and _is_file_or_definition(node.id)]
        by_name: dict[str, list[Node]] = {}
        for node in nodes:
            found[node.id] += list(self._hidden_callers(node)) or self._convention(node)
            for name in self._names(node):
                by_name.setdefault(name, []).append(node)
        for spot in self._unresolved_calls(by_name):
            found[spot.target].append(spot)
        by_line: dict[str, dict[tuple[str, int], Spot]] = {node.id: {} for node in nodes}
        for spot in chain(
            self._namesakes(by_name),
            self._computed_names(by_name),
            self._in_text(by_name),
            self._member_uses(by_name),
            self._naming_files(nodes),
            *map(self._through_holder, nodes),
            *map(self._with_all_in_holder, nodes),
        ):
            by_line[spot.target].setdefault((spot.file, spot.line), spot)
        for node_id, spots in by_line.items():
            found[node_id] += spots.values()
        return found

    def _requests(self, routes: Sequence[Node]) -> Iterator[Spot]:
        """Yields any client for each route, and the requests that would fit it with another prefix."""
        yield from (Spot("client", one.id, one.label, one.file, one.first_line) for one in routes)
        for request in unmatched_requests(self._graph) if routes else ():
            for route in routes:
                if urls.differ_in_prefix(route.label, request.request):
                    yield Spot("request", route.id, request.request, request.file, request.line)

    def _names(self, node: Node) -> list[str]:
        """Returns the names by which a node may be used: its own, and maybe its class's."""
        if ids.is_file_id(node.id):
            return []
        owner = None if is_in_outline(node) else self._holders.reached_through(node)
        return sorted({node.label, (owner or node).label} - {""})

    def _through_holder(self, node: Node) -> Iterator[Spot]:
        """Yields where a method's class is handed on, or the plain object that a method belongs to."""
        holder = self._holders.of(node)
        is_loose = node.kind == "method" and holder and holder.kind not in ("class", "type")
        if owner := self._holders.reached_through(node):
            for edge, line in self._holders.handed_on(node, owner):
                yield Spot("class_use", node.id, owner.label, edge.file, line)
        elif is_loose and usage_of(node).has_object_methods:
            yield Spot("object", node.id, ids.short_name(node.id), node.file, node.first_line)

    def _with_all_in_holder(self, node: Node) -> Iterator[Spot]:
        """Yields what may call any callable of the node's class or module."""
        if node.kind in CALLABLES and (holder := self._holders.of(node)):
            for line in self._rules.dispatching_to(node, holder):
                yield Spot("computed_name", node.id, "*", *line)
            for line in self._rules.handing_on(node, holder) if holder.is_file else ():
                yield Spot("module_use", node.id, holder.label, *line)

    def _convention(self, node: Node) -> list[Spot]:
        if node.is_file and ids.path_of(node.id) in self._unlinked.templates:
            # A framework or a package renders some by names of its own, such as `404.html`.
            is_needed = not self._graph.incoming([node.id])
        else:
            is_needed = bool(node.kind in CALLABLES and node.line and self._rules.is_needed(node))
        return [Spot("convention", node.id, node.label, node.file, node.first_line)] if is_needed else []

    def _namesakes(self, by_name: dict[str, list[Node]]) -> Iterator[Spot]:
        for node, edge in stray_references(self._graph, self._unlinked.read, by_name):
            if self._family(edge.file) == self._family(node.file):
                yield from (Spot("namesake", node.id, edge.target, edge.file, at) for at in edge.lines)

    def _hidden_callers(self, node: Node) -> Iterator[Spot]:
        if is_in_outline(node):
            yield outline_spot(node)
            return
        if node.line is None:
            return
        around = self._holders.around(node)
        # What is handed a class may use its members, and the classes inside it.
        hidden = {
            (one.kind, one.name): one for each in (node, *around)[::-1] for one in self._hidden.of(each)
        }
        for _, each in sorted(hidden.items()):
            kind: SpotKind = "outside_base" if each.kind == "outside base" else each.kind
            yield Spot(kind, node.id, each.name, each.file, each.line)
        conventions = conventions_of(node.file, node.language)
        is_implicit = node.kind == "method" and re.fullmatch(conventions.implicit_members, node.label)
        is_constructor = node.label in conventions.constructors
        if (is_implicit and not is_constructor) or node.label in conventions.entry_points:
            yield Spot("language", node.id, node.label, node.file, node.line)
        if is_run_by_tests(node.file, node.language):
            yield Spot("test_runner", node.id, node.label, node.file, node.line)

    def _unresolved_calls(self, by_name: dict[str, list[Node]]) -> Iterator[Spot]:
        index = self._graph.index
        for path in index.sources() if by_name else ():
            if not by_name.keys().isdisjoint(index.unresolved_in(path)):
                for call in sorted(self._graph.store.call_sites(path), key=lambda call: call.line):
                    if not call.targets and call.name in by_name:
                        place = ids.short_name(call.source), ids.source_file(path), call.line
                        yield from (Spot("unresolved_call", node.id, *place) for node in by_name[call.name])

    def _in_text(self, by_name: dict[str, list[Node]]) -> Iterator[Spot]:
        for name, mentions in self._unlinked.mentions_of(by_name).items():
            for mention in mentions:
                names_no_code = is_style_sheet(mention.path) or holds_translations(mention.path)
                if names_no_code or self._is_linked(mention.path, mention.line, name):
                    continue
                written = _written(name, mention.text)
                # A relative path names a file, as in an import that spans several lines.
                if mention.place == "string" and written.startswith(("./", "../")):
                    continue
                # A source that was skipped, such as a bundle, can only use code in its own language.
                family = self._family(mention.path) if mention.place == "unread" else ""
                kind, file = self._kind_of(mention), ids.source_file(mention.path)
                for node in by_name[name]:
                    is_reachable = family in ("", self._family(node.file))
                    if is_reachable and not (mention.path == node.file and _is_inside(mention, node)):
                        yield Spot(kind, node.id, written, file, mention.line)

    def _member_uses(self, by_name: dict[str, list[Node]]) -> Iterator[Spot]:
        members: dict[str, dict[str, list[Node]]] = {}
        for name, nodes in by_name.items():
            for node in nodes:
                if node.label == name and self._is_member(node) and not is_in_outline(node):
                    members.setdefault(self._family(node.file), {}).setdefault(name, []).append(node)
        for family, named in members.items():
            sources = (path for path in self._graph.index.sources() if self._family(path) == family)
            for name, path, line in member_uses(named, sources, self._unlinked.read):
                for node in () if self._is_linked(path, line, name) else named[name]:
                    yield Spot("unresolved_use", node.id, name, ids.source_file(path), line)

    def _computed_names(self, by_name: dict[str, list[Node]]) -> Iterator[Spot]:
        for name, shape, path, line in computed_lookups(self._graph, self._unlinked, by_name):
            for node in by_name[name]:
                if node.kind in CALLABLES and self._family(node.file) == self._family(path):
                    yield Spot("computed_name", node.id, shape, ids.source_file(path), line)

    def _family(self, path: str) -> str:
        """Returns the file's `family_of`. An outlined file has none, since it may use any language's code."""
        if path not in self._families:
            node = None if format_of(path) else self._graph.node(ids.file_id(path))
            is_outlined = path in self._unlinked.outlined
            self._families[path] = "" if is_outlined else family_of(path, node.language if node else "")
        return self._families[path]

    def _is_member(self, node: Node) -> bool:
        # Of a node that is gone, only the id is left.
        is_gone = node.line is None and "." in ids.short_name(node.id)
        return is_gone or (node.kind in OVERRIDABLE and bool(self._holders.around(node)))

    def _naming_files(self, nodes: Iterable[Node]) -> Iterator[Spot]:
        """Yields what names a node that is a file, or loads by name the file that a node is at the top of."""
        by_file: dict[str, list[Node]] = {}
        for node in nodes:
            if ids.is_file_id((self._holders.of(node) or node).id):
                by_file.setdefault(ids.path_of(node.id), []).append(node)
        for each in file_mentions(self._unlinked, by_file):
            for node in by_file[each.file] if self._is_new(each) else ():
                if ids.is_file_id(node.id):
                    yield self._text_spot(node, each.mention, each.written)
                elif each.is_whole:
                    yield self._text_spot(node, each.mention, each.written)._replace(kind="module_name")
        for edge in self._graph.incoming(list(map(ids.file_id, by_file)), ("dynamic_import",)):
            for node in by_file[ids.path_of(edge.target)]:
                if node.id != edge.target:
                    yield Spot("module_name", node.id, edge.target, edge.file, edge.line)

    def _kind_of(self, mention: Mention) -> SpotKind:
        if mention.path in self._unlinked.templates:
            return "template"
        if mention.path in self._unlinked.outlined:
            return "outlined_file"
        return "string" if mention.place == "string" else "unread_file"

    def _text_spot(self, node: Node, mention: Mention, written: str) -> Spot:
        return Spot(self._kind_of(mention), node.id, written, ids.source_file(mention.path), mention.line)

    def _is_new(self, found: FileMention) -> bool:
        """Tells whether the graph lacks the mention. An import's own string is none, on whatever line."""
        path, line = found.mention.path, found.mention.line
        file = ids.file_id(found.file)
        return not any(
            (edge.target == file and (found.is_whole or line in edge.lines))
            or (edge.relation in IMPORTS and line in edge.lines)
            for edge in self._graph.edges_in(path)
        )

    def _is_linked(self, path: str, line: int, name: str) -> bool:
        """Tells whether the line is an import, or defines or has an edge to something of that name.

        In an outlined file a call counts too, since it is among the unresolved calls.
        """
        if path not in self._linked:
            self._linked[path] = {
                (at, "" if edge.relation in IMPORTS else last_name(edge.target) or "?")
                for edge in self._graph.edges_in(path)
                if edge.relation != "dynamic_import"
                for at in edge.lines
            }
            if path in self._unlinked.outlined:
                self._linked[path].update(
                    (call.line, call.name) for call in self._graph.store.call_sites(path)
                )
        return not self._linked[path].isdisjoint(((line, name), (line, "")))


def _is_file_or_definition(node_id: str) -> bool:
    return bool(ids.path_of(node_id)) and (ids.is_file_id(node_id) or "::" in node_id)


def _is_inside(mention: Mention, node: Node) -> bool:
    """Tells whether a mention in a function's file is its own, as in a message."""
    return node.kind in CALLABLES and node.first_line <= mention.line <= (node.end_line or 0)


def _written(name: str, line: bytes) -> str:
    """Returns the dotted name or path that holds the name. The rest of the line may be long, or secret."""
    word = name.encode("utf-8", "replace")
    start = max(line.find(word) - _CONTEXT, 0)
    for each in _DOTTED_NAME_OR_PATH.findall(line, start, start + 2 * _CONTEXT + len(word)):
        if word in each and word in _SEPARATOR.split(each):
            return str(each.decode().rstrip("."))
    return name
