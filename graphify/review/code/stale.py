"""Finds the references in one file that resolved at the base and no longer resolve at HEAD."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.ids import file_of
from graphify.model.vocabulary import IMPORTS
from graphify.review.change import Change
from graphify.review.code.references import (
    Reference,
    module_names,
    receiver,
    references,
    spellings,
    written_name,
)
from graphify.review.code.unfit_calls import is_new_misfit
from graphify.review.side import Side


class StaleReference(NamedTuple):
    """A reference at HEAD, and the node that it reached at the base and has now lost."""

    path: str
    reference: Reference
    lost: Node


def ends_at_placeholder(change: Change, stale: StaleReference) -> bool:
    """Tells whether the name is known to be missing, as opposed to merely not found."""
    return any(change.head.shared[target].kind == "placeholder" for target in stale.reference.targets)


class _Site(NamedTuple):
    """The identity of a reference on both sides. Lines move in an edited file, so there the text counts."""

    relation: str
    # The called name or, for another reference in an edited file, the text of its line.
    text: str = ""
    # These are set in an unedited file.
    line: int = 0
    column: int = 0
    # These are set in an edited file. `source` is the definition around the reference.
    source: str = ""
    receiver: str = ""


def _spelled(side: Side, path: str, reference: Reference, name: str) -> set[str]:
    """Returns the ways in which a reference may be written, each with its receiver."""
    if reference.call:
        return {receiver(side, path, reference.call) + reference.call.name}
    return spellings(side.line(path, reference.line), name)


class StaleFinder:
    """Pairs each unresolved reference of a file at HEAD with the same reference at the base."""

    def __init__(self, change: Change, path: str) -> None:
        self._change = change
        self._base, self._head = change.base, change.head
        self._path = path
        self._old_path = change.earlier_path(path)
        self._before = list(references(change.base, self._old_path))
        self._after = list(references(change.head, path))
        self._is_edited = path in change.changed
        self._old_targets = {target for each in self._before for target in each.targets}
        removed = change.removed
        self._removed_targets = [removed[id] for id in sorted(self._old_targets & removed.keys())]

    def find(self) -> Iterator[StaleReference]:
        for reference in filter(self._is_unresolved, self._after):
            if reference.call and is_new_misfit(self._change, self._path, reference.call):
                continue  # The `signature` gate reports it.
            if lost := self._lost_by(reference):
                yield StaleReference(self._path, reference, lost)
        for reference in self._before:
            if reference.call is None and (lost := self._change.removed.get(reference.targets[0])):
                for each in self._written_without_edge(reference, lost):
                    yield StaleReference(self._path, each, lost)

    def _is_unresolved(self, reference: Reference) -> bool:
        """Tells whether the reference reaches nothing that the project defines."""
        nodes = map(self._head.shared.get, reference.targets)
        return all(node and node.kind in ("placeholder", "external") for node in nodes)

    def _lost_by(self, reference: Reference) -> Node | None:
        """Returns the node that an unresolved reference reached at the base, if it reached one."""
        for id in reference.targets:
            if self._head.shared[id].kind == "placeholder":
                return self._change.removed.get(id) or self._lost_to_placeholder(reference, id)
        if not self._removed_targets:
            return None
        return self._lost_to_external(reference) if reference.targets else self._lost_by_call(reference)

    def _lost_to_placeholder(self, reference: Reference, target: str) -> Node | None:
        """Returns the node that a placeholder replaced. It still exists if only a re-export went."""
        if target in self._old_targets and target in self._base.shared:
            return None

        def alike(candidates: Iterable[Reference]) -> list[Node]:
            nodes = [node for node in self._resolved(candidates) if ("::" in node.id) == ("::" in target)]
            return sorted(nodes, key=lambda node: node.id not in self._change.removed)

        here = alike(self._same_site(reference))
        reached = {id for each in self._by_line[reference.line] for id in each.targets}
        name = written_name(target)
        namesakes = self._before_by_name.get(name, ())
        elsewhere = alike(each for each in namesakes if self._may_have_become(each, reference, name))
        named = [node for node in here + elsewhere if written_name(node.id) == name]
        unreached = [node for node in here if self._change.later(node.id) not in reached]
        return next(iter(named + unreached), None)

    def _may_have_become(self, old: Reference, new: Reference, name: str) -> bool:
        """Tells whether `new` may be `old`, rewritten. Many classes have members of the same name."""
        named = [node.id for node in self._resolved([old]) if written_name(node.id) == name]
        if any(id in self._change.removed or self._base.parent(id) == file_of(id) for id in named):
            return True
        return bool(
            named
            and _spelled(self._base, self._old_path, old, name) & _spelled(self._head, self._path, new, name)
        )

    def _lost_to_external(self, reference: Reference) -> Node | None:
        """Returns the removed node that an external replaced, unless the change meant that to happen."""
        target, same = reference.targets[0], self._same_site(reference)
        # The site already reached this external, so only an alternative was dropped, such as a fallback.
        if any(target in each.targets for each in same):
            return None
        if target not in self._old_targets and (module_member := self._module_mistaken_for_package(target)):
            return module_member
        if reference.call:
            lost = self._lost_by_call(reference)
        else:
            removed = [node for node in self._resolved(same) if node.id in self._change.removed]
            named = [node for node in removed if written_name(node.id) == written_name(target)]
            lost = next(iter(named or (removed if reference.relation in IMPORTS else ())), None)
        return lost if lost and not self._is_imported_on_purpose(target) else None

    def _module_mistaken_for_package(self, external: str) -> Node | None:
        """Returns the removed module, or its member, whose import now looks like that of a package."""
        name = external.split(":", 2)[2]
        for node in self._removed_targets:
            if file_of(node.id) in self._change.removed and written_name(node.id) == written_name(external):
                module, asked = module_names(node.id), re.split(r"[./:]+", name)
                tails = (module[start:] for start in range(len(module)))
                is_alike = any(asked[: len(tail)] == tail for tail in tails)
                if is_alike and self._was_imported_as(asked[0], node):
                    return node
        return None

    def _was_imported_as(self, top: str, node: Node) -> bool:
        """Tells whether the base imported the module by the same first name: `json` is not `.json`."""
        start = re.compile(rf"(?<![\w$./]){re.escape(top)}(?![\w$])")
        imports = [each for each in self._before if each.relation in IMPORTS]
        imports = [each for each in imports if file_of(each.targets[0]) == file_of(node.id)]
        lines = [self._base.line(self._old_path, each.line) for each in imports]
        return any(start.search(line) and not re.search(r"""from\s+['"]?\.""", line) for line in lines)

    def _is_imported_on_purpose(self, external: str) -> bool:
        """Tells whether the range added an import of the external, here or in a file that this one used."""
        return any(f"{external}.".startswith(f"{imported}.") for imported in self._new_imports)

    def _lost_by_call(self, reference: Reference) -> Node | None:
        """Returns the removed node that this call reached at the base."""
        assert reference.call
        if reference.call.name not in self._lost_names:
            return None
        same = self._same_site(reference) or self._same_member(reference)
        lost = next((node for node in self._resolved(same) if node.id in self._change.removed), None)
        if not lost or not self._is_edited:
            return lost
        # The base may have had as many unresolved calls with this spelling, and then none is new.
        if self._unresolved_calls[self._site(reference)] <= sum(not self._resolved([each]) for each in same):
            return None
        is_bare = not reference.targets and not receiver(self._head, self._path, reference.call)
        return None if is_bare and self._is_local_or_builtin(reference.call.name, reference.source) else lost

    def _same_member(self, reference: Reference) -> list[Reference]:
        """Returns the base's calls of a removed method whose receiver was rewritten, if its class is used."""
        assert reference.call
        if not self._is_edited or not receiver(self._head, self._path, reference.call):
            return []
        source = self._change.earlier(reference.source)
        calls = self._base.calls_named(self._old_path, source, reference.call.name)
        used = {id for each in self._after if each.source == reference.source for id in each.targets}
        for lost in self._removed_targets:
            owner = self._change.later(self._base.parent(lost.id))
            is_class_used = owner != file_of(owner) and owner in used
            was_called = calls and all(lost.id in call.targets for call in calls)
            if was_called and is_class_used and self._change.later(lost.id) not in used:
                return [Reference(source, "calls", call.line, call.targets, call) for call in calls]
        return []

    def _is_local_or_builtin(self, name: str, source: str) -> bool:
        """Tells whether a bare name that reaches no node now means a local variable or a built-in."""
        if re.fullmatch(self._head.conventions(self._path).ambient_names, name):
            return True
        while (parent := self._head.parent(source)) != file_of(source):
            source = parent
        binding = re.compile(rf"(?<![.\w$]){re.escape(name)}\s*(?:\??:|=(?!=)|[,)}}\]])")
        texts = self._base.text(self._change.earlier(source)), self._head.text(source)
        before, after = (sum(bool(binding.search(line)) for line in text.values()) for text in texts)
        return after > before

    def _written_without_edge(self, reference: Reference, lost: Node) -> Iterator[Reference]:
        """Yields the places where a reference other than a call is still written, but gives no edge."""
        name, source = written_name(lost.id), self._change.later(reference.source)
        is_file = lost.id == file_of(lost.id)
        if is_file or source not in self._head.nodes(self._path) or self._is_now_imported(lost):
            return
        written = spellings(self._base.line(self._old_path, reference.line), name)
        # In `size=self.size` or `this.size = size`, the bare name is not the member.
        if self._base.parent(lost.id) != file_of(lost.id):
            written = written - {name} or written
        is_bare = name in written and reference.relation not in IMPORTS
        if not written or (is_bare and self._is_edited and self._is_local_or_builtin(name, source)):
            return
        is_exact = reference.relation in IMPORTS or not self._is_edited
        lines = self._still_written(reference, name, written) if self._is_edited else [reference.line]
        unresolved = [line for line in lines if not self._resolves_on(line, lost, is_exact)]
        if unresolved and (not self._is_edited or len(unresolved) > self._lookalikes(reference, lost)):
            yield from (Reference(source, reference.relation, line, ()) for line in unresolved)

    def _lookalikes(self, reference: Reference, lost: Node) -> int:
        """Counts the base's lines that equal the reference's and mean another thing, such as a local."""
        base, path = self._base, self._old_path
        own = base.line(path, reference.line).strip()
        alike = (at for at, text in base.text(reference.source).items() if text.strip() == own)
        return sum(lost.label not in map(written_name, base.targets_on(path, at)) for at in alike)

    def _resolves_on(self, line: int, lost: Node, is_exact: bool) -> bool:
        """Tells whether the line still resolves. If it is unchanged, a new target comes from an alias."""
        on_line = self._by_line.get(line, ())
        ends = {id for each in on_line if each.relation != "imports" for id in each.targets}
        is_named = written_name(lost.id) in map(written_name, ends) or self._change.later(lost.id) in ends
        return is_named or (is_exact and not ends <= self._old_targets)

    def _is_now_imported(self, lost: Node) -> bool:
        """Tells whether the name's module now imports it. Using a name from a package gives no edge."""
        home = ids.path_of(lost.id)
        imports = (edge for edge in self._head.edges(home) if edge.relation in IMPORTS)
        lines = (self._head.line(home, line) for edge in imports for line in edge.lines)
        is_top_level = self._base.parent(lost.id) == file_of(lost.id)
        return is_top_level and any(spellings(line, lost.label) for line in lines)

    def _still_written(self, reference: Reference, name: str, written: set[str]) -> Iterator[int]:
        """Yields the lines that equal the reference's old line, and new lines that spell a member alike."""
        own = self._base.line(self._old_path, reference.line).strip()
        old = {text.strip() for text in self._base.text(reference.source).values()}
        for number, text in self._head.text(self._change.later(reference.source)).items():
            is_rewritten = name not in written and text.strip() not in old and written & spellings(text, name)
            if text.strip() == own or is_rewritten:
                yield number

    def _same_site(self, reference: Reference) -> list[Reference]:
        """Returns the references at the base that this one may be."""
        site = self._site(reference)
        if site not in self._sites and reference.call and reference.source in self._change.added:
            # The code may have been moved into a new function.
            return self._sites_anywhere.get(site._replace(source=""), [])
        return self._sites.get(site, [])

    def _site(self, reference: Reference, at_base: bool = False) -> _Site:
        side, path = (self._base, self._old_path) if at_base else (self._head, self._path)
        call, relation, line = reference.call, reference.relation, reference.line
        if not self._is_edited:
            return _Site(relation, call.name, line, call.column) if call else _Site(relation, line=line)
        source = self._change.later(reference.source) if at_base else reference.source
        if call:
            return _Site(relation, call.name, source=source, receiver=receiver(side, path, call))
        text = side.line(path, line).strip()
        if relation in IMPORTS and text.endswith("{"):
            # Many imports start with the same `import {`, and name their module where the bracket closes.
            text += next((later for later in side.lines(path)[line:] if "}" in later), "")
        return _Site(relation, "".join(text.split()), source=source)

    def _resolved(self, candidates: Iterable[Reference]) -> list[Node]:
        """Returns the project's nodes that these references reached at the base."""
        targets = dict.fromkeys(target for each in candidates for target in each.targets)
        return list(filter(None, map(self._base.owned, targets)))

    @cached_property
    def _sites(self) -> dict[_Site, list[Reference]]:
        sites: dict[_Site, list[Reference]] = {}
        for reference in self._before:
            sites.setdefault(self._site(reference, at_base=True), []).append(reference)
        return sites

    @cached_property
    def _sites_anywhere(self) -> dict[_Site, list[Reference]]:
        """Returns `_sites` with no regard to the definition around each."""
        sites: dict[_Site, list[Reference]] = {}
        for site, same in self._sites.items():
            sites.setdefault(site._replace(source=""), []).extend(same)
        return sites

    @cached_property
    def _before_by_name(self) -> dict[str, list[Reference]]:
        """Returns the references at the base by the written name of each of their targets."""
        named: dict[str, list[Reference]] = {}
        for reference in self._before:
            for name in set(map(written_name, reference.targets)):
                named.setdefault(name, []).append(reference)
        return named

    @cached_property
    def _by_line(self) -> dict[int, list[Reference]]:
        lines: dict[int, list[Reference]] = {}
        for reference in self._after:
            lines.setdefault(reference.line, []).append(reference)
        return lines

    @cached_property
    def _lost_names(self) -> set[str]:
        """Returns the names by which the base called something that is now removed."""
        removed = self._change.removed.keys()
        return {each.call.name for each in self._before if each.call and not removed.isdisjoint(each.targets)}

    @cached_property
    def _unresolved_calls(self) -> Counter[_Site]:
        return Counter(self._site(each) for each in self._after if each.call and self._is_unresolved(each))

    @cached_property
    def _new_imports(self) -> set[str]:
        """Returns the targets of the import lines that are new, here or in a file that this one used."""
        found = set()
        for path in {self._path, *map(ids.path_of, self._old_targets)} & self._change.changed:
            old = {line.strip() for line in self._base.lines(self._change.earlier_path(path))}
            for edge in self._head.edges(path):
                lines = (self._head.line(path, line).strip() for line in edge.lines)
                if edge.relation in IMPORTS and not old.issuperset(lines):
                    found.add(edge.target)
        return found
