"""Tells what one commit did to a symbol."""

import re
from typing import Literal, NamedTuple

from graphify.model.facts import Definition
from graphify.revisions.versions import Version
from graphify.sources.commit_log import Logged

EventKind = Literal["added", "changed", "signature_changed", "renamed", "moved", "removed"]


class Event(NamedTuple):
    kind: EventKind
    commit: Logged
    # The symbol's id after the commit. For `removed`, before it.
    id: str
    # The symbol's id before, if this event changed it.
    previous_id: str | None = None
    # The signature before and after, for `signature_changed`.
    signatures: tuple[str, str] | None = None
    # Where `added` or `removed` may be a rename or a move, but the match is not one to one: the ids that fit.
    ambiguous: tuple[str, ...] = ()


class Symbol(NamedTuple):
    """A definition as one version of a file has it."""

    version: Version
    id: str

    @property
    def definition(self) -> Definition:
        return self.version.definitions[self.id]

    @property
    def name(self) -> str:
        """Returns the qualified name, less the parameter types or number that tell it from namesakes."""
        return re.sub(r"(\(.*\))?(#\d+)?$", "", self.definition.name) or self.definition.label

    def content(self) -> frozenset[tuple[str, str]]:
        return self.version.content(self.id)


def changes(commit: Logged, before: Symbol, after: Symbol) -> list[Event]:
    """Returns the events that lead from one version of a symbol to the next."""
    events = []
    if before.name != after.name:
        events.append(Event("renamed", commit, after.id, before.id))
    if before.version.path != after.version.path and not (events and _is_file_beside(before, after)):
        events.append(Event("moved", commit, after.id, before.id))
    if before.content() == after.content():
        return events
    old, new = before.definition, after.definition
    if _shape(old) != _shape(new):
        previous = before.id if before.id != after.id and not events else None
        events.append(Event("signature_changed", commit, after.id, previous, (old.signature, new.signature)))
    # A fingerprint may cover the name, so across a rename it is the text that tells.
    elif old.label == new.label or before.version.features(before.id) != after.version.features(after.id):
        events.append(Event("changed", commit, after.id))
    return events


def changes_of_merge(commit: Logged, parents: list[Symbol], after: Symbol) -> list[Event]:
    """Returns what a merge itself did to a symbol. What a parent brought has its own event."""
    brought = frozenset().union(*(parent.content() for parent in parents))
    found = [changes(commit, parent, after) for parent in parents]
    kinds = set.intersection(*({event.kind for event in events} for events in found))
    if after.content() <= brought:
        kinds -= {"changed", "signature_changed"}
    return [event for event in found[0] if event.kind in kinds]


def _is_file_beside(before: Symbol, after: Symbol) -> bool:
    """Tells whether the symbol is a file that stayed in its folder."""
    return before.id == before.version.file and before.id.rpartition("/")[0] == after.id.rpartition("/")[0]


def _shape(definition: Definition) -> tuple[object, ...]:
    """Returns what identifies a definition's signatures, whatever its name and layout."""
    tokens = re.findall(r"[\w$]+|[^\s,]", definition.signature)
    return [each for each in tokens if each != definition.label], definition.signatures
