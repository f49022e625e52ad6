"""Finds the names in strings that lost what they stood for: routes, URL names, templates, fields, modules."""

import re
from collections.abc import Iterator
from functools import cached_property

from graphify.model import ids, paths, urls
from graphify.model.links import NameUse
from graphify.query.routes import route_nodes
from graphify.query.selection.file_roles import is_manifest
from graphify.registry.conventions import is_test_code
from graphify.review.change import Change
from graphify.review.results import Finding, Severity
from graphify.review.side import Side
from graphify.unseen.requests import unmatched_requests

# A test that holds one of these may mean its request to fail.
_EXPECTS_NO_ROUTE = re.compile(r"(?<!\d)40[45](?!\d)|NOT_FOUND|[nN]otFound|NOT_ALLOWED")


def lost_names(change: Change) -> list[Finding]:
    search = _LostNames(change)
    found = list(search.find())
    places = {finding.place for finding in found}
    return found + [one for one in search.behind_unknown_prefix() if one.place not in places]


def _caveat(side: Side, target: str) -> str:
    node = side.owned(target)
    return urls.caveat_in(node.signature) if node and node.kind == "route" else ""


class _LostNames:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._base, self._head = change.base, change.head
        before, after = change.base.index, change.head.index
        # A route that is no longer included may keep its id, and so its uses look as they did.
        self._left_out = {
            id
            for path in before.differing_nodes(after) & self._head.files.keys()
            for id in self._head.nodes(path)
            if _caveat(self._head, id) == urls.NOT_INCLUDED
        }
        users = {ids.path_of(edge.source) for edge in self._head.edges_to(self._left_out)}
        self._paths = sorted(before.differing_sites(after) | users)

    def find(self) -> Iterator[Finding]:
        for path in self._paths:
            uses = self._head.store.sites(path).uses
            earlier: dict[tuple[str, str], list[NameUse]] = {}
            for old in self._base.store.sites(self._change.earlier_path(path)).uses if uses else ():
                earlier.setdefault((old.kind, old.name), []).append(old)
            for use in uses:
                if finding := self._judge(path, use, earlier.get((use.kind, use.name), [])):
                    yield finding

    def _judge(self, path: str, use: NameUse, earlier: list[NameUse]) -> Finding | None:
        """Judges one use at HEAD, given the uses of the same name in the same file at the base."""
        source = self._change.earlier(use.source)
        same = [old for old in earlier if old.source == source] or earlier
        if path not in self._change.changed:
            same = [old for old in same if old.line == use.line]
        if use.targets and not (self._left_out.issuperset(use.targets) and self._was_included(same)):
            return self._taken_over(path, use, same)
        if same:
            # A name that was unmatched before is not the fault of this change.
            lost = same[0].targets[0] if all(old.targets for old in same) else None
        else:
            lost = self._gone_elsewhere.get((use.kind, use.name))
        return self._finding(path, use, lost, use.doubt or self._why_unsure(use, lost)) if lost else None

    def _was_included(self, uses: list[NameUse]) -> bool:
        return any(_caveat(self._base, target) != urls.NOT_INCLUDED for use in uses for target in use.targets)

    def _taken_over(self, path: str, use: NameUse, same: list[NameUse]) -> Finding | None:
        """Reports a request whose route is gone, and which another route now happens to fit."""
        before = [target for old in same for target in old.targets]
        gone = [target for target in before if not self._head.owned(target)]
        if use.kind != "route" or not gone or not all(map(self._base.owned, use.targets)):
            return None
        if len(gone) < len(before):
            return self._lost_among_several(path, use, gone)
        lost, other = gone[0], use.targets[0]
        handlers = set(map(self._change.later, _handlers(self._base, lost)))
        if _place_of(lost) == _place_of(other) or handlers & set(_handlers(self._head, other)):
            return None
        # If the handler has only moved to another path, the request is sure to have been left behind.
        is_sure = self._successor(lost) or not self._may_stand_in(other, lost)
        doubt = use.doubt if is_sure else f"{ids.short_name(other)} now answers it"
        return self._finding(path, use, lost, doubt or self._why_unsure(use, lost))

    def _lost_among_several(self, path: str, use: NameUse, gone: list[str]) -> Finding | None:
        """Reports a request that fitted the routes of several services, of which one has lost its own."""
        left = {self._project_of(target) for target in use.targets}
        lost = {self._project_of(one): one for one in gone if not is_test_code(ids.path_of(one))}
        own = self._project_of(use.source)
        if own in left or lost.keys() <= left:
            return None
        if own in lost:
            return self._finding(path, use, lost[own], use.doubt or self._why_unsure(use, lost[own]))
        doubt = f"it may mean the one in {ids.path_of(use.targets[0])}"
        return self._finding(path, use, lost[min(lost.keys() - left)], doubt)

    def _project_of(self, id: str) -> str:
        return next((one for one in paths.ancestors(ids.path_of(id)) if one in self._projects), "")

    @cached_property
    def _projects(self) -> set[str]:
        """The folders that have a manifest."""
        return {paths.parent(path) for path in (*self._base.files, *self._head.files) if is_manifest(path)}

    def _may_stand_in(self, route: str, lost: str) -> bool:
        """Tells whether a route may do the work of a lost one: its code changed, or names a part of it."""
        if is_test_code(ids.path_of(lost)):
            return True
        if self._project_of(route) != self._project_of(lost):
            return False
        words = set(_place_of(lost)[1].split("/")) - {"", *_place_of(route)[1].split("/")}
        quoted = [f"{quote}{word}{quote}" for word in words for quote in "'\"`"]
        # An inline handler has no node, so all of its file counts.
        for id in _handlers(self._head, route) or [ids.file_id(ids.path_of(route))]:
            earlier = set(self._base.text(self._change.earlier(id)).values())
            lines = [line for line in self._head.text(id).values() if line.strip()]
            if any(line not in earlier or any(word in line for word in quoted) for line in lines):
                return True
        return False

    def behind_unknown_prefix(self) -> Iterator[Finding]:
        """Warns of the requests that fit no route, and may have meant one that is gone."""
        gone = [node for node in self._change.removed.values() if node.kind == "route"]
        requests = list(unmatched_requests(self._head.reader)) if gone else []
        labels = {node.label for node in route_nodes(self._head.reader)} if requests else set()
        for source, request, _, line in requests:
            lost = next((node for node in gone if urls.differ_in_prefix(node.label, request)), None)
            if lost and not any(urls.differ_in_prefix(label, request) for label in labels):
                use = NameUse(source, "route", request, line, ())
                yield self._finding(ids.path_of(source), use, lost.id, f"if it meant {lost.label}")

    @cached_property
    def _gone_elsewhere(self) -> dict[tuple[str, str], str]:
        """Maps the names that any file used at the base to their targets, where those are gone or renamed."""
        return {
            (use.kind, use.name): use.targets[0]
            for path in self._paths
            for use in self._base.store.sites(path).uses
            if use.targets and not self._is_unchanged(use.targets[0])
        }

    def _is_unchanged(self, target: str) -> bool:
        before, after = self._base.owned(target), self._head.owned(target)
        if before is None:
            return ids.path_of(target) in self._head.files
        return after is not None and (after.kind != "route" or after.signature == before.signature)

    def _why_unsure(self, use: NameUse, lost: str) -> str:
        home = self._head.files.get(ids.path_of(lost))
        if home and home.status not in ("parsed", "listed"):
            return "or is hidden: its file is not wholly parsed"
        text = self._head.text(use.source).values() if use.kind == "route" else ()
        return "the code may expect that" if any(map(_EXPECTS_NO_ROUTE.search, text)) else ""

    def _finding(self, path: str, use: NameUse, lost: str, doubt: str) -> Finding:
        successor = self._successor(lost)
        node = self._head.owned(successor) if successor else None
        if node and node.kind == "route":
            now = node.label if use.kind in ("route", "page") else urls.in_signature(node.signature)[1]
        else:
            now = successor or ""
        caveat = _caveat(self._head, successor) if successor else ""
        if caveat == _caveat(self._base, lost):
            caveat = ""
        if caveat == urls.PREFIX_UNKNOWN:
            doubt = doubt or "or is included in a way that cannot be read"
        if node and caveat == urls.NOT_INCLUDED:
            fate, fix = (
                "is no longer included",
                f"remove this use, or include the routes of {node.file} again",
            )
        elif now and now != use.name:
            fate, fix = "was renamed", f"use {now}"
        elif lost == ids.file_id(path):
            fate, fix = "is no longer declared", "correct the name, or declare it again"
        elif self._head.owned(lost):
            fate, fix = f"no longer leads to {lost}", "correct the name, or restore it"
        else:
            fate, fix = "was removed", "remove this use, or restore it"
            doubt = doubt or use.doubt_if_removed or self._new_supplier(path, use)
        what = f"requests {use.name}" if use.kind == "route" else f"uses the {use.kind} {use.name}"
        message = f"{what}, which {fate}" + f" ({doubt})" * bool(doubt)
        severity: Severity = "warning" if doubt else "error"
        suggestion = successor if successor != lost else None
        return Finding(severity, ids.source_file(path), use.line, lost, message, fix, suggestion)

    def _new_supplier(self, path: str, use: NameUse) -> str:
        """Names a package that the change brings into a template's scope, and that may have a component."""
        if use.kind != "component":
            return ""
        new = _opened(self._head, path) - _opened(self._base, self._change.earlier_path(path))
        return f"{min(new).split(':', 2)[2]} may now supply it" if new else ""

    def _successor(self, lost: str) -> str | None:
        """Returns what a lost target has become. A route is known by its method and its handlers."""
        before = self._base.owned(lost)
        if before is None or before.kind != "route":
            return self._change.matching.pairs.get(lost)
        if self._head.owned(lost):
            return lost
        handlers = list(map(self._change.later, _handlers(self._base, lost)))
        callers = self._head.reader.nodes({edge.source for edge in self._head.edges_to(handlers)})
        method = before.label.partition(" ")[0]
        new = [
            node.id
            for node in callers
            if node.kind == "route" and node.label.startswith(f"{method} ") and not self._base.owned(node.id)
        ]
        # A test that serves the same handler under another path declares a route of its own.
        new = [id for id in new if ids.path_of(id) == before.file] or new
        return new[0] if len(new) == 1 else None


def _handlers(side: Side, route: str) -> list[str]:
    return [edge.target for edge in side.reader.outgoing(route, ("calls",)) if edge.confidence == "EXTRACTED"]


def _opened(side: Side, path: str) -> set[str]:
    """Returns the packages that a file imports, also by way of a file that holds nothing but imports."""
    imported = {edge.target for edge in side.edges(path) if edge.relation == "imports"}
    lists = [ids.path_of(id) for id in imported if side.owned(id) and len(side.nodes(ids.path_of(id))) == 1]
    imported.update(edge.target for one in lists for edge in side.edges(one) if edge.relation == "imports")
    return {id for id in imported if id in side.shared and side.shared[id].kind == "external"}


def _place_of(route: str) -> tuple[str, str]:
    """Returns the file that declares a route, and the route's path."""
    return ids.path_of(route), urls.route_path(route)
