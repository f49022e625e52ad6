"""Fails on a reference that resolved at the base, is still there, and no longer resolves."""

import re
from collections.abc import Iterator
from functools import cached_property

from graphify.model import ids
from graphify.model.records import HAS_FACTS
from graphify.review.change import Change
from graphify.review.references import (
    IMPORTS,
    Reference,
    module_names,
    receiver,
    references,
    spellings,
    word,
    written_name,
)
from graphify.review.results import Finding, Judgement, Severity
from graphify.revisions.graph import Node, file_of

# A script gets these from its host, so a call of one is sound once the project's own stand-in is gone.
_SCRIPT_GLOBALS = frozenset(
    """AbortController Blob Buffer Event EventTarget File FormData Headers Map Promise ReadableStream Request
    Response Set TextDecoder TextEncoder TransformStream URL URLSearchParams WebSocket WritableStream atob
    btoa crypto describe expect fetch it queueMicrotask setImmediate setTimeout
    structuredClone test""".split()  # noqa: SIM905
)
_VERBS = {"calls": "calls", "inherits": "inherits from", "implements": "implements", "references": "uses"}

_Stale = tuple[Reference, Node]


def judge(change: Change) -> Judgement:
    stale = [(path, *found) for path in change.relinked for found in _File(change, path).stale()]
    reported = {lost.id for _, _, lost in stale}
    findings: dict[tuple[str, int, str], Finding] = {}
    # On one line, a module that is gone explains the names that went with it.
    for path, reference, lost in sorted(stale, key=lambda each: (each[0], each[1].line, each[2].id)):
        around = (change.base.parent(lost.id), file_of(lost.id))
        is_explained = any((path, reference.line, id) in findings for id in around)
        if not is_explained and not _went_with_owner(change, reference, lost, reported):
            findings.setdefault((path, reference.line, lost.id), _finding(change, path, reference, lost))
    return Judgement(list(findings.values()))


def _went_with_owner(change: Change, reference: Reference, lost: Node, reported: set[str]) -> bool:
    """A class that is gone, and that nothing names, has no instances: the receiver is another thing."""
    owner = change.base.parent(lost.id)
    return (
        owner in change.removed
        and owner not in (file_of(owner), *reported)
        and change.later(owner) == owner
        and not any(target in change.head.shared and ids.path_of(target) for target in reference.targets)
    )


