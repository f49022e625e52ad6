"""The graph as queries see it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from graphify.model import ids
from graphify.model.graph import Node
from graphify.query.routes import routes_meant
from graphify.query.source import SourceText
from graphify.registry import loading
from graphify.registry.conventions import conventions_of
from graphify.registry.formats import format_of, formats_taking_from
from graphify.registry.outlines import may_be_outlined, outlined_among
from graphify.sources.listing import Folder
from graphify.store.database import Store
from graphify.store.reader import GraphReader
from graphify.unseen.callers import HiddenCallers
from graphify.unseen.requests import UnmatchedRequest, unmatched_requests
from graphify.unseen.spots import Spot, SpotFinder
from graphify.unseen.text import UnlinkedText

if TYPE_CHECKING:
    from graphify.model.links import CallSite


class Graph(GraphReader):
    """A reader that also knows where the question is asked from, and what languages say of their nodes."""

    def __init__(self, store: Store, root: str = "", start: str = "") -> None:
        """`start` is the user's folder, below the root. A typed path is tried from there first."""
        super().__init__(store)
        self.root = root
        self.start = start

    @cached_property
    def unlinked(self) -> UnlinkedText:
        """The strings and unread files. With no root there is no folder to read the latter from."""
        return UnlinkedText(self.store, Folder(self.root).read if self.root else lambda path: None)

    @cached_property
    def source(self) -> SourceText:
        """The text of the files, as they are on disk."""
        return SourceText(self.root)

    @cached_property
    def hidden_callers(self) -> HiddenCallers:
        return HiddenCallers(self)

    @cached_property
    def unmatched_requests(self) -> list[UnmatchedRequest]:
        return list(unmatched_requests(self))

    def spots(self, nodes: Sequence[Node]) -> dict[str, list[Spot]]:
        """Returns the places that may use each node and have no edge to it, by the node's id."""
        return SpotFinder(self, self.unlinked, self.hidden_callers).find(nodes)

    def call_sites(self, path: str) -> "list[CallSite]":
        return self.store.call_sites(path)

    def language(self, path: str) -> str:
        """Returns the language of a source file. Its node is read only where the suffix does not say."""
        if (format := format_of(path)) and format.linker and not formats_taking_from(format.name):
            return format.language
        node = self.node(ids.file_id(path))
        return node.language if node else format.language if format and format.linker else ""

    def outlined_in(self, files: Iterable[str]) -> tuple[str, ...]:
        """Returns the languages of those files that are only outlined. A file may be gone."""
        nodes = (
            self.node(ids.file_id(path)) or Node(path, file=path) for path in files if may_be_outlined(path)
        )
        return outlined_among(nodes)

    def routes(self, text: str) -> list[Node]:
        """Returns the routes that a URL or a route's name stands for."""
        return routes_meant(self, text)

    def namespace(self, node: Node) -> str:
        """Returns the namespace of a definition, in the languages whose ids leave it out."""
        reader = conventions_of(node.file, node.language).namespace_of
        if not (reader and (interface := self.store.interface(ids.path_of(node.id)))):
            return ""

        from graphify.model.extracted import decode_interface

        outermost = ids.short_name(node.id).partition("(")[0].partition(".")[0]
        found: str = loading.function(reader)(decode_interface(interface), outermost)
        return found
