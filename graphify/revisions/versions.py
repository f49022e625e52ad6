"""The definitions of single files at past commits. Nothing is linked, and no blob is parsed twice."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Self

from graphify.model import ids, paths
from graphify.model.extracted import Extracted, decode_facts
from graphify.model.facts import Definition, Facts, definition_id
from graphify.model.records import FileRecord
from graphify.registry.formats import format_of, is_no_script, possible_format_of, script_format_of
from graphify.registry.loading import read_lines
from graphify.revisions.matching import Candidate, Matching, match
from graphify.revisions.stores import Stores
from graphify.sources.commit import blob_content, repository_of
from graphify.sources.commit_log import FileChange
from graphify.sources.commit_objects import Entry, Objects

_COMMENT = r"^[ \t]*//.*|(?<=\s)//\s\w+\s\w.*|(?<!\S)\#+(?:[ \t].*|$)|^[ \t]*(?:/\*|\*[ /]|\*$).*"
# A string is matched whole, so that no comment is found inside it.
_TOKEN = rf"""(?m){_COMMENT}|("[^"\n]*"|'[^'\n]*'|\w+|[^\s,])"""


class Version:
    """One content of one file. The file itself is among its definitions, with no name."""

    def __init__(self, path: str, blob: str, extracted: Extracted, objects: Objects) -> None:
        self.path = path
        self.blob = blob
        self.is_whole = extracted.status == "parsed"
        self.outlined_as = FileRecord(reason=extracted.reason).outlined_as
        self._has_text = bool(extracted.facts)
        self._objects = objects
        facts = decode_facts(extracted.facts) if extracted.facts else Facts(fingerprint=blob)
        self.cells = facts.cells
        self.file = ids.file_id(path)
        own = Definition("", paths.name(path), "variable", 1, facts.end_line, fingerprint=facts.fingerprint)
        self.definitions = {self.file: own} | {definition_id(path, each): each for each in facts.definitions}

    def kind(self, id: str) -> str:
        format = possible_format_of(self.path)
        return self.definitions[id].kind if id != self.file else format.kind if format else "file"

    def content(self, id: str) -> frozenset[tuple[str, str]]:
        """Returns the label and fingerprint of each definition inside one, and its own with no label."""
        found = {("", self.definitions[id].fingerprint)}
        pending = [self.definitions[id].name]
        while pending:
            for member in self._members.get(pending.pop(), ()):
                found.add((member.label, member.fingerprint))
                pending += filter(None, [member.name])
        return frozenset(found)

    def features(self, id: str) -> frozenset[tuple[str, str, str]]:
        """Returns a definition's runs of three tokens, ignoring its name, layout and most comments."""
        definition = self.definitions[id]
        text = "\n".join(self._lines[definition.line - 1 : definition.end_line])
        tokens = ["\0" if each == definition.label else each for each in re.findall(_TOKEN, text) if each]
        return frozenset(zip(tokens, tokens[1:], tokens[2:], strict=False))

    def candidate(self, id: str) -> Candidate:
        definition = self.definitions[id]
        parent = (
            paths.parent(self.file) + "/" if id == self.file else self._ids.get(definition.parent, self.file)
        )
        return Candidate(
            id, self.kind(id), definition.label, parent, definition.fingerprint, self.features(id)
        )

    def mentions(self, word: str) -> bool:
        return any(word in line for line in self._lines)

    @cached_property
    def _ids(self) -> dict[str, str]:
        return {definition.name: id for id, definition in reversed(self.definitions.items())}

    @cached_property
    def _members(self) -> dict[str, list[Definition]]:
        members: dict[str, list[Definition]] = {}
        for id, definition in self.definitions.items():
            if id != self.file:
                members.setdefault(definition.parent, []).append(definition)
        return members

    @cached_property
    def _lines(self) -> list[str]:
        return read_lines(format_of(self.path), self._objects.read(self.blob)) if self._has_text else []


class Versions:
    """The versions of files at any commit. It uses the cache and the parsers of `stores`, and no store."""

    def __init__(self, stores: Stores, objects: Objects | None = None) -> None:
        self.repository = repository_of(stores.root)
        self._stores = stores
        self._extensions = stores.settings.extensions
        self._objects = objects or Objects(self.repository.top)
        self._entries: dict[tuple[str, str], Entry | None] = {}
        self._extracted: dict[tuple[str, object], Extracted] = {}
        self._versions: dict[tuple[str, str], Version] = {}

    def language(self, path: str) -> str | None:
        """Returns the language that a path tells. That of a script with no suffix is not known from it."""
        return None if script_format_of(path) else self.possible_language(path)

    def possible_language(self, path: str) -> str | None:
        format = possible_format_of(path, self._extensions)
        return format.language if format and format.linker else None

    def _is_source(self, path: str, entry: Entry) -> bool:
        if not script_format_of(path):
            return bool(self.language(path))
        content = blob_content(self._objects, entry, self._stores.settings.limits.bytes_allowed(path))
        return not is_no_script(path, content.load)

    def entry(self, commit: str, path: str) -> Entry | None:
        if (commit, path) not in self._entries:
            self._entries[commit, path] = self._objects.file(
                commit, paths.child(self.repository.prefix, path)
            )
        return self._entries[commit, path]

    def at(self, commit: str, path: str) -> Version | None:
        return self.of(path, self.entry(commit, path))

    def of(self, path: str, entry: Entry | None) -> Version | None:
        if entry is None or not self._is_source(path, entry):
            return None
        if (path, entry.id) not in self._versions:
            self.prepare([(path, entry)])
            extracted = self._extracted[entry.id, possible_format_of(path, self._extensions)]
            self._versions[path, entry.id] = Version(path, entry.id, extracted, self._objects)
        return self._versions[path, entry.id]

    def is_prepared(self, path: str, entry: Entry | None) -> bool:
        return (
            entry is None
            or not self._is_source(path, entry)
            or (entry.id, possible_format_of(path, self._extensions)) in self._extracted
        )

    def prepare(self, files: Iterable[tuple[str, Entry | None]]) -> None:
        """Parses files together, which is quicker than one at a time."""
        wanted = {
            (entry.id, possible_format_of(path, self._extensions)): (f"{entry.id}/{path}", entry)
            for path, entry in files
            if entry and not self.is_prepared(path, entry)
        }
        if wanted:
            limit = self._stores.settings.limits.bytes_allowed
            contents = {
                name: blob_content(self._objects, entry, limit(name)) for name, entry in wanted.values()
            }
            extracted = self._stores.extraction.extract_all(contents, self._extensions)
            self._extracted |= {key: extracted[name] for key, (name, _) in wanted.items()}

    def mentions(self, entry: Entry | None, word: str) -> bool:
        return entry is not None and paths.encode(word) in self._objects.read(entry.id)

    def match(self, changes: list[FileChange]) -> Matching:
        """Returns the renames and moves within these changes."""
        self.prepare((path, entry) for path, *sides in changes for entry in sides)
        removed: list[Candidate] = []
        added: list[Candidate] = []
        for path, before, after in changes:
            old, new = self.of(path, before), self.of(path, after)
            removed += _only_in(old, new)
            added += _only_in(new, old)
        return match(removed, added)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self._objects.close()


def _only_in(version: Version | None, other: Version | None) -> list[Candidate]:
    if version is None:
        return []
    return [version.candidate(id) for id in version.definitions if not (other and id in other.definitions)]