class _File:
    """Pairs the references of one file at HEAD that do not resolve with those that did at the base."""

    def __init__(self, change: Change, path: str) -> None:
        self._change = change
        self._base, self._head = change.base, change.head
        self._path = path
        self._old_path = change.earlier_path(path)
        self._before = list(references(change.base, self._old_path))
        self._after = list(references(change.head, path))
        self._is_edited = path in change.changed
        self._old_targets = {target for each in self._before for target in each.targets}

    def stale(self) -> Iterator[_Stale]:
        for reference in self._after:
            if all(map(self._is_loose, reference.targets)) and (lost := self._lost_by(reference)):
                yield reference, lost
        for reference in self._before:
            if reference.call is None and (lost := self._change.removed.get(reference.targets[0])):
                yield from ((silent, lost) for silent in self._silent(reference, lost))

    def _is_loose(self, target: str) -> bool:
        return target in self._head.shared and self._head.shared[target].kind in ("placeholder", "external")

    def _lost_by(self, reference: Reference) -> Node | None:
        if not reference.targets:
            return self._lost_by_call(reference)
        target = reference.targets[0]
        if target in self._change.removed:
            return self._change.removed[target]
        if self._head.shared[target].kind == "external":
            return self._lost_to_external(reference, target)
        was_loose = target in self._old_targets and target in self._base.shared
        return None if was_loose else self._lost_to_placeholder(reference, target)

    def _lost_to_placeholder(self, reference: Reference, target: str) -> Node | None:
        """The definition may well be there still, with only the way to it gone, such as a re-export."""
        name = written_name(target)
        for candidates in (self._same_site(reference), self._before):
            resolved = self._resolved(candidates, like=target)
            named = [node for node in resolved if written_name(node.id) == name]
            if found := named or (candidates is not self._before and self._no_longer_reached(resolved)):
                return min(found, key=lambda node: node.id not in self._change.removed)
        return None

    def _lost_to_external(self, reference: Reference, target: str) -> Node | None:
        if reference.relation in IMPORTS or self._is_edited:
            # With a module gone, its name is taken for that of a package.
            names = re.split(r"[./:]+", target.split(":", 2)[2])
            for node in self._removed_targets:
                module = module_names(node.id)
                is_named = names[0] in module and module[-1] in names and names[-1] == written_name(node.id)
                if is_named and file_of(node.id) in self._change.removed:
                    return node
        if self._is_imported_on_purpose(target):
            return None
        return self._lost_by_call(reference) if reference.call else self._lost_at_site(reference, target)

    def _lost_at_site(self, reference: Reference, target: str) -> Node | None:
        same = self._same_site(reference)
        if any(target in each.targets for each in same):
            return None
        removed = [node for node in self._resolved(same) if node.id in self._change.removed]
        named = [node for node in removed if written_name(node.id) == written_name(target)]
        return next(iter(named or (removed if reference.relation in IMPORTS else ())), None)

    def _lost_by_call(self, reference: Reference) -> Node | None:
        call = reference.call
        assert call
        same = self._same_site(reference)
        lost = [node for node in self._resolved(same) if node.id in self._change.removed]
        if not lost or not self._is_edited:
            return next(iter(lost), None)
        now = [
            each
            for each in self._after
            if each.call and self._key(each, False) == self._key(reference, False)
        ]
        loose_now = sum(all(map(self._is_loose, each.targets)) for each in now)
        if loose_now <= sum(not self._resolved([each]) for each in same):
            return None
        is_bare = not receiver(self._head, self._path, call) and not reference.targets
        return None if is_bare and self._is_bound(call.name, reference.source) else lost[0]

    def _is_bound(self, name: str, source: str) -> bool:
        """Whether a bare name that resolves to no node now stands for a local or a built-in."""
        language = self._head.nodes(self._path)[ids.file_id(self._path)].language
        if language == "python":  # Its linker gives every unbound name a placeholder.
            return True
        if name in _SCRIPT_GLOBALS and language in ("javascript", "typescript"):
            return True
        binding = re.compile(rf"(?<![.\w$]){re.escape(name)}\s*(?:\??:|=(?!=)|[,)}}\]])")

        def count(lines: list[str]) -> int:
            return sum(bool(binding.search(line)) for line in lines if not line.lstrip().startswith("import"))

        outer = source
        while (parent := self._head.parent(outer)) != file_of(source):
            outer = parent
        before = self._base.owned(self._change.earlier(outer))
        old = self._base.lines(self._old_path)[before.line - 1 : before.end_line] if before else []
        return count([self._head.line(self._path, number) for number in self._span(outer)]) > count(old)

    def _silent(self, reference: Reference, lost: Node) -> Iterator[Reference]:
        """Where a reference that is no call is still written, and gives no edge at all."""
        name, source = written_name(lost.id), self._change.later(reference.source)
        if lost.id == file_of(lost.id) or reference.relation in IMPORTS or not self._head.owned(source):
            return
        written = spellings(self._base.line(self._old_path, reference.line), name)
        if name in written and self._is_edited and self._is_bound(name, source):
            return
        for line in self._still_written(reference, source, name, written) if written else ():
            ends = [target for each in self._by_line.get(line, ()) for target in each.targets]
            if all(written_name(target) != name and target != self._change.later(lost.id) for target in ends):
                yield Reference(source, reference.relation, line, ())

    def _still_written(self, reference: Reference, source: str, name: str, written: set[str]) -> list[int]:
        if not self._is_edited:
            return [reference.line]
        lines = [
            each
            for each in self._span(source)
            if written & spellings(self._head.line(self._path, each), name)
        ]
        # The same words also stand for other things: only a new line can be the reference.
        others = {
            text.strip()
            for number, text in enumerate(self._base.lines(self._old_path), 1)
            if name in text and not self._refers(number, reference.targets)
        }
        wanted = self._base.line(self._old_path, reference.line).strip()
        texts = {each: self._head.line(self._path, each).strip() for each in lines}
        return [
            each
            for each, text in texts.items()
            if text == wanted or (name not in written and text not in others)
        ]

    def _refers(self, line: int, targets: tuple[str, ...]) -> bool:
        return any(each.line == line and each.targets == targets for each in self._before)

    def _span(self, source: str) -> range:
        node = self._head.owned(source)
        return range(node.line, (node.end_line or node.line) + 1) if node else range(0)

    def _same_site(self, reference: Reference) -> list[Reference]:
        """The references at the base that this one may be."""
        found = self._sites.get(self._key(reference, False), [])
        if not found and reference.call and self._is_edited and reference.source in self._change.added:
            # The code may have been moved into a new function.
            spelt = self._key(reference, False)[1:]
            return [each for key, same in self._sites.items() if key[1:] == spelt for each in same]
        return found

    def _key(self, reference: Reference, at_base: bool) -> tuple[object, ...]:
        side, path = (self._base, self._old_path) if at_base else (self._head, self._path)
        call = reference.call
        if not self._is_edited:
            return (reference.line, call.column, call.name) if call else (reference.line, reference.relation)
        source = self._change.later(reference.source) if at_base else reference.source
        if call:
            return source, receiver(side, path, call), call.name
        return source, reference.relation, "".join(side.line(path, reference.line).split())

    def _resolved(self, candidates: list[Reference], like: str | None = None) -> list[Node]:
        """What they ended at in the project. With `like`, only files if that is a file, else only symbols."""
        targets = dict.fromkeys(target for each in candidates for target in each.targets)
        nodes = filter(None, map(self._base.owned, targets))
        return [node for node in nodes if like is None or ("::" in node.id) == ("::" in like)]

    def _no_longer_reached(self, nodes: list[Node]) -> list[Node]:
        reached = {target for each in self._after for target in each.targets}
        return [node for node in nodes if self._change.later(node.id) not in reached]

    def _is_imported_on_purpose(self, external: str) -> bool:
        """Whether the change wrote an import of it, here or in a file that could pass it on."""
        near = {self._path, *(ids.path_of(target) for target in self._old_targets)}
        for path in sorted(near & self._change.changed):
            old = {line.strip() for line in self._base.lines(self._change.earlier_path(path))}
            for edge in self._head.edges(path):
                gives_it = edge.relation in IMPORTS and f"{external}.".startswith(f"{edge.target}.")
                if gives_it and any(self._head.line(path, line).strip() not in old for line in edge.lines):
                    return True
        return False

    @cached_property
    def _sites(self) -> dict[tuple[object, ...], list[Reference]]:
        sites: dict[tuple[object, ...], list[Reference]] = {}
        for reference in self._before:
            sites.setdefault(self._key(reference, True), []).append(reference)
        return sites

    @cached_property
    def _by_line(self) -> dict[int, list[Reference]]:
        lines: dict[int, list[Reference]] = {}
        for reference in self._after:
            lines.setdefault(reference.line, []).append(reference)
        return lines

    @cached_property
    def _removed_targets(self) -> list[Node]:
        return [self._change.removed[id] for id in sorted(self._old_targets & self._change.removed.keys())]


