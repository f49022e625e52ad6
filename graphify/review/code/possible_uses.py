"""Warns of what may still use a removed name, where the graph cannot tell: unresolved code, and text."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, partial
from typing import NamedTuple

from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.ids import file_of
from graphify.model.links import CallSite
from graphify.model.printing import counted
from graphify.model.vocabulary import CALL_TARGETS, CALLABLES
from graphify.registry.conventions import family_of, is_document, is_test_file
from graphify.registry.members import member_rules
from graphify.review.change import Change
from graphify.review.code.fields import LostField
from graphify.review.code.references import code_of, receiver, word, written_name
from graphify.review.data.migrations import FileRoles
from graphify.review.results import Finding
from graphify.review.side import Side
from graphify.unseen.file_names import file_mentions
from graphify.unseen.files import purpose_of
from graphify.unseen.text import Mention, UnlinkedText

# How many places are listed for one name, of each kind.
_LISTED = 5
# A longer line was written by a minifier.
_LONGEST_LINE = 1000
# A name of several words, such as `last_ping` or `lastPing`, is seldom met by chance.
_DISTINCTIVE = re.compile(r"[a-zA-Z0-9]_[a-zA-Z]|[a-z][A-Z]")
_WORD = re.compile(r"[\w$]+")


class _Name(NamedTuple):
    """A removed definition or field."""

    id: str
    label: str
    kind: str
    # The id at the base of its class, or else of its file.
    parent: str


class _Place(NamedTuple):
    path: str
    line: int


def possible_uses(change: Change, fields: dict[str, LostField], reported: list[Finding]) -> list[Finding]:
    names = [name for name in _removed_names(change, fields) if not _is_local(change, name.parent)]
    search = _Search(change, {name.label for name in names}, {(each.file, each.line) for each in reported})
    findings: list[Finding] = []
    for name in names:
        what = f"`{name.label}`, and may mean {name.id}"
        findings += search.listed(name.id, search.calls(name), f"has an unresolved call of {what}")
        findings += search.listed(name.id, search.member_uses(name), f"has an unresolved use of {what}")
        findings += search.listed(name.id, search.case_labels(name), f"has the case label {what}")
        findings += search.listed(name.id, search.mentions(name), f"mentions {what}")
    for path, places in sorted(search.file_mentions().items()):
        id = ids.file_id(path)
        findings += search.listed(id, places, f"may name {id}")
    return findings


def _removed_names(change: Change, fields: dict[str, LostField]) -> Iterator[_Name]:
    """Yields the names that other code could use, and that their class or module no longer has."""
    base = change.base
    names_in = cache(partial(_member_names, change.head))
    for id, node in change.removed.items():
        parent = base.owned(base.parent(id))
        if id in fields or node.is_file or node.file_type == "document" or not parent:
            continue
        is_kept = node.label in names_in(change.later(parent.id)) or (
            change.later(id) != id and written_name(change.later(id)) == node.label
        )
        if not is_kept and not _is_called_by_the_language(change, node, parent):
            yield _Name(id, node.label, node.kind, parent.id)
    for id, field in fields.items():
        if not field.supply.is_sure:
            yield _Name(id, field.name, "variable", change.earlier(field.owner.id))


def _member_names(side: Side, id: str) -> set[str]:
    """Returns the names that a class or module has, inherited ones too."""
    holders = (id, *side.ancestors(id)) if side.owned(id) else ()
    return {
        written_name(edge.target) for each in holders for edge in side.reader.outgoing(each, ("contains",))
    }


def _is_local(change: Change, id: str) -> bool:
    """Tells whether a definition of the base is a function, or lies in one."""
    node = change.base.owned(id)
    if node is None or node.is_file:
        return False
    return node.kind in CALLABLES or _is_local(change, change.base.parent(id))


def _is_called_by_the_language(change: Change, node: Node, parent: Node) -> bool:
    conventions = change.base.conventions(ids.path_of(node.id))
    is_implicit = re.fullmatch(conventions.implicit_members, node.label) is not None
    return is_implicit or node.label in (parent.label, *conventions.constructors)


def _spelled_like(id: str) -> str:
    """Returns a pattern for the name of a class or module, in any case: `check` may be a `Check`."""
    return rf"\b(?i:{re.escape(written_name(id))})\b"


class _Search:
    """Looks through HEAD for removed names. No line is reported twice."""

    def __init__(self, change: Change, labels: set[str], reported: set[tuple[str, int]]) -> None:
        self._change = change
        self._base, self._head = change.base, change.head
        self._labels = labels
        self._reported = reported
        self._users: dict[str, set[str]] = {}
        self._unresolved: dict[str, dict[str, list[CallSite]]] = {}
        self._lines: dict[str, dict[str, list[int]]] = {}
        self._roles = FileRoles(change.settings.extensions)
        self._text = UnlinkedText(change.head.store, change.head.read)

    def listed(self, id: str, places: Iterable[_Place], message: str) -> Iterator[Finding]:
        """Yields a warning for each of the first few places. The last one counts the rest."""
        new = [(ids.source_file(path), line) for path, line in dict.fromkeys(places)]
        new = [each for each in new if each not in self._reported]
        self._reported.update(new)
        successor = self._change.matching.pairs.get(id) if new else None
        fate = f"is now {successor}" if successor else "was removed"
        for number, (file, line) in enumerate(new[:_LISTED], 1):
            rest = len(new) - number if number == _LISTED else 0
            fix = "check it" + f", and {counted(rest, 'more place')} like it" * bool(rest)
            yield Finding("warning", file, line, id, f"{message}, which {fate}", fix, successor)

    def _is_unique(self, name: _Name) -> bool:
        """Tells whether nothing at HEAD is defined under the name."""
        return all(node.file_type == "document" for node in self._head.reader.labelled(name.label))

    def calls(self, name: _Name) -> Iterator[_Place]:
        """Yields the unresolved calls, those in files that used the name's own file first."""
        home = ids.path_of(name.id)
        files = [path for path in self._head.index.unresolved(name.label) if self._can_reach(path, home)]
        is_member = name.parent != file_of(name.id)
        is_callable = is_member or name.kind in CALL_TARGETS
        # A plain word is chance where its file was a test or is gone, and no file that used it is left.
        is_apart = is_test_file(home) or home not in self._head.files
        if is_apart and not _DISTINCTIVE.search(name.label):
            is_used = any(path in self._head.files for path in self._users_of(home) - {home})
            files = [path for path in files if is_used or path == home]
        for path in sorted(files, key=lambda path: not self._used(path, home)):
            # A bare name that reaches nothing is most often a local variable or a built-in.
            is_ambient = re.fullmatch(self._head.conventions(path).ambient_names, name.label)
            may_be_bare = not is_member and not is_ambient and _DISTINCTIVE.search(name.label)
            for call in self._unresolved_calls(path, name.label) if is_callable else ():
                if may_be_bare or receiver(self._head, path, call):
                    yield _Place(path, call.line)

    def member_uses(self, name: _Name) -> Iterator[_Place]:
        """Yields the lines with `x.name` and no edge, and the unresolved calls with it as a keyword.

        For a common name, `x` must be spelled like its class or module.
        """
        home, is_unique = ids.path_of(name.id), self._is_unique(name)
        ending = rf"(?:\.|->){re.escape(name.label)}(?![\w$(])"
        for path in self._holding.get(name.label, ()):
            if not self._can_reach(path, home) or self._roles.is_migration(path):
                continue
            is_telling = is_unique and (_DISTINCTIVE.search(name.label) or self._used(path, home))
            start = r"(?<!\bself)(?<!\bthis)(?<!\.\.)" if is_telling else _spelled_like(name.parent)
            lines = {at: self._head.code(path)[at - 1] for at in self._lines_with(path, name.label)}
            for at, text in lines.items():
                reached = map(written_name, self._head.targets_on(path, at))
                if re.search(start + ending, code_of(text)) and name.label not in reached:
                    yield _Place(path, at)
            for call in self._head.calls(path) if lines and name.kind == "variable" else ():
                is_passed = not call.targets and call.arguments and name.label in call.arguments.keywords
                if is_passed and (is_telling or re.match(start, receiver(self._head, path, call))):
                    yield _Place(path, call.line)

    def case_labels(self, name: _Name) -> Iterator[_Place]:
        """Yields the lines with `case NAME`, where that names a member of an enum without its type."""
        home, owner = ids.path_of(name.id), self._base.owned(name.parent)
        if not (
            owner and member_rules(owner.language).bare_case_labels and word("enum").search(owner.signature)
        ):
            return
        label = re.compile(rf"\bcase\s+(?:\w+\s*,\s*)*{re.escape(name.label)}\s*(?:[:,]|->)")
        for path in self._holding.get(name.label, ()):
            if self._can_reach(path, home) and (self._is_unique(name) or self._used(path, home)):
                code = "\n".join(map(code_of, self._head.code(path)))
                for found in label.finditer(code):
                    yield _Place(path, code.count("\n", 0, found.end()) + 1)

    def mentions(self, name: _Name) -> Iterator[_Place]:
        """Yields the text that gives the name with its class or module, or alone if it is distinctive."""
        is_telling = _DISTINCTIVE.search(name.label) and self._is_unique(name)
        qualifier = "" if is_telling else _spelled_like(name.parent) + r"(?:\.|::?|#)"
        pattern = re.compile(rf"{qualifier}{re.escape(name.label)}\b")
        for mention in filter(self._is_left_over, self._mentions[name.label]):
            if pattern.search(mention.text.decode(errors="replace")):
                yield _Place(mention.path, mention.line)

    def file_mentions(self) -> dict[str, list[_Place]]:
        """Maps each lost file to the text that names it, and fits no file that is left."""
        head = self._head
        gone = (path for path in self._base.files if path not in head.files and purpose_of(path) != "prose")
        lost = {path for path in gone if not (head.entry(path) or head.is_ignored(path))}
        stems = {written_name(ids.file_id(path)) for path in lost}
        kept = {path for path in head.files if stems and written_name(ids.file_id(path)) in stems}
        found = list(file_mentions(self._text, sorted(lost | kept))) if lost else []
        sound = {(each.mention, each.written) for each in found if each.file in kept}
        places: dict[str, list[_Place]] = {}
        for file, mention, written, _ in found:
            if (mention, written) not in sound and self._is_left_over(mention):
                places.setdefault(file, []).append(_Place(mention.path, mention.line))
        return places

    def _unresolved_calls(self, path: str, name: str) -> list[CallSite]:
        if path not in self._unresolved:
            by_name = self._unresolved[path] = {}
            for call in self._head.calls(path):
                if not (call.targets or call.misfit):
                    by_name.setdefault(call.name, []).append(call)
        return self._unresolved[path].get(name, [])

    def _lines_with(self, path: str, label: str) -> list[int]:
        """Returns the lines of a file's code that have a removed name as a word."""
        if path not in self._lines:
            by_label = self._lines[path] = {}
            for at, text in enumerate(self._head.code(path), 1):
                for each in self._labels.intersection(_WORD.findall(text)):
                    by_label.setdefault(each, []).append(at)
        return self._lines[path].get(label, [])

    def _is_left_over(self, mention: Mention) -> bool:
        """Tells whether the base had the line too. A new mention is meant, and a migration is history."""
        path, line = mention.path, self._head.line(mention.path, mention.line)
        if self._roles.is_migration(path) or is_document(path, "") or len(line) > _LONGEST_LINE:
            return False
        return line in self._base.lines(self._change.earlier_path(path))

    def _can_reach(self, path: str, home: str) -> bool:
        """Tells whether code in the file could use `home`: its language can, and no test is used."""
        is_hidden = is_test_file(home) and not is_test_file(path)
        family = family_of(home, self._base.language(home))
        return not is_hidden and family_of(path, self._head.language(path)) == family

    def _used(self, path: str, home: str) -> bool:
        """Tells whether the file is `home`, or had an edge into it at the base."""
        return self._change.earlier_path(path) in self._users_of(home)

    def _users_of(self, home: str) -> set[str]:
        if home not in self._users:
            self._users[home] = {home, *self._base.index.referring(self._base.nodes(home))}
        return self._users[home]

    @cached_property
    def _holding(self) -> dict[str, list[str]]:
        """Maps each removed name to the sources that have it as a word."""
        found: dict[str, list[str]] = {}
        for path in self._head.index.sources():
            words = _WORD.findall("\n".join(self._head.lines(path)))
            for label in self._labels.intersection(words):
                found.setdefault(label, []).append(path)
        return found

    @cached_property
    def _mentions(self) -> dict[str, list[Mention]]:
        return self._text.mentions_of(self._labels)
