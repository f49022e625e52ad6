"""All that a gate is given: the two sides of a range, and what differs between them."""

import re
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from functools import cached_property

from graphify.model import ids
from graphify.model.graph import Node
from graphify.review.side import Side
from graphify.revisions.matching import Matching
from graphify.revisions.stores import Stores
from graphify.revisions.versions import Versions
from graphify.sources.checked_out import edited_paths
from graphify.sources.commit import repository_of
from graphify.sources.commit_log import FileChange, changed_files
from graphify.sources.uncommitted import WorkingObjects
from graphify.unseen.outlines import supplied_by_outlines

_NUMBER = re.compile(r"#\d+")


class Change:
    """The base and the head of a range. What differs is worked out when a gate first asks.

    In a review of uncommitted edits the head is the working tree, and "at HEAD" means on disk.
    """

    def __init__(
        self, stores: Stores, base: Side, head: Side, changed: Collection[str], strict_signatures: bool
    ) -> None:
        self.settings = stores.settings
        self.base = base
        self.head = head
        # The source and configuration files that were added, changed or removed.
        self.changed = frozenset(changed)
        self.strict_signatures = strict_signatures
        self._stores = stores

    def changed_among(self, files: set[str]) -> set[str]:
        """Returns those of the files that were added, changed or removed, whether or not they are read."""
        base, head, root = self.base, self.head, self._stores.root
        in_both = files.intersection(base.files, head.files)
        if not in_both or base.commit is None:
            return files - in_both
        if head.commit is None:
            edited = edited_paths(root, base.commit)
        else:
            edited = {each.path for each in changed_files(repository_of(root), base.commit, head.commit)}
        return files - (in_both - edited)

    @cached_property
    def relinked(self) -> list[str]:
        """The files at HEAD that changed, whose edges did, or that refer to what was removed."""
        differing = self.base.index.differing_files(self.head.index)
        # A placeholder takes the id of what was removed, so the edges to it look as they did.
        differing.update(self.head.index.referring(self.removed))
        return sorted(path for path in differing | self.changed if path in self.head.files)

    @cached_property
    def removed(self) -> dict[str, Node]:
        """The files and definitions whose ids HEAD no longer has, the renamed and moved among them."""
        return self._only_in(self.base, self.head)

    @cached_property
    def added(self) -> dict[str, Node]:
        """The files and definitions whose ids the base did not have."""
        return self._only_in(self.head, self.base)

    @cached_property
    def added_overloads(self) -> dict[str, list[str]]:
        """The added ids that hold parameter types, by what comes before those."""
        found: dict[str, list[str]] = {}
        for id in self.added:
            if "(" in id:
                found.setdefault(id.partition("(")[0], []).append(id)
        return found

    @cached_property
    def added_in_outlines(self) -> dict[tuple[str, str], Node]:
        """What `supplied_by_outlines` gives for the added definitions."""
        return supplied_by_outlines(self.added.values())

    @cached_property
    def matching(self) -> Matching:
        """The pairs of ids of what was renamed or moved."""
        if not (self.removed and self.added):
            return Matching({}, {})
        files = [
            FileChange(path, self.base.entry(path), self.head.entry(path)) for path in sorted(self.changed)
        ]
        return Versions(self._stores, self.head.objects).match(files)

    def later(self, id: str) -> str:
        """Returns the id at HEAD of what had this one at the base."""
        return self.matching.pairs.get(id, id)

    def earlier(self, id: str) -> str:
        """Returns the id at the base of what has this one at HEAD."""
        return self._earlier.get(id, id)

    def earlier_path(self, path: str) -> str:
        return ids.path_of(self.earlier(ids.file_id(path)))

    def is_renumbered(self, id: str) -> bool:
        """Tells whether a definition at HEAD only got another number among its namesakes."""
        node = self.head.owned(id)
        return node is not None and bool(
            self._namesakes.get((_NUMBER.sub("", id), node.fingerprint), set()) - {id}
        )

    @cached_property
    def _namesakes(self) -> dict[tuple[str, str], set[str]]:
        found: dict[tuple[str, str], set[str]] = {}
        for path in self.changed:
            for id, node in self.base.nodes(path).items():
                found.setdefault((_NUMBER.sub("", id), node.fingerprint), set()).add(id)
        return found

    @cached_property
    def _earlier(self) -> dict[str, str]:
        return {new: old for old, new in self.matching.pairs.items()}

    def _only_in(self, side: Side, other: Side) -> dict[str, Node]:
        return {
            id: node
            for path in sorted(self.changed)
            for id, node in side.nodes(path).items()
            if id not in other.nodes(path)
        }


@contextmanager
def open_change(
    stores: Stores, base: str, head: str | None, strict_signatures: bool = False
) -> Iterator[Change]:
    """Opens the change between two commits, given by their ids. A head of None is the working tree."""
    repository = repository_of(stores.root)
    before, after, changed = stores.of_range(base, head)
    with closing(WorkingObjects(repository.top, None if head else stores.root.head())) as objects:
        sides = Side(base, before, objects, repository.prefix), Side(head, after, objects, repository.prefix)
        yield Change(stores, *sides, changed, strict_signatures)