def _finding(change: Change, path: str, reference: Reference, lost: Node) -> Finding:
    successor = _successor(change, lost)
    if lost.id not in change.removed:
        fate, fix = "is no longer found this way", f"get it from {lost.source_file}, or restore the way to it"
    elif successor:
        is_moved = written_name(successor) == written_name(lost.id) and file_of(successor) != file_of(lost.id)
        fate, fix = f"was {'moved' if is_moved else 'renamed'} to {successor}", f"use {successor}"
    else:
        rivals = change.matching.ambiguous.get(lost.id)
        fate = "was removed"
        fix = f"perhaps use {' or '.join(rivals)}" if rivals else "remove this use, or restore the definition"
    doubt = _doubt(change, path, reference, lost)
    severity: Severity = "warning" if doubt else "error"
    verb = "links to" if _is_document(change, path) else _VERBS.get(reference.relation, "imports")
    message = f"{verb} {lost.id}, which {fate}" + (f" ({doubt})" if doubt else "")
    return Finding(severity, ids.source_file(path), reference.line, lost.id, message, fix, successor)


def _successor(change: Change, lost: Node) -> str | None:
    if lost.id in change.matching.pairs:
        return change.matching.pairs[lost.id]
    # A callable whose id carries its parameter types gets another id with other parameters.
    stem = lost.id.partition("(")[0] + "("
    namesakes = [id for id in change.added if id.startswith(stem)]
    return namesakes[0] if len(namesakes) == 1 else None


def _is_document(change: Change, path: str) -> bool:
    return change.head.nodes(path)[ids.file_id(path)].file_type == "document"


def _doubt(change: Change, path: str, reference: Reference, lost: Node) -> str:
    """Why the reference may be sound, or harmless, after all."""
    if _is_document(change, path):
        return "only a document"
    home = ids.path_of(lost.id)
    file = change.head.files.get(home)
    if file is None:
        return "its file is now ignored" if change.head.has(home) else ""
    mentioned = [line for line in change.head.lines(home) if word(lost.label).search(line)]
    if lost.id in change.removed and mentioned and file.status != "parsed":
        return f"{ids.source_file(home)} is {'only partly' if file.status in HAS_FACTS else 'not'} parsed"
    if any(ids.path_of(target) for target in reference.targets):
        return ""
    if any(edge.source == lost.id and edge.relation == "overrides" for edge in change.base.edges(home)):
        return "a base class may still supply it"
    return "it may still be supplied at run time" if _is_supplied(change, lost) else ""


def _is_supplied(change: Change, lost: Node) -> bool:
    """Whether its class or module now sets it in a way that gives no node: as a field, or by name."""
    name, parent = re.escape(lost.label), change.base.parent(lost.id)
    setting = re.compile(
        rf"""(?:^\s*|\b(?:self|this|cls|exports)\.|\b(?:public|private|protected|readonly)\s+){name}\s*"""
        rf"""[?!]?(?::|=(?!=))|["']{name}["']"""
    )

    def count(side_lines: list[str], owner: Node | None, less: range) -> int:
        span = range(owner.line, (owner.end_line or 0) + 1) if owner else range(0)
        return sum(
            bool(setting.search(side_lines[at - 1]))
            for at in span
            if at not in less and at <= len(side_lines)
        )

    later = change.later(parent)
    now = count(change.head.lines(ids.path_of(later)), change.head.owned(later), range(0))
    own = range(lost.line, (lost.end_line or 0) + 1)
    return now > count(change.base.lines(ids.path_of(parent)), change.base.owned(parent), own)
